"""How a sketch was drawn, as opposed to how it looks."""

from collections.abc import Sequence

import numpy as np

from sketchstudio.arrays import Floats, Mask
from sketchstudio.errors import BadSketchError
from sketchstudio.features.base import Features, rounded, unit
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.geometry import pen_steps
from sketchstudio.sketch.ink import DRAWING_SIZE, INK_SIZE, fit, without_stray_strokes
from sketchstudio.sketch.timeline import Timeline

_STATIONS = 24
_DIRECTIONS = 8
_PHASES = 3
_FIRST_STROKES = 8


class DrawingProcess(Features):
    """Where the pen starts, its route, its directions early and late, stroke lengths and speed."""

    def transform(self, X: Sequence[Sketch]) -> Floats:
        return rounded(_describe(sketch) for sketch in X)

    def transform_covered(self, sketch: Sketch, covers: Sequence[Mask]) -> Floats:
        return rounded(_describe(sketch, cover) for cover in covers)


def _describe(sketch: Sketch, cover: Mask | None = None) -> Floats:
    if not sketch.has_strokes:
        raise BadSketchError("a picture has no stroke order, which temporal features need")
    sketch = without_stray_strokes(sketch)
    fitted = fit(sketch.points.astype(np.float64))
    points = (fitted - INK_SIZE / 2) / DRAWING_SIZE
    steps = pen_steps(points, sketch.ends)
    if cover is not None:
        columns, rows = (fitted + steps * DRAWING_SIZE / 2).astype(int).T
        steps[cover[rows, columns]] = 0
    lengths = np.hypot(*steps.T)
    total = lengths.sum() or 1
    travelled = (np.cumsum(lengths) - lengths) / total

    stations = np.linspace(0, 1, _STATIONS)
    route = np.concatenate([np.interp(stations, travelled, axis) for axis in points.T])
    by_stroke = np.array([each.sum() for each in sketch.by_stroke(lengths)[:_FIRST_STROKES]])
    parts = [
        points[0],
        route * 2 / _STATIONS**0.5,
        np.sqrt(_directions(steps, lengths / total, travelled)),
        np.sqrt(np.pad(by_stroke, (0, _FIRST_STROKES - len(by_stroke))) / total) / 2,
        np.log1p([sketch.stroke_count, total]) / 3,
        [log_speed(sketch, total) / 3],
    ]
    return unit(np.concatenate(parts))


def _directions(steps: Floats, shares: Floats, travelled: Floats) -> Floats:
    """The share of line drawn in each of eight directions, in each third of the drawing."""
    heading = np.rint(np.arctan2(*steps.T) / (2 * np.pi) * _DIRECTIONS).astype(int) % _DIRECTIONS
    phase = np.minimum(((travelled + shares / 2) * _PHASES).astype(int), _PHASES - 1)
    return np.asarray(np.bincount(phase * _DIRECTIONS + heading, shares, _PHASES * _DIRECTIONS))


def log_speed(sketch: Sketch, length: float) -> float:
    """The logarithm of drawing-widths a second with the pen down; zero if that is unknown."""
    timeline = Timeline(sketch, lead_in=False)
    if not timeline.is_real:
        return 0
    seconds = (timeline.stroke_ends - timeline.stroke_starts).sum() / 1000
    return float(np.log(length / max(seconds, 0.05)))
