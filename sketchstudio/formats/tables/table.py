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
    FieldType,
    cell_text,
    column_formats,
    fits,
    is_blank,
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
_MOST_SPELLINGS = 20_000
_NO_DIGITS = str.maketrans("123456789", "0" * 9)
_SPELLED: tuple[FieldType, ...] = ("number", "date")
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
    """The rows that propose how the columns are written. None for all."""
    dates: DateOrder | None = None
    decimal: DecimalMark | None = None
    """What the user has said of columns that could be read in two ways."""

    def __init__(self) -> None:
        self.header: list[str] = []
        """Without surrounding spaces. A column may have no heading, or the same as another."""
        self.file_notes: list[str] = []
        """What was guessed about the file as a whole."""
        self._starts: dict[int, int] = {}
        self._texts: list[dict[str, str]] = []
        self._unproven: list[int] = []
        """The columns of numbers or dates whose formats rest on the sampled rows alone."""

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
        """How each column is written: by all rows if the first leave it blank or in doubt.

        A second pass is costly, so other columns get one only when `clean` meets a cell that
        their format misses.
        """
        self._texts = [{} for _ in self.header]
        blank, rows = set(range(len(self.header))), 0
        for row in islice(self._sound_rows(), self.sampled):
            rows += 1
            blank -= {i for i in blank if not is_blank(row.cells[i])}
            for texts, cell in zip(self._texts, row.cells, strict=True):
                if isinstance(cell, str):
                    texts[cell[:100]] = cell[:100]
        formats = self._formats()
        if rows != self.sampled:
            return formats
        unsure = blank | {i for i, each in enumerate(formats) if each.doubt or each.is_provisional}
        self._unproven = [
            i
            for i, (found, texts) in enumerate(zip(formats, self._texts, strict=True))
            if i not in unsure and any(all(fits(found.read(t), k) for t in texts) for k in _SPELLED)
        ]
        return self._formats_by_all_rows(unsure, blank) if unsure else formats

    def late_starts(self) -> set[int]:
        """The lines at which the columns that are blank in the sampled rows get a value."""
        return {*self._starts.values()} if self.formats else set()

    def clean(self, cells: list[Cell]) -> list[Cell]:
        """What a row's cells mean. A reader of millions of rows asks only where it must."""
        formats, cells = self.formats, self._as_written(cells)
        if any(formats[i].misses(cells[i]) for i in self._unproven):
            self._prove_formats()
        return list(map(ColumnFormat.read, self.formats, cells))

    def clean_column(self, column: int, cells: Sequence[Cell]) -> Sequence[Cell]:
        """Likewise, for one column's numbers, times or drawings."""
        # Only among semicolons may a number that reads as it stands, 1.200, mean another.
        may_mislead = self.separator == ";" and column in self._unproven
        if may_mislead and any(map(self.formats[column].misses, set(cells))):
            self._prove_formats()
        found = self.formats[column]
        return list(map(found.read, cells)) if found.note or found.decimal == "comma" else cells

    def place(self, line: int) -> str:
        return f"{self.unit} {line}"

    def _as_written(self, cells: list[Cell]) -> list[Cell]:
        return [plain(cell) for cell in cells]

    def _sound_rows(self) -> Iterator[Row]:
        with suppress(TableError):  # the reading proper reports it
            yield from (row for row in self.scan() if isinstance(row, Row))

    def _prove_formats(self) -> None:
        """Cells have been read by the first formats, so a stray word does not take those away."""
        proven = self._formats_by_all_rows({*self._unproven}, set())
        self._unproven = []
        self.formats = [
            new if new.note else old for old, new in zip(self.formats, proven, strict=True)
        ]

    def _formats_by_all_rows(self, columns: set[int], blank: set[int]) -> list[ColumnFormat]:
        for line, cells in self._sound_rows():
            for column in columns:
                if (cell := cells[column]) == "":
                    continue
                if column in blank and column not in self._starts and not is_blank(cell):
                    self._starts[column] = line
                # Past a day and a month, digits tell nothing new, and would fill memory.
                texts = self._texts[column]
                if isinstance(cell, str) and not cell.isdigit() and len(texts) < _MOST_SPELLINGS:
                    texts.setdefault(cell[:7] + cell[7:100].translate(_NO_DIGITS), cell[:100])
        return self._formats()

    def _formats(self) -> list[ColumnFormat]:
        columns = (texts.values() for texts in self._texts)
        return column_formats(
            self.header, columns, separator=self.separator, dates=self.dates, decimal=self.decimal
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
