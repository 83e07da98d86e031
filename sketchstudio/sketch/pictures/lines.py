"""A picture's lines, which are found once and then kept in the cache."""

import hashlib
import io
import json
import math
import zlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from sketchstudio.arrays import Pixels
from sketchstudio.locations import cache_folder
from sketchstudio.sketch.pictures import BITMAP_SIZE, CLEAN_UP_VERSION, INK_LEVEL, Crop
from sketchstudio.sketch.pictures.files import decode
from sketchstudio.sketch.pictures.pixels import as_seen

_WORKING_SIZE = 1400  # larger pictures are reduced to this, which bounds the time they take
_WHOLE: Crop = (0, 0, 1, 1)
_PATCHES = 16  # along each side of a page that may be blank
_PAINTED = 40  # grey levels between neighbouring patches, or between the tints of any two


class Lines(NamedTuple):
    coverage: Pixels
    """(height, width) at any scale: 0 is bare paper, and 255 a line."""
    box: tuple[float, ...]
    """Left, top, right and bottom of the coverage, in pixels of the picture as cropped."""
    colours: int
    """How many the drawing uses, counted here so that the picture is decoded only once."""


def coverage(picture: bytes, crop: Crop | None = None, *, of_strokes: bool = False) -> Pixels:
    """The coverage of a picture's lines. With none it is a dot, so that ink is never empty.

    The black-and-white picture that stands for a vector drawing's fills is lines already.
    """
    if of_strokes and (image := decode(picture)).mode == "1":
        return np.invert(np.asarray(image.convert("L"), np.uint8))
    lines = find_lines(picture, crop)
    return np.full((1, 1), 255, np.uint8) if lines is None else lines.coverage


def is_blank(picture: bytes, crop: Crop | None = None) -> bool:
    """Whether the picture has neither lines nor areas of colour."""
    if find_lines(picture, crop):
        return False
    small = as_seen(picture, crop, _WORKING_SIZE).convert("RGB").resize((16 * _PATCHES,) * 2)
    patches = np.median(np.asarray(small).reshape(_PATCHES, 16, _PATCHES, 16, 3), axis=(1, 3))
    inner = patches[1:-1, 1:-1]  # a scanner leaves dark edges
    steps = (np.abs(view[2:] - view[:-2]).max() for view in (inner, inner.swapaxes(0, 1)))
    tints = inner - inner.mean(axis=2, keepdims=True)
    return bool(max(*steps, np.ptp(tints, axis=(0, 1)).max()) < _PAINTED)


def find_lines(picture: bytes, crop: Crop | None = None) -> Lines | None:
    """The lines of a picture's drawing, without paper, print or colouring. None if it has none."""
    lines = _lines(picture, crop)
    return lines if lines.coverage.max() >= INK_LEVEL else None


@lru_cache(maxsize=1)  # an import first checks a picture, then measures it
def _lines(picture: bytes, crop: Crop | None) -> Lines:
    if not (lines := _kept(picture, crop)):
        lines = _found(picture, crop)
        if max(lines.box) > BITMAP_SIZE:  # tiny bitmaps are quick, and come by the million
            _keep(lines, picture, crop)
    lines.coverage.flags.writeable = False
    return lines


def _found(picture: bytes, crop: Crop | None) -> Lines:
    from sketchstudio.sketch.pictures.colours import count_colours  # scipy is slow to load
    from sketchstudio.sketch.pictures.two_tone import two_tone_lines

    image = as_seen(picture, crop, _WORKING_SIZE + 1)
    page = _reduced(image)
    plain = two_tone_lines(page)
    if plain is None:
        cover, area = _by_network(image, page)
    elif page is image:
        # Only a tiny bitmap can be plain and yet have several pens.
        colours = count_colours(image, plain, _WHOLE) if max(image.size) <= BITMAP_SIZE else 1
        return Lines(plain, (0, 0, *image.size), colours)
    else:
        cover, area = _in_full_detail(image, plain)
    # A large JPEG was decoded at a fraction of its size.
    is_jpeg = crop is None and picture.startswith(b"\xff\xd8")
    scale = max(Image.open(io.BytesIO(picture)).size) / max(image.size) if is_jpeg else 1
    box = tuple((scale * np.multiply(area, image.size * 2)).tolist())
    return Lines(cover, box, count_colours(page, cover, area) if plain is None else 1)


def _reduced(image: Image.Image) -> Image.Image:
    reduction = math.ceil(max(image.size) / _WORKING_SIZE)
    return image.reduce(reduction) if reduction > 1 else image


def _by_network(image: Image.Image, page: Image.Image) -> tuple[Pixels, Crop]:
    from sketchstudio.sketch.pictures.network import network_lines
    from sketchstudio.sketch.pictures.scans import scanned_paper, shows_through, without_print

    paper = scanned_paper(page)
    if paper is None:
        return network_lines(image, page)
    inside = without_print(image, page, paper)
    cover, area = network_lines(inside, page if inside is image else _reduced(inside))
    return cover * (not shows_through(page, area, cover)), area


def _in_full_detail(image: Image.Image, reduced: Pixels) -> tuple[Pixels, Crop]:
    """A small drawing on a large page lost its detail when the page was reduced."""
    from sketchstudio.sketch.pictures.two_tone import two_tone_coverage

    found = Image.fromarray(reduced)
    bounds = found.getbbox()
    if bounds is None or max(np.subtract(bounds[2:], bounds[:2])) >= _WORKING_SIZE / 3:
        return reduced, _WHOLE
    box = np.add(bounds, [-4, -4, 4, 4]).clip(0, found.size * 2)
    area = box / (found.size * 2)
    closer = two_tone_coverage(image.crop(tuple((area * (image.size * 2)).tolist())))
    if closer is None:
        return reduced, _WHOLE
    # What the whole page showed to be a frame stays out.
    near = found.crop(tuple(box.tolist())).resize(closer.shape[::-1], Image.Resampling.BILINEAR)
    return closer * (np.asarray(near) > 0), tuple(area.tolist())


def _cache_file(picture: bytes, crop: Crop | None) -> Path:
    key = hashlib.blake2b(picture, digest_size=16)
    key.update(np.array(crop or _WHOLE, "<f8").tobytes())
    return cache_folder(f"lines{CLEAN_UP_VERSION}") / key.hexdigest()


def _kept(picture: bytes, crop: Crop | None) -> Lines | None:
    with suppress(OSError, zlib.error):  # none yet, or damaged
        stored = zlib.decompress(_cache_file(picture, crop).read_bytes())
        header, _, pixels = stored.partition(b"\n")
        shape, box, colours = json.loads(header)
        return Lines(np.frombuffer(pixels, np.uint8).reshape(shape), tuple(box), colours)
    return None


def _keep(lines: Lines, picture: bytes, crop: Crop | None) -> None:
    """zlib's checksum tells a partly written file, so the write need not be atomic."""
    header = json.dumps([lines.coverage.shape, lines.box, lines.colours]).encode()
    packer = zlib.compressobj(1, strategy=zlib.Z_RLE)  # mostly runs of bare paper
    stored = packer.compress(header + b"\n" + lines.coverage.tobytes()) + packer.flush()
    with suppress(OSError):
        _cache_file(picture, crop).write_bytes(stored)
