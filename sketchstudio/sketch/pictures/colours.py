"""How many colours a picture's drawing uses: the peaks among its marks' chromaticities.

Black and grey have no chromaticity, so they are one peak. Fixed families of hue would instead
count a pen twice whenever it lay on a border between two.
"""

import numpy as np
from PIL import Image
from scipy import ndimage

from sketchstudio.arrays import Floats, Mask, Pixels
from sketchstudio.sketch.pictures import INK_LEVEL, Crop
from sketchstudio.sketch.pictures.pixels import bounds_of

_SIZE = 256  # pixels along the drawing
_MARGIN = 0.05  # of the drawing's size
_DARK_PAPER = 60  # grey level
_FLARE = 16  # grey levels added, or the noise in black would have a hue
_FAINTEST = 0.1  # optical density
_PURITY = 0.25  # a less pure colour away from the lines may be a shadow
_BINS = 20  # to a unit of chromaticity
_SPREAD = 1.4  # bins
_LEAST = 0.05  # of the area of the lines


def count_colours(image: Image.Image, coverage: Pixels, area: Crop) -> int:
    """`coverage` is of the lines that were found in this area of the image."""
    if image.mode == "L" or not (bounds := bounds_of(coverage >= INK_LEVEL)):
        return 1
    pixels, on_lines = _drawing(image, coverage, area, bounds)
    density = _density(pixels)
    darkest = density.max(axis=0)
    is_coloured = darkest - density.min(axis=0) > np.maximum(_FAINTEST, _PURITY * darkest)
    # Away from the lines only areas count, as thin colour there is ruling or a JPEG's fringes.
    marks = density[:, ndimage.minimum_filter(is_coloured, 3) | (on_lines & (darkest > _FAINTEST))]
    red, green, blue = marks / (np.abs(marks).max(axis=0) + _FAINTEST)
    plane = np.array([red - (green + blue) / 2, (green - blue) * 3**0.5 / 2])
    side = 4 * _BINS + 1
    across, down = ((plane + 2) * _BINS).round().astype(np.intp)
    counts = np.bincount(down * side + across, minlength=side**2).reshape(side, side)
    nearby = ndimage.gaussian_filter(counts * 2 * np.pi * _SPREAD**2, _SPREAD)
    is_peak = (nearby == ndimage.maximum_filter(nearby, 3)) & (nearby > _LEAST * on_lines.sum())
    return max(int(is_peak.sum()), 1)


def _drawing(
    image: Image.Image, coverage: Pixels, area: Crop, bounds: tuple[int, ...]
) -> tuple[Floats, Mask]:
    """(3, height, width) the pixels round the lines, and (height, width) where those run."""
    page = np.array(image.size * 2)
    near, far = (page * area).reshape(2, 2)
    origin, step = np.tile(near, 2), np.tile((far - near) / coverage.shape[::-1], 2)
    box = origin + step * bounds
    extent = max(box[2:] - box[:2])
    box = (box + _MARGIN * extent * np.array([-1, -1, 1, 1])).clip(0, page)
    size = np.ceil((box[2:] - box[:2]) * min(_SIZE / extent, 1)).astype(int).tolist()
    seen = image.resize(size, Image.Resampling.BOX, tuple(box))
    lines = Image.fromarray(coverage).crop(tuple((box - origin) / step))
    on_lines = np.asarray(lines.resize(size, Image.Resampling.BOX)) >= INK_LEVEL
    return np.array(seen.split(), np.float32), on_lines


def _density(pixels: Floats) -> Floats:
    """How much of each primary the marks absorb, which no tint of the paper or the light alters."""
    sample = pixels[:, ::4, ::4].reshape(3, -1)
    whiteness = sample.min(axis=0)
    paper = np.median(sample[:, whiteness >= np.median(whiteness)], axis=1)[:, None, None]
    if paper.max() < _DARK_PAPER:
        pixels, paper = 255 - pixels, 255 - paper
    return np.asarray(np.log((paper + _FLARE) / (pixels + _FLARE)))
