"""Predictions against the values that they were tested on, and how r grew with their number."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF

from sketchstudio.figures.drawing.base import Figure, FigureTable
from sketchstudio.figures.drawing.colours import COLOURS, faded
from sketchstudio.figures.drawing.elements import LegendEntry, Scale, limits_of
from sketchstudio.tasks.scores import Prediction

if TYPE_CHECKING:
    from sketchstudio.figures.drawing.canvas import Canvas

_REACH = 8  # pixels


class PredictionFigure(Figure):
    size = 110, 110

    def __init__(self, found: Prediction) -> None:
        self.found, self.name = found, f"{found.target}, predicted and given"
        self.marked: int | None = None
        """A row of the result."""
        self._dots = np.column_stack([found.actual, found.held_out])

    def draw(self, canvas: "Canvas") -> None:
        found, limits = self.found, limits_of(self._dots)
        canvas.axes(Scale(found.target, limits), Scale("Predicted, held out", limits, grid=True))
        canvas.line(limits, limits, COLOURS.muted, 1.3, dashed=True)
        colour = faded(COLOURS.accent, 0.6)
        canvas.cloud(self._dots, np.zeros(len(self._dots), np.intp), [colour])
        if self.marked is not None and not canvas.on_paper:
            canvas.dots(found.actual[self.marked], found.held_out[self.marked], COLOURS.warm, 11)
        dots = LegendEntry(f"One sketch, r = {found.r:.2f}".replace("-", "−"), colour)
        canvas.legend([dots, LegendEntry("Exactly right", COLOURS.muted, "dashes")])

    def table(self) -> FigureTable:
        return FigureTable([self.found.target, "predicted"], self._dots.tolist(), self.found.ids)

    def row_at(self, canvas: "Canvas", point: QPointF) -> int | None:
        distances = np.hypot(*(canvas.to_pixels(self._dots) - point.toTuple()).T)
        return int(distances.argmin()) if distances.min() <= _REACH else None


@dataclass(eq=False)
class GrowthFigure(Figure):
    found: Prediction
    growth: dict[int, float]
    name = "r by the number of sketches rated"

    def draw(self, canvas: "Canvas") -> None:
        found, sizes, values = self.found, list(self.growth), list(self.growth.values())
        x = Scale("Sketches learned from", limits_of(0, sizes), whole=True)
        lowest = limits_of(0, 1, values, found.low, found.baseline_r, padding=0.02)[0]
        canvas.axes(x, Scale("r", (lowest, 1.02), grid=True))
        canvas.rule(COLOURS.muted, y=found.baseline_r)
        canvas.line(sizes, values, COLOURS.accent)
        canvas.error_bars(sizes[-1], found.low, found.high, COLOURS.accent)
        canvas.dots(sizes, values, COLOURS.accent)
        canvas.legend([LegendEntry("Simple measures", COLOURS.muted, "dashes")])

    def table(self) -> FigureTable:
        return FigureTable(["sketches", "r"], self.growth.items())

    def tip(self, x: float, y: float) -> str:
        size = min(self.growth, key=lambda each: abs(each - x))
        return f"From {size:,} sketches: r = {self.growth[size]:.2f}"
