"""From an image file to where its ink lies, whatever the paper and the pen."""

import io
import math
import warnings
from functools import lru_cache

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from sketchstudio.arrays import Pixels
from sketchstudio.errors import BadSketchError
from sketchstudio.sketch.sketch import Crop

MAX_PIXELS = 120_000_000
INK_LEVEL = 64
"""The least coverage that counts as ink."""

_KINDS = ["PNG", "JPEG", "BMP", "TIFF", "WEBP", "GIF"]
_WORKING_SIZE = 1400  # larger pictures are reduced to this, which bounds the time they take
_ENOUGH_DETAIL = 450
_LIGHT = 160

# Pillow warns from a size below our own limit.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def coverage(picture: bytes, crop: Crop | None = None) -> Pixels:
    """(height, width) how much ink covers each pixel: 0 is bare paper, 255 full ink.

    Some of it is at `INK_LEVEL` or above. A tiny or large picture comes back at another size.
    """
    return _coverage(picture, crop)


@lru_cache(maxsize=1)  # importing checks a picture and then measures it
def _coverage(picture: bytes, crop: Crop | None) -> Pixels:
    image = _opaque(_eight_bit(decode(picture, crop, at_least=2 * _WORKING_SIZE)))
    cover = _lifted(image)
    if cover.max() < INK_LEVEL:
        raise BadSketchError("the picture is blank")
    return cover if _reduction(image) == 1 else _looked_at_closer(image, cover)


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
    closer = _lifted(image.crop(tuple(around.clip(0, image.size * 2).tolist())))
    return closer if closer.max() >= INK_LEVEL else cover


def decode(picture: bytes, crop: Crop | None = None, at_least: int | None = None) -> Image.Image:
    """The picture, upright. A JPEG is quicker to decode if it need only be `at_least` so wide."""
    too_large = f"more than the limit of {MAX_PIXELS // 1_000_000} million pixels"
    try:
        image = Image.open(io.BytesIO(picture), formats=_KINDS)
        if image.width * image.height > MAX_PIXELS:
            raise BadSketchError(too_large)
        if at_least and crop is None:
            image.draft(None, (at_least, at_least))
        if image.format == "GIF":  # an animation is of the drawing being made
            image.seek(getattr(image, "n_frames", 1) - 1)
        image.load()
        ImageOps.exif_transpose(image, in_place=True)
    except BadSketchError:
        raise
    except Image.DecompressionBombError as error:
        raise BadSketchError(too_large) from error
    except UnidentifiedImageError as error:
        raise BadSketchError("not a picture") from error
    except Exception as error:  # each of Pillow's decoders fails in its own way
        raise BadSketchError(f"the picture is damaged or cut short: {error}") from error
    return image if crop is None else _cropped(image, crop)


def _cropped(image: Image.Image, crop: Crop) -> Image.Image:
    """To at least one pixel."""
    size = np.array(image.size)
    near = (size * crop[:2]).round().clip(0, size - 1)
    far = (size * crop[2:]).round().clip(near + 1, size)
    return image.crop((*near.tolist(), *far.tolist()))


def _eight_bit(image: Image.Image) -> Image.Image:
    """In mode L, RGB or RGBA."""
    if image.mode.startswith(("I", "F")):
        # Pillow would clip these at 255. Scanners fill 10, 12 or 16 bits, so go by the brightest.
        values = np.nan_to_num(np.array(image, np.float32), copy=False, posinf=0).clip(0)
        values *= 255 / max(values.max(), 1e-6)
        return Image.fromarray(values.round().astype(np.uint8))
    if image.has_transparency_data:
        return image.convert("RGBA")
    return image.convert("L" if image.mode in ("1", "L") else "RGB")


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
    else:
        backdrop = 0 if darkest > _LIGHT else 255
    page = Image.new("RGB", image.size, (backdrop,) * 3)
    page.paste(image, mask=alpha)
    return page


def _reduction(image: Image.Image) -> int:
    return math.ceil(max(image.size) / _WORKING_SIZE)


def _lifted(image: Image.Image) -> Pixels:
    from sketchstudio.sketch.paper import lift_ink  # here, as it imports this module

    bands = [np.asarray(band) for band in image.reduce(_reduction(image)).split()]
    is_grey = all(np.array_equal(bands[0], band) for band in bands[1:])
    return lift_ink(np.stack(bands[:1] if is_grey else bands))
