"""The values of the user's fields. A cell keeps what it was given; a type is a way to read it.

So `007` and `1.50` go out as they came in, and changing a field's type loses nothing.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

import numpy as np
import orjson

FieldType = Literal["text", "number", "yes/no", "date"]
TYPES: tuple[FieldType, ...] = ("text", "number", "yes/no", "date")
Cell = str | int | float | bytes | None
"""Bytes are JSON. None was never given a value, and the empty text was erased."""

EXPECTED = {"number": "a number", "yes/no": "yes or no", "date": "a date such as 2024-03-31"}
_YES, _NO = ("true", "yes", "1", "1.0"), ("false", "no", "0", "0.0")
_NO_VALUE = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "."}
_MISSING_IN_PANDAS = ("<NA>", "NaT")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII)
_IDENTIFIER = re.compile(r"[+-]?(0\d+|\d{16,})|\+\d{7,}", re.ASCII)
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d([ t]\d\d:\d\d(:\d\d(\.\d+)?)?( utc| ?z| ?[+-]\d\d:\d\d)?)?", re.ASCII
)
_JULIAN_1970 = 2440587.5
_EPOCH = datetime(1970, 1, 1)
_MILLISECOND = timedelta(milliseconds=1)
MS_PER_DAY = 86_400_000


def to_cell(value: Any) -> Cell:
    if type(value) is str:  # a Mac writes é as two characters, which would make another group
        return value if value.isascii() else unicodedata.normalize("NFC", value)
    if value is None:
        return None
    if type(value) is bool:
        return b"true" if value else b"false"
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if type(value) is int:
        return value if abs(value) < 2**63 else str(value)
    if isinstance(value, bool | list | tuple | dict):
        return orjson.dumps(value)
    return None if str(value) in _MISSING_IN_PANDAS else str(value)


def from_cell(cell: Cell) -> Any:
    return orjson.loads(cell) if isinstance(cell, bytes) else cell


def cell_text(cell: Cell) -> str:
    if cell is None:
        return ""
    return cell.decode() if isinstance(cell, bytes) else str(cell)


def fits(cell: Cell, kind: FieldType) -> bool:
    """Whether the cell can be read as this type. Outside text, `NA` and its like are blank."""
    text = cell_text(cell).strip().lower()
    return text in _NO_VALUE or bool(_READERS[kind](text))


def is_value(text: str, kind: FieldType) -> bool:
    """Whether it fits the type, and is not blank."""
    return text.strip().lower() not in _NO_VALUE and fits(text, kind)


def widened_type(kind: FieldType | None, cells: Iterable[Cell]) -> FieldType | None:
    """The type that a field of this `kind` needs once it also has these cells."""
    if kind == "text":
        return kind
    texts = {cell_text(cell).strip().lower() for cell in set(cells)} - _NO_VALUE
    if not texts:
        return kind
    candidates: list[FieldType] = [kind] if kind else ["number", "yes/no", "date"]
    is_a_code = not kind and texts == {"no"}  # as likely as an answer, until there is a yes
    if is_a_code or (kind != "date" and any(map(_IDENTIFIER.fullmatch, texts))):
        return "text"
    return next((each for each in candidates if all(map(_READERS[each], texts))), "text")


def reading(column: str, kind: FieldType) -> str:
    """The SQL that reads a column of cells as this type. A date is milliseconds since 1970."""
    if kind == "number":
        return f"iif({column} GLOB '*[0-9]*', CAST({column} AS NUMERIC), NULL)"
    if kind == "yes/no":
        cases = " ".join(f"WHEN '{word}' THEN {int(word in _YES)}" for word in _YES + _NO)
        return f"CASE lower(trim({column})) {cases} END"
    if kind == "date":
        day = f"julianday(rtrim(upper(ltrim({column})), ' UTC'))"
        return f"CAST(round(({day} - {_JULIAN_1970}) * {MS_PER_DAY}) AS INTEGER)"
    return f"nullif(CAST({column} AS TEXT), '')"


def is_yes(text: str) -> bool:
    return text.strip().lower() in _YES


def milliseconds(text: str) -> int | None:
    """Of an ISO date since 1970, in UTC where it names a zone."""
    if (moment := _moment(text.strip().lower())) is None:
        return None
    return round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000)


def moment_at(milliseconds: int) -> datetime:
    return _EPOCH + milliseconds * _MILLISECOND


def _moment(text: str) -> datetime | None:
    try:
        return _DATE.fullmatch(text) and datetime.fromisoformat(text.removesuffix(" utc").upper())
    except ValueError:
        return None


_READERS: dict[FieldType, Callable[[str], object]] = {
    "text": lambda _: True,
    "number": lambda text: _NUMBER.fullmatch(text) and math.isfinite(float(text)),
    "yes/no": {*_YES, *_NO}.__contains__,
    "date": _moment,
}
