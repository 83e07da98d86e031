"""A drawing from rows that each hold one point."""

import re

import numpy as np

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.drawing_tables.cells import Cells, numbers_in
from sketchstudio.formats.drawing_tables.layout import Layout, PenMarks
from sketchstudio.formats.tables import cell_text
from sketchstudio.sketch import Sketch

PEN_STATES = dict.fromkeys(["1", "1.0", "true", "yes", "down"], True)
PEN_STATES |= dict.fromkeys(["0", "0.0", "false", "no", "up"], False)
EVENTS = re.compile(r"(?:mouse|touch|pointer|pen)?[_ -]?(start|down|move|drag|end|up)")


def from_points(cells: Cells, layout: Layout, notes: list[str]) -> Sketch:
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
    starts, is_down = _pen(np.array(marks)[order], layout.pen_marks)
    has_place = ~np.isnan(xy[order, 0])
    if layout.pen_marks is PenMarks.NUMBER and (has_place & ~is_down).any():
        notes.append("points that are in no stroke are left out")
    is_down &= has_place
    starts[1:] |= ~is_down[:-1]
    drawn, breaks = order[is_down], np.flatnonzero(starts[is_down])
    if times is not None and np.isnan(times[drawn]).any():
        times = None
        notes.append("its times are left out, as some are missing")
    if times is None or not len(drawn):
        return Sketch.from_strokes(np.split(xy[drawn], breaks))
    clock = times[drawn] - times[drawn].min()
    return Sketch.from_strokes(np.split(xy[drawn], breaks), np.split(clock, breaks))


def ranks(marks: list[str]) -> list[float]:
    """Strokes go by their numbers, or where they have names, as they first appear."""
    try:
        return [float(mark) for mark in marks]
    except ValueError:
        positions: dict[str, float] = {}
        return [positions.setdefault(mark, len(positions)) for mark in marks]


def _pen(marks: np.ndarray, kind: PenMarks) -> tuple[np.ndarray, np.ndarray]:
    """For each row, whether it starts a stroke and whether the pen is on the paper."""
    starts, is_down = np.zeros(len(marks), bool), np.ones(len(marks), bool)
    if kind is PenMarks.NUMBER:
        starts[1:] = marks[1:] != marks[:-1]
        if (marks != "").any():
            is_down = marks != ""
    elif kind is PenMarks.EVENT:
        touching = False
        for row, mark in enumerate(marks):
            event = match[1] if (match := EVENTS.fullmatch(mark)) else "move"
            starts[row] = event in ("start", "down")
            is_down[row] = touching = touching or starts[row]
            touching = touching and event not in ("end", "up")
    else:
        states = np.array([PEN_STATES.get(mark, False) for mark in marks])
        if kind is PenMarks.DOWN:
            is_down = states
        else:
            starts[1:] = states[:-1]
    return starts, is_down
