"""The confusion matrix: true categories down, guesses across."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QPen

from sketchstudio.arrays import Ints
from sketchstudio.gui.painting import CENTRE, RIGHT, centred_square, draw_text, painting
from sketchstudio.gui.theme import COLOURS, blend, faded
from sketchstudio.gui.widgets.figure import ZoomFigure
from sketchstudio.wording import count

_NAMED_FROM = 11  # pixels a cell
_COUNTED_FROM = 20
_UNNAMED_AXIS = 30


class ConfusionMatrix(ZoomFigure):
    """Colour is the square root of the true category's share, so that rare mistakes show."""

    picked = Signal(int, int)

    def __init__(self, axis: int = 100) -> None:
        super().__init__("Confusion matrix")
        self._axis = axis
        self.setMouseTracking(True)
        self.setMinimumSize(260, 240)
        self.names: Sequence[str] = ()
        self.order: Ints = np.zeros(0, int)
        self._counts: Ints = np.zeros((0, 0), int)
        self._shade = np.zeros((0, 0), np.uint8)
        self._marked: tuple[Sequence[int], Sequence[int]] = ((), ())
        self._hovered: tuple[int, int] | None = None

    @property
    def frame(self) -> QRectF:
        return self._frame_beside(self._axis if self._named else _UNNAMED_AXIS)

    def plot(self, counts: Ints, names: Sequence[str], order: Ints, *, diagonal: bool) -> None:
        if names != self.names:
            self._marked, self._hovered = ((), ()), None
            self.show_all()
        self.names, self.order, self._counts = names, order, counts[np.ix_(order, order)]
        self.most_zoom = max(len(names) / 6, 1)
        shares = self._counts / self._counts.sum(axis=1, keepdims=True).clip(1)
        if not diagonal:
            np.fill_diagonal(shares, 0)
        self._shade = (255 * np.sqrt(shares / (shares.max() or 1))).astype(np.uint8)
        self.update()

    def mark(self, truths: Sequence[int], guesses: Sequence[int], *, reveal: bool = False) -> None:
        """Outline the block that holds these categories' cells."""
        self._marked = truths, guesses
        if reveal:
            rows, columns = (self._places(each) / len(self.names) for each in self._marked)
            span = max(np.ptp(rows), np.ptp(columns)) * 1.2 + 16 / len(self.names)
            half = 0.5 / len(self.names)
            self.look_at(
                ((columns.min() + columns.max()) / 2 + half, (rows.min() + rows.max()) / 2 + half),
                1 / span,
            )
        self.update()

    def poster(self) -> "ConfusionMatrix":
        """A copy large enough to name every row and column."""
        whole = ConfusionMatrix(axis=160)
        side = int(np.clip(len(self.names) * 12, 480, 4200)) + whole._axis + 24
        whole.resize(side, side)
        whole.names, whole.order = self.names, self.order
        whole._counts, whole._shade = self._counts, self._shade
        return whole

    def cell_area(self, row: int, column: int) -> QRectF:
        x, y = self.to_screen(np.array([column, row]) / len(self.names))
        return QRectF(x, y, self._cell, self._cell)

    def draw(self, painter: QPainter) -> None:
        if not self.names:
            return
        frame = self.frame
        first_column, first_row = (self.to_units(frame.topLeft()) * len(self.names)).astype(int)
        across = int(frame.width() / self._cell) + 2
        rows, columns = (
            range(start, min(start + across, len(self.names)))
            for start in (first_row, first_column)
        )
        painter.save()
        painter.setClipRect(frame)
        self._draw_cells(painter, rows, columns)
        self._draw_marks(painter)
        painter.restore()
        painter.setPen(COLOURS.border)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(frame)
        self._draw_axes(painter, rows, columns)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with painting(self) as painter:  # not part of an export
            area = QRectF(10, 5, self.width() - 20, 20)
            if self._hovered:
                draw_text(painter, area, self._describe(*self._hovered), CENTRE)
            else:
                draw_text(
                    painter,
                    area,
                    "Scroll to zoom; click a cell for its sketches",
                    CENTRE,
                    COLOURS.muted,
                )

    def clicked(self, point: QPointF) -> None:
        if cell := self._cell_at(point):
            self.picked.emit(int(self.order[cell[0]]), int(self.order[cell[1]]))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if (cell := self._cell_at(event.position())) != self._hovered:
            self._hovered = cell
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.update()

    @property
    def _named(self) -> bool:
        return self._frame_beside(self._axis).width() * self.zoom >= _NAMED_FROM * len(self.names)

    def _frame_beside(self, axis: int) -> QRectF:
        return centred_square(QRectF(self.rect()).adjusted(axis + 6, 28, -12, 6 - axis))

    @property
    def _cell(self) -> float:
        return self.frame.width() * self.zoom / len(self.names)

    def _places(self, categories: Sequence[int]) -> Ints:
        return np.flatnonzero(np.isin(self.order, categories))

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        if not self.names or not self.frame.contains(point):
            return None
        column, row = (
            (self.to_units(point) * len(self.names)).astype(int).clip(0, len(self.names) - 1)
        )
        return int(row), int(column)

    def _describe(self, row: int, column: int) -> str:
        truth, guess = self.names[self.order[row]], self.names[self.order[column]]
        outcome = "recognised" if row == column else f"taken for {guess}"
        counts = self._counts[row]
        return f"{truth} {outcome}: {counts[column]:,} of {count(counts.sum(), 'sketch')}"

    def _draw_cells(self, painter: QPainter, rows: range, columns: range) -> None:
        # Enlarged here, since viewers of an exported SVG would blur a picture of a pixel a cell.
        scale = int(np.clip(np.ceil(self._cell), 1, 16))
        shade = self._shade[rows.start : rows.stop, columns.start : columns.stop]
        pixels = shade.repeat(scale, axis=0).repeat(scale, axis=1)
        height, width = pixels.shape
        data = pixels.tobytes()
        image = QImage(data, width, height, width, QImage.Format.Format_Indexed8)
        image.setColorTable(
            [blend(COLOURS.surface, COLOURS.accent, level / 255).rgb() for level in range(256)]
        )
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self._cell < 4)
        whole = self.cell_area(rows[0], columns[0]).united(self.cell_area(rows[-1], columns[-1]))
        painter.drawImage(whole, image.convertToFormat(QImage.Format.Format_RGB32))
        if self._cell >= _COUNTED_FROM:
            for row, column in np.add(np.argwhere(shade), (rows.start, columns.start)):
                painter.setPen(
                    COLOURS.on_accent if self._shade[row, column] > 165 else COLOURS.text
                )
                painter.drawText(
                    self.cell_area(row, column), CENTRE, str(self._counts[row, column])
                )

    def _draw_marks(self, painter: QPainter) -> None:
        if self._hovered:
            cell, frame, glow = (
                self.cell_area(*self._hovered),
                self.frame,
                faded(COLOURS.muted, 0.14),
            )
            painter.fillRect(QRectF(frame.x(), cell.y(), frame.width(), cell.height()), glow)
            painter.fillRect(QRectF(cell.x(), frame.y(), cell.width(), frame.height()), glow)
        rows, columns = map(self._places, self._marked)
        if len(rows) and len(columns):
            painter.setPen(QPen(COLOURS.warm, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            block = self.cell_area(rows[0], columns[0]).united(
                self.cell_area(rows[-1], columns[-1])
            )
            painter.drawRect(block.adjusted(-1, -1, 1, 1))

    def _draw_axes(self, painter: QPainter, rows: range, columns: range) -> None:
        frame, named = self.frame, self._named
        if named:
            for row in rows:
                middle = self.cell_area(row, 0).center().y()
                if frame.top() < middle < frame.bottom():
                    draw_text(
                        painter,
                        QRectF(20, middle - 8, frame.x() - 25, 16),
                        self.names[self.order[row]],
                        RIGHT,
                    )
        gap = self._axis - 22 if named else 4
        below = QRectF(frame.x(), frame.bottom() + gap, frame.width(), 14)
        draw_text(painter, below, "Guessed category", CENTRE, COLOURS.muted)
        painter.save()
        painter.rotate(-90)
        beside = QRectF(-frame.bottom(), 4 if named else frame.x() - 18, frame.height(), 14)
        draw_text(painter, beside, "True category", CENTRE, COLOURS.muted)
        for column in columns if named else ():
            middle = self.cell_area(0, column).center().x()
            if frame.left() < middle < frame.right():
                draw_text(
                    painter,
                    QRectF(-frame.bottom() - self._axis + 20, middle - 8, self._axis - 25, 16),
                    self.names[self.order[column]],
                    RIGHT,
                )
        painter.restore()
