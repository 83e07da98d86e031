"""Pictures: PNG, JPEG and their like are read, and PNG is written."""

import io
from collections.abc import Iterator

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.format import Format, Origin, by_folder
from sketchstudio.formats.limits import MAX_PICTURE_BYTES, read_at_most
from sketchstudio.formats.notices import located
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.pictures.files import encode, pages
from sketchstudio.sketch.pictures.lines import is_blank
from sketchstudio.sketch.rendering import on_white, render, squared

_SIZE = 512
_THINNEST = 1.5


def to_png(sketch: Sketch) -> bytes:
    """The sketch as people see it, 512 pixels long: on its page, or else on a square."""
    shown = render(sketch, _SIZE, thinnest=_THINNEST)
    return encode(on_white(shown if sketch.medium.page or sketch.medium.paper else squared(shown)))


def to_square_png(sketch: Sketch, size: int) -> bytes:
    """The sketch filling a square of this side, without its bare page."""
    return encode(on_white(squared(render(sketch, size, on_page=False, thinnest=_THINNEST))))


def picture_sketch(picture: bytes) -> Sketch:
    if is_blank(picture):
        raise BadSketchError("the picture is blank")
    return Sketch(picture=picture)


def _pages(stream: io.BufferedReader) -> Iterator[bytes]:
    return pages(read_at_most(stream, MAX_PICTURE_BYTES))


def _parse(picture: bytes, origin: Origin, row: int) -> Entry:
    if not row:
        return Entry(origin.name, picture_sketch(picture), origin.folder)
    with located(f"page {row + 1}"):
        return Entry(origin.row_name(row), picture_sketch(picture), origin.folder)


FORMAT = Format(_pages, _parse, by_folder, cost=12_000, max_bytes=MAX_PICTURE_BYTES)
