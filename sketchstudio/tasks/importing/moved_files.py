"""Keeping a sketch, with its annotations, when its source file is renamed, moved or redrawn."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from sketchstudio.collection import Collection
from sketchstudio.collection.names import unversioned_name, versioned_name
from sketchstudio.collection.origins import Origin
from sketchstudio.formats import DRAWING_SUFFIXES
from sketchstudio.formats.catalogue import suffix_of
from sketchstudio.formats.files import names_in
from sketchstudio.sketch import Entry
from sketchstudio.sketch.originals import identity

_ROW = re.compile(r"#\d+$")


class Follower:
    """Renames a collection's sketches ahead of an import, which then finds them already there.

    It follows those that are named after a file or its row, and those from a table of drawings.
    """

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._names_in = cache(names_in)
        self._resolved = cache(lambda source: Path(source).resolve())
        self._sources = collection.sources()
        self._tables = [path for path in self._sources if _is_table(path)]
        self._by_name = {each.name: each for each in collection.origins.of_files(self._tables)}
        self._by_digest: defaultdict[bytes, list[str]] = defaultdict(list)
        for origin in self._by_name.values():
            self._by_digest[origin.digest].append(origin.name)
        self._claimed: set[str] = set()  # the names that this import has found or will add
        self._waiting: list[Entry] = []
        self._updates: list[Origin] = []
        self._labels: list[tuple[int, str]] = []
        self.moved: set[int] = set()
        self.redrawn: set[int] = set()
        """The sketches whose files hold other drawings now."""

    def follow(self, entries: Iterable[Entry], *, may_wait: bool = True) -> list[Entry]:
        """The entries to add now, under the names that they have here. Others await `finish`."""
        ready = [found for entry in entries if (found := self._follow(entry, may_wait))]
        if self._updates:
            self._collection.origins.update(self._updates, self._labels)
            self._updates, self._labels = [], []
        return ready

    def finish(self) -> list[Entry]:
        return self.follow(self._waiting, may_wait=False)

    def _follow(self, entry: Entry, may_wait: bool) -> Entry | None:
        if not self._by_name or not entry.source:
            return entry
        source = self._resolved(entry.source)
        digest = identity(entry.sketch)
        twins = [self._by_name[name] for name in self._by_digest.get(digest, ())]
        if not self._holds(source, entry.name):
            return self._follow_id(entry, twins, source, may_wait)
        if same := next((each for each in twins if self._is_same(each, entry, source)), None):
            if self._source_of(same) is None:
                self._update(same, same._replace(source=source))
            self._claimed.add(same.name)
            return replace(entry, name=same.name)

        namesake = None if entry.name in self._claimed else self._by_name.get(entry.name)
        redrawn = namesake is not None and self._source_of(namesake) == source
        if namesake and redrawn:
            self._supersede(namesake)
        orphans = [each for each in twins if self._is_orphan(each)]
        rows = [each for each in twins if self._is_unclaimed_row(each, entry, source)]
        if may_wait and not orphans and (rows or (redrawn and twins)):
            self._waiting.append(entry)  # as when files are renumbered: its twin may move too
            return None
        name = entry.name
        if old := next(iter(orphans + rows), None):
            del self._by_name[old.name]  # it may be the one to keep its name
            name = self._free_name(entry.name, digest)
            self._update(old, Origin(old.id, name, digest, source))
            self.moved.add(old.id)
            self.redrawn.discard(old.id)
            if entry.label:
                self._labels.append((old.id, entry.label))
        self._claimed.add(name)
        return replace(entry, name=name)

    def _follow_id(
        self, entry: Entry, twins: list[Origin], source: Path, may_wait: bool
    ) -> Entry | None:
        """One that is named by an id may be here under its row's name, from before it had one."""
        rows = [t.name for t in twins if _ROW.search(t.name) and self._source_of(t) == source]
        if not (name := next((each for each in rows if each not in self._claimed), None)):
            return entry
        if may_wait:  # the row itself may still come
            self._waiting.append(entry)
            return None
        self._claimed.add(name)
        return replace(entry, name=name)

    def _is_same(self, twin: Origin, entry: Entry, source: Path) -> bool:
        """By name, or by its path: one file can be reached through several sources."""
        if twin.name == entry.name:
            return True
        own, own_name = self._source_of(twin), unversioned_name(twin.name)
        return own is not None and _path(own, own_name) == _path(source, entry.name)

    def _is_orphan(self, origin: Origin) -> bool:
        """It was named after a file, and that file is gone or holds another drawing."""
        named_after_file = suffix_of(_file_of(origin.name)) is not None
        return origin.superseded or (named_after_file and self._source_of(origin) is None)

    def _is_unclaimed_row(self, twin: Origin, entry: Entry, source: Path) -> bool:
        """Another row of the same file, which that row may no longer hold."""
        in_same_file = source in self._tables or _file_of(twin.name) == _file_of(entry.name)
        return in_same_file and self._source_of(twin) == source and twin.name not in self._claimed

    def _supersede(self, origin: Origin) -> None:
        name = self._free_name(origin.name, origin.digest)
        self._update(origin, Origin(origin.id, name, origin.digest, None, superseded=True))
        self.redrawn.add(origin.id)

    def _free_name(self, name: str, digest: bytes) -> str:
        while name in self._by_name or name in self._claimed:
            name = versioned_name(name, digest)
        return name

    def _source_of(self, origin: Origin) -> Path | None:
        """Where the sketch's file still is."""
        if origin.superseded:
            return None
        candidates = [origin.source] if origin.source else self._sources
        return next((each for each in candidates if self._holds(each, origin.name)), None)

    def _holds(self, source: Path, name: str) -> bool:
        if source in self._tables:
            return bool(self._names_in(source))
        return "." in name and _file_of(name) in self._names_in(source)

    def _update(self, old: Origin, new: Origin) -> None:
        self._by_name.pop(old.name, None)
        self._by_digest[old.digest].remove(old.name)
        self._by_name[new.name] = new
        self._by_digest[new.digest].append(new.name)
        self._updates.append(new)


def _is_table(source: Path) -> bool:
    return suffix_of(source.name) is not None and not source.name.lower().endswith(DRAWING_SUFFIXES)


def _file_of(name: str) -> str:
    return _ROW.sub("", unversioned_name(name))


def _path(source: Path, name: str) -> Path:
    return source.with_name(name) if _file_of(name) == source.name else source / name
