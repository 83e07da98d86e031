"""Where one sketch is shown large: replayed, coloured, or under a heat map."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from sketchstudio.arrays import Pixels
from sketchstudio.figures.drawing.base import FigureTable
from sketchstudio.figures.drawing.colours import COLOURS, faded
from sketchstudio.figures.drawing.elements import ColourBar, LegendEntry
from sketchstudio.figures.drawing.painting import (
    centred_square,
    draw_card,
    draw_direction,
    draw_dot,
    draw_line,
    draw_picture,
    largest_in,
    painting,
)
from sketchstudio.figures.drawing.tracing import Tracing, ink_square, piece_line
from sketchstudio.gui.widgets.lasso import Lasso
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.geometry import distance_to_strokes
from sketchstudio.sketch.ink import ink
from sketchstudio.sketch.parts import Piece
from sketchstudio.sketch.rendering import render

_PEN = 2.0
_THINNEST = 1.2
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
    def of(cls, entry: Entry) -> "LoadedSketch":
        sketch = entry.sketch
        tracing = Tracing(sketch) if sketch.has_strokes else None
        has_picture = sketch.picture or sketch.medium.artwork
        picture = render(sketch, _PICTURE_SIZE) if has_picture else None
        return cls(entry, tracing, picture, ink(sketch))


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

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Sketch")
        self.loaded: LoadedSketch | None = None
        self.appearance = Appearance()
        self.moment = np.inf
        self._lasso: Lasso | None = None

    @property
    def square(self) -> QRectF:
        return centred_square(QRectF(self.rect()), _MARGIN)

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
                area = QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
                paint_sketch(painter, area, self.loaded, self.appearance, self.moment)
            if self._lasso:
                self._lasso.paint(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.appearance.pickable:
            self._lasso = Lasso(event.position())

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
    painter: QPainter, area: QRectF, loaded: LoadedSketch, appearance: Appearance, moment: float
) -> None:
    square, tracing = centred_square(area), loaded.tracing
    if appearance.heat:
        painter.drawImage(square, appearance.heat)
    finished = tracing is None or moment >= tracing.timeline.duration
    is_analysed = tracing and (appearance.colours or appearance.pickable or appearance.model_view)
    if appearance.model_view and finished:
        draw_picture(painter, square, loaded.ink)
    elif tracing and is_analysed:
        colours = appearance.colours or [COLOURS.ink] * len(tracing.lines)
        pens = [(colour, _usual_pen(square)) for colour in colours]
        _paint_strokes(painter, ink_square(square), tracing, pens, appearance, moment)
    elif loaded.picture is not None and finished:
        draw_picture(painter, area, loaded.picture)
    elif tracing:
        _paint_as_drawn(painter, area, loaded.entry.sketch, tracing, moment)


def _paint_as_drawn(
    painter: QPainter, area: QRectF, sketch: Sketch, tracing: Tracing, moment: float
) -> None:
    sheet = tracing.sheet
    page = largest_in(area, QSizeF(*sheet.frame[2:]))
    if not sheet.is_plain:
        painter.fillRect(page, QColor(*sheet.paper))
    if sketch.medium.page:
        painter.setPen(COLOURS.border)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(page)
    scale = page.width() / sheet.frame.width
    pens = [
        (
            faded(COLOURS.ink, colour[3] / 255) if sheet.is_plain else QColor(*colour),
            max(pen.width * scale, _THINNEST) if pen.width else _usual_pen(centred_square(area)),
        )
        for colour, pen in zip(sheet.colours, sketch.pens, strict=True)
    ]
    _paint_strokes(painter, tracing.onto(page), tracing, pens, Appearance(), moment)


def _usual_pen(square: QRectF) -> float:
    return max(_PEN, square.width() / 150)


def _paint_strokes(
    painter: QPainter,
    to_screen: QTransform,
    tracing: Tracing,
    pens: Sequence[tuple[QColor, float]],
    appearance: Appearance,
    moment: float,
) -> None:
    lines = [to_screen.map(line) for line in tracing.lines_at(moment)]
    if moment < tracing.timeline.duration and len(tracing.lines) < 300:
        for line in tracing.lines[max(len(lines) - 1, 0) :]:
            draw_line(painter, to_screen.map(line), faded(COLOURS.muted, 0.2), 1)
    for index, (line, (colour, pen)) in enumerate(zip(lines, pens, strict=False)):
        if index in appearance.marked:
            draw_line(painter, line, faded(COLOURS.accent, 0.35), pen + 6)
        draw_line(painter, line, colour, pen)
        if appearance.directions:
            draw_direction(painter, line, colour)
    for piece, colour in appearance.pieces.items():
        if moment >= tracing.timeline.stroke_ends[piece.stroke]:
            line = to_screen.map(piece_line(piece, tracing))
            draw_line(painter, line, colour, pens[piece.stroke][1])
    if lines and moment < tracing.timeline.duration:
        draw_dot(painter, lines[-1].last(), 2 * _PEN, COLOURS.accent)
