"""Finding a command by typing, and the list of shortcuts."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.table import Column, Row, Table
from sketchstudio.gui.widgets.text_field import TextField

_COLUMNS = [Column("Command", wide=True), Column("Keys")]
_WITHIN_VIEWS = {
    "Thumbnails: move, or with Shift extend": "Arrows, Home, End",
    "Thumbnails: select all, or none": "Ctrl+A, Esc",
    "Thumbnails: replay": "Space",
    "Replay: play or pause, close": "Space, Esc",
    "Replay: the sketch before, the next": "Left, Right",
    "Replay: to the start, the end": "Home, End",
    "Figures: zoom in, out, or to the whole": "+, -, 0",
    "Figures: pan": "Arrows",
    "Review: accept": "Enter",
    "Review: go back, skip": "Page Up, Page Down",
    "Review, outside a grid: go back, skip": "Left, Right",
    "Labelling: take a suggestion": "1 to 5",
    "Labelling: turn down the crossed-out": "D",
    "Parts: use a part, or the eraser": "1 to 0, E",
    "Parts: the stroke before, the next": "Up, Down",
    "Parts: add, rename, cut a stroke": "A, R, C",
    "Any label: complete it": "Tab",
    "Rating: answer, stop": "0 to 9, Esc",
    "Merging: keep ours, take theirs": "1, 2",
    "Audit: accept, dismiss, dismiss the page": "A, D, Shift+D",
    "Audit: merge two categories": "M",
}


class Palette(Dialog):
    def __init__(self, parent: QWidget, actions: list[QAction]) -> None:
        self._actions = actions
        self.search = TextField("Type a command", "magnify")
        self.table = Table("Commands", _COLUMNS)
        self.table.horizontalHeader().hide()
        self.table.setMinimumSize(480, 320)
        super().__init__(parent, "Commands", self.search, self.table, action="Run")
        self.search.textChanged.connect(self._filter)
        self.search.installEventFilter(self)
        self.table.doubleClicked.connect(self.accept)
        self._filter("")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            return QApplication.sendEvent(self.table, event)
        return False

    def _filter(self, typed: str) -> None:
        words = typed.casefold().split()
        matches = [
            each for each in self._actions if all(word in each.text().casefold() for word in words)
        ]
        self.table.fill([_row(action) for action in matches])
        self.table.selectRow(0)
        self.allow(bool(matches))


def show_palette(window: QWidget, actions: Mapping[str, QAction]) -> None:
    palette = Palette(window, [action for action in actions.values() if action.isEnabled()])
    if palette.ask():
        for action in palette.table.selected_keys:
            action.trigger()


def show_shortcuts(window: QWidget, actions: Mapping[str, QAction]) -> None:
    table = Table("Shortcuts", _COLUMNS)
    rows = [_row(action) for action in actions.values() if action.shortcuts()]
    table.fill(rows + [Row(what, (what, keys)) for what, keys in _WITHIN_VIEWS.items()])
    table.setMinimumSize(520, 480)
    Dialog(window, "Keyboard shortcuts", (table, 1)).present()


def _row(action: QAction) -> Row:
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    return Row(action, (action.text().replace("&&", "&"), keys))
