"""Under a comparison's axis: each group's size, examples, average ink and stroke starts."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from sketchstudio.figures.drawing.colours import COLOURS, faded
from sketchstudio.figures.drawing.elements import LINE_HEIGHT, figure_font
from sketchstudio.figures.drawing.painting import CENTRE, draw_dot, draw_picture, draw_text
from sketchstudio.figures.group_axis import GroupAxis
from sketchstudio.tasks.comparing import Comparison, Portrait

if TYPE_CHECKING:
    from sketchstudio.figures.drawing.canvas import Canvas

_GAP = 4
_SMALLEST, _LEGIBLE, _LARGEST = 14, 32, 72
_EDGE = 6
_SHARE_OF_HEIGHT = 0.12  # for a row of pictures
_MOST_ACROSS = 3
_TITLES = 42  # pixels, left of the first group
_BESIDE_PLOT = 80
_WRAPPED = int(Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap)
_MOST_LATER_STARTS = 300


class _Layout(NamedTuple):
    side: int
    """0 where there are no pictures, or no room for them."""
    across: int


class Strip:
    """Laid out afresh from the canvas, so that it follows a zoom or a resize."""

    def __init__(
        self,
        canvas: "Canvas",
        found: Comparison,
        axis: GroupAxis,
        portraits: Sequence[Portrait] | None,
        caption: str,
        *,
        zooms: bool,
        with_ink: bool,
    ) -> None:
        """None stands for portraits that are still to come."""
        self._canvas, self._found, self._axis, self._portraits = canvas, found, axis, portraits
        self._caption, self._zooms, self._with_ink = caption, zooms, with_ink
        self._has_starts = portraits is None or any(len(p.first_starts) for p in portraits)

    def attach(self) -> None:
        """Join the canvas before anything else that waits for the view, as this moves the plot."""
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
        share = self._axis.pitch / self._canvas.view.width()
        return float(self._canvas.width() - _BESIDE_PLOT) * share

    @property
    def _lines(self) -> list[str]:
        """The titles of the lines of text, where the columns have room for them."""
        widest = QFontMetricsF(figure_font()).horizontalAdvance(f"{self._found.sizes.max():,}")
        if widest + _GAP > self._column:
            return []
        return [""] * (not self._axis.is_aligned) + ["n"] + ["N"] * bool(self._found.question.unit)

    def _layout(self) -> _Layout:
        """As many pictures side by side as fit without making them much smaller."""
        tallest = float(np.clip(self._canvas.height() * _SHARE_OF_HEIGHT, 46, _LARGEST))
        room = self._column - _GAP
        across = int(np.clip(room // (0.75 * tallest + _GAP), 1, _MOST_ACROSS))
        side = int(min(tallest, room / across - _GAP))
        return (
            _Layout(side, across) if side >= _SMALLEST and self._portraits != [] else _Layout(0, 0)
        )

    @property
    def _key(self) -> str:
        """Part of the figure, so that an export explains itself."""
        side, parts = self._layout().side, [self._caption]
        if "N" in self._lines:
            parts.append(f"n: sketches. N: {self._found.sample.unit_noun}s.")
        if side and self._with_ink:
            parts.append("Ink: the average.")
            parts += ["Starts: first strokes orange, the rest grey."] * self._has_starts
            most = max((each.sketches for each in self._portraits or ()), default=0)
            if 0 < most < self._found.sizes.max():
                parts.append(f"From up to {most:,} random sketches each.")
        if side < _LEGIBLE and self._zooms and self._portraits != [] and not self._canvas.on_paper:
            parts.append("Zoom in with the wheel or + to see the sketches.")
        return " ".join(parts)

    @property
    def _extra_rows(self) -> int:
        """Those for the average ink and the starts."""
        return self._with_ink * (2 if self._has_starts and self._layout().across == 1 else 1)

    def _height(self) -> float:
        side = self._layout().side
        pictures = (1 + self._extra_rows) * (side + _GAP) + LINE_HEIGHT if side else 0
        return 2 * _GAP + len(self._lines) * LINE_HEIGHT + pictures + self._key_area().height()

    def _key_area(self) -> QRectF:
        whole = QRectF(self._canvas.rect()).adjusted(_EDGE, 0, -_EDGE, -_GAP)
        needed = QFontMetricsF(figure_font()).boundingRect(whole, _WRAPPED, self._key)
        whole.setTop(whole.bottom() - math.ceil(needed.height()))
        return whole

    @property
    def _top(self) -> float:
        return float(self._canvas.height() - self._height() - _GAP)

    def squares(self, group: int) -> tuple[list[QRectF], list[QRectF]]:
        """The squares for the typical sketches, and any for the average and the starts."""
        (side, across), middle = self._layout(), self._middle(group)
        step, top = side + _GAP, self._top + len(self._lines) * LINE_HEIGHT + _GAP

        def row(y: float, number: int) -> list[QRectF]:
            left = middle - (number * step - _GAP) / 2
            return [QRectF(left + place * step, y, side, side) for place in range(number)]

        rows, below = self._extra_rows, top + step + LINE_HEIGHT
        extras = (row(below + n * step, (1 + self._has_starts) // rows) for n in range(rows))
        return row(top, across), [square for each in extras for square in each]

    def _middle(self, group: int) -> float:
        return self._canvas.position(self._axis.columns[group], 0).x()

    def _paint(self, painter: QPainter) -> None:
        view, axis = self._canvas.view, self._axis
        reach = (view.width() - 0.9 * axis.pitch) / 2
        groups = np.flatnonzero(np.abs(axis.columns - view.center().x()) <= reach).tolist()
        self._paint_sizes(painter, groups)
        painter.setPen(COLOURS.muted)
        painter.drawText(self._key_area(), _WRAPPED, self._key)
        if not self._layout().side:
            return
        typical, extras = self.squares(0)
        self._paint_title(painter, typical[0].center().y(), "Typical")
        apart = LINE_HEIGHT / 2 if len(extras) > self._extra_rows else 0
        for title, square, shift in zip(("Ink", "Starts"), extras, (-apart, apart), strict=False):
            self._paint_title(painter, square.center().y() + shift, title)
        for group in groups if self._portraits else ():
            self._paint_portrait(painter, group)
        painter.setPen(QPen(COLOURS.border, 1))
        for group in groups[1:] if len(typical) > 1 else ():
            x = (self._middle(group - 1) + self._middle(group)) / 2
            painter.drawLine(QLineF(x, self._top, x, self._key_area().top() - _GAP))

    def _paint_sizes(self, painter: QPainter, groups: list[int]) -> None:
        found = self._found
        for line, title in enumerate(self._lines):
            area = QRectF(0, self._top + line * LINE_HEIGHT, self._column, LINE_HEIGHT)
            self._paint_title(painter, area.center().y(), title)
            numbers = found.sizes if title == "n" else found.unit_counts
            for group in groups:
                area.moveLeft(self._middle(group) - area.width() / 2)
                words = f"{numbers[group]:,}" if title else found.groups.name(group)
                draw_text(painter, area, words, CENTRE, COLOURS.muted if title else COLOURS.text)

    def _paint_title(self, painter: QPainter, y: float, title: str) -> None:
        area = QRectF(_EDGE, y - LINE_HEIGHT / 2, _TITLES, LINE_HEIGHT)
        draw_text(painter, area, title, colour=COLOURS.muted)

    def _paint_portrait(self, painter: QPainter, group: int) -> None:
        assert self._portraits
        portrait = self._portraits[group]
        typical, extras = self.squares(group)
        width = self._column - _GAP if len(typical) == 1 else typical[0].width() + _GAP / 2
        for sketch_id, caption, square in zip(*portrait[:2], typical, strict=False):
            self._canvas.paint_sketch(painter, int(sketch_id), square)
            if width >= _LEGIBLE:
                area = QRectF(square.center().x() - width / 2, square.bottom(), width, LINE_HEIGHT)
                draw_text(painter, area, caption, CENTRE, COLOURS.muted)
        if extras:
            draw_picture(painter, extras[0], portrait.average_ink)
            if len(portrait.first_starts):
                self._paint_starts(painter, extras[1], portrait)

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
