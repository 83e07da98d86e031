"""Choose a category and see how people draw it."""

from dataclasses import replace
from functools import partial

from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.gui.commands import Command
from sketchstudio.gui.styles.detail import StyleDetail
from sketchstudio.gui.widgets.analysis_view import AnalysisView
from sketchstudio.gui.widgets.controls import button, tool
from sketchstudio.gui.widgets.layouts import column, panel, row
from sketchstudio.gui.widgets.panes import with_side
from sketchstudio.gui.widgets.result_pages import Offer, ResultPages, remove_filters
from sketchstudio.gui.widgets.table import Column, Row, Table
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.gui.widgets.timing import delayed
from sketchstudio.gui.widgets.vector_choice import VectorChoice
from sketchstudio.gui.widgets.view import MARGIN
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.tasks import styles
from sketchstudio.tasks.styles import ASPECTS, CategoryStyles, StyleSummary
from sketchstudio.wording import count

_COLUMNS = [Column("Category", wide=True), Column("Styles"), Column("Distinct", "{:.2f}".format)]
_ABOUT = "How distinct a category's styles are is their silhouette, which is at most 1."
_ASPECTS = {
    None: "By kind, or else by pose",
    ASPECTS["kind"]: "By kind",
    ASPECTS["pose"]: "By pose",
    ASPECTS["drawing"]: "By how it was drawn",
}


class StylesView(AnalysisView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._summaries_job = session.job_slot(self)
        self.category: str | None = None
        self.summaries: dict[str, StyleSummary | None] = {}
        """For each category in the scope."""
        self.features = VectorChoice(session, self._change_features, _ASPECTS)
        self.features.setMaximumWidth(400)
        self.features.setToolTip("What the styles differ in")
        self.all = button("Cluster all", self.cluster_all, "play", primary=True)
        self.search = TextField("Find a category", "magnify", "Categories")
        self.overview = Table("Styles by category", _COLUMNS)
        self.overview.setToolTip(_ABOUT)
        self.detail = StyleDetail(session)
        self.pages = ResultPages(session, "shape-outline", self.detail)
        export = tool(
            "Export the overview", "export-variant", partial(self.overview.export, session)
        )
        search = row((self.search, 1), export, spacing=2)
        side = panel(column(self.features, search, (self.overview, 1), self.all))
        side.setMinimumWidth(200)
        self.setLayout(row(with_side("styles", side, self.pages, side, 270), margin=MARGIN))

        self._relist = delayed(self, 250, self._list)
        self.search.textChanged.connect(self._list)
        self.search.returnPressed.connect(lambda: self.overview.selectRow(0))
        self.overview.chosen.connect(self.choose)
        self.detail.k_chosen.connect(self._override_k)
        session.styles_requested.connect(self.choose)

    def commands(self) -> list[Command]:
        title = "Cluster all categories"
        return [Command("analyse", "cluster-all", title, self.all.click, view="styles")]

    def reset(self) -> None:
        self.category, self.summaries, self.detail.found = None, {}, None
        self.pages.say()

    def refresh(self) -> None:
        features, where = self.features.value, self.session.scope.conditions
        self._summaries_job.read(
            lambda c, _: styles.style_summaries(c, features, where), self._summarise
        )

    def take_focus(self) -> None:
        self.overview.setFocus()

    def choose(self, category: str) -> None:
        self.category = category
        self.overview.show_key(category)
        self._cluster()

    def cluster_all(self) -> None:
        features, where = self.features.value, self.session.scope.conditions

        def work(collection: Collection, progress: Progress) -> None:
            for found in styles.all_styles(collection, features, progress, where=where):
                progress.publish(found)

        def note(found: CategoryStyles) -> None:
            if (features, where) == (self.features.value, self.session.scope.conditions):
                self._note(found)

        def ended() -> None:
            self.all.setEnabled(True)
            self.session.refresh()

        self.all.setEnabled(False)
        self.session.start("Finding styles", work, on_partial=note, on_end=ended)

    def _cluster(self) -> None:
        category, features, shown = self.category, self.features.value, self.detail.found
        where = self.session.scope.conditions
        if category is None:
            return
        is_alike = shown and shown.category == category and features in (None, shown.features)
        if not (is_alike and self.pages.shows_result):
            self.pages.say(category, "Clustering…")

        def work(collection: Collection, progress: Progress) -> tuple[CategoryStyles, bool]:
            before = collection.revision()
            found = styles.category_styles(collection, category, features, progress, where=where)
            return found, collection.revision() != before

        def show(outcome: tuple[CategoryStyles, bool]) -> None:
            found, field_changed = outcome
            self._show(found)
            if field_changed:
                self.session.refresh()

        def fail(error: StudioError) -> None:
            self.pages.say(category, str(error))

        self.pages.run("Clustering", work, show, retry=self._cluster, on_error=fail)

    def _override_k(self, k: int) -> None:
        if found := self.detail.found:
            self.pages.cancel()
            chosen = replace(found, k=k, k_is_chosen=True)
            self._show(chosen)
            self.session.store(lambda collection: styles.save_styles(collection, chosen))

    def _change_features(self) -> None:
        self.pages.cancel()
        self.summaries = dict.fromkeys(self.summaries)
        self.refresh()

    def _show(self, found: CategoryStyles) -> None:
        self.detail.show_styles(found)
        self.pages.show_result()
        self._note(found)

    def _note(self, found: CategoryStyles) -> None:
        self.summaries[found.category] = found.summary
        if not self._relist.isActive():
            self._relist.start()

    def _summarise(self, summaries: dict[str, StyleSummary | None]) -> None:
        self.summaries = summaries
        self.all.setVisible(bool(summaries))
        self._list()
        if summaries:
            self.choose(self.category if self.category in summaries else next(iter(summaries)))
            return
        self.pages.cancel()
        if self.session.overview.categories and self.session.scope.conditions:
            self.pages.say("No labelled sketches in the scope", "", [remove_filters(self.session)])
        else:
            label = Offer("Label some sketches", "queue")
            self.pages.say("No categories yet", "Styles are found within a category.", [label])

    def _list(self) -> None:
        wanted = self.search.text().strip().casefold()
        rows = [
            Row(name, (name, *_cells(summary)))
            for name, summary in self.summaries.items()
            if wanted in name.casefold()
        ]
        current = sum(1 for each in self.summaries.values() if each and not each.stale)
        # Ranking a few would only shuffle the list under the pointer.
        if 2 * current > len(self.summaries) or not self.all.isEnabled():
            rows.sort(key=lambda each: -(each.values[2] or 0))
        self.overview.fill(rows)
        if not self.overview.selected_keys:
            self.overview.show_key(self.category)


def _cells(summary: StyleSummary | None) -> tuple[str | None, float | None]:
    if summary is None or summary.stale:
        return ("stale" if summary else None), None
    return count(summary.k, summary.noun), summary.silhouette
