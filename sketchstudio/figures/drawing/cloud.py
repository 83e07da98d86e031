"""Any number of points: a symbol for each while few are in view, a density image past that."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QBrush, QColor

from sketchstudio.arrays import Floats, Ints, Pixels
from sketchstudio.figures.drawing.elements import edges

_MOST_SYMBOLS = 1_500
_MOST_IN_FINE_PIXELS = 100_000


class Cloud:
    """Later points lie on top."""

    def __init__(
        self, points: Floats, colour_of: Ints, colours: Sequence[QColor], size: float
    ) -> None:
        self._xs, self._ys = np.ascontiguousarray(points.T, np.float32)
        self._colour_of, self._size = colour_of, size
        self._brushes = np.array([QBrush(colour) for colour in colours], object)
        self._rgba = np.array([colour.getRgb() for colour in colours], np.uint8)
        self.symbols = pg.ScatterPlotItem(pen=None, size=size, antialias=True)
        self.image = pg.ImageItem(axisOrder="row-major")

    def show(self, view: QRectF, pixels: QRectF, density: float) -> None:
        """Prepare the part that is in view, for a frame of that size."""
        left, top, right, bottom = map(np.float32, edges(view))
        xs, ys = self._xs, self._ys
        seen = np.flatnonzero((xs >= left) & (xs <= right) & (ys >= top) & (ys <= bottom))
        few = len(seen) <= _MOST_SYMBOLS
        self.symbols.setVisible(few)
        self.image.setVisible(not few)
        if few:
            brushes = self._brushes[self._colour_of[seen]]
            self.symbols.setData(self._xs[seen], self._ys[seen], brush=brushes)
            return
        if len(seen) > _MOST_IN_FINE_PIXELS:
            density = 1
        width, height = (max(round(side * density), 1) for side in pixels.size().toTuple())
        across = ((xs[seen] - left) * ((width - 0.01) / (right - left))).astype(np.int32)
        down = ((ys[seen] - top) * ((height - 0.01) / (bottom - top))).astype(np.int32)
        cells = down * width + across
        room = np.sqrt(width * height / len(seen))
        radius = float(np.clip(room * 0.42, 0, self._size * density / 2))
        self.image.setImage(self._density(cells, seen, width, height, radius), autoLevels=False)
        self.image.setRect(view)

    def _density(self, cells: Ints, seen: Ints, width: int, height: int, radius: float) -> Pixels:
        """A pixel has the colour of its topmost point, more opaque the more points it holds."""
        reach = int(radius)
        top = np.full((height, width), -1, np.int32)
        top.ravel()[cells] = seen
        if not reach:
            counts = np.bincount(cells, minlength=height * width).reshape(height, width)
            crowded = max(np.quantile(counts.ravel()[cells[::16]], 0.6), 1)
            opacity = 0.4 + 0.6 * np.log1p(np.arange(crowded + 1)) / np.log1p(crowded)
        else:
            padded = np.pad(top, reach, constant_values=-1)
            for down, across in np.ndindex(2 * reach + 1, 2 * reach + 1):
                if np.hypot(down - reach, across - reach) <= radius + 0.3:
                    np.maximum(top, padded[down : down + height, across : across + width], out=top)
        packed = self._rgba.view(np.uint32).ravel()[self._colour_of[top]]
        packed[top < 0] = 0
        image = packed.view(np.uint8).reshape(height, width, 4)
        if not reach:
            image[..., 3] = image[..., 3] * opacity.astype(np.float32).take(counts, mode="clip")
        return np.asarray(image)
