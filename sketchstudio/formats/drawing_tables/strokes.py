"""A drawing from cells that hold strokes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from math import isnan
from operator import lt
from typing import Any

import numpy as np

from sketchstudio.arrays import Floats, Ints
from sketchstudio.errors import BadSketchError
from sketchstudio.formats.drawing_tables.cells import Cells, numbers_in
from sketchstudio.formats.drawing_tables.layout import TableLayout, giving
from sketchstudio.formats.drawing_tables.nesting import Stroke, strokes_in
from sketchstudio.formats.drawing_tables.pens import as_drawn, row_style
from sketchstudio.formats.quickdraw import from_drawing
from sketchstudio.formats.svg import strokes_from_paths
from sketchstudio.sketch import Medium, Parts, Sketch
from sketchstudio.sketch.medium import Timing
from sketchstudio.wording import count

_LATEST = 1e30  # far beyond even nanoseconds since 1970


def from_strokes(
    cells: Cells, layout: TableLayout, notes: list[str], traced: tuple[Floats, Ints] | None
) -> tuple[Sketch, Parts]:
    """`cells` are in order, one per stroke. `traced` is what `pen_strokes` made of them."""
    items = cells["strokes"]
    parts: Parts = {}
    strokes: list[Stroke] = []
    if traced:
        sketch, owners = Sketch(*traced), list(range(len(items)))
    else:
        splits = layout.per_row == "drawing" and len(items) == 1
        found = [(i, s) for i, c in enumerate(items) if c for s in strokes_in(c, splits=splits)]
        if others := sum("type" in stroke.style for _, stroke in found if not stroke.is_drawn):
            notes.append(f"left out, as no pen drew them: {count(others, 'object')}")
        sketch, parts, sources = _built([stroke for _, stroke in found], layout)
        owners, strokes = [found[i][0] for i in sources], [found[i][1] for i in sources]
    timing: Timing = "strokes" if any(each.is_timed_at_ends for each in strokes) else "points"
    if sketch.times is None and ("start" in cells or "end" in cells):
        if (spans := _spans(cells, len(items))) is None:
            notes.append("its times are left out, as not every stroke has one")
        else:
            times = _times_along(sketch, owners, spans * layout.milliseconds)
            timing = "strokes" if "start" in cells and "end" in cells else "stroke ends"
            sketch = Sketch(sketch.points, sketch.ends, times, medium=_timed(timing))
    styles = [stroke.style for stroke in strokes] or [{}] * len(owners)
    if cells.keys() & {"colour", "width", "tool"}:
        rows = owners if layout.per_row == "stroke" else [0] * len(owners)
        styles = [own | row_style(cells, layout, i) for own, i in zip(styles, rows, strict=True)]
    sketch, parts = as_drawn(sketch, parts, styles)
    if timing != sketch.medium.timing:
        sketch = replace(sketch, medium=replace(sketch.medium, timing=timing))
    return sketch, parts


@cache
def _timed(timing: Timing) -> Medium:
    return Medium(timing=timing)


def _built(strokes: list[Stroke], layout: TableLayout) -> tuple[Sketch, Parts, list[int]]:
    """With the place among `strokes` of each of the sketch's own."""
    lines = [(i, axes) for i, s in enumerate(strokes) if any(axes := axes_of(s, layout.by_axis))]
    if paths := [i for i, stroke in enumerate(strokes) if stroke.path]:
        traced, sources = strokes_from_paths([strokes[i].path for i in paths])
        if not lines:
            return Sketch.from_strokes(traced), {}, [paths[i] for i in sources]
        lines += [(paths[i], line.T.tolist()) for i, line in zip(sources, traced, strict=True)]
        lines.sort(key=lambda line: line[0])
    sketch, parts = from_drawing([axes for _, axes in lines])
    if sketch.times is not None and layout.milliseconds != 1:
        times = np.concatenate([axes[2] for _, axes in lines]) * layout.milliseconds
        sketch = replace(sketch, times=times)
    return sketch, parts, [i for i, _ in lines]


def axes_of(stroke: Stroke, by_axis: bool) -> Sequence[Any]:
    """[xs, ys] or [xs, ys, times]. Nothing for a path."""
    if by_axis and stroke.matrix:
        return stroke.matrix
    axes = stroke.axes or [list(axis) for axis in zip(*stroke.matrix, strict=False)][:3]
    if stroke.matrix and len(axes) == 3 and set(axes[2]) == {0, 1}:
        raise BadSketchError("its points' third number looks like a pen state, not a time")
    # Pressure, the other usual third number, goes down as well as up.
    return axes if len(axes) != 3 or axes[2] == sorted(axes[2]) else axes[:2]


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
                "it has two first strokes. Name the columns that one drawing's rows share",
                advice=giving("name", ["A", "B"]),
            )
        if len(kept) < len(numbers):
            notes.append("a stroke that was saved twice is taken once")
        if len(set(kept)) < len(kept):
            notes.append("different strokes have the same number: these may be several drawings")
    return {role: [column[i] for i in order] for role, column in cells.items()}


def _spans(cells: Cells, count: int) -> Floats | None:
    """Each stroke's start and end. With only one of them, it meets its neighbour's."""
    known = {role: numbers_in(cells[role]) for role in ("start", "end") if role in cells}
    if any(len(times) != count for times in known.values()):
        return None
    starts = known.get("start") or known["end"][:1] + known["end"][:-1]
    ends = known.get("end") or starts[1:] + starts[-1:]
    if not sum(map(abs, starts + ends)) < _LATEST:
        return None
    return np.asarray(np.array([starts, list(map(max, starts, ends))]).T - min(starts))


def _times_along(sketch: Sketch, owners: list[int], spans: Floats) -> Floats:
    """Each point's time, for a pen that keeps one speed through each span."""
    places = np.ascontiguousarray(sketch.points).view(np.complex64).ravel()
    steps = np.zeros(len(places))
    steps[1:] = np.abs(places[1:] - places[:-1])
    steps[sketch.ends[:-1]] = steps.sum() / len(steps) or 1  # any gap keeps the spans apart
    travelled = steps.cumsum()
    bounds = dict(zip(owners, sketch.ends.tolist(), strict=True))  # a path's last subpath counts
    knots = [knot for start, end in pairwise([0, *bounds.values()]) for knot in (start, end - 1)]
    times: Floats = np.interp(travelled, travelled[knots], spans.take(list(bounds), 0).ravel())
    times[0] = spans[owners[0], 0]  # a dot comes at the end of its span, unless it is the first
    return times
