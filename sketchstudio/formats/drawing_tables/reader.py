"""Cutting a table into its drawings."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice
from math import isnan

from sketchstudio.advice import Advice
from sketchstudio.cells import AmbiguousError, cell_text, is_blank
from sketchstudio.formats.drawing_tables.cells import Cells, is_list
from sketchstudio.formats.drawing_tables.entries import Drawing
from sketchstudio.formats.drawing_tables.flattening import flattened
from sketchstudio.formats.drawing_tables.grouping import Groups
from sketchstudio.formats.drawing_tables.headings import PEN_DRAGGED, matching
from sketchstudio.formats.drawing_tables.keys import grouped, key_of, look_alikes
from sketchstudio.formats.drawing_tables.layout import (
    Columns,
    TableLayout,
    UnclearError,
    given_columns,
    giving,
)
from sketchstudio.formats.drawing_tables.lifts import PenMarks, are_on, marks_of
from sketchstudio.formats.drawing_tables.roles import LayoutFinder
from sketchstudio.formats.drawing_tables.timing import NAMES
from sketchstudio.formats.format import Origin, TimeUnit, tidy
from sketchstudio.formats.limits import MAX_FIELDS, MEGABYTE
from sketchstudio.formats.notices import Note, Notice, Skipped, Unreadable
from sketchstudio.formats.tables import Cell, Row, Table, TableError
from sketchstudio.headings import LABEL, OCCASION, OWN_LABEL, OWN_NAME, PERSON, RESPONSE
from sketchstudio.wording import count, some_of

_SAMPLE_ROWS = 5000
_SAMPLE_SIZE = 8 * MEGABYTE
_MOST_FAULTS = 1000
_ROWS_BETWEEN_REPORTS = 5000
_Report = Callable[[float | None], None]


class DrawingTable:
    """A table as flat rows. Making one, or asking for its layout, may raise `TableError`."""

    def __init__(self, table: Table, columns: Columns, time_unit: TimeUnit | None = None) -> None:
        self._columns, self._time_unit = columns, time_unit
        self.sample = _first_rows(table)
        self.table = flattened(table, self.sample)
        if self.table is not table:
            self.sample = _first_rows(self.table)
        self.header = _unique_headings(self.table.header)

    def find_layout(self) -> TableLayout:
        """Comes before `drawings`."""
        given = given_columns(self.header, self._columns)
        layout = LayoutFinder(self.header, self.sample, given).layout(self._time_unit, self._varies)
        self.layout, roles = layout, layout.roles
        self._kept = {role: column for role, column in roles.items() if role != "label"}
        for column in self._kept.values():
            if doubt := self.table.formats[column].doubt:
                unsure = AmbiguousError(self.table.formats[column].note, doubt)
                raise UnclearError(str(unsure), layout, unsure.advice)
        no_field = {
            i
            for role, i in self._kept.items()
            if role not in ("colour", "width", "tool") or is_list(self.sample[0][i])
        }
        no_field -= {*layout.name}
        if len(layout.name) == 1:
            no_field |= {*layout.name} & {*matching(self.header, OWN_NAME)}
        no_field |= {*matching(self.header, OWN_LABEL)} & {roles.get("label", -1)}
        self._fields = [i for i in range(len(self.header)) if i not in no_field]
        if len(self._fields) > MAX_FIELDS:
            raise TableError(f"more than the limit of {MAX_FIELDS:,} columns that would be fields")
        self._left_out = [i for i in layout.unused if i in self._fields]
        return layout

    def drawings(
        self, origin: Origin, report: _Report, most_rows: int | None = None
    ) -> Iterator[Drawing | Notice]:
        """`report` is told the share done, or None while that is the share of the file read."""
        told = self._format_notes(origin)
        yield from told
        yield from self._remarks(origin)
        empty: list[int] = []
        read = self._one_per_row if self.layout.per_row == "drawing" else self._gathered
        yield from read(origin, empty, report, most_rows)
        yield from (note for note in self._format_notes(origin) if note not in told)
        if empty:
            rows = count(len(empty), "row")
            yield Skipped(origin.name, f"{rows} with no drawing ({self._places(empty)})")

    def _one_per_row(
        self, origin: Origin, empty: list[int], report: _Report, most: int | None
    ) -> Iterator[Drawing | Notice]:
        yield from self._summary(origin, self._left_out)
        fields = [i for i in self._fields if i not in self._left_out]
        owners, facts = self._facts(fields, report, most)
        for number, row in enumerate(islice(self.table.scan(), most)):
            if isinstance(row, TableError):
                yield Unreadable(origin.name, str(row))
            elif not self.layout.has_drawing(row.cells):
                empty.append(row.line)
            else:
                cells = self.table.clean(row.cells)
                for owner in owners:
                    for column, values in facts.get(key_of(cells, owner), {}).items():
                        if len(values) == 1 and is_blank(cells[column]):
                            [cells[column]] = values
                kept: Cells = {role: [cells[i]] for role, i in self._kept.items()}
                yield self._drawing(row.line, cells, fields, kept, origin, origin.row_name(number))

    def _facts(
        self, fields: list[int], report: _Report, most: int | None
    ) -> tuple[list[list[int]], dict[tuple[str, ...], dict[int, set[str]]]]:
        """What each person's other rows say, in the columns that their drawings leave blank.

        The first list has the keys: the person on one occasion, as age may change, and on all.
        """
        drawn = list(filter(self.layout.has_drawing, self.sample))
        person, plain_id, occasion = (
            [i for i in matching(self.header, names) if not any(is_blank(row[i]) for row in drawn)]
            for names in (PERSON + RESPONSE, ("u?id",), OCCASION)
        )
        person = person or plain_id
        owners = [person + occasion, person]
        columns = [i for i in fields if all(is_blank(row[i]) for row in drawn)]
        columns = [i for i in columns if i not in matching(self.header, LABEL)]  # another trial's
        facts: dict[tuple[str, ...], dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
        if person and columns and len(drawn) < len(self.sample):
            for row in islice(self.table.scan(), most):
                report(None)
                if isinstance(row, Row) and not self.layout.has_drawing(row.cells):
                    cells = self.table.clean(row.cells)
                    for column, value in zip(columns, key_of(cells, columns), strict=True):
                        for owner in owners:
                            facts[key_of(cells, owner)][column] |= {value} - {""}
        return owners, facts

    def _gathered(
        self, origin: Origin, empty: list[int], report: _Report, most: int | None
    ) -> Iterator[Drawing | Notice]:
        layout, faults, broken = self.layout, list[str](), list[int]()
        is_point = layout.per_row == "point"

        def rows() -> Iterator[Row]:
            for number, row in enumerate(islice(self.table.scan(), most)):
                if not number % _ROWS_BETWEEN_REPORTS:
                    report(None)
                if isinstance(row, TableError):
                    faults.append(str(row))
                    if len(faults) > _MOST_FAULTS:
                        raise row
                elif not layout.has_drawing(row.cells):
                    empty.append(row.line)
                elif is_point and self._is_broken(row.cells):
                    broken.append(row.line)
                else:
                    yield row

        kept = list(self._kept.values())
        with closing(Groups(self.table, layout.key, kept, self._fields)) as groups:
            groups.fill(rows(), lambda: report(None))
            yield from (Unreadable(origin.name, fault) for fault in faults)
            if broken:
                points = f"{count(len(broken), 'point')} ({self._places(broken)})"
                yield Note(origin.name, f"left out, for want of x or y: {points}")
            fields = [i for i in self._fields if i in groups.steady and i not in self._left_out]
            varying = [i for i in self._fields if i not in (*groups.steady, *kept)]
            if layout.roles.get("label") not in (None, *groups.steady):
                raise TableError(
                    f"the label {self.header[layout.roles['label']]} differs within a drawing",
                    advice=giving("label", "NAME", ""),
                )
            yield from self._summary(origin, [i for i in self._left_out if i not in varying])
            if varying:
                names = ", ".join(layout.header[i] for i in varying)
                yield Note(origin.name, f"left out, as they differ within a drawing: {names}")
            for done, (line, shared, columns) in enumerate(groups):
                report(done / groups.count)
                if layout.key and not any(key_of(shared, layout.key)):
                    cause = f"{count(len(columns[0]), 'row')} with no {self.header[layout.key[0]]}"
                    yield Unreadable(origin.name, f"{self.table.place(line)}: {cause}")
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
        place = self.table.place(line)
        if layout.per_row != "drawing":
            place = f"the drawing from {place}"
        return Drawing(place, tidy(name + layout.suffix), label, values, cells)

    def _is_broken(self, cells: list[Cell]) -> bool:
        """Whether a point has lost x or y. One with neither lifts the pen."""
        x, y = cells[self._kept["x"]], cells[self._kept["y"]]
        try:
            return isnan(float(x)) != isnan(float(y))
        except (ValueError, TypeError, OverflowError):
            is_lost = not all(any(map(str.isdigit, cell_text(cell))) for cell in (x, y))
            return is_lost and not (is_blank(x) and is_blank(y))

    def _varies(self, column: int) -> bool:
        values = (key_of(row.cells, [column]) for row in self.table.scan() if isinstance(row, Row))
        filled = (value for value in values if not is_blank(value[0]))
        first = next(filled, None)
        return any(value != first for value in filled)

    def _places(self, lines: list[int]) -> str:
        return f"{self.table.unit} {some_of([str(line) for line in dict.fromkeys(lines)])}"

    def _format_notes(self, origin: Origin) -> list[Note]:
        doubts = {f.note: AmbiguousError("", f.doubt).advice for f in self.table.formats if f.doubt}
        return [Note(origin.name, note, advice=doubts.get(note)) for note in self.table.notes]

    def _remarks(self, origin: Origin) -> Iterator[Note]:
        layout, roles = self.layout, self.layout.roles
        firsts = self.sample
        if layout.per_row != "drawing":
            firsts = [rows[0] for rows in grouped(self.sample, layout.key)]
        for column in dict.fromkeys([*layout.key, roles.get("label")]):
            if column is not None and (alike := look_alikes(firsts, column)):
                spellings = " and ".join(alike[:2])
                yield Note(origin.name, f"{self.header[column]}: {spellings} are kept apart")
        if "x" not in roles or layout.per_row == "stroke":
            return
        marks = marks_of([row[roles["stroke"]] for row in self.sample]) if "stroke" in roles else []
        never_lifts = not marks or (layout.pen_marks is PenMarks.DOWN and are_on(marks).all())
        heading = self.header[roles["stroke"]] if marks else ""
        if layout.pen_marks is PenMarks.DOWN and matching([heading], PEN_DRAGGED):
            yield Note(origin.name, f"points where {heading} is off are left out, as in the air")
        if never_lifts and not any(is_blank(row[roles["x"]]) for row in self.sample):
            reason = "nothing tells where the pen is lifted, so each drawing is one stroke"
            advice = giving("stroke", "NAME", lead="If a column does, give")
            yield Note(origin.name, reason, advice=advice)

    def _summary(self, origin: Origin, left_out: list[int]) -> Iterator[Note]:
        layout = self.layout
        times = f", with times in {NAMES[layout.time_unit]}" if layout.time_unit else ""
        roles = {role: ",".join(names) for role, names in layout.columns().items()}
        read_as = Advice({"columns": roles}, lead="It was read as")
        yield Note(origin.name, f"one {layout.per_row} per row{times}", advice=read_as)
        if left_out:
            names = ", ".join(self.header[i] for i in left_out)
            yield Note(origin.name, f"left out, as row numbers or further drawings: {names}")


def _unique_headings(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, heading in enumerate(header, 1):
        name = heading or f"column {number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return list(names)


def _first_rows(table: Table) -> list[list[Cell]]:
    """Enough to tell the layout by: the first rows, and more wherever a blank column starts.

    Faults are left for the reading proper to report.
    """
    rows: list[list[Cell]] = []
    wanted, size, fault = _SAMPLE_ROWS, 0, TableError("the table has no rows")
    starts = table.late_starts()
    try:
        for row in table.scan():
            if isinstance(row, TableError):
                fault, wanted = row, wanted - 1
            else:
                if row.line in starts:
                    starts.remove(row.line)
                    wanted = max(wanted, _SAMPLE_ROWS // 5)
                    size = min(size, _SAMPLE_SIZE * 7 // 8)
                if wanted > 0 and size <= _SAMPLE_SIZE:
                    rows.append(table.clean(row.cells))
                    size += sum(len(c) for c in row.cells if isinstance(c, str | bytes | list))
                    wanted -= 1
            if not starts and (wanted <= 0 or size > _SAMPLE_SIZE):
                break
    except TableError as error:
        fault = error
    if not rows:
        raise fault
    return rows
