"""Colour scales for figures."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QColor

from sketchstudio.arrays import Floats
from sketchstudio.figures.drawing.base import FigureTable
from sketchstudio.figures.drawing.colours import COLOURS, faded, order_colour
from sketchstudio.figures.drawing.elements import ColourBar, Scale
from sketchstudio.figures.drawing.tracing import HEAT, SMALLEST_LOSS

LEVELS = 64
_WARM = ("#fdd98a", "#f58c46", "#cf3a5a", "#7a1f7c", "#1c1044")
_BLUE_TO_YELLOW = ("#5b3fa8", "#2f7fc0", "#21a585", "#8cc63f", "#f0c419")


def heat_colours() -> list[QColor]:
    """Colours from the background's, for none, to the one that stands out most from it."""
    if COLOURS.surface.lightnessF() < 0.5:
        return _ramp([COLOURS.surface.name(), "#4a2f80", *_WARM[2::-1], "#fffbe0"])
    return _ramp([COLOURS.surface.name(), *_WARM])


def number_colours() -> list[QColor]:
    """Colours for points on either background, so neither end is pale or dark."""
    return _ramp(_BLUE_TO_YELLOW)


def order_bar(strokes: int) -> ColourBar:
    colours = [order_colour(share) for share in np.linspace(0, 1, strokes)]
    return ColourBar(colours, Scale("Stroke", (0.5, strokes + 0.5), whole=True))


def loss_bar(colours: Sequence[QColor], loss: Floats) -> ColourBar:
    top = 100 * max(float(loss.max()), SMALLEST_LOSS)
    return ColourBar(colours, Scale("Probability lost (points)", (0, top)))


def occlusion_bar(loss: Floats) -> ColourBar:
    """The key to `heat_image`."""
    return loss_bar(
        [faded(HEAT, share * HEAT.alphaF()) for share in np.linspace(0, 1, LEVELS)], loss
    )


def occlusion_table(loss: Floats) -> FigureTable:
    rows = [[row + 1, column + 1, float(lost)] for (row, column), lost in np.ndenumerate(loss)]
    return FigureTable(["row", "column", "probability lost"], rows)


def _ramp(stops: Sequence[str]) -> list[QColor]:
    channels = np.array([QColor(stop).getRgb() for stop in stops]).T
    places = np.linspace(0, len(stops) - 1, LEVELS)
    mixed = [np.interp(places, range(len(stops)), channel) for channel in channels]
    return [QColor(*rgba) for rgba in np.round(mixed).astype(int).T.tolist()]
