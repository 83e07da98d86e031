"""pyqtgraph's items, adjusted to look the same on screen, in print and in any SVG viewer."""

import html
from collections.abc import Callable, Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF

from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.figures.drawing.elements import LegendEntry, figure_font

_ROW = 16
_SAMPLE = 18
_LONGEST_ENTRY = 280


def pen(colour: QColor, width: float = 1, *, dashed: bool = False) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(colour, width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin)


class Curve(pg.PlotCurveItem):
    def paint(self, painter: QPainter, *_: Any) -> None:
        if self.opts["brush"] is None:
            _stroke(painter, self.getPath(), self.opts["pen"])
        else:
            painter.fillPath(self.getPath(), self.opts["brush"])


class ErrorBars(pg.ErrorBarItem):
    def paint(self, painter: QPainter, *_: Any) -> None:
        if self.path is None:
            self.drawPath()
        _stroke(painter, self.path, self.opts["pen"])


class Overlay(pg.GraphicsObject):
    """Paints what is particular to sketches, in the canvas's pixels."""

    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint = paint

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 1e5, 1e5)

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setFont(figure_font())
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self._paint(painter)


class Legend(pg.LegendItem):
    """A legend in as many columns as fit."""

    def __init__(self, entries: Sequence[LegendEntry]) -> None:
        super().__init__(frame=False, horSpacing=2, verSpacing=0)
        self.layout.setContentsMargins(0, 0, 0, 0)
        metrics = QFontMetricsF(figure_font())
        self._widths: list[float] = []
        for entry in entries:
            name = metrics.elidedText(entry.name, Qt.TextElideMode.ElideRight, _LONGEST_ENTRY)
            self._widths.append(metrics.horizontalAdvance(name) + _SAMPLE + 14)
            label = pg.LabelItem(justify="left", color=COLOURS.text)
            label.item.document().setDocumentMargin(1)
            label.item.setFont(figure_font())
            label.setText(html.escape(name) + "&nbsp;" * 2)
            self.items.append((_Sample(entry), label))
            self._addItemToLayout(*self.items[-1])

    def fit(self, width: float) -> float:
        """Returns the height that it takes."""
        for rows in range(1, len(self.items) + 1):
            columns = -(-len(self.items) // rows)
            if sum(max(self._widths[i::columns]) for i in range(columns)) <= width:
                break
        self.setColumnCount(columns)
        self.layout.activate()
        self.resize(self.layout.minimumSize())
        return float(self.height())


class _Sample(pg.ItemSample):
    def __init__(self, entry: LegendEntry) -> None:
        super().__init__(None)
        self._entry = entry
        self.setFixedWidth(_SAMPLE)
        self.setFixedHeight(_ROW)

    def paint(self, painter: QPainter, *_: Any) -> None:
        _name, colour, symbol = self._entry
        painter.translate(_SAMPLE / 2, _ROW / 2)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        if symbol == "dot":
            painter.drawEllipse(QPointF(), 4, 4)
        elif symbol == "square":
            painter.drawRect(QRectF(-5, -5, 10, 10))
        elif symbol == "diamond":
            corners = ((-4, 0), (0, -5), (4, 0), (0, 5))
            painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in corners]))
        else:
            painter.setPen(pen(colour, 1.5, dashed=symbol == "dashes"))
            painter.drawLine(QLineF(-8, 0, 8, 0))


def _stroke(painter: QPainter, path: QPainterPath, line: QPen) -> None:
    """In pixels. pyqtgraph's cosmetic pens are hairlines at 300 dpi, and smears in some viewers."""
    in_pixels = painter.transform().map(path)
    painter.resetTransform()
    painter.strokePath(in_pixels, line)
