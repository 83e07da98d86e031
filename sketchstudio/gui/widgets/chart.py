"""A value against a whole number, such as accuracy against K."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from sketchstudio.arrays import Floats
from sketchstudio.gui.painting import (
    CENTRE,
    RIGHT,
    draw_dot,
    draw_hint,
    draw_line,
    draw_text,
    polygon,
)
from sketchstudio.gui.theme import COLOURS
from sketchstudio.gui.widgets.figure import Figure


class Chart(Figure):
    """Value i belongs to the number i + 1. NaN is a gap."""

    picked = Signal(int)

    def __init__(self, name: str, value_format: str) -> None:
        super().__init__(name)
        self._format = value_format
        self._values = self._reference = np.empty(0)
        self._marked = 0

    def plot(self, values: Floats, marked: int, reference: Floats | None = None) -> None:
        self._values, self._marked = np.asarray(values, float), marked
        self._reference = (
            np.full(len(values), np.nan) if reference is None else reference.astype(float)
        )
        self.update()

    def x_of(self, number: int) -> float:
        return self._frame.x() + (number - 0.5) / len(self._values) * self._frame.width()

    def draw(self, painter: QPainter) -> None:
        draw_text(painter, QRectF(10, 4, self.width() - 20, 20), self.accessibleName())
        if not np.isfinite(self._values).any():
            draw_hint(painter, QRectF(self.rect()), "Too few sketches to compare")
            return
        frame, ticks = self._frame, _ticks(np.concatenate([self._values, self._reference]))

        def points(values: Floats) -> Floats:
            known = np.flatnonzero(np.isfinite(values))
            ys = np.interp(values[known], ticks[[0, -1]], (frame.bottom(), frame.top()))
            return np.column_stack([[self.x_of(i + 1) for i in known.tolist()], ys])

        for tick, y in zip(ticks, points(ticks)[:, 1], strict=True):
            painter.fillRect(QRectF(frame.x(), round(y), frame.width(), 1), COLOURS.raised)
            label = QRectF(0, y - 8, frame.x() - 5, 16)
            draw_text(painter, label, self._format.format(tick), RIGHT, COLOURS.muted)
        every = 1 if frame.width() / len(self._values) >= 14 else 5
        for number in range(every, len(self._values) + 1, every):
            label = QRectF(self.x_of(number) - 12, frame.bottom() + 3, 24, 16)
            draw_text(painter, label, str(number), CENTRE, COLOURS.muted)
        marked = QRectF(self.x_of(self._marked) - 1, frame.top(), 2, frame.height())
        painter.fillRect(marked, COLOURS.warm)
        for x, y in points(self._reference):
            painter.fillRect(QRectF(x - 5, y - 1, 10, 2), COLOURS.muted)
        draw_line(painter, polygon(points(self._values)), COLOURS.accent, 2)
        for x, y in points(self._values):
            draw_dot(painter, QPointF(x, y), 3, COLOURS.accent)

    def tip_at(self, point: QPointF) -> str:
        if not len(self._values):
            return ""
        number = self._number_at(point)
        value, chance = self._values[number - 1], self._reference[number - 1]
        tip = f"{number}: {value:.3f}" if np.isfinite(value) else str(number)
        return tip + (f"\nwith no structure: {chance:.3f}" if np.isfinite(chance) else "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if len(self._values) and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(self._number_at(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        number = self._marked + (event.key() == Qt.Key.Key_Right) - (event.key() == Qt.Key.Key_Left)
        if number != self._marked and 1 <= number <= len(self._values):
            self.picked.emit(number)
        else:
            event.ignore()

    @property
    def _frame(self) -> QRectF:
        return QRectF(self.rect()).adjusted(42, 32, -12, -24)

    def _number_at(self, point: QPointF) -> int:
        share = (point.x() - self._frame.x()) / self._frame.width()
        return int(np.clip(share * len(self._values), 0, len(self._values) - 1)) + 1


def _ticks(values: Floats) -> Floats:
    """A few round numbers that span the values."""
    low, high = np.nanmin(values), np.nanmax(values)
    step = next((s for s in (0.01, 0.02, 0.05, 0.1, 0.2) if high - low <= 4 * s), 0.5)
    first = np.floor(low / step)
    return np.asarray(np.arange(first, max(np.ceil(high / step), first + 1) + 1) * step)
