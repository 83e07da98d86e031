"""The tables whose cells have types: spreadsheets and Parquet."""

import io
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from itertools import islice
from typing import Any, NamedTuple
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile, is_zipfile

from sketchstudio.cells import plain
from sketchstudio.formats.limits import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES, MEGABYTE
from sketchstudio.formats.tables.table import (
    SAMPLE_ROWS,
    Cell,
    Opener,
    Row,
    Table,
    TableError,
    header_row,
)

_SHEET_FILE = re.compile(r"xl/worksheets/[^/]+\.xml")
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>.*?</c>', re.DOTALL)
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_PARQUET_BATCH = 1024
_Ranges = list[tuple[tuple[int, int], tuple[int, int]]]
"""Of merged cells: the first row and column of each, and its last, from 0."""


class _Sheet(NamedTuple):
    name: str
    rows: list[Row]
    """Those that are not blank, from the header on."""


class SheetTable(Table):
    """The visible sheet of a workbook that holds the largest table, which is kept in memory."""

    unit, separator = "row", "\t"

    def __init__(self, opener: Opener, has_header: bool = True) -> None:
        super().__init__()
        with opener() as stream:
            data = stream.read(MAX_WORKBOOK_BYTES + 1)
        visible = _visible_sheets(data)
        tables, fault = [], TableError("the table is empty")
        for sheet, merged in visible:
            try:
                tables.append(_table_in(sheet, merged, has_header))
            except TableError as error:
                fault = error
        if not tables:
            raise fault
        name, (header, *self._rows) = max(tables, key=_size)
        if len(visible) > 1:
            self.file_notes.append(f"of {len(visible)} sheets, only {name} was read")
        self._set_header(header.cells)

    def scan(self) -> Iterator[Row | TableError]:
        return iter(self._rows)


def _size(sheet: _Sheet) -> tuple[bool, int]:
    headings = sum(cell != "" for cell in sheet.rows[0].cells)
    return headings > 1 and len(sheet.rows) > 1, headings * len(sheet.rows)


def _table_in(sheet: Any, merged: _Ranges, has_header: bool) -> _Sheet:
    """Merged cells fill their range, and lone cells to the right of the table are dropped."""
    rows = {
        line: Row(line, [_as_shown(cell) for cell in cells])
        for line, cells in enumerate(sheet.iter_rows(), 1)
        if cells.count("") < len(cells)
    }
    header = header_row(list(islice(rows.values(), SAMPLE_ROWS)), "row", has_header)
    rows = {header.line: header} | {n: row for n, row in rows.items() if n != header.line}
    for (top, left), (bottom, right) in merged:
        start = left - sheet.start[1]
        if bottom + 1 >= header.line and top + 1 in rows and 0 <= start < len(header.cells):
            end = min(start + (right - left if top >= header.line else 0) + 1, len(header.cells))
            for line in filter(rows.__contains__, range(top + 1, min(bottom, sheet.end[0]) + 2)):
                rows[line].cells[start:end] = [rows[top + 1].cells[start]] * (end - start)
    columns = enumerate(zip(*(row.cells for row in rows.values()), strict=True), 1)
    width = max(n for n, c in columns if header.cells[n - 1] != "" or len(c) - c.count("") > 1)
    cut = (Row(line, cells[:width]) for line, cells in rows.values() if line >= header.line)
    return _Sheet(sheet.name, [row for row in cut if any(str(cell).strip() for cell in row.cells)])


