"""One sketch, or several side by side, each as large as there is room for."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from sketchstudio.arrays import Floats, Pixels
from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.figures.drawing.painting import (
    RIGHT,
    draw_card,
    draw_picture,
    draw_text,
    painting,
)
from sketchstudio.figures.drawing.replaying import Replay
from sketchstudio.gui.inspector.viewer import LoadedSketch
from sketchstudio.gui.widgets.controls import SingleClicks

_GAP, _MARGIN, _CAPTION = 8, 14, 18
_TOGETHER_MS = 5_000


class SketchWall(QWidget, SingleClicks):
    clicked = Signal(int)
    """The place of a sketch among those on show."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Replay")
        self.setMinimumSize(200, 160)
        self.sketches: Sequence[LoadedSketch] = ()
        self.moment = np.inf
        self._by_order = self._together = False
        self._marked: int | None = None
        self.replays: dict[int, Replay] = {}
        self._pictures: dict[int, QImage] = {}

    @property
    def strokes(self) -> list[Floats]:
        """For each sketch that has strokes, their (n, 2) starts and ends on the shared clock."""
        timelines = (each.tracing.timeline for each in self.sketches if each.tracing)
        return [
            np.column_stack([each.stroke_starts, each.stroke_ends]) / self._pace(each.duration)
            for each in timelines
        ]

    def show_sketches(
        self, sketches: Sequence[LoadedSketch], *, by_order: bool, together: bool
    ) -> None:
        """`together` gives each its own pace, so that all finish at once."""
        self.sketches, self._by_order, self._together = sketches, by_order, together
        self._marked = None
        self._forget_layout()

    def show_moment(self, moment: float) -> None:
        self.moment = moment
        self.update()

    def mark(self, stroke: int | None) -> None:
        """Light up a stroke of the first sketch."""
        self._marked = stroke
        self.update()

    def cell(self, place: int) -> QRectF:
        def size(columns: int) -> QSizeF:
            rows = math.ceil(len(self.sketches) / columns)
            return QSizeF((self.width() + _GAP) / columns, (self.height() + _GAP) / rows)

        columns = max(range(1, len(self.sketches) + 1), key=lambda n: min(size(n).toTuple()))
        (across, down), (line, column) = size(columns).toTuple(), divmod(place, columns)
        return QRectF(int(column * across), int(line * down), int(across) - _GAP, int(down) - _GAP)

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            if not self.sketches:
                draw_card(painter, QRectF(self.rect()), edge=COLOURS.border)
            for place, loaded in enumerate(self.sketches):
                cell = self.cell(place)
                draw_card(painter, cell, edge=COLOURS.border)
                area = cell.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
                if len(self.sketches) > 1:
                    area.setBottom(area.bottom() - _CAPTION)
                    _write_caption(painter, area, loaded)
                if area.isValid():
                    self._paint_sketch(painter, place, area)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._forget_layout()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._forget_layout()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.is_first(event) and event.button() == Qt.MouseButton.LeftButton:
            places = range(len(self.sketches))
            for place in [each for each in places if self.cell(each).contains(event.position())]:
                self.clicked.emit(place)

    def _pace(self, duration: float) -> float:
        return (duration or 1) / _TOGETHER_MS if self._together else 1

    def _forget_layout(self) -> None:
        self.replays, self._pictures = {}, {}
        self.update()

    def _paint_sketch(self, painter: QPainter, place: int, area: QRectF) -> None:
        tracing, picture = self.sketches[place].tracing, self.sketches[place].picture
        length = tracing.timeline.duration if tracing else 0
        moment = self.moment * self._pace(length) + 1e-6  # dividing by the pace may have lost it
        if picture is not None and (tracing is None or (moment >= length and not self._by_order)):
            self._paint_picture(painter, place, area, picture)
        elif tracing:
            if place not in self.replays:
                self.replays[place] = Replay(tracing, area, by_order=self._by_order)
            if self._marked is not None:
                self.replays[place].mark(painter, self._marked)
            self.replays[place].paint(painter, moment if self.moment or not length else -1)

    def _paint_picture(self, painter: QPainter, place: int, area: QRectF, picture: Pixels) -> None:
        """Scaled once, as the sketches beside it may be playing."""
        if place not in self._pictures:
            size = (area.size() * self.devicePixelRatioF()).toSize()
            image = self._pictures[place] = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
            image.fill(0)
            with painting(image) as scaler:
                draw_picture(scaler, QRectF(image.rect()), picture)
        painter.drawImage(area, self._pictures[place])


def _write_caption(painter: QPainter, above: QRectF, loaded: LoadedSketch) -> None:
    strip = QRectF(above.x(), above.bottom() + _MARGIN / 2, above.width(), _CAPTION)
    draw_text(painter, strip, loaded.time_taken, RIGHT, COLOURS.muted)
    strip.setRight(strip.right() - painter.fontMetrics().horizontalAdvance(loaded.time_taken) - 6)
    draw_text(painter, strip, loaded.entry.label or loaded.entry.name.rpartition("/")[2])
