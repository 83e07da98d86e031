"""When each point of a sketch was drawn."""

import numpy as np

from sketchstudio.arrays import Floats
from sketchstudio.errors import BadSketchError
from sketchstudio.sketch.sketch import Sketch

_MS_ACROSS = 700  # constant speed: this long to cross the drawing
_MS_LIFTED = 150
_LONGEST_MS = 20_000


class Timeline:
    """Milliseconds from the first point: the pen's own where recorded, else constant speed."""

    def __init__(self, sketch: Sketch) -> None:
        if not sketch.has_strokes:
            raise BadSketchError("a picture has no stroke order to replay")
        self.sketch = sketch
        recorded = _recorded(sketch)
        self.is_real = recorded is not None
        self.times = _constant_speed(sketch) if recorded is None else recorded
        self.stroke_starts = self.times[np.concatenate([[0], sketch.ends[:-1]]).astype(int)]
        self.stroke_ends = self.times[sketch.ends - 1]
        self.duration = float(self.times[-1])

    def drawn_at(self, moment: float) -> list[Floats]:
        """The strokes so far. The last may stop between two points."""
        reached = max(int(np.searchsorted(self.times, moment, side="right")), 1)
        current = int(np.searchsorted(self.sketch.ends, reached))
        strokes = self.sketch.strokes[: current + 1]
        if missing := self.sketch.ends[current] - reached:
            span = slice(reached - 1, reached + 1)
            tip = [np.interp(moment, self.times[span], axis) for axis in self.sketch.points[span].T]
            strokes[-1] = np.vstack([strokes[-1][:-missing], tip])
        return strokes


def _recorded(sketch: Sketch) -> Floats | None:
    if sketch.times is None:
        return None
    # Some recordings step back in time; the order of the points is what to trust.
    gaps = np.diff(sketch.times.astype(np.float64), prepend=sketch.times[0]).clip(0)
    if not gaps.any():
        return None
    lifts = sketch.ends[:-1]
    gaps[lifts] = gaps[lifts].clip(1)  # so that stepping can stop between any two strokes
    return np.cumsum(gaps)


def _constant_speed(sketch: Sketch) -> Floats:
    points = sketch.points.astype(np.float64)
    lengths = np.hypot(*np.diff(points, axis=0, prepend=points[:1]).T)
    gaps = lengths * _MS_ACROSS / (np.ptp(points, axis=0).max() or 1)
    gaps[sketch.ends[:-1]] = _MS_LIFTED
    return np.asarray(np.cumsum(gaps) * min(1, _LONGEST_MS / (gaps.sum() or 1)))
