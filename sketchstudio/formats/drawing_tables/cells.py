"""What one cell holds: a drawing, a stroke, a picture or a number."""

import ast
import base64
import math
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from enum import Enum, auto
from typing import Any
from urllib.parse import unquote_to_bytes

import orjson

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.limits import MAX_LITERAL_BYTES, check_size
from sketchstudio.formats.tables import Cell

Cells = dict[str, Sequence[Cell]]
"""One drawing: for each role, the cell of each of its rows."""

_MISSING = frozenset(["", "na", "n/a", "nan", "null", "none", "undefined"])
_PATH = re.compile(r"\s*[Mm]\s*[-+]?[\d.]+[\s,-][-+\d\s.,eEMmZzLlHhVvCcSsQqTtAa]+")
_PATH_ELEMENT = re.compile(r"""\s*<path\b[^>]*?\sd\s*=\s*(["'])(.*?)\1[^>]*>""", re.DOTALL)
_SVG = re.compile(r"\s*(data:image/svg|(<[?!][^>]*>\s*)*<svg\b)")
_SVG_IN_BASE64 = ("PHN2Zy", "PD94bWwg")
# A data URL, or how PNG, JPEG, GIF, WebP and TIFF begin in base64; Python may have quoted it.
_PICTURE = re.compile(r"\s*(b?['\"])?(data:image/|iVBORw0|/9j/|R0lGOD|UklGR|SUkqA|TU0AK)")
_DATA_URL = re.compile(r"data:([^,]*),(.*)", re.DOTALL)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_INNER_LISTS = ("strokes", "lines", "points", "paths")


class Content(Enum):
    PATH = auto()
    """One stroke as SVG path data or a `<path>` element."""
    POINTS = auto()
    """One stroke as a list of points."""
    COORDINATES = auto()
    """One stroke as [xs, ys] or [xs, ys, times]."""
    PATH_LIST = auto()
    POINT_LISTS = auto()
    COORDINATE_LISTS = auto()
    SVG = auto()
    PICTURE = auto()


PATH_CONTENTS = (Content.PATH, Content.PATH_LIST)
STROKE_CONTENTS = (Content.PATH, Content.POINTS, Content.COORDINATES)


def is_missing(cell: Cell) -> bool:
    """For a cell that should hold a drawing or a number, where R writes NA."""
    if cell is None:
        return True
    return isinstance(cell, str) and len(cell) < 40 and cell.strip().lower() in _MISSING


def content_of(cell: Cell) -> Content | None:
    if isinstance(cell, dict) and "bytes" in cell:  # a Hugging Face image
        cell = cell["bytes"]
    if isinstance(cell, bytes):
        return Content.PICTURE
    if isinstance(cell, str):
        if _SVG.match(cell) or cell.startswith(_SVG_IN_BASE64):
            return Content.SVG
        if _PICTURE.match(cell):
            return Content.PICTURE
        if _is_path(cell):
            return Content.PATH
    try:
        return _content_of_list(list_in(cell))
    except BadSketchError:
        return None


def _is_path(text: str) -> bool:
    return bool(_PATH.fullmatch(text) or _PATH_ELEMENT.match(text))


def _content_of_list(items: list[Any]) -> Content | None:
    items = [inner_list(item) for item in items if item]
    if not items:
        return None
    if all(isinstance(item, str) for item in items):
        return Content.PATH_LIST if any(map(_is_path, items)) else None
    if _is_coordinates(items) and len(items[0]) > 3:
        return Content.COORDINATES
    if _is_points(items):
        return Content.POINTS
    if all(map(_is_coordinates, items)):
        return Content.COORDINATE_LISTS
    return Content.POINT_LISTS if all(map(_is_points, items)) else None


def _is_numbers(values: Any) -> bool:
    return isinstance(values, list | tuple) and all(type(v) in (int, float) for v in values)


def _is_coordinates(stroke: Any) -> bool:
    if not isinstance(stroke, list | tuple) or len(stroke) not in (2, 3):
        return False
    return all(map(_is_numbers, stroke)) and len({len(axis) for axis in stroke}) == 1


def _is_points(stroke: Any) -> bool:
    if not isinstance(stroke, list | tuple):
        return False
    if all(isinstance(point, dict) for point in stroke):
        return any("x" in point and "y" in point for point in stroke)
    return all(_is_numbers(point) and len(point) in (2, 3) for point in stroke)


def inner_list(value: Any) -> Any:
    """Drawing libraries wrap a list in an object with its colour and width."""
    if not isinstance(value, dict):
        return value
    if isinstance(value.get("x"), list):
        return [value[key] for key in ("x", "y", "t") if key in value]
    return next((value[key] for key in _INNER_LISTS if isinstance(value.get(key), list)), value)


def list_in(cell: Cell) -> list[Any]:
    """A list, or one written as JSON or as a Python literal. Nothing in it is run."""
    value = cell
    if isinstance(cell, str) and cell.lstrip().startswith(("[", "{")):
        try:
            value = orjson.loads(cell)
        except orjson.JSONDecodeError:
            check_size(len(cell), MAX_LITERAL_BYTES)
            try:
                value = ast.literal_eval(cell.strip())
            except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError) as error:
                raise BadSketchError("a list is damaged or cut short") from error
    value = inner_list(value)
    if not isinstance(value, list):
        raise BadSketchError(f"{shown(cell)} is not a list")
    return value


def paths_in(cell: Cell) -> list[tuple[str, str]]:
    """The data of a path string, or of each `<path>` element, and its markup if it has any."""
    if isinstance(cell, str):
        if _PATH.fullmatch(cell):
            return [(cell, "")]
        if elements := list(_PATH_ELEMENT.finditer(cell)):
            if any(re.search(r"\stransform\s*=", element[0]) for element in elements):
                raise BadSketchError("a path has a transform: save the whole SVG instead")
            return [(element[2], element[0]) for element in elements]
    raise BadSketchError(f"{shown(cell)} is not SVG path data")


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


def number_in(cell: Cell) -> float:
    """NaN for a missing one. A date and time is given in milliseconds."""
    try:
        return float(cell)
    except (ValueError, TypeError, OverflowError):
        if is_missing(cell):
            return math.nan
    text = str(cell).strip().replace("\N{MINUS SIGN}", "-")
    # 1,234 could have a decimal comma or a thousands separator.
    if re.fullmatch(r"[-+]?\d+([.,]\d+)?", text) and not _THOUSANDS.fullmatch(text):
        return float(text.replace(",", "."))
    try:
        moment = datetime.fromisoformat(text.removesuffix(" UTC"))
    except ValueError as error:
        raise BadSketchError(f"{shown(cell)} is not a number") from error
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000


def numbers_in(cells: Sequence[Cell]) -> list[float]:
    try:
        return list(map(float, cells))
    except (ValueError, TypeError, OverflowError):
        return list(map(number_in, cells))


def number_or_nan(cell: Cell) -> float:
    try:
        return number_in(cell)
    except BadSketchError:
        return math.nan


def shown(cell: Cell) -> str:
    text = str(cell)
    return f'"{text[:30]}…"' if len(text) > 30 else f'"{text}"'
