"""A category's figures: silhouettes, contact sheet, average occlusion and map."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QWheelEvent

from sketchstudio.arrays import Floats, Pixels
from sketchstudio.gui.painting import (
    CENTRE,
    centred_square,
    draw_hint,
    draw_picture,
    draw_text,
    heat_image,
    ink_image,
    polygon,
)
from sketchstudio.gui.theme import COLOURS, series
from sketchstudio.gui.widgets.figure import Figure
from sketchstudio.gui.widgets.scatter import SketchScatter
from sketchstudio.session import NO_IDS, Session
from sketchstudio.tasks.explaining import CategoryOcclusion
from sketchstudio.tasks.styling import CategoryStyles

SHEET_COLUMNS = 8
SHEET_TILE = 128
_SHEET_HEADING = 34


class SilhouettePlot(Figure):
    """A bar a sketch. Long: at home in its style. Left of zero: nearer to another."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__("Silhouette of each sketch")
        self._ids = self._styles = NO_IDS
        self._values: Floats = np.empty(0)

    def plot(self, found: CategoryStyles) -> None:
        values, styles = found.styles.silhouettes[found.k - 1], found.styles.style_of[found.k - 1]
        order = np.lexsort((-values, styles))
        order = order[np.isfinite(values[order])]
        self._ids, self._styles, self._values = found.ids[order], styles[order], values[order]
        self.update()

    def draw(self, painter: QPainter) -> None:
        draw_text(painter, QRectF(10, 4, self.width() - 20, 20), self.accessibleName())
        if not len(self._ids):
            draw_hint(painter, QRectF(self.rect()), "One style has no silhouette")
            return
        frame, span = self._frame, (min(self._values.min(), 0), max(self._values.max(), 0.01))
        zero, mean, most = np.interp(
            [0, self._values.mean(), span[1]], span, (frame.left(), frame.right())
        )
        xs = np.interp(self._values, span, (frame.left(), frame.right()))
        edges = np.linspace(frame.top(), frame.bottom(), len(xs) + 1)
        painter.setPen(Qt.PenStyle.NoPen)
        for style in np.unique(self._styles):
            bars = np.flatnonzero(self._styles == style)
            ys = edges[bars[0] : bars[-1] + 2].repeat(2)
            painter.setBrush(series(style))
            painter.drawPolygon(polygon(np.column_stack([[zero, *xs[bars].repeat(2), zero], ys])))
        painter.fillRect(QRectF(mean - 0.5, frame.top(), 1, frame.height()), COLOURS.text)
        for x, label in (
            (zero, "0"),
            (mean, f"mean {self._values.mean():.2f}"),
            (most, f"{span[1]:.2f}"),
        ):
            if x == mean or abs(x - mean) > 42:
                draw_text(
                    painter,
                    QRectF(x - 35, frame.bottom() + 3, 70, 16),
                    label,
                    CENTRE,
                    COLOURS.muted,
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        share = (event.position().y() - self._frame.top()) / self._frame.height()
        if len(self._ids) and 0 <= share < 1:
            self.picked.emit(int(self._ids[int(share * len(self._ids))]))

    @property
    def _frame(self) -> QRectF:
        return QRectF(self.rect()).adjusted(16, 30, -22, -24)


class ContactSheet(Figure):
    """Like the paper's Figure 4: each style's most typical members under its name."""

    def __init__(self, category: str, styles: Sequence[tuple[str, Sequence[Pixels]]]) -> None:
        super().__init__(f"{category} styles")
        self._styles = styles
        height = sum(
            _SHEET_HEADING + SHEET_TILE * -(-len(inks) // SHEET_COLUMNS) for _, inks in styles
        )
        self.resize(SHEET_COLUMNS * SHEET_TILE + 24, height + 12)

    def draw(self, painter: QPainter) -> None:
        font, top = painter.font(), 0
        font.setPixelSize(16)
        painter.setFont(font)
        for title, inks in self._styles:
            draw_text(painter, QRectF(16, top + 6, self.width() - 32, _SHEET_HEADING - 6), title)
            top += _SHEET_HEADING
            for place, lines in enumerate(inks):
                line, across = divmod(place, SHEET_COLUMNS)
                tile = QRectF(
                    12 + across * SHEET_TILE, top + line * SHEET_TILE, SHEET_TILE, SHEET_TILE
                )
                painter.drawImage(tile.adjusted(4, 4, -4, -4), ink_image(lines, COLOURS.ink.rgb()))
            top += SHEET_TILE * -(-len(inks) // SHEET_COLUMNS)


class OcclusionFigure(Figure):
    def __init__(self, category: str, occlusion: CategoryOcclusion) -> None:
        super().__init__(f"{category} occlusion")
        self.setMinimumSize(380, 380)
        self._occlusion = occlusion

    def draw(self, painter: QPainter) -> None:
        square = centred_square(QRectF(self.rect()), 10)
        painter.drawImage(square, heat_image(self._occlusion.loss))
        painter.setOpacity(0.75)
        draw_picture(painter, square, self._occlusion.average_ink)


class CategoryMap(SketchScatter):
    HELP = "Drag to lasso. Ctrl and the wheel zoom, a right drag pans, and 0 shows it all."

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Map of the category", thumbnail=38)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The plain wheel belongs to the page that the map is on."""
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
        else:
            event.ignore()
