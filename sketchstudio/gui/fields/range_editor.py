"""A condition on a number or a date: a range, dragged over its histogram or typed."""

from datetime import datetime
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QWidget

from sketchstudio.cells import EXPECTED, is_value, milliseconds, moment_at
from sketchstudio.collection import Condition, Field, Where
from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.figures.drawing.painting import (
    LEFT,
    RIGHT,
    draw_hint,
    draw_text,
    painting,
    use_small_font,
)
from sketchstudio.gui.widgets.controls import Choice, ElidedLabel, text
from sketchstudio.gui.widgets.layouts import column, row
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.session import Session
from sketchstudio.tasks.browsing import Histogram, histogram, value_text
from sketchstudio.wording import count

_AXIS = 20
_BLANKS = {"range": "In a range", "=": "Blank", "!=": "Not blank"}


class HistogramView(QWidget):
    dragged = Signal(int, int)
    """The first and last bar."""

    def __init__(self, field: Field) -> None:
        super().__init__()
        self.setAccessibleName(f"Histogram of {field.name}")
        self.setMouseTracking(True)
        self._field = field
        self.histogram: Histogram | None = None
        self.lit: list[bool] = []
        self._pressed: int | None = None
        self._hovered: int | None = None

    def bar_area(self, index: int) -> QRectF:
        pitch = self.width() / len(self.lit)
        return QRectF(index * pitch, _AXIS, pitch, self.height() - 2 * _AXIS)

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            if not (found := self.histogram) or not found.counts:
                hint = "Blank for all these sketches" if found else "Counting…"
                draw_hint(painter, QRectF(self.rect()), hint)
                return
            for index, sketches in enumerate(found.counts):
                bar = self.bar_area(index).adjusted(1, 0, -1, 0)
                height = max(bar.height() * sketches / max(found.counts), 2 if sketches else 0)
                bar.setTop(bar.bottom() - height)
                painter.fillRect(bar, COLOURS.accent if self.lit[index] else COLOURS.border)
            use_small_font(painter)
            axis = QRectF(0, self.height() - _AXIS, self.width(), _AXIS)
            for words, side in zip(self._axis_ends(found), (LEFT, RIGHT), strict=True):
                draw_text(painter, axis, words, side, COLOURS.muted)
            above = QRectF(0, 0, self.width(), _AXIS - 4)
            draw_text(painter, above, self._readout(found), LEFT, COLOURS.muted)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._bar_at(event.position())
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hovered = self._bar_at(event.position())
        if self._pressed is not None and self._hovered is not None:
            first, last = sorted((self._pressed, self._hovered))
            self.lit = [first <= index <= last for index in range(len(self.lit))]
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        start, end, self._pressed = self._pressed, self._bar_at(event.position()), None
        if start is not None and end is not None:
            self.dragged.emit(*sorted((start, end)))

    def leaveEvent(self, event: object) -> None:
        self._hovered = None
        self.update()

    def _bar_at(self, point: QPointF) -> int | None:
        bars = len(self.lit)
        return min(max(int(point.x() / self.width() * bars), 0), bars - 1) if bars else None

    def _axis_ends(self, found: Histogram) -> tuple[str, str]:
        start = _start_text(self._field, found.starts[0])
        end = _end_text(self._field, found.ends[-1])
        return (
            f"{start} and below" if found.least < found.starts[0] else start,
            f"{end} and beyond" if found.greatest > found.ends[-1] else end,
        )

    def _readout(self, found: Histogram) -> str:
        if (bar := self._hovered) is None:
            return "Drag over the bars to keep a range"
        start = found.least if bar == 0 else found.starts[bar]
        end = found.greatest if bar == len(found.counts) - 1 else found.ends[bar]
        ends = dict.fromkeys([_start_text(self._field, start), _end_text(self._field, end)])
        return f"{' to '.join(ends)}: {count(found.counts[bar], 'sketch')}"


