"""The tables whose cells have types: spreadsheets and Parquet."""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from itertools import islice
from typing import Any
from zipfile import BadZipFile, ZipFile, is_zipfile

from sketchstudio.formats.limits import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES, MEGABYTE
from sketchstudio.formats.tables.decimals import decimal_comma_columns, with_point
from sketchstudio.formats.tables.table import (
    SAMPLE_ROWS,
    Cell,
    Opener,
    Row,
    Table,
    TableError,
    header_row,
    plain,
)

_SHEET_FILE = re.compile(r"xl/worksheets/[^/]+\.xml")
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
_PARQUET_BATCH = 1024


class SheetTable(Table):
    """The largest visible sheet of a workbook, which the library holds in memory."""

    unit = "row"

    def __init__(self, opener: Opener) -> None:
        super().__init__()
        with opener() as stream:
            sheets = _visible_sheets(stream.read(MAX_WORKBOOK_BYTES + 1))
        if not sheets:
            raise TableError("the table is empty")
        self._sheet = max(sheets, key=lambda sheet: (sheet.width > 1, sheet.width * sheet.height))
        if len(sheets) > 1:
            self.notes.append(f"of {len(sheets)} sheets, only {self._sheet.name} was read")
        sample = list(islice(self._all(), SAMPLE_ROWS))
        self._header_line, headings = header_row(sample, self.unit)
        self._set_header(headings)
        body = [row.cells for row in sample if row.line > self._header_line]
        self._decimal_commas = decimal_comma_columns(self.header, body, self.notes, is_likely=True)

    def scan(self) -> Iterator[Row | TableError]:
        for row in self._all():
            if row.line > self._header_line and any(str(cell).strip() for cell in row.cells):
                for column in self._decimal_commas:
                    row.cells[column] = with_point(row.cells[column])
                yield row

    def _all(self) -> Iterator[Row]:
        for line, cells in enumerate(self._sheet.iter_rows(), 1):
            yield Row(line, [_as_shown(cell) for cell in cells])


def _as_shown(cell: Any) -> Cell:
    """A sheet stores every number as a float."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else plain(cell)


def _visible_sheets(data: bytes) -> list[Any]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        _check_workbook(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
    except (CalamineError, BadZipFile, zlib.error, RuntimeError) as error:
        raise TableError(f"damaged, protected or not a spreadsheet: {error}") from error
    return [sheet for sheet in sheets if sheet.height]


def _check_workbook(data: bytes) -> None:
    """The library makes room for the whole rectangle around a sheet's values, or ends us trying."""
    too_large = f"larger than the limit of {MAX_WORKBOOK_BYTES // MEGABYTE:,} MB: save it as CSV"
    if len(data) > MAX_WORKBOOK_BYTES:
        raise TableError(too_large)
    if not is_zipfile(io.BytesIO(data)):
        return
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
            raise TableError(too_large)
        for name in filter(_SHEET_FILE.fullmatch, archive.namelist()):
            rows, widest = 0, b"A"
            for cell in _FILLED_CELL.finditer(archive.read(name)):
                rows = max(rows, int(cell[2]))
                widest = max(widest, cell[1], key=lambda letters: (len(letters), letters))
            columns = reduce(lambda number, letter: 26 * number + letter - 64, widest, 0)
            if rows * columns > MAX_SHEET_CELLS:
                raise TableError(
                    f"its values reach column {widest.decode()} and row {rows:,}, which is over the"
                    f" limit of {MAX_SHEET_CELLS:,} cells: clear any stray cell, or save it as CSV"
                )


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
