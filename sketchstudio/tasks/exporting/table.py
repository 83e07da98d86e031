"""A collection's table as rows for a file: the first columns, every other field, the checksums."""

from collections.abc import Iterator
from datetime import datetime, time
from decimal import Decimal
from typing import Any

from sketchstudio.arrays import Ints
from sketchstudio.cells import cell_text, is_value
from sketchstudio.collection import Collection, Field
from sketchstudio.collection.fields import CHECKSUMS
from sketchstudio.progress import Progress
from sketchstudio.tasks.exporting.checksums import Checksums
from sketchstudio.tasks.exporting.columns import FIRST_COLUMNS

_AT_ONCE = 5_000


class ExportedTable:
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
