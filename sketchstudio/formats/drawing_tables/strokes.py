"""A drawing from cells that hold strokes: paths, lists of points or lists of coordinates."""

from dataclasses import replace
from itertools import pairwise
from math import isnan
from operator import lt
from typing import Any

import numpy as np

from sketchstudio.arrays import Floats, Ints
from sketchstudio.errors import BadSketchError
from sketchstudio.formats.drawing_tables.cells import (
    PATH_CONTENTS,
    Cells,
    Content,
    inner_list,
    list_in,
    numbers_in,
    paths_in,
)
from sketchstudio.formats.drawing_tables.layout import TableLayout
from sketchstudio.formats.drawing_tables.pens import pens_of, rubbed_out
from sketchstudio.formats.quickdraw import from_drawing
from sketchstudio.formats.svg import strokes_from_paths
from sketchstudio.sketch import Medium, Parts, Sketch
from sketchstudio.sketch.medium import Timing

_LATEST = 1e30  # far beyond even nanoseconds since 1970
_TIME_KEYS = ("t", "time", "timestamp")


def from_strokes(
    cells: Cells, layout: TableLayout, notes: list[str], traced: tuple[Floats, Ints] | None
) -> tuple[Sketch, Parts]:
    """`cells` are in order, one per stroke. `traced` is what `pen_strokes` made of them."""
    items = cells["strokes"]
    parts: Parts = {}
    timing: Timing = "points"
    sources: list[Any] = [""] * len(items)  # what may tell each stroke's pen
    if traced:
        sketch, owners = Sketch(*traced), list(range(len(items)))
    elif layout.content in PATH_CONTENTS:
        paths = [(i, *path) for i, item in enumerate(items) if item for path in paths_in(item)]
        strokes, indices = strokes_from_paths([data for _, data, _ in paths])
        sketch = Sketch.from_strokes(strokes)
        owners, sources = [paths[i][0] for i in indices], [paths[i][2] for i in indices]
    else:
        items = [list_in(item) if isinstance(item, str) else item for item in items]
        lists = list(map(inner_list, items))
        if layout.content in (Content.POINTS, Content.POINT_LISTS):
            timing = "strokes" if any(map(_is_timed_at_its_ends, lists)) else timing
            lists = [_coordinates(points) for points in lists]
        sketch, parts = from_drawing(lists)
        owners = [i for i, axes in enumerate(lists) if any(axes)]
        sources = [items[i] for i in owners]
    if sketch.times is None and ("start" in cells or "end" in cells):
        if (spans := _spans(cells, len(items))) is None:
            notes.append("its times are left out, as not every stroke has one")
        else:
            times = _times_along(sketch, owners, spans * layout.milliseconds)
            sketch = Sketch(sketch.points, sketch.ends, times)
            timing = "strokes" if "start" in cells and "end" in cells else "stroke ends"
    if "colour" in cells or any(sources):
        sketch, parts = rubbed_out(sketch, parts, pens_of(cells, owners, sources))
    if timing != "points":
        sketch = replace(sketch, medium=sketch.medium.filled_from(Medium(timing=timing)))
    return sketch, parts


def in_order(cells: Cells, layout: TableLayout, notes: list[str]) -> Cells:
    """The rows of a table of strokes, by their numbers or else their times."""
    by = next((role for role in ("order", "start", "end") if role in cells), None)
    if by is None:
        return cells
    numbers = numbers_in(cells[by])
    if all(map(lt, numbers, numbers[1:])):
        return cells
    if any(map(isnan, numbers)):
        notes.append("its strokes are in the table's order, as not every one has its place")
        return cells
    order = sorted(range(len(numbers)), key=numbers.__getitem__)
    if by == "order" and len(set(numbers)) < len(numbers):
        order = list({(numbers[i], str(cells["strokes"][i])): i for i in order}.values())
        kept = [numbers[i] for i in order]
        if kept.count(kept[0]) > 1 and not layout.key_is_given:
            raise BadSketchError(
                "it has two first strokes. Name the columns that one drawing's rows share with"
                " --column name=A,B"
            )
        if len(kept) < len(numbers):
            notes.append("a stroke that was saved twice is taken once")
        if len(set(kept)) < len(kept):
            notes.append("different strokes have the same number: these may be several drawings")
    return {role: [column[i] for i in order] for role, column in cells.items()}


def _coordinates(points: Any) -> list[Any]:
    """[xs, ys] or [xs, ys, times]."""
    try:
        if all(isinstance(point, dict) for point in points):
            axes = _axes_of_events(points)
        else:
            axes = [numbers_in(axis) for axis in zip(*points, strict=False)]
        if len(axes) == 3 and set(axes[2]) == {0, 1} and not isinstance(points[0], dict):
            raise BadSketchError("its points' third number looks like a pen state, not a time")
        # Pressure, the other usual third number, goes down as well as up.
        return axes if len(axes) != 3 or axes[2] == sorted(axes[2]) else axes[:2]
    except (TypeError, KeyError) as error:
        raise BadSketchError("a stroke is not a list of points") from error


def _is_timed_at_its_ends(points: Any) -> bool:
    match points:
        case [dict() as first, dict() as second, _, *_]:
            return any(key in first and second.get(key) is None for key in _TIME_KEYS)
    return False


def _axes_of_events(events: list[dict[str, Any]]) -> list[list[float]]:
    """jsPsych times only a stroke's start and its end, which is an event with no place."""
    placed = [event for event in events if event.get("x") is not None]
    axes = [numbers_in([event[axis] for event in placed]) for axis in "xy"]
    key = next((key for key in _TIME_KEYS if placed and key in placed[0]), None)
    if key is None:
        return axes
    times = np.array(numbers_in([event.get(key) for event in placed]))
    if isnan(times[-1]):
        (times[-1],) = numbers_in([events[-1].get(key)])
    is_known = ~np.isnan(times)
    if not is_known.any():
        return axes
    if not is_known.all():
        travelled = np.append(0, np.hypot(*np.diff(axes)).cumsum())
        times[~is_known] = np.interp(travelled[~is_known], travelled[is_known], times[is_known])
    return [*axes, times.tolist()]


def _spans(cells: Cells, count: int) -> Floats | None:
    """Each stroke's start and end. With only one of them, it meets its neighbour's."""
    known = {role: numbers_in(cells[role]) for role in ("start", "end") if role in cells}
    if any(len(times) != count for times in known.values()):
        return None
    starts = known.get("start") or known["end"][:1] + known["end"][:-1]
    ends = known.get("end") or starts[1:] + starts[-1:]
    if not sum(map(abs, starts + ends)) < _LATEST:
        return None
    return np.asarray(np.transpose([starts, list(map(max, starts, ends))]) - min(starts))


def _times_along(sketch: Sketch, owners: list[int], spans: Floats) -> Floats:
    """Each point's time, for a pen that keeps one speed through each span."""
    places = np.ascontiguousarray(sketch.points).view(np.complex64).ravel()
    steps = np.zeros(len(places))
    steps[1:] = np.abs(places[1:] - places[:-1])
    steps[sketch.ends[:-1]] = steps.mean() or 1  # any gap keeps the spans apart
    travelled = steps.cumsum()
    bounds = dict(zip(owners, sketch.ends.tolist(), strict=True))  # a path's last subpath counts
    knots = [knot for start, end in pairwise([0, *bounds.values()]) for knot in (start, end - 1)]
    times: Floats = np.interp(travelled, travelled[knots], spans[list(bounds)].ravel())
    times[0] = spans[owners[0], 0]  # a dot comes at the end of its span, unless it is the first
    return times
