"""Compare models on the collection, and train one to draw against."""

from pathlib import Path

from PySide6.QtWidgets import QStackedWidget, QTabWidget

from sketchstudio.collection import Collection
from sketchstudio.gui.commands import Command
from sketchstudio.gui.models.choices import CompareDialog, Settings, TrainDialog
from sketchstudio.gui.models.confusions import Confusions
from sketchstudio.gui.models.results import Results
from sketchstudio.gui.widgets.controls import STRETCH, button, column, number, row
from sketchstudio.gui.widgets.feature_choice import FeatureChoice
from sketchstudio.gui.widgets.view import MARGIN, EmptyState, View
from sketchstudio.models.catalogue import PAPER_MODELS
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.tasks.evaluating import Run, evaluate, forget_run, saved_runs
from sketchstudio.tasks.training import keep_in_library, train

_INVITATION = (
    "No results yet",
    "Cross-validate the paper's six classifiers on this collection to see their accuracy,"
    " a confusion matrix and a tree of what is mistaken for what.",
)
_WAITING = "Comparing…", "Results appear here fold by fold. The status bar has the progress."


class ModelsView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._runs_job = session.job_slot(self)
        self.runs: dict[str, Run] = {}
        self._live: dict[str, Run] = {}
        self._models: list[str] = list(PAPER_MODELS)
        self._settings: Settings = {}
        self._comparing = False
        self._follow_best = True
        """Until the user picks a result."""
        self.features = FeatureChoice(session)
        self.folds = number("Folds", 10, 2, 50, " folds")
        self.comparer = button("Compare models", self.compare, "play", primary=True)
        self._configure = button("Choose models…", self.configure, "tune")
        self.trainer = button("Train a model…", self.train, "school-outline")
        self.results, self.confusions = Results(session), Confusions(session)
        self.run_choice = self.confusions.run_choice
        self.run_choice.currentIndexChanged.connect(self._show_run)
        self.run_choice.activated.connect(lambda: self._choose(self.run_choice.value))
        self.tabs = QTabWidget()
        self.tabs.addTab(self.results, "Accuracy")
        self.tabs.addTab(self.confusions, "Confusions and tree")
        self._start = button("Compare models", self.compare, primary=True)
        self._empty = EmptyState("chart-box-outline", *_INVITATION, self._start)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._empty)
        self._pages.addWidget(self.tabs)
        tools = row(
            self.comparer, self.features, self.folds, self._configure, STRETCH, self.trainer
        )
        self.setLayout(column(tools, (self._pages, 1), margin=MARGIN))

        self.tabs.currentChanged.connect(self._show_run)
        self.results.table.chosen.connect(self._choose)
        self.results.explore.connect(lambda: self.tabs.setCurrentWidget(self.confusions))
        self.results.train.connect(lambda: self.train(self.run))
        self.results.forget.connect(self._forget)

    @property
    def run(self) -> Run | None:
        return self.runs.get(self.run_choice.value)

    def commands(self) -> list[Command]:
        return [
            Command("analyse", "compare", "Compare models", self.compare, view="models"),
            Command("analyse", "train", "Train a model…", self.train, "Ctrl+T"),
        ]

    def reset(self) -> None:
        self._live, self._follow_best = {}, True
        self._list([])

    def refresh(self) -> None:
        self._runs_job.run(lambda collection, _: saved_runs(collection), self._list)

    def compare(self) -> None:
        if self._comparing:
            return
        models, settings, features, folds = (
            self._models,
            self._settings,
            self.features.value,
            self.folds.value(),
        )
        self._set_comparing(True)
        self.session.start(
            "Comparing models",
            lambda c, p: list(
                evaluate(c, models, features, folds=folds, settings=settings, progress=p)
            ),
            on_partial=self._show_fold,
            on_end=lambda: self._set_comparing(False),
        )

    def configure(self) -> None:
        dialog = CompareDialog(self, self._models, self._settings)
        if dialog.ask():
            self._models, self._settings = dialog.models.ticked, dialog.parameters.settings
            self.compare()

    def train(self, like: Run | None = None) -> None:
        settings = self._settings | ({like.model: like.settings} if like else {})
        dialog = TrainDialog(self, self.session, like.model if like else "ova-svm", settings)
        dialog.features.show_value(like and like.features)
        if not dialog.ask():
            return
        model, features = dialog.model.value, dialog.features.value
        chosen = dialog.parameters.settings[model]

        def work(collection: Collection, progress: Progress) -> tuple[Path, str]:
            trained = train(collection, model, features, settings=chosen, progress=progress)
            return keep_in_library(trained), trained.description

        self.session.start("Training", work, lambda result: self._trained(*result))

    def _trained(self, path: Path, description: str) -> None:
        self.session.set_model(str(path))
        self.session.notify(
            f"{description} Draw now uses this model.",
            {"Try it": lambda: self.session.command_requested.emit("view-draw")},
        )

    def _set_comparing(self, comparing: bool) -> None:
        self._comparing, self._live = comparing, {}
        for each in (self.comparer, self._configure):
            each.setEnabled(not comparing)
        self._start.setVisible(not comparing)
        self._empty.explain(*(_WAITING if comparing else _INVITATION))
        if not comparing:
            self.session.refresh()

    def _show_fold(self, run: Run) -> None:
        self._live[run.key] = run
        self._list(list(self.runs.values()))

    def _list(self, runs: list[Run]) -> None:
        known = self.runs
        self.runs = {run.key: run for run in runs} | self._live
        for key, run in self.runs.items():  # an unchanged run keeps its place in the figures
            if (
                key in known
                and known[key].evaluation.reports == run.evaluation.reports
                and known[key].stale == run.stale
            ):
                self.runs[key] = known[key]
        self._pages.setCurrentIndex(int(bool(self.runs)))
        self.results.list_runs(list(self.runs.values()))
        self.run_choice.offer(
            {key: f"{run.title} · {run.features}" for key, run in self.runs.items()}
        )
        exploring = self.tabs.currentWidget() is self.confusions
        if self.runs and (
            not known or (self._follow_best and not self._comparing and not exploring)
        ):
            self.run_choice.show_value(
                max(self.runs, key=lambda key: self.runs[key].evaluation.test_accuracy)
            )
        self._show_run()

    def _choose(self, key: str) -> None:
        self._follow_best = False
        self.run_choice.show_value(key)
        self._show_run()

    def _show_run(self) -> None:
        if run := self.run:
            self.results.describe(run, list(self.runs.values()))
            if self.tabs.currentWidget() is self.confusions:
                self.confusions.show_run(run, stale=run.stale)

    def _forget(self) -> None:
        if run := self.run:
            self.session.store(lambda collection: forget_run(collection, run))
