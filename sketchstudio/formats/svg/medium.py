"""What an SVG tells beside its strokes: their pens, its page, and the look of its fills."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

import numpy as np
from PIL import Image

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.svg.colours import WHITE, Colour, shows
from sketchstudio.formats.svg.erasing import let_through
from sketchstudio.formats.svg.geometry import bounds, extent
from sketchstudio.formats.svg.marks import Mark, points_of
from sketchstudio.formats.svg.raster import Raster
from sketchstudio.formats.svg.shapes import Pen
from sketchstudio.formats.svg.values import Box, length
from sketchstudio.sketch import medium
from sketchstudio.sketch.medium import UNKNOWN, Artwork, Medium, colour_name
from sketchstudio.sketch.pictures.files import encode

_PHYSICAL_UNITS = ("mm", "cm", "in", "pt", "pc", "q")
_MILLIMETRES_A_PIXEL = 25.4 / 96


def medium_of(
    root: Element, page: Box | None, pens: Sequence[Pen], paper: Colour, artwork: Artwork | None
) -> Medium:
    """`pens` has one for each stroke. A shape with no outline takes the colour of its fill."""
    named = {pen: _named(pen) for pen in set(pens)}
    width, millimetres = root.get("width", "").strip().lower(), None
    if page and page.width and width.endswith(_PHYSICAL_UNITS):
        millimetres = length(width, 0) * _MILLIMETRES_A_PIXEL / page.width
    found = Medium(
        tuple(named[pen] for pen in pens),
        page and medium.Box(*map(float, page)),
        None if paper == WHITE else colour_name(*paper),
        millimetres,
        artwork=artwork,
    )
    try:
        return found.checked(len(pens))
    except BadSketchError:  # absurd sizes, around strokes that are still good
        return UNKNOWN


def artwork_of(marks: list[Mark], paper: Colour) -> Artwork | None:
    """The marks as a viewer paints them. None if that would take too long."""
    points = points_of(marks)
    box, reach = bounds(points), min(max(mark.pen.width for mark in marks) / 2, extent(points))
    corners = np.array([box.corners[0] - reach * (1 + 1j), box.corners[2] + reach * (1 + 1j)])
    canvas, shape = Raster(corners, "RGB"), Raster(corners, "L")
    canvas.clear(paper.levels)
    try:
        for mark in marks:
            for colour, paint in ((mark.pen.fill, Raster.fill), (mark.pen.stroke, Raster.stroke)):
                if colour and colour.alpha == 1 and not mark.stencils:
                    paint(canvas, mark, colour.levels)
                elif colour:
                    shape.clear()
                    paint(shape, mark, round(255 * colour.alpha))
                    canvas.image.paste(colour.levels, mask=_within_stencils(shape, mark))
    except BadSketchError:
        return None
    near, far = canvas.on_page(np.array([0, complex(*canvas.image.size)])).tolist()
    paints = (paint for mark in marks for paint in mark.pen[:2] if paint and shows(paint, paper))
    return Artwork(
        encode(canvas.image),
        medium.Box(near.real, near.imag, (far - near).real, (far - near).imag),
        tuple(sorted({colour_name(*paint[:3]) for paint in paints})),
    )


def _within_stencils(shape: Raster, mark: Mark) -> Image.Image:
    if not mark.stencils:
        return shape.image
    opacity = np.array(shape.image)
    for stencil in mark.stencils:
        opacity = np.minimum(opacity, let_through(stencil, shape))
    return Image.fromarray(opacity)


def _named(pen: Pen) -> medium.Pen:
    paint = pen.stroke or pen.fill
    return medium.Pen(paint and colour_name(*paint), float(pen.width) if pen.stroke else None)
