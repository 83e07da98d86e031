"""A page of sketches that fills its space and never scrolls, so that all of it is in sight."""

from collections.abc import Container, Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent

from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.figures.drawing.painting import draw_dot, round_pen
from sketchstudio.gui.widgets.grid import GAP, SketchGrid
from sketchstudio.session import NO_IDS, Session

MOST_ON_A_PAGE = 400
_LARGEST_TILE = 190


class PageGrid(SketchGrid):
    """A page of sketches.

    With `crossing`, a click crosses one out or restores it. To cross is to select.
    """

    page_changed = Signal()

    def __init__(
        self,
        session: Session,
        name: str,
        tile: int,
        *,
        crossing: bool = False,
        captions: bool = True,
    ) -> None:
        super().__init__(session, name, tile, captions=captions)
        self._smallest, self._crossing = tile, crossing
        self.can_be_walked = not crossing
        self._dealt: Sequence[int] = ()
        self._open: Container[int] = ()
        self.page: Sequence[int] = ()
        """The first that fit, including those that have been dealt with since."""
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumSize(2 * tile, tile + 30)

    @property
    def chosen(self) -> list[int]:
        return [int(i) for i in self.ids[self._session.is_selected(self.ids)]]

    @property
    def others(self) -> list[int]:
        return [int(i) for i in self.ids[~self._session.is_selected(self.ids)]]

    def show_page(self, dealt: Sequence[int], open_ids: Container[int]) -> None:
        """One that is no longer open leaves, and no unseen sketch takes its place."""
        if dealt is not self._dealt:
            self._last_selected = NO_IDS, None
            self.show_ids(NO_IDS)
        self._dealt, self._open = dealt, open_ids
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._crossing and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            index = self._index_at(event.position())
            if index is not None and event.button() == Qt.MouseButton.LeftButton:
                self._go_to(index, Qt.KeyboardModifier.ControlModifier)
            if index is None or event.button() == Qt.MouseButton.LeftButton:
                return
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._crossing:
            self.mousePressEvent(event)
        else:
            super().mouseDoubleClickEvent(event)

    def _fit(self) -> None:
        def room(tile: int) -> int:
            rows = (self.height() + GAP) // (tile + self._caption + GAP)
            return max(rows, 1) * max((self.width() + GAP) // (tile + GAP), 1)

        self.page = self._dealt[: room(self._smallest)]
        sizes = range(self._smallest, _LARGEST_TILE + 1, 2)
        self._tile = max(tile for tile in sizes if room(tile) >= len(self.page))
        shown = [sketch_id for sketch_id in self.page if sketch_id in self._open]
        self.show_ids(np.array(shown, np.int64), keep_place=True)
        self.page_changed.emit()

    def _paint_tile(self, painter: QPainter, index: int, selected: bool) -> None:
        crossed = selected and self._crossing
        super()._paint_tile(painter, index, selected)
        if crossed:
            centre = self.tile_area(index).topRight() + QPointF(-13, 13)
            draw_dot(painter, centre, 9, COLOURS.warm)
            painter.setPen(round_pen(COLOURS.surface, 2))
            for arm in (QPointF(3.5, 3.5), QPointF(3.5, -3.5)):
                painter.drawLine(centre - arm, centre + arm)
