"""Cutting a table into its drawings."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import islice

from sketchstudio.formats.drawing_tables import headings
from sketchstudio.formats.drawing_tables.cells import Cells, is_missing
from sketchstudio.formats.drawing_tables.entries import Drawing, DrawingParser
from sketchstudio.formats.drawing_tables.grouping import Groups
from sketchstudio.formats.drawing_tables.keys import key_of, look_alikes
from sketchstudio.formats.drawing_tables.layout import Columns, column_option
from sketchstudio.formats.drawing_tables.lifts import has_lifts
from sketchstudio.formats.drawing_tables.roles import find_layout
from sketchstudio.formats.format import Origin, tidy
from sketchstudio.formats.limits import MEGABYTE
from sketchstudio.formats.notices import Note, Notice, Skipped, Unreadable
from sketchstudio.formats.tables import Cell, Row, Table, TableError
from sketchstudio.wording import count, some_of

_SAMPLE_ROWS = 5000
_SAMPLE_SIZE = 8 * MEGABYTE
_MOST_FAULTS = 1000
_ROWS_BETWEEN_REPORTS = 5000
_UNITS = {1000.0: "seconds", 1.0: "milliseconds", 1e-3: "microseconds", 1e-6: "nanoseconds"}


class DrawingTable:
    """A table whose layout is known. Making one raises `TableError` where it cannot be."""

    def __init__(self, table: Table, columns: Columns) -> None:
        self._table = table
        header = unique_headings(table.header)
        sample = first_rows(table, _SAMPLE_ROWS)
        self.layout = layout = find_layout(header, sample, columns)
        self._notes = list(table.notes)
        for column in [*layout.key, layout.roles.get("label")]:
            if column is not None and (alike := look_alikes(sample, column)):
                self._notes.append(f"{header[column]}: {' and '.join(alike[:2])} are kept apart")
        if layout.per_row == "point" and not has_lifts(layout, sample):
            self._notes.append(
                "nothing tells where the pen is lifted, so each drawing is one stroke. If a column"
                " does, give --column stroke=NAME"
            )
        self.parser = DrawingParser(layout)
        self._kept = {role: column for role, column in layout.roles.items() if role != "label"}
        self._drawn = [layout.roles[role] for role in ("strokes", "picture") if role in self._kept]
        pen = [layout.roles.get("colour"), layout.roles.get("width")]
        no_field = {*self._kept.values()} - {*layout.name, *pen}
        if len(layout.name) == 1:
            no_field |= {*layout.name} & {*headings.matching(header, headings.OWN_NAME)}
        if layout.roles.get("label") in headings.matching(header, headings.OWN_LABEL):
            no_field.add(layout.roles["label"])
        self._fields = [i for i in range(len(header)) if i not in no_field]
        self._left_out = [i for i in layout.unused if i in self._fields]

    def drawings(
        self, origin: Origin, report: Callable[[float | None], None], most_rows: int | None = None
    ) -> Iterator[Drawing | Notice]:
        """`report` is told the share done, or None while that is the share of the file read."""
        yield from (Note(origin.name, note) for note in self._notes)
        scanned = islice(self._table.scan(), most_rows)
        empty: list[int] = []
        if self.layout.per_row == "drawing":
            yield from self._summary(origin, self._left_out)
            yield from self._one_per_row(scanned, origin, empty)
        else:
            yield from self._gathered(scanned, origin, empty, report)
        if empty:
            lines = some_of([str(line) for line in empty])
            rows = count(len(empty), "row")
            yield Skipped(origin.name, f"{rows} with no drawing ({self._table.unit} {lines})")

    def _one_per_row(
        self, scanned: Iterable[Row | TableError], origin: Origin, empty: list[int]
    ) -> Iterator[Drawing | Notice]:
        fields = [i for i in self._fields if i not in self._left_out]
        for number, row in enumerate(scanned):
            if isinstance(row, TableError):
                yield Unreadable(origin.name, str(row))
            elif all(is_missing(row.cells[i]) for i in self._drawn):
                empty.append(row.line)
            else:
                cells = self._table.clean(row.cells)
                kept: Cells = {role: [cells[i]] for role, i in self._kept.items()}
                yield self._drawing(row.line, cells, fields, kept, origin, origin.row_name(number))

    def _gathered(
        self,
        scanned: Iterable[Row | TableError],
        origin: Origin,
        empty: list[int],
        report: Callable[[float | None], None],
    ) -> Iterator[Drawing | Notice]:
        layout, faults = self.layout, list[str]()
        strokes = layout.roles.get("strokes")

        def rows() -> Iterator[Row]:
            for number, row in enumerate(scanned):
                if not number % _ROWS_BETWEEN_REPORTS:
                    report(None)
                if isinstance(row, TableError):
                    faults.append(str(row))
                    if len(faults) > _MOST_FAULTS:
                        raise row
                elif _is_total(row.cells) if strokes is None else is_missing(row.cells[strokes]):
                    empty.append(row.line)
                else:
                    yield row

        kept = list(self._kept.values())
        with closing(Groups(self._table, layout.key, kept, self._fields)) as groups:
            groups.fill(rows(), lambda: report(None))
            yield from (Unreadable(origin.name, fault) for fault in faults)
            fields = [i for i in self._fields if i in groups.steady and i not in self._left_out]
            varying = [i for i in self._fields if i not in (*groups.steady, *kept)]
            if layout.roles.get("label") not in (None, *groups.steady):
                label = layout.header[layout.roles["label"]]
                raise TableError(
                    f"the label column {label} differs within a drawing. Give another with"
                    " --column label=NAME, or none with --column label="
                )
            yield from self._summary(origin, [i for i in self._left_out if i not in varying])
            if varying:
                names = ", ".join(layout.header[i] for i in varying)
                yield Note(origin.name, f"left out, as they differ within a drawing: {names}")
            for done, (line, shared, columns) in enumerate(groups):
                report(done / groups.count)
                if layout.key and not any(key_of(shared, layout.key)):
                    cause = (
                        f"{count(len(columns[0]), 'row')} with no {layout.header[layout.key[0]]}"
                    )
                    yield Unreadable(origin.name, f"{self._table.place(line)}: {cause}")
                    continue
                cells: Cells = dict(zip(self._kept, columns, strict=True))
                yield self._drawing(line, shared, fields, cells, origin, origin.name)

    def _drawing(
        self,
        line: int,
        row: list[Cell],
        fields: list[int],
        cells: Cells,
        origin: Origin,
        unnamed: str,
    ) -> Drawing:
        layout = self.layout
        parts = key_of(row, layout.name)
        name = "_".join(parts) if any(parts) else unnamed
        if any(parts) and not layout.name_is_global:
            name = f"{origin.name}#{name}"
        label = origin.folder
        if "label" in layout.roles:
            label = key_of(row, [layout.roles["label"]])[0] or None
        values = {layout.header[i]: row[i] for i in fields}
        return Drawing(self._table.place(line), tidy(name), label, values, cells)

    def _summary(self, origin: Origin, left_out: list[int]) -> Iterator[Note]:
        layout = self.layout
        summary = f"one {layout.per_row} per row"
        if layout.roles.keys() & {"time", "start", "end"}:
            summary += f", with times in {_UNITS[layout.milliseconds]}"
        yield Note(origin.name, f"{summary}. It was read as {layout.options()}")
        if layout.likely_labels and not (origin.folder or origin.label):
            options = [column_option("label", [layout.header[i]]) for i in layout.likely_labels]
            yield Note(
                origin.name, f"no column is plainly the label. Try {' or '.join(options[:5])}"
            )
        if left_out:
            names = ", ".join(layout.header[i] for i in left_out)
            yield Note(origin.name, f"left out, as row numbers or further drawings: {names}")


def _is_total(cells: list[Cell]) -> bool:
    """A spreadsheet's sums would pass for a point."""
    return cells[0] in ("Total", "TOTAL", "Totals", "Sum", "Grand Total")


def unique_headings(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, heading in enumerate(header, 1):
        name = heading or f"column {number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return list(names)


def first_rows(table: Table, most: int) -> list[list[Cell]]:
    """Enough to tell the layout by. Faults are left for the reading proper to report."""
    rows: list[list[Cell]] = []
    size, fault = 0, TableError("the table has no rows")
    try:
        for row in islice(table.scan(), most):
            if isinstance(row, TableError):
                fault = row
                continue
            if not _is_total(row.cells):
                rows.append(table.clean(row.cells))
            size += sum(len(cell) for cell in row.cells if isinstance(cell, str | bytes | list))
            if size > _SAMPLE_SIZE:
                break
    except TableError as error:
        fault = error
    if not rows:
        raise fault
    return rows
