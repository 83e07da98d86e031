"""A picture's own pixels, as a person sees them."""

import numpy as np
from PIL import Image, ImageChops

from sketchstudio.arrays import Mask
from sketchstudio.sketch.pictures import INK_LEVEL, Crop
from sketchstudio.sketch.pictures.files import decode, eight_bit

_SAMPLE_SIZE = 1400
_LIGHT = 160
_WHITE = 225
_DARK = 77
_WIDEST_PEN = 0.04  # of the picture's size


def as_seen(picture: bytes, crop: Crop | None = None, at_least: int | None = None) -> Image.Image:
    """The picture upright, cropped, opaque, and in mode L or RGB."""
    return _opaque(eight_bit(decode(picture, crop, at_least)))


def bounds_of(inked: Mask) -> tuple[int, int, int, int] | None:
    """Left, top, right and bottom of what is inked, as Pillow's slower `getbbox` gives them."""
    columns, rows = np.flatnonzero(inked.any(axis=0)), np.flatnonzero(inked.any(axis=1))
    if not len(rows):
        return None
    return int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1


def _opaque(image: Image.Image) -> Image.Image:
    """Laid on a backdrop that its ink shows against."""
    if image.mode != "RGBA":
        return image
    alpha = image.getchannel("A")
    if not (np.frombuffer(image.tobytes(), "<u4") << 8).any():  # a black pen, as canvases save
        return ImageChops.invert(alpha)
    levels = np.array(alpha.histogram())
    strongest = int(np.flatnonzero(levels)[-1])
    solid = Image.fromarray(np.asarray(alpha) > strongest // 2)
    greys = np.array(image.convert("L").histogram(solid))
    seen = np.cumsum(greys) / max(greys.sum(), 1)
    darkest, usual, lightest = np.searchsorted(seen, [0.002, 0.5, 0.998]).clip(0, 255)
    if lightest - darkest > INK_LEVEL and greys.sum() > 0.7 * levels.sum():
        backdrop = int(usual)  # it brings its own paper, and only the margins are clear
    elif darkest > _LIGHT or (lightest > _WHITE and _has_white_pen(image, solid)):
        backdrop = 0
    else:
        backdrop = 255
    page = Image.new("RGB", image.size, (backdrop,) * 3)
    page.paste(image, mask=alpha)
    return page


def _has_white_pen(image: Image.Image, solid: Image.Image) -> bool:
    """White lines that stand free beside coloured ones. Beside black, white was an eraser."""
    step = max(image.size) // _SAMPLE_SIZE + 1
    red, green, blue = (np.asarray(band)[::step, ::step] for band in image.split()[:3])
    painted = np.asarray(solid)[::step, ::step] > 0
    white = painted & (np.minimum(np.minimum(red, green), blue) > _WHITE)
    dark = painted & (np.maximum(np.maximum(red, green), blue) < _DARK)

    def contact(other: Mask) -> int:
        pairs = (white, other), (other, white), (white.T, other.T), (other.T, white.T)
        return sum(int(np.count_nonzero(one[1:] & next_[:-1])) for one, next_ in pairs)

    free = contact(~painted)
    return bool(
        dark.sum() < 0.05 * painted.sum()
        and free > 3 * contact(painted & ~white)
        and 2 * white.sum() < _WIDEST_PEN * max(white.shape) * free
    )
