"""Pictures: PNG, JPEG and their like are read, and PNG is written."""

import io
from collections.abc import Iterator
from contextlib import nullcontext

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.format import Format, Origin, by_folder
from sketchstudio.formats.limits import MAX_PICTURE_BYTES, read_at_most
from sketchstudio.formats.notices import located
from sketchstudio.sketch import Entry, Medium, Sketch
from sketchstudio.sketch.pictures.files import Page, encode, pages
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


def picture_sketch(picture: bytes, millimetres: float | None = None) -> Sketch:
    if is_blank(picture):
        raise BadSketchError("the picture is blank")
    return Sketch(picture=picture, medium=Medium(millimetres=millimetres))


def _pages(stream: io.BufferedReader) -> Iterator[Page]:
    return pages(read_at_most(stream, MAX_PICTURE_BYTES))


def _parse(page: Page, origin: Origin, row: int) -> Entry:
    with located(f"page {row + 1}") if row else nullcontext():
        sketch = picture_sketch(page.picture, page.millimetres)
    return Entry(origin.row_name(row) if row else origin.name, sketch, origin.folder)


FORMAT = Format(_pages, _parse, by_folder, cost=12_000, max_bytes=MAX_PICTURE_BYTES)
