"""Numbers that describe a drawing: how long it took, how much ink it has, where it lies.

To add one, write a function of a batch that gives a value for each sketch, NaN where the
file cannot tell, and give it a line in `MEASURES`. Stored collections fill it in by themselves.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from sketchstudio.arrays import Floats
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch.batches import CELLS, Drawings, Strokes, TimedStrokes, batch_of
from sketchstudio.sketch.sketch import Sketch

_POINTS_AT_ONCE = 30_000  # so that the arrays stay in the processor's cache
_SHORTEST_PAUSE = 0.5  # seconds
_STILL = 0.05  # of the drawing's size, in a second


class Measure(NamedTuple):
    of: Callable[[Any], Floats]
    unit: str
    decimals: int
    needs: type[Drawings] = Strokes
    """The kind of batch that it takes: `Drawings` if pictures have it too."""


def duration(batch: TimedStrokes) -> Floats:
    return _positive(batch.total(batch.seconds))


def pen_time(batch: TimedStrokes) -> Floats:
    down = _positive(batch.total(batch.seconds * ~batch.begins_stroke))
    return np.where(batch.timing == "stroke ends", np.nan, down)


def speed(batch: TimedStrokes) -> Floats:
    return _if_points_are_timed(batch, lambda: ink_length(batch) / pen_time(batch))


def pauses(batch: TimedStrokes) -> Floats:
    return _if_points_are_timed(batch, lambda: batch.total(_paused(batch) > 0))


def pause_time(batch: TimedStrokes) -> Floats:
    return _if_points_are_timed(batch, lambda: batch.total(_paused(batch)))


def ink_length(batch: Strokes) -> Floats:
    return batch.total(batch.lengths)


def ink_area(batch: Drawings) -> Floats:
    return 100 * batch.cells_touched / CELLS**2


def centre(batch: Drawings) -> Floats:
    """(sketches, 2) the middle of the box round the ink, as shares of the page."""
    return (batch.low + batch.size / 2 - batch.page[:, :2]) / batch.page[:, 2:]


def page_share(batch: Drawings) -> Floats:
    near = np.maximum(batch.low, batch.page[:, :2])
    far = np.minimum(batch.low + batch.size, batch.page[:, :2] + batch.page[:, 2:])
    return np.asarray(100 * ((far - near).clip(0) / batch.page[:, 2:]).prod(axis=1))


def start(batch: Strokes) -> Floats:
    """(sketches, 2) the first point, as shares of the box round the ink."""
    within, size = batch.points[batch.firsts] - batch.low, batch.size
    return np.asarray(np.divide(within, size, out=np.full_like(size, 0.5), where=size > 0))


def turning(batch: Strokes) -> Floats:
    """The net change of heading within strokes. With y down, a positive angle is clockwise."""
    moving = np.flatnonzero(batch.lengths > 0)
    x, y = batch.steps.T.take(moving, axis=1)
    stroke = batch.begins_stroke.cumsum()[moving]
    cross, dot = x[:-1] * y[1:] - y[:-1] * x[1:], x[:-1] * x[1:] + y[:-1] * y[1:]
    # Doubling straight back turns neither way.
    angles = np.arctan2(cross, dot) * ((stroke[1:] == stroke[:-1]) & (cross != 0))
    return np.bincount(batch.owner[moving][1:], angles, len(batch.sketches)) / (2 * np.pi)


MEASURES = {
    "duration": Measure(duration, "s", 3, TimedStrokes),
    "pen_time": Measure(pen_time, "s", 3, TimedStrokes),
    "speed": Measure(speed, "file units a second", 4, TimedStrokes),
    "pauses": Measure(pauses, "", 0, TimedStrokes),
    "pause_time": Measure(pause_time, "s", 3, TimedStrokes),
    "ink_length": Measure(ink_length, "file units", 4),
    "ink_area": Measure(ink_area, "% of its square", 1, Drawings),
    "width": Measure(lambda batch: batch.size[:, 0], "file units", 4, Drawings),
    "height": Measure(lambda batch: batch.size[:, 1], "file units", 4, Drawings),
    "width_mm": Measure(lambda batch: batch.size[:, 0] * batch.millimetres, "mm", 1, Drawings),
    "height_mm": Measure(lambda batch: batch.size[:, 1] * batch.millimetres, "mm", 1, Drawings),
    "centre_x": Measure(lambda batch: centre(batch)[:, 0], "0 left, 1 right", 3, Drawings),
    "centre_y": Measure(lambda batch: centre(batch)[:, 1], "0 top, 1 bottom", 3, Drawings),
    "page_share": Measure(page_share, "% of the page", 1, Drawings),
    "colours": Measure(lambda batch: batch.colours, "", 0, Drawings),
    "start_x": Measure(lambda batch: start(batch)[:, 0], "0 left, 1 right", 3),
    "start_y": Measure(lambda batch: start(batch)[:, 1], "0 top, 1 bottom", 3),
    "turning": Measure(turning, "turns clockwise", 2),
}
"""By name, which is also that of its field and of its column."""
UNITS = {name: each.unit for name, each in MEASURES.items()}


def measure(
    sketches: Sequence[Sketch], names: Iterable[str] = MEASURES, progress: Progress = SILENT
) -> Floats:
    """(sketches, names) these measures, with NaN where the file cannot tell."""
    wanted = [MEASURES[name] for name in names]
    table = np.full((len(sketches), len(wanted)), np.nan)
    has_strokes = np.array([sketch.has_strokes for sketch in sketches], bool)
    drawn = np.flatnonzero(has_strokes)
    points_so_far = np.cumsum([len(sketches[row].points) for row in drawn.tolist()])
    cuts = np.flatnonzero(np.diff(points_so_far // _POINTS_AT_ONCE)) + 1
    groups = [rows for rows in np.split(drawn, cuts) if len(rows)]
    for rows in [*groups, *np.flatnonzero(~has_strokes)[:, None]]:
        progress.check()
        batch = batch_of([sketches[row] for row in rows.tolist()])
        for column, each in enumerate(wanted):
            if isinstance(batch, each.needs):
                table[rows, column] = each.of(batch).round(each.decimals)
    return table


def _positive(values: Floats) -> Floats:
    return np.where(values > 0, values, np.nan)


def _if_points_are_timed(batch: TimedStrokes, values: Callable[[], Floats]) -> Floats:
    if not (are_timed := batch.timing == "points").any():
        return np.full(len(are_timed), np.nan)
    return np.where(are_timed & (pen_time(batch) > 0), values(), np.nan)


def _paused(batch: TimedStrokes) -> Floats:
    """(points,) the seconds of each pause, at the point where it begins, and elsewhere 0."""
    slowest = (_STILL * batch.size.max(axis=1)).repeat(batch.counts) * batch.seconds
    is_resting = batch.lengths <= slowest  # a lifted pen draws no length
    is_resting[batch.firsts] = False
    begins = np.flatnonzero(np.diff(is_resting, prepend=False) & is_resting)
    rests = np.add.reduceat(batch.seconds * is_resting, begins)
    paused = np.zeros(len(batch.points))
    paused[begins] = rests * (rests.round(6) >= _SHORTEST_PAUSE)
    return paused
