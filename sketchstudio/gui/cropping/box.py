"""A page with a box on it that can be drawn, moved and resized."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainterPath,
    QPaintEvent,
    QPen,
    QTransform,
)
from PySide6.QtWidgets import QWidget

from sketchstudio.arrays import Floats, Mask, Pixels
from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.figures.drawing.painting import draw_dot, painting
from sketchstudio.sketch import Crop
from sketchstudio.sketch.pictures.crops import WHOLE, turned_box

_MARGIN = 10
_GRIP = 9  # pixels from an edge within which a press takes hold of it
_SMALLEST = 0.02
_KEY_STEP = 0.01
_SHADE = QColor(0, 0, 0, 130)
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class CropBox(QWidget):
    def __init__(self, page: Pixels, box: Crop) -> None:
        super().__init__()
        height, width, _ = page.shape
        image = QImage(page.tobytes(), width, height, 3 * width, QImage.Format.Format_RGB888)
        self._page = image.copy()
        self._edges: Floats = np.array(box, float)
        self._is_chosen = False
        self.turns = 0
        self._held: tuple[Mask, Floats, Floats] | None = None  # which edges, from where, pointer
        self.setMinimumSize(480, 420)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("The part to keep")

    @property
    def chosen(self) -> Crop | None:
        """The box on the page before it was turned. None until the user has set it."""
        box = turned_box(self._edges.tolist(), -self.turns)
        return tuple(np.round(box, 4).tolist()) if self._is_chosen else None

    def turn(self, turns: int) -> None:
        """Turn the page clockwise by quarter turns, and the box with it."""
        self.turns = (self.turns + turns) % 4
        self._page = self._page.transformed(QTransform().rotate(90 * turns))
        self._edges = np.array(turned_box(self._edges.tolist(), turns))
        self.update()

    def reset(self) -> None:
        self._choose(np.array(WHOLE, float))

    def page_area(self) -> QRectF:
        room = QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        size = QSizeF(self._page.size()).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        area = QRectF(QPointF(), size)
        area.moveCenter(room.center())
        return area

    def paintEvent(self, event: QPaintEvent) -> None:
        page, box = self.page_area(), self._box()
        outside = QPainterPath()
        outside.addRect(page)
        outside.addRect(box)
        pixels = (page.size() * self.devicePixelRatioF()).toSize()
        with painting(self) as painter:
            # The painter's own scaling drops thin lines when it shrinks.
            smooth = self._page.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation)
            painter.drawImage(page, smooth)
            painter.fillPath(outside, _SHADE)
            painter.setPen(QPen(COLOURS.accent, 2))
            painter.drawRect(box)
            for x in (box.left(), box.center().x(), box.right()):
                for y in (box.top(), box.center().y(), box.bottom()):
                    if QPointF(x, y) != box.center():
                        draw_dot(painter, QPointF(x, y), 5, COLOURS.accent)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        pointer, held = self._on_page(event.position()), self._edges_at(event.position())
        if held.any():
            self._held = held, self._edges, pointer
        else:  # a new box, from here
            self._held = np.array([False, False, True, True]), pointer.clip(0, 1), pointer

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is None:
            self.setCursor(_cursor(self._edges_at(event.position())))
        else:
            held, start, pointer = self._held
            self._move(held, start, self._on_page(event.position()) - pointer)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _ARROWS:
            super().keyPressEvent(event)
            return
        is_far = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        held = np.repeat([not is_far, is_far], 2)
        self._move(held, self._edges, np.tile(_ARROWS[event.key()], 2) * _KEY_STEP)

    def _move(self, held: Mask, start: Floats, shift: Floats) -> None:
        if held.all():  # the box keeps its size against the page's edge
            shift = np.tile(shift[:2].clip(-start[:2], 1 - start[2:]), 2)
        corners = np.sort((start + held * shift).clip(0, 1).reshape(2, 2), axis=0)
        if (corners[1] - corners[0] >= _SMALLEST).all():
            self._choose(corners.ravel())

    def _choose(self, edges: Floats) -> None:
        self._edges, self._is_chosen = edges, True
        self.update()

    def _box(self) -> QRectF:
        page = self.page_area()
        corners = self._edges.reshape(2, 2) * (page.width(), page.height()) + (page.x(), page.y())
        return QRectF(QPointF(*corners[0]), QPointF(*corners[1]))

    def _on_page(self, point: QPointF) -> Floats:
        """(4,) as shares of the page: x, y, and both again, to go with the edges."""
        page = self.page_area()
        offset = point - page.topLeft()
        return np.tile([offset.x() / page.width(), offset.y() / page.height()], 2)

    def _edges_at(self, point: QPointF) -> Mask:
        """Those that a press here takes hold of: all four inside a box that has room to move."""
        box = self._box()
        if not box.adjusted(-_GRIP, -_GRIP, _GRIP, _GRIP).contains(point):
            return np.zeros(4, bool)
        sides = np.array([box.left(), box.top(), box.right(), box.bottom()])
        gaps = np.abs(sides - np.tile([point.x(), point.y()], 2))
        near = (gaps <= _GRIP) & (gaps < np.roll(gaps, 2))
        return near if near.any() else np.full(4, tuple(self._edges) != WHOLE)


def _cursor(held: Mask) -> Qt.CursorShape:
    left, top, right, bottom = held.tolist()
    if held.all():
        return Qt.CursorShape.SizeAllCursor
    if (left and top) or (right and bottom):
        return Qt.CursorShape.SizeFDiagCursor
    if (left and bottom) or (right and top):
        return Qt.CursorShape.SizeBDiagCursor
    if left or right:
        return Qt.CursorShape.SizeHorCursor
    return Qt.CursorShape.SizeVerCursor if top or bottom else Qt.CursorShape.CrossCursor
