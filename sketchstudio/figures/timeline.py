"""The final guesses' probabilities along a replay."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from sketchstudio.analysis.explanation import GuessHistory
from sketchstudio.figures.drawing.base import Figure, FigureTable
from sketchstudio.figures.drawing.colours import COLOURS, series
from sketchstudio.figures.drawing.elements import LegendEntry, Scale
from sketchstudio.models.recogniser import SURE
from sketchstudio.sketch.timeline import Timeline

if TYPE_CHECKING:
    from sketchstudio.figures.drawing.canvas import Canvas


@dataclass(eq=False)
class GuessTimeline(Figure):
    history: GuessHistory
    timeline: Timeline
    name = "Guesses along the replay"
    size = 85, 65

    @property
    def finding(self) -> str:
        """When the final guess took the lead, if it did."""
        if (stroke := self.history.recognised_at) is None:
            return ""
        is_sure = next(iter(self.history.curves.values()))[-1] >= SURE
        return f"{'Recognisable' if is_sure else 'Ahead'} after stroke {stroke + 1}"

    def draw(self, canvas: "Canvas") -> None:
        moments, curves, stroke, _ = self.history
        end, is_real = self._along(moments[-1]) or 1, self.timeline.is_real
        title, form = ("Time", "{:g} s") if is_real else ("Share drawn", "{:.0%}")
        x = Scale(title, (0, end * 1.03), format=form)
        ticks = [(share, f"{share:.0%}") for share in (0, 0.5, 1)]
        canvas.axes(x, Scale("Probability", (-0.04, 1.05), grid=True, ticks=ticks))
        if stroke is not None:
            canvas.title(self.finding)
            canvas.rule(COLOURS.muted, x=self._along(self.timeline.stroke_ends[stroke]))
        for rank, chances in reversed(list(enumerate(curves.values()))):
            canvas.line([self._along(moment) for moment in moments], chances, series(rank))
        canvas.legend([LegendEntry(name, series(rank)) for rank, name in enumerate(curves)])

    def table(self) -> FigureTable:
        moments, curves, *_ = self.history
        columns = [chances.tolist() for chances in curves.values()]
        rows = zip(map(self._along, moments), *columns, strict=True)
        return FigureTable(["seconds" if self.timeline.is_real else "share drawn", *curves], rows)

    def _along(self, moment: float) -> float:
        return float(moment / (1000 if self.timeline.is_real else self.timeline.duration or 1))
