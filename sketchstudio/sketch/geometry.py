"""The pen's path as numbers: fitting it to a square, its steps, and what lies near it."""

import numpy as np

from sketchstudio.arrays import Floats, Ints
from sketchstudio.sketch.sketch import Sketch


def fit_to_square(points: Floats, side: float, centre: float) -> Floats:
    """(n, 2) points scaled so that their longer side is `side`, around (`centre`, `centre`)."""
    low, high = points.min(axis=0), points.max(axis=0)
    scale = side / ((high - low).max() or 1)
    return np.asarray((points - (low + high) / 2) * scale + centre)


def pen_steps(points: Floats, ends: Ints) -> Floats:
    """(n, 2) from each point to the next. Zero where the pen is lifted."""
    steps = np.diff(points, axis=0, append=points[-1:])
    steps[ends - 1] = 0
    return steps


def travelled(stroke: Floats) -> Floats:
    """(n,) the length of the stroke up to each of its points."""
    steps = stroke[1:].astype(np.float64) - stroke[:-1]
    return np.concatenate([[0], np.hypot(*steps.T).cumsum()])


def thinned(stroke: Floats, step: float) -> Floats:
    """The stroke without points closer than `step`, which a flattened curve has by thousands."""
    keep = np.diff(travelled(stroke) // step, prepend=-1) > 0
    keep[-1] = True
    return np.asarray(stroke[keep])


def distance_to_strokes(sketch: Sketch, point: Floats) -> Floats:
    """(strokes,) from the point to the nearest part of each stroke, in the sketch's units."""
    _, gaps = _closest_on_steps(sketch.points, pen_steps(sketch.points, sketch.ends), point)
    return np.asarray(np.minimum.reduceat(gaps, sketch.starts))


def length_to_nearest(stroke: Floats, point: Floats) -> float:
    """How far along a stroke of two points or more it passes closest to the point."""
    shares, gaps = _closest_on_steps(stroke[:-1], np.diff(stroke, axis=0), point)
    step, along = gaps.argmin(), travelled(stroke)
    return float(along[step] + shares[step] * (along[step + 1] - along[step]))


def _closest_on_steps(starts: Floats, steps: Floats, point: Floats) -> tuple[Floats, Floats]:
    """For each step, the share of it at which it comes closest to the point, and how close."""
    offsets = point - starts
    shares = ((offsets * steps).sum(axis=1) / np.square(steps).sum(axis=1).clip(1e-12)).clip(0, 1)
    return shares, np.hypot(*(offsets - steps * shares[:, None]).T)
