"""A drawing from cells that hold strokes: paths, lists of points or lists of coordinates."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sketchstudio.arrays import Floats
from sketchstudio.errors import BadSketchError
from sketchstudio.formats.drawing_tables.cells import (
    Content,
    inner_list,
    list_in,
    number_in,
    paths_in,
)
from sketchstudio.formats.drawing_tables.layout import Layout
from sketchstudio.formats.limits import check_points
from sketchstudio.formats.quickdraw import Parts, from_drawing
from sketchstudio.formats.svg import strokes_from_paths
from sketchstudio.formats.tables import Cell
from sketchstudio.sketch import Sketch

_LATEST = 1e20  # beyond even nanoseconds since 1970
_TIME_KEYS = ("t", "time", "timestamp")


def from_strokes(
    cells: dict[str, Sequence[Cell]], layout: Layout, notes: list[str]
) -> tuple[Sketch, Parts]:
    """`cells` has each role's column, with one item per stroke."""
    cells = _in_order(cells, layout, notes)
    items = cells["strokes"]
    if layout.content in (Content.PATH, Content.PATH_LIST):
        paths = [(i, path) for i, item in enumerate(items) if item for path in paths_in(item)]
        strokes, sources = strokes_from_paths([path for _, path in paths])
        owners = [paths[source][0] for source in sources]
        check_points(sum(map(len, strokes)))
        sketch, parts = Sketch.from_strokes(strokes), Parts()
    else:
        lists = [list_in(item) if isinstance(item, str) else inner_list(item) for item in items]
        if layout.content in (Content.POINTS, Content.POINT_LISTS):
            lists = [_coordinates(points) for points in lists]
        sketch, parts = from_drawing(lists)
        owners = [i for i, axes in enumerate(lists) if any(axes)]
    if sketch.times is None and cells.keys() & {"start", "end"}:
        if (spans := _spans(cells, len(items))) is None:
            notes.append("its times are left out, as not every stroke has one")
        else:
            times = _times_along(sketch, owners, spans * layout.milliseconds)
            sketch = Sketch(sketch.points, sketch.ends, times)
    return sketch, parts


def _in_order(
    cells: dict[str, Sequence[Cell]], layout: Layout, notes: list[str]
) -> dict[str, Sequence[Cell]]:
    by = next((role for role in ("order", "start", "end") if role in cells), None)
    if by is None or layout.per_row == "drawing":
        return cells
    numbers = [number_in(cell) for cell in cells[by]]
    if np.isnan(numbers).any():
        notes.append("its strokes are in the table's order, as not every one has its place")
        return cells
    order = sorted(range(len(numbers)), key=numbers.__getitem__)
    if by == "order" and len(set(numbers)) < len(numbers):
        order = list({(numbers[i], str(cells["strokes"][i])): i for i in order}.values())
        kept = [numbers[i] for i in order]
        if kept.count(kept[0]) > 1 and not layout.key_is_given:
            raise BadSketchError(
                "it has two first strokes: name the columns that one drawing's rows share with"
                " --column name=A,B"
            )
        if len(kept) < len(numbers):
            notes.append("a stroke that was saved twice is taken once")
        if len(set(kept)) < len(kept):
            notes.append("different strokes have the same number: these may be several drawings")
    return {role: [column[i] for i in order] for role, column in cells.items()}


def _coordinates(points: Any) -> list[Any]:
    """[xs, ys] or [xs, ys, times]. jsPsych ends each stroke with an event that has no place."""
    try:
        rows = [
            [point["x"], point["y"], *[point[key] for key in _TIME_KEYS if key in point][:1]]
            if isinstance(point, dict)
            else point
            for point in points
            if not isinstance(point, dict) or point.get("x") is not None
        ]
        axes = [list(axis) for axis in zip(*rows, strict=False)]
        if len(axes) == 3 and set(axes[2]) == {0, 1} and not isinstance(points[0], dict):
            raise BadSketchError("its points' third number looks like a pen state, not a time")
        # Pressure, the other usual third number, goes down as well as up.
        return axes if len(axes) != 3 or axes[2] == sorted(axes[2]) else axes[:2]
    except (TypeError, KeyError) as error:
        raise BadSketchError("a stroke is not a list of points") from error


def _spans(cells: dict[str, Sequence[Cell]], count: int) -> Floats | None:
    """Each stroke's start and end. With only one of them, it meets its neighbour's."""
    known = {role: [*map(number_in, cells[role])] for role in ("start", "end") if role in cells}
    if any(len(times) != count for times in known.values()):
        return None
    starts = known.get("start") or known["end"][:1] + known["end"][:-1]
    ends = known.get("end") or starts[1:] + starts[-1:]
    spans = np.column_stack([starts, ends])
    return spans - spans.min() if (np.abs(spans) < _LATEST).all() else None


def _times_along(sketch: Sketch, owners: list[int], spans: Floats) -> Floats:
    """Each point's time, for a pen that keeps one speed through each span."""
    owner = np.repeat(owners, np.diff(sketch.ends, prepend=0))
    points = sketch.points.astype(np.float64)
    steps = np.hypot(*np.diff(points, axis=0, prepend=points[:1]).T)
    steps[sketch.ends[:-1]] = 0
    travelled = np.cumsum(steps)
    before = travelled[np.searchsorted(owner, owner)]
    length = travelled[np.searchsorted(owner, owner, side="right") - 1] - before
    # A dot is put at the end of its span, unless it opens the drawing.
    share = np.divide(travelled - before, length, out=(owner > 0).astype(float), where=length > 0)
    starts, ends = spans[owner].T
    return np.asarray(starts + share * (ends - starts).clip(0))
