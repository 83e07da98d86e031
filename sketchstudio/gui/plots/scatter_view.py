"""A `SketchScatter` on screen, whose sketches can be clicked and lassoed."""

import numpy as np
from PIL import Image, ImageDraw
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from sketchstudio.arrays import Ints
from sketchstudio.gui.painting import draw_lasso
from sketchstudio.gui.plots.elements import edges
from sketchstudio.gui.plots.scatter import SketchScatter
from sketchstudio.gui.plots.view import FigureView

_REACH = 14
_SMALLEST_LASSO = 6


class ScatterView(FigureView[SketchScatter]):
    """A left drag lassoes, and a right or middle drag pans. Only the scope's sketches answer."""

    picked = Signal(object)
    """The id that was clicked, or none, in an array."""
    lassoed = Signal(object)
    _lasso: tuple[tuple[float, float], ...] = ()

    def show_selection(self, ids: Ints, current: int | None) -> None:
        """Several stand out from the rest, and the current one has a ring."""
        if (figure := self.figure) is None:
            return
        found = np.flatnonzero(figure.ids == (-1 if current is None else current))
        figure.current = int(found[0]) if len(found) else None
        if len(ids) > 1 or figure.selected is not None:
            figure.selected = np.isin(figure.ids, ids) if len(ids) > 1 else None
            self.redraw()
        self.repaint_overlays()

    def paint_over(self, painter: QPainter) -> None:
        draw_lasso(painter, self._lasso)

    def tip_at(self, point: QPointF) -> str:
        index = self._nearest(point)
        return "" if self.figure is None or index is None else self.figure.describe(index)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._lasso = (self.on_canvas(event.position()).toTuple(),)
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._lasso:
            self._lasso += (self.on_canvas(event.position()).toTuple(),)
            self.repaint_overlays()
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        lasso, self._lasso = self._lasso, ()
        self.repaint_overlays()
        if not lasso or self.figure is None:
            super().mouseReleaseEvent(event)
        elif np.ptp(lasso, axis=0).max() < _SMALLEST_LASSO:
            index = self._nearest(event.position())
            self.picked.emit(self.figure.ids[[] if index is None else [index]])
        else:
            self.lassoed.emit(self._inside(self.figure, lasso))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom_by(3, event.position())

    def _inside(self, figure: SketchScatter, lasso: tuple[tuple[float, float], ...]) -> Ints:
        """By a mask of the pixels in view: testing a million points against each edge is slow."""
        canvas = self.canvas
        left, top, right, bottom = map(int, edges(canvas.frame))
        filled = Image.new("1", (right + 1, bottom + 1))
        ImageDraw.Draw(filled).polygon(lasso, fill=1)
        mask = np.zeros((bottom + 1, right + 1), bool)
        mask[top:bottom, left:right] = np.asarray(filled)[top:bottom, left:right]
        xs, ys = canvas.to_pixels(figure.points).astype(np.int32).T
        return np.sort(figure.ids[mask[ys.clip(0, bottom), xs.clip(0, right)] & figure.in_scope])

    def _nearest(self, point: QPointF) -> int | None:
        """A thumbnail wins over the dots beneath it."""
        if (figure := self.figure) is None or not figure.shown.any():
            return None
        canvas, point = self.canvas, self.on_canvas(point)
        for index, offset in figure.thumbnails:
            if figure.thumbnail_area(canvas, index, offset).contains(point):
                return index
        xs, ys = canvas.to_pixels(figure.points).T
        gaps = np.where(figure.shown, np.abs(xs - point.x()) + np.abs(ys - point.y()), np.inf)
        near = gaps.min() <= _REACH and canvas.frame.contains(point)
        return int(gaps.argmin()) if near else None
