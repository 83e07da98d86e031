"""Look through a collection."""

from functools import partial

from PySide6.QtWidgets import QWidget

from sketchstudio.arrays import Ints
from sketchstudio.collection import Search
from sketchstudio.errors import StudioError
from sketchstudio.gui.browse.categories import CategoryList
from sketchstudio.gui.browse.map import MapPanel
from sketchstudio.gui.browse.sketches import SketchList
from sketchstudio.gui.commands import Command
from sketchstudio.gui.fields.managing import add_field
from sketchstudio.gui.inspector.presence import MapShown
from sketchstudio.gui.widgets.controls import text, tool
from sketchstudio.gui.widgets.dialogs import ask_text
from sketchstudio.gui.widgets.feature_choice import siglip_is_ready
from sketchstudio.gui.widgets.layouts import column, panel, row
from sketchstudio.gui.widgets.panes import with_side
from sketchstudio.gui.widgets.result_pages import Message, Offer, ResultPages
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.gui.widgets.timing import delayed
from sketchstudio.gui.widgets.view import MARGIN, View, command_button
from sketchstudio.session import NO_IDS, Scope, Session
from sketchstudio.session.commands import restore_removed
from sketchstudio.session.finder import Finder
from sketchstudio.tasks.workspace import starter_path

_EMPTY = Message(
    "This collection is empty",
    "Add SVGs, pictures, tables or Quick, Draw! files, or draw your own.",
    [
        Offer("Add a folder…", "add-folder"),
        Offer("Add files…", "add-files", primary=False),
        Offer("Draw", "view-draw", primary=False),
    ],
)
_WAITING = Message(
    "Reading the sketches…", "They appear here as they are read. The status bar has the progress."
)


