"""Tables in every form that is read or written: CSV, spreadsheets, JSON and Parquet."""

from sketchstudio.cells import cell_text
from sketchstudio.formats.tables.reader import TABLE_SUFFIXES, open_table, read_table
from sketchstudio.formats.tables.table import Cell, NoHeaderError, Row, Table, TableError
from sketchstudio.formats.tables.writer import WRITTEN_SUFFIXES, table_bytes, write_table

__all__ = [
    "TABLE_SUFFIXES",
    "WRITTEN_SUFFIXES",
    "Cell",
    "NoHeaderError",
    "Row",
    "Table",
    "TableError",
    "cell_text",
    "open_table",
    "read_table",
    "table_bytes",
    "write_table",
]
