"""The timeline of a replay: its strokes and pauses, under the guess that leads at each moment."""

from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QPolygonF,
    QResizeEvent,
    QTransform,
)
from PySide6.QtWidgets import QWidget

from sketchstudio.arrays import Floats
from sketchstudio.figures.drawing.colours import COLOURS, blend, faded
from sketchstudio.figures.drawing.painting import (
    CENTRE,
    centred_square,
    draw_card,
    draw_dot,
    draw_line,
    draw_text,
    painting,
    round_pen,
    use_small_font,
)
from sketchstudio.figures.drawing.replaying import stroke_colour
from sketchstudio.models.recogniser import Recognition
from sketchstudio.wording import duration

_INSET, _PADDING = 12, 8
_GUESSES, _STROKES, _LANES = 26, 38, 64  # heights
_NARROWEST_GLYPH = 14


class Track(QWidget):
    """Each sketch has a lane, in which a stroke is a block and a pause is a gap."""

    scrubbed = Signal(float)
    pointed = Signal(object)
    """The stroke of a lone sketch that is under the pointer, or None."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Strokes and pauses")
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(_GUESSES + _STROKES + 2 * _PADDING)
        self._lanes: Sequence[Floats] = ()
        self._glyphs: Sequence[QPolygonF] = ()
        self._guesses: Sequence[tuple[float, Recognition]] = ()
        self._moment, self._duration, self._is_real = 0.0, 1.0, False
        self._picture: QPixmap | None = None

    def load(self, lanes: Sequence[Floats], glyphs: Sequence[QPolygonF], *, is_real: bool) -> None:
        """`lanes` are the strokes' (n, 2) starts and ends, and `glyphs` a lone sketch's lines."""
        self._lanes, self._glyphs, self._is_real = lanes, glyphs, is_real
        self._duration = max((float(lane[-1, 1]) for lane in lanes), default=0) or 1
        self._redraw()

    def show_guesses(self, guesses: Sequence[tuple[float, Recognition]]) -> None:
        self._guesses = guesses
        self._redraw()

    def show_moment(self, moment: float) -> None:
        self._moment = moment
        self.update()

    def x_of(self, moment: float) -> float:
        return _INSET + min(moment / self._duration, 1) * (self.width() - 2 * _INSET)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture is None:
            self._picture = self._drawn()
        with painting(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            if not self._lanes:
                return
            x, bottom = self.x_of(self._moment), self.height() - _PADDING / 2
            future = QRectF(QPointF(x, 2), QPointF(self.width() - _INSET + 3, bottom))
            painter.fillRect(future, faded(COLOURS.surface, 0.55))
            painter.setPen(round_pen(COLOURS.accent, 2))
            painter.drawLine(QPointF(x, 6), QPointF(x, bottom))
            draw_dot(painter, QPointF(x, 6), 4.5, COLOURS.accent)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._redraw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moment = (event.position().x() - _INSET) / (self.width() - 2 * _INSET) * self._duration
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.pointed.emit(None)
            self.scrubbed.emit(moment)
        elif self._glyphs:
            reach = 2 * self._duration / self.width()  # a tap has no length
            starts, ends = self._lanes[0].T
            under = np.flatnonzero((starts - reach <= moment) & (moment <= ends + reach))
            self.pointed.emit(int(under[0]) if len(under) else None)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def _redraw(self) -> None:
        self._picture = None
        self.update()

    def _drawn(self) -> QPixmap:
        picture = QPixmap(self.size() * self.devicePixelRatioF())
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        picture.fill(Qt.GlobalColor.transparent)
        with painting(picture) as painter:
            use_small_font(painter)
            draw_card(painter, QRectF(self.rect()), edge=COLOURS.border)
            if self._glyphs:
                self._paint_guesses(painter)
                self._paint_lane(painter, self._lanes[0], _PADDING + _GUESSES, _STROKES)
                return picture
            pitch = _LANES / max(len(self._lanes), 1)
            for place, lane in enumerate(self._lanes):
                self._paint_lane(painter, lane, _PADDING + place * pitch, 0.8 * pitch)
        return picture

    def _span(self, start: float, end: float, top: float, height: float) -> QRectF:
        left = self.x_of(start)
        return QRectF(left, top, max(self.x_of(end) - left - 1, 2), height)

    def _paint_lane(self, painter: QPainter, lane: Floats, top: float, height: float) -> None:
        corner = min(height / 4, 5)
        for stroke, (start, end) in enumerate(lane.tolist()):
            block, colour = self._span(start, end, top, height), stroke_colour(stroke, len(lane))
            has_glyph = bool(self._glyphs) and block.width() >= _NARROWEST_GLYPH
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(blend(COLOURS.surface, colour, 0.22 if has_glyph else 0.7))
            painter.drawRoundedRect(block, corner, corner)
            if has_glyph:
                draw_line(painter, _fitted(self._glyphs[stroke], block), colour, 1.6)
        if self._glyphs and self._is_real:
            for lifted, lands in zip(lane[:-1, 1].tolist(), lane[1:, 0].tolist(), strict=True):
                gap = self._span(lifted, lands, top, height)
                words = duration((lands - lifted) / 1e3)
                if gap.width() > painter.fontMetrics().horizontalAdvance(words) + 6:
                    draw_text(painter, gap, words, CENTRE, COLOURS.muted)

    def _paint_guesses(self, painter: QPainter) -> None:
        """A guess holds until the next one, as the bars beside the sketch do."""
        changes = [next(run) for _, run in groupby(self._guesses, lambda each: leader(each[1]))]
        for (start, found), (end, last) in pairwise([*changes, *self._guesses[-1:]]):
            span, label = self._span(start, end, _PADDING, _GUESSES - 6), leader(found)
            is_answer = end >= self._duration and label == leader(last) and last.is_sure
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(COLOURS.tint if is_answer else COLOURS.window)
            painter.drawRoundedRect(span, 5, 5)
            if label and span.width() > 30:
                colour = COLOURS.accent if is_answer else COLOURS.muted
                draw_text(painter, span.adjusted(6, 0, -2, 0), label, colour=colour)


def leader(found: Recognition) -> str | None:
    return None if found.unknown > found.overall[0].probability else found.guesses[0].label


def _fitted(line: QPolygonF, block: QRectF) -> QPolygonF:
    box, square = line.boundingRect(), centred_square(block, 2 if block.width() < 26 else 6)
    scale = min(square.width() / (max(box.width(), box.height()) or 1), 1)
    shift = square.center() - box.center() * scale
    return QTransform(scale, 0, 0, scale, shift.x(), shift.y()).map(line)
