"""One drawing as large as fits, whose strokes are painted and cut with the pointer."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPolygonF, QTransform, QWheelEvent
from PySide6.QtWidgets import QWidget

from sketchstudio.arrays import Floats
from sketchstudio.collection import PartList
from sketchstudio.figures.drawing.colours import COLOURS, faded
from sketchstudio.figures.drawing.painting import (
    CENTRE,
    draw_card,
    draw_dot,
    draw_line,
    draw_text,
    painting,
    round_pen,
    use_small_font,
)
from sketchstudio.figures.drawing.tracing import Tracing, part_colour, piece_line
from sketchstudio.gui.review.queue_view import NUMBER_KEYS
from sketchstudio.models.recogniser import Guess
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.geometry import distance_to_strokes
from sketchstudio.sketch.parts import Names, Piece, nearest_share

DOUBTFUL = 0.7
_MARGIN, _REACH, _BRUSH_STEP, _BADGE = 28, 12, 5, 9
_MOST_BADGES, _MOST_ZOOM = 60, 12
_LEFT, _RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


class PartsCanvas(QWidget):
    """Named pieces are solid, suggested ones dashed, and the rest thin ink."""

    painted = Signal(list)
    cut = Signal(list)
    """The pieces that take the place of one that was cut, or the one that two were joined into."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The drawing")
        self.setMinimumSize(280, 260)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.names: Names = {}
        self.guesses: Mapping[Piece, Guess] = {}
        self.brush: str | None = None
        self.is_cutting = False
        self.aimed: Piece | None = None
        """What a number key names: the piece last pointed at, or reached with ↑ and ↓."""
        self._listed: PartList = []
        self._tracing: Tracing | None = None
        self._lines: dict[Piece, QPolygonF] = {}
        self._shapes = Sketch()
        self._bounds = QRectF()
        self._zoom = QTransform()
        self._under: Piece | None = None
        self._pointer: QPointF | None = None
        self._swept: dict[Piece, None] | None = None

    def show_drawing(self, tracing: Tracing | None) -> None:
        self._tracing, self._zoom, self._swept = tracing, QTransform(), None
        self.aimed = self._under = None
        self.names, self.guesses, self._lines = {}, {}, {}
        if tracing:
            points = np.vstack(tracing.strokes)
            self._bounds = QRectF(QPointF(*points.min(axis=0)), QPointF(*points.max(axis=0)))
        self.update()

    def show_parts(self, names: Names, guesses: Mapping[Piece, Guess], listed: PartList) -> None:
        if self._tracing and names.keys() != self._lines.keys():
            is_new = not self._lines
            self._lines = {piece: piece_line(piece, self._tracing) for piece in names}
            self._shapes = Sketch.from_strokes(p.points(self._tracing.strokes) for p in names)
            self.aimed = self._swept = None
            # A new drawing may come to lie under a pointer that was not aimed at it.
            self._under = self.piece_at(self._pointer) if is_new and self._pointer else None
        self.names, self.guesses, self._listed = names, guesses, listed
        named = sum(name is not None for name in names.values())
        self.setAccessibleDescription(f"{named} of {len(names)} named, {len(guesses)} suggested")
        self.update()

    def set_cutting(self, cutting: bool) -> None:
        self.is_cutting = cutting
        self.setCursor(Qt.CursorShape.CrossCursor if cutting else Qt.CursorShape.ArrowCursor)
        self.update()

    def step(self, by: int) -> None:
        if pieces := list(self.names):
            place = (
                pieces.index(self.aimed) + by if self.aimed and self.aimed in pieces else min(by, 0)
            )
            self.aim(pieces[place % len(pieces)])

    def aim(self, piece: Piece | None) -> None:
        self.aimed = piece
        self.update()

    def position(self, piece: Piece, share: float = 0.5) -> QPointF:
        """The point on screen that is this far along the piece."""
        assert self._tracing
        point = Piece(piece.stroke, piece.start + share * (piece.end - piece.start), 1)
        return self._to_screen.map(QPointF(*point.points(self._tracing.strokes)[0]))

    def piece_at(self, position: QPointF) -> Piece | None:
        if not self._lines:
            return None
        gaps = distance_to_strokes(self._shapes, self._on_ink(position))
        near = gaps.min() * self._to_screen.m11() <= _REACH
        return list(self._lines)[int(gaps.argmin())] if near else None

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            draw_card(painter, QRectF(self.rect()), edge=COLOURS.border)
            painter.setClipRect(self.rect().adjusted(1, 1, -1, -1))
            to_screen = self._to_screen
            lines = {piece: to_screen.map(line) for piece, line in self._lines.items()}
            if self.aimed in lines and self.aimed:
                draw_line(painter, lines[self.aimed], faded(COLOURS.accent, 0.22), 16)
            for piece, line in lines.items():
                self._paint_piece(painter, piece, line)
            use_small_font(painter)
            for piece, line in lines.items():
                if piece.start > 0:
                    draw_dot(painter, line.first(), 4.5, COLOURS.ink)
                    draw_dot(painter, line.first(), 2.8, COLOURS.surface)
            for piece in lines if len(lines) <= _MOST_BADGES else ():
                self._paint_badge(painter, piece)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if event.button() == _RIGHT or (event.button() == _LEFT and self.is_cutting):
            self._cut_at(event.position())
        elif event.button() == _LEFT:
            self._swept = {}
            self._sweep(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._swept is not None:
            self._sweep(event.position())
        self._pointer, before = event.position(), self._under
        self._under = self.piece_at(event.position())
        if self._under != before and self._swept is None:
            self.aim(self._under)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        swept, self._swept = self._swept, None
        if swept:
            # Choosing the next part must not rename what the pointer has come to rest on.
            self.aimed, self._under = None, self.piece_at(event.position())
            self.painted.emit(list(swept))
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        if self.aimed == self._under:
            self.aim(None)
        self._under = self._pointer = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        zoom = self._zoom.m11()
        factor = min(max(zoom * 1.2 ** (event.angleDelta().y() / 120), 1), _MOST_ZOOM) / zoom
        about = event.position() * (1 - factor)
        self._zoom *= QTransform(factor, 0, 0, factor, about.x(), about.y())
        if self._zoom.m11() < 1.001:
            self._zoom = QTransform()
        self.update()

    @property
    def _to_screen(self) -> QTransform:
        room, bounds = QRectF(self.rect()), self._bounds
        scale = min(
            (room.width() - 2 * _MARGIN) / max(bounds.width(), 1),
            (room.height() - 2 * _MARGIN) / max(bounds.height(), 1),
        )
        corner = room.center() - bounds.center() * scale
        return QTransform(scale, 0, 0, scale, corner.x(), corner.y()) * self._zoom

    def _on_ink(self, position: QPointF) -> Floats:
        point = self._to_screen.inverted()[0].map(position)
        return np.array([point.x(), point.y()])

    def _sweep(self, position: QPointF) -> None:
        """A quick hand skips pixels, so the way since the last position is painted too."""
        way = position - (self._pointer or position)
        for back in np.linspace(0, 1, int(way.manhattanLength() // _BRUSH_STEP) + 1).tolist():
            if self._swept is not None and (piece := self.piece_at(position - way * back)):
                self._swept[piece] = None
        self.update()

    def _cut_at(self, position: QPointF) -> None:
        """On a cut, this joins the two pieces again."""
        if not (self._tracing and (piece := self.piece_at(position))):
            return
        for first, second in zip(self.names, list(self.names)[1:], strict=False):
            is_cut = first.stroke == second.stroke == piece.stroke
            if is_cut and (self.position(second, 0) - position).manhattanLength() <= _REACH:
                self.cut.emit([Piece(piece.stroke, first.start, second.end)])
                return
        share = nearest_share(piece.points(self._tracing.strokes), self._on_ink(position))
        at = round(piece.start + share * (piece.end - piece.start), 4)
        if piece.start < at < piece.end:
            self.cut.emit([piece._replace(end=at), piece._replace(start=at)])

    def _paint_piece(self, painter: QPainter, piece: Piece, line: QPolygonF) -> None:
        name = self.brush if self._swept and piece in self._swept else self.names[piece]
        if name:
            draw_line(painter, line, part_colour(name, self._listed), 5)
        elif piece in self.guesses:
            colour = part_colour(self.guesses[piece].label, self._listed)
            draw_line(painter, line, faded(colour, 0.3), 5)
            pen = round_pen(colour, 4)
            pen.setDashPattern([2.2, 2])
            painter.setPen(pen)
            painter.drawPolyline(line)
        else:
            draw_line(painter, line, COLOURS.ink, 2.2)

    def _paint_badge(self, painter: QPainter, piece: Piece) -> None:
        """Its part's key, so that colour is not the only sign, with a ? where the model doubts."""
        guess = self.guesses.get(piece)
        name = self.names[piece] or (guess and guess.label)
        if name is None or name not in self._listed:
            return
        key = NUMBER_KEYS[self._listed.index(name) :][:1]
        centre = self.position(piece)
        extent = self._to_screen.mapRect(self._lines[piece].boundingRect())
        if max(extent.width(), extent.height()) < 5 * _BADGE:  # it would hide the piece
            centre = extent.topRight() + QPointF(_BADGE, -_BADGE) * 0.8
        area = QRectF(centre.x() - 12, centre.y() - 12, 24, 24)
        if key:
            draw_dot(painter, centre, _BADGE, part_colour(name, self._listed))
            draw_dot(painter, centre, _BADGE - 1.5, COLOURS.surface)
            draw_text(painter, area, key, CENTRE, COLOURS.text)
            area.translate(1.3 * _BADGE, -_BADGE)  # beside a digit, a small ? reads as a 7
        if guess and guess.probability < DOUBTFUL:
            draw_dot(painter, area.center(), 0.8 * _BADGE, COLOURS.warm)
            draw_text(painter, area, "?", CENTRE, COLOURS.surface)
