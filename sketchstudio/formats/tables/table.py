"""What every kind of table file is read as: a header, and rows that can be gone through again."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from functools import cached_property
from itertools import islice
from typing import IO, Any, NamedTuple

from sketchstudio.cells import (
    ColumnFormat,
    DateOrder,
    DecimalMark,
    cell_text,
    column_formats,
    plain,
)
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


class NoHeaderError(TableError):
    """The first row holds values. A table of drawings may still be read by its columns' places."""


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
    separator = ","
    """Between a text file's cells. Any but a comma leaves the comma free to be a decimal mark."""
    sampled: int | None = SAMPLE_ROWS
    """The rows that show how the columns are written. None for all."""
    dates: DateOrder | None = None
    decimal: DecimalMark | None = None
    """What the user has said of columns that could be read in two ways."""

    def __init__(self) -> None:
        self.header: list[str] = []
        """Without surrounding spaces. A column may have no heading, or the same as another."""
        self.file_notes: list[str] = []
        """What was guessed about the file as a whole."""

    @property
    def notes(self) -> list[str]:
        """What was guessed about the file and its columns, for the user to see."""
        return [*self.file_notes, *(each.note for each in self.formats if each.note)]

    def rows(self) -> Iterator[Row]:
        """Every row that is not blank, as written. Raises `TableError` at the first faulty one."""
        for row in self.scan():
            if isinstance(row, TableError):
                raise row
            yield Row(row.line, self._as_written(row.cells))

    @abstractmethod
    def scan(self) -> Iterator[Row | TableError]:
        """The rows, not yet through `clean`, with an error in place of each faulty one."""

    @cached_property
    def formats(self) -> list[ColumnFormat]:
        """How each column is written: by the first rows or, where they leave a doubt, by all."""
        columns: list[set[str]] = [set() for _ in self.header]
        formats = self._formats_with(columns, range(len(columns)), self.sampled)
        unsure = [i for i, each in enumerate(formats) if each.doubt or each.is_provisional]
        if not (unsure and self.sampled):
            return formats
        # Columns of whole numbers need no second pass unless a comma comes.
        if not any(formats[i].note for i in unsure) and not self._may_have_commas():
            return formats
        return self._formats_with(columns, unsure, None)

    def clean(self, cells: list[Cell]) -> list[Cell]:
        """What a row's cells mean. A reader of millions of rows asks only where it must."""
        return list(map(ColumnFormat.read, self.formats, self._as_written(cells)))

    def clean_column(self, column: int, cells: Sequence[Cell]) -> Sequence[Cell]:
        """Likewise, for one column's numbers, times or drawings."""
        found = self.formats[column]
        return list(map(found.read, cells)) if found.note or found.decimal == "comma" else cells

    def place(self, line: int) -> str:
        return f"{self.unit} {line}"

    def _as_written(self, cells: list[Cell]) -> list[Cell]:
        return [plain(cell) for cell in cells]

    def _may_have_commas(self) -> bool:
        return True

    def _formats_with(
        self, texts: list[set[str]], columns: Sequence[int], rows: int | None
    ) -> list[ColumnFormat]:
        is_sample = rows == self.sampled
        with suppress(TableError):  # the reading proper reports it
            for row in islice(self.scan(), rows):
                if isinstance(row, TableError):
                    continue
                for column in columns:
                    # After the first rows, plain digits tell nothing new, and would fill memory.
                    if isinstance(cell := row.cells[column], str) and (
                        is_sample or not cell.isdigit()
                    ):
                        texts[column].add(cell[:100])
        return column_formats(
            self.header, texts, separator=self.separator, dates=self.dates, decimal=self.decimal
        )

    def _set_header(self, cells: Sequence[Cell]) -> None:
        if len(cells) > MAX_COLUMNS:
            raise TableError(f"more than the limit of {MAX_COLUMNS:,} columns")
        self.header = [tidy(cell_text(cell).strip("\ufeff \t\n\xa0")) for cell in cells]


class RecordTable(Table):
    """A table of records, whose header is every key that any has. That takes one pass to learn."""

    @abstractmethod
    def _records(self) -> Iterator[tuple[int, dict[str, Cell] | TableError]]:
        """Each with its line."""

    def scan(self) -> Iterator[Row | TableError]:
        for line, record in self._records():
            if isinstance(record, TableError):
                yield record
            elif record:
                yield Row(line, [record.get(key, "") for key in self._keys])

    def _learn_header(self) -> None:
        self._keys: dict[str, None] = {}
        fault = TableError("the table is empty")
        for _, record in self._records():
            if isinstance(record, TableError):
                fault = record
            elif len(self._keys) <= MAX_COLUMNS:
                self._keys |= dict.fromkeys(record)
        if not self._keys:
            raise fault
        self._set_header(list(self._keys))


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


def header_row(rows: Sequence[Row], unit: str, has_header: bool = True) -> Row:
    """Without one, the columns are called 1, 2, 3 in a row before the first."""
    index = find_header([row.cells for row in rows])
    written = [row for row in rows[index:] if any(cell_text(cell).strip() for cell in row.cells)]
    if not written:
        raise TableError("the table is empty")
    if not has_header:
        return Row(written[0].line - 1, [str(n + 1) for n in range(len(written[0].cells))])
    texts = [text for cell in written[0].cells if (text := cell_text(cell).strip())]
    if all(map(_NUMBER.fullmatch, texts)):
        raise NoHeaderError(f"there is no header: {unit} {written[0].line} holds only numbers")
    return written[0]
