"""Which sketches a table's row means, however its author spelled their names."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from sketchstudio.cells import cell_text, value_of
from sketchstudio.collection import Collection
from sketchstudio.wording import some_of

Key = tuple[str, ...]
_SUFFIX = re.compile(r"\.[a-z][a-z0-9]{1,5}(\.gz)?$")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
_UPLOADED = re.compile(r"^(.*[/\\])?(?!\d{8}_)[0-9a-f]{8}(-?[0-9a-f]{4}){0,6}[-_]")
_SPREADSHEET_DIGITS = 15


class Match(NamedTuple):
    ids: Sequence[int]
    problem: str = ""
    """Why there are none."""


class _Path(NamedTuple):
    folders: tuple[str, ...]
    stem: str
    suffix: str

    @classmethod
    def of(cls, text: str) -> "_Path":
        *folders, leaf = re.split(r"[/\\]+", text.casefold())
        stem = _SUFFIX.sub("", leaf)
        return cls(tuple(each for each in folders if each != "."), stem, leaf[len(stem) :])

    @property
    def spellings(self) -> set[str]:
        """The stem as a spreadsheet may spell it: without first zeros, or cut or rounded."""
        if not (self.stem.isascii() and self.stem.isdigit() and len(self.stem) < 100):
            return {self.stem}
        number = int(self.stem)
        unit = 10 ** max(len(str(number)) - _SPREADSHEET_DIGITS, 0)
        shortened = (number, number // unit * unit, (number + unit // 2) // unit * unit)
        return {self.stem, *map(str, shortened)}

    def can_mean(self, known: "_Path") -> bool:
        """Given that the stems fit."""
        shared = min(len(self.folders), len(known.folders))
        same_folders = not shared or self.folders[-shared:] == known.folders[-shared:]
        return same_folders and (self.suffix == known.suffix or not (self.suffix and known.suffix))


class Matcher:
    """Finds sketches by their values in some fields: by default, by name."""

    def __init__(
        self, collection: Collection, fields: Sequence[str] = ("name",), names: Sequence[str] = ()
    ) -> None:
        """`names` stand in for the sketches' own, in the order of their ids."""
        known = collection.fields()
        self._fields = [known.named(name) for name in fields]
        ids = collection.ids()
        columns = collection.columns([each.name for each in self._fields], ids, as_given=True)
        columns = {"name": list(names)} if names else columns
        self._ids: defaultdict[Key, list[int]] = defaultdict(list)
        for sketch_id, *values in zip(ids.tolist(), *columns.values(), strict=True):
            self._ids[self.key(values)].append(sketch_id)

    def key(self, values: Sequence[Any]) -> Key:
        texts = (unicodedata.normalize("NFC", cell_text(value).strip()) for value in values)
        return tuple(
            text
            if field.type == "text" or (value := value_of(text, field.type)) is None
            else f"{value:.15g}"
            for field, text in zip(self._fields, texts, strict=True)
        )

    def match(self, keys: Iterable[Key]) -> dict[Key, Match]:
        """A key that is not spelled exactly counts only where nothing else could be meant."""
        meant = {key: self._candidates(key) for key in set(keys)}
        claims = Counter(found[0] for found in meant.values() if len(found) == 1)
        return {key: self._judge(key, found, claims) for key, found in meant.items()}

    def _candidates(self, key: Key) -> list[Key]:
        if not all(key):
            return []
        if key in self._ids:
            return [key]
        # Labelling tools put an uploaded file in a folder of their own, behind a random prefix.
        return self._alike(key) or self._alike(tuple(_UPLOADED.sub("", text) for text in key))

    def _alike(self, key: Key) -> list[Key]:
        paths = [_Path.of(text) for text in key]
        return [
            known
            for known in self._by_stem.get(tuple(path.stem for path in paths), ())
            if all(path.can_mean(_Path.of(text)) for path, text in zip(paths, known, strict=True))
        ]

    def _judge(self, key: Key, found: list[Key], claims: Mapping[Key, int]) -> Match:
        shown = ", ".join(key)
        names = " and ".join(each.name for each in self._fields)
        if found == [key] or (len(found) == 1 and claims[found[0]] == 1):
            return Match(self._ids[found[0]])
        if len(found) == 1:
            return Match((), f"{shown} and another row could both be {', '.join(found[0])}")
        if found:
            return Match((), f"{shown} could be {some_of([', '.join(each) for each in found])}")
        if not all(key):
            return Match((), f"the {names} is empty")
        if any(map(_ROUNDED.fullmatch, key)):
            advice = "open that column as text"
            return Match((), f"a spreadsheet has rounded the {names} to {shown}; {advice}")
        relation = "is called" if names == "name" else f"has the {names}"
        return Match((), f"no sketch {relation} {shown}")

    @cached_property
    def _by_stem(self) -> dict[Key, list[Key]]:
        index = defaultdict(list)
        for key in self._ids:
            for stems in product(*(_Path.of(text).spellings for text in key)):
                index[stems].append(key)
        return index
