"""A drawing from columns of points: one in each row, or a list of them in each cell."""

import numpy as np

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.drawing_tables.cells import Cells, is_empty, is_list, list_in, numbers_in
from sketchstudio.formats.drawing_tables.layout import TableLayout
from sketchstudio.formats.drawing_tables.lifts import PenMarks, marks_of, pen_states
from sketchstudio.formats.drawing_tables.pens import as_drawn, row_style
from sketchstudio.sketch import Sketch


def from_points(cells: Cells, layout: TableLayout, notes: list[str]) -> Sketch:
    """`cells` has each role's column. A point with no place lifts the pen."""
    if layout.in_lists:
        cells = _unlisted(cells)
    xy = np.column_stack([numbers_in(cells[axis]) for axis in "xy"])
    times = np.array(numbers_in(cells["time"])) * layout.milliseconds if "time" in cells else None
    marks = cells.get("stroke", [""] * len(xy))
    order = np.arange(len(xy))
    if "order" in cells:
        order = np.argsort(numbers_in(cells["order"]), kind="stable")
        if layout.pen_marks is PenMarks.NUMBER:
            strokes = ranks(marks_of([marks[i] for i in order.tolist()]))
            order = order[np.argsort(strokes, kind="stable")]
        marks = [marks[i] for i in order.tolist()]
    starts, is_down = pen_states(marks, layout.pen_marks, None if times is None else times[order])
    if layout.pen_marks is PenMarks.DOWN and not is_down.any():  # a mouse has no pressure
        starts[:], is_down[:] = False, True
        notes.append("its pen is never marked as down, so all its points make one stroke")
    has_place = ~np.isnan(xy[order]).any(axis=1)
    if layout.pen_marks is PenMarks.NUMBER and (has_place & ~is_down).any():
        notes.append("points that are in no stroke are left out")
    is_down &= has_place
    starts[1:] |= ~is_down[:-1]
    drawn, breaks = order[is_down], np.flatnonzero(starts[is_down])
    if times is not None and np.isnan(times[drawn]).any():
        times = None
        notes.append("its times are left out, as some are missing")
    clocks = None
    if times is not None and len(drawn):
        clocks = np.split(times[drawn] - times[drawn].min(), breaks)
    sketch = Sketch.from_strokes(np.split(xy[drawn], breaks), clocks)
    return as_drawn(sketch, {}, [row_style(cells, layout, i) for i in drawn[sketch.starts]])[0]


def _unlisted(cells: Cells) -> Cells:
    """A row for each point. A cell that is no list holds for all of its row's points."""
    sizes = [len(list_in(cell)) if is_list(cell) else 1 for cell in cells["x"]]
    points: dict[str, list[object]] = {role: [] for role in cells}
    for role, column in cells.items():
        for cell, size in zip(column, sizes, strict=True):
            points[role] += list_in(cell) if is_list(cell) and not is_empty(cell) else [cell] * size
        if len(points[role]) != sum(sizes):
            raise BadSketchError(f"its lists of x and {role} differ in length")
    if "order" in points:  # which numbers the rows, a stroke each
        points.setdefault("stroke", points["order"])
    return dict(points)


def ranks(marks: list[str]) -> list[float]:
    """Strokes go by their numbers, or where they have names, as they first appear."""
    try:
        return [float(mark) for mark in marks]
    except ValueError:
        positions: dict[str, float] = {}
        return [positions.setdefault(mark, len(positions)) for mark in marks]
