"""What measures are computed from: a batch of sketches as arrays, with a row for each."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sketchstudio.arrays import Floats, Ints, Mask
from sketchstudio.sketch.pictures import INK_LEVEL
from sketchstudio.sketch.pictures.files import dimensions
from sketchstudio.sketch.pictures.lines import find_lines
from sketchstudio.sketch.sketch import Sketch

CELLS = 32
"""Along each side of the grid on the square round a drawing."""


class Drawings:
    """What both strokes and pictures have, in the file's units. NaN where it cannot tell."""

    def __init__(self, sketches: Sequence[Sketch]) -> None:
        self.sketches = sketches
        self.low: Floats = np.full((len(sketches), 2), np.nan)
        """The top left corner of the box round the ink."""
        self.size: Floats = self.low.copy()
        self.page: Floats = np.full((len(sketches), 4), np.nan)
        """Left, top, width and height."""
        self.millimetres: Floats = np.full(len(sketches), np.nan)
        """The length of a unit."""
        self.colours: Floats = self.millimetres.copy()

    @cached_property
    def cells_touched(self) -> Ints:
        """How many cells of the grid have ink."""
        raise NotImplementedError


class Strokes(Drawings):
    """All points lie in one array: a loop over sketches would cost more than reading them."""

    def __init__(self, sketches: Sequence[Sketch]) -> None:
        super().__init__(sketches)
        self.counts = counts = np.array([len(sketch.points) for sketch in sketches])
        self.firsts = np.cumsum(counts) - counts
        self.owner = np.repeat(np.arange(len(sketches)), counts)
        """(points,) each point's sketch."""
        self.points = np.concatenate([each.points for each in sketches]).astype(float, order="F")
        """(points, 2) stored axis by axis, as numpy is slow on rows of two."""
        ends = np.concatenate([sketch.ends for sketch in sketches])
        ends = ends + np.repeat(self.firsts, [sketch.stroke_count for sketch in sketches])
        self.begins_stroke: Mask = np.zeros(len(self.points), bool)
        self.begins_stroke[np.append(0, ends[:-1])] = True
        self.steps = np.empty_like(self.points)
        """(points, 2) to each point from the one before, and zero where a stroke begins."""
        np.subtract(self.points[1:], self.points[:-1], out=self.steps[1:])
        self.steps[np.flatnonzero(self.begins_stroke)] = 0
        self.lengths = np.sqrt(self.steps[:, 0] ** 2 + self.steps[:, 1] ** 2)
        self.low = np.minimum.reduceat(self.points, self.firsts)
        self.size = np.maximum.reduceat(self.points, self.firsts) - self.low
        media = {row: each.medium for row, each in enumerate(sketches) if each.medium}
        for row, medium in media.items():
            self.page[row] = medium.page or np.nan
            self.millimetres[row] = medium.millimetres or np.nan
            used = {pen.colour[:7] for pen in medium.pens if pen.colour}
            self.colours[row] = len(medium.artwork.colours if medium.artwork else used) or np.nan

    def total(self, values: Floats | Mask) -> Floats:
        """Each sketch's sum of values that are given for each point."""
        return np.add.reduceat(values, self.firsts, dtype=np.float64)

    @cached_property
    def cells_touched(self) -> Ints:
        scale = (CELLS / np.maximum(self.size.max(axis=1), 1e-30)).repeat(self.counts)
        points = (self.points.T - self.low.T.repeat(self.counts, axis=1)) * scale
        steps = self.steps.T * scale
        samples = np.maximum(*np.abs(steps)).astype(np.intp) + 1
        source = np.arange(len(samples)).repeat(samples)
        behind = (np.arange(len(source)) - (samples.cumsum() - samples)[source]).astype(np.float32)
        cell = self.owner[source]
        for position, step in zip(points, steps, strict=True):
            end, stride = position.astype(np.float32), (step / samples).astype(np.float32)
            along = end[source] - stride[source] * behind
            cell = cell * CELLS + np.minimum(along, CELLS - 1).astype(np.int32)
        touched = np.zeros(len(self.sketches) * CELLS**2, bool)
        touched[cell] = True
        by_sketch = np.packbits(touched).reshape(-1, CELLS**2 // 8)
        return np.asarray(np.bitwise_count(by_sketch).sum(axis=1))


class TimedStrokes(Strokes):
    """Strokes of which some have the pen's times."""

    def __init__(self, sketches: Sequence[Sketch]) -> None:
        super().__init__(sketches)
        self.timing = np.array([sketch.medium.timing for sketch in sketches])
        clocks = [np.zeros(len(s.points)) if s.times is None else s.times for s in sketches]
        # Some recordings step back in time; the order of the points is what to trust.
        self.seconds = np.diff(np.concatenate(clocks, dtype=np.float64), prepend=0).clip(0) / 1000
        """(points,) since the point before, and zero in a sketch that has no times."""
        self.seconds[self.firsts] = 0


class Pictures(Drawings):
    """The unit is a pixel, and the page is the picture as cropped."""

    def __init__(self, sketches: Sequence[Sketch]) -> None:
        super().__init__(sketches)
        self.cells_touched = np.zeros(len(sketches), np.intp)
        for row, sketch in enumerate(sketches):
            assert sketch.picture is not None
            if (lines := find_lines(sketch.picture, sketch.crop)) is None:
                continue
            inked = lines.coverage >= INK_LEVEL
            found = np.array(np.divmod(np.flatnonzero(inked), inked.shape[1]))[::-1]
            low = found.min(axis=1)
            size = found.max(axis=1) - low + 1
            touched = np.zeros((CELLS, CELLS), bool)
            touched[*((found - low[:, None]) * CELLS // size.max())] = True
            self.cells_touched[row] = np.count_nonzero(touched)
            scale = max(np.subtract(lines.box[2:], lines.box[:2])) / max(inked.shape)
            self.low[row], self.size[row] = lines.box[:2] + low * scale, (size * scale).round()
            width, height, millimetres = dimensions(sketch.picture, sketch.crop)
            self.page[row], self.colours[row] = (0, 0, width, height), lines.colours
            self.millimetres[row] = millimetres or sketch.medium.millimetres or np.nan


def batch_of(sketches: Sequence[Sketch]) -> Drawings:
    """The richest kind that suits these sketches, which all have strokes or are all pictures."""
    if not sketches[0].has_strokes:
        return Pictures(sketches)
    is_timed = any(sketch.times is not None for sketch in sketches)
    return TimedStrokes(sketches) if is_timed else Strokes(sketches)
