"""Small pictures of sketches, for people to look at."""

import numpy as np
from PIL import Image, ImageOps

from sketchstudio.arrays import Pixels
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import INK_SIZE, PEN_WIDTH, ink, shrink
from sketchstudio.sketch.pictures.lines import coverage

_THINNEST_LINE = 0.9


def preview(sketch: Sketch, size: int) -> Pixels:
    """(size, size) ink, darkened where shrinking would leave its lines faint."""
    faintness = _THINNEST_LINE / (PEN_WIDTH * size / INK_SIZE)
    return (shrink(ink(sketch), size) * max(faintness, 1.0)).clip(0, 255).astype(np.uint8)


def cleaned_picture(sketch: Sketch, size: int = 640) -> Pixels | None:
    """A picture's own marks without its paper or margins, at most `size` pixels across."""
    if sketch.picture is None:
        return None
    image = Image.fromarray(coverage(sketch.picture, sketch.crop, of_strokes=sketch.has_strokes))
    image = image.crop(image.point(lambda value: 255 * (value > 32)).getbbox())
    image.thumbnail((size, size))
    return np.asarray(ImageOps.autocontrast(image))
