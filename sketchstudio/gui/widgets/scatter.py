"""Sketches placed in two dimensions: dots from afar, thumbnails where there is room."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPen
from skimage.measure import points_in_poly

from sketchstudio.arrays import Floats, Ints, Mask
from sketchstudio.gui.painting import draw_card, polygon, round_pen
from sketchstudio.gui.theme import COLOURS, blend, faded
from sketchstudio.gui.thumbnails import Thumbnails
from sketchstudio.gui.widgets.figure import DENSITY, ZoomFigure
from sketchstudio.session import NO_IDS, Session

_MOST_POINTS_WITH_THUMBNAILS = 1_500
_MOST_DOTS = 2_000
_REACH = 18


class SketchScatter(ZoomFigure):
    """A left drag lassoes; a right or middle drag pans. The selection is lit, the rest dimmed."""

    def __init__(self, session: Session, name: str, thumbnail: int = 44) -> None:
        super().__init__(name)
        self._session, self._thumbnail = session, thumbnail
        self.ids = NO_IDS
        self.units: Floats = np.empty((0, 2))
        self._groups = self._lit = NO_IDS
        self._colours: Sequence[QColor] = ()
        self._lasso: list[tuple[float, float]] = []
        session.shared(Thumbnails).ready.connect(self.update)
        session.selection_changed.connect(self.update)

    @property
    def frame(self) -> QRectF:
        margin = self._thumbnail / 2 + 8
        return QRectF(self.rect()).adjusted(margin, margin, -margin, -margin)

    def plot(self, ids: Ints, positions: Floats, groups: Ints, colours: Sequence[QColor]) -> None:
        """`groups` index `colours`; -1 is grey."""
        if not np.array_equal(ids, self.ids):
            self.show_all()
        self.ids, self._groups, self._colours = ids, groups, [*colours, COLOURS.muted]
        self._session.restrict_selection(ids, source=self)
        self.units = positions
        if len(ids):
            low, high = positions.min(axis=0), positions.max(axis=0)
            self.units = (positions - (low + high) / 2) / (high - low).clip(1e-9) + 0.5
        self.update()

    def colour_of(self, index: int) -> QColor:
        return self._colours[int(self._groups[index])]

    def light(self, ids: Ints) -> None:
        """Dim all others, while no more than one sketch is selected."""
        self._lit = ids
        self.update()

    def lassoed(self, ids: Ints) -> None:
        self._session.select(ids, source=self)

    def draw(self, painter: QPainter) -> None:
        points, visible, selected = self._placed()
        lit, dim = selected[visible], 0.25 if selected.sum() > 1 else 0.85
        for some, opacity in ((visible[~lit], dim), (visible[lit], 1)):
            shades = [faded(colour, opacity) for colour in self._colours]
            draw_many = self._draw_dots if len(some) <= _MOST_DOTS else self._draw_specks
            draw_many(painter, points[some], self._groups[some], shades)
        if len(visible) <= _MOST_POINTS_WITH_THUMBNAILS:
            for index in self._with_room(points, visible, selected):
                side, colour = self._thumbnail, self.colour_of(index)
                left, top = (points[index] - side / 2).round()
                square = QRectF(left, top, side, side)
                fill = blend(COLOURS.surface, colour, 0.4 if selected[index] else 0.08)
                draw_card(painter, square, fill, colour)
                self._session.shared(Thumbnails).paint(
                    painter, self.ids[index], square.adjusted(3, 3, -3, -3), DENSITY
                )
        for x, y in points[self.ids == self._session.current]:
            painter.setPen(QPen(COLOURS.ink, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            radius = self._thumbnail * 0.72 if len(visible) <= _MOST_POINTS_WITH_THUMBNAILS else 7
            painter.drawEllipse(QPointF(x, y), radius, radius)
        draw_lasso(painter, self._lasso)

    def tip_at(self, point: QPointF) -> str:
        nearest = self._nearest(point)
        caption = (
            self._session.shared(Thumbnails).caption(int(nearest[0])) if len(nearest) else None
        )
        return (caption.label or "unlabelled") if caption else ""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._lasso = [(event.position().x(), event.position().y())]
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._lasso:
            self._lasso.append((event.position().x(), event.position().y()))
            self.update()
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        lasso, self._lasso = np.array(self._lasso), []
        if not len(lasso):
            super().mouseReleaseEvent(event)
        elif np.ptp(lasso, axis=0).max() < 6:
            self._session.select(self._nearest(event.position()), source=self)
        else:
            self.lassoed(self.ids[points_in_poly(self.to_screen(self.units), lasso)])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom_by(3, event.position())

    def _placed(self) -> tuple[Floats, Ints, Mask]:
        """Each point's place on screen, the indices of those in view, and which stand out."""
        points, selected = self.to_screen(self.units), self._session.is_selected(self.ids)
        inside = (points > 4) & (points < (self.width() - 4, self.height() - 4))
        if selected.sum() <= 1 and 0 < len(self._lit) < self._session.overview.sketches:
            selected = np.isin(self.ids, self._lit)
        return points, np.flatnonzero(inside.all(axis=1)), selected

    def _nearest(self, point: QPointF) -> Ints:
        """The id under the pointer, if any. A thumbnail wins over the dots beneath it."""
        points, visible, selected = self._placed()
        gaps = np.abs(points - (point.x(), point.y())).max(axis=1, initial=0)
        if len(visible) <= _MOST_POINTS_WITH_THUMBNAILS:
            shown = self._with_room(points, visible, selected)
            gaps[shown] = np.where(gaps[shown] <= self._thumbnail / 2, -1, gaps[shown])
        nearest = np.argsort(gaps)[:1]
        return self.ids[nearest] if gaps.min(initial=np.inf) <= _REACH else NO_IDS

    def _draw_dots(
        self, painter: QPainter, points: Floats, groups: Ints, colours: list[QColor]
    ) -> None:
        for group in np.unique(groups):
            painter.setPen(round_pen(colours[group], 6))
            painter.drawPoints(polygon(points[groups == group]))

    def _draw_specks(
        self, painter: QPainter, points: Floats, groups: Ints, colours: list[QColor]
    ) -> None:
        """Set pixel by pixel: twenty thousand ellipses would take a painter too long."""
        density = self.devicePixelRatioF()
        width, height = round(self.width() * density), round(self.height() * density)
        across, down = np.indices((15, 15)).reshape(2, -1) - 7
        disc = np.hypot(across, down) <= 1.5 * density
        xs, ys = (points * density).astype(int).T
        pixels = np.zeros((height, width), np.uint32)
        rows = (ys[:, None] + down[disc]).clip(0, height - 1)
        columns = (xs[:, None] + across[disc]).clip(0, width - 1)
        pixels[rows, columns] = np.array([colour.rgba() for colour in colours])[groups, None]
        image = QImage(pixels.tobytes(), width, height, QImage.Format.Format_ARGB32).copy()
        painter.drawImage(self.rect(), image)

    def _with_room(self, points: Floats, visible: Ints, selected: Mask) -> list[int]:
        """Those that get a thumbnail: the selected first, and none that would overlap another."""
        waiting, shown = visible[np.argsort(~selected[visible], kind="stable")], []
        while len(waiting):
            shown.append(int(waiting[0]))
            waiting = waiting[
                np.abs(points[waiting] - points[waiting[0]]).max(axis=1) > self._thumbnail + 4
            ]
        return shown


def draw_lasso(painter: QPainter, points: Sequence[tuple[float, float]]) -> None:
    if points:
        painter.setPen(QPen(COLOURS.accent, 1.5, Qt.PenStyle.DashLine))
        painter.setBrush(faded(COLOURS.accent, 0.12))
        painter.drawPolygon(polygon(np.array(points)))
