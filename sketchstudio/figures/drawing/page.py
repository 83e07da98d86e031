"""A figure on white paper, as PDF, SVG or PNG, in a program that may have no display."""

import html
import math
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QBuffer, QEvent, QMarginsF, QRectF, QSize, QSizeF, Qt, QThread
from PySide6.QtGui import QFont, QFontInfo, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from sketchstudio.collection import Collection, Ids
from sketchstudio.errors import StudioError
from sketchstudio.figures.drawing.base import PIXELS_PER_MM, Figure, Millimetres
from sketchstudio.figures.drawing.colours import COLOURS, set_colours
from sketchstudio.figures.drawing.elements import figure_font
from sketchstudio.figures.drawing.painting import ink_image, painting
from sketchstudio.figures.drawing.tracing import direction_image
from sketchstudio.formats.tables import write_table
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.browsing import thumbnail

if TYPE_CHECKING:
    from sketchstudio.figures.drawing.canvas import Canvas

_DOTS_PER_INCH = 300
_MOST_PIXELS = 60e6
_LARGEST_THUMBNAIL = 256
_BLACK = 0
_MAKER = "Sketch Studio"
# Qt's offscreen platform finds no fonts on Windows, whose own platform needs no display.
_PLATFORM = "windows" if sys.platform == "win32" else "offscreen"
_one_at_a_time = threading.Lock()
ReadSketches = Callable[[Ids], list[Sketch]]


class Thumbnail(NamedTuple):
    sketch_id: int
    size: int
    directions: bool

    def image(self, read: ReadSketches) -> QImage | None:
        """None if the sketch has gone."""
        for sketch in read([self.sketch_id]):
            if self.directions and sketch.has_strokes:
                return direction_image(sketch, self.size, _BLACK)
            return ink_image(thumbnail(sketch, self.size, cached=False), _BLACK)
        return None


_ImageOf = Callable[[Thumbnail], QImage | None]


@dataclass(frozen=True)
class Page:
    """Painting one takes a widget, so it blocks the thread of the program's Qt application."""

    figure: Figure
    size: Millimetres
    view: QRectF | None = None
    """The range to show, if not all."""
    font: str = ""
    """From `QFont.toString`, in place of the platform's."""

    def render(self, suffix: str, image_of: _ImageOf) -> bytes:
        """The contents of a .pdf, .svg or .png file."""
        write = {".pdf": self._pdf, ".svg": self._svg, ".png": self._png}[suffix.lower()]
        with self._laid_out(image_of) as canvas:
            return write(canvas)

    def thumbnails(self) -> set[Thumbnail]:
        """Those that `render` will ask for."""
        wanted: set[Thumbnail] = set()
        with self._laid_out(wanted.add) as canvas:
            _print(canvas, QImage(1, 1, QImage.Format.Format_RGB32))
        return wanted

    @contextmanager
    def _laid_out(self, image_of: _ImageOf) -> Iterator["Canvas"]:
        from sketchstudio.figures.drawing.canvas import Canvas  # pyqtgraph is slow to import

        width, height = (round(side * PIXELS_PER_MM) for side in self.size)
        density = min(_DOTS_PER_INCH / 96, math.sqrt(_MOST_PIXELS / (width * height)))
        with _one_at_a_time, _application(self.font), _paper_colours():
            canvas = Canvas(partial(_paint_sketch, image_of), density)
            try:
                canvas.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
                canvas.resize(QSize(width, height))
                canvas.show()
                self.figure.show_on(canvas, self.view)
                canvas.hide()
                yield canvas
            finally:
                canvas.deleteLater()

    def _pdf(self, canvas: "Canvas") -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer, exactly = QPdfWriter(buffer), QPageSize.SizeMatchPolicy.ExactMatch
        writer.setPageSize(QPageSize(QSizeF(*self.size), QPageSize.Unit.Millimeter, "", exactly))
        writer.setPageMargins(QMarginsF())
        writer.setResolution(96)
        writer.setTitle(self.figure.name)
        writer.setCreator(_MAKER)
        _print(canvas, writer)
        return bytes(buffer.data().data())

    def _svg(self, canvas: "Canvas") -> bytes:
        buffer, writer = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        writer.setOutputDevice(buffer)
        writer.setSize(canvas.size())
        writer.setViewBox(canvas.rect())
        writer.setResolution(96)
        writer.setTitle(self.figure.name)
        writer.setDescription(f"Made with {_MAKER}")
        _print(canvas, writer)
        # Qt writes the name that it asked for, such as Sans Serif, which no viewer knows.
        family = f'font-family="{html.escape(QFontInfo(figure_font()).family())}, sans-serif"'
        return re.sub(rb'font-family="[^"]*"', lambda _: family.encode(), buffer.data().data())

    def _png(self, canvas: "Canvas") -> bytes:
        image = QImage(canvas.size() * canvas.density, QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        image.setDevicePixelRatio(canvas.density)
        _print(canvas, image)
        dots_per_metre = round(1000 * PIXELS_PER_MM * canvas.density)
        image.setDotsPerMeterX(dots_per_metre)
        image.setDotsPerMeterY(dots_per_metre)
        return png_bytes(image)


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


def _print(canvas: "Canvas", device: QPaintDevice) -> None:
    with painting(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        canvas.print_on(painter)


def _paint_sketch(
    image_of: _ImageOf,
    painter: QPainter,
    sketch_id: int,
    square: QRectF,
    *,
    directions: bool = False,
) -> None:
    size = min(round(square.width() * _DOTS_PER_INCH / 96), _LARGEST_THUMBNAIL)
    if image := image_of(Thumbnail(int(sketch_id), size, directions)):
        painter.setBrush(COLOURS.ink)  # in a PDF, an image takes on the brush's opacity
        painter.drawImage(square, image)


@contextmanager
def _application(font: str) -> Iterator[None]:
    """The program's own Qt application, or else one that lasts only for this figure.

    An offscreen one that stayed would make the program's later windows invisible.
    """
    theirs = QApplication.instance()
    if theirs and theirs.thread() != QThread.currentThread():
        raise StudioError("draw the figure on the thread that runs this program's Qt application")
    ours = None if theirs else QApplication(["sketchstudio", "-platform", _PLATFORM])
    if ours and font and (chosen := QFont()).fromString(font):
        ours.setFont(chosen)
    try:
        yield
    finally:
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if ours:
            ours.shutdown()


@contextmanager
def _paper_colours() -> Iterator[None]:
    on_screen = [(colour, colour.rgba()) for colour in vars(COLOURS).values()]
    set_colours("light")
    try:
        yield
    finally:
        for colour, rgba in on_screen:
            colour.setRgba(rgba)
