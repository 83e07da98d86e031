"""Under a comparison's axis: each group's size, typical sketches, average ink and stroke starts."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from sketchstudio.figures.drawing.colours import COLOURS, faded
from sketchstudio.figures.drawing.elements import LINE_HEIGHT, figure_font
from sketchstudio.figures.drawing.painting import CENTRE, draw_dot, draw_picture, draw_text
from sketchstudio.tasks.comparing import Comparison, Portrait

if TYPE_CHECKING:
    from sketchstudio.figures.drawing.canvas import Canvas

_GAP = 4
_SMALLEST, _LEGIBLE, _LARGEST = 14, 32, 88
_EDGE = 6
_SHARE_OF_HEIGHT = 0.42
_TITLES = 42  # pixels, left of the first group
_BESIDE_PLOT = 80
_FOR_THE_PLOT = 250
_WRAPPED = int(Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap)
_MOST_LATER_STARTS = 300


class _Layout(NamedTuple):
    side: int
    """0 where there are no pictures, or no room for them."""
    across: int
    rows: int


class Strip:
    """Laid out afresh from the canvas, so that it follows a zoom or a resize."""

    def __init__(
        self,
        canvas: "Canvas",
        found: Comparison,
        portraits: Sequence[Portrait] | None,
        caption: str,
        *,
        zooms: bool,
    ) -> None:
        """None stands for portraits that are still to come."""
        self._canvas, self._found, self._portraits = canvas, found, portraits
        self._caption, self._zooms = caption, zooms
        longest = max(found.groups.names, key=len)
        self._widest_name = min(QFontMetricsF(figure_font()).horizontalAdvance(longest), 100)
        self._lines = 2 if found.question.unit else 1
        self._has_starts = portraits is None or any(len(p.first_starts) for p in portraits)

    def attach(self) -> None:
        """Before anything else that waits for the view to settle, as this moves the plot."""
        canvas, reserved = self._canvas, 0.0

        def make_room() -> None:
            nonlocal reserved
            if reserved != self._height():
                reserved = self._height()
                canvas.reserve(bottom=reserved)
                canvas.look_at(canvas.view)

        canvas.when_settled(make_room)
        canvas.overlay(self._paint)

    def sketch_at(self, group: int, point: QPointF) -> int | None:
        if not (self._portraits and self._layout().side):
            return None
        placed = zip(self._portraits[group].typical, self.squares(group)[0], strict=False)
        return next((int(each) for each, square in placed if square.contains(point)), None)

    @property
    def _column(self) -> float:
        """Judged from the canvas, as the plot's own width waits for this strip's height."""
        return float(self._canvas.width() - _BESIDE_PLOT) / self._canvas.view.width()

    def _layout(self) -> _Layout:
        """Two pictures side by side, unless that makes them much smaller."""
        height = self._canvas.height()
        for_plot = _FOR_THE_PLOT + (self._widest_name if self._widest_name > self._column else 0)
        room = min(height * _SHARE_OF_HEIGHT, height - for_plot) - self._lines * LINE_HEIGHT
        single, paired = (
            _Layout(
                int(min(room / rows, (self._column - _GAP * (across - 1) * 2) / across, _LARGEST))
                - _GAP,
                across,
                rows,
            )
            for across, rows in ((1, 4 if self._has_starts else 3), (2, 3))
        )
        best = paired if paired.side >= 0.75 * single.side else single
        return best if best.side >= _SMALLEST and self._portraits != [] else _Layout(0, 0, 0)

    @property
    def _key(self) -> str:
        """Part of the figure, so that an export explains itself."""
        side, parts = self._layout().side, [self._caption]
        if side:
            parts.append("Ink: the average.")
        if side and self._has_starts:
            parts.append("Starts: first strokes orange, the rest grey.")
        most = max((each.sketches for each in self._portraits or ()), default=0)
        if side and 0 < most < self._found.sizes.max():
            parts.append(f"From up to {most:,} random sketches each.")
        if side < _LEGIBLE and self._zooms and self._portraits != [] and not self._canvas.on_paper:
            parts.append("Zoom in with the wheel or + to see the sketches.")
        return " ".join(parts)

    def _height(self) -> float:
        side, _, rows = self._layout()
        return _GAP + self._lines * LINE_HEIGHT + rows * (side + _GAP) + self._key_area().height()

    def _key_area(self) -> QRectF:
        whole = QRectF(self._canvas.rect()).adjusted(_EDGE, 0, -_EDGE, -_GAP)
        needed = QFontMetricsF(figure_font()).boundingRect(whole, _WRAPPED, self._key)
        whole.setTop(whole.bottom() - math.ceil(needed.height()))
        return whole

    @property
    def _top(self) -> float:
        return float(self._canvas.height() - self._height() - _GAP)

    def squares(self, group: int) -> tuple[list[QRectF], list[QRectF]]:
        """Those for the typical sketches, and those for the average and the starts."""
        side, across, rows = self._layout()
        left = self._canvas.position(group, 0).x() - (across * (side + _GAP) - _GAP) / 2
        top = self._top + self._lines * LINE_HEIGHT + _GAP
        squares = [
            QRectF(left + column * (side + _GAP), top + row * (side + _GAP), side, side)
            for row, column in np.ndindex(rows, across)
        ]
        rest = squares[2 * across :]
        return squares[: 2 * across], rest if self._has_starts else [_centred(rest)]

    def _paint(self, painter: QPainter) -> None:
        view = self._canvas.view
        groups = range(math.ceil(view.left() + 0.45), math.floor(view.right() - 0.45) + 1)
        self._paint_sizes(painter, groups)
        painter.setPen(COLOURS.muted)
        painter.drawText(self._key_area(), _WRAPPED, self._key)
        if not self._layout().side:
            return
        typical, (average, *starts) = self.squares(0)
        self._paint_title(painter, (typical[0].top() + typical[-1].bottom()) / 2, "Typical")
        apart = LINE_HEIGHT / 2 if starts and starts[0].y() == average.y() else 0
        self._paint_title(painter, average.center().y() - apart, "Ink")
        for square in starts:
            self._paint_title(painter, square.center().y() + apart, "Starts")
        for group in groups if self._portraits else ():
            self._paint_portrait(painter, group)
        painter.setPen(QPen(COLOURS.border, 1))
        for group in groups[1:] if self._layout().across > 1 else ():
            x = self._canvas.position(group - 0.5, 0).x()
            painter.drawLine(QLineF(x, self._top, x, average.bottom()))

    def _paint_sizes(self, painter: QPainter, groups: range) -> None:
        sizes = {"n": self._found.sizes}
        if self._found.question.unit:
            sizes["Units"] = self._found.unit_counts
        widest = painter.fontMetrics().horizontalAdvance(f"{self._found.sizes.max():,}")
        if widest + _GAP > self._column:
            return
        for line, (title, numbers) in enumerate(sizes.items()):
            area = QRectF(0, self._top + line * LINE_HEIGHT, self._column, LINE_HEIGHT)
            self._paint_title(painter, area.center().y(), title)
            for group in groups:
                area.moveLeft(self._canvas.position(group, 0).x() - area.width() / 2)
                draw_text(painter, area, f"{numbers[group]:,}", CENTRE, COLOURS.muted)

    def _paint_title(self, painter: QPainter, y: float, title: str) -> None:
        area = QRectF(_EDGE, y - LINE_HEIGHT / 2, _TITLES, LINE_HEIGHT)
        draw_text(painter, area, title, colour=COLOURS.muted)

    def _paint_portrait(self, painter: QPainter, group: int) -> None:
        assert self._portraits
        portrait = self._portraits[group]
        typical, (average, *starts) = self.squares(group)
        for sketch_id, square in zip(portrait.typical, typical, strict=False):
            self._canvas.paint_sketch(painter, int(sketch_id), square)
        draw_picture(painter, average, portrait.average_ink)
        if len(portrait.first_starts):
            self._paint_starts(painter, starts[0], portrait)

    def _paint_starts(self, painter: QPainter, square: QRectF, portrait: Portrait) -> None:
        painter.setPen(QPen(COLOURS.border, 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(square)
        radius = max(square.width() / 34, 1)
        later = portrait.later_starts[:: len(portrait.later_starts) // _MOST_LATER_STARTS + 1]
        opacity = float(np.interp(len(portrait.first_starts), (10, 200), (0.85, 0.35)))
        for starts, size, colour in (
            (later, 0.55 * radius, faded(COLOURS.muted, 0.35)),
            (portrait.first_starts, radius, faded(COLOURS.warm, opacity)),
        ):
            for x, y in (starts * square.width() + square.topLeft().toTuple()).tolist():
                draw_dot(painter, QPointF(x, y), size, colour)


def _centred(squares: list[QRectF]) -> QRectF:
    return squares[0].translated((squares[-1].x() - squares[0].x()) / 2, 0)
