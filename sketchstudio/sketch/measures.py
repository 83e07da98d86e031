"""Numbers that describe a drawing: how long it took, how much ink it has, where it starts."""

from collections.abc import Sequence

import numpy as np

from sketchstudio.arrays import Floats, Ints, numbered_within
from sketchstudio.sketch.pictures import INK_LEVEL
from sketchstudio.sketch.pictures.lines import find_lines
from sketchstudio.sketch.sketch import Sketch

UNITS = {
    "duration": "s",
    "pen_time": "s",
    "ink_length": "file units",
    "ink_area": "% of its square",
    "width": "file units",
    "height": "file units",
    "start_x": "0 left, 1 right",
    "start_y": "0 top, 1 bottom",
    "turning": "turns clockwise",
}
"""Each measure, in the order of `measure`'s columns."""

_CELLS = 32
_POINTS_AT_ONCE = 10_000  # so that the arrays stay in the processor's cache
_AREA, _WIDTH, _HEIGHT = (list(UNITS).index(name) for name in ("ink_area", "width", "height"))


def measure(sketches: Sequence[Sketch]) -> Floats:
    """(sketches, measures) with NaN where the file cannot tell."""
    table = np.full((len(sketches), len(UNITS)), np.nan)
    drawn = np.flatnonzero([sketch.has_strokes for sketch in sketches])
    points_so_far = np.cumsum([len(sketches[row].points) for row in drawn.tolist()])
    cuts = np.flatnonzero(np.diff(points_so_far // _POINTS_AT_ONCE)) + 1
    for rows in np.split(drawn, cuts):
        if len(rows):
            table[rows] = _of_strokes([sketches[row] for row in rows.tolist()])
    for row, sketch in enumerate(sketches):
        if not sketch.has_strokes:
            table[row, [_AREA, _WIDTH, _HEIGHT]] = _of_picture(sketch)
    return table


def _of_strokes(sketches: list[Sketch]) -> Floats:
    """All points in one array: a loop over sketches would cost more than reading them."""
    counts = np.array([len(sketch.points) for sketch in sketches])
    firsts = np.cumsum(counts) - counts
    owner = np.repeat(np.arange(len(sketches)), counts)
    points = np.concatenate([sketch.points for sketch in sketches], dtype=np.float64)
    ends = np.concatenate([sketch.ends for sketch in sketches])
    ends = ends + np.repeat(firsts, [sketch.stroke_count for sketch in sketches])
    begins_stroke = np.zeros(len(points), bool)
    begins_stroke[np.append(0, ends[:-1])] = True

    steps = np.diff(points, axis=0, prepend=points[:1])
    steps[begins_stroke] = 0
    lengths = np.sqrt(steps[:, 0] ** 2 + steps[:, 1] ** 2)
    low = np.minimum.reduceat(points, firsts)
    size = np.maximum.reduceat(points, firsts) - low
    start = np.divide(points[firsts] - low, size, out=np.full_like(size, 0.5), where=size > 0)

    clocks = [np.zeros(len(s.points)) if s.times is None else s.times for s in sketches]
    # Some recordings step back in time; the order of the points is what to trust.
    gaps = np.diff(np.concatenate(clocks, dtype=np.float64), prepend=0).clip(0) / 1000
    gaps[firsts] = 0
    seconds = np.add.reduceat(np.column_stack([gaps, gaps * ~begins_stroke]), firsts)
    seconds[seconds == 0] = np.nan

    scale = (_CELLS / np.maximum(size.max(axis=1), 1e-30))[owner, None]
    cells = _cells_touched((points - low[owner]) * scale, steps * scale, owner)
    return np.column_stack(
        [
            seconds.round(3),
            np.add.reduceat(lengths, firsts).round(4),
            (100 * cells / _CELLS**2).round(1),
            size.round(4),
            start.round(3),
            _turns(steps, np.cumsum(begins_stroke), owner).round(2),
        ]
    )


def _cells_touched(points: Floats, steps: Floats, owner: Ints) -> Ints:
    """How many cells of each sketch's grid the pen crossed. Points are in cells."""
    samples = np.maximum(*np.abs(steps.T)).astype(np.intp) + 1
    behind = numbered_within(samples).astype(np.float32)
    cell = np.repeat(owner, samples)
    for position, step in zip(points.T, steps.T, strict=True):
        end, stride = position.astype(np.float32), (step / samples).astype(np.float32)
        along = np.repeat(end, samples) - np.repeat(stride, samples) * behind
        cell = cell * _CELLS + np.minimum(along, _CELLS - 1).astype(np.int32)
    touched = np.zeros((owner[-1] + 1) * _CELLS**2, bool)
    touched[cell] = True
    by_sketch = np.packbits(touched).reshape(-1, _CELLS**2 // 8)
    return np.asarray(np.bitwise_count(by_sketch).sum(axis=1))


def _turns(steps: Floats, stroke: Ints, owner: Ints) -> Floats:
    """The net change of heading within strokes. With y down, a positive angle is clockwise."""
    moving = np.logical_or(*steps.T)
    (x, y), stroke = steps[moving].T, stroke[moving]
    cross, dot = x[:-1] * y[1:] - y[:-1] * x[1:], x[:-1] * x[1:] + y[:-1] * y[1:]
    # Doubling straight back turns neither way.
    angles = np.arctan2(cross, dot) * ((stroke[1:] == stroke[:-1]) & (cross != 0))
    return np.bincount(owner[moving][1:], angles, owner[-1] + 1) / (2 * np.pi)


def _of_picture(sketch: Sketch) -> tuple[float, float, float]:
    """Its lines' area, which is 0 if it has none, and their width and height in its pixels."""
    assert sketch.picture is not None
    lines = find_lines(sketch.picture, sketch.crop)
    if lines is None:
        return 0, np.nan, np.nan
    inked = lines.coverage >= INK_LEVEL
    rows, columns = np.divmod(np.flatnonzero(inked), inked.shape[1])
    rows, columns = rows - rows.min(), columns - columns.min()
    width, height = columns.max() + 1, rows.max() + 1
    side = max(width, height)
    touched = np.zeros((_CELLS, _CELLS), bool)
    touched[rows * _CELLS // side, columns * _CELLS // side] = True
    left, top, right, bottom = lines.box
    scale = max(right - left, bottom - top) / max(inked.shape)
    return round(100 * float(touched.mean()), 1), round(width * scale), round(height * scale)
