"""CSV as spreadsheets save and open it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sketchstudio.errors import StudioError
from sketchstudio.formats.encoding import encoding_of
from sketchstudio.locations import write_file

FIELDS = ("label", "tags", "note")
MAX_BYTES = 500_000_000
_DELIMITERS = ",;\t|"
_HEADER_WITHIN_ROWS = 50
# A leading apostrophe makes a spreadsheet show text that it would otherwise run as a formula.
_NEEDS_GUARD = re.compile(r"^(?='*[=+\-@\s])")
_GUARD = re.compile(r"^'(?='*[=+\-@\s])")


class LabelRow(NamedTuple):
    line: int
    name: str
    fields: dict[str, str]


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_file(path, table_bytes(header, rows))


def table_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    file = io.StringIO(newline="")
    writer = csv.writer(file)
    writer.writerow(map(_guarded, header))
    writer.writerows(map(_guarded, row) for row in rows)
    text = file.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # Excel needs the mark


def read_label_table(path: Path) -> list[LabelRow]:
    """The rows under a header with `name` and any of `label`, `tags` and `note`."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise StudioError(f"larger than the limit of {MAX_BYTES // 10**6} MB")
        data = path.read_bytes()
        encoding = encoding_of(data, western="cp1252", cyrillic="cp1251")
        if encoding is None or "\0" in (text := data.decode(encoding)):
            raise StudioError("not a text table: save it as CSV in UTF-8")
        return list(_rows(text))
    except OSError as error:
        raise StudioError(f"{path}: {error.strerror}") from error
    except (StudioError, csv.Error, UnicodeError) as error:
        raise StudioError(f"{path}: {error}") from error


def _guarded(cell: object) -> object:
    return _NEEDS_GUARD.sub("'", cell, count=1) if isinstance(cell, str) else cell


def _rows(text: str) -> Iterator[LabelRow]:
    header, records = _find_header(text)
    for line, cells in records:
        if "".join(cells[len(header) :]).strip():
            raise StudioError(f"line {line} has more cells than the header: is a quote missing?")
        row = {key: _GUARD.sub("", cell) for key, cell in zip(header, cells, strict=False)}
        fields = {key: row[key] for key in FIELDS if key in row}
        name = row.get("name", "").strip()
        if _headings(cells) != header and (name or "".join(fields.values()).strip()):
            yield LabelRow(line, name, fields)


def _find_header(text: str) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    lines = io.StringIO(text, newline=None).readlines()
    for number, line in enumerate(lines[:_HEADER_WITHIN_ROWS], 1):
        for delimiter in _DELIMITERS:
            header = _headings(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
            if "name" in header and set(header) & set(FIELDS):
                if twice := [key for key in ("name", *FIELDS) if header.count(key) > 1]:
                    raise StudioError(f"line {number} has two columns called {twice[0]}")
                return header, _records(lines, number, delimiter)
    raise StudioError("no header with the column name and one of label, tags and note")


def _records(lines: list[str], after: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Strictly, as a stray quote would otherwise swallow the rows that follow it."""
    reader = csv.reader(lines[after:], delimiter=delimiter, skipinitialspace=True, strict=True)
    line = after + 1
    try:
        for cells in reader:
            yield line, cells
            line = after + reader.line_num + 1
    except csv.Error as error:
        raise StudioError(f"line {line} has a stray or unclosed quote ({error})") from error


def _headings(cells: list[str]) -> list[str]:
    return [cell.strip("\ufeff \t\xa0").casefold() for cell in cells]
