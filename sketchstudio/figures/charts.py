"""Charts of a few numbers: a curve over whole numbers, and estimates with their intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sketchstudio.arrays import Floats
from sketchstudio.figures.drawing.base import Figure, FigureTable, Millimetres
from sketchstudio.figures.drawing.colours import COLOURS, series
from sketchstudio.figures.drawing.elements import LegendEntry, Scale, limits_of

if TYPE_CHECKING:
    from sketchstudio.figures.drawing.canvas import Canvas


@dataclass(eq=False)
class CurveChart(Figure):
    """Value i belongs to the number i + 1, such as accuracy to K. NaN is a gap."""

    name: str
    x_title: str
    y: Scale
    values: Floats
    marked: int
    reference: Floats | None = None
    reference_name: str = ""
    size = 85, 65

    def number_at(self, x: float) -> int:
        return int(np.clip(round(x), 1, len(self.values)))

    def draw(self, canvas: "Canvas") -> None:
        if not np.isfinite(self.values).any():
            canvas.message("Too few sketches to compare")
            return
        numbers = np.arange(1, len(self.values) + 1)
        reference = self._reference
        x = Scale(self.x_title, (0.5, len(numbers) + 0.5), whole=True)
        canvas.axes(
            x, self.y._replace(limits=limits_of(self.values, reference, padding=0.1), grid=True)
        )
        canvas.rule(COLOURS.warm, x=self.marked)
        canvas.dots(numbers, reference, COLOURS.muted, 8, "diamond")
        canvas.line(numbers, self.values, COLOURS.accent)
        canvas.dots(numbers, self.values, COLOURS.accent, 6)
        legend = [LegendEntry(f"{self.x_title} = {self.marked}", COLOURS.warm, "dashes")]
        if np.isfinite(reference).any():
            legend.append(LegendEntry(self.reference_name, COLOURS.muted, "diamond"))
        canvas.legend(legend)

    def table(self) -> FigureTable:
        columns = {self.y.title: self.values}
        if self.reference is not None:
            columns[self.reference_name] = self.reference
        rows = [
            [number, *(None if np.isnan(value) else float(value) for value in values)]
            for number, values in enumerate(zip(*columns.values(), strict=True), 1)
        ]
        return FigureTable([self.x_title, *columns], rows)

    def tip(self, x: float, y: float) -> str:
        number = self.number_at(x)
        titled = ((self.y.title, self.values), (self.reference_name, self._reference))
        known = (
            (title, each[number - 1]) for title, each in titled if np.isfinite(each[number - 1])
        )
        lines = (f"{title}: {value:.3f}" for title, value in known)
        return "\n".join([f"{self.x_title} = {number}", *lines])

    @property
    def _reference(self) -> Floats:
        return np.full(len(self.values), np.nan) if self.reference is None else self.reference


class Score(NamedTuple):
    model: str
    accuracy: float
    low: float
    high: float
    baseline: float
    paper: float | None


@dataclass(eq=False)
class ModelsChart(Figure):
    scores: Sequence[Score]
    setups: Sequence[str]
    """How each was tested. Empty texts where all were tested alike."""
    stale: Sequence[bool]
    marked: int | None = None
    name = "Accuracy of the models"

    @property
    def size(self) -> Millimetres:
        return 150, 30 + 7 * len(self.scores)

    def row_at(self, y: float) -> int | None:
        return round(y) if 0 <= round(y) < len(self.scores) else None

    def draw(self, canvas: "Canvas") -> None:
        names, *numbers = zip(*self.scores, strict=True)
        accuracy, low, high, baseline, paper = np.array(numbers, float)
        rows, right = np.arange(len(names)), min(limits_of(0, high, paper)[1], 1.02)
        x = Scale("Test accuracy, with its 95% interval", (0, right), format="{:.0%}", grid=True)
        canvas.axes(x, Scale(names=names, long=True))
        if self.marked is not None and len(rows) > 1 and not canvas.on_paper:
            canvas.bars(0, right, self.marked - 0.5, self.marked + 0.5, COLOURS.tint)
        steps = np.column_stack([rows - 0.5, rows + 0.5]).ravel()
        canvas.line(baseline.repeat(2), steps, COLOURS.muted, 1.3, dashed=True)
        canvas.dots(paper, rows, COLOURS.warm, 9, "diamond")
        notes, legend = np.array([self._note(row) for row in rows.tolist()]), []
        for number, note in enumerate(dict.fromkeys(notes.tolist())):
            own = rows[notes == note]
            colour = series(number) if note else COLOURS.accent
            colour = COLOURS.faint if self.stale[own[0]] else colour
            canvas.error_bars(own, low[own], high[own], colour, level=True)
            canvas.dots(accuracy[own], own, colour, 6)
            legend.append(LegendEntry(note or "Accuracy", colour))
        legend.append(LegendEntry("Baseline", COLOURS.muted, "dashes"))
        if np.isfinite(paper).any():
            legend.append(LegendEntry("The paper's", COLOURS.warm, "diamond"))
        canvas.legend(legend)

    def table(self) -> FigureTable:
        return FigureTable(Score._fields, self.scores)

    def tip(self, x: float, y: float) -> str:
        if (row := self.row_at(y)) is None:
            return ""
        score = self.scores[row]
        return (
            f"{score.model}: {score.accuracy:.1%} ({score.low:.1%} to {score.high:.1%})\n"
            f"Always guessing the commonest label: {score.baseline:.1%}\n{self._note(row)}"
        ).strip()

    def _note(self, row: int) -> str:
        if self.stale[row]:
            return f"Stale {self.setups[row]}".strip()
        return self.setups[row]
