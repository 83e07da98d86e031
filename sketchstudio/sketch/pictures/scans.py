"""What only a scan's own pixels can tell, as the network sees too few of them."""

import numpy as np
from PIL import Image
from scipy import ndimage

from sketchstudio.arrays import Pixels
from sketchstudio.sketch.pictures import Crop
from sketchstudio.sketch.pictures.frame import without_frame
from sketchstudio.sketch.pictures.ruling import without_ruling

_GRAIN = 8  # grey levels by which scanned paper varies
_DIMMEST_PAPER = 215
_PROFILE = 10  # pixels to each side of a line
_THROUGH = 42  # grey levels: the darkest that a line on the back of the sheet shows
_SOFT = 16  # grey levels: its steepest step from one pixel to the next


def scanned_paper(page: Image.Image) -> tuple[int, ...] | None:
    """The paper's colour, if it is as light and even as a scanner makes it."""
    sample = np.atleast_3d(np.asarray(page.resize((48, 48), Image.Resampling.NEAREST)))
    paper = np.median(sample, axis=(0, 1))
    is_even = np.mean(np.abs(sample - paper).max(axis=2) <= _GRAIN) > 0.65
    return tuple(paper.astype(int).tolist()) if is_even and paper.min() >= _DIMMEST_PAPER else None


def without_print(image: Image.Image, page: Image.Image, paper: tuple[int, ...]) -> Image.Image:
    """The image with ruling, a frame and the writing around that painted out, or as it was.

    `page` is a reduced copy.
    """
    level = np.uint8(min(paper) - _GRAIN)
    darkness = level - np.minimum.reduce([np.asarray(band) for band in page.split()]).clip(0, level)
    inside = without_frame(without_ruling(darkness), scanned=True)
    if inside is darkness:
        return image
    gone = ndimage.maximum_filter(inside != darkness, 3) & (inside == 0)
    clean = image.copy()
    clean.paste(paper, mask=Image.fromarray(gone).resize(image.size))
    return clean


def shows_through(page: Image.Image, area: Crop, coverage: Pixels) -> bool:
    """Whether the lines in this area are on the back of the sheet: faint, and blurred by it."""
    on_lines = np.argwhere(coverage)
    if not len(on_lines):
        return False
    left, top, right, bottom = np.multiply(area, page.size * 2)
    shares = on_lines[:: len(on_lines) // 200 + 1] / coverage.shape
    rows, columns = (
        (shares * (bottom - top, right - left) + (top, left)).astype(np.intp).T[..., None]
    )
    reach = np.arange(-_PROFILE, _PROFILE + 1)
    down, across = (
        (rows + reach).clip(0, page.height - 1),
        (columns + reach).clip(0, page.width - 1),
    )
    pixels = np.atleast_3d(np.asarray(page))
    profiles = np.stack([pixels[down, columns], pixels[rows, across]]).astype(np.int16)
    contrast = np.ptp(profiles, axis=2).max(axis=(0, 2))
    steepness = np.abs(np.diff(profiles, axis=2)).max(axis=(0, 2, 3))
    return bool(np.quantile(contrast, 0.8) < _THROUGH and np.quantile(steepness, 0.8) < _SOFT)
