"""What only painting the marks can tell: which show on others, and which fills depict lines."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from sketchstudio.arrays import Ints, Mask
from sketchstudio.errors import BadSketchError
from sketchstudio.formats.png import draw_line, encode
from sketchstudio.formats.svg.geometry import Line, crossings, extent, xy
from sketchstudio.formats.svg.marks import Mark, shows
from sketchstudio.formats.svg.style import Colour

_SIZE = 1024
_BORDER = 24
_MAX_PAGES_FILLED = 2000
_WIDEST_LINE = 0.1 * _SIZE
_LEAST_ELONGATION = 4  # length over width; below it a fill is a blob or a dot
_LEAST_LINE_SHARE = 0.1  # of all that is drawn, for line-like fills to be worth a picture
_PEN_WIDTH = 5


class _Canvas:
    """A page on which each pixel holds the number of the mark last painted there, from 1."""

    def __init__(self, marks: Sequence[Mark]) -> None:
        points = np.concatenate([line for mark in marks for line in mark.lines])
        self._corner = complex(points.real.min(), points.imag.min())
        self._scale = _SIZE / (extent(points) or 1)
        far = xy(self.placed(points)).max(axis=0) + _BORDER
        self.image = Image.new("I", (int(far[0]), int(far[1])))
        self._pen = ImageDraw.Draw(self.image)
        self._filled = 0

    def placed(self, line: Line) -> Line:
        return (line - self._corner) * self._scale + complex(_BORDER, _BORDER)

    def stroke(self, mark: Mark, number: int, width: int) -> None:
        for line in mark.lines:
            draw_line(self._pen, xy(self.placed(line)), width, number)

    def fill(self, mark: Mark, number: int) -> None:
        """Pillow's own polygons know neither holes nor the non-zero rule."""
        rows, x, directions = crossings([self.placed(line) for line in mark.lines])
        if not len(rows):
            return
        columns = np.round(x).astype(np.intp)
        left, top = int(columns.min()), int(rows.min())
        winding = np.zeros((rows.max() - top + 1, columns.max() - left + 1), np.int16)
        self._filled += winding.size
        if self._filled > _MAX_PAGES_FILLED * _SIZE**2:
            raise BadSketchError(f"fills its page over {_MAX_PAGES_FILLED:,} times")
        np.add.at(winding, (rows - top, columns - left), directions.astype(np.int16))
        winding = winding.cumsum(axis=1, dtype=np.int16)
        inside = (winding & 1 if mark.pen.even_odd else winding) != 0
        self.image.paste(number, (left, top), Image.fromarray(inside))

    def share_painted(self, mark: Mark) -> float:
        """How much of a mark's outline lies on paint."""
        probes = np.concatenate([np.append(x, (x[1:] + x[:-1]) / 2) for x in mark.lines])
        points = xy(self.placed(probes[:: len(probes) // 64 + 1])).astype(int).tolist()
        return float(np.mean([bool(self.image.getpixel((x, y))) for x, y in points]))


def visible(marks: list[Mark], paper: Colour) -> list[Mark]:
    """The marks that show on the paper, or on a filled shape beneath them."""
    pens = {mark.pen for mark in marks}
    shown = {pen: shows(pen.stroke, paper) or shows(pen.fill, paper) for pen in pens}
    if all(shown.values()) or not any(shows(pen.fill, paper) for pen in shown):
        return [mark for mark in marks if shown[mark.pen]]
    canvas = _Canvas(marks)
    kept = []
    for mark in marks:
        if shown[mark.pen] or canvas.share_painted(mark) > 0.4:
            kept.append(mark)
        if shows(mark.pen.fill, paper):
            canvas.fill(mark, 1)
    return kept


def picture_of_lines(marks: list[Mark], paper: Colour) -> bytes | None:
    """A picture of the drawing, if its outlines would show each line twice.

    Figma, potrace and pressure pens write a line as a thin filled shape.
    """
    if not any(mark.pen.fill for mark in marks):
        return None
    candidates = _inked_fills(marks, paper)
    if not candidates.any():
        return None
    canvas = _Canvas(marks)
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
    canvas.image.paste(0, (0, 0, *canvas.image.size))
    for number, mark in enumerate(marks, 1):
        if mark.pen.fill and (mark.pen.fill.alpha > 0.5 or thin[number]):
            canvas.fill(mark, int(thin[number]))
        if thin[number]:
            canvas.stroke(mark, 1, 1)
        elif mark.pen.stroke or not outlined[number]:
            canvas.stroke(mark, 1, _PEN_WIDTH)
    return encode(Image.fromarray(np.asarray(canvas.image) == 0))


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
