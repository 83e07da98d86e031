"""Drawing lines, cards, pictures and text with a QPainter."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPaintDevice, QPainter, QPen, QPolygonF

from sketchstudio.arrays import Floats, Pixels
from sketchstudio.figures.drawing.colours import COLOURS

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
_KEEP_SHAPE = Qt.AspectRatioMode.KeepAspectRatio


@contextmanager
def painting(device: QPaintDevice) -> Iterator[QPainter]:
    with QPainter(device) as painter:
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        yield painter


def centred_square(area: QRectF, margin: float = 0) -> QRectF:
    side = min(area.width(), area.height()) - 2 * margin
    return QRectF(area.center().x() - side / 2, area.center().y() - side / 2, side, side)


def polygon(points: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


def round_pen(colour: QColor, width: float) -> QPen:
    return QPen(colour, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)


def draw_line(painter: QPainter, line: QPolygonF, colour: QColor, width: float) -> None:
    painter.setPen(round_pen(colour, width))
    if line.boundingRect().isNull():  # a tap has no length
        painter.drawPoint(line.first())
    else:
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


def draw_text(
    painter: QPainter,
    area: QRectF,
    text: str,
    align: Qt.AlignmentFlag = LEFT,
    colour: QColor = COLOURS.text,
) -> None:
    """Draw text on one line, shortened to fit."""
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


def ink_image(rendered: Pixels, rgb: int) -> QImage:
    """Coverage as an image of this colour, or RGBA pixels in their own."""
    height, width = rendered.shape[:2]
    if rendered.ndim == 3:
        pixels, kind = rendered.tobytes(), QImage.Format.Format_RGBA8888
    else:
        pixels = ((rendered.astype(np.uint32) << 24) | np.uint32(rgb & 0xFFFFFF)).tobytes()
        kind = QImage.Format.Format_ARGB32
    image = QImage(pixels, width, height, 4 * width, kind)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def largest_in(area: QRectF, shape: QSizeF) -> QRectF:
    """The largest rectangle of this shape, centred in the area."""
    target = QRectF(QPointF(), shape.scaled(area.size(), _KEEP_SHAPE))
    target.moveCenter(area.center())
    return target


def draw_picture(painter: QPainter, area: QRectF, rendered: Pixels) -> None:
    """Draw a picture as large as fits, centred. Coverage takes the ink's colour."""
    image = ink_image(rendered, COLOURS.ink.rgb())
    target = largest_in(area, QSizeF(image.size()))
    pixels = (target.size() * painter.deviceTransform().m11()).toSize()
    # The painter's own scaling drops thin lines when it shrinks.
    smooth = image.scaled(pixels, _KEEP_SHAPE, Qt.TransformationMode.SmoothTransformation)
    painter.drawImage(target, smooth)
