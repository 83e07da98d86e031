"""Sketches made ready to paint: their lines at any moment, and pictures of their order or parts."""

import numpy as np
from PIL import Image
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPolygonF, QTransform

from sketchstudio.arrays import Floats
from sketchstudio.collection import PartList
from sketchstudio.figures.drawing.colours import COLOURS, blend, order_colour, series
from sketchstudio.figures.drawing.painting import (
    draw_direction,
    draw_line,
    ink_image,
    painting,
    polygon,
)
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.geometry import thinned, travelled
from sketchstudio.sketch.ink import DRAWING_SIZE, INK_SIZE, fit
from sketchstudio.sketch.parts import Piece, pieces_of
from sketchstudio.sketch.rendering import Sheet
from sketchstudio.sketch.timeline import Timeline

HEAT = QColor(240, 140, 26, 200)
SMALLEST_LOSS = 0.02
"""Of probability. Colour scales end no lower, so that noise stays pale."""
_FINEST_STEP = 0.4  # ink pixels


class Tracing:
    """A sketch's strokes fitted to the ink's square, ready to paint as they stood at any moment."""

    def __init__(self, sketch: Sketch, *, on_page: bool = True) -> None:
        self.timeline = Timeline(sketch)
        self.strokes = sketch.by_stroke(fit(sketch.points.astype(np.float64)))
        self.lines = [polygon(thinned(stroke, _FINEST_STEP)) for stroke in self.strokes]
        self.sheet = Sheet(sketch, on_page=on_page)
        self.has_page = on_page and sketch.medium.page is not None
        low, high = sketch.points.min(axis=0).astype(float), sketch.points.max(axis=0)
        self._unit = float((high - low).max() or 1) / DRAWING_SIZE
        self._origin = sketch.points[0] - self.strokes[0][0] * self._unit

    def onto(self, page: QRectF) -> QTransform:
        """The transform from the ink's coordinates to a rectangle for the sheet's frame."""
        frame = self.sheet.frame
        scale = page.width() / frame.width
        x, y = ((self._origin - frame[:2]) * scale).tolist()
        return QTransform(scale * self._unit, 0, 0, scale * self._unit, page.x() + x, page.y() + y)

    def lines_at(self, moment: float) -> list[QPolygonF]:
        finished = self.timeline.finished_by(moment)
        under_way = self.timeline.drawn_at(moment, self.strokes)[finished:]
        return self.lines[:finished] + [
            polygon(thinned(stroke, _FINEST_STEP)) for stroke in under_way
        ]


def ink_square(square: QRectF) -> QTransform:
    """The transform from the ink's coordinates to a square on screen."""
    scale = square.width() / INK_SIZE
    return QTransform(scale, 0, 0, scale, square.x(), square.y())


def direction_image(sketch: Sketch, size: int, rgb: int) -> QImage:
    """Strokes from blue to orange, with the start and the direction of the first in this colour."""
    image = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    to_image, width = ink_square(QRectF(image.rect())), max(size / 70, 1.1)
    tracing = Tracing(sketch)
    # Only its opening, or on a closed stroke the arrowhead would lie under the dot.
    first = tracing.strokes[0]
    along = travelled(first)
    stops = np.linspace(0, min(along[-1], 0.35 * INK_SIZE), 12)
    opening = to_image.map(polygon(np.array([np.interp(stops, along, x) for x in first.T]).T))
    with painting(image) as painter:
        for index, line in enumerate(tracing.lines):
            colour = order_colour(index / max(len(tracing.lines) - 1, 1))
            draw_line(painter, to_image.map(line), colour, width)
        draw_line(painter, opening, QColor(rgb), width)
        draw_direction(painter, opening, QColor(rgb), 2.6 * width)
    return image


def part_colour(name: str | None, listed: PartList) -> QColor:
    """A part's colour, by its place in its category's list. What has no name is grey."""
    if not (name and name in listed):
        return COLOURS.faint
    is_dark = COLOURS.surface.lightnessF() < 0.5
    return blend(series(listed.index(name)), COLOURS.ink, 0.2 if is_dark else 0)


def piece_line(piece: Piece, tracing: Tracing) -> QPolygonF:
    if piece.is_whole:
        return tracing.lines[piece.stroke]
    return polygon(thinned(piece.points(tracing.strokes), _FINEST_STEP))


def parts_image(entry: Entry, listed: PartList, size: int) -> QImage:
    image = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    to_image, tracing = ink_square(QRectF(image.rect())), Tracing(entry.sketch)
    with painting(image) as painter:
        for piece, name in pieces_of(entry.parts, len(tracing.lines)).items():
            line = to_image.map(piece_line(piece, tracing))
            draw_line(painter, line, part_colour(name, listed), max(size / 55, 1.4))
    return image


def heat_image(loss: Floats) -> QImage:
    """An occlusion map, smoothed, to lay under the ink."""
    share = (loss / max(loss.max(), SMALLEST_LOSS)).clip(0, 1).astype(np.float32)
    smooth = Image.fromarray(share).resize((INK_SIZE, INK_SIZE), Image.Resampling.BICUBIC)
    rim = np.interp(np.arange(INK_SIZE), (0, 12, INK_SIZE - 13, INK_SIZE - 1), (0, 1, 1, 0))
    glow = np.asarray(smooth).clip(0, 1) * np.outer(rim, rim)
    return ink_image((glow * HEAT.alpha()).astype(np.uint8), HEAT.rgb())
