"""Groups of look-alike sketches to name, for a collection that has no labels to learn from."""

from PySide6.QtCore import Qt, Signal

from sketchstudio.gui.review.page_grid import MOST_ON_A_PAGE, PageGrid
from sketchstudio.gui.review.pages import TILE
from sketchstudio.gui.review.unlabelled import UnlabelledView
from sketchstudio.gui.widgets.category_field import CategoryField, as_label
from sketchstudio.gui.widgets.controls import ElidedLabel
from sketchstudio.gui.widgets.layouts import column, row
from sketchstudio.gui.widgets.result_pages import Message, Offer
from sketchstudio.session import Session
from sketchstudio.session.backlog import LiveBacklog
from sketchstudio.session.commands import label_sketches
from sketchstudio.session.queue import Queue, Turn
from sketchstudio.tasks.reviewing import clusters_to_name


class Clusters(UnlabelledView):
    """Each cluster has one page. Its other members are left to the suggestions that follow."""

    exhausted = Signal()

    def __init__(self, session: Session, backlog: LiveBacklog) -> None:
        super().__init__(session, backlog, Queue(self._deal, revisits=False))
        self._job = session.job_slot(self)
        self._clusters: list[list[int]] | None = None
        self._named: dict[int, set[int]] = {}
        """By a cluster's number, the sketches that were given its name."""
        self._crossed: dict[int, tuple[str, list[int]]] = {}
        """And that name with those that were crossed out, for when it is undone."""
        self.title = ElidedLabel(role="title")
        self.grid = PageGrid(
            session, "A cluster's most typical sketches", TILE + 14, crossing=True, captions=False
        )
        self.grid.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a name must never reach the shortcuts
        self.field = CategoryField("What are these?", lambda: session.overview.categories)
        self.field.button = self.accept_button
        self.field.setFixedWidth(240)
        self.field.entered.connect(self.accept)
        self.field.changed.connect(self._count)
        self.hint.setText("Click any that do not belong, and type a name. Skip a mixed cluster.")
        body = column(row((self.title, 1), self.field), (self.grid, 1))
        self.lay_out((body, 1))
        self.listen_to(self.grid, self.field)
        self.setFocusProxy(self.field)
        self.grid.page_changed.connect(self._count)
        session.selection_changed.connect(self._count)
        session.scope_changed.connect(lambda _: self.reset())

    def reset(self) -> None:
        self._job.cancel()
        self._clusters, self._named, self._crossed = None, {}, {}
        self.queue.clear()

    def take_waiting(self, ids: list[int]) -> None:
        if self._clusters is None and ids:
            self._clusters = []
            self._job.run(
                lambda collection, progress: clusters_to_name(collection, ids, progress),
                self._take_clusters,
                title="Finding clusters",
                on_end=self.invalidate,
            )
        waiting = set(ids)
        self._named = {n: named for n, named in self._named.items() if waiting.isdisjoint(named)}
        unnamed = (each for n, each in enumerate(self._clusters or ()) if n not in self._named)
        self.queue.offer(i for cluster in unnamed for i in cluster if i in waiting)

    def show_turn(self) -> None:
        self.field.reset()
        if self.queue.turn.ids:
            self.title.setText(
                f"Cluster {self.queue.turn.topic + 1} of {len(self._clusters or ())}"
            )

    def show_state(self) -> None:
        self.grid.show_page(self.queue.turn.ids, set(self.queue.open_ids))
        if self.queue.turn.ids and not len(self.grid.ids):
            self.skip()
            return
        super().show_state()
        if self.grid.isVisible() and self.queue.turn.topic in self._crossed:
            label, crossed = self._crossed.pop(self.queue.turn.topic)
            for sketch_id in crossed:
                self.backlog.rejected[sketch_id].discard(label)
            self.session.select([i for i in crossed if i in self.grid.ids], source=self.grid)

    def nothing_left(self) -> Message:
        if self._job.is_busy:
            return Message("Finding clusters…", "Name each one, and the rest will be suggested.")
        if self._clusters is None or not self.session.overview.unlabelled:
            return super().nothing_left()
        onward = [Offer("Go on with suggestions", self.exhausted.emit)]
        return Message("No cluster is left to name", "Suggestions can take over from here.", onward)

    def accept(self) -> None:
        ids, label, turn = self.grid.others, self.field.label, self.queue.turn
        if ids and label:
            label_sketches(self.session, ids, label, new=self.field.is_new, seen=[None])
            self._named[turn.topic] = set(ids)
            crossed = self.grid.chosen
            self.backlog.reject(label, crossed)
            self.queue.finish()
            self._crossed[turn.topic] = label, crossed

    def _take_clusters(self, clusters: list[list[int]]) -> None:
        self._clusters = [cluster[:MOST_ON_A_PAGE] for cluster in clusters]

    def _deal(self, open_ids: list[int]) -> Turn:
        clusters = self._clusters or []
        number = next(n for n, cluster in enumerate(clusters) if open_ids[0] in cluster)
        return Turn(clusters[number], number)

    def _count(self) -> None:
        named, label = len(self.grid.others), self.field.label
        name = f" {as_label(label, self.field.is_new)}" if label else ""
        self.accept_button.setText(f"Label {named}{name}")
        self.accept_button.setEnabled(bool(named and label))
