"""A loop drawn with the pointer, in a widget's pixels."""

import numpy as np
from PIL import Image, ImageDraw
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from sketchstudio.arrays import Floats, Mask
from sketchstudio.figures.drawing.colours import COLOURS, faded
from sketchstudio.figures.drawing.painting import polygon

_SMALLEST = 6


class Lasso:
    def __init__(self, start: QPointF) -> None:
        self.start = start
        self._points = [start.toTuple()]

    @property
    def is_click(self) -> bool:
        return bool(np.ptp(self._points, axis=0).max() < _SMALLEST)

    def extend(self, point: QPointF) -> None:
        self._points.append(point.toTuple())

    def contains(self, points: Floats, within: QRectF) -> Mask:
        """Which points are inside, by a mask of pixels: testing each edge is slow for a million."""
        left, top = int(within.left()), int(within.top())
        right, bottom = int(within.right()), int(within.bottom())
        filled = Image.new("1", (right, bottom))
        ImageDraw.Draw(filled).polygon(self._points, fill=1)
        mask = np.zeros((bottom + 2, right + 2), bool)  # the rim stands for all that is beyond
        mask[top + 1 : -1, left + 1 : -1] = np.asarray(filled)[top:, left:]
        xs, ys = (points + 1).astype(np.int32).T
        return np.asarray(mask[ys.clip(0, bottom + 1), xs.clip(0, right + 1)])

    def paint(self, painter: QPainter) -> None:
        painter.setPen(QPen(COLOURS.accent, 1.5, Qt.PenStyle.DashLine))
        painter.setBrush(faded(COLOURS.accent, 0.12))
        painter.drawPolygon(polygon(np.array(self._points)))
