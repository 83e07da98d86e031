"""The tables that a collection writes: of its sketches, of their strokes and of their ratings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, time
from decimal import Decimal
from typing import Any

from sketchstudio.arrays import Ints
from sketchstudio.cells import cell_text, is_value
from sketchstudio.collection import Collection, Field, Filter
from sketchstudio.collection.fields import CHECKSUMS
from sketchstudio.progress import Progress
from sketchstudio.sketch.parts import lengths_of, pieces_of
from sketchstudio.tasks.exporting.checksums import Checksums

FIRST_COLUMNS = ("name", "label", "tags", "note", "imported_label", "label_source", "excluded")
ORIGINAL_NAME = "original_name"
"""In a folder's table, where `name` is the file's."""
PART_CHECKSUM = "part_checksum"
STROKE_COLUMNS: dict[str, type] = {
    "name": str,
    "label": str,
    "stroke": int,
    "part": str,
    "cut_from": float,
    "cut_to": float,
    "ink_share": float,
    "parts_source": str,
    PART_CHECKSUM: str,
}
_AT_ONCE = 5_000


def is_exported(header: Sequence[str]) -> bool:
    return CHECKSUMS in header or {"imported_label", "label_source"} <= set(header)


def is_stroke_table(header: Sequence[str]) -> bool:
    """Whether these are just the columns that we write. 0.2.0 wrote no checksum."""
    return {*header, PART_CHECKSUM} == STROKE_COLUMNS.keys()


class ExportedTable:
    """A row for each sketch: the first columns, every other field, and the checksums."""

    def __init__(self, collection: Collection, *, typed: bool) -> None:
        """A file that is not `typed` gets the user's values spelled as they came."""
        self._collection, self._typed = collection, typed
        known = collection.fields()
        self._fields = [known[name] for name in dict.fromkeys([*FIRST_COLUMNS, *known])]
        self._mark = collection.mark()
        self.header = [*(each.name for each in self._fields), CHECKSUMS]

    def types(self, ids: Ints) -> list[type]:
        def kind(field: Field) -> type:
            if field.type != "number":
                return {"text": str, "yes/no": bool, "date": datetime}[field.type]
            values = [] if field.unit else self._collection.values(field.name, ids)
            return int if {type(value) for value in values} - {type(None)} == {int} else float

        return [*map(kind, self._fields), str]

    def rows(self, ids: Ints, progress: Progress, *, days: bool = False) -> Iterator[list[Any]]:
        """The table's rows. With `days`, a moment at midnight is given as its date."""
        editable = [0, *(place for place, field in enumerate(self._fields) if field.editable)]
        for start in progress.track(range(0, len(ids), _AT_ONCE), "Exporting"):
            some = ids[start : start + _AT_ONCE]
            values = self._collection.columns(
                self.header[:-1], some, as_given=not self._typed, stale=False
            )
            columns = [self._cells(field, values[field.name], days) for field in self._fields]
            for sketch_id, *row in zip(some.tolist(), *columns, strict=True):
                signed = ((self.header[place], row[place]) for place in editable)
                yield [*row, str(Checksums.of(self._mark, sketch_id, signed))]
        progress.report(1)

    def _cells(self, field: Field, values: list[Any], days: bool) -> list[Any]:
        if field.many:
            return [value and ", ".join(value) for value in values]
        if self._typed:
            if field.type == "date" and days:
                return [v.date() if v and v.time() == time() else v for v in values]
            return values
        if field.is_users:
            return [_spelled(value, field) for value in values]
        if field.type == "yes/no":
            return [None if value is None else int(value) for value in values]
        return values


def _spelled(value: Any, field: Field) -> Any:
    if isinstance(value, list | dict):
        return cell_text(value)
    # Text that starts with a sign would be guarded like a formula, and no longer be a number.
    signed = field.type == "number" and isinstance(value, str) and value.startswith(("+", "-"))
    return Decimal(value) if signed and is_value(value, "number") else value


def stroke_rows(collection: Collection, ids: Ints, progress: Progress) -> Iterator[list[Any]]:
    """A row under `STROKE_COLUMNS` for each stroke. Strokes count from 1."""
    mark, entries = collection.mark(), progress.stream(collection.entries(ids), len(ids))
    for sketch_id, entry in zip(ids.tolist(), entries, strict=True):
        if entry.sketch.has_strokes:
            pieces = pieces_of(entry.parts, entry.sketch.stroke_count)
            shares = (100 * lengths_of(pieces, entry.sketch.strokes)).round(3).tolist()
            for ((stroke, start, end), name), share in zip(pieces.items(), shares, strict=True):
                source = entry.parts_source if name else None
                place = stroke + 1, name, float(start), float(end)
                checksum = Checksums.of(mark, sketch_id, [(str(stroke), name)])
                yield [entry.name, entry.label, *place, share, source, str(checksum)]


def ratings_header(collection: Collection) -> list[str]:
    return ["name", "label", "rater", *collection.fields().questions]


def rating_rows(collection: Collection, where: Filter) -> list[list[Any]]:
    """A row for each sketch and rater, with a column for each question."""
    questions = list(collection.fields().questions)
    answers: dict[tuple[int, str], dict[str, Any]] = defaultdict(dict)
    for question in questions:
        for sketch_id, rater, answer in collection.ratings.to(question, where):
            answers[sketch_id, rater][question] = answer
    keys = sorted(answers)
    about = collection.columns(["name", "label"], [sketch_id for sketch_id, _ in keys])
    return [
        [name, label, key[1], *map(answers[key].get, questions)]
        for key, name, label in zip(keys, *about.values(), strict=True)
    ]
