"""Where the middle of the pen went, as closely spaced points, from strokes or from a picture."""

import math

import numpy as np
from PIL import Image

from sketchstudio.arrays import Floats, Mask, Pixels, numbered_within
from sketchstudio.errors import BadSketchError
from sketchstudio.sketch.geometry import pen_steps
from sketchstudio.sketch.pictures import INK_LEVEL
from sketchstudio.sketch.pictures.pixels import bounds_of
from sketchstudio.sketch.sketch import Sketch
from sketchstudio.sketch.thinning import thin

TRACE_SIZE = 448
"""Pixels along a drawing's longer side when it is traced, and so points along that length."""
_MAX_POINTS = 400_000
_SOLID_SHARE = 0.12  # a "pen" wider than this share of the drawing is a silhouette


def along_strokes(sketch: Sketch) -> Floats:
    """(n, 2) points that follow the strokes."""
    points = sketch.points.astype(np.float64)
    steps = pen_steps(points, sketch.ends)
    lengths = np.hypot(*steps.T)
    spacing = max(np.ptp(points, axis=0).max() / TRACE_SIZE, lengths.sum() / _MAX_POINTS) or 1
    counts = np.maximum(np.ceil(lengths / spacing - 1e-3), 1).astype(np.intp)
    segment = np.repeat(np.arange(len(points)), counts)
    share = numbered_within(counts) / counts[segment]
    return np.asarray(points[segment] + steps[segment] * share[:, None])


def through_coverage(coverage: Pixels) -> Floats:
    """(n, 2) points that undo the pen: lines are thinned, and areas it filled stay filled."""
    inked = _at_trace_size(coverage)
    middle = thin(inked)
    pen_width = np.count_nonzero(inked) / (np.count_nonzero(middle) or 1)
    if pen_width > _SOLID_SHARE * TRACE_SIZE:
        middle = inked & ~_shrunk(inked, 3)
    else:
        middle |= _shrunk(inked, 2 * round(pen_width / 2 + 1) + 1)
    rows, columns = np.divmod(np.flatnonzero(middle), middle.shape[1])  # quicker than nonzero
    return np.array([columns, rows], np.float64).T  # stored by axis: numpy is slow on rows of two


def _at_trace_size(coverage: Pixels) -> Mask:
    box = bounds_of(coverage >= INK_LEVEL)
    if box is None:
        raise BadSketchError("the picture is blank")
    left, top, right, bottom = box
    drawing = Image.fromarray(coverage).crop((left - 1, top - 1, right + 1, bottom + 1))
    scale = TRACE_SIZE / max(drawing.size)
    size = max(round(drawing.width * scale), 1), max(round(drawing.height * scale), 1)
    resized = np.asarray(drawing.resize(size, Image.Resampling.BILINEAR))
    # Shrinking a hairline fades it, so the threshold fades in step.
    return _padded(resized >= min(math.ceil(INK_LEVEL * min(scale, 1)), resized.max()), 1)


def _shrunk(inked: Mask, width: int) -> Mask:
    """Erode by a square of odd width. Shifts are several times quicker than a minimum filter."""
    if width > min(inked.shape):
        return np.zeros_like(inked)
    covered = 1
    while step := min(covered, width - covered):
        rows = inked[step:] & inked[:-step]
        inked, covered = rows[:, step:] & rows[:, :-step], covered + step
    return _padded(inked, width // 2)


def _padded(inked: Mask, margin: int) -> Mask:
    """As `np.pad`, which takes longer to prepare than to pad."""
    padded = np.zeros(np.add(inked.shape, 2 * margin), bool)
    padded[margin:-margin, margin:-margin] = inked
    return padded
