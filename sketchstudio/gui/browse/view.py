"""Look through a collection."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtWidgets import QPushButton, QStackedLayout

from sketchstudio.arrays import Ints
from sketchstudio.collection import Condition, Query
from sketchstudio.collection.query import ORDERS
from sketchstudio.gui.browse.categories import EVERYTHING, CategoryList
from sketchstudio.gui.browse.filters import Filters
from sketchstudio.gui.browse.map import MapPanel
from sketchstudio.gui.commands import Command
from sketchstudio.gui.dialogs import ask_text
from sketchstudio.gui.settings import save_setting, setting
from sketchstudio.gui.widgets.controls import (
    Choice,
    ElidedLabel,
    TextField,
    button,
    column,
    panel,
    row,
    slider,
    text,
    tool,
)
from sketchstudio.gui.widgets.feature_choice import siglip_is_ready
from sketchstudio.gui.widgets.grid import SketchGrid
from sketchstudio.gui.widgets.view import MARGIN, EmptyState, View
from sketchstudio.session import Scope, Session
from sketchstudio.session.commands import restore_removed
from sketchstudio.session.finder import Finder
from sketchstudio.tasks.homes import starter_path
from sketchstudio.wording import count

_ZOOM_STEP = 16
_ORDERS = {field: name.capitalize() for name, field in ORDERS.items()}


class BrowseView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._ids_job = session.job_slot(self)
        self._own: tuple[Condition, ...] = ()
        """The part of the scope that this view's controls set."""
        self._shown: Scope | None = None
        self._select_next = False
        self.categories = CategoryList(session)
        self.categories.setFixedWidth(200)
        self.grid = SketchGrid(session, "Sketches")
        self.map = MapPanel(session)
        self.filters = Filters(session, self)
        self.search = TextField("Search names, labels, tags and notes", "magnify", "Search")
        self.order = Choice("Sort by", _ORDERS, self._search)
        self._descending = tool("Reverse the order", "swap-vertical", self._search, checkable=True)
        self._filter = button(
            "Filter", lambda: self.filters.open_below(self._filter), "filter-variant"
        )
        self.show_map = tool(
            "Show the map", "scatter-plot-outline", self._toggle_map, checkable=True
        )
        self.zoom = slider("Thumbnail size", 3, 15)
        self.zoom.setFixedWidth(110)
        self.total, self._picked_title = ElidedLabel(role="muted"), ElidedLabel()
        self._pages = self._lay_out()

        self._typing = QTimer(self, singleShot=True, interval=150)
        self._typing.timeout.connect(self._search)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.filters.changed.connect(self._search)
        self.categories.chosen.connect(self._search)
        self.zoom.valueChanged.connect(self._zoom)
        self.zoom.setValue(setting("zoom", 6))
        session.scope_changed.connect(self._follow_scope)
        session.browse_requested.connect(self._present)
        self.grid.zoom_requested.connect(lambda step: self.zoom.setValue(self.zoom.value() + step))

    def commands(self) -> list[Command]:
        categories, zoom = self.categories, self.grid.zoom_requested.emit
        here = partial(Command, view="browse")
        return [
            here(
                "collection",
                "restore",
                "Restore removed sketches",
                partial(restore_removed, self.session),
            ),
            here("collection", "add-category", "Add a category…", categories.add),
            here("collection", "rename-category", "Rename the category…", categories.rename, "F2"),
            here("collection", "merge-categories", "Merge categories…", categories.merge),
            here("collection", "delete-category", "Delete the category", categories.delete),
            Command("analyse", "words", "Search by words…", self.search_by_words, "Ctrl+Shift+F"),
            here("layout", "search", "Search", self.search.setFocus, "Ctrl+F"),
            here("layout", "map", "Map", self.show_map.toggle, "Ctrl+M"),
            Command("layout", "zoom-in", "Larger thumbnails", partial(zoom, 1), "Ctrl++ Ctrl+="),
            Command("layout", "zoom-out", "Smaller thumbnails", partial(zoom, -1), "Ctrl+-"),
        ]

    def reset(self) -> None:
        self._own, self._shown = (), None
        self._pages.setCurrentIndex(1)
        self._clear_conditions()

    def refresh(self) -> None:
        overview, collection = self.session.overview, self.session.collection
        self._starter_bar.setVisible(bool(collection and collection.path == starter_path()))
        page = int(bool(overview.sketches or overview.categories))
        if page != self._pages.currentIndex():
            self._pages.setCurrentIndex(page)
            self.take_focus()
        self.categories.refresh()
        self._search()
        self._find()

    def take_focus(self) -> None:
        self.grid.setFocus()

    def search_by_words(self) -> None:
        prompt = "Describe what to look for, such as “open book” or “bear standing up”."
        if siglip_is_ready(self, self.session, self.search_by_words) and (
            words := ask_text(self, "Search by words", prompt, self.search.text())
        ):
            self.session.shared(Finder).browse_words(words, self.categories.group.label)

    def _lay_out(self) -> QStackedLayout:
        def command(title: str, name: str, *, primary: bool = False) -> QPushButton:
            return button(title, lambda: self.session.command_requested.emit(name), primary=primary)

        words = tool("Search by words, with SigLIP 2", "text-search", self.search_by_words)
        tools = row(
            (self.search, 1),
            words,
            self._filter,
            self.order,
            self._descending,
            self.show_map,
            spacing=4,
        )
        starter = text("A program drew these synthetic starter sketches.", wrap=True)
        offers = (
            command("Open a folder…", "open-folder"),
            command("Get TU-Berlin", "get-tu-berlin", primary=True),
        )
        self._starter_bar = panel(row((starter, 1), *offers, margin=8), "note")
        close = tool("Remove this filter", "close", self._drop_picked)
        self._picked_bar = panel(row((self._picked_title, 1), close, margin=6), "note")
        self._picked_bar.hide()
        middle = column(
            tools,
            self._starter_bar,
            self._picked_bar,
            (self.map.beside(self.grid), 1),
            row((self.total, 1), self.zoom),
        )
        empty = EmptyState(
            "image-multiple-outline",
            "This collection is empty",
            "Add SVGs, pictures or Quick, Draw! files, a folder a category, or draw your own.",
            command("Add a folder…", "add-folder", primary=True),
            command("Add files…", "add-files"),
            command("Draw", "view-draw"),
        )
        pages = QStackedLayout(self)
        pages.addWidget(empty)
        pages.addWidget(panel(row(self.categories, (middle, 1), margin=MARGIN, spacing=12)))
        return pages

    def _clear_conditions(self) -> None:
        self.categories.group = EVERYTHING
        self.order.show_value(None)
        self._descending.setChecked(False)
        self.search.clear()
        self.filters.clear()

    def _drop_picked(self) -> None:
        scope = self.session.scope
        self.session.set_scope(scope.replacing(scope.picked, None))

    def _present(self, select: bool) -> None:
        self._select_next = select
        self.grid.setFocus()

    def _follow_scope(self, scope: Scope) -> None:
        self._select_next = False
        self._picked_bar.setVisible(scope.picked is not None)
        self._picked_title.setText(scope.picked.title if scope.picked else "")
        self.order.show_value(scope.order)
        with QSignalBlocker(self._descending):
            self._descending.setChecked(scope.descending)
        self._find()

    def _search(self) -> None:
        conditions, group = self.filters.conditions, self.categories.group
        self._filter.setText("Filter (on)" if conditions else "Filter")
        query = Query(group.label, self.search.text().strip() or None, **conditions)
        query = replace(query, states=query.states + group.states)
        old, self._own, scope = self._own, tuple(query), self.session.scope
        if old != self._own:
            others = [each for each in scope.conditions if each not in old]
            scope = replace(scope, conditions=(*others, *self._own))
        self.session.set_scope(
            replace(scope, order=self.order.value, descending=self._descending.isChecked())
        )

    def _find(self) -> None:
        scope = self.session.scope
        self._ids_job.read(lambda c, _: scope.ids(c), lambda ids: self._show(scope, ids))

    def _show(self, scope: Scope, ids: Ints) -> None:
        self.grid.hint = "There are no sketches here."
        if self.search.text() or self.filters.conditions or scope.picked:
            self.grid.hint = "No sketch matches. Clear the search or a filter to see more."
        self.grid.captions = scope.captions
        self.grid.show_ids(ids, keep_place=scope == self._shown)
        if self._select_next and self.isVisible():
            self.grid.select_all()
        self._shown, self._select_next = scope, False
        self.total.setText(count(len(ids), "sketch"))

    def _zoom(self, notch: int) -> None:
        self.grid.set_tile(notch * _ZOOM_STEP + 8)
        save_setting("zoom", notch)

    def _toggle_map(self) -> None:
        self.map.setVisible(self.show_map.isChecked())
        self.categories.show_colours(self.show_map.isChecked())
