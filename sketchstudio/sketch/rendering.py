"""The one way a sketch becomes what people see: its own pixels, or its strokes in their pens.

A plain drawing, black lines on white, comes as (height, width) coverage, for a theme's ink.
Any other comes as (height, width, 4) RGBA, on its own paper.
"""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFilter, ImageOps

from sketchstudio.arrays import Floats, Pixels
from sketchstudio.sketch.geometry import thinned
from sketchstudio.sketch.medium import Box
from sketchstudio.sketch.pictures.pixels import as_seen
from sketchstudio.sketch.sketch import Sketch

Rgba = tuple[int, int, int, int]

_MARGIN = 0.05  # of the drawing's size, to each side
_USUAL_PEN = 0.0064  # of the drawing's size, where the file gives no width
_GREY = 24  # the most that red, green and blue differ in what has no colour
_DARK, _WHITE = 110, 244
_FAINTEST = 32
_GRID, _SOLID = 48, 215  # cells across a drawing, and the coverage of 5 by 5 that are filled
_SMOOTH = Image.Resampling.LANCZOS


class Sheet:
    """Where a sketch's strokes lie, and in which pens: on their page, or else filling the frame."""

    def __init__(self, sketch: Sketch, *, on_page: bool = True) -> None:
        medium, points = sketch.medium, sketch.points.astype(np.float64)
        low, high = points.min(axis=0), points.max(axis=0)
        size = float((high - low).max()) or max(1, np.abs(points).max() / 1000)
        self.widths = [pen.width or _USUAL_PEN * size for pen in sketch.pens]
        reach = max(self.widths) / 2
        margin = max(_MARGIN * size, 1.2 * reach)
        corners = [low - margin, high + margin]
        if on_page and medium.page:  # a stroke may have left it
            corners = [low, high, *_corners(medium.page)]
        elif medium.artwork:
            corners += _corners(medium.artwork.box)
        low, high = np.min(corners, axis=0), np.max(corners, axis=0)
        self.frame = Box(*low.tolist(), *(high - low).tolist())
        """What is shown, in the sketch's units."""
        named = {pen.colour: _rgba(pen.colour or "#000000") for pen in set(medium.pens)}
        self.colours = [named.get(pen.colour, (0, 0, 0, 255)) for pen in sketch.pens]
        self.paper = _rgba(medium.paper or "#ffffff")
        inks = {*self.colours, *map(_rgba, medium.artwork.colours if medium.artwork else ())}
        self.is_plain = min(self.paper[:3]) >= _WHITE and all(
            max(ink[:3]) <= _DARK and max(ink[:3]) - min(ink[:3]) <= _GREY for ink in inks
        )

    def pixels(self, size: int) -> tuple[int, int]:
        """The frame's width and height, if the longer is `size`."""
        scale = size / max(self.frame[2:])
        return max(round(self.frame.width * scale), 1), max(round(self.frame.height * scale), 1)

    def drawn(self, strokes: Sequence[Floats], size: int, thinnest: float) -> Image.Image:
        """The sketch's strokes, or the first few, with no line under `thinnest` pixels wide."""
        fine = 2 if size > 300 else 4
        scale, (across, down) = fine * size / max(self.frame[2:]), self.pixels(size)
        mode, paper = ("L", 255) if self.is_plain else ("RGB", self.paper[:3])
        page = Image.new(mode, (fine * across, fine * down), paper)
        for stroke, width, (*rgb, alpha) in zip(strokes, self.widths, self.colours, strict=False):
            pen = round(np.clip(width * scale, fine * thinnest, fine * size))
            line = thinned((stroke - self.frame[:2]) * scale, max(fine / 2, pen / 8))
            colour = 0 if self.is_plain else tuple(rgb)
            if alpha == 255:
                draw_line(ImageDraw.Draw(page), line, pen, colour)
            else:  # through a mask, or it would darken where its pieces overlap
                corner = np.floor(line.min(axis=0)) - pen
                mask = Image.new("L", (line.max(axis=0) - corner + pen).astype(int).tolist())
                draw_line(ImageDraw.Draw(mask), line - corner, pen, alpha)
                page.paste(colour, tuple(corner.astype(int).tolist()), mask)
        return page.reduce(fine)


def render(sketch: Sketch, size: int, *, on_page: bool = True, thinnest: float = 1) -> Pixels:
    """The sketch as it was made, `size` pixels along its longer side.

    Without `on_page` it is a thumbnail: the bare page is left out, and a scan's lines are kept from
    fading. No stroke is under `thinnest` pixels.
    """
    if sketch.picture is not None and not sketch.medium.artwork:
        return _of_picture(as_seen(sketch.picture, sketch.crop, 2 * size), size, on_page)
    sheet = Sheet(sketch, on_page=on_page)
    if artwork := sketch.medium.artwork:
        scale = size / max(sheet.frame[2:])
        near, far = ((each - sheet.frame[:2]) * scale for each in _corners(artwork.box))
        extent = (far - near).round().clip(1, 2 * size).astype(int).tolist()
        image = Image.new("RGB", sheet.pixels(size), sheet.paper[:3])
        whole = as_seen(artwork.picture)
        placed = whole.resize(extent, _SMOOTH, reducing_gap=2)
        image.paste(placed, tuple(near.round().clip(-size, size).astype(int).tolist()))
        return _in_ink(_coverage(image), _coverage(whole)) if sheet.is_plain else _coloured(image)
    image = sheet.drawn(sketch.strokes, size, thinnest)
    return _coverage(image) if sheet.is_plain else _coloured(image)


