"""How the user's fields are stored. A cell keeps what it was given; a type is a way to read it.

So `007` and `1.50` go out as they came in, and changing a field's type loses nothing.
"""

import math
import unicodedata
from typing import Any

import numpy as np
import orjson

from sketchstudio.cells import MS_PER_DAY, NO, YES, FieldType, is_missing_mark

Cell = str | int | float | bytes | None
"""Bytes are JSON. None was never given a value, and the empty text was erased."""

_JULIAN_1970 = 2440587.5


def to_cell(value: Any) -> Cell:
    if type(value) is str:  # a Mac writes é as two characters, which would make another group
        return value if value.isascii() else unicodedata.normalize("NFC", value)
    if value is None:
        return None
    if type(value) is bool:
        return b"true" if value else b"false"
    if isinstance(value, np.generic):
        return to_cell(value.item())
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if type(value) is int:
        return value if abs(value) < 2**63 else str(value)
    if isinstance(value, list | tuple | dict):
        return orjson.dumps(value)
    return None if is_missing_mark(str(value)) else str(value)  # pandas has objects for them


def from_cell(cell: Cell) -> Any:
    return orjson.loads(cell) if isinstance(cell, bytes) else cell


def reading(column: str, kind: FieldType) -> str:
    """The SQL that reads a column as `cells.value_of` reads a cell. What does not fit is blank."""
    if kind == "number":  # the comparison converts only text that is a number from end to end
        return f"iif(CAST({column} AS NUMERIC) = {column}, CAST({column} AS NUMERIC), NULL)"
    if kind == "yes/no":
        cases = " ".join(f"WHEN '{word}' THEN {int(word in YES)}" for word in YES + NO)
        return f"CASE trim({column}) COLLATE NOCASE {cases} END"
    if kind == "date":
        day = f"julianday(trim(upper({column}), ' UTC'))"
        moment = f"CAST(round(({day} - {_JULIAN_1970}) * {MS_PER_DAY}) AS INTEGER)"
        return f"iif({column} GLOB '*[0-9]-[0-9]*', {moment}, NULL)"
    return f"nullif(CAST({column} AS TEXT), '')"
