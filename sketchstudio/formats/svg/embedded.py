"""Pictures inside an SVG, laid on the page with whatever is drawn over and under them."""

import base64
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from PIL import Image, ImageChops, ImageDraw

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.svg.colours import Colour
from sketchstudio.formats.svg.geometry import Line, clip, contains, xy
from sketchstudio.formats.svg.marks import Mark
from sketchstudio.formats.svg.raster import SIZE, Raster
from sketchstudio.formats.svg.shapes import ImageElement
from sketchstudio.formats.svg.values import Affine, Box, fitted
from sketchstudio.sketch.pictures.files import decode, eight_bit, encode
from sketchstudio.sketch.pictures.lines import find_lines, is_blank

MAX_IMAGES = 100
_GUIDE = 0.5  # a picture fainter than this, under strokes, was there to be traced


class PlacedPicture(NamedTuple):
    order: int
    file: bytes
    image: Image.Image
    matrix: Affine
    """From the image's pixels to the page."""
    outline: Line
    is_whole: bool


def placed_pictures(
    images: list[ImageElement], notes: list[str], *, has_marks: bool
) -> list[PlacedPicture]:
    """The pictures that show something.

    Blank or ruled paper is left out, and the unreadable noted.
    """
    if len(images) > MAX_IMAGES:
        raise BadSketchError(f"more than the limit of {MAX_IMAGES} embedded pictures")
    opened = lru_cache(_opened)  # `use` may repeat one
    pictures = []
    for element in images:
        if has_marks and element.opacity < _GUIDE:
            continue
        try:
            if (found := opened(element.link, has_marks=has_marks)) and (
                picture := _placed(element, *found)
            ):
                pictures.append(picture)
        except BadSketchError as error:
            notes.append(f"left out a picture: {error}")
    return pictures


def composed(pictures: list[PlacedPicture], marks: list[Mark], paper: Colour) -> bytes:
    """One picture of it all. A lone upright picture is kept as it is."""
    first = pictures[0]
    a, b, c, d, *_ = first.matrix
    is_upright = a > 0 and abs(a - d) + abs(b) + abs(c) < 0.01 * a
    if len(pictures) == 1 and not marks and first.is_whole and is_upright:
        return first.file
    outlines = [picture.outline for picture in pictures]
    canvas = Raster(np.concatenate(outlines + [x for mark in marks for x in mark.lines]), "RGB")
    canvas.clear(paper.levels)
    layers: list[PlacedPicture | Mark] = [*pictures, *marks]
    for layer in sorted(layers, key=lambda layer: layer.order):
        if isinstance(layer, PlacedPicture):
            _paste(layer, canvas)
            continue
        if layer.pen.fill and layer.pen.fill.alpha > 0.5:
            canvas.fill(layer, layer.pen.fill.over(paper).levels)
        if layer.pen.stroke:
            canvas.stroke(layer, layer.pen.stroke.over(paper).levels)
    return encode(canvas.image)


def _opened(link: str, *, has_marks: bool) -> tuple[bytes, Image.Image, tuple[int, int]] | None:
    """The file, its pixels and their full size. None if it is blank, or a backdrop to marks."""
    header, _, content = link.strip().partition(",")
    if not header.startswith("data:"):
        raise BadSketchError("it is linked, not embedded")
    try:
        file = base64.b64decode(unquote(content) + "==")
    except ValueError as error:
        raise BadSketchError("it is not base64") from error
    if not find_lines(file) if has_marks else is_blank(file):
        return None
    image = eight_bit(decode(file))
    size = image.size
    image.thumbnail((SIZE, SIZE))
    return file, image.convert("RGBA"), size


def _placed(
    element: ImageElement, file: bytes, image: Image.Image, size: tuple[int, int]
) -> PlacedPicture | None:
    x, y, width, height = element.port
    scale = max(width / size[0], height / size[1]) or 1  # a missing side follows from the other
    port = Box(x, y, width or size[0] * scale, height or size[1] * scale)
    pixels = Box(0, 0, *image.size)
    matrix = element.matrix @ fitted(pixels, port, element.aspect)
    corners = np.array([matrix.apply(corner) for corner in [*pixels.corners, 0j]])
    if not np.isfinite(corners).all() or not 0 < matrix.scale < np.inf:
        return None
    regions = [*element.clips, tuple(map(element.matrix.apply, port.corners))]
    outlines = [corners]
    for region in regions:
        outlines = [piece for line in outlines for piece in clip(line, region, 0, filled=True)]
    inner = corners + 0.01 * (corners[:4].mean() - corners)
    is_whole = all(contains(region, inner) for region in regions)
    if not outlines:
        return None
    return PlacedPicture(element.order, file, image, matrix, outlines[0], is_whole)


def _paste(picture: PlacedPicture, canvas: Raster) -> None:
    origin, across, down = canvas.placed(np.array([picture.matrix.apply(z) for z in (0, 1, 1j)]))
    across, down = across - origin, down - origin
    forward = [[across.real, down.real, origin.real], [across.imag, down.imag, origin.imag]]
    backward = np.linalg.pinv([*forward, [0, 0, 1]])[:2].ravel().tolist()
    size = canvas.image.size
    layer = picture.image.transform(
        size, Image.Transform.AFFINE, backward, Image.Resampling.BICUBIC
    )
    window = Image.new("L", size)
    ImageDraw.Draw(window).polygon(xy(canvas.placed(picture.outline)).ravel().tolist(), 255)
    canvas.image.paste(layer, mask=ImageChops.multiply(layer.getchannel("A"), window))
