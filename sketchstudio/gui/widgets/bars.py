"""Ranked guesses as bars."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QWidget

from sketchstudio.figures.drawing.colours import COLOURS, blend, faded
from sketchstudio.figures.drawing.painting import RIGHT, draw_card, draw_hint, draw_text, painting
from sketchstudio.gui.widgets.controls import SingleClicks
from sketchstudio.models.recogniser import Guess
from sketchstudio.wording import percent


class GuessBars(QWidget, SingleClicks):
    picked = Signal(str)

    def __init__(self, rows: int = 5, height: int = 30, *, numbered: bool = False) -> None:
        super().__init__()
        self.setAccessibleName("Guesses")
        self.guesses: Sequence[Guess] = ()
        self._hint = ""
        self._rows, self._pitch, self._numbered = rows, height + 4, numbered
        self.setFixedHeight(rows * self._pitch - 4)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_guesses(self, guesses: Sequence[Guess], hint: str = "") -> None:
        self.guesses, self._hint = guesses[: self._rows], hint
        spoken = ", ".join(f"{guess.label} {percent(guess.probability)}" for guess in self.guesses)
        self.setAccessibleDescription(spoken or hint)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            if not self.guesses:
                draw_card(painter, QRectF(self.rect()), blend(COLOURS.window, COLOURS.surface, 0.5))
                draw_hint(painter, QRectF(self.rect()), self._hint)
            for rank, (label, probability) in enumerate(self.guesses):
                area = QRectF(0, rank * self._pitch, self.width(), self._pitch - 4)
                draw_card(painter, area)
                painter.setClipRect(area.adjusted(0, 0, (probability - 1) * area.width(), 0))
                draw_card(painter, area, faded(COLOURS.accent, 0.2 if rank else 0.38))
                painter.setClipping(False)
                title = f"{rank + 1}    {label}" if self._numbered else label
                draw_text(painter, area.adjusted(10, 0, -52, 0), title)
                draw_text(painter, area.adjusted(0, 0, -10, 0), percent(probability), RIGHT)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        rank = int(event.position().y() // self._pitch)
        if self.is_first(event) and rank < len(self.guesses):
            self.picked.emit(self.guesses[rank].label)
