"""Painting a sketch in its own pens: finished, or frame after frame as it was drawn."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from sketchstudio.figures.drawing.colours import COLOURS, faded, order_colour
from sketchstudio.figures.drawing.painting import (
    draw_dot,
    draw_line,
    largest_in,
    painting,
)
from sketchstudio.figures.drawing.tracing import Tracing

_THINNEST = 1.2
_RUN = 32  # points: Qt takes seconds over one long line that keeps crossing itself


def usual_pen(area: QRectF) -> float:
    """The width of a line whose file gives none."""
    return max(2, min(area.width(), area.height()) / 150)


def stroke_colour(stroke: int, strokes: int) -> QColor:
    return order_colour(stroke / max(strokes - 1, 1))


class Replay:
    """A sketch laid out in an area. What is drawn is kept as an image, so frames stay quick."""

    def __init__(
        self, tracing: Tracing, area: QRectF, *, by_order: bool = False, pen: float | None = None
    ) -> None:
        self.tracing, self.area = tracing, area
        sheet, sketch = tracing.sheet, tracing.timeline.sketch
        self._page = largest_in(area, QSizeF(*sheet.frame[2:]))
        self.to_screen = tracing.onto(self._page)
        scale, self._usual = self._page.width() / sheet.frame.width, pen or usual_pen(area)
        self._widths = [
            max(each.width * scale, _THINNEST) if each.width else self._usual
            for each in sketch.pens
        ]
        self._colours = [
            faded(COLOURS.ink, colour[3] / 255) if sheet.is_plain else QColor(*colour)
            for colour in sheet.colours
        ]
        if by_order:
            self._colours = [stroke_colour(i, len(sketch.pens)) for i in range(len(sketch.pens))]
        self._layer: QImage | None = None
        self._in_layer = 0, 0
        """The stroke and the point that the layer has reached."""

    def paint_finished(self, painter: QPainter) -> None:
        """Paint the whole drawing as lines rather than pixels, for a figure."""
        self._paint_page(painter)
        for line, colour, pen in zip(self.tracing.lines, self._colours, self._widths, strict=True):
            draw_line(painter, self.to_screen.map(line), colour, pen)

    def paint(self, painter: QPainter, moment: float) -> None:
        finished = self.tracing.timeline.finished_by(moment)
        lines = self.tracing.lines_at(moment)
        is_down = len(lines) > finished
        settled = max(lines[-1].size() - 2, 0) // _RUN * _RUN if is_down else 0
        if is_down and self._colours[finished].alpha() < 255:
            settled = 0
        self._paint_page(painter)
        layer = self._layer_up_to(lines, (finished, settled), painter.device().devicePixelRatioF())
        painter.drawImage(self.area.topLeft(), layer)
        if finished == len(self._widths) or moment < 0:
            return
        if is_down:
            line, width = self.to_screen.map(_part(lines[-1], settled)), self._widths[finished]
            draw_line(painter, line, self._colours[finished], width)
            radius = max(width / 2 + 1, self._usual)
            draw_dot(painter, line.last(), radius + 1.6 * self._usual, faded(COLOURS.accent, 0.22))
            draw_dot(painter, line.last(), radius, COLOURS.accent)
        else:
            painter.setPen(QPen(faded(COLOURS.accent, 0.7), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(self._lifted_pen(finished, moment), *[1.6 * self._usual] * 2)

    def mark(self, painter: QPainter, stroke: int) -> None:
        line = self.to_screen.map(self.tracing.lines[stroke])
        draw_line(painter, line, faded(COLOURS.accent, 0.3), self._widths[stroke] + 10)

    def _lifted_pen(self, stroke: int, moment: float) -> QPointF:
        """On its way from the end of the last stroke to the start of this one."""
        lines, timeline = self.tracing.lines, self.tracing.timeline
        pause = timeline.stroke_ends[stroke - 1], timeline.stroke_starts[stroke]
        share = (1 - np.cos(np.interp(moment, pause, (0, np.pi)))) / 2
        start, end = lines[stroke - 1].last(), lines[stroke].first()
        return self.to_screen.map(start + (end - start) * float(share))

    def _layer_up_to(self, lines: list[QPolygonF], end: tuple[int, int], density: float) -> QImage:
        layer = self._layer
        if layer is None or end < self._in_layer or layer.devicePixelRatio() != density:
            size = (self.area.size() * density).toSize()
            layer = self._layer = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
            layer.setDevicePixelRatio(density)
            layer.fill(0)
            self._in_layer = 0, 0
        if end > self._in_layer and not layer.isNull():
            with painting(layer) as painter:
                painter.translate(-self.area.topLeft())
                first, start = self._in_layer
                for stroke, line in enumerate(lines[first:], first):
                    stop = end[1] if stroke == end[0] else line.size()
                    self._paint_runs(painter, stroke, line, start * (stroke == first), stop)
            self._in_layer = end
        return layer

    def _paint_runs(
        self, painter: QPainter, stroke: int, line: QPolygonF, start: int, stop: int
    ) -> None:
        colour = self._colours[stroke]
        run = _RUN if colour.alpha() == 255 else line.size()  # or it would darken at the joints
        for first in range(start, stop, run):
            piece = self.to_screen.map(_part(line, first, run + 1))
            draw_line(painter, piece, colour, self._widths[stroke])

    def _paint_page(self, painter: QPainter) -> None:
        sheet = self.tracing.sheet
        if not sheet.is_plain:
            painter.fillRect(self._page, QColor(*sheet.paper))
        if self.tracing.has_page:
            painter.setPen(COLOURS.border)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self._page)


def _part(line: QPolygonF, first: int, points: int = -1) -> QPolygonF:
    return QPolygonF(line.mid(first, points))
