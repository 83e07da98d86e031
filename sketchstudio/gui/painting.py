"""Drawing sketches and text with a QPainter."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from PIL import Image
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPaintDevice, QPainter, QPen, QPolygonF, QTransform

from sketchstudio.arrays import Floats, Pixels
from sketchstudio.collection import PartList
from sketchstudio.gui.theme import COLOURS, blend, faded, order_colour, series
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.geometry import travelled
from sketchstudio.sketch.ink import INK_SIZE, fit
from sketchstudio.sketch.parts import Piece, pieces_of
from sketchstudio.sketch.timeline import Timeline

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
HEAT = QColor(240, 140, 26, 200)
SMALLEST_LOSS = 0.02
"""Of probability. Colour scales end no lower, so that noise stays pale."""
_KEEP_SHAPE = Qt.AspectRatioMode.KeepAspectRatio
_FINEST_STEP = 0.4  # ink pixels


class Tracing:
    """A sketch's strokes fitted to the ink's square, ready to paint as they stood at any moment."""

    def __init__(self, sketch: Sketch) -> None:
        self.timeline = Timeline(sketch)
        self.strokes = sketch.by_stroke(fit(sketch.points.astype(np.float64)))
        self.lines = [polygon(_thinned(stroke)) for stroke in self.strokes]

    def lines_at(self, moment: float) -> list[QPolygonF]:
        finished = self.timeline.finished_by(moment)
        under_way = self.timeline.drawn_at(moment, self.strokes)[finished:]
        return self.lines[:finished] + [polygon(_thinned(stroke)) for stroke in under_way]


@contextmanager
def painting(device: QPaintDevice) -> Iterator[QPainter]:
    with QPainter(device) as painter:
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        yield painter


def ink_square(square: QRectF) -> QTransform:
    """From the ink's coordinates to a square on screen."""
    scale = square.width() / INK_SIZE
    return QTransform(scale, 0, 0, scale, square.x(), square.y())


def centred_square(area: QRectF, margin: float = 0) -> QRectF:
    side = min(area.width(), area.height()) - 2 * margin
    return QRectF(area.center().x() - side / 2, area.center().y() - side / 2, side, side)


def polygon(points: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


def round_pen(colour: QColor, width: float) -> QPen:
    return QPen(colour, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)


def draw_line(painter: QPainter, line: QPolygonF, colour: QColor, width: float) -> None:
    painter.setPen(round_pen(colour, width))
    painter.drawPoint(line.first())  # a tap has no length
    painter.drawPolyline(line)


def draw_card(
    painter: QPainter, area: QRectF, fill: QColor = COLOURS.surface, edge: QColor | None = None
) -> None:
    painter.setPen(QPen(edge, 1) if edge else Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)


def draw_dot(painter: QPainter, centre: QPointF, radius: float, colour: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawEllipse(centre, radius, radius)


def draw_direction(painter: QPainter, line: QPolygonF, colour: QColor, size: float = 4) -> None:
    """A dot where the pen came down, and an arrowhead where it is or lifted."""
    draw_dot(painter, line.first(), 0.85 * size, colour)
    tip = line.last()
    behind = (tip - line.at(i) for i in reversed(range(line.size())))
    if step := next((step for step in behind if step.manhattanLength() > 2.2 * size), None):
        along = step / np.hypot(step.x(), step.y()) * size
        across, base = QPointF(-along.y(), along.x()), tip - along * 1.25
        painter.drawPolygon(QPolygonF([tip + along, base + across, base - across]))


def draw_lasso(painter: QPainter, points: Sequence[tuple[float, float]]) -> None:
    if points:
        painter.setPen(QPen(COLOURS.accent, 1.5, Qt.PenStyle.DashLine))
        painter.setBrush(faded(COLOURS.accent, 0.12))
        painter.drawPolygon(polygon(np.array(points)))


def draw_text(
    painter: QPainter,
    area: QRectF,
    text: str,
    align: Qt.AlignmentFlag = LEFT,
    colour: QColor = COLOURS.text,
) -> None:
    """On one line, shortened to fit."""
    painter.setPen(colour)
    fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
    painter.drawText(area, align, fitted)


def draw_hint(painter: QPainter, area: QRectF, text: str) -> None:
    painter.setPen(COLOURS.muted)
    painter.drawText(area.adjusted(16, 0, -16, 0), CENTRE | Qt.TextFlag.TextWordWrap, text)


def use_small_font(painter: QPainter) -> None:
    font = painter.font()
    font.setPixelSize(11)
    painter.setFont(font)


def ink_image(coverage: Pixels, rgb: int) -> QImage:
    """One colour, as opaque at each pixel as the coverage says."""
    pixels = (coverage.astype(np.uint32) << 24) | np.uint32(rgb & 0xFFFFFF)
    height, width = coverage.shape
    image = QImage(pixels.tobytes(), width, height, 4 * width, QImage.Format.Format_ARGB32)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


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
    """By its place in its category's list. What has no name is grey."""
    if not (name and name in listed):
        return COLOURS.faint
    is_dark = COLOURS.surface.lightnessF() < 0.5
    return blend(series(listed.index(name)), COLOURS.ink, 0.2 if is_dark else 0)


def piece_line(piece: Piece, tracing: Tracing) -> QPolygonF:
    if piece.is_whole:
        return tracing.lines[piece.stroke]
    return polygon(_thinned(piece.points(tracing.strokes)))


def parts_image(entry: Entry, listed: PartList, size: int) -> QImage:
    image = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    to_image, tracing = ink_square(QRectF(image.rect())), Tracing(entry.sketch)
    with painting(image) as painter:
        for piece, name in pieces_of(entry.parts, len(tracing.lines)).items():
            line = to_image.map(piece_line(piece, tracing))
            draw_line(painter, line, part_colour(name, listed), max(size / 55, 1.4))
    return image


def draw_picture(painter: QPainter, area: QRectF, coverage: Pixels) -> None:
    """In the ink's colour, as large as fits, centred."""
    image = ink_image(coverage, COLOURS.ink.rgb())
    target = QRectF(QPointF(), QSizeF(image.size()).scaled(area.size(), _KEEP_SHAPE))
    target.moveCenter(area.center())
    pixels = (target.size() * painter.deviceTransform().m11()).toSize()
    # The painter's own scaling drops thin lines when it shrinks.
    smooth = image.scaled(pixels, _KEEP_SHAPE, Qt.TransformationMode.SmoothTransformation)
    painter.drawImage(target, smooth)


def heat_image(loss: Floats) -> QImage:
    """An occlusion map, smoothed, to lay under the ink."""
    share = (loss / max(loss.max(), SMALLEST_LOSS)).clip(0, 1).astype(np.float32)
    smooth = Image.fromarray(share).resize((INK_SIZE, INK_SIZE), Image.Resampling.BICUBIC)
    rim = np.interp(np.arange(INK_SIZE), (0, 12, INK_SIZE - 13, INK_SIZE - 1), (0, 1, 1, 0))
    glow = np.asarray(smooth).clip(0, 1) * np.outer(rim, rim)
    return ink_image((glow * HEAT.alpha()).astype(np.uint8), HEAT.rgb())


def _thinned(stroke: Floats) -> Floats:
    """Without points too close together to see, which a finely flattened curve has by thousands."""
    keep = np.diff(travelled(stroke) // _FINEST_STEP, prepend=-1) > 0
    keep[-1] = True
    return np.asarray(stroke[keep])
