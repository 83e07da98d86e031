"""Opening a table of any kind."""

import re
from pathlib import Path

from sketchstudio.formats.tables.delimited import DelimitedTable
from sketchstudio.formats.tables.records import JsonTable
from sketchstudio.formats.tables.table import Opener, Table, TableError
from sketchstudio.formats.tables.typed import ParquetTable, SheetTable

_JSON = (".json", ".jsonl", ".ndjson")
_JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*[\[{]|\{\s*"[^"]*"\s*:)')
_SHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
_WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
TABLE_SUFFIXES = (".csv", ".tsv", *_SHEETS, *_JSON, ".parquet")


def read_table(path: Path, *, encoding: str | None = None) -> Table:
    """Raises `TableError` with the cause alone, as does going through the rows."""
    try:
        return open_table(lambda: path.open("rb"), path.name, encoding=encoding)
    except OSError as error:
        raise TableError(error.strerror or str(error)) from error


def open_table(
    opener: Opener, name: str, *, encoding: str | None = None, has_header: bool = True
) -> Table:
    """The first bytes tell a workbook, Parquet or JSON, as may the name. All else is CSV."""
    with opener() as stream:
        start = stream.read(200)
    magic = start[:4]
    if not magic:
        raise TableError("the file is empty")
    if magic in _WORKBOOK_MAGIC:
        return SheetTable(opener, has_header)
    if magic == b"PAR1":
        return ParquetTable(opener)
    if name.lower().removesuffix(".gz").endswith(_JSON) or _JSON_START.match(start):
        return JsonTable(opener, encoding)
    return DelimitedTable(opener, encoding, has_header)
