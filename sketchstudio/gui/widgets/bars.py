"""Ranked guesses as bars."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEasingCurve, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QWidget

from sketchstudio.arrays import Floats
from sketchstudio.figures.drawing.colours import COLOURS, blend, faded
from sketchstudio.figures.drawing.painting import RIGHT, draw_card, draw_hint, draw_text, painting
from sketchstudio.gui.widgets.controls import SingleClicks
from sketchstudio.models.recogniser import Guess, Recognition
from sketchstudio.wording import percent


class GuessBars(QWidget, SingleClicks):
    picked = Signal(str)

    def __init__(
        self, rows: int = 5, height: int = 30, *, numbered: bool = False, animated: bool = False
    ) -> None:
        """`animated` bars slide to their new places, so they are not for clicking."""
        super().__init__()
        self.setAccessibleName("Guesses")
        self.guesses: Sequence[Guess] = ()
        self._hint = ""
        self._rows, self._pitch, self._numbered = rows, height + 4, numbered
        self._came_from: dict[str, Floats] = {}
        self._slide = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._slide.setDuration(200 if animated else 0)
        self._slide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._slide.valueChanged.connect(self._repaint)
        self.setFixedHeight(rows * self._pitch - 4)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_guesses(self, guesses: Sequence[Guess], hint: str = "") -> None:
        self._came_from = {
            guess.label: self._state(rank) for rank, guess in enumerate(self.guesses)
        }
        self._slide.stop()
        self._slide.start()
        self.guesses, self._hint = guesses[: self._rows], hint
        spoken = ", ".join(f"{guess.label} {percent(guess.probability)}" for guess in self.guesses)
        self.setAccessibleDescription(spoken or hint)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            if not self.guesses:
                draw_card(painter, QRectF(self.rect()), blend(COLOURS.window, COLOURS.surface, 0.5))
                draw_hint(painter, QRectF(self.rect()), self._hint)
            for rank, (label, probability) in reversed(list(enumerate(self.guesses))):
                place, filled = self._state(rank).tolist()
                area = QRectF(0, place * self._pitch, self.width(), self._pitch - 4)
                draw_card(painter, area)
                painter.setClipRect(area.adjusted(0, 0, (filled - 1) * area.width(), 0))
                draw_card(painter, area, faded(COLOURS.accent, 0.2 if rank else 0.38))
                painter.setClipping(False)
                title = f"{rank + 1}    {label}" if self._numbered else label
                draw_text(painter, area.adjusted(10, 0, -52, 0), title)
                draw_text(painter, area.adjusted(0, 0, -10, 0), percent(probability), RIGHT)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        rank = int(event.position().y() // self._pitch)
        if self.is_first(event) and rank < len(self.guesses):
            self.picked.emit(self.guesses[rank].label)

    def _repaint(self) -> None:
        self.update()

    def _state(self, rank: int) -> Floats:
        """A bar's row and length on their way. A newcomer grows where it belongs."""
        label, probability = self.guesses[rank]
        start, end = self._came_from.get(label, np.array([rank, 0.0])), [rank, probability]
        share: float = self._slide.currentValue() if self._slide.duration() else 1
        return start + np.subtract(end, start) * share


def verdict(found: Recognition | None) -> str:
    if found is None:
        return "What will it be?"
    if found.is_unknown:
        return "Nothing I know"
    best = found.guesses[0].label
    return f"My guess: {best}" if found.is_sure else f"Not sure: {best}?"
