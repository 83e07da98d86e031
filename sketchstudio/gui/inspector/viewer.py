"""Where one sketch is shown large: replayed, coloured, or under a heat map."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget
from skimage.measure import points_in_poly

from sketchstudio.arrays import Floats, Pixels
from sketchstudio.gui.painting import (
    Tracing,
    centred_square,
    draw_card,
    draw_direction,
    draw_dot,
    draw_lasso,
    draw_line,
    draw_picture,
    ink_square,
    painting,
    piece_line,
)
from sketchstudio.gui.plots.elements import ColourBar, LegendEntry
from sketchstudio.gui.plots.figure import FigureTable
from sketchstudio.gui.theme import COLOURS, faded
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.geometry import distance_to_strokes
from sketchstudio.sketch.ink import ink
from sketchstudio.sketch.parts import Piece
from sketchstudio.tasks.previews import cleaned_picture

_PEN = 2.0
_REACH = 8  # ink pixels


class LoadedSketch(NamedTuple):
    """An entry with all that is slow to prepare for showing it."""

    entry: Entry
    tracing: Tracing | None
    picture: Pixels | None
    ink: Pixels

    @classmethod
    def of(cls, entry: Entry) -> "LoadedSketch":
        sketch = entry.sketch
        tracing = Tracing(sketch) if sketch.has_strokes else None
        return cls(entry, tracing, cleaned_picture(sketch), ink(sketch))


class Appearance(NamedTuple):
    colours: Sequence[QColor] = ()
    """One for each stroke; plain ink without."""
    pieces: Mapping[Piece, QColor] = {}
    """Of strokes that are cut, painted over the stroke once it is finished."""
    directions: bool = False
    model_view: bool = False
    heat: QImage | None = None
    marked: frozenset[int] = frozenset()
    pickable: bool = False
    key: ColourBar | Sequence[LegendEntry] = ()
    """What the colours mean, in an export."""
    table: FigureTable | None = None
    """The numbers behind the colours, if they are more than the strokes' order and parts."""


class SketchViewer(QWidget):
    picked = Signal(list, bool)
    """The strokes clicked or lassoed, and whether Shift or Ctrl was held."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Sketch")
        self.loaded: LoadedSketch | None = None
        self.appearance = Appearance()
        self.moment = np.inf
        self._lasso: list[tuple[float, float]] = []

    @property
    def square(self) -> QRectF:
        return centred_square(QRectF(self.rect()), 6)

    def show_loaded(self, loaded: LoadedSketch | None) -> None:
        self.loaded, self.moment = loaded, np.inf
        self.update()

    def show_appearance(self, appearance: Appearance) -> None:
        self.appearance = appearance
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if appearance.pickable else Qt.CursorShape.ArrowCursor
        )
        self.update()

    def show_moment(self, moment: float) -> None:
        self.moment = moment
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            draw_card(painter, QRectF(self.rect()), edge=COLOURS.border)
            if self.loaded:
                paint_sketch(painter, self.square, self.loaded, self.appearance, self.moment)
            draw_lasso(painter, self._lasso)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.appearance.pickable:
            self._lasso = [(event.position().x(), event.position().y())]

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._lasso:
            self._lasso.append((event.position().x(), event.position().y()))
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        lasso, self._lasso = self._lasso, []
        if lasso and self.loaded and self.loaded.tracing:
            square = self.square
            on_ink = (np.array(lasso) - (square.x(), square.y())) / ink_square(square).m11()
            self.picked.emit(
                _strokes_under(on_ink, self.loaded.tracing.strokes), bool(event.modifiers().value)
            )
            self.update()


def paint_sketch(
    painter: QPainter, square: QRectF, loaded: LoadedSketch, appearance: Appearance, moment: float
) -> None:
    if appearance.heat:
        painter.drawImage(square, appearance.heat)
    tracing, picture = loaded.tracing, loaded.picture
    finished = tracing is None or moment >= tracing.timeline.duration
    if appearance.model_view and finished:
        draw_picture(painter, square, loaded.ink)
    elif picture is not None and finished and not (tracing and appearance.colours):
        draw_picture(painter, square.adjusted(10, 10, -10, -10), picture)
    elif tracing:
        _paint_strokes(painter, square, tracing, appearance, moment)


def _paint_strokes(
    painter: QPainter, square: QRectF, tracing: Tracing, appearance: Appearance, moment: float
) -> None:
    to_screen, pen = ink_square(square), max(_PEN, square.width() / 150)
    lines = [to_screen.map(line) for line in tracing.lines_at(moment)]
    if moment < tracing.timeline.duration and len(tracing.lines) < 300:
        for line in tracing.lines[max(len(lines) - 1, 0) :]:
            draw_line(painter, to_screen.map(line), COLOURS.raised, 1)
    for index, line in enumerate(lines):
        colour = appearance.colours[index] if appearance.colours else COLOURS.ink
        if index in appearance.marked:
            draw_line(painter, line, faded(COLOURS.accent, 0.35), pen + 6)
        draw_line(painter, line, colour, pen)
        if appearance.directions:
            draw_direction(painter, line, colour)
    for piece, colour in appearance.pieces.items():
        if moment >= tracing.timeline.stroke_ends[piece.stroke]:
            draw_line(painter, to_screen.map(piece_line(piece, tracing)), colour, pen)
    if lines and moment < tracing.timeline.duration:
        draw_dot(painter, lines[-1].last(), pen + 2, COLOURS.accent)


def _strokes_under(gesture: Floats, strokes: list[Floats]) -> list[int]:
    """For a click the nearest stroke; for a lasso those that are mostly inside it."""
    if np.ptp(gesture, axis=0).max() < _REACH / 2:
        gaps = distance_to_strokes(Sketch.from_strokes(strokes), gesture[0])
        return [int(gaps.argmin())] if gaps.min() <= _REACH else []
    return [i for i, stroke in enumerate(strokes) if points_in_poly(stroke, gesture).mean() > 0.5]
