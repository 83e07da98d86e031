"""The one way a sketch becomes what models see: a centred, scaled, even-width line picture."""

import numpy as np
from PIL import Image

from sketchstudio.arrays import Floats, Pixels
from sketchstudio.sketch.centreline import along_strokes, through_coverage
from sketchstudio.sketch.geometry import fit_to_square
from sketchstudio.sketch.pictures import INK_LEVEL
from sketchstudio.sketch.pictures.lines import coverage, find_lines
from sketchstudio.sketch.sketch import Sketch
from sketchstudio.sketch.strays import stray_strokes, without_stray_pixels

INK_VERSION = 1
"""Recorded by caches and model files. Raise it when the same lines would get other ink."""
INK_SIZE = 256
DRAWING_SIZE = 232
PEN_WIDTH = 3.0
NO_LINES = "no lines were found in the picture"

_REACH = np.arange(-1, 3)  # the pixels that the pen can touch, from the one at or before its centre


def ink(sketch: Sketch) -> Pixels:
    """(256, 256) white lines on black."""
    return stamp(fit(centreline(sketch)))


def has_ink(sketch: Sketch) -> bool:
    """Whether there is anything for a model to see. A picture may have no lines."""
    return sketch.has_strokes or find_lines(sketch.picture or b"", sketch.crop) is not None


def centreline(sketch: Sketch) -> Floats:
    """(n, 2) closely spaced points where the middle of the pen went, in no particular units."""
    if sketch.picture is not None:
        lines = coverage(sketch.picture, sketch.crop, of_strokes=sketch.has_strokes)
        return through_coverage(without_stray_pixels(lines, INK_LEVEL))
    return along_strokes(without_stray_strokes(sketch))


def without_stray_strokes(sketch: Sketch) -> Sketch:
    """The strokes that make the ink. The same sketch if none is stray."""
    if sketch.stroke_count < 2:
        return sketch
    is_stray = stray_strokes(sketch.points, sketch.starts)
    return sketch.keep(np.flatnonzero(~is_stray).tolist()) if is_stray.any() else sketch


def fit(points: Floats) -> Floats:
    """Centre (n, 2) points on the ink's square, with their longer side `DRAWING_SIZE`."""
    return fit_to_square(points, DRAWING_SIZE, (INK_SIZE - 1) / 2)


def stamp(points: Floats) -> Pixels:
    """Press the round pen at each of (n, 2) fitted points."""
    corner = np.floor(points).astype(np.int32)
    inside = (points - corner).astype(np.float32)
    across, down = (_REACH.astype(np.float32)[:, None] - inside[:, axis] for axis in (0, 1))
    distance = np.sqrt(down[:, None] ** 2 + across[None] ** 2)
    cover = (np.clip(PEN_WIDTH / 2 + 0.5 - distance, 0, 1) * 255).astype(np.uint8)
    offsets = _REACH[:, None, None] * INK_SIZE + _REACH[None, :, None]
    canvas = np.zeros(INK_SIZE * INK_SIZE, np.uint8)
    np.maximum.at(canvas, (corner[:, 1] * INK_SIZE + corner[:, 0] + offsets).ravel(), cover.ravel())
    return canvas.reshape(INK_SIZE, INK_SIZE)


def shrink(ink: Pixels, size: int) -> Pixels:
    """(size, size) the same ink, smaller."""
    return np.asarray(Image.fromarray(ink).resize((size, size), Image.Resampling.BILINEAR))
