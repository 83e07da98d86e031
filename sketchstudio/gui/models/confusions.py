"""One run's mistakes: matrix, tree and tables, all leading to the same strip of sketches."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QCheckBox, QTabWidget, QWidget

from sketchstudio.analysis.confusions import most_confused, precision_and_recall
from sketchstudio.arrays import Ints
from sketchstudio.figures.matrix import ConfusionMatrix
from sketchstudio.gui.models.mistakes import MistakeStrip, warning_of
from sketchstudio.gui.models.tree_panel import TreePanel
from sketchstudio.gui.plots.export import export_view
from sketchstudio.gui.plots.view import FigureView
from sketchstudio.gui.widgets.controls import Choice, menu_tool, set_optional_text, text, tool
from sketchstudio.gui.widgets.layouts import STRETCH, column, panel, row
from sketchstudio.gui.widgets.panes import in_proportion
from sketchstudio.gui.widgets.table import Column, Row, Table
from sketchstudio.session import NO_IDS, Session
from sketchstudio.tasks.evaluating import Run
from sketchstudio.wording import some_of

_PERCENT = "{:.1f}".format
_CELLS_AROUND = 14
_PAIRS = [
    Column("A", wide=True),
    Column("B", wide=True),
    Column("A as B", str),
    Column("B as A", str),
]
_CATEGORIES = [
    Column("Category", wide=True),
    Column("Precision %", _PERCENT),
    Column("Recall %", _PERCENT),
    Column("Tested", str),
]


class Confusions(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._run: Run | None = None
        self._names: list[str] = []
        self._has_picked = False
        self.matrix = FigureView[ConfusionMatrix](session, ConfusionMatrix.name)
        self.matrix.setMinimumSize(260, 240)
        self.tree = TreePanel(session)
        self.pairs = Table("Most confused pairs", _PAIRS)
        self.categories = Table("Precision and recall", _CATEGORIES)
        self.order = Choice(
            "Order of the matrix", {"tree": "By tree", "name": "By name"}, self._plot
        )
        self.diagonal = QCheckBox("Diagonal")
        self.diagonal.setChecked(True)
        self.behind = MistakeStrip(session, "Sketches behind the choice", 84)
        exports = {
            "The matrix…": lambda: export_view(self.matrix, session),
            "The tree…": lambda: export_view(self.tree.plot, session),
            "The pairs…": lambda: self.pairs.export(session),
            "Precision and recall…": lambda: self.categories.export(session),
        }
        whole = tool("Show the whole matrix", "fit-to-screen-outline", self.matrix.show_all)
        export = menu_tool("Export", "export-variant", exports)
        tools = row(self.order, self.diagonal, STRETCH, whole, export, spacing=6)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.tree, "Tree")
        self.tabs.addTab(self.pairs, "Worst pairs")
        self.tabs.addTab(self.categories, "Categories")
        left = panel(column(tools, (self.matrix, 1), spacing=4))
        right = panel(column((self.tabs, 1), self.behind, spacing=4))
        split = in_proportion("confusions", left, right, 0.57)
        self.warning = text(role="warning", wrap=True)
        self.setLayout(column(self.warning, (split, 1), spacing=4))

        self.diagonal.toggled.connect(self._plot)
        self.tree.built.connect(self._plot)
        self.matrix.clicked.connect(self._pick_cell)
        self.tree.picked.connect(self._pick_branch)
        self.pairs.chosen.connect(self._pick_pair)
        self.categories.chosen.connect(self._pick_category)

    def show_run(self, run: Run) -> None:
        set_optional_text(self.warning, warning_of(run))
        self.tree.allow_merging(not run.stale)
        if run is self._run:
            return
        if self._run is None or run.key != self._run.key or not self._has_picked:
            self._has_picked = False
            self.behind.show_sketches(run, run.mistakes, "All mistakes", "It made none")
        self._run, confusion = run, run.evaluation.confusion
        names = self._names = run.evaluation.categories.tolist()
        pairs = most_confused(confusion)
        self.pairs.fill(
            [Row(pair[:2], (names[pair.first], names[pair.second], *pair[2:])) for pair in pairs]
        )
        shares = ((100 * each).tolist() for each in precision_and_recall(confusion))
        records = zip(names, *shares, confusion.sum(axis=1).tolist(), strict=True)
        self.categories.fill([Row(index, each) for index, each in enumerate(records) if each[-1]])
        self.tree.show_run(run)
        if self.matrix.figure and self.matrix.figure.names != names:
            self.matrix.show_figure(None)

    def _plot(self) -> None:
        if self._run and self.tree.hierarchy:
            tree = self.tree.hierarchy.tree if self.order.value == "tree" else None
            counts, diagonal = self._run.evaluation.confusion, self.diagonal.isChecked()
            figure = ConfusionMatrix(counts, self._names, tree, diagonal=diagonal)
            figure.warning = self._run.warning
            self.matrix.show_figure(figure, keep_view=True)

    def _mark(self, truths: list[int], guesses: list[int], *, reveal: bool = False) -> None:
        if figure := self.matrix.figure:
            figure.marked = block = figure.block(truths, guesses)
            if reveal:
                side = max(block.width(), block.height()) * 1.2 + _CELLS_AROUND
                part = QRectF(0, 0, side, side)
                part.moveCenter(block.center())
                self.matrix.look_at(part)
            self.matrix.repaint_overlays()

    def _pick_cell(self, x: float, y: float) -> None:
        if not self.matrix.figure or not (cell := self.matrix.figure.categories_at(x, y)):
            return
        truth, guesses = cell
        self._mark([truth], guesses)
        self.tree.mark([truth, *guesses], reveal=True)
        guess = self.matrix.figure.title_of(guesses)
        outcome = "recognised" if guesses == [truth] else f"taken for {guess}"
        self._show_sketches(self._sketches([truth], guesses), f"{self._names[truth]} {outcome}")

    def _pick_pair(self, pair: Sequence[int]) -> None:
        first, second = pair
        self._mark([first], [second], reveal=True)
        self.tree.mark([first, second], reveal=True)
        ids = np.concatenate([self._sketches([first], [second]), self._sketches([second], [first])])
        self._show_sketches(
            ids, f"{self._names[first]} and {self._names[second]}, taken for each other"
        )

    def _pick_category(self, category: int) -> None:
        self._pick_branch([category])
        self.tree.mark([category], reveal=True)

    def _pick_branch(self, categories: list[int]) -> None:
        self._mark(categories, categories, reveal=True)
        self.tree.mark(categories, reveal=False)
        self._show_sketches(
            self._sketches(categories, None), some_of([self._names[i] for i in categories], 5)
        )

    def _sketches(self, truth: list[int], guessed: list[int] | None) -> Ints:
        return self._run.sketches_in(truth, guessed) if self._run else NO_IDS

    def _show_sketches(self, ids: Ints, title: str) -> None:
        if self._run:
            self._has_picked = True
            self.behind.show_sketches(self._run, ids, title, "No sketch falls in this cell")
