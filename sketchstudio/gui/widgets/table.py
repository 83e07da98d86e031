"""A sortable table of plain values that can be saved as CSV."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QWidget

from sketchstudio.figures.drawing.painting import LEFT, RIGHT
from sketchstudio.formats.tables import write_table
from sketchstudio.gui.widgets.controls import plain_tip
from sketchstudio.gui.widgets.file_dialogs import ask_save
from sketchstudio.session import Session

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_TOP = QModelIndex()
_WIDEST = 260


class Column(NamedTuple):
    title: str
    show: Callable[[Any], str] | None = None
    """For numbers, which are set to the right. Without it the value is text."""
    wide: bool = False


class Row(NamedTuple):
    key: Any
    """What the row stands for. Selection survives a refill by it."""
    values: Sequence[Any]
    swatch: QColor | None = None


class _Rows(QAbstractTableModel):
    def __init__(self, columns: Sequence[Column], parent: QTableView) -> None:
        super().__init__(parent)
        self.columns = columns
        self.rows: list[Row] = []

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole:
            return RIGHT if self.columns[index.column()].show else LEFT
        if role == Role.DecorationRole and index.column() == 0:
            swatch = self.rows[index.row()].swatch
            return None if swatch is None else _swatch_icon(swatch)
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        value = self.rows[index.row()].values[index.column()]
        show = self.columns[index.column()].show
        shown = "" if _is_missing(value) else (show or str)(value)
        return shown if role == Role.DisplayRole else plain_tip("" if show else shown)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == Role.TextAlignmentRole:
            return RIGHT if self.columns[section].show else LEFT
        return self.columns[section].title if role == Role.DisplayRole else None


class Table(QTableView):
    chosen = Signal(object)
    """The key of the row that the user moved to."""

    def __init__(self, name: str, columns: Sequence[Column], *, many: bool = False) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(name)
        self._rows = _Rows(columns, self)
        self._given: Sequence[Row] = ()
        self._order: tuple[int, bool] | None = None
        self._filling = False
        self.setModel(self._rows)
        self.setTabKeyNavigation(False)
        modes = QAbstractItemView.SelectionMode
        self.setSelectionMode(modes.ExtendedSelection if many else modes.SingleSelection)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(26)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(12)
        for place, each in enumerate(columns):
            if each.wide:
                header.setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
        header.sectionClicked.connect(self._sort_by)
        self.selectionModel().selectionChanged.connect(self._announce)

    @property
    def rows(self) -> list[Row]:
        return self._rows.rows

    @property
    def selected_keys(self) -> list[Any]:
        spans = self.selectionModel().selection().toList()
        return [row.key for span in spans for row in self.rows[span.top() : span.bottom() + 1]]

    def fill(self, rows: Sequence[Row]) -> None:
        if list(rows) == list(self._given) and rows:
            return
        selected, scrolled = self.selected_keys, self.verticalScrollBar().value()
        self._given = rows
        self._rows.beginResetModel()
        self._rows.rows = self._sorted(rows)
        self._rows.endResetModel()
        self._fit_columns()
        if selected:
            self.show_key(selected[0])
        self.verticalScrollBar().setValue(scrolled)

    def show_key(self, key: Any) -> None:
        """Select a row without announcing it."""
        self._filling = True
        place = next((i for i, row in enumerate(self.rows) if row.key == key), None)
        self.clearSelection()
        if place is not None:
            self.setCurrentIndex(self._rows.index(place, 0))
        self._filling = False

    def export(self, session: Session) -> None:
        header = [each.title for each in self._rows.columns]
        rows = [[None if _is_missing(v) else v for v in row.values] for row in self.rows]
        save_table(self, session, self.accessibleName(), header, rows)

    def _fit_columns(self) -> None:
        """From a few rows' text: asking Qt would call back into Python for every visible cell."""
        for place, each in enumerate(self._rows.columns):
            if not each.wide:
                cells = (
                    self._rows.data(self._rows.index(i, place)) for i in range(len(self.rows[:80]))
                )
                widest = max(map(self.fontMetrics().horizontalAdvance, [each.title, *cells]))
                self.setColumnWidth(place, min(widest + 20, _WIDEST))

    def _announce(self) -> None:
        if not self._filling and (keys := self.selected_keys):
            self.chosen.emit(keys[0])

    def _sort_by(self, place: int) -> None:
        numeric = self._rows.columns[place].show is not None
        descending = not self._order[1] if self._order and self._order[0] == place else numeric
        self._order, rows, self._given = (place, descending), self._given, ()
        self.fill(rows)

    def _sorted(self, rows: Sequence[Row]) -> list[Row]:
        if self._order is None:
            return list(rows)
        place, descending = self._order
        known = [row for row in rows if not _is_missing(row.values[place])]
        fold: Callable[[Any], Any] = float if self._rows.columns[place].show else str.casefold
        known.sort(key=lambda row: fold(row.values[place]), reverse=descending)
        return known + [row for row in rows if _is_missing(row.values[place])]


def save_table(
    parent: QWidget, session: Session, name: str, header: list[str], rows: list[list[Any]]
) -> None:
    if path := ask_save(parent, "Export the table", name, {".csv": "CSV"}):
        session.save_file(path, lambda _: write_table(path, header, rows))


def _swatch_icon(colour: QColor) -> QIcon:
    """Qt would tint a plain colour in the selected row."""
    square = QPixmap(16, 16)
    square.fill(colour)
    icon = QIcon(square)
    icon.addPixmap(square, QIcon.Mode.Selected)
    return icon


def _is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))
