"""A figure on screen: it follows the theme, and answers the mouse and the keyboard."""

from typing import TYPE_CHECKING, Generic, TypeVar

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from sketchstudio.figures.drawing.base import Figure
from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.figures.drawing.painting import draw_card, draw_hint, painting
from sketchstudio.gui.thumbnails import Thumbnails
from sketchstudio.gui.widgets.controls import plain_tip
from sketchstudio.session import Session

if TYPE_CHECKING:
    from sketchstudio.figures.drawing.canvas import Canvas

F = TypeVar("F", bound=Figure)
_INSET = 3
_CLICK_SLOP = 4
_ZOOM_KEYS: dict[int, float] = {
    Qt.Key.Key_Plus: 1.5,
    Qt.Key.Key_Equal: 1.5,
    Qt.Key.Key_Minus: 2 / 3,
}
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class FigureView(QWidget, Generic[F]):
    """Where the figure zooms, the wheel or +/- do it, a drag or the arrows pan, and 0 shows all."""

    clicked = Signal(float, float)
    """Where, in the data's units."""
    stepped = Signal(int)
    """An arrow key, back (-1) or on (1), in a figure that does not zoom."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(140, 110)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.figure: F | None = None
        self.wheel_needs_ctrl = False
        """On a page that scrolls, the plain wheel belongs to the page."""
        self._thumbnails, self._hint = session.shared(Thumbnails), ""
        self._canvas: Canvas | None = None
        self._drawn: tuple[F, int] | None = None
        self._keep_view = self._has_thumbnails = False
        self._pressed: QPointF | None = None
        self._dragged = self._click_selected = False
        self._session = session
        self._thumbnails.ready.connect(self._show_new_thumbnails)

    def show_figure(self, figure: F | None, hint: str = "", *, keep_view: bool = False) -> None:
        """The hint stands in for a missing figure. A hidden view draws when it is next shown."""
        self._keep_view = keep_view and (self._drawn is not None or self._keep_view)
        self.figure, self._hint, self._drawn = figure, hint, None
        if self.isVisible():
            self._draw()

    def redraw(self) -> None:
        """Draw the figure again, after a change to its data."""
        self.show_figure(self.figure, self._hint, keep_view=True)

    def repaint_overlays(self) -> None:
        if self._canvas:
            self._canvas.viewport().update()

    @property
    def canvas(self) -> "Canvas":
        """Up to date with the figure, even while the view is hidden."""
        self._draw()
        return self._made_canvas()

    @property
    def zoomed_view(self) -> QRectF | None:
        return self.canvas.view if self.figure and self.canvas.is_zoomed else None

    def position(self, x: float, y: float) -> QPointF:
        """A point in the data's units, in this widget's pixels."""
        return self.canvas.position(x, y) + QPointF(_INSET, _INSET)

    def on_canvas(self, point: QPointF) -> QPointF:
        return point - QPointF(_INSET, _INSET)

    def look_at(self, view: QRectF | None) -> None:
        if self.figure:
            self.canvas.look_at(view)

    def show_all(self) -> None:
        self.look_at(None)

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        if self.figure is None:
            return
        view = self.canvas.view
        x, y = self.canvas.to_data(self.on_canvas(about)) if about else view.center().toTuple()
        across, down = (1 / factor if zoomed else 1 for zoomed in self.figure.zoomed_axes)
        corner = x + (view.x() - x) * across, y + (view.y() - y) * down
        self.look_at(QRectF(*corner, view.width() * across, view.height() * down))
        if self.canvas.view.size() == view.size():  # at its limit, so it must not drift
            self.look_at(view)

    def pan_by(self, pixels: QPointF) -> None:
        start, end = (QPointF(*self.canvas.to_data(each)) for each in (pixels, QPointF()))
        self.look_at(self.canvas.view.translated(end - start))

    def paint_over(self, painter: QPainter) -> None:
        """What belongs to a gesture and not to the figure, in the canvas's pixels."""

    def tip_at(self, point: QPointF) -> str:
        return self.figure.tip(*self.canvas.to_data(self.on_canvas(point))) if self.figure else ""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), plain_tip(self.tip_at(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def changeEvent(self, event: QEvent) -> None:
        if self._drawn and self._drawn[1] != COLOURS.surface.rgb():
            self.redraw()

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._canvas:
            self._canvas.setGeometry(self.rect().adjusted(_INSET, _INSET, -_INSET, -_INSET))

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            edge = COLOURS.accent if self.hasFocus() else COLOURS.border
            draw_card(painter, QRectF(self.rect()), edge=edge)
            if self.figure is None:
                draw_hint(painter, QRectF(self.rect()), self._hint)

    def wheelEvent(self, event: QWheelEvent) -> None:
        with_ctrl = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if self._zooms and (with_ctrl or not self.wheel_needs_ctrl):
            self.zoom_by(1.002 ** event.angleDelta().y(), event.position())
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._dragged = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and self._zooms:
            shift = event.position() - self._pressed
            if self._dragged or shift.manhattanLength() > _CLICK_SLOP:
                self._pressed, self._dragged = event.position(), True
                self.pan_by(shift)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_click = self._pressed is not None and not self._dragged
        self._pressed = None
        if is_click and self.figure and event.button() == Qt.MouseButton.LeftButton:
            before = self._session.selection
            self.clicked.emit(*self.canvas.to_data(self.on_canvas(event.position())))
            self._click_selected = self._session.selection is not before

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._click_selected and self._session.selection_source is self:
            self._session.command_requested.emit("replay")
        else:
            self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in _ARROWS and self._zooms:
            (across, down), frame = _ARROWS[key], self.canvas.frame
            self.pan_by(QPointF(across * frame.width(), down * frame.height()) / -5)
        elif key in _ARROWS and self.figure:
            self.stepped.emit(sum(_ARROWS[key]))
        elif key in _ZOOM_KEYS and self._zooms:
            self.zoom_by(_ZOOM_KEYS[key])
        elif key == Qt.Key.Key_0 and self._zooms:
            self.show_all()
        elif key == Qt.Key.Key_Space and self._session.selection_source is self:
            self._session.command_requested.emit("replay")
        else:
            event.ignore()

    @property
    def _zooms(self) -> bool:
        return self.figure is not None and any(self.figure.zoomed_axes)

    def _draw(self) -> None:
        if self.figure and not self._drawn:
            canvas = self._made_canvas()
            self._drawn = self.figure, COLOURS.surface.rgb()
            kept = self._keep_view and canvas.is_zoomed
            self.figure.show_on(canvas, canvas.view if kept else None)
            canvas.overlay(self.paint_over)
        if self._canvas:
            self._canvas.setVisible(self.figure is not None)
        self.update()

    def _made_canvas(self) -> "Canvas":
        if self._canvas is None:
            from sketchstudio.figures.drawing.canvas import Canvas  # pyqtgraph is slow to import

            self._canvas = canvas = Canvas(self._paint_sketch)
            canvas.setParent(self)
            canvas.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            canvas.setGeometry(self.rect().adjusted(_INSET, _INSET, -_INSET, -_INSET))
            canvas.show()
        return self._canvas

    def _paint_sketch(
        self, painter: QPainter, sketch_id: int, square: QRectF, *, directions: bool = False
    ) -> None:
        self._has_thumbnails = True
        self._thumbnails.paint(painter, sketch_id, square, directions=directions)

    def _show_new_thumbnails(self) -> None:
        if self._has_thumbnails:
            self.repaint_overlays()
