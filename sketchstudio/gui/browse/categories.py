"""The list of categories, and adding, renaming, merging and deleting them."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from sketchstudio.collection.rows import clean_name
from sketchstudio.gui.dialogs import ask_text
from sketchstudio.gui.theme import COLOURS, series
from sketchstudio.gui.widgets.controls import TextField, column, menu_tool, row
from sketchstudio.gui.widgets.table import Column, Row, Table
from sketchstudio.session import Session
from sketchstudio.wording import some_of


class Group(NamedTuple):
    """A category, or with no label, all sketches or those in a state."""

    label: str | None = None
    states: tuple[str, ...] = ()


EVERYTHING = Group()
UNLABELLED = Group(states=("unlabelled",))


class CategoryList(QWidget):
    chosen = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.group = EVERYTHING
        self._coloured = False
        self.search = TextField("Find a category", "magnify", "Categories")
        self.search.textChanged.connect(self.refresh)
        self.search.returnPressed.connect(self._choose_first)
        self.table = Table(
            "Categories", [Column("Category", wide=True), Column("", "{:,}".format)], many=True
        )
        self.table.horizontalHeader().hide()
        self.table.setIconSize(QSize(10, 10))
        self.table.installEventFilter(self)
        self.table.chosen.connect(self.choose)
        actions = {
            "Add a category…": self.add,
            "Rename…": self.rename,
            "Merge into…": self.merge,
            "Delete, keeping its sketches": self.delete,
        }
        more = menu_tool("Edit categories", "dots-vertical", actions)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.table.addActions(more.menu().actions())
        self.setLayout(column(row((self.search, 1), more, spacing=2), self.table))

    def refresh(self) -> None:
        overview, wanted = self._session.overview, self.search.text().strip().casefold()
        if self.group.label not in (None, *overview.categories):
            self.group = EVERYTHING
        rows = [Row(EVERYTHING, ("All sketches", overview.sketches))]
        if overview.unlabelled or self.group == UNLABELLED:
            grey = COLOURS.muted if self._coloured else None
            rows.append(Row(UNLABELLED, ("Unlabelled", overview.unlabelled), grey))
        named = [
            Row(Group(name), (name, n), series(place) if self._coloured else None)
            for place, (name, n) in enumerate(overview.categories.items())
            if wanted in name.casefold()
        ]
        self.table.fill(named if wanted else rows + named)
        if not self.table.selected_keys:
            self.table.show_key(self.group)

    def show_colours(self, shown: bool) -> None:
        """Serve as the map's legend."""
        self._coloured = shown
        self.refresh()

    def choose(self, group: Group) -> None:
        self.group = group
        if group not in self.table.selected_keys:
            self.table.show_key(group)
        self.chosen.emit()

    def add(self) -> None:
        if name := ask_text(self, "Add a category", "Name of the new category"):
            self._session.edit(lambda collection: collection.edit.add_category(name))

    def rename(self) -> None:
        if names := self._selected_names():
            prompt = f"New name for “{names[0]}”. Another category's name merges the two."
            self._rename(names[:1], ask_text(self, "Rename", prompt, names[0]))

    def merge(self) -> None:
        if names := self._selected_names():
            prompt = f"Move every sketch of {some_of(names)} into this category:"
            choices = list(self._session.overview.categories)
            self._rename(names, ask_text(self, "Merge", prompt, categories=choices))

    def delete(self) -> None:
        if names := self._selected_names():
            self._session.edit(lambda collection: collection.edit.delete_categories(names))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Letters jump to a category here, and are not shortcuts for the selected sketches."""
        plain = isinstance(event, QKeyEvent) and event.text() and not event.modifiers().value
        if plain and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return False

    def _rename(self, names: list[str], new: str | None) -> None:
        def follow(_: None) -> None:
            self.group = Group(clean_name(new))

        if new:
            renames = dict.fromkeys(names, new)
            self._session.edit(
                lambda collection: collection.edit.rename_categories(renames), follow
            )

    def _selected_names(self) -> list[str]:
        names = [group.label for group in self.table.selected_keys if group.label]
        if not names:
            self._session.status_message.emit("Choose a category in Browse first")
        return names

    def _choose_first(self) -> None:
        if self.table.rows:
            self.choose(self.table.rows[0].key)
