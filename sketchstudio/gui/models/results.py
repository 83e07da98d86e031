"""Every run's scores, as a table and a chart, and what there is to say about the chosen one."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from sketchstudio.figures.charts import CurveChart, ModelsChart
from sketchstudio.figures.runs import Setup, accuracy_against_k, chart_of, setups_of
from sketchstudio.gui.models.mistakes import MistakeStrip, warning_of
from sketchstudio.gui.plots.export import export_view
from sketchstudio.gui.plots.view import FigureView
from sketchstudio.gui.widgets.controls import (
    ElidedLabel,
    button,
    menu_tool,
    set_optional_text,
    text,
    tool,
)
from sketchstudio.gui.widgets.layouts import STRETCH, column, row, scrolling
from sketchstudio.gui.widgets.table import Column, Row, Table
from sketchstudio.session import Session
from sketchstudio.tasks.evaluating import IN_SAMPLE, Run
from sketchstudio.wording import duration

_PERCENT = "{:.1f}".format
_TOP_5 = Column("Top-5 %", _PERCENT)
_PAPER = Column("Paper %", "{:.2f}".format)
_SETUP = Column("Tested on", wide=True)
_COLUMNS = [
    Column("Model", wide=True),
    _SETUP,
    Column("Features"),
    Column("Test %", _PERCENT),
    Column("Macro F1 %", _PERCENT),
    _TOP_5,
    Column("Train %", _PERCENT),
    _PAPER,
    Column("Tested", "{:,}".format),
    Column("Time", duration),
    Column("Folds"),
]
_FINDINGS = {
    "rejected": "For {:.1%} of the test sketches no category's SVM said yes, so the closest won.",
    "non_normal": "{:.1%} of the features fail a normality test within their category.",
    "depth": "Its tree is {:.0f} levels deep, on average over the folds.",
}
_ROW_HEIGHT = 26


class Results(QWidget):
    chosen = Signal(object)
    """A run's key."""
    explore = Signal()
    train = Signal()
    forget = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._run: Run | None = None
        self._runs: Sequence[Run] = ()
        self._chart: ModelsChart | None = None
        self.table = Table("Accuracy", _COLUMNS)
        self._title = ElidedLabel(role="heading")
        self.method, self.findings = text(role="muted", wrap=True), text(wrap=True)
        self.stale = text(role="warning", wrap=True)
        self.chart = FigureView[ModelsChart](session, ModelsChart.name)
        self.k_chart = FigureView[CurveChart](session, "Accuracy against K")
        self.charts = QTabWidget()
        self.charts.addTab(self.chart, "Models")
        self.charts.addTab(self.k_chart, "Nearest neighbours against K")

        def export_chart() -> None:
            export_view(self.k_chart if self.charts.currentIndex() else self.chart, session)

        def audit() -> None:
            if self._run and self._run.name:
                session.audit_requested.emit(self._run.name)

        self.charts.setCornerWidget(tool("Export the chart", "export-variant", export_chart))
        more = {
            "Audit the labels by it": audit,
            "Export the table…": lambda: self.table.export(session),
            "Forget this result": self.forget.emit,
        }
        self._train = button("Train for Draw…", self.train.emit)
        words = scrolling(column(self.stale, self.findings, self.method, STRETCH, spacing=6))
        words.setMaximumHeight(150)
        self.mistakes = MistakeStrip(session, "Its mistakes", 100, grows=True)
        self.mistakes.all.setText("Its mistakes")
        menu = menu_tool("Audit, export or forget", "dots-vertical", more)
        heading = row((self._title, 1), self._train, menu)
        about = column(heading, (words, 1), (self.mistakes, 1), spacing=6)
        self.setLayout(column(self.table, (row((about, 4), (self.charts, 5), spacing=16), 1)))

        self.table.chosen.connect(self.chosen)
        self.table.doubleClicked.connect(self.explore)
        self.chart.clicked.connect(lambda _, y: self._choose_row(round(y)))
        self.chart.stepped.connect(self._step)

    def list_runs(self, runs: Sequence[Run]) -> None:
        if list(runs) == list(self._runs):
            return
        self._runs, self._run, setups = runs, None, setups_of(runs)
        described = zip(runs, setups, strict=True)
        self.table.fill([Row(run.key, _values(run, setup)) for run, setup in described])
        self.table.setFixedHeight(_ROW_HEIGHT * min(max(len(runs), 3), 7) + 40)
        has_values = {
            _SETUP: len(set(setups)) > 1,
            _PAPER: any(run.paper_accuracy for run in runs),
            _TOP_5: any(_top_5(run) is not None for run in runs),
        }
        for each, is_shown in has_values.items():
            self.table.setColumnHidden(_COLUMNS.index(each), not is_shown)
        self._chart = chart_of(runs) if runs else None  # drawn once it is known which is chosen

    def show_run(self, run: Run) -> None:
        if run is self._run:
            return
        self._run = run
        self.table.show_key(run.key)
        self.table.updateGeometries()  # a new row is not yet within the scroll bar's range
        self.table.scrollTo(self.table.currentIndex())
        self._title.setText(run.caption)
        self._train.setVisible(run.can_train)
        self.method.setText(run.details.replace(f" {IN_SAMPLE}", ""))
        set_optional_text(self.stale, warning_of(run))
        self.findings.setText(" ".join(_findings(run)))
        self.mistakes.show_sketches(run, run.mistakes, f"Mistaken by {run.title}", "It made none")
        if self._chart:
            self._chart.marked = self._runs.index(run)
        self.chart.show_figure(self._chart)
        alike = (each for each in (run, *self._runs) if each.features == run.features)
        curve = next(filter(None, map(accuracy_against_k, alike)), None)
        self.k_chart.show_figure(curve)
        self.charts.setTabVisible(1, curve is not None)

    def _choose_row(self, row: int) -> None:
        if 0 <= row < len(self._runs):
            self.chosen.emit(self._runs[row].key)

    def _step(self, step: int) -> None:
        if self._run:
            self._choose_row(self._runs.index(self._run) + step)