def _as_shown(cell: Any) -> Cell:
    """A sheet stores every number as a float."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else plain(cell)


def _visible_sheets(data: bytes) -> list[tuple[Any, _Ranges]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(_without_stray_cells(data))
        in_ods = _merged_in_ods(data)
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=in_ods is None)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
    except (CalamineError, BadZipFile, zlib.error, RuntimeError, SyntaxError, ValueError) as error:
        raise TableError(f"damaged, protected or not a spreadsheet: {error}") from error
    merged = {s.name: s.merged_cell_ranges for s in sheets} if in_ods is None else in_ods
    return [(sheet, merged.get(sheet.name) or []) for sheet in sheets if sheet.height]


def _merged_in_ods(data: bytes) -> dict[str, _Ranges] | None:
    """By sheet, as the library cannot tell them. None for another kind of workbook."""

    def number(element: ElementTree.Element, what: str) -> int:
        return int(element.get(f"{_ODS}number-{what}", 1))

    if not data.startswith(b"PK") or "content.xml" not in ZipFile(io.BytesIO(data)).namelist():
        return None
    content = ZipFile(io.BytesIO(data)).read("content.xml")
    if b"-spanned" not in content:
        return {}
    merged: dict[str, _Ranges] = defaultdict(list)
    for sheet in ElementTree.fromstring(content).iter(f"{_ODS}table"):
        top = 0
        for row in sheet.iter(f"{_ODS}table-row"):
            left, rows = 0, number(row, "rows-repeated")
            for cell in row:
                down, across = number(cell, "rows-spanned"), number(cell, "columns-spanned")
                columns = number(cell, "columns-repeated")
                if down * across > 1:
                    last = top + max(down, rows) - 1, left + max(across, columns) - 1
                    merged[sheet.get(f"{_ODS}name", "")].append(((top, left), last))
                left += columns
            top += rows
    return merged


def _without_stray_cells(data: bytes) -> io.BytesIO:
    """The library makes room for the whole rectangle around a sheet's values, or ends us trying."""
    too_large = f"larger than the limit of {MAX_WORKBOOK_BYTES // MEGABYTE:,} MB: save it as CSV"
    if len(data) > MAX_WORKBOOK_BYTES:
        raise TableError(too_large)
    if not is_zipfile(io.BytesIO(data)):
        return io.BytesIO(data)
    with ZipFile(io.BytesIO(data)) as given, ZipFile(copy := io.BytesIO(), "w") as trimmed:
        if sum(member.file_size for member in given.infolist()) > MAX_WORKBOOK_BYTES:
            raise TableError(too_large)
        for name in given.namelist():
            content = given.read(name)
            trimmed.writestr(name, _trimmed(content) if _SHEET_FILE.fullmatch(name) else content)
    copy.seek(0)
    return copy


def _trimmed(sheet: bytes) -> bytes:
    """A sheet's XML, less the cells that lie beyond a hundred empty rows or columns, all alone."""
    columns, rows = Counter[bytes](), Counter[bytes]()
    for cell in _FILLED_CELL.finditer(sheet):
        columns[cell[1]] += 1
        rows[cell[2]] += 1
    numbers = {c: reduce(lambda number, letter: 26 * number + letter - 64, c, 0) for c in columns}
    width = _reach({numbers[column]: cells for column, cells in columns.items()})
    height = _reach({int(row): cells for row, cells in rows.items()})
    if width * height > MAX_SHEET_CELLS:
        raise TableError(f"a sheet spans over {MAX_SHEET_CELLS:,} cells: save the table as CSV")
    if (width, height) == (max(numbers.values(), default=0), max(map(int, rows), default=0)):
        return sheet
    return _FILLED_CELL.sub(
        lambda c: c[0] * (numbers[c[1]] <= width and int(c[2]) <= height), sheet
    )


def _reach(cells_at: dict[int, int]) -> int:
    places = sorted(cells_at)
    while len(places) > 1 and cells_at[places[-1]] == 1 and places[-1] - places[-2] > 100:
        places.pop()
    return max(places, default=0)


class ParquetTable(Table):
    unit = "row"

    def __init__(self, opener: Opener) -> None:
        super().__init__()
        self._opener = opener
        with self._file() as file:
            self._set_header(file.schema_arrow.names)

    def scan(self) -> Iterator[Row | TableError]:
        with self._file() as file:
            batches = file.iter_batches(_PARQUET_BATCH, use_threads=False)
            rows = (
                cells
                for batch in batches
                for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True)
            )
            for line, cells in enumerate(rows, 1):
                yield Row(line, [plain(cell) for cell in cells])

    @contextmanager
    def _file(self) -> Iterator[Any]:
        arrow = import_pyarrow()
        with self._opener() as stream:
            try:
                yield arrow.parquet.ParquetFile(stream, buffer_size=MEGABYTE, pre_buffer=False)
            except (arrow.ArrowException, OSError, OverflowError, UnicodeError) as error:
                raise TableError(f"damaged, or not Parquet: {error}") from error


def import_pyarrow() -> Any:
    try:
        import pyarrow.parquet
    except ImportError as error:
        raise TableError('Parquet needs the parquet extra: pip install ".[parquet]"') from error
    return pyarrow
