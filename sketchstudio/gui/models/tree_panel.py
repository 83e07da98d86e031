"""The hierarchy tree with its controls: search, cut and merge, and a drawing's path."""

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtWidgets import QWidget

from sketchstudio.analysis.confusions import TREES, Hierarchy, hierarchy
from sketchstudio.analysis.explanation import Descent, descend
from sketchstudio.collection import Collection
from sketchstudio.figures.runs import exemplars_of
from sketchstudio.figures.tree import READABLE, Dendrogram
from sketchstudio.gui.plots.view import FigureView
from sketchstudio.gui.widgets.controls import Choice, button, slider, text, tool
from sketchstudio.gui.widgets.dialogs import confirm
from sketchstudio.gui.widgets.layouts import column, row
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.models.tree import CategoryTree
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.tasks.evaluating import Run
from sketchstudio.tasks.training import load_recogniser
from sketchstudio.wording import count, some_of

_WORTH_ZOOMING = 1.6  # below this, smaller leaves are better than hidden ones


class TreePanel(QWidget):
    built = Signal()
    picked = Signal(list)
    """Indices of the run's categories."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._trace_job = session.job_slot(self)
        self._tree_job = session.job_slot(self)
        self._session = session
        self.hierarchy: Hierarchy | None = None
        self._names: list[str] = []
        self._exemplars: dict[str, int] = {}
        self._run: Run | None = None
        self._may_merge = False
        self.plot = FigureView[Dendrogram](session, Dendrogram.name)
        self.plot.show_figure(None, "Building the tree…")
        self.plot.clicked.connect(self._pick)
        self.kind = Choice("Kind of tree", TREES.keys(), self._build)
        self.search = TextField("Find a category in the tree", "magnify", "Find")
        self.search.textChanged.connect(self._find)
        self.cut = slider("How far to merge", 0, 0)
        self.cut.valueChanged.connect(self._preview)
        self.outcome = text(role="muted", wrap=True)
        self.outcome.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.outcome.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.merge = button("Merge…", self._merge)
        self.tracer = tool(
            "Trace the selected sketch, or your drawing, down the tree", "source-branch", self.trace
        )
        whole = tool("Show the whole tree", "fit-to-screen-outline", self.plot.show_all)
        tools = row((self.search, 1), self.kind, self.tracer, whole, spacing=2)
        cutting = row(text("Cut", "muted"), (self.cut, 1), self.merge)
        self.setLayout(column(tools, (self.plot, 1), cutting, self.outcome, spacing=4))

    def show_run(self, run: Run) -> None:
        self._run, self._names = run, run.evaluation.categories.tolist()
        self._exemplars = exemplars_of(run)
        self.hierarchy = None
        self._build()

    def allow_merging(self, allowed: bool) -> None:
        """A stale tree may name categories that are gone."""
        self._may_merge = allowed
        self.merge.setEnabled(allowed and self.cut.value() > 0)

    def mark(self, categories: list[int], *, reveal: bool) -> None:
        if figure := self.plot.figure:
            wanted = {self._names[category] for category in categories}
            leaves = [i for i, name in enumerate(figure.names) if name in wanted]
            self._mark(figure, leaves, reveal=reveal)

    def trace(self) -> None:
        found, model, names = self.hierarchy, self._session.model, self._names
        current, drawing = self._session.current, self._session.drawing
        selected = [] if current is None else [current]
        if found is None or not (selected or drawing):
            self.outcome.setText("Draw something, or select a sketch, to trace it down the tree.")
            return

        def work(collection: Collection, _: Progress) -> Descent:
            [sketch] = [drawing] if drawing and not selected else collection.sketches(selected)
            return descend(load_recogniser(model), sketch, found.tree, names)

        self._trace_job.run(work, self._show_descent)

    def _build(self) -> None:
        if run := self._run:
            kind = self.kind.value
            self._tree_job.run(lambda *_: hierarchy(run.evaluation, kind), self._show)

    def _show(self, found: Hierarchy) -> None:
        self.hierarchy = found
        self.cut.setMaximum(max(len(self._names) - 2, 0))
        self._preview()
        self.built.emit()

    def _preview(self) -> None:
        if self.hierarchy is None:
            return
        (tree, accuracy), joins = self.hierarchy, self.cut.value()
        figure = self._show_tree(tree, self._names)
        figure.groups, figure.path = len(self._names) - joins, {}
        self.plot.redraw()
        self.merge.setEnabled(joins > 0 and self._may_merge)
        outcome = f"{count(len(self._names) - joins, 'category')}: {accuracy[joins]:.1%} right"
        ending = ", with groups chosen on other sketches" if joins else ". Slide to preview merging"
        self.outcome.setText(f"{outcome}{ending}.")

    def _show_descent(self, descent: Descent) -> None:
        figure = self._show_tree(descent.tree, descent.names)
        figure.path = descent.path
        self.plot.redraw()
        *_, leaf = descent.path
        self._mark(figure, [leaf], reveal=True)
        own = self.hierarchy is None or descent.tree is not self.hierarchy.tree
        self.merge.setEnabled(False)
        route = f"{count(len(descent.path) - 1, 'turn')} down {'its own' if own else 'this'} tree"
        self.outcome.setText(f"Of these, Draw's model picks {descent.names[leaf]}: {route}.")

    def _show_tree(self, tree: CategoryTree, names: list[str]) -> Dendrogram:
        last = self.plot.figure
        if last and last.tree is tree:
            return last
        figure, same = Dendrogram(tree, names, self._exemplars), last and last.names == names
        figure.warning = self._run.warning if self._run else ""
        self.plot.show_figure(figure, keep_view=bool(same))
        if last and same:
            figure.marked = last.marked
        else:
            self._look_at(figure, 0)
        return figure

    def _mark(self, figure: Dendrogram, leaves: list[int], *, reveal: bool) -> None:
        figure.marked = leaves
        if reveal and leaves:
            rows = figure.places[leaves, 1]
            together = np.ptp(rows) < 0.9 * self._rows_in_view
            self._look_at(figure, rows.mean() if together else rows[0])
        self.plot.repaint_overlays()

    @property
    def _rows_in_view(self) -> float:
        return max(self.plot.height() - 50, 250) / READABLE

    def _look_at(self, figure: Dendrogram, row: float) -> None:
        rows, leaves = self._rows_in_view, len(figure.names)
        part = QRectF(-leaves, row - rows / 2, 3 * leaves, rows)
        self.plot.look_at(part if leaves > _WORTH_ZOOMING * rows else None)

    def _pick(self, x: float, y: float) -> None:
        if (figure := self.plot.figure) and (node := figure.node_at(x, y)) is not None:
            wanted = {figure.names[leaf] for leaf in figure.tree.leaves[node]}
            if categories := [i for i, name in enumerate(self._names) if name in wanted]:
                self.picked.emit(categories)

    def _find(self, typed: str) -> None:
        if figure := self.plot.figure:
            wanted, names = typed.strip().casefold(), figure.names
            matches = [i for i, name in enumerate(names) if wanted and wanted in name.casefold()]
            self._mark(figure, sorted(matches, key=lambda leaf: len(names[leaf])), reveal=True)

    def _merge(self) -> None:
        if self.hierarchy is None:
            return
        cut = self.hierarchy.tree.cut(len(self._names) - self.cut.value())
        labels = self._session.overview.categories  # a trained model also guesses other names
        named = (sorted(labels.keys() & {self._names[leaf] for leaf in group}) for group in cut)
        groups = [group for group in named if len(group) > 1]
        if not groups:
            self.outcome.setText("This cut joins no two categories of the collection.")
            return
        titles = [" + ".join(group) if len(group) <= 3 else some_of(group, 2) for group in groups]
        renames = {
            name: title for group, title in zip(groups, titles, strict=True) for name in group
        }
        question = (
            f"Merge {count(len(renames), 'category')} into {len(groups)}? Undo reverses it.\n\n"
        )
        if confirm(self, "Merge categories", question + some_of(titles, 8), "Merge"):
            self._session.edit(
                lambda c: c.edit.rename_categories(renames), lambda _: self.cut.setValue(0)
            )
