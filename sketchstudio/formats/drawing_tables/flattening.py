"""Nested data as rows: trials within participants, and objects within records."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.drawing_tables import headings
from sketchstudio.formats.drawing_tables.cells import parsed
from sketchstudio.formats.drawing_tables.nesting import Content, content_of
from sketchstudio.formats.tables import Cell, Table, TableError
from sketchstudio.formats.tables.table import RecordTable
from sketchstudio.headings import DRAWING, LABEL, PERSON, TRIAL

_Record = dict[str, Cell]
_OF_TRIALS = (*PERSON, *TRIAL, *DRAWING, *LABEL)
_OF_PENS = (*headings.COLOUR, *headings.WIDTH, *headings.TOOL, *headings.START, *headings.END)
_ONE_DRAWING = (".*(strokes?|lines|paths|drawing|sketch|canvas|objects|elements)",)
_ROWS_LOOKED_AT = 50
_DEEPEST = 8


class FlatTable(RecordTable):
    """A table's records, each opened into the rows that it holds."""

    def __init__(self, table: Table, whole: list[Cell] | None) -> None:
        super().__init__()
        self._table, self._whole = table, whole
        self._learn_header()
        self.unit, self.encoding, self.file_notes = table.unit, table.encoding, table.notes

    def _records(self) -> Iterator[tuple[int, _Record | TableError]]:
        if self._whole:
            yield 1, {"strokes": self._whole}
            return
        for row in self._table.scan():
            if isinstance(row, TableError):
                yield 0, row
            else:
                record = dict(zip(self._table.header, self._table.clean(row.cells), strict=True))
                yield from ((row.line, flat) for flat in _rows_in(record))


def flattened(table: Table, rows: list[list[Cell]]) -> Table:
    """The table itself, unless its first rows nest other rows or are one drawing's strokes."""
    records = [dict(zip(table.header, row, strict=True)) for row in rows[:_ROWS_LOOKED_AT]]
    if table.unit == "record" and _are_strokes(table.header, records):
        strokes = [dict(zip(table.header, row.cells, strict=True)) for row in table.rows()]
        return FlatTable(table, [each.get("strokes", each) for each in strokes])
    is_nested = any(row.keys() != record.keys() for record in records for row in _rows_in(record))
    return FlatTable(table, None) if is_nested else table


def _are_strokes(header: list[str], records: list[_Record]) -> bool:
    """Whether a JSON file's records say nothing but where each stroke goes, and with what pen."""
    if header == ["strokes"]:
        return all(content_of(each["strokes"]) in (Content.STROKE, None) for each in records)
    varying = [key for key in header if any(each[key] != records[0][key] for each in records)]
    others = len(varying) - len(headings.matching(varying, _OF_PENS))
    is_plain = _is_of_a_canvas(records[0]) or others < 2
    has_points = any(content_of(each) is Content.STROKE for each in records)
    return is_plain and has_points and not headings.matching(header, _OF_TRIALS)


def _rows_in(record: _Record, owner: str = "", depth: int = 0) -> list[_Record]:
    """A row for each of its inner records that has a drawing, each with what the record says."""
    values = list(record.values())
    if len(values) > 1 and all(_holds_trials("", v) and isinstance(v, dict) for v in values):
        record = {"": [{"key": key} | each for key, each in record.items()]}  # filed by an id
    shared: _Record = {}
    inner = []
    for key, cell in record.items():
        name, value = f"{owner}{key}", cell
        if isinstance(cell, str) and cell.startswith(("{", "[{")):
            with suppress(BadSketchError):
                value = parsed(cell)
        if depth < _DEEPEST and _holds_trials(key, value):
            inner += [
                (key, r) for each in _records_in(value) for r in _rows_in(each, "", depth + 1)
            ]
        elif depth < _DEEPEST and isinstance(cell, dict) and not content_of(cell):
            shared |= _rows_in(cell, f"{name}.", depth + 1)[0]
        else:
            shared[name] = cell
            if value is not cell and _are_answers(value):
                shared |= {f"{name}.{question}": answer for question, answer in value.items()}
    return [
        shared | {f"{key}.{k}" if k in shared else k: cell for k, cell in row.items()}
        for key, row in inner
    ] or [shared]


def _are_answers(value: Any) -> bool:
    """A form's, saved as JSON in a cell. Qualtrics's `ImportId` is only a heading."""
    is_form = isinstance(value, dict) and "ImportId" not in value and not content_of(value)
    return is_form and not any(isinstance(each, list | dict) for each in value.values())


def _is_of_a_canvas(record: _Record) -> bool:
    return "className" in record or ("type" in record and ("x" in record or "left" in record))


def _records_in(value: Any) -> list[_Record]:
    return [x for x in (value if isinstance(value, list) else [value]) if isinstance(x, dict)]


def _holds_trials(heading: str, value: Any, depth: int = 0) -> bool:
    """Whether it is a record, or a list of them, with drawings inside, and no drawing itself."""
    records = _records_in(value)
    if not records or depth > _DEEPEST:
        return False
    if not content_of(value):
        cells = ((str(key), cell) for each in records for key, cell in each.items())
        return any(content_of(c) or _holds_trials(key, c, depth + 1) for key, c in cells)
    is_named = headings.matching([str(heading)], _ONE_DRAWING) and isinstance(value, list)
    if is_named or _is_of_a_canvas(records[0]):
        return False
    is_several = isinstance(value, list) and content_of(records[0]) is Content.STROKES
    return is_several or bool(headings.keys_matching(records[0], _OF_TRIALS))
