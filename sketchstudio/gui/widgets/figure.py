"""Figures paint themselves once, for the screen, for SVG and for PNG."""

import numpy as np
from PySide6.QtCore import QBuffer, QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QHelpEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QToolTip, QWidget

from sketchstudio.arrays import Floats
from sketchstudio.gui.dialogs import ask_save
from sketchstudio.gui.painting import draw_card, painting, use_small_font
from sketchstudio.gui.theme import COLOURS
from sketchstudio.gui.widgets.controls import plain_tip
from sketchstudio.locations import write_file
from sketchstudio.session import Session

FIGURE_KINDS = {".svg": "SVG", ".png": "PNG"}
DENSITY = 2
_CLICK_SLOP = 4


class Figure(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(120, 110)

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def tip_at(self, point: QPointF) -> str:
        return ""

    def export(self, session: Session, over: QWidget | None = None) -> None:
        """A figure that is not on screen needs a widget to ask `over`."""
        if path := ask_save(over or self, "Export the figure", self.accessibleName(), FIGURE_KINDS):
            page = self.as_svg() if path.suffix.lower() == ".svg" else self.as_image()
            session.save_file(
                path,
                lambda _: write_file(path, page if isinstance(page, bytes) else png_bytes(page)),
            )

    def as_svg(self) -> bytes:
        buffer, page = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        page.setOutputDevice(buffer)
        page.setSize(self.size())
        page.setViewBox(self.rect())
        page.setResolution(self.logicalDpiX())
        page.setTitle(self.accessibleName())
        page.setDescription("Made with Sketch Studio")
        with painting(page) as painter:
            self._draw_page(painter)
        return bytes(buffer.data().data())

    def as_image(self) -> QImage:
        image = QImage(QSize(self.size()) * DENSITY, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(DENSITY)
        with painting(image) as painter:
            self._draw_page(painter)
        return image

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            edge = COLOURS.accent if self.hasFocus() else COLOURS.border
            draw_card(painter, QRectF(self.rect()), edge=edge)
            painter.setClipRect(self.rect().adjusted(2, 2, -2, -2))
            use_small_font(painter)
            self.draw(painter)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), plain_tip(self.tip_at(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def _draw_page(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), COLOURS.surface)
        painter.setFont(self.font())
        use_small_font(painter)
        self.draw(painter)


class ZoomFigure(Figure):
    """Shows part of the unit square in its `frame`. Wheel or +/- zooms, a drag or arrows pan."""

    most_zoom = 60.0
    zoomed_axes = (True, True)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.zoom = 1.0
        self._corner = np.zeros(2)
        self._pressed: QPointF | None = None
        self._dragged = False

    @property
    def frame(self) -> QRectF:
        return QRectF(self.rect()).adjusted(20, 20, -20, -20)

    def clicked(self, point: QPointF) -> None:
        """A press and release with no drag between."""

    def to_screen(self, units: Floats) -> Floats:
        frame = self.frame
        return (units - self._corner) * self._scale + (frame.x(), frame.y())

    def to_units(self, point: QPointF) -> Floats:
        offset = point - self.frame.topLeft()
        return np.asarray((offset.x(), offset.y()) / self._scale + self._corner)

    def look_at(self, centre: tuple[float, float], zoom: float) -> None:
        self.zoom = float(np.clip(zoom, 1, self.most_zoom))
        self._move_to(centre - 0.5 / self._zooms)

    def show_all(self) -> None:
        self.look_at((0.5, 0.5), 1)

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        about = about or self.frame.center()
        before = self.to_units(about)
        self.zoom = float(np.clip(self.zoom * factor, 1, self.most_zoom))
        self._move_to(self._corner + before - self.to_units(about))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.002 ** event.angleDelta().y(), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._dragged = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None:
            shift = event.position() - self._pressed
            if self._dragged or shift.manhattanLength() > _CLICK_SLOP:
                self._pressed, self._dragged = event.position(), True
                self._move_to(self._corner - (shift.x(), shift.y()) / self._scale)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and not self._dragged:
            self.clicked(event.position())
        self._pressed = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key
        zooms: dict[int, float] = {
            key.Key_Plus: 1.5,
            key.Key_Equal: 1.5,
            key.Key_Minus: 1 / 1.5,
            key.Key_0: 0,
        }
        pans: dict[int, tuple[int, int]] = {
            key.Key_Left: (-1, 0),
            key.Key_Right: (1, 0),
            key.Key_Up: (0, -1),
            key.Key_Down: (0, 1),
        }
        if event.key() in zooms:
            self.zoom_by(zooms[event.key()])
        elif event.key() in pans:
            self._move_to(self._corner + pans[event.key()] / self._zooms / 5)
        else:
            event.ignore()

    @property
    def _zooms(self) -> Floats:
        return np.where(self.zoomed_axes, self.zoom, 1)

    @property
    def _scale(self) -> Floats:
        return self._zooms * (max(self.frame.width(), 1), max(self.frame.height(), 1))

    def _move_to(self, corner: Floats) -> None:
        self._corner = corner.clip(0, 1 - 1 / self._zooms)
        self.update()


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())
