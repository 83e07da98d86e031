"""Finding that a table calls sketches by several of their fields, as in `gears_1.1918-game`."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from sketchstudio.cells import cell_text
from sketchstudio.collection import Collection
from sketchstudio.formats.tables import Row

_BETWEEN = re.compile(r"[_\-./ ]|$")
_MOST_FIELDS, _MOST_TRIED, _PROBED = 4, 40, 3
_Spelling = tuple[tuple[str, str], ...]  # each field, and the mark that follows it


class SpelledNames(NamedTuple):
    column: int
    pattern: str
    names: list[str]
    """Every sketch's, in the order of their ids."""


def spelled_names(collection: Collection, rows: Sequence[Row]) -> SpelledNames | None:
    """A way of spelling names from fields, if it alone picks out a sketch for most values."""
    fields = ["label", *(each.name for each in collection.fields().users)]
    columns = collection.columns(fields, collection.ids(), as_given=True)
    texts = {name: list(map(cell_text, values)) for name, values in columns.items()}
    known = {name: set(values) - {""} for name, values in texts.items()}
    for column, cells in enumerate(zip(*(row.cells for row in rows), strict=True)):
        given = dict.fromkeys(cell_text(cell).strip() for cell in cells)
        tried = {
            spelling: None
            for text in islice(given, _PROBED)
            for spelling in islice(_spellings(text, known, _MOST_FIELDS), _MOST_TRIED)
            if len(spelling) > 1
        }
        best: dict[frozenset[tuple[int, str]], SpelledNames] = {}
        for spelling in tried:
            words = ([text + mark for text in texts[name]] for name, mark in spelling)
            names = list(map("".join, zip(*words, strict=True)))
            counts = Counter(names)
            found = frozenset((i, n) for i, n in enumerate(names) if n in given and counts[n] == 1)
            pattern = "".join(f"{{{name}}}{mark}" for name, mark in spelling)
            best.setdefault(found, SpelledNames(column, pattern, names))
        none: frozenset[tuple[int, str]] = frozenset()
        first, second = [*sorted(best, key=len, reverse=True), none, none][:2]
        if 2 * len(first) > len(given) and len(first) > len(second):
            return best[first]
    return None


def _spellings(text: str, known: Mapping[str, set[str]], most: int) -> Iterator[_Spelling]:
    if not most:
        return
    for mark in _BETWEEN.finditer(text):
        for name in (name for name, values in known.items() if text[: mark.start()] in values):
            rests = _spellings(text[mark.end() :], known, most - 1) if mark[0] else [()]
            yield from (((name, mark[0]), *rest) for rest in rests)
