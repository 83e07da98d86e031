"""Rows of text that are only to be looked at, as in a preview."""

from collections.abc import Iterable, Sequence

from PySide6.QtWidgets import QTableWidget, QTableWidgetItem, QWidget

from sketchstudio.figures.drawing.painting import LEFT
from sketchstudio.gui.widgets.controls import plain_tip

_LONGEST, _LONGEST_TIP = 2_000, 300


class TextTable(QTableWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setCornerWidget(QWidget())
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(24)
        self.horizontalHeader().setDefaultSectionSize(130)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(LEFT)

    def fill(self, header: Sequence[str], rows: Iterable[Sequence[str]] = ()) -> None:
        self.setRowCount(0)
        self.setColumnCount(len(header))
        self.setHorizontalHeaderLabels(header)
        for line, cells in enumerate(rows):
            self.insertRow(line)
            for place, cell in enumerate(cells):
                self.put(line, place, cell)

    def put(self, line: int, place: int, content: str) -> QTableWidgetItem:
        item = QTableWidgetItem(" ".join(content[:_LONGEST].splitlines()))
        item.setToolTip(plain_tip(content[:_LONGEST_TIP]))
        self.setItem(line, place, item)
        return item
