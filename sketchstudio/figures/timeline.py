"""The final guesses' probabilities along a replay."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sketchstudio.analysis.explanation import GuessHistory
from sketchstudio.figures.drawing.base import Figure, FigureTable, Millimetres
from sketchstudio.figures.drawing.colours import COLOURS, faded, series
from sketchstudio.figures.drawing.elements import LegendEntry, Scale
from sketchstudio.figures.drawing.painting import draw_dot
from sketchstudio.models.recogniser import SURE
from sketchstudio.sketch.timeline import Timeline

if TYPE_CHECKING:
    from sketchstudio.figures.drawing.canvas import Canvas


@dataclass(eq=False)
class GuessTimeline(Figure):
    history: GuessHistory
    timeline: Timeline
    moment: float = np.inf
    """What lies after it is veiled."""
    name = "Guesses along the replay"

    @property
    def size(self) -> Millimetres:
        return 85, 65

    def draw(self, canvas: "Canvas") -> None:
        moments, curves, stroke = self.history
        end = self._along(moments[-1]) or 1
        titles = (self._x_title, "Probability") if canvas.on_paper else ("", "")  # no room
        x = Scale(
            titles[0], (0, end * 1.03), format="{:g} s" if self.timeline.is_real else "{:.0%}"
        )
        ticks = [(share, f"{share:.0%}") for share in (0, 0.5, 1)]
        canvas.axes(x, Scale(titles[1], (-0.04, 1.05), grid=True, ticks=ticks))
        if stroke is not None:
            state = "Recognisable" if next(iter(curves.values()))[-1] >= SURE else "Ahead"
            canvas.title(f"{state} after stroke {stroke + 1}")
            canvas.rule(COLOURS.muted, x=self._along(self.timeline.stroke_ends[stroke]))
        for rank, chances in reversed(list(enumerate(curves.values()))):
            canvas.line([self._along(moment) for moment in moments], chances, series(rank))
        canvas.legend([LegendEntry(name, series(rank)) for rank, name in enumerate(curves)])
        if not canvas.on_paper:
            canvas.overlay(lambda painter: self._paint_now(painter, canvas), clipped=True)

    def table(self) -> FigureTable:
        moments, curves, _ = self.history
        columns = [chances.tolist() for chances in curves.values()]
        rows = zip(map(self._along, moments), *columns, strict=True)
        return FigureTable(["seconds" if self.timeline.is_real else "share drawn", *curves], rows)

    def tip(self, x: float, y: float) -> str:
        moments, curves, _ = self.history
        places = [self._along(moment) for moment in moments]
        return "\n".join(
            f"{name} {np.interp(x, places, each):.0%}" for name, each in curves.items()
        )

    @property
    def _x_title(self) -> str:
        return "Time" if self.timeline.is_real else "Share drawn"

    def _along(self, moment: float) -> float:
        return float(moment / (1000 if self.timeline.is_real else self.timeline.duration or 1))

    def _paint_now(self, painter: QPainter, canvas: "Canvas") -> None:
        moments, curves, _ = self.history
        now = min(self.moment, moments[-1])
        future = QRectF(canvas.frame)
        future.setLeft(canvas.position(self._along(now), 0).x())
        painter.fillRect(future, faded(COLOURS.surface, 0.75))
        for rank, chances in enumerate(curves.values()):
            point = canvas.position(self._along(now), float(np.interp(now, moments, chances)))
            draw_dot(painter, point, 3, series(rank))
