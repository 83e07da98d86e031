"""The list of categories, and adding, renaming, merging and deleting them."""

from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QObject, QSize, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QWidget

from sketchstudio.collection import Condition, Overview, Where
from sketchstudio.collection.rows import clean_name
from sketchstudio.figures.drawing.colours import COLOURS, series
from sketchstudio.gui.widgets.controls import menu_tool
from sketchstudio.gui.widgets.dialogs import ask_text
from sketchstudio.gui.widgets.layouts import column, row
from sketchstudio.gui.widgets.table import Column, Row, Table
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.session import Session
from sketchstudio.wording import some_of


class Group(NamedTuple):
    """A category or, with no label, the unlabelled sketches or all of them."""

    label: str | None
    is_all: bool = False


EVERYTHING, UNLABELLED = Group(None, is_all=True), Group(None)


class CategoryList(QWidget):
    """The chosen rows are the scope's condition on the label. Counts are within its others."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._count_job = session, session.job_slot(self)
        self._counted_within: tuple[Condition, ...] = ()
        self._counts: Overview | None = None
        self._shades: Mapping[str, int] = {}
        self._showing = False
        self.search = TextField("Find a category", "magnify", "Categories")
        self.search.textChanged.connect(self._list)
        self.search.returnPressed.connect(self._choose_first)
        self.table = Table(
            "Categories", [Column("Category", wide=True), Column("", "{:,}".format)], many=True
        )
        self.table.horizontalHeader().hide()
        self.table.setIconSize(QSize(10, 10))
        self.table.installEventFilter(self)
        self.table.selectionModel().selectionChanged.connect(self._take_selection)
        actions = {
            "Add a category…": self.add,
            "Rename…": self.rename,
            "Merge into…": self.merge,
            "Delete, keeping its sketches": self.delete,
        }
        more = menu_tool("Edit categories", "dots-vertical", actions)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.table.addActions(more.menu().actions())
        self._on_chosen = more.menu().actions()[1:]
        self.setLayout(column(row((self.search, 1), more, spacing=2), self.table))

    @property
    def _condition(self) -> Where | None:
        return self._session.scope.condition_on("label", "=")

    @property
    def _chosen(self) -> list[Group]:
        return [Group(each) for each in self._condition.values] if self._condition else [EVERYTHING]

    def has_chosen(self) -> bool:
        return any(group.label for group in self._chosen)

    def refresh(self, *, recount: bool = True) -> None:
        others = self._session.scope.replacing(self._condition, None).conditions
        if recount or others != self._counted_within:
            self._counted_within = others
            self._count_job.cancel()
            if others:
                self._count_job.read(
                    lambda c, _: c.overview(others), self._counted, on_error=lambda _: None
                )
            else:
                self._counts = None
        self._list()

    def show_colours(self, shades: Mapping[str, int]) -> None:
        """Serve as the map's legend, with each category's place in the series of colours."""
        if shades != self._shades:
            self._shades = shades
            self._list()

    def choose(self, *groups: Group) -> None:
        labels = [group.label for group in groups if not group.is_all]
        everything = not labels or (EVERYTHING in groups and self._condition is not None)
        new = None if everything else Where("label", "=", *labels)
        self._session.set_scope(self._session.scope.replacing(self._condition, new))
        self._show_chosen()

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
            self._session.edit(
                lambda collection: collection.edit.delete_categories(names),
                lambda _: self._follow(dict.fromkeys(names, EVERYTHING)),
            )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Letters jump to a category here, and are not shortcuts for the selected sketches."""
        plain = isinstance(event, QKeyEvent) and event.text() and not event.modifiers().value
        if plain and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return False

    def _counted(self, counts: Overview) -> None:
        self._counts = counts
        self._list()

    def _list(self) -> None:
        overview, wanted = self._session.overview, self.search.text().strip().casefold()
        counts = self._counts or overview
        rows = [Row(EVERYTHING, ("All sketches", counts.sketches))]
        if overview.unlabelled or UNLABELLED in self._chosen:
            grey = COLOURS.muted if self._shades else None
            rows.append(Row(UNLABELLED, ("Unlabelled", counts.unlabelled), grey))
        swatches = {name: series(shade) for name, shade in self._shades.items()}
        named = [
            Row(Group(name), (name, counts.categories.get(name, 0)), swatches.get(name))
            for name in overview.categories
            if wanted in name.casefold()
        ]
        self._showing = True
        self.table.fill(named if wanted else rows + named)
        self._show_chosen()

    def _show_chosen(self) -> None:
        self._showing, chosen, model = True, set(self._chosen), self.table.model()
        for action in self._on_chosen:
            action.setEnabled(self.has_chosen())
        places = [place for place, each in enumerate(self.table.rows) if each.key in chosen]
        if len(chosen) == 1 and set(self.table.selected_keys) != chosen:
            self.table.show_key(*chosen)
        elif set(self.table.selected_keys) != chosen:
            selection = QItemSelection()
            for place in places:
                selection.select(model.index(place, 0), model.index(place, 1))
            flag = QItemSelectionModel.SelectionFlag.ClearAndSelect
            self.table.selectionModel().select(selection, flag)
        self._showing = False

    def _take_selection(self) -> None:
        if self._showing:
            return
        listed, hidden = {each.key for each in self.table.rows}, []
        if QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier:
            # So that Ctrl adds a category that was found by name to those found before.
            hidden = [group for group in self._chosen if group not in listed and not group.is_all]
        self.choose(*hidden, *self.table.selected_keys)

    def _rename(self, names: list[str], new: str | None) -> None:
        if new:
            renames = dict.fromkeys(names, new)
            self._session.edit(
                lambda collection: collection.edit.rename_categories(renames),
                lambda _: self._follow(dict.fromkeys(names, Group(clean_name(new)))),
            )

    def _follow(self, successors: Mapping[str, Group]) -> None:
        groups = [successors.get(group.label or "", group) for group in self._chosen]
        self.choose(*dict.fromkeys(group for group in groups if not group.is_all))

    def _selected_names(self) -> list[str]:
        names = [group.label for group in self.table.selected_keys if group.label]
        if not names:
            self._session.status_message.emit("Choose a category in Browse first")
        return names

    def _choose_first(self) -> None:
        if self.table.rows:
            self.choose(self.table.rows[0].key)
