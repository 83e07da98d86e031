"""CSV, with whichever separator and title rows it was saved with."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from sketchstudio.formats.limits import MAX_LINE_BYTES, MEGABYTE
from sketchstudio.formats.tables.table import (
    SAMPLE_ROWS,
    Cell,
    Opener,
    Row,
    TableError,
    find_header,
    header_row,
)
from sketchstudio.formats.tables.text import TextTable, lines_of

_SEPARATORS = ",;\t|"
_RARE_SEPARATORS = " :^~"
_STATED_SEPARATOR = re.compile(r'"?sep=(.)"?\s*')
_SAMPLE_LINES = 20_000  # a cell may hold a whole SVG of many lines
_SAMPLE_SIZE = 4 * MEGABYTE
# A leading apostrophe makes a spreadsheet show text that it would otherwise run as a formula.
_GUARDED = re.compile(r"'*[=+\-@\s]")

csv.field_size_limit(MAX_LINE_BYTES)


def guarded(text: str) -> str:
    return f"'{text}" if _GUARDED.match(text) else text


class DelimitedTable(TextTable):
    def __init__(self, opener: Opener, encoding: str | None, has_header: bool = True) -> None:
        super().__init__(opener, encoding)
        lines = self._first_lines()
        if stated := _STATED_SEPARATOR.fullmatch(lines[0] if lines else ""):
            self.separator, lines[0] = stated[1], "\n"
        else:
            self.separator = _separator_of(lines)
        sample = _sample(lines, self.separator)
        self._header_line, self._headings = header_row(sample, self.unit, has_header)
        body = [row.cells for row in sample if row.line > self._header_line]
        headings = [""] * _has_row_names(self._headings, body) + self._headings
        self._set_header([_unguarded(cell) for cell in _without_blank_end(headings, body)])

    def scan(self) -> Iterator[Row | TableError]:
        width, headings = len(self.header), self._headings
        with self._text() as text:
            latest, unusual = "", {"", headings[0].strip()}
            line = first = max(self._header_line, 1)
            lines = ((latest := each) for each in islice(lines_of(text), first - 1, None))
            # Strictly, as a stray quote would otherwise swallow the rows that follow it.
            reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
            try:
                for cells in reader:
                    # Files joined end to end repeat their header.
                    if len(cells) == width > 1 and cells[0].strip() not in unusual:
                        yield Row(line, cells)  # nearly every row, told quickly
                    elif line > self._header_line and cells != headings and not _is_blank(cells):
                        yield _fitted(line, cells, width, latest)
                    line = first + reader.line_num
            except csv.Error as error:
                raise TableError(f"line {line} has a stray or unclosed quote ({error})") from error

    def _as_written(self, cells: list[Cell]) -> list[Cell]:
        return [_unguarded(cell) if cell[:1] == "'" else cell for cell in cells]

    def _first_lines(self) -> list[str]:
        lines, size = [], 0
        with self._text() as text:
            for line in islice(lines_of(text), _SAMPLE_LINES):
                lines.append(line)
                size += len(line)
                if size > _SAMPLE_SIZE and len(lines) > 10:
                    break
        if lines and "\0" in lines[0]:
            raise TableError(f"not a text table in {self.encoding}: save it as CSV in UTF-8")
        return lines


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _GUARDED.match(cell, 1) else cell


def _is_blank(cells: list[str]) -> bool:
    return not any(map(str.strip, cells)) or (len(cells) == 1 and cells[0].strip() == "```")


def _fitted(line: int, cells: list[str], width: int, written: str) -> Row | TableError:
    if not _is_blank(cells[width:]):
        # A last cell that was typed by hand: only its own commas have a space after them.
        typed = written.rstrip("\n").split(",", width - 1)
        if typed[:-1] == cells[: width - 1] and ", ".join(cells[width - 1 :]) == typed[-1]:
            return Row(line, typed)
        return TableError(f"line {line} has more cells than the header: is a quote missing?")
    return Row(line, cells[:width] + [""] * (width - len(cells)))


def _has_row_names(headings: list[str], body: list[list[str]]) -> bool:
    """R writes a name before each row, and no heading above those."""
    rows = list(filter(None, body))
    are_longer = all(len(row) == len(headings) + 1 for row in rows)
    return (
        are_longer and any(row[-1] for row in rows) and len({r[0] for r in rows}) == len(rows) > 1
    )


def _without_blank_end(headings: list[str], body: list[list[str]]) -> list[str]:
    """A separator at the end of every line makes no column."""
    width = len(headings)
    while _is_blank([cell for row in [headings, *body] for cell in row[width - 1 : width]]):
        width -= 1
    return headings[:width]


def _sample(lines: Iterable[str], separator: str) -> list[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    with suppress(csv.Error):
        for cells in islice(reader, SAMPLE_ROWS):
            rows.append(Row(line, cells))
            line = reader.line_num + 1
    return rows


def _separator_of(lines: list[str]) -> str:
    """The one that gives most rows the width of a header. Cells may be full of the others."""

    def fit(separator: str) -> tuple[int, int]:
        rows = [row.cells for row in _sample(lines, separator)]
        index = find_header(rows)
        if index is None or (separator in _RARE_SEPARATORS and index > 0):
            return 0, 0
        width = len(rows[index]) + _has_row_names(rows[index], rows[index + 1 :])
        return sum(len(row) == width for row in rows[index:]), width

    for separators in (_SEPARATORS, _RARE_SEPARATORS):
        fits = {separator: fit(separator) for separator in separators}
        best = max(fits, key=fits.__getitem__)
        if fits[best][0] > (0 if separators == _SEPARATORS else 1):
            return best
    return ","
