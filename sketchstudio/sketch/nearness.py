"""Which stroke a point is on."""

import numpy as np

from sketchstudio.arrays import Floats
from sketchstudio.sketch.sketch import Sketch


def distance_to_strokes(sketch: Sketch, point: Floats) -> Floats:
    """(strokes,) from the point to the nearest part of each stroke, in the sketch's units."""
    steps = np.diff(sketch.points, axis=0, append=sketch.points[-1:])
    steps[sketch.ends - 1] = 0
    offsets = point - sketch.points
    along = (offsets * steps).sum(axis=1) / np.square(steps).sum(axis=1).clip(1e-12)
    gaps = np.hypot(*(offsets - steps * along.clip(0, 1)[:, None]).T)
    return np.asarray(
        np.minimum.reduceat(gaps, np.concatenate([[0], sketch.ends[:-1]]).astype(int))
    )
