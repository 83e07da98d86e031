"""The clock of a replay, and the controls that move it."""

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QElapsedTimer, QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from sketchstudio.gui.theme import icon
from sketchstudio.gui.widgets.controls import Choice, slider, tool
from sketchstudio.gui.widgets.layouts import STRETCH, column, row

_SPEEDS = {0.25: "¼×", 0.5: "½×", 1.0: "1×", 2.0: "2×", 4.0: "4×", 8.0: "8×"}
_NOTCHES = 1000
_LOOP_PAUSE_MS = 700


class Player(QWidget):
    """`stops` are the moments that stepping moves between. The last is the end."""

    moved = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.moment = 0.0
        self._stops = np.zeros(1)
        self._elapsed = QElapsedTimer()
        self._ticker = QTimer(self, interval=25)
        self._ticker.timeout.connect(self._tick)
        self.play = tool("Play or pause", "play", self.toggle)
        self.back = tool("Back a stroke", "skip-previous", lambda: self.step(-1))
        self.forward = tool("Forward a stroke", "skip-next", lambda: self.step(1))
        self.loop = tool(
            "Loop",
            "repeat",
            lambda: self.start() if self.loop.isChecked() else None,
            checkable=True,
        )
        self.speed = Choice("Speed", _SPEEDS)
        self.speed.show_value(1.0)
        self.slider = slider("Position in the replay", 0, _NOTCHES)
        self.slider.valueChanged.connect(lambda notch: self.seek(self.duration * notch / _NOTCHES))
        self.slider.sliderPressed.connect(self.pause)
        self.slider.actionTriggered.connect(self.pause)
        buttons = row(self.back, self.play, self.forward, self.loop, STRETCH, self.speed, spacing=2)
        self.setLayout(column(self.slider, buttons, spacing=2))

    @property
    def duration(self) -> float:
        return float(self._stops[-1])

    @property
    def is_playing(self) -> bool:
        return self._ticker.isActive()

    def load(self, stops: ArrayLike) -> None:
        self._stops = np.asarray(stops, float)
        self.seek(self.duration)

    def toggle(self) -> None:
        self.pause() if self.is_playing else self.start()

    def start(self) -> None:
        if self.moment >= self.duration:
            self._move(0)
        self._elapsed.start()
        self._ticker.start()
        self.play.setIcon(icon("pause"))

    def pause(self) -> None:
        self._ticker.stop()
        self.play.setIcon(icon("play"))

    def seek(self, moment: float) -> None:
        self.pause()
        self._move(moment)

    def step(self, direction: int) -> None:
        stops = np.concatenate([[0], self._stops])
        moment = min(self.moment, self.duration)
        ahead = stops[stops > moment] if direction > 0 else stops[stops < moment][::-1]
        self.seek(float(ahead[0]) if len(ahead) else moment)

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()

    def _tick(self) -> None:
        moment = self.moment + self._elapsed.restart() * self.speed.value
        if not self.loop.isChecked() and moment >= self.duration:
            self.seek(self.duration)
        else:
            self._move(0 if moment > self.duration + _LOOP_PAUSE_MS * self.speed.value else moment)

    def _move(self, moment: float) -> None:
        self.moment = moment
        with QSignalBlocker(self.slider):
            self.slider.setValue(
                round(_NOTCHES * moment / self.duration) if self.duration else _NOTCHES
            )
        self.moved.emit(moment)
