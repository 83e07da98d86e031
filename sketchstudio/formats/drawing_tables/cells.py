"""The numbers, lists and files that the cells of a drawing hold."""

import ast
import base64
import math
import re
from collections.abc import Sequence
from typing import Any, get_args
from urllib.parse import unquote_to_bytes

import orjson

from sketchstudio.cells import ColumnFormat, DecimalMark, is_blank, value_of
from sketchstudio.errors import BadSketchError
from sketchstudio.formats.limits import MAX_LITERAL_BYTES, check_size
from sketchstudio.formats.tables import Cell

Cells = dict[str, Sequence[Cell]]
"""One drawing: for each role, the cell of each of its rows."""

_ARRAY = re.compile(r"\[[-+\d.e\s]+\]")  # as numpy prints one
_SCALAR = re.compile(r"\b(?:np|numpy)\.\w+\(([^()]*)\)")  # as numpy 2 prints one in a list
_DATA_URL = re.compile(r"data:([^,]*),(.*)", re.DOTALL)


def is_empty(cell: Cell) -> bool:
    return is_blank(cell) or cell in ("[]", [])


def parsed(cell: Cell) -> Any:
    """The list or object that a cell spells as JSON or Python, or else the cell. Nothing is run."""
    if not (isinstance(cell, str) and cell.lstrip().startswith(("[", "{"))):
        return cell
    try:
        return orjson.loads(cell)
    except orjson.JSONDecodeError:
        check_size(len(cell), MAX_LITERAL_BYTES)
    if _ARRAY.fullmatch(cell):
        cell = f"[{','.join(cell[1:-1].split())}]"
    try:
        return ast.literal_eval(_SCALAR.sub(r"\1", cell.strip()))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError) as error:
        raise BadSketchError("a list is damaged or cut short") from error


def list_in(cell: Cell) -> list[Any]:
    if not isinstance(value := parsed(cell), list):
        raise BadSketchError(f"{shown(cell)} is not a list")
    return value


def file_in(cell: Cell) -> bytes:
    """The bytes of a picture or an SVG, given as they are, in base64 or as a data URL."""
    if isinstance(cell, dict):
        cell = cell.get("bytes")
    if isinstance(cell, bytes):
        return cell
    text = str(cell).strip()
    if text.startswith("<"):
        # The table has been decoded already, whatever a declaration says.
        return re.sub(r"^<\?xml[^>]*>", "", text).encode(errors="replace")
    text = re.sub(r"""^b?['"]|['"]$""", "", text)
    if url := _DATA_URL.fullmatch(text):
        if not url[1].endswith(";base64"):
            return unquote_to_bytes(url[2])
        text = url[2]
    # A web form turns the plus signs of base64 into spaces.
    digits = re.sub(r"[\r\n=]", "", text).replace(" ", "+")
    try:
        return base64.b64decode(digits + "=" * (-len(digits) % 4), b"-_", validate=True)
    except ValueError as error:
        raise BadSketchError(f"{shown(cell)} is not base64, or is cut short") from error


def number_or_nan(cell: Cell) -> float:
    """A date is given in milliseconds. A number that reads in two ways, as 1,234 does, is NaN."""
    try:
        return float(cell)
    except (ValueError, TypeError, OverflowError):
        readings = {value_of(ColumnFormat(m).read(cell), "number") for m in get_args(DecimalMark)}
    readings = {*readings, value_of(cell, "date")} - {None}
    return float(readings.pop()) if len(readings) == 1 else math.nan


def numbers_in(cells: Sequence[Cell]) -> list[float]:
    """The cells as numbers, with NaN for a blank."""
    try:
        return list(map(float, cells))
    except (ValueError, TypeError, OverflowError):
        numbers = [math.nan if is_blank(cell) else number_or_nan(cell) for cell in cells]
    for cell, number in zip(cells, numbers, strict=True):
        if math.isnan(number) and not is_blank(cell) and cell == cell:
            raise BadSketchError(f"{shown(cell)} is not a number")
    return numbers


def shown(cell: Cell) -> str:
    text = str(cell)
    return f'"{text[:30]}…"' if len(text) > 30 else f'"{text}"'
