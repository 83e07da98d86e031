"""A `SketchScatter` on screen, whose sketches can be clicked and lassoed."""

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from sketchstudio.arrays import Ints
from sketchstudio.figures.scatter import SketchScatter
from sketchstudio.gui.plots.view import FigureView
from sketchstudio.gui.widgets.lasso import Lasso

_REACH = 14


class ScatterView(FigureView[SketchScatter]):
    """A left drag lassoes, and a right or middle drag pans. Only the scope's sketches answer."""

    picked = Signal(object)
    """The id that was clicked, or none, in an array."""
    lassoed = Signal(object)
    _lasso: Lasso | None = None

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
        if self._lasso:
            self._lasso.paint(painter)

    def tip_at(self, point: QPointF) -> str:
        index = self._nearest(point)
        return "" if self.figure is None or index is None else self.figure.describe(index)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._lasso = Lasso(self.on_canvas(event.position()))
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._lasso:
            self._lasso.extend(self.on_canvas(event.position()))
            self.repaint_overlays()
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        lasso, self._lasso = self._lasso, None
        self.repaint_overlays()
        if not lasso or self.figure is None:
            super().mouseReleaseEvent(event)
        elif lasso.is_click:
            index = self._nearest(event.position())
            self.picked.emit(self.figure.ids[[] if index is None else [index]])
        else:
            inside = lasso.contains(self.canvas.to_pixels(self.figure.points), self.canvas.frame)
            self.lassoed.emit(np.sort(self.figure.ids[inside & self.figure.in_scope]))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._thumbnail_at(event.position()) is None:
            self.zoom_by(3, event.position())
        else:
            self._session.command_requested.emit("replay")

    def _thumbnail_at(self, point: QPointF) -> int | None:
        if (figure := self.figure) is None:
            return None
        canvas, point = self.canvas, self.on_canvas(point)
        areas = {i: figure.thumbnail_area(canvas, i, offset) for i, offset in figure.thumbnails}
        return next((index for index, area in areas.items() if area.contains(point)), None)

    def _nearest(self, point: QPointF) -> int | None:
        """A thumbnail wins over the dots beneath it."""
        if (figure := self.figure) is None or not figure.shown.any():
            return None
        if (index := self._thumbnail_at(point)) is not None:
            return index
        canvas, point = self.canvas, self.on_canvas(point)
        xs, ys = canvas.to_pixels(figure.points).T
        gaps = np.where(figure.shown, np.abs(xs - point.x()) + np.abs(ys - point.y()), np.inf)
        near = gaps.min() <= _REACH and canvas.frame.contains(point)
        return int(gaps.argmin()) if near else None