class RangeEditor(QWidget):
    changed = Signal(object)
    """The condition, or None for no condition."""

    def __init__(
        self, session: Session, field: Field, start: Where | None, others: tuple[Condition, ...]
    ) -> None:
        super().__init__()
        self._field, self._job = field, session.job_slot(self)
        self.plot = HistogramView(field)
        self.kind = Choice("Which values", _BLANKS, self._announce)
        self.low = TextField("From", placeholder="The least")
        self.high = TextField("To", placeholder="The greatest")
        self._problem = ElidedLabel(role="warning")
        bounds = row((self.low, 1), text("to", "muted"), (self.high, 1), spacing=6)
        self.setLayout(column((self.plot, 1), bounds, row(self.kind, (self._problem, 1))))
        self.setFocusProxy(self.low)
        if start:
            self._show_condition(start)

        for bound in (self.low, self.high):
            bound.editingFinished.connect(self.commit)
        self.plot.dragged.connect(self._take_bars)
        self._job.read(lambda c, progress: histogram(c, field.name, others, progress), self._show)

    def commit(self) -> None:
        if self.low.isModified() or self.high.isModified():
            self.kind.show_value("range")
            self._announce()

    def _show_condition(self, condition: Where) -> None:
        if condition.values == (None,):
            self.kind.show_value(condition.operator)
            return
        if condition.operator not in ("<", "<="):
            self.low.setText(value_text(self._field, condition.values[0]))
        if condition.operator not in (">", ">="):
            self.high.setText(value_text(self._field, condition.values[-1]))
        self.low.selectAll()

    def _show(self, found: Histogram) -> None:
        self.plot.histogram = found
        known = sum(found.counts)
        self.kind.offer(
            _BLANKS | {"=": f"Blank ({found.blanks:,})", "!=": f"Not blank ({known:,})"}
        )
        self._light()

    def _take_bars(self, first: int, last: int) -> None:
        """The outer bars leave their end of the range open."""
        if found := self.plot.histogram:
            is_last = last == len(found.counts) - 1
            self.low.setText(_start_text(self._field, found.starts[first]) if first else "")
            self.high.setText("" if is_last else _end_text(self._field, found.ends[last]))
            self.kind.show_value("range")
            self._announce()

    def _announce(self) -> None:
        name, typed = self._field.name, [each.text().strip() for each in (self.low, self.high)]
        low, high = typed
        self.low.setModified(False)
        self.high.setModified(False)
        self._problem.clear()
        if self.kind.value != "range":
            self.changed.emit(Where(name, self.kind.value, None))
        elif any(bound and self._read(bound) is None for bound in typed):
            self._problem.setText(f"Type {EXPECTED[self._field.type]}")
        elif low and high:
            self.changed.emit(
                Where(name, "=", low) if low == high else Where(name, "between", *typed)
            )
        elif low or high:
            self.changed.emit(Where(name, ">=" if low else "<=", low or high))
        else:
            self.changed.emit(None)
        self._light()

    def _light(self) -> None:
        if found := self.plot.histogram:
            ranged = self.kind.value == "range"
            low, high = (self._read(e.text()) if ranged else None for e in (self.low, self.high))
            # Neighbouring bars of fractions share an edge, which alone lights neither.
            touching = found.ends[:1] == found.starts[1:2]
            ends = [*found.ends[:-1], found.greatest] if found.counts else []
            self.plot.lit = [
                self.kind.value != "="
                and (low is None or end > low or (end == low and not touching))
                and (high is None or start < high or (start == high and not touching))
                for start, end in zip(found.starts, ends, strict=True)
            ]
            self.plot.update()

    def _read(self, typed: str) -> Any:
        """As a value of the field's type, or None."""
        if self._field.type == "date":
            moment = milliseconds(typed)
            return None if moment is None else moment_at(moment)
        return float(typed) if is_value(typed, "number") else None


def _start_text(field: Field, value: Any) -> str:
    return value_text(field, value) if isinstance(value, datetime) else str(value)


def _end_text(field: Field, value: Any) -> str:
    """A range that ends on a day includes all of it."""
    return _start_text(field, value).removesuffix(" 23:59:59")
