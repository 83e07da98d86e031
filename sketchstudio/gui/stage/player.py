"""The clock of a replay, and the buttons that move it."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QElapsedTimer, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from sketchstudio.arrays import Floats
from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.gui.theme import icon
from sketchstudio.gui.widgets.controls import Choice, text, tool
from sketchstudio.gui.widgets.layouts import row

_SPEEDS = {0.25: "¼×", 0.5: "½×", 1.0: "1×", 2.0: "2×", 4.0: "4×", 8.0: "8×"}
_LOOP_PAUSE_MS = 900
_LONGEST_PAUSE_MS = 600
_FRAME_MS = 16


class Player(QWidget):
    moved = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.moment = self.duration = 0.0
        self.is_real = False
        """Whether its milliseconds are the pen's own."""
        self._starts = self._ends = np.zeros(1)
        self._elapsed = QElapsedTimer()
        self._ticker = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._ticker.timeout.connect(self._tick)
        self.play = tool("Play or pause", "play", self.toggle)
        self.play.setObjectName("play")
        self.play.setIconSize(QSize(24, 24))
        back = tool("Back a stroke", "skip-previous", lambda: self.step(-1))
        forward = tool("Forward a stroke", "skip-next", lambda: self.step(1))
        self.loop = tool("Loop", "repeat", self._start_if_looping, checkable=True)
        self.hurry = tool(
            "Hurry through long pauses", "timer-sand-complete", lambda: None, checkable=True
        )
        self.hurry.setChecked(True)
        self.speed = Choice("Speed", _SPEEDS)
        self.speed.show_value(1.0)
        self.clock = text(role="muted")
        self.clock.setFixedWidth(self.fontMetrics().horizontalAdvance("000.0 of 000.0 s") + 12)
        self.clock.setIndent(8)
        buttons = (back, self.play, forward, self.clock, self.speed, self.loop, self.hurry)
        self.setLayout(row(*buttons, spacing=4))

    @property
    def is_playing(self) -> bool:
        return self._ticker.isActive()

    def load(self, strokes: Sequence[Floats], *, is_real: bool) -> None:
        """`strokes` has for each sketch the (n, 2) moments at which its strokes start and end."""
        self._starts, self._ends = np.vstack(strokes).T if strokes else np.zeros((2, 1))
        self.duration, self.is_real = float(self._ends.max()), is_real
        self.hurry.setVisible(is_real)
        self.seek(self.duration)

    def toggle(self) -> None:
        self.pause() if self.is_playing else self.start()

    def start(self) -> None:
        if self.moment >= self.duration:
            self._move(0)
        self._elapsed.start()
        self._ticker.start()
        self.play.setIcon(icon("pause", COLOURS.on_accent))

    def pause(self) -> None:
        self._ticker.stop()
        self.play.setIcon(icon("play", COLOURS.on_accent))

    def seek(self, moment: float) -> None:
        self.pause()
        self._move(float(np.clip(moment, 0, self.duration)))

    def step(self, direction: int) -> None:
        stops, moment = np.union1d([0], self._ends), min(self.moment, self.duration)
        ahead = stops[stops > moment] if direction > 0 else stops[stops < moment][::-1]
        self.seek(float(ahead[0]) if len(ahead) else moment)

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()

    def _start_if_looping(self) -> None:
        if self.loop.isChecked():
            self.start()

    def _tick(self) -> None:
        moment = self._after(self._elapsed.restart() * self.speed.value)
        if not self.loop.isChecked() and moment >= self.duration:
            self.seek(self.duration)
        else:
            self._move(0 if moment > self.duration + _LOOP_PAUSE_MS * self.speed.value else moment)

    def _after(self, elapsed: float) -> float:
        """The next moment. While every pen is lifted for long, the clock may run faster."""
        begun = self._starts <= self.moment
        lifted = self._ends[begun].max(initial=0)
        if not self.hurry.isChecked() or begun.all() or lifted > self.moment:
            return self.moment + elapsed
        lands = self._starts[~begun].min()
        hurried = self.moment + elapsed * (lands - lifted) / _LONGEST_PAUSE_MS
        return float(max(min(hurried, lands), self.moment + elapsed))

    def _move(self, moment: float) -> None:
        self.moment, shown = moment, min(moment, self.duration)
        if self.is_real:
            self.clock.setText(f"{shown / 1000:.1f} of {self.duration / 1000:.1f} s")
        else:
            self.clock.setText(f"{shown / self.duration if self.duration else 1:.0%}")
        self.moved.emit(moment)
