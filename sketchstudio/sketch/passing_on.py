"""A sketch as it leaves a collection: the pixels that the user sees, and nothing else."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PIL import ExifTags, Image

from sketchstudio.sketch.originals import stamped
from sketchstudio.sketch.pictures.files import decode, dimensions, eight_bit
from sketchstudio.sketch.sketch import Sketch

_PNG_MAGIC = b"\x89PNG\r\n\x1a\n"
_PNG_MODES = ("1", "L", "LA", "RGB", "RGBA", "I;16")  # a palette would keep cropped-off colours
_PNG_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND", b"sRGB", b"gAMA", b"cHRM", b"pHYs")
_JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd8\xff]")
# The two application segments that say how to read the colours, at lengths that hold no more.
_JPEG_COLOURS = (b"\xff\xe0\x00\x10JFIF\0", b"\xff\xee\x00\x0eAdobe")
_SCAN, _END, _COMMENT = 0xDA, 0xD9, 0xFE


def passed_on(sketch: Sketch, *, as_png: bool = False) -> Sketch:
    """The sketch with its picture upright, cropped and free of metadata. No pixel is altered.

    A picture becomes a PNG, except for a JPEG that needs neither turning nor cropping.
    """
    if sketch.picture is None:
        return sketch
    image = decode(sketch.picture, sketch.crop)
    picture = sketch.picture
    untold = None if sketch.has_strokes else sketch.medium.millimetres  # as for a PDF's page
    is_unfit = as_png and (untold or not picture.startswith(_PNG_MAGIC))
    if sketch.crop or is_unfit or not _shows_all(picture, image):
        picture = _as_png(image, dimensions(picture)[2] or untold)
    bare = b"".join(_png_parts(picture) if picture.startswith(_PNG_MAGIC) else _jpeg_parts(picture))
    if bare == sketch.picture and not sketch.crop and not (as_png and sketch.has_strokes):
        return sketch
    return replace(sketch, picture=stamped(bare, sketch), crop=None)


def _shows_all(picture: bytes, image: Image.Image) -> bool:
    """Whether dropping the file's metadata leaves just what is seen, the right way up."""
    if image.format not in ("PNG", "JPEG", "MPO"):
        return False
    file = Image.open(io.BytesIO(picture), formats=["PNG", "JPEG"])
    if image.format == "PNG" and getattr(file, "is_animated", False):
        return False
    if file.getexif().get(ExifTags.Base.Orientation, 1) != 1:
        return False
    if not image.has_transparency_data:
        return True
    pixels = np.asarray(image.convert("RGBA")).view(np.uint32)
    clear = pixels[np.asarray(image.convert("RGBA").getchannel("A")) == 0]
    return bool((clear == clear[:1]).all())


def _as_png(image: Image.Image, millimetres: float | None) -> bytes:
    if image.mode not in _PNG_MODES or "transparency" in image.info:
        image = eight_bit(image)
    if image.mode in ("LA", "RGBA"):  # what was rubbed out can keep its colour, unseen
        image = image.copy()
        image.paste(0, mask=image.getchannel("A").point(lambda alpha: 255 * (alpha == 0)))
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3, dpi=millimetres and (25.4 / millimetres,) * 2)
    return file.getvalue()


def _png_parts(file: bytes) -> Iterator[bytes]:
    yield _PNG_MAGIC
    at, kind = len(_PNG_MAGIC), b""
    while at < len(file) and kind != b"IEND":
        end, kind = at + 12 + int.from_bytes(file[at : at + 4]), file[at + 4 : at + 8]
        if kind in _PNG_CHUNKS:
            yield file[at:end]
        at = end


def _jpeg_parts(file: bytes) -> Iterator[bytes]:
    """Up to the first picture's end, after which phones append previews and videos."""
    yield file[:2]
    at, code = 2, 0
    while code != _END:
        marker = _JPEG_MARKER.search(file, at)
        start = marker.start() if marker else len(file)
        if code == _SCAN:
            yield file[at:start]
        code = file[start + 1] if marker else _END
        at = start + 2 + (0 if code == _END else int.from_bytes(file[start + 2 : start + 4]))
        is_metadata = code >> 4 == 0xE or code == _COMMENT
        if not is_metadata or file.startswith(_JPEG_COLOURS, start):
            yield file[start:at]
