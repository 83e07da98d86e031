"""What the chosen model makes of the inspected sketch, finished and along the way."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QWidget

from sketchstudio.analysis.explanation import GuessHistory, guess_history
from sketchstudio.collection import Collection
from sketchstudio.collection.results import StoredGuess
from sketchstudio.gui.painting import draw_dot, draw_hint, draw_line, draw_text, polygon
from sketchstudio.gui.theme import COLOURS, faded, series
from sketchstudio.gui.widgets.bars import GuessBars, percent
from sketchstudio.gui.widgets.controls import ElidedLabel, column, set_optional_text, text
from sketchstudio.gui.widgets.figure import Figure
from sketchstudio.models.recogniser import SURE, Guess
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.session.commands import label_sketches
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.timeline import Timeline
from sketchstudio.tasks.library import load_recogniser

_IN_SAMPLE = "In-sample: this model, or the network behind it, was trained on this sketch."


class Prediction(NamedTuple):
    model: str
    guesses: list[Guess]
    in_sample: bool
    stored: StoredGuess | None


class GuessTimeline(Figure):
    """The final guesses' probabilities, drawn in step with the pen."""

    def __init__(self) -> None:
        super().__init__("Guesses along the replay")
        self.setFixedHeight(128)
        self.history: GuessHistory | None = None
        self._recognised = 0.0
        self._moment = np.inf

    def plot(self, history: GuessHistory | None, timeline: Timeline | None = None) -> None:
        self.history = history
        if history and timeline and history.recognised_at is not None:
            self._recognised = timeline.stroke_ends[history.recognised_at]
        self.update()

    def show_moment(self, moment: float) -> None:
        self._moment = moment
        self.update()

    def draw(self, painter: QPainter) -> None:
        if self.history is None:
            draw_hint(painter, QRectF(self.rect()), "Guessing at each stage…")
            return
        moments, curves, stroke = self.history
        frame = QRectF(self.rect()).adjusted(10, 26, -104, -10)
        now = min(self._moment, moments[-1])
        xs = frame.x() + moments / (moments[-1] or 1) * frame.width()
        x_now = float(np.interp(now, moments, xs))
        painter.fillRect(QRectF(frame.x(), frame.bottom(), frame.width(), 1), COLOURS.border)
        if stroke is not None:
            x = np.interp(self._recognised, moments, xs)
            painter.fillRect(QRectF(x - 0.5, frame.top(), 1, frame.height()), COLOURS.muted)
            state = "Recognisable" if next(iter(curves.values()))[-1] >= SURE else "Ahead"
            draw_text(
                painter,
                QRectF(10, 4, self.width() - 20, 18),
                f"{state} after stroke {stroke + 1}",
            )
        for rank, (label, chances) in enumerate(curves.items()):
            points = np.column_stack([xs, frame.bottom() - chances * frame.height()])
            tip = x_now, float(np.interp(now, moments, points[:, 1]))
            draw_line(painter, polygon(points), faded(series(rank), 0.22), 1.5)
            draw_line(painter, polygon(np.vstack([points[moments < now], tip])), series(rank), 2)
            draw_dot(painter, QPointF(*tip), 3, series(rank))
            key = QRectF(frame.right() + 20, frame.top() + 28 * rank, 76, 14)
            draw_dot(painter, QPointF(key.x() - 7, key.center().y()), 3, series(rank))
            draw_text(painter, key, label)
            draw_text(
                painter,
                key.translated(0, 13),
                percent(np.interp(now, moments, chances)),
                colour=COLOURS.muted,
            )


class PredictionPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._guess_job = session.job_slot(self)
        self._history_job = session.job_slot(self)
        self._session = session
        self._shown: tuple[Sketch, int | None] | None = None
        self._model = ElidedLabel(role="muted")
        self.bars = GuessBars(height=22)
        self.bars.picked.connect(self._accept)
        self.warning, self._stored = text(role="warning", wrap=True), text(role="muted", wrap=True)
        self.timeline = GuessTimeline()
        self.setLayout(
            column(self.timeline, self._model, self.bars, self.warning, self._stored, spacing=6)
        )
        session.model_changed.connect(self._ask)

    def examine(self, sketch: Sketch, sketch_id: int | None) -> None:
        self._shown = sketch, sketch_id
        self.bars.setToolTip("" if sketch_id is None else "Click a guess to make it the label")
        self._ask()

    def clear(self) -> None:
        self._shown = None
        self._guess_job.cancel()
        self._history_job.cancel()
        self.bars.show_guesses([])
        self.timeline.plot(None)

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()

    def _ask(self) -> None:
        if self._shown is None or not self.isVisible():
            return
        (sketch, sketch_id), name = self._shown, self._session.model

        def predict(collection: Collection, _: Progress) -> Prediction:
            model = load_recogniser(name)
            stored = None if sketch_id is None else collection.results.guess(sketch_id)
            return Prediction(model.title, model.guess([sketch])[0], model.has_seen(sketch), stored)

        self.bars.show_guesses([])
        self._guess_job.run(
            predict, self._show, on_error=lambda e: self.bars.show_guesses([], str(e))
        )
        self._history_job.cancel()
        self.timeline.setVisible(sketch.has_strokes)
        self.timeline.plot(None)
        if sketch.has_strokes:
            self._history_job.run(
                lambda _, progress: (
                    guess_history(load_recogniser(name), sketch, progress),
                    Timeline(sketch),
                ),
                lambda result: self.timeline.plot(*result),
                on_error=lambda _: self.timeline.hide(),
            )

    def _show(self, prediction: Prediction) -> None:
        self._model.setText(prediction.model)
        self.bars.show_guesses(prediction.guesses)
        set_optional_text(self.warning, _IN_SAMPLE if prediction.in_sample else "")
        stored = prediction.stored
        set_optional_text(
            self._stored,
            f"{stored.method}: {stored.prediction}, {percent(stored.confidence)}" if stored else "",
        )

    def _accept(self, label: str) -> None:
        if self._shown and (sketch_id := self._shown[1]) is not None:
            label_sketches(self._session, [sketch_id], label, source="model")
