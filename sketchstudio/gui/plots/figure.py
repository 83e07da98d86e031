"""What a figure is: data that can draw itself on a canvas and give the table behind it."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFont, QPainter

from sketchstudio.arrays import Ints

if TYPE_CHECKING:
    from sketchstudio.gui.plots.canvas import Canvas

Range = tuple[float, float]
Millimetres = tuple[float, float]
PIXELS_PER_MM = 96 / 25.4
LINE_HEIGHT = 14


class SketchPainter(Protocol):
    def __call__(
        self, painter: QPainter, sketch_id: int, square: QRectF, *, directions: bool = False
    ) -> None:
        """Paint a sketch's thumbnail, plain or with its start and direction."""


class FigureTable(NamedTuple):
    header: Sequence[str]
    rows: Iterable[Sequence[object]]
    sketch_ids: Ints | None = None
    """Where each row is a sketch. Its name is then written in front."""


class LegendEntry(NamedTuple):
    name: str
    colour: QColor
    symbol: Literal["dot", "diamond", "square", "line", "dashes"] = "dot"


class Scale(NamedTuple):
    """One axis. With `names`, name i stands at position i, and a vertical axis runs downwards."""

    title: str = ""
    limits: Range | None = None
    names: Sequence[str] = ()
    format: str = "{:,g}"
    whole: bool = False
    """Ticks only at whole numbers."""
    grid: bool = False
    ticks: Sequence[tuple[float, str]] | None = None
    """Positions and their labels, in place of round numbers."""
    inverted: bool = False
    all_or_none: bool = False
    """Where the names do not all fit, show none in place of every so many."""

    @property
    def range(self) -> Range:
        return self.limits or (-0.5, max(len(self.names), 1) - 0.5)


class ColourBar(NamedTuple):
    """Evenly spaced colours, from the low end of the scale to the high."""

    colours: Sequence[QColor]
    scale: Scale


class Figure:
    """`draw` is called again for each theme and export, so it reads `COLOURS` as it goes."""

    name: str
    """For screen readers, and the file name that an export proposes."""
    zoomed_axes = (False, False)
    most_zoom = 60.0

    @property
    def size(self) -> Millimetres:
        """What an export proposes."""
        return 140, 90

    @property
    def full_size(self) -> Millimetres | None:
        """Large enough to name every row, where `size` may not be."""
        return None

    def draw(self, canvas: "Canvas") -> None:
        raise NotImplementedError

    def table(self) -> FigureTable:
        raise NotImplementedError

    def tip(self, x: float, y: float) -> str:
        return ""


def limits_of(*values: ArrayLike, padding: float = 0.06) -> Range:
    """A range that holds all the finite values, with a little room."""
    pooled = np.concatenate([np.ravel(np.asarray(each, float)) for each in values])
    known = pooled[np.isfinite(pooled)]
    if not len(known):
        return 0, 1
    low, high = float(known.min()), float(known.max())
    room = (high - low) * padding if high > low else abs(high) * 0.1 or 0.5
    return low - room, high + room


def edges(area: QRectF) -> tuple[float, float, float, float]:
    return area.left(), area.top(), area.right(), area.bottom()


def figure_font(*, bold: bool = False) -> QFont:
    """About 8 points on paper. Unhinted, so that text is as wide in a PDF as it was measured."""
    font = QFont()
    font.setPixelSize(11)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return font
