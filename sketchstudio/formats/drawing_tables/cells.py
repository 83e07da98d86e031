"""The numbers, lists and files that the cells of a drawing hold."""

import ast
import base64
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, get_args
from urllib.parse import unquote_to_bytes

import orjson

from sketchstudio.cells import ColumnFormat, DecimalMark, is_blank, value_of
from sketchstudio.errors import BadSketchError
from sketchstudio.formats.limits import MAX_LITERAL_BYTES, check_size
from sketchstudio.formats.tables import Cell

Cells = dict[str, Sequence[Cell]]
"""One drawing: for each role, the cell of each of its rows."""

LIST_START = r"\[|c\(|list\(|\((?=[(\[]|[-\d.]+,)"
# As JavaScript joins an array. No number has so many commas.
_JOINED = re.compile(r"((-?[\d.]+|true|false)?,){7}")
_LIST_START = re.compile(rf"\s*({LIST_START})|{_JOINED.pattern}")
_NUMPY_ARRAY = re.compile(r"[-+\d.e\s\[\]]+")
_BETWEEN_ITEMS = re.compile(r"(?<=[\d.\]])\s+(?=[-+\d.\[])")
_AS_JSON = str.maketrans("c()", " []")
_WORDS = {"TRUE": True, "FALSE": False, "NA": None, "NaN": None, "NULL": None, "nan": None}
_DATA_URL = re.compile(r"data:([^,]*),(.*)", re.DOTALL)


def is_empty(cell: Cell) -> bool:
    return is_blank(cell) or cell in ([], "[]", "list()", "numeric(0)")


def is_list(cell: Cell) -> bool:
    return isinstance(cell, list) or (isinstance(cell, str) and bool(_LIST_START.match(cell)))


def parsed(cell: Cell) -> Any:
    """The list or object that a cell spells in JSON, Python or R, or else the cell."""
    if not (isinstance(cell, str) and (cell.lstrip().startswith("{") or is_list(cell))):
        return cell
    if _JOINED.match(cell):
        cell = f"[{','.join(item or 'null' for item in cell.split(','))}]"
    try:
        # Without text in them, tuples and R's vectors are JSON but for their brackets.
        return orjson.loads(cell if '"' in cell else cell.translate(_AS_JSON))
    except orjson.JSONDecodeError:
        check_size(len(cell), MAX_LITERAL_BYTES)
    if _NUMPY_ARRAY.fullmatch(cell):  # which is printed without commas
        cell = _BETWEEN_ITEMS.sub(",", cell)
    try:
        return _literal(ast.parse(cell.strip(), mode="eval").body)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError) as error:
        raise BadSketchError("a list is damaged or cut short") from error


def _literal(node: Any) -> Any:
    """The value that an expression spells. Nothing is run."""
    match node:
        case ast.Constant():
            return node.value
        case ast.List() | ast.Tuple():
            return list(map(_literal, node.elts))
        case ast.UnaryOp(op=ast.USub()):
            return -_literal(node.operand)
        case ast.Call(ast.Name("c" | "list"), items, []):
            return list(map(_literal, items))
        case ast.Dict(keys, values):
            return dict(zip(map(_literal, keys), map(_literal, values), strict=True))
        case ast.Call(ast.Name("list"), [], named):
            return {each.arg: _literal(each.value) for each in named}
        case ast.Call(ast.Attribute(ast.Name("np" | "numpy")) | ast.Name("array"), [inner]):
            return _literal(inner)
        case ast.Name(word) if word in _WORDS:
            return _WORDS[word]
    raise ValueError("not a literal")


def list_in(cell: Cell) -> list[Any]:
    if not isinstance(value := parsed(cell), list):
        raise BadSketchError(f"{shown(cell)} is not a list")
    return value


def items_of(cell: Cell) -> list[Cell]:
    """The items of a list, or else the one cell."""
    if is_list(cell):
        with suppress(BadSketchError):
            return list_in(cell)
    return [cell]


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
