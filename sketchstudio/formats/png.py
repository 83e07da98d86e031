"""Pictures: PNG, JPEG and their like are read, and PNG is written."""

import io
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw

from sketchstudio.arrays import Floats
from sketchstudio.errors import BadSketchError
from sketchstudio.formats.format import Format, Origin, by_folder
from sketchstudio.formats.limits import MAX_PICTURE_BYTES, read_at_most
from sketchstudio.formats.notices import located
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.geometry import fit_to_square
from sketchstudio.sketch.pictures.files import decode, encode, pages
from sketchstudio.sketch.pictures.lines import coverage, is_blank

_SIZE = 512
_DRAWING_SIZE = 472
_PEN_WIDTH = 3
_OVERSAMPLING = 4
_PNG_MAGIC = b"\x89PNG"
_PNG_MODES = ("1", "L", "LA", "P", "RGB", "RGBA", "I;16")


def to_png(sketch: Sketch) -> bytes:
    """Strokes drawn black on white, or a picture's own pixels."""
    if sketch.picture is None:
        return encode(_drawn(sketch))
    if sketch.picture.startswith(_PNG_MAGIC) and sketch.crop is None:
        return sketch.picture
    image = decode(sketch.picture, sketch.crop)
    if image.mode in ("I", "I;16B", "F"):  # deeper than PNG holds, and of no fixed range
        return encode(Image.fromarray(255 - coverage(sketch.picture, sketch.crop)))
    return encode(image if image.mode in _PNG_MODES else image.convert("RGB"))


def picture_sketch(picture: bytes) -> Sketch:
    if is_blank(picture):
        raise BadSketchError("the picture is blank")
    return Sketch(picture=picture)


def draw_line(
    pen: ImageDraw.ImageDraw, points: Floats, width: int, colour: int | tuple[int, ...]
) -> None:
    """Draw through (n, 2) points with round ends and corners."""
    pen.line(points.ravel().tolist(), colour, width)
    reach = (width - 1) / 2
    if reach < 1:
        pen.point(points.ravel().tolist(), colour)
        return
    for x, y in np.floor(points).tolist():
        pen.ellipse((x - reach, y - reach, x + reach, y + reach), colour)


def _drawn(sketch: Sketch) -> Image.Image:
    fitted = fit_to_square(sketch.points.astype(np.float64), _DRAWING_SIZE, _SIZE / 2)
    page = Image.new("L", (_SIZE * _OVERSAMPLING,) * 2, 255)
    pen = ImageDraw.Draw(page)
    for stroke in sketch.by_stroke(fitted * _OVERSAMPLING):
        draw_line(pen, stroke, _PEN_WIDTH * _OVERSAMPLING - 1, 0)
    return page.reduce(_OVERSAMPLING)


def _pages(stream: io.BufferedReader) -> Iterator[bytes]:
    return pages(read_at_most(stream, MAX_PICTURE_BYTES))


def _parse(picture: bytes, origin: Origin, row: int) -> Entry:
    if not row:
        return Entry(origin.name, picture_sketch(picture), origin.folder)
    with located(f"page {row + 1}"):
        return Entry(origin.row_name(row), picture_sketch(picture), origin.folder)


FORMAT = Format(_pages, _parse, by_folder, cost=12_000, max_bytes=MAX_PICTURE_BYTES)
