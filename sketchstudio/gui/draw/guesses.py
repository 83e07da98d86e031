"""The guesses beside the canvas: one model's, or several side by side."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from sketchstudio.errors import StudioError
from sketchstudio.gui.widgets.bars import GuessBars
from sketchstudio.gui.widgets.controls import Choice, ElidedLabel, menu_tool, plain_tip, tool
from sketchstudio.gui.widgets.file_dialogs import ask_file, ask_save
from sketchstudio.gui.widgets.layouts import column, row
from sketchstudio.locations import write_file
from sketchstudio.models.model_file import SUFFIX as MODEL_SUFFIX
from sketchstudio.models.model_file import load_model
from sketchstudio.models.recogniser import Recognition
from sketchstudio.session import Session
from sketchstudio.session.jobs import Job
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.classifying import Vocabulary, known_categories, recognise
from sketchstudio.tasks.training import (
    DEFAULT_MODEL,
    Listed,
    available_models,
    keep_in_library,
    model_path,
)

_MOST_COMPARED = 3
_WAITING = "Guesses appear as you draw"


class ComparedModel(QWidget):
    """Another model's view of the same drawing."""

    changed = Signal()
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.model = Choice("Model to compare", [], self.changed.emit)
        self.bars = GuessBars(rows=3, height=24)
        remove = tool("Stop comparing this model", "close", self.closed.emit)
        self.setLayout(column(row((self.model, 1), remove, spacing=2), self.bars, spacing=6))


