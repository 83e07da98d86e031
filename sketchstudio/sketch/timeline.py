"""When each point of a sketch was drawn."""

from functools import cached_property

import numpy as np

from sketchstudio.arrays import Floats
from sketchstudio.errors import BadSketchError
from sketchstudio.sketch.geometry import travelled
from sketchstudio.sketch.sketch import Sketch

_MS_ACROSS = 700  # constant speed: this long to cross the drawing
_MS_LIFTED = 150
_LONGEST_MS = 20_000
_LONGEST_LEAD_MS = 5_000


class Timeline:
    """Milliseconds from the first point: the pen's own where recorded, else constant speed."""

    def __init__(self, sketch: Sketch, *, lead_in: bool = True) -> None:
        """`lead_in` gives a first stroke whose start was not recorded the pace of the others."""
        if not sketch.has_strokes:
            raise BadSketchError("a picture has no stroke order to replay")
        self.sketch = sketch
        recorded = _recorded(sketch)
        self.is_real = recorded is not None
        self.times = _constant_speed(sketch) if recorded is None else recorded
        if lead_in and self.is_real and sketch.medium.timing == "stroke ends":
            self.times = _led_in(sketch, self.times)
        self.stroke_starts = self.times[sketch.starts]
        self.stroke_ends = self.times[sketch.ends - 1]
        self.duration = float(self.times[-1])

    def finished_by(self, moment: float) -> int:
        """How many strokes."""
        return int(np.searchsorted(self.stroke_ends, moment, side="right"))

    def drawn_at(self, moment: float, strokes: list[Floats] | None = None) -> list[Floats]:
        """The strokes so far, of which the last may stop between two points.

        `strokes` stand in for the sketch's own, as when they have been fitted to a page.
        """
        strokes, finished = strokes or self.sketch.strokes, self.finished_by(moment)
        if finished == len(strokes) or moment < self.stroke_starts[finished]:
            return strokes[:finished]
        stroke, clock = strokes[finished], self._clocks[finished]
        tip = [np.interp(moment, clock, axis) for axis in stroke.T]
        return [*strokes[:finished], np.vstack([stroke[clock <= moment], tip])]

    def sketch_at(self, moment: float) -> Sketch:
        """The sketch as a model would have seen it then.

        A filled shape appears once its outline is done.
        """
        if self.sketch.picture is not None and (finished := self.finished_by(moment)):
            return self.sketch.keep(range(finished))
        strokes = self.drawn_at(moment)
        clocks = [
            clock[: len(stroke)].clip(max=moment)
            for stroke, clock in zip(strokes, self._clocks, strict=False)
        ]
        return Sketch.from_strokes(strokes, clocks if self.is_real else None)

    @cached_property
    def _clocks(self) -> list[Floats]:
        return self.sketch.by_stroke(self.times)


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


def _led_in(sketch: Sketch, times: Floats) -> Floats:
    first, *others = (travelled(stroke.astype(np.float64)) for stroke in sketch.strokes)
    if times[len(first) - 1] > 0 or not (length := sum(each[-1] for each in others)):
        return times
    lead = first * min(times[-1] / length, _LONGEST_LEAD_MS / (first[-1] or 1))
    return np.concatenate([lead, lead[-1] + times[len(first) :]])


def _constant_speed(sketch: Sketch) -> Floats:
    points = sketch.points.astype(np.float64)
    lengths = np.hypot(*np.diff(points, axis=0, prepend=points[:1]).T)
    gaps = lengths * _MS_ACROSS / (np.ptp(points, axis=0).max() or 1)
    gaps[sketch.ends[:-1]] = _MS_LIFTED
    return np.asarray(np.cumsum(gaps) * min(1, _LONGEST_MS / (gaps.sum() or 1)))
