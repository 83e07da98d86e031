"""What the chosen model makes of a sketch at the moment that its replay has reached."""

from bisect import bisect_right
from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sketchstudio.analysis.explanation import GuessHistory
from sketchstudio.figures.timeline import GuessTimeline
from sketchstudio.gui.inspector.prediction import IN_SAMPLE
from sketchstudio.gui.widgets.bars import GuessBars, verdict
from sketchstudio.gui.widgets.controls import ElidedLabel, set_optional_text, text
from sketchstudio.gui.widgets.layouts import column
from sketchstudio.models.recogniser import Recognition
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.timeline import Timeline
from sketchstudio.tasks.classifying import Prediction, guesses_along, predict


class RunningGuesses(QWidget):
    """Guesses arrive in the replay's order, so the first are there before the last are made."""

    arrived = Signal(object)
    """The moments so far, each with its recognition."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._job = session, session.job_slot(self)
        self._sketch: Sketch | None = None
        self._along: Sequence[tuple[float, Recognition]] = ()
        self._moment = 0.0
        self._shown: Recognition | None = None
        self.figure: GuessTimeline | None = None
        self.verdict, self._model = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.bars = GuessBars(height=34, animated=True)
        self.bars.unsetCursor()
        self.finding, self.warning = text(wrap=True), text(role="warning", wrap=True)
        heading = column(self.verdict, self._model, spacing=2)
        self.setLayout(column(heading, self.bars, self.finding, self.warning))
        session.model_changed.connect(lambda: self.examine(self._sketch))

    def examine(self, sketch: Sketch | None) -> None:
        self._sketch, self.figure, model = sketch, None, self._session.model
        self._job.cancel()
        self._take(())
        self.verdict.setText(verdict(None))
        self.bars.show_guesses([])
        for label in (self.finding, self.warning):
            set_optional_text(label, "")
        if sketch is None:
            return

        def guess(_: object, progress: Progress) -> tuple[Prediction, GuessHistory | None]:
            history = guesses_along(model, sketch, progress) if sketch.has_strokes else None
            return predict(model, sketch), history

        self._job.run(
            guess,
            lambda found: self._finish(sketch, *found),
            on_partial=self._take,
            on_error=lambda error: self.bars.show_guesses([], str(error)),
        )

    def show_moment(self, moment: float) -> None:
        self._moment = moment
        passed = bisect_right(self._along, moment, key=lambda each: each[0])
        found = self._along[passed - 1][1] if passed else None
        if found is not self._shown:
            self._shown = found
            self.verdict.setText(verdict(found))
            self.bars.show_guesses(found.overall if found else [])

    def _take(self, along: Sequence[tuple[float, Recognition]]) -> None:
        self._along = along
        self.show_moment(self._moment)
        self.arrived.emit(along)

    def _finish(self, sketch: Sketch, last: Prediction, history: GuessHistory | None) -> None:
        self._model.setText(last.model)
        set_optional_text(self.warning, IN_SAMPLE if last.in_sample else "")
        if history is None:
            self._take([(0, last.recognition)])
            return
        self._take(list(zip(history.moments.tolist(), history.recognitions, strict=True)))
        self.figure = GuessTimeline(history, Timeline(sketch))
        if finding := self.figure.finding:
            label = last.recognition.guesses[0].label
            set_optional_text(self.finding, f"“{label}”: {finding.lower()}.")
