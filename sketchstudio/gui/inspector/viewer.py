"""Where one sketch is shown: as it was drawn, coloured, or under a heat map."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from sketchstudio.arrays import Pixels
from sketchstudio.figures.drawing.base import FigureTable
from sketchstudio.figures.drawing.colours import COLOURS, faded
from sketchstudio.figures.drawing.elements import ColourBar, LegendEntry
from sketchstudio.figures.drawing.painting import (
    centred_square,
    draw_card,
    draw_direction,
    draw_line,
    draw_picture,
    painting,
)
from sketchstudio.figures.drawing.replaying import Replay, usual_pen
from sketchstudio.figures.drawing.tracing import Tracing, ink_square, piece_line
from sketchstudio.gui.widgets.lasso import Lasso
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.geometry import distance_to_strokes
from sketchstudio.sketch.ink import ink
from sketchstudio.sketch.parts import Piece
from sketchstudio.sketch.rendering import render
from sketchstudio.wording import count, duration

_REACH = 8
_PICTURE_SIZE = 1200
_MARGIN = 6


class LoadedSketch(NamedTuple):
    """An entry with all that is slow to prepare for showing it."""

    entry: Entry
    tracing: Tracing | None
    picture: Pixels | None
    ink: Pixels

    @classmethod
    def of(cls, entry: Entry, size: int = _PICTURE_SIZE) -> "LoadedSketch":
        sketch = entry.sketch
        tracing = Tracing(sketch) if sketch.has_strokes else None
        has_picture = sketch.picture or sketch.medium.artwork
        picture = render(sketch, size) if has_picture else None
        return cls(entry, tracing, picture, ink(sketch))

    @property
    def time_taken(self) -> str:
        """Empty if it was not recorded."""
        if not (self.tracing and (timeline := self.tracing.timeline).is_real):
            return ""
        is_rough = self.entry.sketch.medium.timing == "stroke ends"
        return "about " * is_rough + duration(timeline.duration / 1000)

    @property
    def about(self) -> str:
        facts = ["A picture: it has no stroke order to replay"]
        if self.tracing:
            has_pauses = self.entry.sketch.medium.timing != "stroke ends"
            pace = self.time_taken + (" as drawn" if has_pauses else ", pauses not recorded")
            facts = [
                count(len(self.tracing.lines), "stroke"),
                pace if self.time_taken else "no timing, so constant speed",
            ]
        if self.entry.fields.get("synthetic"):
            facts.append("synthetic")
        return " · ".join(facts)


class Appearance(NamedTuple):
    colours: Sequence[QColor] = ()
    """One for each stroke. Without them it is shown as it was drawn."""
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
    double_clicked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Sketch")
        self.loaded: LoadedSketch | None = None
        self.appearance = Appearance()
        self._lasso: Lasso | None = None

    @property
    def square(self) -> QRectF:
        return centred_square(QRectF(self.rect()), _MARGIN)

    def show_loaded(self, loaded: LoadedSketch | None) -> None:
        self.loaded = loaded
        self.update()

    def show_appearance(self, appearance: Appearance) -> None:
        self.appearance = appearance
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if appearance.pickable else Qt.CursorShape.ArrowCursor
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            draw_card(painter, QRectF(self.rect()), edge=COLOURS.border)
            if self.loaded:
                area = QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
                paint_sketch(painter, area, self.loaded, self.appearance)
            if self._lasso:
                self._lasso.paint(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.appearance.pickable:
            self._lasso = Lasso(event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event) if self.appearance.pickable else self.double_clicked.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._lasso:
            self._lasso.extend(event.position())
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        lasso, self._lasso = self._lasso, None
        if lasso and self.loaded and self.loaded.tracing:
            strokes = self._strokes_under(lasso, self.loaded.tracing)
            self.picked.emit(strokes, bool(event.modifiers().value))
            self.update()

    def _strokes_under(self, lasso: Lasso, tracing: Tracing) -> list[int]:
        """For a click the nearest stroke; for a loop those that are mostly inside it."""
        scale, corner = ink_square(self.square).m11(), self.square.topLeft().toTuple()
        shown = Sketch.from_strokes(stroke * scale + corner for stroke in tracing.strokes)
        if lasso.is_click:
            gaps = distance_to_strokes(shown, np.array(lasso.start.toTuple()))
            return [int(gaps.argmin())] if gaps.min() <= _REACH else []
        inside = np.split(lasso.contains(shown.points, QRectF(self.rect())), shown.ends[:-1])
        return [index for index, points in enumerate(inside) if points.mean() > 0.5]


def paint_sketch(
    painter: QPainter, area: QRectF, loaded: LoadedSketch, appearance: Appearance
) -> None:
    square, tracing = centred_square(area), loaded.tracing
    if appearance.heat:
        painter.drawImage(square, appearance.heat)
    if appearance.model_view:
        draw_picture(painter, square, loaded.ink)
    elif tracing and (appearance.colours or appearance.pickable):
        _paint_coloured(painter, square, tracing, appearance)
    elif loaded.picture is not None:
        draw_picture(painter, area, loaded.picture)
    elif tracing:
        Replay(tracing, area).paint_finished(painter)


def _paint_coloured(
    painter: QPainter, square: QRectF, tracing: Tracing, appearance: Appearance
) -> None:
    to_screen, pen = ink_square(square), usual_pen(square)
    colours = appearance.colours or [COLOURS.ink] * len(tracing.lines)
    for index, (stroke, colour) in enumerate(zip(tracing.lines, colours, strict=False)):
        line = to_screen.map(stroke)
        if index in appearance.marked:
            draw_line(painter, line, faded(COLOURS.accent, 0.35), pen + 6)
        draw_line(painter, line, colour, pen)
        if appearance.directions:
            draw_direction(painter, line, colour)
    for piece, colour in appearance.pieces.items():
        draw_line(painter, to_screen.map(piece_line(piece, tracing)), colour, pen)
