"""The categories that the model knows, and one of them to try drawing."""

import random
from collections.abc import Sequence

from PySide6.QtCore import QSortFilterProxyModel, QStringListModel, Qt, Signal
from PySide6.QtWidgets import QFrame, QListView, QWidget

from sketchstudio.gui.widgets.controls import ElidedLabel, button, text, tool
from sketchstudio.gui.widgets.layouts import column, row
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.wording import count


class CategoryPopup(QFrame):
    """A pop-up to search and pick from."""

    picked = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.resize(280, 420)
        self._names = QStringListModel(self)
        self._matches = QSortFilterProxyModel(self)
        self._matches.setSourceModel(self._names)
        self._matches.setFilterCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.search = TextField("Search the categories", "magnify")
        self.list = QListView()
        self.list.setAccessibleName("Categories that the model knows")
        self.list.setModel(self._matches)
        self.list.setUniformItemSizes(True)
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        advice = text(
            "Pick one to try. Train a model in Models to teach it others.", "muted", wrap=True
        )
        self.setLayout(column(self.search, (self.list, 1), advice, margin=8))
        self.search.textChanged.connect(self._matches.setFilterFixedString)
        self.search.entered.connect(lambda: self._pick(0))
        for signal in (self.list.clicked, self.list.activated):
            signal.connect(lambda index: self._pick(index.row()))

    def open_below(self, anchor: QWidget, names: Sequence[str]) -> None:
        self._names.setStringList(list(names))
        self.search.reset()
        self.move(anchor.mapToGlobal(anchor.rect().bottomLeft()))
        self.show()
        self.search.setFocus()

    def _pick(self, position: int) -> None:
        if position < self._matches.rowCount():
            self.hide()
            self.picked.emit(self._matches.index(position, 0).data())


class DrawingPrompt(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.category: str | None = None
        self._known: Sequence[str] = ()
        self._recognised: str | None = None
        self.message = ElidedLabel(role="heading")
        self.categories = CategoryPopup(self)
        self.categories.picked.connect(self._ask_for)
        self.lister = button("Categories", self._list, "format-list-bulleted")
        suggester = tool("Suggest a category to try", "dice-5-outline", self._suggest)
        self.setLayout(row(self.lister, suggester, (self.message, 1), spacing=4))
        self.offer(())

    def offer(self, categories: Sequence[str]) -> None:
        self._known = categories
        self.setEnabled(bool(categories))
        self.lister.setText(count(len(categories), "category") if categories else "Categories")
        if self.category not in categories:
            self._ask_for(None)

    def show_recognised(self, category: str | None) -> None:
        """The category that the model is sure of, if any."""
        self._recognised = category
        self._ask_for(self.category)

    def _list(self) -> None:
        self.categories.open_below(self.lister, self._known)

    def _suggest(self) -> None:
        others = [name for name in self._known if name != self.category]
        self._ask_for(random.choice(others))

    def _ask_for(self, category: str | None) -> None:
        self.category = category
        if category is None:
            self.message.setText("")
        elif category == self._recognised:
            self.message.setText(f"Recognised: {category}")
        else:
            self.message.setText(f"Try drawing: {category}")
