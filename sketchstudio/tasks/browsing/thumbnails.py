"""Small pictures of sketches, for people to look at."""

from contextlib import suppress

import numpy as np
from PIL import Image

from sketchstudio.arrays import Pixels
from sketchstudio.errors import StudioError
from sketchstudio.locations import cache_folder, write_file
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.pictures.files import encode
from sketchstudio.sketch.rendering import render, squared

_SLOW_PICTURE_BYTES = 200_000
_LINE_SHARE = 0.01  # of the thumbnail's size


def thumbnail(sketch: Sketch, size: int, *, cached: bool = True) -> Pixels:
    """A square rendering of the drawing without its bare page. A large picture's is `cached`."""
    if not cached or len(sketch.picture or b"") < _SLOW_PICTURE_BYTES:
        return _on_square(render(sketch, size, on_page=False, thinnest=max(_LINE_SHARE * size, 1)))
    path = cache_folder("thumbnails") / f"{sketch.digest().hex()}-{size}.png"
    with suppress(OSError, SyntaxError), Image.open(path, formats=["PNG"]) as stored:
        return np.asarray(stored)
    made = thumbnail(sketch, size, cached=False)
    with suppress(OSError, StudioError):
        write_file(path, encode(Image.fromarray(made)))
    return made


def _on_square(rendered: Pixels) -> Pixels:
    """A drawing's own paper fills the square, so that a grid's tiles are all of one size."""
    square = squared(rendered)
    if rendered.ndim == 3:
        edges = np.concatenate([rendered[0], rendered[-1], rendered[:, 0], rendered[:, -1]])
        square[square[..., 3] == 0] = np.median(edges, axis=0)
    return square
