"""What a figure is: data that can draw itself on a canvas and give the table behind it."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QRectF

from sketchstudio.arrays import Ints
from sketchstudio.figures.drawing.elements import Labels

if TYPE_CHECKING:
    from sketchstudio.figures.drawing.canvas import Canvas

Millimetres = tuple[float, float]
PIXELS_PER_MM = 96 / 25.4


class FigureTable(NamedTuple):
    header: Sequence[str]
    rows: Iterable[Sequence[object]]
    sketch_ids: Ints | None = None
    """Where each row is a sketch. Its name is then written in front."""


class Figure:
    """`draw` is called again for each theme and export, so it reads `COLOURS` as it goes."""

    name: str
    """For screen readers, and the file name that an export proposes."""
    zoomed_axes = (False, False)
    most_zoom = 60.0
    labels = Labels()
    warning = ""
    """What must go with it on paper, as its title."""

    @property
    def size(self) -> Millimetres:
        """What an export proposes."""
        return 140, 90

    @property
    def full_size(self) -> Millimetres:
        """Large enough to name every row, where `size` may not be."""
        return self.size

    def show_on(self, canvas: "Canvas", view: QRectF | None = None) -> None:
        across, down = (max(self.most_zoom, 1) if zoomed else 1 for zoomed in self.zoomed_axes)
        canvas.show_figure(self._draw_whole, (across, down), view, self.labels)

    def _draw_whole(self, canvas: "Canvas") -> None:
        self.draw(canvas)
        if self.warning:
            canvas.title(self.warning, on_screen=False)

    def draw(self, canvas: "Canvas") -> None:
        raise NotImplementedError

    def table(self) -> FigureTable:
        raise NotImplementedError

    def tip(self, x: float, y: float) -> str:
        return ""