def squared(rendered: Pixels) -> Pixels:
    """The same, in the middle of a clear square."""
    across, down = max(rendered.shape[:2]) - np.array(rendered.shape[1::-1])
    margins = [(down // 2, down - down // 2), (across // 2, across - across // 2), (0, 0)]
    return np.pad(rendered, margins[: rendered.ndim])


def on_white(rendered: Pixels) -> Image.Image:
    """The same as an opaque picture, for a file."""
    if rendered.ndim == 2:
        return Image.fromarray(255 - rendered)
    image = Image.fromarray(rendered)
    opaque = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    return opaque.convert("L" if (rendered[..., :1] == rendered[..., 1:3]).all() else "RGB")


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


def _of_picture(image: Image.Image, size: int, on_page: bool) -> Pixels:
    is_plain = _is_plain(image)
    if is_plain:
        image = Image.fromarray(_coverage(image))
        marks = image.point(lambda level: 255 * (level > _FAINTEST)).getbbox()
        if marks and not on_page:
            margin = math.ceil(_MARGIN * max(np.subtract(marks[2:], marks[:2])))
            image = image.crop(tuple(np.add(marks, [-margin, -margin, margin, margin]).tolist()))
    scale = size / max(image.size)
    fitted = [max(round(side * scale), 1) for side in image.size]
    if scale < 0.4 and not (is_plain or on_page):
        image = _thickened(image.resize([2 * side for side in fitted], _SMOOTH, reducing_gap=2))
    shown = image.resize(fitted, _SMOOTH, reducing_gap=2)
    return _in_ink(np.asarray(shown), np.asarray(image)) if is_plain else _coloured(shown)


def _is_plain(image: Image.Image) -> bool:
    """Whether it is dark lines on white, with no colour, paper or shading to lose."""
    levels = np.array((image if image.mode == "L" else image.convert("L")).histogram())
    marks = levels[: 255 - _FAINTEST].sum()
    if levels[_WHITE:].sum() < 0.7 * levels.sum() or levels[:_DARK].sum() <= 0.25 * marks:
        return False
    if image.mode == "L":
        return True
    red, green, blue = (np.asarray(band, np.int16) for band in image.reduce(2).split())
    tinted = np.maximum(np.abs(red - green), np.abs(green - blue)) > _GREY
    return bool(np.count_nonzero(tinted) <= 0.001 * marks)


def _thickened(image: Image.Image) -> Image.Image:
    """With marks a pixel wider, or a thumbnail of a scan would be a blank sheet."""
    pixels = np.array(image)
    stronger = np.minimum if np.median(pixels[::8, ::8]) > _DARK else np.maximum
    for view in (pixels, pixels.swapaxes(0, 1)):
        view[1:] = stronger(view[1:], view[:-1])
    return Image.fromarray(pixels)


def _in_ink(coverage: Pixels, full_size: Pixels) -> Pixels:
    """As coverage, unless an area is filled: a dark theme would turn black hair white."""
    shown = _strengthened(coverage)
    marks = Image.fromarray(full_size).crop(Image.fromarray(full_size > _FAINTEST).getbbox())
    if 4 * min(marks.size) > max(marks.size) >= _GRID:
        cells = ImageOps.expand(ImageOps.contain(marks, (_GRID, _GRID), Image.Resampling.BOX), 2)
        if np.asarray(cells.filter(ImageFilter.BoxBlur(2))).max() > _SOLID:
            return _coloured(Image.fromarray(255 - shown))
    return shown


def _strengthened(coverage: Pixels) -> Pixels:
    """Darkened, where shrinking has left the lines faint."""
    marks = coverage[coverage > _FAINTEST / 4]
    gain = 235 / np.quantile(marks, 0.8) if len(marks) else 1
    stronger: Pixels = (coverage * max(gain, 1.0)).clip(0, 255).astype(np.uint8)
    return stronger


def _coverage(image: Image.Image) -> Pixels:
    return np.asarray(ImageOps.invert(image.convert("L")))


def _coloured(image: Image.Image) -> Pixels:
    return np.asarray(image.convert("RGBA"))


def _corners(box: Box) -> list[Floats]:
    return [np.array(box[:2]), np.add(box[:2], box[2:])]


def _rgba(colour: str) -> Rgba:
    red, green, blue, alpha = (*ImageColor.getrgb(colour), 255)[:4]
    return red, green, blue, alpha