class BrowseView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._ids_job = session.job_slot(self)
        self._shown: Scope | None = None
        self._searched: Search | None = None
        self._select_next = False
        self.categories = CategoryList(session)
        self.categories.setMinimumWidth(140)
        self.sketches = SketchList(session)
        self.grid = self.sketches.grid
        self.map = MapPanel(session)
        self.search = TextField("Search", "magnify")
        self.search.setMinimumWidth(130)
        self.search.setToolTip("Search names, labels, tags, notes and your own text fields")
        self.map.legend_changed.connect(lambda: self.categories.show_colours(self.map.legend))
        self.show_map = tool(
            "Show the map", "scatter-plot-outline", self._toggle_map, checkable=True
        )
        self._pages = ResultPages(session, "image-multiple-outline", self._lay_out())
        self.setLayout(column(self._pages))

        self._typing = delayed(self, 200, self._search)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.search.entered.connect(self._search)
        session.scope_changed.connect(self._follow_scope)
        session.browse_requested.connect(self._present)

    def commands(self) -> list[Command]:
        categories, zoom, session = self.categories, self.sketches.step_zoom, self.session
        here = partial(Command, view="browse")
        on_chosen = partial(here, "collection", enabled=categories.has_chosen)
        restore = partial(restore_removed, session)
        return [
            here("collection", "restore", "Restore removed sketches", restore),
            Command("collection", "add-field", "Add a field…", partial(add_field, self, session)),
            here("collection", "add-category", "Add a category…", categories.add),
            on_chosen("rename-category", "Rename the category…", categories.rename, "F2"),
            on_chosen("merge-categories", "Merge categories…", categories.merge),
            on_chosen("delete-category", "Delete the category", categories.delete),
            Command("analyse", "words", "Search by words…", self.search_by_words, "Ctrl+Shift+F"),
            here("layout", "search", "Search", self.search.setFocus, "Ctrl+F"),
            here("layout", "table", "Table or grid", self.sketches.as_table.toggle, "Ctrl+G"),
            here("layout", "map", "Map", self.show_map.toggle, "Ctrl+M"),
            Command("layout", "zoom-in", "Larger thumbnails", partial(zoom, 1), "Ctrl++ Ctrl+="),
            Command("layout", "zoom-out", "Smaller thumbnails", partial(zoom, -1), "Ctrl+-"),
        ]

    def reset(self) -> None:
        self._shown = None
        self._pages.show_result()
        self.search.clear()

    def refresh(self) -> None:
        overview, collection = self.session.overview, self.session.collection
        self._starter_bar.setVisible(bool(collection and collection.path == starter_path()))
        was_filled = self._pages.shows_result
        if overview.sketches or overview.categories:
            self._pages.show_result()
        else:
            self._pages.say(*(_WAITING if self.session.jobs.has_long_jobs else _EMPTY))
        if self._pages.shows_result != was_filled:
            self.take_focus()
        self.categories.refresh()
        self._find()

    def take_focus(self) -> None:
        (self.sketches.shown if self._pages.shows_result else self).setFocus()

    def search_by_words(self) -> None:
        prompt = "Describe what to look for, such as “open book” or “bear standing up”."
        if siglip_is_ready(self, self.session, self.search_by_words) and (
            words := ask_text(self, "Search by words", prompt, self.search.text())
        ):
            self.search.clear()
            self._search()
            self.session.shared(Finder).browse_words(words)

    def _lay_out(self) -> QWidget:
        command = partial(command_button, self.session)
        words = tool("Search by words, with SigLIP 2", "text-search", self.search_by_words)
        tools = row((self.search, 1), words, self.sketches.controls, self.show_map, spacing=2)
        starter = text("A program made up the starter's sketches, ages and ratings.", wrap=True)
        offers = (
            command("Get TU-Berlin", "get-tu-berlin"),
            command("Open a table or zip…", "open-files"),
            command("Open your drawings…", "open-folder", primary=True),
        )
        self._starter_bar = panel(row((starter, 1), *offers, margin=8), "note")
        middle = panel(column(tools, self._starter_bar, (self.map.beside(self.sketches), 1)))
        filled = row(with_side("categories", self.categories, middle, self.categories, 200))
        filled.setContentsMargins(MARGIN, 8, MARGIN, 8)
        return panel(filled)

    def _present(self, select: bool) -> None:
        self._select_next = select
        self.take_focus()

    def _search(self) -> None:
        self._typing.stop()
        words, scope = self.search.text().strip(), self.session.scope
        old, self._searched = self._searched, Search(words) if words else None
        self.session.set_scope(scope.replacing(old, self._searched))

    def _follow_scope(self, scope: Scope) -> None:
        self._select_next = False
        searched = next((each for each in scope.conditions if isinstance(each, Search)), None)
        if searched != self._searched:
            self._searched = searched
            self.search.setText(searched.text if searched else "")
        if self.isVisible():
            self.categories.refresh(recount=False)
            self._find()
        else:  # or its old sketches could be selected while the new ones are found
            self.sketches.show_ids(NO_IDS, "", keep_place=False)
            self._shown = None
            self.invalidate()

    def _find(self) -> None:
        scope = self.session.scope
        self._ids_job.read(
            lambda collection, _: scope.ids(collection),
            partial(self._show, scope),
            on_error=self._fail,
        )

    def _show(self, scope: Scope, ids: Ints) -> None:
        hint = "There are no sketches here."
        if scope.conditions:
            hint = "No sketch matches. Remove a filter to see more."
        self.sketches.show_ids(ids, hint, keep_place=scope == self._shown)
        if self._select_next and self.sketches.isVisible():
            self.sketches.shown.select_all()
        self._shown, self._select_next = scope, False

    def _fail(self, error: StudioError) -> None:
        self.sketches.show_ids(NO_IDS, f"A filter cannot be applied: {error}", keep_place=False)

    def _toggle_map(self) -> None:
        self.session.shared(MapShown).set(self.show_map.isChecked())
        self.map.setVisible(self.show_map.isChecked())
        self.categories.show_colours(self.map.legend)
