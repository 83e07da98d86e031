"""Compare models on the scope, and train one to draw against."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget

from sketchstudio.collection import Collection
from sketchstudio.features.catalogue import PAPER_FEATURES
from sketchstudio.figures.runs import best_run, protocol_title, short_titles
from sketchstudio.gui.commands import Command
from sketchstudio.gui.models.choices import CompareDialog, Settings, TrainDialog
from sketchstudio.gui.models.confusions import Confusions
from sketchstudio.gui.models.head_to_head import HeadToHead
from sketchstudio.gui.models.protocol import ProtocolDialog, ScoreDialog, SplitDialog
from sketchstudio.gui.models.results import Results
from sketchstudio.gui.models.weak_slices import WeakSlices
from sketchstudio.gui.widgets.analysis_view import AnalysisView
from sketchstudio.gui.widgets.controls import Choice, button, plain_tip
from sketchstudio.gui.widgets.layouts import STRETCH, column, row
from sketchstudio.gui.widgets.participant_choice import ParticipantChoice
from sketchstudio.gui.widgets.result_pages import Message, Offer, ResultPages
from sketchstudio.gui.widgets.timing import delayed
from sketchstudio.gui.widgets.vector_choice import VectorChoice
from sketchstudio.gui.widgets.view import MARGIN
from sketchstudio.models.catalogue import PAPER_MODELS
from sketchstudio.progress import Progress
from sketchstudio.session import Change, Session
from sketchstudio.session.jobs import Work
from sketchstudio.tasks import evaluating
from sketchstudio.tasks.evaluating import Protocol, Run
from sketchstudio.tasks.training import (
    Listed,
    Split,
    available_models,
    keep_in_library,
    split,
    train,
)

_INVITATION = Message(
    "No results yet",
    "Test the paper's six classifiers on the sketches in the scope to see their accuracy,"
    " a confusion matrix and a tree of what is mistaken for what. The paper's study does the same"
    " on its own features, in 10 folds.",
    [Offer("Compare models", "compare"), Offer("Run the paper's study", "paper", primary=False)],
)
_WAITING = Message(
    "Comparing…", "Results appear here fold by fold. The status bar has the progress."
)
_Tab = Results | Confusions | HeadToHead | WeakSlices


class ModelsView(AnalysisView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._listing_job = session.job_slot(self)
        self._choices_job, self._is_new = session.job_slot(self), False
        self.runs: dict[str, Run] = {}
        self._live: dict[str, Run] = {}
        self._show_soon = delayed(self, 300, self._show_live)
        self._ticked: list[str] = list(PAPER_MODELS)
        self._settings: Settings = {}
        self._busy = False
        self._follow_best = True
        """Until the user picks a result."""
        self.features = VectorChoice(session)
        self.comparer = button("Compare models", self.compare, "play", primary=True)
        self.comparer.setToolTip("The paper's six classifiers, with their default parameters")
        self.protocol_button = button("", self.choose_protocol, "table-split-cell")
        self.protocol_button.setAccessibleName("How models are tested")
        self.protocol_button.setMinimumWidth(100)
        self.participant = ParticipantChoice(session)
        self._configure = button("Choose models…", self.configure)
        self._score = button("Score…", self.score)
        self._score.setToolTip("Score a trained model, or predictions made elsewhere")
        self.trainer = button("Train a model…", self.train)
        self.results, self.confusions = Results(session), Confusions(session)
        self.head_to_head, self.weak_slices = HeadToHead(session), WeakSlices(session)
        self.run_choice = Choice("Which result", []).keep_narrow(30)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.results, "Accuracy")
        self.tabs.addTab(self.confusions, "Confusions and tree")
        self.tabs.addTab(self.head_to_head, "Head to head")
        self.tabs.addTab(self.weak_slices, "Where it fails")
        self.tabs.setCornerWidget(self.run_choice)
        self._pages = ResultPages(session, "chart-box-outline", self.tabs)
        setup = (self.comparer, self.features, self.protocol_button, self.participant)
        tools = row(*setup, STRETCH, self._configure, self._score, self.trainer, spacing=6)
        self.setLayout(column(tools, (self._pages, 1), margin=MARGIN))
        self.protocol = Protocol()

        self.run_choice.activated.connect(lambda: self._choose(self.run_choice.value))
        self.tabs.currentChanged.connect(self._show_run)
        self.results.chosen.connect(self._choose)
        self.results.explore.connect(lambda: self.tabs.setCurrentWidget(self.confusions))
        self.results.train.connect(lambda: self.train(self.run))
        self.results.forget.connect(self._forget)
        session.fields_changed.connect(self._follow_fields)
        session.data_changed.connect(self._recall_choices)

    @property
    def run(self) -> Run | None:
        return self.runs.get(self.run_choice.value)

    @property
    def protocol(self) -> Protocol:
        return self._protocol

    @protocol.setter
    def protocol(self, protocol: Protocol) -> None:
        self._protocol, title = protocol, protocol_title(protocol)
        fitted = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, 260)
        self.protocol_button.setText(fitted.replace("&", "&&"))
        self.protocol_button.setToolTip(plain_tip(f"How models are tested: {title}"))

    def commands(self) -> list[Command]:
        score = "Score a model or its predictions…"
        return [
            Command("analyse", "compare", "Compare models", self.compare, view="models"),
            Command(
                "analyse", "paper", "Run the paper's study", self.run_papers_study, view="models"
            ),
            Command("analyse", "score", score, self.score, view="models"),
            Command("analyse", "split", "Split for training…", self.split),
            Command("analyse", "train", "Train a model…", self.train, "Ctrl+T"),
        ]

    def reset(self) -> None:
        self._live, self._follow_best, self._is_new = {}, True, True
        self.protocol = Protocol()
        self._list([])

    def refresh(self) -> None:
        self._pages.job.read(lambda c, _: evaluating.saved_runs(c), self._list)

    def compare(self) -> None:
        self._evaluate(PAPER_MODELS, {})

    def run_papers_study(self) -> None:
        self.features.show_value(PAPER_FEATURES)
        self.protocol = Protocol(group=self.protocol.group)
        self.compare()

    def configure(self) -> None:
        dialog = CompareDialog(self, self._ticked, self._settings)
        if dialog.ask():
            self._ticked, self._settings = dialog.models.ticked, dialog.parameters.settings
            self._evaluate(self._ticked, self._settings)

    def choose_protocol(self) -> None:
        dialog = ProtocolDialog(self, self.protocol, self.session.fields.values())
        if dialog.ask():
            self.protocol = dialog.protocol

    def score(self) -> None:
        self._listing_job.read(lambda *_: available_models(), self._offer_scoring)

    def split(self) -> None:
        if not (dialog := SplitDialog(self)).ask():
            return
        test, valid = dialog.test.value() / 100, dialog.valid.value() / 100
        task = partial(split, seed=dialog.seed.value(), where=self.session.scope.conditions)
        self.session.edit_with_progress(
            "Splitting",
            lambda c, progress: task(c, test, valid, progress=progress),
            self._offer_split,
        )

    def _offer_split(self, made: Split) -> None:
        def use() -> None:
            self.protocol = replace(self.protocol, split="split")
            self._follow_fields({})

        self.session.notify(" ".join([f"{made}.", *made.notes]), {"Test models on it": use})

    def train(self, like: Run | None = None) -> None:
        settings = self._settings | ({like.model: like.settings} if like else {})
        dialog = TrainDialog(self, self.session, like.model if like else "ova-svm", settings)
        dialog.features.show_value(like and like.features)
        if not dialog.ask():
            return
        model, features = dialog.model.value, dialog.features.value
        chosen, where = dialog.parameters.settings[model], self.session.scope.conditions

        def work(collection: Collection, progress: Progress) -> tuple[Path, str]:
            made = train(
                collection, model, features, where=where, settings=chosen, progress=progress
            )
            return keep_in_library(made), made.description

        self.session.start("Training", work, lambda result: self._trained(*result))

    def _evaluate(self, models: Sequence[str], settings: Settings) -> None:
        protocol = self.protocol
        task = partial(
            evaluating.evaluate,
            features=self.features.value,
            where=self.session.scope.conditions,
            folds=protocol.folds,
            seed=protocol.seed,
            group=protocol.group,
            split=protocol.split,
            settings=settings,
        )
        self._begin("Comparing models", lambda c, progress: task(c, models, progress=progress))

    def _offer_scoring(self, models: list[Listed]) -> None:
        if (dialog := ScoreDialog(self, models, self.session.fields.values())).ask():
            where, protocol = self.session.scope.conditions, self.protocol
            task = partial(dialog.task, where=where, group=protocol.group, split=protocol.split)
            self._begin("Scoring", lambda c, progress: [task(c, progress=progress)])

    def _begin(self, title: str, work: Work[list[Run]]) -> None:
        if self._busy:
            self.session.status_message.emit("Models are still being tested")
            return
        self._follow_best = True
        self._set_busy(True)
        self.session.start(
            title,
            work,
            self._show_live,
            on_partial=self._note_fold,
            on_end=lambda: self._set_busy(False),
        )

    def _trained(self, path: Path, description: str) -> None:
        session, news = self.session, f"{description} Draw now uses this model."
        session.set_model(str(path))
        if session.view == "draw":
            session.notify(news, holds=lambda: (session.view, session.model) == ("draw", str(path)))
        else:
            try_it = {"Try it": lambda: session.command_requested.emit("view-draw")}
            session.notify(news, try_it, holds=lambda: session.view != "draw")

    def _set_busy(self, busy: bool) -> None:
        self._busy, self._live = busy, {}
        for each in (self.comparer, self._configure, self._score):
            each.setEnabled(not busy)
        self._turn_page()
        if not busy:
            self.session.refresh()

    def _turn_page(self) -> None:
        if self.runs:
            self._pages.show_result()
        else:
            self._pages.say(*(_WAITING if self._busy else _INVITATION))

    def _note_fold(self, run: Run) -> None:
        """Folds may end many at a time, and drawing the charts for each would stall the window."""
        self._live[run.key] = run
        if not self._show_soon.isActive():
            self._show_soon.start()

    def _show_live(self, finished: Sequence[Run] = ()) -> None:
        self._show_soon.stop()
        self._live |= {run.key: run for run in finished}
        self._list(list(self.runs.values()))

    def _recall_choices(self, _: Change) -> None:
        """Once the fields are known, and even while hidden: a menu can start a comparison."""
        if self._is_new:
            self._is_new = False
            self._choices_job.read(lambda c, _: evaluating.latest_choices(c), self._take_up)

    def _take_up(self, choices: tuple[Protocol, str | None] | None) -> None:
        if choices is None:
            return
        self.protocol, features = choices
        self.features.show_value(features)
        self._follow_fields({})

    def _follow_fields(self, renamed: Mapping[str, str]) -> None:
        """The protocol follows a renamed field, and lets go of a deleted one."""
        fields, before = self.session.fields, (self.protocol.group, self.protocol.split)
        wanted = [name and renamed.get(name, name) for name in before]
        lost = {name for name in wanted if name and name not in fields}
        if fields and lost:
            gone = " or ".join(sorted(lost))
            self.session.notify(f"Models are no longer tested by {gone}: there is no such field.")
        group, split = (None if name in lost else name for name in wanted)
        self.protocol = replace(self.protocol, group=group, split=split)

    def _list(self, runs: list[Run]) -> None:
        known = self.runs
        self.runs = {run.key: run for run in runs} | self._live
        for key, run in self.runs.items():  # an unchanged run keeps its place in the figures
            if key in known and _is_same(known[key], run):
                self.runs[key] = known[key]
        listed = list(self.runs.values())
        titles = dict(zip(self.runs, short_titles(listed), strict=True))
        self._turn_page()
        self.results.list_runs(listed)
        self.run_choice.offer(titles)
        self.head_to_head.list_runs(self.runs, titles)
        self.tabs.setTabVisible(self.tabs.indexOf(self.head_to_head), len(listed) > 1)
        is_following = self._follow_best and self.tabs.currentWidget() is self.results
        new = list(self._live.values()) if known else listed
        if new and (is_following or not known):
            self.run_choice.show_value(best_run(new).key)
        self._show_run()

    def _choose(self, key: str) -> None:
        self._follow_best = False
        self.run_choice.show_value(key)
        self._show_run()

    def _show_run(self) -> None:
        if run := self.run:
            cast(_Tab, self.tabs.currentWidget()).show_run(run)

    def _forget(self) -> None:
        if run := self.run:
            self.session.store(lambda collection: collection.results.delete(run.kind, run.key))


def _is_same(first: Run, second: Run) -> bool:
    a, b = first.evaluation, second.evaluation
    alike = (first.stale, a.reports) == (second.stale, b.reports)
    return alike and np.array_equal(first.ids, second.ids) and np.array_equal(a.guesses, b.guesses)
