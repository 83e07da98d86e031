"""Sketches one to a row, each with its thumbnail and some of its fields."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QHeaderView

from sketchstudio.collection import Field
from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.figures.drawing.painting import LEFT, RIGHT, draw_text
from sketchstudio.gui.fields.stale import StaleFields
from sketchstudio.gui.widgets.controls import plain_tip
from sketchstudio.gui.widgets.grid import SketchGrid
from sketchstudio.session import Scope, Session

_HEADER, _PADDING = 28, 7
_WIDTHS = {"text": 110, "number": 64, "yes/no": 64, "date": 150}
_WIDEST = 280


class SketchTable(SketchGrid):
    """A grid of one column, so it scrolls, selects and takes keys as the grid does."""

    sort_requested = Signal(str)

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session, name)
        self.fields: list[Field] = []
        self._fitted: dict[Field, int] = {}
        """The widths given here. A column of another width was dragged by the user."""
        self._stale = session.shared(StaleFields)
        self._titles = QStandardItemModel(self)
        self.header = QHeaderView(Qt.Orientation.Horizontal, self)
        self.header.setModel(self._titles)
        self.header.setSectionsClickable(True)
        self.header.setStretchLastSection(True)
        self.header.setMinimumSectionSize(24)
        self.setViewportMargins(0, _HEADER, 0, 0)
        self.header.sectionClicked.connect(self._sort_by)
        self.header.sectionResized.connect(self._fit_bar)
        self.horizontalScrollBar().valueChanged.connect(self.header.setOffset)
        self._texts.ready.connect(self._fit_columns)
        self._stale.changed.connect(self._name_columns)
        session.scope_changed.connect(self._name_columns)

    @property
    def columns(self) -> int:
        return 1

    def show_fields(self, fields: Sequence[Field]) -> None:
        if list(fields) == self.fields:
            return
        widths = {each: self.header.sectionSize(i) for i, each in enumerate(self.fields, 1)}
        self.fields = list(fields)
        self._titles.setColumnCount(0)
        self._titles.setColumnCount(len(fields) + 2)  # the thumbnail, and what room is left
        self._name_columns()
        for place, each in enumerate(fields, 1):
            title = self.fontMetrics().horizontalAdvance(_title(each)) + 34
            usual = max(_WIDTHS[each.type], min(title, 220))
            if each not in widths:
                self._fitted[each] = usual
            self.header.resizeSection(place, widths.get(each, usual))
        self.header.resizeSection(len(fields) + 1, 24)
        self.header.setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
        self._lay_out()

    def tile_area(self, index: int) -> QRectF:
        across, down = self._pitch
        return QRectF(0, index * down - self.verticalScrollBar().value(), across, down - 1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.header.setGeometry(0, 0, self.viewport().width(), _HEADER)
        super().resizeEvent(event)

    @property
    def _pitch(self) -> tuple[float, int]:
        return max(self.viewport().width(), 1), self._tile // 2 + 1

    @property
    def _height(self) -> int:
        return self.viewport().height()

    def _lay_out(self) -> None:
        self.header.resizeSection(0, self._pitch[1] + _PADDING)
        self._fit_bar()
        self._fit_columns()
        super()._lay_out()

    def _fit_columns(self) -> None:
        """To the rows in view. Columns only widen, so that they hold still while scrolling."""
        if not self.isVisible():
            return
        seen = self.ids[self._first : self._first + self._height // self._pitch[1] + 2].tolist()
        measure = self.fontMetrics().horizontalAdvance
        for place, each in enumerate(self.fields, 1):
            if (width := self.header.sectionSize(place)) == self._fitted.get(each):
                widest = max((measure(self._cell(each, i)) for i in seen), default=0)
                self._fitted[each] = max(width, min(widest + 2 * _PADDING + 2, _WIDEST))
                self.header.resizeSection(place, self._fitted[each])

    def _cell(self, field: Field, sketch_id: int) -> str:
        """A list's own captions, such as a model's mistakes, say more than the label."""
        if field.name == "label" and (caption := self._session.scope.captions.get(sketch_id)):
            return " ".join(caption.split())
        return self._texts.text(field.name, sketch_id) or ""

    def _fit_bar(self) -> None:
        bar, room = self.horizontalScrollBar(), self.viewport().width()
        used = self.header.sectionPosition(len(self.fields) + 1)
        bar.setRange(0, max(used - room, 0))
        bar.setPageStep(room)
        bar.setSingleStep(30)
        self._repaint()

    def _name_columns(self, _: Scope | None = None) -> None:
        scope = self._session.scope
        for place in (0, len(self.fields) + 1):
            self._titles.setHorizontalHeaderItem(place, QStandardItem(""))
        for place, each in enumerate(self.fields, 1):
            arrow = (" ↓" if scope.descending else " ↑") if each.name == scope.order else ""
            stale = each.name in self._stale.names
            item = QStandardItem(("⚠ " if stale else "") + _title(each) + arrow)
            item.setTextAlignment(_alignment(each))
            item.setToolTip(plain_tip(f"{self._stale.title(each.name)}: {each.unit or each.type}"))
            self._titles.setHorizontalHeaderItem(place, item)

    def _sort_by(self, place: int) -> None:
        if 1 <= place <= len(self.fields):
            self.sort_requested.emit(self.fields[place - 1].name)

    def _paint_tile(self, painter: QPainter, index: int, selected: bool) -> None:
        area, sketch_id = self.tile_area(index), int(self.ids[index])
        painter.setFont(self.font())
        painter.fillRect(area, COLOURS.tint if selected else COLOURS.surface)
        side = area.height() - 4
        left = self.header.sectionViewportPosition(0) + _PADDING
        self._paint_sketch(painter, sketch_id, QRectF(left, area.y() + 2, side, side))
        for place, each in enumerate(self.fields, 1):
            left, width = self.header.sectionViewportPosition(place), self.header.sectionSize(place)
            if -width < left < area.width() and (words := self._cell(each, sketch_id)):
                cell = QRectF(left + _PADDING, area.y(), width - 2 * _PADDING, area.height())
                draw_text(painter, cell, words, _alignment(each))


def _title(field: Field) -> str:
    return f"{field.name} ({field.unit})" if 0 < len(field.unit) <= 2 else field.name


def _alignment(field: Field) -> Qt.AlignmentFlag:
    return RIGHT if field.type == "number" else LEFT
