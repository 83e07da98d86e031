"""Look through a collection."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QPushButton, QSplitter, QStackedLayout

from sketchstudio.arrays import Ints
from sketchstudio.collection import Collection, Query
from sketchstudio.collection.query import ORDERS
from sketchstudio.gui.browse.categories import EVERYTHING, CategoryList
from sketchstudio.gui.browse.filters import Filters
from sketchstudio.gui.browse.map import MapPanel
from sketchstudio.gui.dialogs import ask_text
from sketchstudio.gui.widgets.controls import (
    Choice,
    Line,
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
from sketchstudio.gui.workspace import Workspace
from sketchstudio.progress import Progress
from sketchstudio.tasks.importing import starter_path
from sketchstudio.wording import count

_ZOOM_STEP = 16


class BrowseView(View):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._picked: Ints | None = None
        """Sketches sent here by another view, which stand in for the whole collection."""
        self._shown: Query | None = None
        self.categories = CategoryList(workspace)
        self.categories.setFixedWidth(200)
        self.grid = SketchGrid(workspace, "Sketches")
        self.map = MapPanel(workspace)
        self.map.hide()
        self.filters = Filters(workspace, self)
        self.search = TextField("Search names, labels, tags and notes", "magnify", "Search")
        self.order = Choice("Sort by", {name: name.capitalize() for name in ORDERS}, self._search)
        self._descending = tool("Reverse the order", "swap-vertical", self._search, checkable=True)
        self._filter = button(
            "Filter", lambda: self.filters.open_below(self._filter), "filter-variant"
        )
        self.show_map = tool(
            "Show the map", "scatter-plot-outline", self._toggle_map, checkable=True
        )
        self.zoom = slider("Thumbnail size", 3, 15)
        self.zoom.setFixedWidth(110)
        self.total, self._picked_title = Line(role="muted"), Line()
        self._pages = self._lay_out()

        self._typing = QTimer(self, singleShot=True, interval=150)
        self._typing.timeout.connect(self._search)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.filters.changed.connect(self._search)
        self.categories.chosen.connect(self._drop_picked)
        self.zoom.valueChanged.connect(self._zoom)
        self.zoom.setValue(int(str(workspace.settings.value("zoom", 6))))
        self.grid.zoom_requested.connect(lambda step: self.zoom.setValue(self.zoom.value() + step))

    def reset(self) -> None:
        self._picked = self._shown = None
        self._picked_bar.hide()
        self._pages.setCurrentIndex(1)
        self._clear_conditions()

    def refresh(self) -> None:
        overview, collection = self.workspace.overview, self.workspace.collection
        self._starter_bar.setVisible(bool(collection and collection.path == starter_path()))
        page = int(bool(overview.sketches or overview.categories))
        if page != self._pages.currentIndex():
            self._pages.setCurrentIndex(page)
            self.take_focus()
        self.categories.refresh()
        self._search()

    def take_focus(self) -> None:
        self.grid.setFocus()

    def show_sketches(self, ids: Ints, title: str) -> None:
        self._clear_conditions()
        self._picked, self._shown = ids, None
        self._picked_title.setText(title)
        self._picked_bar.show()
        self.categories.table.clearSelection()
        self._search()
        self.grid.setFocus()

    def search_by_words(self) -> None:
        prompt = "Describe what to look for, such as “open book” or “bear standing up”."
        if siglip_is_ready(self, self.workspace, self.search_by_words) and (
            words := ask_text(self, "Search by words", prompt, self.search.text())
        ):
            self.workspace.finder.browse_words(words, self.categories.group.label)

    def _lay_out(self) -> QStackedLayout:
        def command(title: str, name: str, *, primary: bool = False) -> QPushButton:
            return button(
                title, lambda: self.workspace.command_requested.emit(name), primary=primary
            )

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
        close = tool("Back to all sketches", "close", lambda: self.categories.choose(EVERYTHING))
        self._picked_bar = panel(row((self._picked_title, 1), close, margin=6), "note")
        self._picked_bar.hide()
        self._split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._split.addWidget(self.map)
        self._split.addWidget(self.grid)
        middle = column(
            tools,
            self._starter_bar,
            self._picked_bar,
            (self._split, 1),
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
        if self._picked is not None:
            self._picked = self._shown = None
            self._picked_bar.hide()
        self._search()

    def _search(self) -> None:
        conditions, group, picked = self.filters.conditions, self.categories.group, self._picked
        self._filter.setText("Filter (on)" if conditions else "Filter")
        query = Query(group.label, self.search.text().strip() or None, **conditions)
        query = replace(
            query,
            states=query.states + group.states,
            order=self.order.value,
            descending=self._descending.isChecked(),
        )

        def find(collection: Collection, _: Progress) -> Ints:
            ids = collection.ids(query)
            if picked is None:
                return ids
            own_order = query.order == Query.order and not query.descending
            return picked[np.isin(picked, ids)] if own_order else ids[np.isin(ids, picked)]

        self.workspace.ask("browse", find, lambda ids: self._show(query, ids))

    def _show(self, query: Query, ids: Ints) -> None:
        self.grid.hint = "No sketch matches. Clear the search or the filter to see more."
        if not (query.text or self.filters.conditions):
            self.grid.hint = "There are no sketches here."
        self.grid.show_ids(ids, keep_place=query == self._shown)
        if self._shown not in (None, query) and len(self.workspace.selection):
            # Keys must not act on sketches that the user has just put out of sight.
            self.workspace.select(ids[self.workspace.is_selected(ids)])
        self._shown = query
        self.map.scatter.light(ids)
        self.total.setText(count(len(ids), "sketch"))

    def _zoom(self, notch: int) -> None:
        self.grid.set_tile(notch * _ZOOM_STEP + 8)
        self.workspace.settings.setValue("zoom", notch)

    def _toggle_map(self) -> None:
        self.map.setVisible(self.show_map.isChecked())
        self.categories.show_colours(self.show_map.isChecked())
        self._split.setSizes([7000, 3000])
