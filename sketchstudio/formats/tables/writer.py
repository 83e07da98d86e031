"""Writing a table row by row, so that spreadsheets, R and pandas read back what was meant."""

import codecs
import csv
import datetime
import io
import math
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import IO, Any

from sketchstudio.cells import cell_text, plain
from sketchstudio.errors import StudioError
from sketchstudio.formats.limits import MEGABYTE
from sketchstudio.formats.tables.delimited import guarded
from sketchstudio.formats.tables.table import TableError
from sketchstudio.formats.tables.typed import import_pyarrow
from sketchstudio.locations import atomically
from sketchstudio.workers import batched

WRITTEN_SUFFIXES = (".csv", ".xlsx", ".parquet")
_SHEET_ROWS, _SHEET_COLUMNS, _SHEET_TEXT = 1_048_576, 16_384, 32_767
_SHEET_WHOLE_NUMBERS = 10**15  # beyond these a spreadsheet zeroes digits
_PARQUET_ROWS, _PARQUET_PICTURES = 20_000, 100
_Rows = Iterable[Sequence[Any]]


def write_table(
    path: Path, header: Sequence[str], rows: _Rows, types: Sequence[type] | None = None
) -> None:
    """Whole or not at all, in the form that the suffix names. None and NaN are empty cells.

    `types` gives Parquet each column's: str, int, float, bool, date, datetime, bytes, or list
    for strokes. Without it they are inferred, which holds all the rows in memory.
    """
    try:
        with atomically(path) as staged:
            match path.suffix.lower():
                case ".xlsx":
                    _write_sheet(staged, header, rows)
                case ".parquet":
                    _write_parquet(staged, header, rows, types)
                case _:
                    _write_csv(staged, header, rows)
    except TableError as error:
        raise StudioError(f"{path}: {error}") from error


def table_bytes(header: Sequence[str], rows: _Rows) -> bytes:
    """A small table as CSV."""
    body = io.BytesIO()
    _write_rows(body, header, rows)
    return body.getvalue() if body.getvalue().isascii() else codecs.BOM_UTF8 + body.getvalue()


def _write_csv(path: Path, header: Sequence[str], rows: _Rows) -> None:
    with tempfile.TemporaryFile(dir=path.parent) as body, path.open("wb") as file:
        _write_rows(body, header, rows)
        body.seek(0)
        if not all(block.isascii() for block in iter(lambda: body.read(MEGABYTE), b"")):
            file.write(codecs.BOM_UTF8)  # Excel needs the mark
        body.seek(0)
        shutil.copyfileobj(body, file)


def _write_rows(file: IO[bytes], header: Sequence[str], rows: _Rows) -> None:
    csv.writer(codecs.getwriter("utf-8")(file)).writerows(
        [guarded(cell) if isinstance(cell, str) else plain(cell) for cell in row]
        for row in chain([header], rows)
    )


def _write_sheet(path: Path, header: Sequence[str], rows: _Rows) -> None:
    from xlsxwriter import Workbook

    if len(header) > _SHEET_COLUMNS:
        raise TableError(f"a sheet holds at most {_SHEET_COLUMNS:,} columns: use .csv")
    options = {"constant_memory": True, "remove_timezone": True, "tmpdir": str(path.parent)}
    with path.open("wb") as file, Workbook(file, options) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        as_text = book.add_format({"num_format": "@"})  # so that editing it keeps it text
        as_day = book.add_format({"num_format": "yyyy-mm-dd"})
        as_moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        for column, heading in enumerate(header):
            sheet.set_column(column, column, max(len(heading) + 2, 20))
        for row, cells in enumerate(chain([header], rows)):
            if row == _SHEET_ROWS:
                raise TableError(f"a sheet holds at most {_SHEET_ROWS:,} rows: use .csv")
            for column, cell in enumerate(cells):
                if isinstance(cell, bool):
                    sheet.write_boolean(row, column, cell)
                elif _is_sheet_number(cell):
                    sheet.write_number(row, column, cell)
                elif isinstance(cell, datetime.date) and cell.year >= 1900:
                    shown = as_moment if isinstance(cell, datetime.datetime) else as_day
                    sheet.write_datetime(row, column, cell, shown)
                elif len(text := cell_text(cell)) > _SHEET_TEXT:
                    raise TableError(f"a cell holds at most {_SHEET_TEXT:,} letters: use .csv")
                elif text.startswith("<r>") and text.endswith("</r>"):
                    # The library would take this for its own markup.
                    sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], as_text)
                elif text:
                    sheet.write_string(row, column, text, as_text)


def _is_sheet_number(cell: Any) -> bool:
    if isinstance(cell, float):
        return math.isfinite(cell)
    return isinstance(cell, int) and abs(cell) < _SHEET_WHOLE_NUMBERS


def _write_parquet(
    path: Path, header: Sequence[str], rows: _Rows, types: Sequence[type] | None
) -> None:
    arrow = import_pyarrow()
    known = {
        str: arrow.string(),
        int: arrow.int64(),
        float: arrow.float64(),
        bool: arrow.bool_(),
        bytes: arrow.binary(),
        list: arrow.list_(arrow.list_(arrow.list_(arrow.float64()))),
        datetime.date: arrow.date32(),
        datetime.datetime: arrow.timestamp("us"),
    }
    kinds = [known[kind] for kind in types] if types else [None] * len(header)

    def block(batch: list[Sequence[Any]]) -> Any:
        columns = [
            arrow.array([row[column] for row in batch], kind, from_pandas=True)
            for column, kind in enumerate(kinds)
        ]
        return arrow.table(columns, names=list(header))

    size = _PARQUET_PICTURES if bytes in (types or ()) else _PARQUET_ROWS
    blocks = map(block, batched(rows, size) if types else [list(rows)])
    try:
        first = next(blocks, block([]))
        with arrow.parquet.ParquetWriter(path, first.schema) as writer:
            for part in chain([first], blocks):
                writer.write_table(part)
    except (arrow.ArrowException, OverflowError) as error:
        raise TableError(f"a column does not have one type: {error}") from error
