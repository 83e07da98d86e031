"""A figure on white paper of a given size, as PDF, SVG or PNG."""

import html
import math
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QFontInfo, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from sketchstudio.collection import Collection, Ids
from sketchstudio.figures.drawing.base import PIXELS_PER_MM, Figure, Millimetres
from sketchstudio.figures.drawing.colours import COLOURS, set_colours
from sketchstudio.figures.drawing.elements import figure_font
from sketchstudio.figures.drawing.painting import ink_image, painting
from sketchstudio.figures.drawing.tracing import direction_image
from sketchstudio.formats.tables import write_table
from sketchstudio.locations import write_file
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.browsing import thumbnail

_DOTS_PER_INCH = 300
_MOST_PIXELS = 60e6
_LARGEST_THUMBNAIL = 256
_BLACK = 0
_MAKER = "Sketch Studio"
_Key = tuple[int, int, bool]  # id, pixels, directions
Inks = Mapping[_Key, QImage]


class Page:
    """Laid out and rendered on the window's thread. `load_inks` and `write_page` are for jobs."""

    def __init__(self, figure: Figure, size: Millimetres, view: QRectF | None = None) -> None:
        from sketchstudio.figures.drawing.canvas import Canvas  # pyqtgraph is slow to import

        self._name, self._size = figure.name, size
        self._pixels = QSize(*(round(side * PIXELS_PER_MM) for side in size))
        area = self._pixels.width() * self._pixels.height()
        self._density = min(_DOTS_PER_INCH / 96, math.sqrt(_MOST_PIXELS / area))
        self.wanted: set[_Key] = set()
        """The thumbnails that `render` needs."""
        self._inks: Inks = {}
        with _paper_colours():
            self._canvas = Canvas(self._paint_sketch, self._density)
            self._canvas.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            self._canvas.resize(self._pixels)
            self._canvas.show()
            copy(figure).show_on(self._canvas, view)  # the one on screen may change
            self._canvas.hide()
        self._paint(QImage(1, 1, QImage.Format.Format_RGB32))  # a rehearsal, to fill `wanted`

    def render(self, suffix: str, inks: Inks) -> bytes | QImage:
        self._inks = inks
        if suffix.lower() == ".png":
            return self._image()
        return self._pdf() if suffix.lower() == ".pdf" else self._svg()

    def close(self) -> None:
        self._canvas.deleteLater()

    def _pdf(self) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer, exactly = QPdfWriter(buffer), QPageSize.SizeMatchPolicy.ExactMatch
        writer.setPageSize(QPageSize(QSizeF(*self._size), QPageSize.Unit.Millimeter, "", exactly))
        writer.setPageMargins(QMarginsF())
        writer.setResolution(96)
        writer.setTitle(self._name)
        writer.setCreator(_MAKER)
        self._paint(writer)
        return bytes(buffer.data().data())

    def _svg(self) -> bytes:
        buffer, writer = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        writer.setOutputDevice(buffer)
        writer.setSize(self._pixels)
        writer.setViewBox(self._canvas.rect())
        writer.setResolution(96)
        writer.setTitle(self._name)
        writer.setDescription(f"Made with {_MAKER}")
        self._paint(writer)
        # Qt writes the name that it asked for, such as Sans Serif, which no viewer knows.
        family = f'font-family="{html.escape(QFontInfo(figure_font()).family())}, sans-serif"'
        return re.sub(rb'font-family="[^"]*"', lambda _: family.encode(), buffer.data().data())

    def _image(self) -> QImage:
        image = QImage(self._pixels * self._density, QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        image.setDevicePixelRatio(self._density)
        self._paint(image)
        dots_per_metre = round(1000 * PIXELS_PER_MM * self._density)
        image.setDotsPerMeterX(dots_per_metre)
        image.setDotsPerMeterY(dots_per_metre)
        return image

    def _paint(self, device: QPaintDevice) -> None:
        with _paper_colours(), painting(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            self._canvas.print_on(painter)

    def _paint_sketch(
        self, painter: QPainter, sketch_id: int, square: QRectF, *, directions: bool = False
    ) -> None:
        size = min(round(square.width() * _DOTS_PER_INCH / 96), _LARGEST_THUMBNAIL)
        self.wanted.add(key := (int(sketch_id), size, directions))
        if key in self._inks:
            painter.setBrush(COLOURS.ink)  # in a PDF, an image takes on the brush's opacity
            painter.drawImage(square, self._inks[key])


def load_inks(read: Callable[[Ids], list[Sketch]], wanted: set[_Key]) -> Inks:
    inks = {}
    for key in wanted:
        sketch_id, size, directions = key
        for sketch in read([sketch_id]):
            if directions and sketch.has_strokes:
                inks[key] = direction_image(sketch, size, _BLACK)
            else:
                inks[key] = ink_image(thumbnail(sketch, size, cached=False), _BLACK)
    return inks


def write_page(path: Path, rendered: bytes | QImage) -> None:
    write_file(path, rendered if isinstance(rendered, bytes) else png_bytes(rendered))


def write_figure_table(path: Path, figure: Figure, collection: Collection | None) -> None:
    header, rows, ids = figure.table()
    if ids is not None and collection is not None:
        names = collection.values("name", ids)
        header = ["name", *header]
        rows = ([name, *row] for name, row in zip(names, rows, strict=True))
    write_table(path, header, rows)


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


@contextmanager
def _paper_colours() -> Iterator[None]:
    on_screen = [(colour, colour.rgba()) for colour in vars(COLOURS).values()]
    set_colours("light")
    try:
        yield
    finally:
        for colour, rgba in on_screen:
            colour.setRgba(rgba)
