"""The guesses beside the canvas: one model's, or several side by side."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from sketchstudio.gui.settings import save_setting, setting
from sketchstudio.gui.widgets.bars import GuessBars, verdict
from sketchstudio.gui.widgets.controls import Choice, ElidedLabel, menu_tool, plain_tip, tool
from sketchstudio.gui.widgets.file_dialogs import ask_file, ask_save
from sketchstudio.gui.widgets.layouts import column, row
from sketchstudio.gui.widgets.timing import delayed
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
_COMPARED_EVERY_MS = 250  # more often, and they slow the first model's guesses
_PAPERS_MODEL = "ova-svm"


class LiveBars(GuessBars):
    """Guesses at once, or as soon as the guess under way is in: a moving pen must get answers."""

    guessed = Signal()

    def __init__(self, session: Session, rows: int = 5, height: int = 30) -> None:
        super().__init__(rows, height)
        self.job = session.job_slot(self)
        self.recognition: Recognition | None = None
        self._wanted: tuple[str, Sketch, Vocabulary] | None = None

    def follow(self, model: str, sketch: Sketch | None, vocabulary: Vocabulary) -> None:
        self._wanted = None if sketch is None else (model, sketch, vocabulary)
        if sketch is None:
            self.job.cancel()
            self._show(None, "Guesses appear as you draw")
        else:
            self._catch_up()

    def _catch_up(self) -> None:
        if (wanted := self._wanted) and not self.job.is_busy:
            self._wanted = None
            self.job.compute(
                lambda _: recognise(*wanted),
                self._show,
                on_error=lambda error: self._show(None, str(error)),
                on_end=self._catch_up,
            )

    def _show(self, found: Recognition | None, hint: str = "") -> None:
        self.recognition = found
        self.show_guesses(found.overall if found else [], hint)
        self.guessed.emit()


class ComparedModel(QWidget):
    """Another model's view of the same drawing. A slow one does not hold up the first."""

    changed = Signal()
    closed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.model = Choice("Model to compare", [], self.changed.emit)
        self.bars = LiveBars(session, rows=3, height=24)
        remove = tool("Stop comparing this model", "close", self.closed.emit)
        self.setLayout(column(row((self.model, 1), remove, spacing=2), self.bars, spacing=6))


class GuessPanel(QWidget):
    guessed = Signal()
    categories_changed = Signal(list)
    """What the chosen model can now answer."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._list_job = session.job_slot(self)
        self._warm_up_job = session.job_slot(self)
        self._categories_job = session.job_slot(self)
        self._session = session
        self._sketch: Sketch | None = None
        self._listed: list[Listed] = []
        self.compared_models: list[ComparedModel] = []
        self._compared_due = delayed(self, _COMPARED_EVERY_MS, self._guess_compared)
        self._vocabulary = Vocabulary()
        self.only_own = QCheckBox("Only this collection's categories")
        self.only_own.toggled.connect(self.follow_collection)
        self.verdict = ElidedLabel(role="title")
        self.bars = LiveBars(session)
        self.bars.guessed.connect(self._announce)
        self.model = Choice("Model", [], lambda: session.set_model(self.model.value))
        self.compare = tool("Compare another model", "plus", self._compare_another)
        files = {"Open a model file…": self._open_model, "Save this model as…": self._save_model}
        more = menu_tool("Model files", "dots-vertical", files)
        picker = row((self.model, 1), self.compare, more, spacing=2)
        self._layout = column(self.verdict, picker, self.bars, self.only_own)
        self.setLayout(self._layout)
        session.model_changed.connect(self._list_models)
        self._list_models()
        self.follow(None)

    @property
    def is_guessing(self) -> bool:
        return self.bars.job.is_busy

    @property
    def recognition(self) -> Recognition | None:
        return self.bars.recognition

    def follow(self, sketch: Sketch | None) -> None:
        self._sketch = sketch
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
        self.bars.follow(self._session.model, self._sketch, self._vocabulary)
        if self._sketch is None:
            self._guess_compared()
        elif not self._compared_due.isActive():
            self._compared_due.start()

    def _guess_compared(self) -> None:
        for each in self.compared_models:
            each.bars.follow(each.model.value, self._sketch, self._vocabulary)

    def _announce(self) -> None:
        self.verdict.setText(verdict(self.recognition))
        self.guessed.emit()

    def _list_categories(self) -> None:
        model, vocabulary = self._session.model, self._vocabulary
        self._categories_job.compute(
            lambda _: known_categories(model, vocabulary),
            self.categories_changed.emit,
            on_error=lambda _: self.categories_changed.emit([]),
        )

    def _list_models(self) -> None:
        self._list_job.compute(lambda _: available_models(), self._offer)

    def _offer(self, listed: list[Listed]) -> None:
        is_first, self._listed, chosen = not self._listed, listed, self._session.model
        for name in setting("compared", _PAPERS_MODEL).splitlines() if is_first else ():
            if name in (each.name for each in listed):
                self._add_compared(name)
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
            lambda _: recognise(chosen, dot, Vocabulary()), on_error=lambda _: None
        )
        self._list_categories()
        self._guess()

    def _compare_another(self) -> None:
        shown = {self.model.value, *(each.model.value for each in self.compared_models)}
        self._add_compared(next((e.name for e in self._listed if e.name not in shown), None))

    def _add_compared(self, name: str | None) -> None:
        compared = ComparedModel(self._session)
        compared.model.offer({each.name: each.title for each in self._listed})
        compared.model.show_value(name)
        compared.changed.connect(self._compared_models_changed)
        compared.closed.connect(lambda: self._remove_compared(compared))
        self.compared_models.append(compared)
        self._layout.addWidget(compared)
        self._compared_models_changed()

    def _remove_compared(self, compared: ComparedModel) -> None:
        self.compared_models.remove(compared)
        compared.bars.follow("", None, self._vocabulary)
        compared.deleteLater()
        self._compared_models_changed()

    def _compared_models_changed(self) -> None:
        self.compare.setEnabled(len(self.compared_models) < _MOST_COMPARED)
        save_setting("compared", "\n".join(each.model.value for each in self.compared_models))
        self._guess()

    def _open_model(self) -> None:
        if path := ask_file(self, "Open a model", f"Models (*{MODEL_SUFFIX});;All files (*)"):
            self.add_model(path)

    def _save_model(self) -> None:
        name, session = self._session.model, self._session
        if path := ask_save(
            self, "Save the model", self.model.currentText(), {MODEL_SUFFIX: "Model"}
        ):
            session.save_file(path, lambda _: write_file(path, model_path(name).read_bytes()))
