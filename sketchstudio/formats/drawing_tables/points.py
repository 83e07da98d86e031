"""A drawing from rows that each hold one point."""

import numpy as np

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.drawing_tables.cells import Cells, numbers_in
from sketchstudio.formats.drawing_tables.layout import PenMarks, TableLayout
from sketchstudio.formats.drawing_tables.lifts import pen_states
from sketchstudio.formats.drawing_tables.pens import pens_of, rubbed_out
from sketchstudio.formats.tables import cell_text
from sketchstudio.sketch import Sketch


def from_points(cells: Cells, layout: TableLayout, notes: list[str]) -> Sketch:
    """`cells` has each role's column. A row with neither x nor y lifts the pen."""
    xy = np.column_stack([numbers_in(cells[axis]) for axis in "xy"])
    if (np.isnan(xy).sum(axis=1) == 1).any():
        raise BadSketchError("a point has only one of x and y")
    times = np.array(numbers_in(cells["time"])) * layout.milliseconds if "time" in cells else None
    marks = [cell_text(cell).strip().lower() for cell in cells.get("stroke", [""] * len(xy))]
    order = np.arange(len(xy))
    if "order" in cells:
        order = np.argsort(numbers_in(cells["order"]), kind="stable")
        if layout.pen_marks is PenMarks.NUMBER:
            order = order[np.argsort(ranks([marks[i] for i in order]), kind="stable")]
    starts, is_down = pen_states(
        np.array(marks)[order], layout.pen_marks, None if times is None else times[order]
    )
    if layout.pen_marks is PenMarks.DOWN and not is_down.any():  # a mouse has no pressure
        is_down[:] = True
        notes.append("its pen is never marked as down, so all its points make one stroke")
    has_place = ~np.isnan(xy[order, 0])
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
    if "colour" not in cells:
        return sketch
    firsts = drawn[sketch.starts].tolist()
    return rubbed_out(sketch, {}, pens_of(cells, firsts, [""] * len(firsts)))[0]


def ranks(marks: list[str]) -> list[float]:
    """Strokes go by their numbers, or where they have names, as they first appear."""
    try:
        return [float(mark) for mark in marks]
    except ValueError:
        positions: dict[str, float] = {}
        return [positions.setdefault(mark, len(positions)) for mark in marks]
