"""What only painting the marks can tell: which show on others, and which fills depict lines."""

import numpy as np
from PIL import Image

from sketchstudio.arrays import Ints, Mask
from sketchstudio.formats.svg.colours import Colour, shows
from sketchstudio.formats.svg.erasing import Cover
from sketchstudio.formats.svg.geometry import xy
from sketchstudio.formats.svg.marks import Mark, points_of
from sketchstudio.formats.svg.raster import SIZE, Raster
from sketchstudio.sketch.pictures.files import encode

_WIDEST_LINE = 0.1 * SIZE
_LEAST_ELONGATION = 4  # length over width; below it a fill is a blob or a dot
_LEAST_LINE_SHARE = 0.1  # of all that is drawn, for line-like fills to be worth a picture
_PEN_WIDTH = 5


def visible(marks: list[Mark], paper: Colour) -> list[Mark]:
    """The marks that show on the paper, or on a filled shape beneath them."""
    pens = {mark.pen for mark in marks}
    shown = {pen: shows(pen.stroke, paper) or shows(pen.fill, paper) for pen in pens}
    if all(shown.values()) or not any(shows(pen.fill, paper) for pen in shown):
        return [mark for mark in marks if shown[mark.pen]]
    canvas = Raster(points_of(marks))
    kept = []
    for mark in marks:
        if shown[mark.pen] or _share_painted(canvas, mark) > 0.4:
            kept.append(mark)
        if shows(mark.pen.fill, paper):
            canvas.fill(mark, 1)
    return kept


def picture_of_lines(marks: list[Mark], paper: Colour, cover: Cover) -> bytes | None:
    """A picture of the drawing, if its outlines would show each line twice.

    Figma, potrace and pressure pens write a line as a thin filled shape.
    """
    if not any(mark.pen.fill for mark in marks):
        return None
    candidates = _inked_fills(marks, paper)
    if not candidates.any():
        return None
    canvas = Raster(points_of(marks))
    for number, mark in enumerate(marks, 1):
        if mark.pen.fill and (mark.pen.fill.alpha > 0.5 or candidates[number]):
            canvas.fill(mark, number)
        canvas.stroke(mark, number, 1)  # keeps fills that are thinner than a pixel
    owners = np.asarray(canvas.image)
    areas = np.bincount(owners.ravel(), minlength=len(candidates))
    sides, beside = _neighbours(owners)
    lengths = np.bincount(sides, minlength=len(candidates)) / 2
    widths = areas / np.maximum(lengths, 1)
    thin = candidates & (widths < _WIDEST_LINE)
    line_like = thin & (lengths > _LEAST_ELONGATION * widths)
    if lengths[line_like].sum() <= _LEAST_LINE_SHARE * lengths[1:].sum():
        return None

    # Colour that fills in between the lines has them for its outline already.
    outlined = np.bincount(sides[thin[beside]], minlength=len(candidates)) >= lengths
    canvas.clear()
    for number, mark in enumerate(marks, 1):
        if mark.pen.fill and (mark.pen.fill.alpha > 0.5 or thin[number]):
            canvas.fill(mark, number if thin[number] else 0)
        if thin[number]:
            canvas.stroke(mark, number, 1)
        elif mark.pen.stroke or not outlined[number]:
            canvas.stroke(mark, number, _PEN_WIDTH)
    owners = np.asarray(canvas.image)
    bare = owners == 0
    if cover:
        rows, columns = np.nonzero(owners)
        orders = np.array([mark.order for mark in marks])[owners[rows, columns] - 1]
        points = canvas.on_page(columns + 0.5 + 1j * (rows + 0.5))
        bare[rows, columns] = cover.hides(points, orders, 5 / canvas.scale)
    return None if bare.all() else encode(Image.fromarray(bare))


def _share_painted(canvas: Raster, mark: Mark) -> float:
    """How much of a mark's outline lies on paint."""
    probes = np.concatenate([np.append(x, (x[1:] + x[:-1]) / 2) for x in mark.lines])
    points = xy(canvas.placed(probes[:: len(probes) // 64 + 1])).astype(int).tolist()
    return float(np.mean([bool(canvas.image.getpixel((x, y))) for x, y in points]))


def _inked_fills(marks: list[Mark], paper: Colour) -> Mask:
    """By mark number, the fills strong enough to be ink and not edged in another colour."""
    strongest = max(paint.contrast(paper) for mark in marks for paint in mark.pen[:2] if paint)
    return np.array(
        [False]
        + [
            fill is not None and fill.contrast(paper) >= 0.6 * strongest and not shows(stroke, fill)
            for stroke, fill, *_ in (mark.pen for mark in marks)
        ]
    )


def _neighbours(owners: Ints) -> tuple[Ints, Ints]:
    """The owners on the two sides of every pixel edge where they differ, both ways round."""
    across, down = owners[:, 1:] != owners[:, :-1], owners[1:] != owners[:-1]
    one = np.concatenate([owners[:, 1:][across], owners[1:][down]])
    other = np.concatenate([owners[:, :-1][across], owners[:-1][down]])
    return np.concatenate([one, other]), np.concatenate([other, one])
