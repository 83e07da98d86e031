"""A condition on a text or yes/no field: its values with their counts, to tick."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from sketchstudio.cells import is_yes
from sketchstudio.collection import Condition, Field, Where
from sketchstudio.figures.drawing.colours import COLOURS, faded
from sketchstudio.figures.drawing.painting import CENTRE, LEFT, RIGHT, draw_card, draw_text
from sketchstudio.gui.theme import icon
from sketchstudio.gui.widgets.controls import Choice, ElidedLabel, button
from sketchstudio.gui.widgets.layouts import column, row
from sketchstudio.gui.widgets.table import Index, Role
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.gui.widgets.timing import delayed
from sketchstudio.session import Session
from sketchstudio.tasks.browsing import ValueCounts, value_counts, value_text
from sketchstudio.wording import count

_OPERATORS = {"=": "is", "!=": "is not", "~": "contains"}
_TOP = QModelIndex()


class ValueRows(QAbstractListModel):
    def __init__(self, field: Field, parent: QWidget) -> None:
        super().__init__(parent)
        self._field = field
        self.rows: list[tuple[Any, int]] = []
        self.largest = 1
        self.ticked: dict[Any, None] = {}

    def fill(self, counts: dict[Any, int]) -> None:
        self.beginResetModel()
        self.rows, self.largest = list(counts.items()), max([1, *counts.values()])
        self.endResetModel()

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.rows)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        value = self.rows[index.row()][0]
        if role == Role.CheckStateRole:
            return Qt.CheckState.Checked if value in self.ticked else Qt.CheckState.Unchecked
        if role == Role.DisplayRole:
            return "Blank" if value is None else " ".join(value_text(self._field, value).split())
        return None


class _ValuePainter(QStyledItemDelegate):
    """A tick box, the value and its count, over a bar as long as the count."""

    def __init__(self, values: ValueRows) -> None:
        super().__init__(values)
        self._values = values

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, 25)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        value, sketches = self._values.rows[index.row()]
        area, ticked = QRectF(option.rect), value in self._values.ticked
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        words = area.adjusted(26, 2, -2, -2)
        share = sketches / self._values.largest
        bar = QRectF(words.x(), words.y(), words.width() * share, words.height())
        painter.fillRect(bar, COLOURS.tint if ticked else faded(COLOURS.raised, 0.7))
        if option.state & QStyle.StateFlag.State_HasFocus:
            draw_card(painter, area, faded(COLOURS.surface, 0), COLOURS.faint)
        box = icon("checkbox-marked", COLOURS.accent) if ticked else icon("checkbox-blank-outline")
        box.paint(painter, int(area.x()) + 4, int(area.y()) + 3, 18, 18, CENTRE)
        colour = COLOURS.muted if value is None else COLOURS.text
        draw_text(painter, words.adjusted(5, 0, -70, 0), index.data(), LEFT, colour)
        draw_text(painter, words.adjusted(0, 0, -5, 0), f"{sketches:,}", RIGHT, COLOURS.muted)
        painter.restore()


class ValueList(QListView):
    toggled = Signal(int, int)
    """The first and last row. Shift reaches back to the row that was toggled before."""

    def __init__(self, values: ValueRows) -> None:
        super().__init__(uniformItemSizes=True)
        self.setAccessibleName("Values")
        self.setModel(values)
        self.setItemDelegate(_ValuePainter(values))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self.indexAt(event.position().toPoint())).isValid():
            before = self.currentIndex()
            reaching = event.modifiers() & Qt.KeyboardModifier.ShiftModifier and before.isValid()
            self.setCurrentIndex(index)
            self.toggled.emit((before if reaching else index).row(), index.row())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and (index := self.currentIndex()).isValid():
            self.toggled.emit(index.row(), index.row())
        else:
            super().keyPressEvent(event)


class ValuesEditor(QWidget):
    changed = Signal(object)
    """The condition, or None for no condition."""

    def __init__(
        self, session: Session, field: Field, start: Where | None, others: tuple[Condition, ...]
    ) -> None:
        super().__init__()
        self._field, self._others, self._job = field, others, session.job_slot(self)
        self._tick_when_listed = False
        self.values = ValueRows(field, self)
        self.list = ValueList(self.values)
        self.operator = Choice("How to match", _OPERATORS, self._announce)
        self.search = TextField("Find a value", "magnify", "Find, or paste a list")
        self._about = ElidedLabel("Counting…", "muted")
        tools = row(self.operator, (self.search, 1), spacing=4)
        footer = row(
            (self._about, 1), button("Tick all", self._tick_all), button("None", self._clear)
        )
        self.setLayout(column(tools, (self.list, 1), footer, spacing=6))
        self.setFocusProxy(self.search if field.type == "text" else self.list)
        if field.type != "text":
            self.operator.offer({"=": "is", "!=": "is not"})
            self.search.setEnabled(False)
        if start:
            self._show_condition(start)

        self._typing = delayed(self, 150, self._searched)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.search.entered.connect(self._tick_all)
        self.list.toggled.connect(self._toggle)
        self._count()

    def _show_condition(self, condition: Where) -> None:
        self.operator.show_value(condition.operator)
        if condition.operator == "~":
            self.search.setText(condition.values[0])
        elif self._field.type == "yes/no":
            answers = (None if each is None else is_yes(str(each)) for each in condition.values)
            self.values.ticked = dict.fromkeys(answers)
        else:
            self.values.ticked = dict.fromkeys(condition.values)

    def _searched(self) -> None:
        self._count()
        if self.operator.value == "~":
            self._announce()

    def _count(self) -> None:
        name, others, search = self._field.name, self._others, self.search.text()
        self._job.read(lambda c, _: value_counts(c, name, others, search), self._list)

    def _list(self, found: ValueCounts) -> None:
        counts = found.counts
        if not self.search.text().strip():  # what is ticked comes first, so that it can be unticked
            counts = dict.fromkeys(self.values.ticked, 0) | counts
        self.values.fill(counts)
        self.list.setCurrentIndex(self.values.index(0))
        listed = count(len(found.counts), "value")
        self._about.setText(listed if found.is_complete else f"The commonest {listed}")
        if self._tick_when_listed:
            self._tick_when_listed = False
            self._tick([value for value, _ in self.values.rows], ticked=True)

    def _toggle(self, start: int, end: int) -> None:
        rows = self.values.rows
        chosen = [value for value, _ in rows[min(start, end) : max(start, end) + 1]]
        self._tick(chosen, ticked=rows[end][0] not in self.values.ticked)

    def _tick_all(self) -> None:
        """Those that match what has been typed, even if they are not listed yet."""
        self._typing.stop()
        self._tick_when_listed = self.operator.value != "~"
        self._searched()

    def _clear(self) -> None:
        self._tick(list(self.values.ticked), ticked=False)

    def _tick(self, values: list[Any], *, ticked: bool) -> None:
        for value in values:
            if ticked:
                self.values.ticked[value] = None
            else:
                self.values.ticked.pop(value, None)
        if self.operator.value == "~":
            self.operator.show_value("=")
        self._announce()

    def _announce(self) -> None:
        operator, typed = self.operator.value, self.search.text().strip()
        values = list(self.values.ticked)
        if operator == "~":
            self.values.ticked, values = {}, [typed] if typed else []
        self.list.viewport().update()
        self.changed.emit(Where(self._field.name, operator, *values) if values else None)
