"""Small pictures of sketches, for people to look at."""

from contextlib import suppress

import numpy as np
from PIL import Image, ImageOps

from sketchstudio.arrays import Pixels
from sketchstudio.errors import StudioError
from sketchstudio.locations import atomically, cache_folder
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import CLEAN_UP_VERSION, INK_SIZE, INK_VERSION, PEN_WIDTH, ink, shrink
from sketchstudio.sketch.pictures.coverage import coverage

_SLOW_PICTURE_BYTES = 60_000
_THINNEST_LINE = 0.9


def preview(sketch: Sketch, size: int) -> Pixels:
    """(size, size) ink, darkened where shrinking would leave its lines faint."""
    faintness = _THINNEST_LINE / (PEN_WIDTH * size / INK_SIZE)
    return (shrink(_cached_ink(sketch), size) * max(faintness, 1.0)).clip(0, 255).astype(np.uint8)


def _cached_ink(sketch: Sketch) -> Pixels:
    """Cleaning up a photograph takes long enough to be worth remembering."""
    if len(sketch.picture or b"") < _SLOW_PICTURE_BYTES:
        return ink(sketch)
    path = (
        cache_folder(f"ink{INK_VERSION}-clean{CLEAN_UP_VERSION}") / f"{sketch.digest().hex()}.png"
    )
    with suppress(OSError), Image.open(path) as stored:
        return np.asarray(stored)
    lines = ink(sketch)
    with suppress(StudioError), atomically(path) as staged:
        Image.fromarray(lines).save(staged)
    return lines


def cleaned_picture(sketch: Sketch, size: int = 640) -> Pixels | None:
    """A picture's own marks without its paper or margins, at most `size` pixels across."""
    if sketch.picture is None:
        return None
    image = Image.fromarray(coverage(sketch.picture, sketch.crop))
    image = image.crop(image.point(lambda value: 255 * (value > 32)).getbbox())
    image.thumbnail((size, size))
    return np.asarray(ImageOps.autocontrast(image))
