"""The tables whose cells have types: spreadsheets and Parquet."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any
from zipfile import BadZipFile, ZipFile, is_zipfile

from sketchstudio.formats.limits import MAX_WORKBOOK_BYTES, MEGABYTE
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
        self._header_line, headings = header_row(list(islice(self._all(), SAMPLE_ROWS)), self.unit)
        self._set_header(headings)

    def scan(self) -> Iterator[Row | TableError]:
        for row in self._all():
            if row.line > self._header_line and any(str(cell).strip() for cell in row.cells):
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
        if max(len(data), _unzipped_size(data)) > MAX_WORKBOOK_BYTES:
            raise TableError(
                f"larger than the limit of {MAX_WORKBOOK_BYTES // MEGABYTE:,} MB: save it as CSV"
            )
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
    except (CalamineError, BadZipFile) as error:
        raise TableError(f"damaged, protected or not a spreadsheet: {error}") from error
    return [sheet for sheet in sheets if sheet.height]


def _unzipped_size(data: bytes) -> int:
    if not is_zipfile(io.BytesIO(data)):
        return 0
    with ZipFile(io.BytesIO(data)) as archive:
        return sum(member.file_size for member in archive.infolist())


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
        raise TableError("Parquet needs an extra: pip install 'sketchstudio[parquet]'") from error
    return pyarrow
