"""Keeping a sketch, with its annotations, when its source file is renamed, moved or redrawn."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from sketchstudio.collection import Collection
from sketchstudio.collection.adding import versioned_name
from sketchstudio.collection.origins import Origin
from sketchstudio.formats.catalogue import suffix_of
from sketchstudio.formats.files import names_in
from sketchstudio.sketch import Entry

_AFTER_FILE_NAME = re.compile(r"(#\d+)?(~[0-9a-f]{6})*$")
_VERSION = re.compile(r"(~[0-9a-f]{6})+$")


class Follower:
    """Renames a collection's sketches ahead of an import, which then finds them already there."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._names_in = cache(names_in)
        self._resolved = cache(lambda source: Path(source).resolve())
        self._updates: list[Origin] = []
        self._labels: list[tuple[int, str]] = []
        self._waiting: list[Entry] = []
        self._sources = collection.sources()
        self._by_name = {origin.name: origin for origin in collection.origins.of_files()}
        self._by_digest: defaultdict[bytes, list[str]] = defaultdict(list)
        for origin in self._by_name.values():
            self._by_digest[origin.digest].append(origin.name)
        self.moved: set[int] = set()
        self.redrawn: set[int] = set()
        """The sketches whose files hold other drawings now."""

    def follow(self, entries: Iterable[Entry]) -> list[Entry]:
        """The entries to add now. Others wait for `finish`."""
        return self._saved([entry for entry in entries if self._follow(entry, may_wait=True)])

    def finish(self) -> list[Entry]:
        return self._saved([e for e in self._waiting if self._follow(e, may_wait=False)])

    def _follow(self, entry: Entry, *, may_wait: bool) -> bool:
        if "." not in entry.name or not entry.source or not self._by_name:
            return True
        source, digest = self._resolved(entry.source), entry.sketch.digest()
        if _file_of(entry.name) not in self._names_in(source):
            return True  # named by an id, not after its file
        namesake = self._by_name.get(entry.name)
        if namesake and namesake.digest == digest:
            if self._source_of(namesake) is None:
                self._update(namesake, namesake._replace(source=source))
            return True
        twins = [self._by_name[name] for name in self._by_digest.get(digest, ())]
        if any(
            self._source_of(t) == source and _VERSION.sub("", t.name) == entry.name for t in twins
        ):
            return True  # it shares its name with another source's file
        is_whole_file = entry.name == _file_of(entry.name)
        redrawn = False
        if namesake and is_whole_file and self._source_of(namesake) == source:
            self._supersede(namesake)
            redrawn = True
        if orphan := next((each for each in twins if self._is_orphan(each)), None):
            del self._by_name[orphan.name]  # it may be the one to keep its name
            name = self._free_name(entry.name, digest)
            self._update(orphan, Origin(orphan.id, name, digest, source))
            if entry.label:
                self._labels.append((orphan.id, entry.label))
            self.moved.add(orphan.id)
            self.redrawn.discard(orphan.id)
        elif redrawn and twins and may_wait:  # as when files are renumbered: its twin may move too
            self._waiting.append(entry)
            return False
        return True

    def _supersede(self, origin: Origin) -> None:
        name = self._free_name(origin.name, origin.digest)
        self._update(origin, Origin(origin.id, name, origin.digest, None, superseded=True))
        self.redrawn.add(origin.id)

    def _free_name(self, name: str, digest: bytes) -> str:
        while name in self._by_name:
            name = versioned_name(name, digest)
        return name

    def _is_orphan(self, origin: Origin) -> bool:
        """It was named after a file, and that file is gone or holds another drawing."""
        named_after_file = suffix_of(_file_of(origin.name)) is not None
        return named_after_file and self._source_of(origin) is None

    def _source_of(self, origin: Origin) -> Path | None:
        """Where the sketch's file still is."""
        if origin.superseded:
            return None
        candidates = [origin.source] if origin.source else self._sources
        file = _file_of(origin.name)
        return next((each for each in candidates if file in self._names_in(each)), None)

    def _update(self, old: Origin, new: Origin) -> None:
        self._by_name.pop(old.name, None)
        self._by_digest[old.digest].remove(old.name)
        self._by_name[new.name] = new
        self._by_digest[new.digest].append(new.name)
        self._updates.append(new)

    def _saved(self, entries: list[Entry]) -> list[Entry]:
        if self._updates:
            self._collection.origins.update(self._updates, self._labels)
            self._updates, self._labels = [], []
        return entries


def _file_of(name: str) -> str:
    return _AFTER_FILE_NAME.sub("", name)
