"""The inspected sketch as it is shown, for export."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from sketchstudio.figures.drawing.base import Figure, FigureTable, Millimetres
from sketchstudio.figures.drawing.elements import ColourBar, Scale
from sketchstudio.gui.inspector.viewer import Appearance, LoadedSketch, paint_sketch
from sketchstudio.sketch.parts import pieces_of

if TYPE_CHECKING:
    from sketchstudio.figures.drawing.canvas import Canvas


@dataclass(eq=False)
class SketchFigure(Figure):
    name: str
    loaded: LoadedSketch
    appearance: Appearance

    @property
    def size(self) -> Millimetres:
        return (100, 85) if isinstance(self.appearance.key, ColourBar) else (85, 90)

    def draw(self, canvas: "Canvas") -> None:
        unmarked = self.appearance._replace(marked=frozenset())
        canvas.axes(Scale(), Scale(), shown="", square=True)
        canvas.title(self.name)
        canvas.overlay(lambda painter: paint_sketch(painter, canvas.frame, self.loaded, unmarked))
        if isinstance(key := self.appearance.key, ColourBar):
            canvas.colour_bar(key)
        else:
            canvas.legend(key)

    def table(self) -> FigureTable:
        if self.appearance.table:
            return self.appearance.table
        strokes = self.loaded.tracing.strokes if self.loaded.tracing else []
        rows = [
            [piece.stroke + 1, *piece.points(strokes)[[0, -1]].round(1).ravel().tolist(), name]
            for piece, name in pieces_of(self.loaded.entry.parts, len(strokes)).items()
        ]
        return FigureTable(["stroke", "start x", "start y", "end x", "end y", "part"], rows)