def _findings(run: Run) -> list[str]:
    result = run.evaluation
    low, high = result.interval
    sentences = [
        f"{result.test_accuracy:.1%} right (95% interval {100 * low:.1f} to {100 * high:.1f}),"
        f" against {result.baseline_accuracy:.1%} for always guessing the commonest label."
    ]
    if len(result.reports) > 1:
        sentences.append(f"The sd over folds is {100 * result.test_spread:.1f} points.")
    if (gap := result.calibration_error) is not None:
        sentences.append(f"Its confidence is off by {100 * gap:.1f} points on average.")
    for name, words in _FINDINGS.items():
        if (value := result.diagnostic(name)) is not None:
            sentences.append(words.format(value[0]))
    diagnostics = [report.diagnostics for report in result.reports]
    if searched := sorted({(each["C"], each["c"]) for each in diagnostics if "C" in each}):
        choices = (f"C = {C:g}, c = {c:g}" for C, c in searched)
        sentences.append(f"The search chose {'; '.join(choices)}.")
    return sentences


def _top_5(run: Run) -> float | None:
    """Among five categories or fewer, every model would score 100%."""
    return run.evaluation.top_accuracy(5) if len(run.evaluation.categories) > 5 else None


def _values(run: Run, setup: Setup) -> list[object]:
    result = run.evaluation
    shares = (
        result.test_accuracy,
        result.macro_f1,
        _top_5(run),
        result.train_accuracy,
        run.paper_accuracy,
    )
    if not result.is_complete:
        folds = f"{len(result.reports)} of {result.folds}"
    else:
        folds = str(result.folds) if result.folds > 1 else "none"
    return [
        setup.mark(run.caption),
        str(setup) or setup.words,
        Path(run.features).name,
        *(None if share is None else 100 * share for share in shares),
        int(result.tested.sum()),
        round(result.seconds, 1),
        f"{folds}, stale" if run.stale else folds,
    ]