class GuessPanel(QWidget):
    guessed = Signal()
    categories_changed = Signal(list)
    """What the chosen model can now answer."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._guess_job = session.job_slot(self)
        self._list_job = session.job_slot(self)
        self._warm_up_job = session.job_slot(self)
        self._categories_job = session.job_slot(self)
        self._session = session
        self._sketch: Sketch | None = None
        self._behind = False
        self._listed: list[Listed] = []
        self.compared_models: list[ComparedModel] = []
        self._vocabulary = Vocabulary()
        self.recognition: Recognition | None = None
        self.only_own = QCheckBox("Only this collection's categories")
        self.only_own.toggled.connect(self.follow_collection)
        self.verdict = ElidedLabel(role="title")
        self.bars = GuessBars()
        self.model = Choice("Model", [], lambda: session.set_model(self.model.value))
        self.compare = tool("Compare another model", "plus", self._add_compared)
        files = {"Open a model file…": self._open_model, "Save this model as…": self._save_model}
        picker = row(
            (self.model, 1),
            self.compare,
            menu_tool("Model files", "dots-vertical", files),
            spacing=2,
        )
        self._layout = column(self.verdict, picker, self.bars, self.only_own)
        self.setLayout(self._layout)
        session.model_changed.connect(self._list_models)
        self._list_models()
        self.follow(None)

    @property
    def is_guessing(self) -> bool:
        return self._guess_job.is_busy

    def follow(self, sketch: Sketch | None) -> None:
        """Guess at once, or as soon as the guess under way is in: a moving pen must get answers."""
        self._sketch, self._behind = sketch, sketch is not None
        if sketch is None:
            self._guess_job.cancel()
            self._show([_WAITING] * (1 + len(self.compared_models)))
        elif not self.is_guessing:
            self._guess()

    def follow_collection(self) -> None:
        labels = tuple(self._session.overview.categories)
        self.only_own.setEnabled(len(labels) > 1)
        vocabulary = Vocabulary(labels, len(labels) > 1 and self.only_own.isChecked())
        if vocabulary != self._vocabulary:
            self._vocabulary = vocabulary
            self._list_categories()
            self._guess()

    def add_model(self, path: Path) -> None:
        job = Job("Adding the model", lambda kept: self._session.set_model(str(kept)))
        self._session.jobs.start(lambda _: keep_in_library(load_model(path)), job)

    def _guess(self) -> None:
        sketch, vocabulary, self._behind = self._sketch, self._vocabulary, False
        if sketch is not None:
            names = [
                self._session.model,
                *(compared.model.value for compared in self.compared_models),
            ]
            job = Job(
                None, self._show, on_end=lambda: self.follow(self._sketch) if self._behind else None
            )
            self._guess_job.compute(
                lambda _: [_recognition(n, sketch, vocabulary) for n in names], job
            )

    def _show(self, results: Sequence[Recognition | str]) -> None:
        for bars, result in zip(
            [self.bars, *(r.bars for r in self.compared_models)], results, strict=False
        ):
            if isinstance(result, str):
                bars.show_guesses([], result)
            else:
                bars.show_guesses(result.overall)
        self.recognition = None if isinstance(results[0], str) else results[0]
        self.verdict.setText(_verdict(self.recognition))
        self.guessed.emit()

    def _list_categories(self) -> None:
        model, vocabulary = self._session.model, self._vocabulary
        job = Job(None, self.categories_changed.emit, lambda _: self.categories_changed.emit([]))
        self._categories_job.compute(lambda _: known_categories(model, vocabulary), job)

    def _list_models(self) -> None:
        self._list_job.compute(lambda _: available_models(), Job(None, self._offer))

    def _offer(self, listed: list[Listed]) -> None:
        self._listed, chosen = listed, self._session.model
        titles = {each.name: each.title for each in listed}
        if chosen not in titles:
            self._session.set_model(DEFAULT_MODEL)
            return
        for choice in (self.model, *(compared.model for compared in self.compared_models)):
            choice.offer(titles)
        self.model.show_value(chosen)
        about = next(f"{each.title}\n{each.description}" for each in listed if each.name == chosen)
        self.model.setToolTip(plain_tip(about))
        # A first guess loads the model, so that the pen does not have to wait for that.
        dot = Sketch.from_strokes([[(0, 0)]])
        self._warm_up_job.compute(
            lambda _: _recognition(chosen, dot, Vocabulary()), Job(None, None)
        )
        self._list_categories()
        self._guess()

    def _add_compared(self) -> None:
        compared, shown = (
            ComparedModel(),
            {self.model.value, *(compared.model.value for compared in self.compared_models)},
        )
        compared.model.offer({each.name: each.title for each in self._listed})
        compared.model.show_value(next((e.name for e in self._listed if e.name not in shown), None))
        compared.changed.connect(self._guess)
        compared.closed.connect(lambda: self._remove_compared(compared))
        self.compared_models.append(compared)
        self._layout.addWidget(compared)
        self._compared_models_changed()

    def _remove_compared(self, compared: ComparedModel) -> None:
        self.compared_models.remove(compared)
        compared.deleteLater()
        self._compared_models_changed()

    def _compared_models_changed(self) -> None:
        self.compare.setEnabled(len(self.compared_models) < _MOST_COMPARED)
        self._guess_job.cancel()
        self.follow(self._sketch)

    def _open_model(self) -> None:
        if path := ask_file(self, "Open a model", f"Models (*{MODEL_SUFFIX});;All files (*)"):
            self.add_model(path)

    def _save_model(self) -> None:
        name, session = self._session.model, self._session
        if path := ask_save(
            self, "Save the model", self.model.currentText(), {MODEL_SUFFIX: "Model"}
        ):
            session.save_file(path, lambda _: write_file(path, model_path(name).read_bytes()))


def _recognition(model: str, sketch: Sketch, vocabulary: Vocabulary) -> Recognition | str:
    """Or the reason why this model has none."""
    try:
        return recognise(model, sketch, vocabulary)
    except StudioError as error:
        return str(error)


def _verdict(found: Recognition | None) -> str:
    if found is None:
        return "What will it be?"
    if found.is_unknown:
        return "Nothing I know"
    best = found.guesses[0].label
    return f"My guess: {best}" if found.is_sure else f"Not sure: {best}?"
