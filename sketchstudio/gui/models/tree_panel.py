"""The hierarchy tree with its controls: search, cut and merge, and a drawing's path."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from sketchstudio.analysis.confusions import Hierarchy, hierarchy
from sketchstudio.analysis.explanation import Descent, descend
from sketchstudio.collection import Collection
from sketchstudio.gui.dialogs import confirm
from sketchstudio.gui.models.dendrogram import Dendrogram
from sketchstudio.gui.widgets.controls import (
    Choice,
    TextField,
    button,
    column,
    row,
    slider,
    text,
    tool,
)
from sketchstudio.models.tree import average_confusion_tree, balanced_tree, most_confused_tree
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.tasks.evaluating import Run
from sketchstudio.tasks.library import load_recogniser
from sketchstudio.wording import count, some_of

_TREES = {
    "Tight groups": average_confusion_tree,
    "The paper's": most_confused_tree,
    "Balanced": balanced_tree,
}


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
        self.figure = Dendrogram(session)
        self.figure.picked.connect(self._pick)
        self.kind = Choice("Kind of tree", _TREES.keys(), self._build)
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
        whole = tool("Show the whole tree", "fit-to-screen-outline", self.figure.show_all)
        tools = row((self.search, 1), self.kind, self.tracer, whole, spacing=2)
        cutting = row(text("Cut", "muted"), (self.cut, 1), self.merge)
        self.setLayout(column(tools, (self.figure, 1), cutting, self.outcome, spacing=4))

    def show_run(self, run: Run) -> None:
        self._run, self._names = run, run.evaluation.categories.tolist()
        self._exemplars = dict(zip(self._names, run.exemplars().tolist(), strict=True))
        self.hierarchy = None
        self._build()

    def allow_merging(self, allowed: bool) -> None:
        """A stale tree may name categories that are gone."""
        self._may_merge = allowed
        self.merge.setEnabled(allowed and self.cut.value() > 0)

    def mark(self, categories: list[int], *, reveal: bool) -> None:
        wanted = {self._names[category] for category in categories}
        self.figure.mark(
            [i for i, name in enumerate(self.figure.names) if name in wanted], reveal=reveal
        )

    def trace(self) -> None:
        found, model, names = self.hierarchy, self._session.model, self._names
        sketch_id, drawing = self._session.current, self._session.drawing
        if found is None or (sketch_id is None and drawing is None):
            self.outcome.setText("Draw something, or select a sketch, to trace it down the tree.")
            return

        def work(collection: Collection, _: Progress) -> Descent:
            sketch = (
                drawing
                if drawing and sketch_id is None
                else collection.sketches([sketch_id or 0])[0]
            )
            return descend(load_recogniser(model), sketch, found.tree, names)

        self._trace_job.run(work, self._show_descent)

    def _build(self) -> None:
        if run := self._run:
            build = _TREES[self.kind.value]
            self._tree_job.run(lambda *_: hierarchy(run.evaluation, build), self._show)

    def _show(self, found: Hierarchy) -> None:
        self.hierarchy = found
        self.cut.setMaximum(max(len(self._names) - 2, 0))
        self._preview()
        self.built.emit()

    def _preview(self) -> None:
        if self.hierarchy is None:
            return
        (tree, accuracy, held_out), joins = self.hierarchy, self.cut.value()
        if self.figure.tree is not tree:
            self.figure.plot(tree, self._names, self._exemplars)
        self.figure.cut(len(self._names) - joins)
        self.merge.setEnabled(joins > 0 and self._may_merge)
        outcome = f"{count(len(self._names) - joins, 'category')}: {accuracy[joins]:.1%} right"
        if not joins:
            outcome += ". Slide to preview merging."
        elif held_out is not None:
            outcome += f"; {held_out[joins]:.1%} with groups chosen on the other folds."
        self.outcome.setText(outcome)

    def _show_descent(self, descent: Descent) -> None:
        self.figure.plot(descent.tree, descent.names, self._exemplars)
        self.figure.path = descent.path
        *_, leaf = descent.path
        self.figure.mark([leaf], reveal=True)
        own = self.hierarchy is None or descent.tree is not self.hierarchy.tree
        self.merge.setEnabled(False)
        route = f"{count(len(descent.path) - 1, 'turn')} down {'its own' if own else 'this'} tree"
        self.outcome.setText(f"Of these, Draw's model picks {descent.names[leaf]}: {route}.")

    def _pick(self, leaves: list[int]) -> None:
        wanted = {self.figure.names[leaf] for leaf in leaves}
        if categories := [i for i, name in enumerate(self._names) if name in wanted]:
            self.picked.emit(categories)

    def _find(self, typed: str) -> None:
        wanted, names = typed.strip().casefold(), self.figure.names
        matches = [i for i, name in enumerate(names) if wanted and wanted in name.casefold()]
        self.figure.mark(sorted(matches, key=lambda leaf: len(names[leaf])), reveal=True)

    def _merge(self) -> None:
        if self.hierarchy is None:
            return
        cut = self.hierarchy.tree.cut(len(self._names) - self.cut.value())
        groups = [sorted(self._names[leaf] for leaf in group) for group in cut if len(group) > 1]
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
