"""The surface that the user draws on."""

from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QEnterEvent,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPointingDevice,
    QResizeEvent,
    QTransform,
)
from PySide6.QtWidgets import QWidget

from sketchstudio.arrays import Floats, Pixels
from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.figures.drawing.painting import (
    centred_square,
    draw_card,
    draw_hint,
    draw_line,
    draw_picture,
    painting,
    polygon,
)
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.geometry import distance_to_strokes
from sketchstudio.sketch.ink import INK_SIZE, fit

_PEN = 3.2
_ERASER_REACH = 9
_LONGEST_PAUSE_MS = 3_000
_MERGE_MOVES = Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents
_HINT = "Draw here: a cat, a house, a bicycle…\nOr drop or paste a picture."


class DrawingPad(QWidget):
    """Where the user draws.

    Its `sketch` is never changed in place, so earlier ones serve as undo steps.
    """

    moved = Signal()
    """The sketch is different, perhaps in mid-stroke."""
    finished = Signal(object)
    """A stroke or an erasure has ended. Carries the sketch as it was before."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("DrawingPad")
        self.setMinimumSize(240, 240)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.erasing = False
        self._pictures: WeakKeyDictionary[Sketch, Pixels] = WeakKeyDictionary()
        self._settled: Sketch | None = None
        self._before: Sketch | None = None
        self._live: list[tuple[float, float, float]] = []
        self._rubbing_from: Floats | None = None
        self.last_lift = 0
        self._clock_offset = 0.0
        self._view = QTransform()
        self._backdrop: tuple[int, QImage] | None = None

    @property
    def sketch(self) -> Sketch | None:
        settled = self._settled
        if not self._live:
            return settled
        live = np.array(self._live)
        if settled is None:
            return Sketch.from_strokes([live[:, :2]], [live[:, 2]])
        clocks = None if settled.times is None else [*settled.by_stroke(settled.times), live[:, 2]]
        return Sketch.from_strokes([*settled.strokes, live[:, :2]], clocks)

    @property
    def pen_is_down(self) -> bool:
        return bool(self._live) or self._rubbing_from is not None

    def show_sketch(self, sketch: Sketch | None) -> None:
        self._settled, self._live, self._backdrop = sketch, [], None
        self._keep_in_view()
        self.update()
        self.moved.emit()

    def placed(self, sketch: Sketch, picture: Pixels | None) -> Sketch:
        """A file's sketch made ready to show: its strokes scaled to fit, or its picture noted."""
        if picture is not None:
            self._pictures[sketch] = picture
            return sketch
        square = centred_square(QRectF(self.rect()), 30)
        points = fit(sketch.points.astype(np.float64)) * square.width() / INK_SIZE
        points += (square.x(), square.y())
        return Sketch(points.astype(np.float32), sketch.ends, sketch.times)

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            painter.drawImage(0, 0, self._settled_image())
            if self._live:
                self._paint_stroke(painter, np.array(self._live)[:, :2])
            elif self._settled is None:
                draw_hint(painter, QRectF(self.rect()), _HINT)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._backdrop = None
        self._keep_in_view()

    def enterEvent(self, event: QEnterEvent) -> None:
        # Qt merges moves that queue up, which on a busy machine cuts a stroke's corners.
        QCoreApplication.setAttribute(_MERGE_MOVES, False)

    def leaveEvent(self, event: QEvent) -> None:
        QCoreApplication.setAttribute(_MERGE_MOVES, True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.pen_is_down and event.buttons() == event.button():
            self._lift(event)  # the release went elsewhere, such as to a list that was closing
        if self.pen_is_down:
            return
        self._before = self._settled
        pen_reversed = event.pointerType() == QPointingDevice.PointerType.Eraser
        if self.erasing or pen_reversed or event.button() == Qt.MouseButton.RightButton:
            self._rubbing_from = self._on_page(event.position())
        elif event.button() == Qt.MouseButton.LeftButton:
            if self._settled and self._settled.picture:  # strokes cannot be added to a picture
                self.show_sketch(None)
            self._start_clock(event.timestamp())
        else:
            return
        self._follow(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.pen_is_down:
            self._follow(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.pen_is_down and not event.buttons():
            self._lift(event)

    def _lift(self, event: QMouseEvent) -> None:
        if self._live:
            self.last_lift = event.timestamp()
            backdrop, stroke = self._settled_image(), np.array(self._live)[:, :2]
            with painting(backdrop) as painter:
                self._paint_stroke(painter, stroke)
            self._settled, self._live = self.sketch, []
        self._rubbing_from = None
        self.update()
        if self._settled is not self._before:
            self.finished.emit(self._before)

    def _start_clock(self, now: int) -> None:
        """Carry on from the last stroke's time. A coffee break is not part of the drawing."""
        times = self._settled.times if self._settled else None
        pause = np.clip(now - self.last_lift, 1, _LONGEST_PAUSE_MS)
        self._clock_offset = (0 if times is None else float(times[-1] + pause)) - now

    def _follow(self, event: QMouseEvent) -> None:
        point = self._on_page(event.position())
        if self._rubbing_from is not None:
            self._rub(self._rubbing_from, point)
            self._rubbing_from = point
        elif not self._live or tuple(point) != self._live[-1][:2]:
            self._live.append((point[0], point[1], event.timestamp() + self._clock_offset))
            self.update()
            self.moved.emit()

    def _rub(self, start: Floats, end: Floats) -> None:
        if self._settled is None or self._settled.picture:
            return
        reach = _ERASER_REACH / self._view.m11()
        path = np.linspace(start, end, int(np.linalg.norm(end - start) / reach) + 2)
        gaps = np.min([distance_to_strokes(self._settled, point) for point in path], axis=0)
        kept = np.flatnonzero(gaps > reach).tolist()
        if len(kept) < len(gaps):
            self.show_sketch(self._settled.keep(kept) if kept else None)

    def _on_page(self, position: QPointF) -> Floats:
        inside = QPointF(
            np.clip(position.x(), 2, self.width() - 2), np.clip(position.y(), 2, self.height() - 2)
        )
        point = self._view.inverted()[0].map(inside)
        return np.array([point.x(), point.y()])

    def _keep_in_view(self) -> None:
        """Shrink the drawing if the window has become too small for it."""
        scale = 1.0
        if self._settled and not self._settled.picture:
            furthest = self._settled.points.max(axis=0).clip(1)
            room = float(((self.width(), self.height()) / furthest).min())
            scale = 1 if room >= 1 else 0.95 * room  # against the edge, it would look cut off
        self._view = QTransform.fromScale(scale, scale)

    def _paint_stroke(self, painter: QPainter, points: Floats) -> None:
        draw_line(painter, self._view.map(polygon(_smoothed(points))), COLOURS.ink, _PEN)

    def _settled_image(self) -> QImage:
        if self._backdrop is None or self._backdrop[0] != COLOURS.ink.rgb():
            density = self.devicePixelRatioF()
            image = QImage(self.size() * density, QImage.Format.Format_RGB32)
            image.setDevicePixelRatio(density)
            image.fill(COLOURS.window)
            with painting(image) as painter:
                draw_card(painter, QRectF(self.rect()), edge=COLOURS.border)
                if self._settled and self._settled.picture:
                    area = QRectF(self.rect()).adjusted(40, 40, -40, -40)
                    draw_picture(painter, area, self._pictures[self._settled])
                elif self._settled:
                    for stroke in self._settled.strokes:
                        self._paint_stroke(painter, stroke)
            self._backdrop = COLOURS.ink.rgb(), image
        return self._backdrop[1]


def _smoothed(points: Floats) -> Floats:
    """Round off the pointer's staircase. Long segments are left straight, as corners are meant."""
    if len(points) < 3:
        return points
    points = points.copy()
    pull = (points[:-2] + points[2:] - 2 * points[1:-1]) / 4
    points[1:-1] += pull.clip(-0.7, 0.7)
    steps = np.diff(points, axis=0)
    cut = steps * np.minimum(0.25, 3 / np.hypot(*steps.T).clip(1e-6))[:, None]
    inner = np.stack([points[:-1] + cut, points[1:] - cut], axis=1).reshape(-1, 2)
    return np.vstack([points[0], inner, points[-1]])
