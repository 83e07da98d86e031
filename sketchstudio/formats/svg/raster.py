"""Painting marks into pixels, for the questions that geometry alone answers badly."""

import numpy as np
from PIL import Image, ImageDraw

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.svg.geometry import Line, clip, crossings, extent, xy
from sketchstudio.formats.svg.marks import Mark
from sketchstudio.formats.svg.values import Box
from sketchstudio.sketch.rendering import draw_line

SIZE = 1024
_BORDER = 24
_MAX_PAGES_FILLED = 2000

Paint = int | tuple[int, ...]


class Raster:
    """A page with room for some points, whose longer side they span in `size` pixels."""

    def __init__(self, points: Line, mode: str = "I", size: int = SIZE) -> None:
        self._corner = complex(points.real.min(), points.imag.min())
        self.scale = size / (extent(points) or 1)
        far = xy(self.placed(points)).max(axis=0) + _BORDER
        self.image = Image.new(mode, (int(far[0]), int(far[1])))
        self._pen = ImageDraw.Draw(self.image)
        self._painted = 0.0

    def placed(self, line: Line) -> Line:
        return (line - self._corner) * self.scale + complex(_BORDER, _BORDER)

    def on_page(self, pixels: Line) -> Line:
        """The reverse of `placed`."""
        return (pixels - complex(_BORDER, _BORDER)) / self.scale + self._corner

    def clear(self, paint: Paint = 0) -> None:
        self.spend(self.image.width * self.image.height)
        self.image.paste(paint, (0, 0, *self.image.size))

    def stroke(self, mark: Mark, paint: Paint, width: int | None = None) -> None:
        """Draw a mark with its own pen, unless a width in pixels is given."""
        if width is None:
            width = round(min(mark.pen.width * self.scale, SIZE)) + 1
        for line in self._near(mark, width, filled=False):
            self.spend(len(line) * width**2)
            draw_line(self._pen, xy(line), width, paint)

    def fill(self, mark: Mark, paint: Paint) -> None:
        """Pillow's own polygons know neither holes nor the non-zero rule."""
        lines = self._near(mark, 0, filled=True)
        if not lines:
            return
        rows, x, directions = crossings(lines)
        if not len(rows):
            return
        columns = np.round(x).astype(np.intp)
        left, top = int(columns.min()), int(rows.min())
        winding = np.zeros((rows.max() - top + 1, columns.max() - left + 1), np.int16)
        self.spend(winding.size)
        np.add.at(winding, (rows - top, columns - left), directions.astype(np.int16))
        winding = winding.cumsum(axis=1, dtype=np.int16)
        inside = (winding & 1 if mark.pen.even_odd else winding) != 0
        self.image.paste(paint, (left, top), Image.fromarray(inside))

    def spend(self, pixels: float) -> None:
        """Count work against the limit that keeps a small file from taking hours."""
        self._painted += pixels
        if self._painted > _MAX_PAGES_FILLED * SIZE**2:
            raise BadSketchError(f"fills its page over {_MAX_PAGES_FILLED:,} times")

    def _near(self, mark: Mark, margin: int, *, filled: bool) -> list[Line]:
        """The mark's lines in pixels, without what lies far off the canvas."""
        lines = [self.placed(line) for line in mark.lines]
        if np.abs(np.concatenate(lines)).max() < 2 * SIZE:
            return lines
        region = tuple(Box(0, 0, *self.image.size).corners)
        return [piece for line in lines for piece in clip(line, region, margin, filled=filled)]
