"""From an image file to where its ink lies, whatever the paper and the pen."""

import math
from functools import lru_cache

import numpy as np
from PIL import Image, ImageFilter

from sketchstudio.arrays import Mask, Pixels
from sketchstudio.sketch.pictures import INK_LEVEL, Crop
from sketchstudio.sketch.pictures.files import decode, eight_bit

_WORKING_SIZE = 1400  # larger pictures are reduced to this, which bounds the time they take
_ENOUGH_DETAIL = 450
_LIGHT = 160
_WHITE = 225
_DARK = 77
_WIDEST_PEN = 0.04  # of the picture's size


def coverage(picture: bytes, crop: Crop | None = None) -> Pixels:
    """(height, width) how much ink covers each pixel: 0 is bare paper, 255 full ink.

    Some of it is at `INK_LEVEL` or above. A tiny or large picture comes back at another size.
    A blank one counts as a dot: a collection may hold a page whose ruling once passed for ink.
    """
    cover = _coverage(picture, crop)
    return np.full((1, 1), 255, np.uint8) if cover is None else cover


def is_blank(picture: bytes, crop: Crop | None = None) -> bool:
    return _coverage(picture, crop) is None


def as_seen(picture: bytes, crop: Crop | None = None, at_least: int | None = None) -> Image.Image:
    """Upright, opaque, and in mode L or RGB."""
    return _opaque(eight_bit(decode(picture, crop, at_least)))


@lru_cache(maxsize=1)  # an import first checks a picture, then measures it
def _coverage(picture: bytes, crop: Crop | None) -> Pixels | None:
    image = as_seen(picture, crop, at_least=2 * _WORKING_SIZE)
    cover = _lifted(image)
    if cover.max() < INK_LEVEL:
        return None
    if _reduction(image) > 1:
        cover = _looked_at_closer(image, cover)
    cover.flags.writeable = False
    return cover


def _looked_at_closer(image: Image.Image, cover: Pixels) -> Pixels:
    """A small drawing on a big page lost its detail when the page was reduced."""
    rows, columns = np.nonzero(cover >= INK_LEVEL)
    box = [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]
    size = max(box[2] - box[0], box[3] - box[1])
    cropped_to_a_page = cover.shape[::-1] != image.reduce(_reduction(image)).size
    if size >= _ENOUGH_DETAIL or cropped_to_a_page:
        return cover
    margin = size // 4 + 8
    around = np.add(box, [-margin, -margin, margin, margin]) * _reduction(image)
    left, top, right, bottom = around.clip(0, image.size * 2).tolist()
    closer = _lifted(image.crop((left, top, right, bottom)))
    # Part of a frame cannot be told from a line, so what the whole page showed up stays out.
    near = Image.fromarray(cover).crop(
        tuple(math.ceil(side / _reduction(image)) for side in (left, top, right, bottom))
    )
    near = near.filter(ImageFilter.MaxFilter(5)).resize(closer.shape[::-1])
    closer = np.where(np.asarray(near) > 0, closer, 0)
    return closer if closer.max() >= INK_LEVEL else cover


def _opaque(image: Image.Image) -> Image.Image:
    """Laid on a backdrop that its ink shows against."""
    if image.mode != "RGBA":
        return image
    alpha = image.getchannel("A")
    levels = np.array(alpha.histogram())
    strongest = int(np.flatnonzero(levels)[-1])
    solid = alpha.point(lambda level: 255 * (2 * level > strongest))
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
    step = _reduction(image)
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


def _reduction(image: Image.Image) -> int:
    return math.ceil(max(image.size) / _WORKING_SIZE)


def _lifted(image: Image.Image) -> Pixels:
    from sketchstudio.sketch.pictures.paper import lift_ink  # scipy is slow to load

    if _reduction(image) > 1:
        image = image.reduce(_reduction(image))
    if image.mode == "L":
        return lift_ink(np.asarray(image)[None])
    bands = [np.asarray(band) for band in image.split()]
    is_grey = all(np.array_equal(bands[0], band) for band in bands[1:])
    return lift_ink(np.stack(bands[:1] if is_grey else bands))
