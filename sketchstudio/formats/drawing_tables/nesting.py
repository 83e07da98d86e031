"""What a cell holds, and the strokes in it, however a canvas library has wrapped them."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from sketchstudio.cells import is_blank
from sketchstudio.errors import BadSketchError
from sketchstudio.formats.drawing_tables import headings
from sketchstudio.formats.drawing_tables.cells import LIST_START, numbers_in, parsed, shown
from sketchstudio.formats.drawing_tables.lifts import find_lifts, pen_states
from sketchstudio.formats.tables import Cell

Style = dict[str, Any]
"""What the objects around a stroke say of it: its pen, its place and its page."""

_PATH = re.compile(r"\s*[Mm]\s*[-+]?[\d.]+[\s,-][-+\d\s.,eEMmZzLlHhVvCcSsQqTtAa]+")
_PATH_ELEMENT = re.compile(r"""\s*<path\b[^>]*?\sd\s*=\s*(["'])(.*?)\1[^>]*>""", re.DOTALL)
_ATTRIBUTE = re.compile(r"""\s(stroke|stroke-width|transform)\s*=\s*["']([^"']+)""")
_DECLARED = re.compile(r"""(?<![\w-])(stroke|stroke-width)\s*:\s*([^;"']+)""")
_SVG = re.compile(r"\s*(data:image/svg|(<[?!][^>]*>\s*)*<svg\b)|PHN2Zy|PD94bWwg")
# A data URL, or how PNG, JPEG, GIF, WebP and TIFF begin in base64; Python may have quoted it.
_PICTURE = re.compile(r"\s*(b?['\"])?(data:image/|iVBORw0|/9j/|R0lGOD|UklGR|SUkqA|TU0AK)")
_STROKES = rf"\s*([Mm]\s*[-+.\d]|<path|\[\s*\]|({LIST_START}|\{{[^[(]*[\[(])\D*\d|\S{{200}})"
_START = re.compile("|".join([_STROKES, _PICTURE.pattern, _SVG.pattern]))
_USUAL_STARTS = {f"M{digit}" for digit in range(10)}
_OF_STROKES = ("strokes", "lines", "objects", "elements", "children", "shapes", "segments")
_INNER = (*_OF_STROKES, "points", "paths", "path")


class Content(Enum):
    STROKE = auto()
    """A path or a list of points, which may yet lift the pen."""
    STROKES = auto()
    SVG = auto()
    PICTURE = auto()


class Stroke(NamedTuple):
    style: Style
    is_listed: bool
    """It stood in a list of strokes."""
    path: str = ""
    axes: Sequence[Any] = ()
    """xs, ys and perhaps times."""
    matrix: Sequence[Any] = ()
    """Lists of numbers, of which only the whole column tells whether they are points or axes."""
    is_timed_at_ends: bool = False

    @property
    def is_drawn(self) -> bool:
        """Whether a pen made it, unlike a canvas's text, pictures and ready-made shapes."""
        return bool(self.path or self.axes or self.matrix)


def content_of(cell: Cell) -> Content | None:
    """By its first stroke. A bare list of numbers may be anything, so it counts for nothing."""
    if isinstance(cell, bytes) or (isinstance(cell, dict) and isinstance(cell.get("bytes"), bytes)):
        return Content.PICTURE
    if isinstance(cell, str) and (_SVG.match(cell) or _PICTURE.match(cell)):
        return Content.SVG if _SVG.match(cell) else Content.PICTURE
    try:
        value = parsed(cell)
        first = None if _is_numbers(value) else next(s for s in strokes_in(value) if s.is_drawn)
    except (BadSketchError, StopIteration):
        return None
    return first and (Content.STROKES if first.is_listed else Content.STROKE)


def starts_like_a_drawing(cell: Cell) -> bool:
    """Tells a drawing, even a damaged one, from the other answers that its column may hold."""
    if isinstance(cell, str):
        return cell[:2] in _USUAL_STARTS or bool(_START.match(cell))
    return isinstance(cell, list | dict | bytes)


def strokes_in(cell: Cell, *, splits: bool = True) -> Iterator[Stroke]:
    """`splits` cuts a lone list of points wherever its points say that the pen is lifted."""
    try:
        yield from _strokes(parsed(cell), {}, False, splits)
    except (TypeError, LookupError, AttributeError, RecursionError) as error:
        raise BadSketchError("a stroke is not a list of points") from error


def _strokes(value: Any, style: Style, is_listed: bool, splits: bool) -> Iterator[Stroke]:
    if isinstance(value, str):
        yield from (Stroke(style | said, is_listed, path) for path, said in _paths(value))
    elif isinstance(value, dict):
        yield from _object_strokes(value, style, is_listed, splits)
    elif not isinstance(value, list):
        raise BadSketchError(f"{shown(value)} is not a stroke")
    elif not value:
        return
    elif _is_numbers(value):
        yield Stroke(style, is_listed, axes=[value[::2], value[1::2]])
    elif None in value and (_is_numbers(value[0]) or _is_point(value[0])):  # which lifts the pen
        runs = [list(points) for is_point, points in groupby(value, bool) if is_point]
        yield from _strokes(runs, style, is_listed, splits)
    elif all(map(_is_numbers, value)) and any(value) and (is_listed or not _is_ragged(value)):
        yield Stroke(style, is_listed, matrix=value)
    elif isinstance(value[0], list) and value[0][:1] in (["M"], ["m"]):
        yield Stroke(style, is_listed, " ".join(str(word) for step in value for word in step))
    elif any(map(_is_point, value[:2])) and not any(map(_wraps, value)):
        for points in _between_lifts(value) if splits and not is_listed else [value]:
            yield _from_points(points, style, is_listed)
    else:
        for item in filter(None, value):
            yield from _strokes(parsed(item), style, True, splits)


def _object_strokes(said: Style, style: Style, is_listed: bool, splits: bool) -> Iterator[Stroke]:
    said = said | (said.get("attrs") or said.get("props") or {})
    if said.get("isDeleted") or said.get("visible") is False:
        return
    lists = {key: value for key, value in said.items() if isinstance(value, list)}
    inner = next((lists[key] for key in _INNER if key in lists), None)
    if inner is None and (x := _key(lists, headings.X)):
        columns = {key: value for key, value in lists.items() if len(value) == len(lists[x])}
        inner = [dict(zip(columns, p, strict=True)) for p in zip(*columns.values(), strict=True)]
    if inner is None and is_listed:
        inner = next((said[k] for k in ("d", "path") if _PATH.fullmatch(str(said.get(k)))), None)
    own = {key: value for key, value in said.items() if key not in lists}
    if inner is None:
        yield Stroke(own, is_listed)
        return
    if not is_listed and {"width", "height"} <= own.keys() and "type" not in own:
        own["canvasWidth"], own["canvasHeight"] = own.pop("width"), own.pop("height")
    yield from _strokes(inner, style | own, is_listed, splits)


def _paths(text: str) -> list[tuple[str, Style]]:
    """The data of a path string, or of each `<path>` element with its pen."""
    if _PATH.fullmatch(text):
        return [(text, {})]
    paths = [
        (element[2], dict(_ATTRIBUTE.findall(element[0]) + _DECLARED.findall(element[0])))
        for element in (_PATH_ELEMENT.finditer(text) if _PATH_ELEMENT.match(text) else ())
    ]
    if any("transform" in said for _, said in paths):
        raise BadSketchError("a path has a transform: save the whole SVG instead")
    if not paths:
        raise BadSketchError(f"{shown(text)} is not SVG path data")
    return paths


def _is_numbers(values: Any) -> bool:
    return isinstance(values, list) and all(type(v) in (int, float) for v in values)


def _is_ragged(lists: Sequence[Any]) -> bool:
    """Neither points nor axes, so each is a stroke as x, y, x, y."""
    return len({*map(len, lists)}) > 1 and max(map(len, lists)) > 4


def _key(said: Style, names: tuple[str, ...]) -> str | None:
    return next(iter(headings.keys_matching(said, names)), None)


def _is_point(value: Any) -> bool:
    x = isinstance(value, dict) and _key(value, headings.Y) and _key(value, headings.X)
    return bool(x) and not isinstance(value[x], list)


def _wraps(value: Any) -> bool:
    """Whether it is an element of a canvas, which has a place as a point does."""
    return isinstance(value, dict) and not value.keys().isdisjoint(("points", "props", "isDeleted"))


def _between_lifts(points: Sequence[Style]) -> list[list[Style]]:
    keys = list({key: None for point in points for key in point})
    places = {_key(dict.fromkeys(keys), names) for names in (headings.X, headings.Y, headings.TIME)}
    keys = [key for key in keys if key not in places]
    found = find_lifts(keys, lambda i: [point.get(keys[i]) for point in points])
    if found is None:
        return [list(points)]
    starts, is_down = pen_states([point.get(keys[found[0]]) for point in points], found[1], None)
    pieces = np.split(np.flatnonzero(is_down), np.flatnonzero(starts[is_down]))
    return [[points[i] for i in piece] for piece in pieces if len(piece)]


def _from_points(events: Sequence[Style], style: Style, is_listed: bool) -> Stroke:
    """jsPsych times only a stroke's start and its end, which is an event with no place."""
    first = next(filter(_is_point, events), {})
    x, y, time = (_key(first, names) or "" for names in (headings.X, headings.Y, headings.TIME))
    placed = [event for event in events if not is_blank(event.get(x))]
    axes = [numbers_in([event[axis] for event in placed]) for axis in (x, y)]
    style = {key: value for key, value in first.items() if key not in (x, y)} | style
    if not (time and placed):
        return Stroke(style, is_listed, axes=axes)
    times = np.array(numbers_in([event.get(time) for event in placed]))
    if np.isnan(times[-1]):
        (times[-1],) = numbers_in([events[-1].get(time)])
    if (is_known := ~np.isnan(times)).any():
        travelled = np.append(0, np.hypot(*np.diff(axes)).cumsum())
        times[~is_known] = np.interp(travelled[~is_known], travelled[is_known], times[is_known])
        axes.append(times.tolist())
    is_timed_at_ends = len(events) > 2 and events[1].get(time) is None
    return Stroke(style, is_listed, axes=axes, is_timed_at_ends=is_timed_at_ends)
