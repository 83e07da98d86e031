"""What a figure tells its canvas about axes, legends and colour bars."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFont, QPainter

Range = tuple[float, float]
LINE_HEIGHT = 14


class SketchPainter(Protocol):
    def __call__(
        self, painter: QPainter, sketch_id: int, square: QRectF, *, directions: bool = False
    ) -> None:
        """Paint a sketch's thumbnail, plain or with its start and direction."""


class LegendEntry(NamedTuple):
    name: str
    colour: QColor
    symbol: Literal["dot", "diamond", "square", "line", "dashes"] = "dot"


class Labels(NamedTuple):
    """A figure's title and axis labels. None leaves the figure's own, and "" leaves none."""

    title: str | None = None
    x: str | None = None
    y: str | None = None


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
    tight: bool = False
    """Names are set smaller where that lets them all fit."""
    long: bool = False
    """The names down the side are titles, which get more room and are wrapped."""

    @property
    def range(self) -> Range:
        return self.limits or (-0.5, max(len(self.names), 1) - 0.5)


class ColourBar(NamedTuple):
    """Evenly spaced colours, from the low end of the scale to the high."""

    colours: Sequence[QColor]
    scale: Scale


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
