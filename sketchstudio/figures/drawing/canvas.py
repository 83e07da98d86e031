"""What a figure draws on: a pyqtgraph view with axes, a legend and a colour bar."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QStyleOptionGraphicsItem

from sketchstudio.arrays import Floats, Ints, Pixels
from sketchstudio.figures.drawing.axis import Axis
from sketchstudio.figures.drawing.cloud import Cloud
from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.figures.drawing.elements import (
    LINE_HEIGHT,
    ColourBar,
    Labels,
    LegendEntry,
    Scale,
    SketchPainter,
    figure_font,
)
from sketchstudio.figures.drawing.items import Curve, ErrorBars, Legend, Overlay, pen
from sketchstudio.figures.drawing.painting import draw_hint, draw_text

_EDGE = QMarginsF(8, 8, 12, 6)
_BAR = 10
_BAR_GAP = 10
_LONGEST_BAR = 260
_SYMBOLS = {"dot": "o", "diamond": "d", "square": "s"}


class Canvas(pg.GraphicsView):
    """Positions are in the data's units, except in an `overlay`. Later items lie on top."""

    def __init__(self, paint_sketch: SketchPainter, print_density: float | None = None) -> None:
        self._ready = False
        super().__init__()
        self.paint_sketch = paint_sketch
        self.on_paper = print_density is not None
        self._print_density = print_density
        self.setAntialiasing(True)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self._box = pg.ViewBox(enableMenu=False, enableMouse=False, defaultPadding=0)
        self._box.disableAutoRange()
        self._x, self._y, self._bar_axis = Axis("bottom"), Axis("left"), Axis("right")
        self._x.linkToView(self._box)
        self._y.linkToView(self._box)
        for item in (self._box, self._x, self._y, self._bar_axis):
            self.addItem(item)
        self._labels = self.own_labels = Labels()
        """What the figure would say by itself. An axis that is not shown has None."""
        self._items: list[Any] = []
        self._legend: Legend | None = None
        self._bar: pg.ImageItem | None = None
        self._settling = QTimer(self, singleShot=True, interval=70)
        self._settling.timeout.connect(self._settle)
        self._clear()
        self._ready = True

    # What a figure calls.

    def axes(self, x: Scale, y: Scale, *, shown: str = "xy", square: bool = False) -> None:
        """Comes first. An axis that is not `shown` still sets the range."""
        self._limits, self._square = (x.range, y.range), square
        for name, axis, scale in (("x", self._x, x), ("y", self._y, y)):
            is_shown = name in shown
            self.own_labels = self.own_labels._replace(**{name: scale.title if is_shown else None})
            written = getattr(self._labels, name)
            titled = scale if written is None else scale._replace(title=written)
            axis.describe(titled if is_shown else None)
        self._box.invertY(y.inverted or bool(y.names))

    def title(self, text: str, *, on_screen: bool = True) -> None:
        """`on_screen` is false where the window's own controls say as much."""
        self.own_labels = self.own_labels._replace(title=text)
        text = text if on_screen or self.on_paper else ""
        self._title = text if self._labels.title is None else self._labels.title

    def message(self, text: str) -> None:
        """Show some text in place of a plot."""
        self.overlay(lambda painter: draw_hint(painter, self.frame, text))

    def line(
        self, x: ArrayLike, y: ArrayLike, colour: QColor, width: float = 2, *, dashed: bool = False
    ) -> None:
        """NaN is a gap."""
        line = pen(colour, width, dashed=dashed)
        self._plot(Curve(_floats(x), _floats(y), pen=line, connect="finite"))

    def rule(self, colour: QColor, *, x: float | None = None, y: float | None = None) -> None:
        """A dashed line right across the plot, at this x or this y."""

        def paint(painter: QPainter) -> None:
            point, frame = self.position(x or 0, y or 0), self.frame
            painter.setPen(pen(colour, 1.3, dashed=True))
            if x is None:
                painter.drawLine(QLineF(frame.left(), point.y(), frame.right(), point.y()))
            else:
                painter.drawLine(QLineF(point.x(), frame.top(), point.x(), frame.bottom()))

        self.overlay(paint, clipped=True)

    def dots(
        self, x: ArrayLike, y: ArrayLike, colour: QColor, size: float = 7, symbol: str = "dot"
    ) -> None:
        """A few marks: a `dot`, `diamond` or `square` each. NaN is left out."""
        xs, ys = np.broadcast_arrays(_floats(x), _floats(y))
        known = np.isfinite(xs) & np.isfinite(ys)
        style = {"size": size, "symbol": _SYMBOLS[symbol], "brush": colour, "pen": None}
        self._plot(pg.ScatterPlotItem(xs[known], ys[known], antialias=True, **style))

    def cloud(
        self, points: Floats, colour_of: Ints, colours: Sequence[QColor], size: float = 6
    ) -> None:
        """(n, 2) points, up to millions, each with the index of its colour."""
        cloud = Cloud(points, colour_of, colours, size)
        self._plot(cloud.image)
        self._plot(cloud.symbols)
        self.when_settled(lambda: cloud.show(self.view, self.frame, self.density))

    def error_bars(
        self, at: ArrayLike, low: ArrayLike, high: ArrayLike, colour: QColor, *, level: bool = False
    ) -> None:
        """Upright at each x, or `level` at each y."""
        places, lows, highs = map(_floats, (at, low, high))
        known = np.isfinite(lows) & np.isfinite(highs)
        places, middles, lengths = places[known], (lows + highs)[known] / 2, (highs - lows)[known]
        cap = min(np.ptp(self._limits[level]) / (30 if level else 60), 0.25)
        if level:
            shape = {"x": middles, "y": places, "width": lengths}
        else:
            shape = {"x": places, "y": middles, "height": lengths}
        self._plot(ErrorBars(**shape, beam=cap, pen=pen(colour, 1.5)))

    def bars(
        self, x0: ArrayLike, x1: ArrayLike, y0: ArrayLike, y1: ArrayLike, colour: QColor
    ) -> None:
        """Rectangles between these edges."""
        edges = np.broadcast_arrays(*map(_floats, (x0, x1, y0, y1)))
        if len(edges[0]):
            shape = dict(zip(("x0", "x1", "y0", "y1"), edges, strict=True))
            self._plot(pg.BarGraphItem(**shape, brush=colour, pen=pg.mkPen(None)))

    def area(self, x: ArrayLike, y: ArrayLike, colour: QColor) -> None:
        """The inside of an outline."""
        self._plot(Curve(_floats(x), _floats(y), pen=None, brush=colour))

    def image(self, make: Callable[[], Pixels], area: QRectF) -> None:
        """(rows, columns, 4), made again when the view changes. Row 0 is at the area's lowest y."""
        item = pg.ImageItem(axisOrder="row-major")
        self._plot(item)
        self.when_settled(lambda: item.setImage(make(), autoLevels=False, rect=area))

    def legend(self, entries: Sequence[LegendEntry]) -> None:
        if entries:
            self._legend = Legend(entries)
            self._add(self._legend)

    def colour_bar(self, bar: ColourBar) -> None:
        colours = np.array([colour.getRgb() for colour in bar.colours[::-1]], np.uint8)
        self._bar = pg.ImageItem(colours[:, None], axisOrder="row-major", autoLevels=False)
        self._add(self._bar)
        self._bar_axis.describe(bar.scale)
        self._bar_axis.setRange(*bar.scale.range)

    def reserve(self, *, right: float = 0, bottom: float = 0) -> None:
        """Pixels kept free for an overlay: right of the `frame`, or under the x axis."""
        self._reserved = QMarginsF(0, 0, right, bottom)

    def overlay(self, paint: Callable[[QPainter], None], *, clipped: bool = False) -> None:
        """Paint in pixels, above the plot. See `position`, `frame` and `paint_sketch`."""

        def within_frame(painter: QPainter) -> None:
            painter.setClipRect(self.frame)
            paint(painter)

        self._add(Overlay(within_frame if clipped else paint))

    def when_settled(self, prepare: Callable[[], None]) -> None:
        """Run work once the view is at rest, if it is too slow for each step of a drag."""
        self._preparations.append(prepare)

    # Where things are.

    @property
    def frame(self) -> QRectF:
        """The plot's own area, in pixels."""
        return QRectF(self._box.geometry())

    @property
    def view(self) -> QRectF:
        """The data's range that is in view."""
        return QRectF(self._box.viewRect())

    @property
    def is_zoomed(self) -> bool:
        return bool((np.ptp(self._box.viewRange(), axis=1) < 0.999 * np.ptp(self._limits, 1)).any())

    @property
    def density(self) -> float:
        return self._print_density or float(self.devicePixelRatioF())

    def to_pixels(self, points: Floats) -> Floats:
        scale, offset = self._mapping()
        # Axis by axis, which numpy does several times faster than pair by pair.
        axes = zip(points.T, scale.tolist(), offset.tolist(), strict=True)
        return np.array([values * factor + shift for values, factor, shift in axes]).T

    def position(self, x: float, y: float) -> QPointF:
        return QPointF(*self.to_pixels(np.array([[x, y]], float))[0])

    def to_data(self, point: QPointF) -> tuple[float, float]:
        scale, offset = self._mapping()
        x, y = ((point.x(), point.y()) - offset) / scale
        return float(x), float(y)

    # What a view or an export calls.

    def show_figure(
        self,
        draw: Callable[["Canvas"], None],
        zooms: tuple[float, float],
        view: QRectF | None,
        labels: Labels,
    ) -> None:
        """`zooms` are the most that each axis can be magnified."""
        self._labels = labels
        self._clear()
        draw(self)
        (left, right), (bottom, top) = self._limits
        narrowest = {"minXRange": (right - left) / zooms[0], "minYRange": (top - bottom) / zooms[1]}
        self._box.setLimits(xMin=left, xMax=right, yMin=bottom, yMax=top, **narrowest)
        self.look_at(view)
        self._settle()

    def look_at(self, view: QRectF | None) -> None:
        """Show as near to that range as the figure allows. None shows it all."""
        if view is None:
            self._box.setRange(xRange=self._limits[0], yRange=self._limits[1], padding=0)
        else:
            self._box.setRange(view, padding=0)
        self._arrange()

    def print_on(self, painter: QPainter) -> None:
        """Item by item, each with a clip of its own: Qt's SVG writer does not restore one."""
        self.scene().prepareForPaint()
        painter.fillRect(self.rect(), COLOURS.surface)
        option = QStyleOptionGraphicsItem()
        for item in self.scene().items(Qt.SortOrder.AscendingOrder):
            if item.isVisible():
                painter.save()
                painter.setClipRect(
                    self.frame if self._box.isAncestorOf(item) else QRectF(self.rect())
                )
                painter.setTransform(item.sceneTransform())
                option.exposedRect = item.boundingRect()
                item.paint(painter, option, None)
                painter.restore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._ready:
            self._arrange()

    def _clear(self) -> None:
        for item in self._items:
            self.scene().removeItem(item)
            item.deleteLater()  # left to the garbage collector, it might die on another thread
        self._items, self._reserved = [], QMarginsF()
        self.title("")
        self._preparations: list[Callable[[], None]] = []
        self._legend = self._bar = None
        self._bar_axis.describe(None)
        self.axes(Scale(), Scale(), shown="")
        self.setBackground(COLOURS.surface)
        self.overlay(self._paint_title)

    def _add(self, item: Any) -> None:
        item.setZValue(len(self._items))
        self._items.append(item)
        self.addItem(item)

    def _plot(self, item: Any) -> None:
        if self.on_paper:
            item.setExportMode(True, {"antialias": True})  # shapes in place of cached pixmaps
        self._add(item)
        item.setParentItem(self._box.childGroup)

    def _paint_title(self, painter: QPainter) -> None:
        if self._title:
            painter.setFont(figure_font(bold=True))
            draw_text(painter, QRectF(_EDGE.left(), 5, self.width() - 16, 16), self._title)

    def _arrange(self) -> None:
        whole = QRectF(self.rect()).marginsRemoved(_EDGE)
        if self._title:
            whole.setTop(whole.top() + LINE_HEIGHT + 4)
        if self._legend:
            height = self._legend.fit(whole.width())
            self._legend.setPos(whole.center().x() - self._legend.width() / 2, whole.top() - 2)
            whole.setTop(whole.top() + height + 4)
        whole = whole.marginsRemoved(self._reserved)
        bar_length = min(whole.height() * 0.7, _LONGEST_BAR)
        beside_bar = self._bar_axis.depth(bar_length, 0)
        right = _BAR_GAP + _BAR + beside_bar - 6 if self._bar else 0
        most = min(whole.width(), whole.height()) * 0.22 if self._square else None
        left = self._y.depth(whole.height(), most or whole.width() * 0.4)
        width = whole.width() - left - right
        length = min(width, whole.height() - left) if self._square else width
        below = self._x.depth(max(length, 1), most or whole.height() * 0.3)
        frame = QRectF(whole.x() + left, whole.y(), max(width, 1), max(whole.height() - below, 1))
        if self._square:
            side, centre = min(frame.width(), frame.height()), frame.center()
            frame = QRectF(centre.x() - side / 2, centre.y() - side / 2, side, side)
        frame = QRectF(frame.toRect())
        self._box.setGeometry(frame)
        self._box.updateMatrix()
        self._x.place(QRectF(frame.x(), frame.bottom(), frame.width(), below))
        self._y.place(QRectF(frame.x() - left, frame.y(), left, frame.height()))
        if self._bar:
            bar = QRectF(frame.right() + _BAR_GAP, 0, _BAR, min(bar_length, frame.height()))
            bar.moveTop(round(frame.center().y() - bar.height() / 2))
            self._bar.setRect(bar)
            self._bar_axis.place(QRectF(bar.right(), bar.y(), beside_bar, bar.height()))
        if self._preparations:
            self._settling.start()
        self.viewport().update()

    def _settle(self) -> None:
        self._settling.stop()
        for prepare in self._preparations:
            prepare()
        self.viewport().update()

    def _mapping(self) -> tuple[Floats, Floats]:
        frame, view = self.frame, self.view
        down = 1 if self._box.yInverted() else -1
        scale = np.array([frame.width() / view.width(), down * frame.height() / view.height()])
        return scale, np.array(frame.center().toTuple()) - scale * view.center().toTuple()


def _floats(values: ArrayLike) -> Floats:
    return np.atleast_1d(np.asarray(values, float))
