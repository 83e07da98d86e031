"""What every kind of table file is read as: a header, and rows that can be gone through again."""

import datetime
import math
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from decimal import Decimal
from typing import IO, Any, NamedTuple

import orjson

from sketchstudio.errors import StudioError
from sketchstudio.formats.format import tidy
from sketchstudio.formats.limits import MAX_COLUMNS

Cell = Any
"""Text, with "" for an empty cell. Typed files also give numbers, booleans, lists and bytes."""
Opener = Callable[[], AbstractContextManager[IO[bytes]]]

SAMPLE_ROWS = 200
_HEADER_WITHIN_ROWS = 50
_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?", re.IGNORECASE)
_REMARK = re.compile(r"# .*|```.*|.*:", re.DOTALL)


class TableError(StudioError):
    """A table, or one row of it, that cannot be read. Callers add the file's name."""


class Row(NamedTuple):
    line: int
    """From 1: the line of a text file, the row of a sheet, or the number of a record."""
    cells: list[Cell]
    """One per heading."""


class Table(ABC):
    """The file is opened again for each pass over the rows, and is never held whole."""

    unit = "line"
    """What `Row.line` counts."""
    encoding: str | None = None
    """Of a text file."""

    def __init__(self) -> None:
        self.header: list[str] = []
        """Without surrounding spaces. A column may have no heading, or the same as another."""
        self.notes: list[str] = []
        """What was guessed on the way, for the user to see."""

    def rows(self) -> Iterator[Row]:
        """Every row that is not blank. Raises `TableError` at the first faulty one."""
        for row in self.scan():
            if isinstance(row, TableError):
                raise row
            yield Row(row.line, self.clean(row.cells))

    @abstractmethod
    def scan(self) -> Iterator[Row | TableError]:
        """The rows, not yet through `clean`, with an error in place of each faulty one."""

    def clean(self, cells: list[Cell]) -> list[Cell]:
        """The work per cell, which a reader of millions of rows does only where it must."""
        return [plain(cell) for cell in cells]

    def clean_column(self, column: int, cells: Sequence[Cell]) -> Sequence[Cell]:
        """Likewise, for one column's numbers or drawings."""
        return cells

    def place(self, line: int) -> str:
        return f"{self.unit} {line}"

    def _set_header(self, cells: Sequence[Cell]) -> None:
        if len(cells) > MAX_COLUMNS:
            raise TableError(f"more than the limit of {MAX_COLUMNS:,} columns")
        self.header = [tidy(cell_text(cell).strip("\ufeff \t\n\xa0")) for cell in cells]


def plain(cell: Any) -> Cell:
    """A typed file's value with dates as ISO text, and "" for a missing one."""
    if isinstance(cell, str):
        return cell
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    if isinstance(cell, datetime.timedelta):
        return cell.total_seconds()
    return str(cell) if isinstance(cell, Decimal) else cell


def cell_text(cell: Cell) -> str:
    """Any cell as text: the number 7.0 is "7"."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, list | dict):
        return orjson.dumps(cell, default=str).decode()
    return str(plain(cell))


def find_header(rows: Sequence[Sequence[Cell]]) -> int | None:
    """The first of a table's first rows that names most of the columns in use.

    Titles, export details and a row of group names do not. None if no row has two cells.
    """
    filled = [{i for i, cell in enumerate(row) if cell_text(cell).strip()} for row in rows]
    uses = Counter(column for columns in filled for column in columns)
    row_count = sum(map(bool, filled))
    used = {column for column, count in uses.items() if 2 * count > row_count}
    for index, columns in enumerate(filled[:_HEADER_WITHIN_ROWS]):
        if not columns or _REMARK.fullmatch(cell_text(rows[index][min(columns)]).strip()):
            continue
        named = columns | {0}  # pandas and R leave the column of row names without a heading
        if len(named) > 1 and 4 * len(named & used) >= 3 * len(used):
            return index
    return None


def header_row(rows: Sequence[Row], unit: str) -> Row:
    index = find_header([row.cells for row in rows])
    written = [row for row in rows[index:] if any(cell_text(cell).strip() for cell in row.cells)]
    if not written:
        raise TableError("the table is empty")
    texts = [text for cell in written[0].cells if (text := cell_text(cell).strip())]
    if all(map(_NUMBER.fullmatch, texts)):
        raise TableError(f"there is no header: {unit} {written[0].line} holds only numbers")
    return written[0]
