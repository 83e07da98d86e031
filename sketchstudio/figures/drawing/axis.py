"""An axis of round numbers or of names, whose labels never collide."""

import html
import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from sketchstudio.figures.drawing.colours import COLOURS, blend
from sketchstudio.figures.drawing.elements import LINE_HEIGHT, Scale, figure_font
from sketchstudio.figures.drawing.items import pen
from sketchstudio.figures.drawing.painting import CENTRE, RIGHT, draw_text
from sketchstudio.wording import round_step

_TICK = 4
_GAP = 3
_CLOSEST_NAMES = 11.5  # pixels
_SMALL_FONT, _CLOSEST_SMALL_NAMES = 9, 8.5
_LONGEST_NAME = 190
_LONGEST_TITLE, _MORE_FOR_TITLES = 390, 1.5


class Axis(pg.AxisItem):
    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=_TICK)
        self.enableAutoSIPrefix(False)
        self.setTickFont(figure_font())
        self.setStyle(tickAlpha=255, tickTextOffset=_GAP)
        self.setZValue(-1000)
        self._metrics = QFontMetricsF(figure_font())
        self._across = side == "bottom"
        self._spec, self._widest, self._room, self._turned = Scale(), 0.0, 0.0, False

    def describe(self, scale: Scale | None) -> None:
        self.setVisible(scale is not None)
        self._spec = scale = scale or Scale()
        self._widest = max(map(self._metrics.horizontalAdvance, scale.names), default=0) + 2
        self.setStyle(showValues=not scale.names)
        self.setPen(pen(COLOURS.muted))
        self.setTextPen(pen(COLOURS.text))
        self.setTickPen(pen(blend(COLOURS.surface, COLOURS.muted, 0.18 if scale.grid else 1)))
        self.setGrid(255 if scale.grid else False)

    def depth(self, length: float, most: float) -> float:
        """The room that it needs beside a plot of this length. Names are shortened to `most`."""
        if not self.isVisible():
            return 0
        low, high = self.range
        [(spacing, ticks)] = self.tickValues(low, high, length)
        if self._spec.names and ticks:
            self._turned = self._across and self._widest + 4 > length / abs(high - low)
            upright = self._across and not self._turned
            font = self._name_font(length)
            widest = self._widest * font.pixelSize() / figure_font().pixelSize()
            for_titles = min(most * _MORE_FOR_TITLES, _LONGEST_TITLE)
            most = for_titles if self._spec.long else min(most, _LONGEST_NAME)
            self._room = LINE_HEIGHT if upright else min(widest + 1, most)
        else:
            widths = list(map(self._metrics.horizontalAdvance, self.tickStrings(ticks, 1, spacing)))
            self._room = LINE_HEIGHT if self._across and widths else max(widths, default=0)
        return _TICK + _GAP + self._room + (LINE_HEIGHT + 4 if self._spec.title else 0)

    def place(self, area: QRectF) -> None:
        length = area.width() if self._across else area.height()
        title = self._metrics.elidedText(self._spec.title, Qt.TextElideMode.ElideRight, length + 60)
        if html.escape(title) != self.labelText or COLOURS.text.name() not in self.labelString():
            self.setLabel(html.escape(title), color=COLOURS.text.name())
            self.label.setFont(figure_font())
        if self._across:
            self.setHeight(area.height())
        else:
            self.setWidth(area.width())
        self.setGeometry(area)
        self.resizeEvent()

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        low, high = sorted((low, high))
        per_pixel, scale = (high - low) / max(size, 1), self._spec
        if scale.ticks is not None:
            return [(1, [position for position, _ in scale.ticks])]
        if scale.names:
            step = 1.0 if self._is_tight(size) else float(math.ceil(_CLOSEST_NAMES * per_pixel))
            low, high = max(low, 0), min(high, len(scale.names) - 1)
        else:
            ends = (scale.format.format(round(end) if scale.whole else end) for end in (low, high))
            widest = min(max(map(self._metrics.horizontalAdvance, ends)), 70)
            apart = widest + (10 if scale.whole else 28) if self._across else 26
            step = round_step(max(apart * per_pixel, 1 if scale.whole else 1e-12))
        multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        return [(step, [multiple * step for multiple in multiples])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self._spec.ticks is not None:
            return [label for _, label in self._spec.ticks]
        # Finer, where the ticks are closer than the format can tell.
        finer = ("{:.1%}", "{:.3%}") if "%" in self._spec.format else ("{:,.12g}",)
        for form in (self._spec.format, *finer):
            labels = [form.format(value) for value in values]
            if len(set(labels)) == len(labels):
                break
        return labels

    def boundingRect(self) -> QRectF:
        """The axis's area, with room for the labels at the ends, which pyqtgraph would drop."""
        return QRectF(super().boundingRect()).adjusted(-40, -10, 40, 10)

    def paint(self, painter: QPainter, *_: Any) -> None:
        # Not through pyqtgraph's recorded picture, which replays at the screen's resolution.
        if specs := self.generateDrawSpecs(painter):
            self.drawPicture(painter, *specs)
            if self._spec.names:
                self._paint_names(painter)

    def _is_tight(self, length: float) -> bool:
        low, high = self.range
        return bool(
            self._spec.tight and _CLOSEST_SMALL_NAMES <= length / abs(high - low) < _CLOSEST_NAMES
        )

    def _name_font(self, length: float) -> QFont:
        font = figure_font()
        if self._is_tight(length):
            font.setPixelSize(_SMALL_FONT)
        return font

    def _paint_names(self, painter: QPainter) -> None:
        """pyqtgraph can neither turn nor shorten a label."""
        (low, high), size = self.range, self.size()
        length = size.width() if self._across else size.height()
        [(_, ticks)] = self.tickValues(low, high, length)
        start = _TICK + _GAP
        painter.setFont(self._name_font(length))
        if self._turned:
            painter.rotate(-90)
        for tick in ticks:
            name, along = self._spec.names[round(tick)], (tick - low) / (high - low) * length
            if self._turned:
                area = QRectF(-start - self._room, along - 8, self._room, 16)
            elif self._across:
                area = QRectF(along - self._widest / 2, start, self._widest, LINE_HEIGHT)
            else:
                area = QRectF(size.width() - start - self._room, length - along - 8, self._room, 16)
            if self._spec.long and (lines := int(length / abs(high - low) / LINE_HEIGHT)) > 1:
                extra = (lines * LINE_HEIGHT - area.height()) / 2
                painter.setPen(COLOURS.text)
                flags = RIGHT | Qt.TextFlag.TextWordWrap
                painter.drawText(area.adjusted(0, -extra, 0, extra), flags, name)
                continue
            draw_text(painter, area, name, CENTRE if self._across and not self._turned else RIGHT)
