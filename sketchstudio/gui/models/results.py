"""The paper's Table 1, and what there is to say about the chosen row."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sketchstudio.gui.plots.charts import CurveChart
from sketchstudio.gui.plots.export import export_view
from sketchstudio.gui.plots.figure import Scale
from sketchstudio.gui.plots.view import FigureView
from sketchstudio.gui.widgets.controls import (
    STRETCH,
    ElidedLabel,
    button,
    column,
    menu_tool,
    panel,
    row,
    set_optional_text,
    text,
)
from sketchstudio.gui.widgets.table import Column, Row, Table
from sketchstudio.models.knn import NearestNeighbours
from sketchstudio.session import Session
from sketchstudio.tasks.evaluating import Run
from sketchstudio.wording import duration

_PERCENT = "{:.1f}".format
_SPREAD = "± {:.1f}".format
_COLUMNS = [
    Column("Model", wide=True),
    Column("Features"),
    Column("Train %", _PERCENT),
    Column("Train sd", _SPREAD),
    Column("Test %", _PERCENT),
    Column("Test sd", _SPREAD),
    Column("Top-5 %", _PERCENT),
    Column("Paper %", "{:.2f}".format),
    Column("Time", duration),
    Column("Folds"),
]
_PAPER = 7
_FINDINGS = {
    "rejected": "{:.1%} of the test sketches are rejected by all the SVMs at once.",
    "non_normal": "{:.1%} of the features fail a normality test within their category.",
    "depth": "Its tree is {:.0f} levels deep, on average over the folds.",
}
_STALE = "Out of date: labels have changed since this was measured."


class Results(QWidget):
    explore = Signal()
    train = Signal()
    forget = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._run: Run | None = None
        self._session = session
        self.table = Table("Accuracy", _COLUMNS)
        self.table.doubleClicked.connect(self.explore)
        self.table.setMinimumHeight(130)
        self._title = ElidedLabel(role="heading")
        self.method, self.findings = text(role="muted", wrap=True), text(wrap=True)
        self.stale = text(role="warning", wrap=True)
        self.chart = FigureView[CurveChart](session, "Accuracy against K")
        more = {
            "Export the table…": lambda: self.table.export(session),
            "Export the plot…": lambda: export_view(self.chart, session),
            "Forget this result": self.forget.emit,
        }
        menu = menu_tool("Export or forget", "dots-vertical", more)
        self._export_plot = menu.menu().actions()[1]
        actions = row(
            button("Confusions", self.explore.emit),
            button("Its mistakes", self._browse_mistakes),
            button("Train for Draw…", self.train.emit),
            STRETCH,
        )
        about = column(
            row((self._title, 1), menu),
            self.findings,
            self.stale,
            self.method,
            STRETCH,
            actions,
            margin=12,
            spacing=6,
        )
        self.setLayout(
            column((self.table, 4), (row((panel(about, "card"), 1), (self.chart, 1)), 3))
        )

    def list_runs(self, runs: Sequence[Run]) -> None:
        self.table.fill([Row(run.key, _values(run)) for run in runs])
        self.table.setColumnHidden(_PAPER, not any(run.paper_accuracy for run in runs))

    def describe(self, run: Run, runs: Sequence[Run]) -> None:
        self._run = run
        self.table.show_key(run.key)
        self._title.setText(run.title)
        self.method.setText(f"{run.method} The sd is over folds.")
        set_optional_text(self.stale, _STALE * run.stale)
        found = ((words, run.evaluation.diagnostic(name)) for name, words in _FINDINGS.items())
        sentences = [words.format(value[0]) for words, value in found if value is not None]
        searched = {
            (r.diagnostics["C"], r.diagnostics["c"])
            for r in run.evaluation.reports
            if "C" in r.diagnostics
        }
        if searched:
            choices = (f"C = {C:g}, c = {c:g}" for C, c in sorted(searched))
            sentences.append(f"The search chose {'; '.join(choices)}.")
        set_optional_text(self.findings, " ".join(sentences))
        knn = next(
            (r for r in (run, *runs) if r.model == "knn" and r.features == run.features), None
        )
        curve = knn.evaluation.diagnostic("accuracy_by_k") if knn else None
        self.chart.setVisible(curve is not None)
        self._export_plot.setVisible(curve is not None)
        if knn and curve is not None:
            y, k = (
                Scale("Test accuracy", format="{:.0%}"),
                knn.settings.get("k", NearestNeighbours().k),
            )
            self.chart.show_figure(CurveChart("Accuracy against K", "K", y, curve, k))

    def _browse_mistakes(self) -> None:
        if run := self._run:
            self._session.browse(run.mistakes, f"Mistaken by {run.title}, most confident first")


def _values(run: Run) -> list[object]:
    result = run.evaluation
    shares = (
        *(result.train_accuracy, result.train_spread, result.test_accuracy, result.test_spread),
        *(result.top_accuracy(5), run.paper_accuracy),
    )
    folds = str(result.folds) if result.is_complete else f"{len(result.reports)} of {result.folds}"
    return [
        run.title,
        run.features + ", in-sample" * run.in_sample,
        *(None if share is None else round(100 * share, 2) for share in shares),
        round(result.seconds, 1),
        folds + ", stale" * run.stale,
    ]
