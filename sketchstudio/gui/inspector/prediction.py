"""What the chosen model makes of the inspected sketch."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sketchstudio.gui.widgets.bars import GuessBars
from sketchstudio.gui.widgets.controls import ElidedLabel, set_optional_text, text
from sketchstudio.gui.widgets.dialogs import confirm
from sketchstudio.gui.widgets.layouts import column
from sketchstudio.session import Session
from sketchstudio.session.commands import label_sketches
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.classifying import Prediction, predict

IN_SAMPLE = "In-sample: this model, or the network behind it, was trained on this sketch."


class PredictionPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._guess_job = session.job_slot(self)
        self._session = session
        self._shown: tuple[Sketch, int | None] | None = None
        self._model = ElidedLabel(role="muted")
        self.bars = GuessBars(height=22)
        self.bars.picked.connect(self._accept)
        self.warning = text(role="warning", wrap=True)
        self.setLayout(column(self._model, self.bars, self.warning, spacing=6))
        session.model_changed.connect(self._ask)

    def examine(self, sketch: Sketch, sketch_id: int | None) -> None:
        self._shown = sketch, sketch_id
        self.bars.setToolTip("" if sketch_id is None else "Click a guess to make it the label")
        self._ask()

    def clear(self) -> None:
        self._shown = None
        self._guess_job.cancel()
        self.bars.show_guesses([])

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()

    def _ask(self) -> None:
        if self._shown is None or not self.isVisible():
            return
        (sketch, _), name = self._shown, self._session.model

        self.bars.show_guesses([])
        self._guess_job.run(
            lambda *_: predict(name, sketch),
            self._show,
            on_error=lambda e: self.bars.show_guesses([], str(e)),
        )

    def _show(self, prediction: Prediction) -> None:
        title, found = prediction.model, prediction.recognition
        self._model.setText(f"{title}: nothing I know" if found.is_unknown else title)
        self.bars.show_guesses(found.overall)
        set_optional_text(self.warning, IN_SAMPLE if prediction.in_sample else "")

    def _accept(self, label: str) -> None:
        if self._shown and (sketch_id := self._shown[1]) is not None:
            new = label not in self._session.overview.categories
            question = f"“{label}” is not a category yet. Add it, with this sketch?"
            if not new or confirm(self, "New category", question, "Add"):
                label_sketches(self._session, [sketch_id], label, source="model", new=new)
