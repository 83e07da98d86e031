"""One sketch and one question at a time, answered from the keyboard."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy

from sketchstudio.collection import Collection, clean_name
from sketchstudio.errors import StudioError
from sketchstudio.gui.inspector.viewer import LoadedSketch, SketchViewer
from sketchstudio.gui.review.queue_view import NUMBER_KEYS, QueueView
from sketchstudio.gui.widgets.controls import (
    ElidedLabel,
    button,
    plain_tip,
    set_optional_text,
    text,
)
from sketchstudio.gui.widgets.layouts import STRETCH, column, panel, row
from sketchstudio.gui.widgets.result_pages import Message, Offer
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.progress import Progress
from sketchstudio.session import Notice, Session
from sketchstudio.session.queue import Turn
from sketchstudio.session.rating_session import RatingSession
from sketchstudio.sketch import Entry, Question
from sketchstudio.sketch.ratings import Answer
from sketchstudio.tasks.team import Workload, keyed_answers, prompt_for, typed_answer, workload

_Shown = tuple[LoadedSketch, Answer | None, str]
_OFFERED = 5_000  # at a time, so that a key costs the same in any collection


class Answering(QueueView):
    """A rater's screen.

    It is given the drawing and the prompt alone, so it has nothing else to let slip.
    """

    stopped = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._list_job, self._sketch_job = session.job_slot(self), session.job_slot(self)
        self._rating: RatingSession | None = None
        self._question = Question("guess")
        self._keyed: dict[str, Answer] = {}
        self._is_listed = False
        self.viewer = SketchViewer()
        self.viewer.setMinimumSize(240, 240)
        self.prompt, self.progress = text(role="title", wrap=True), ElidedLabel(role="muted")
        self.earlier, self.problem = text(role="muted", wrap=True), text(role="warning", wrap=True)
        self.field = TextField("Your answer")
        self.field.entered.connect(self.accept)
        self.keys: dict[str, QPushButton] = {}
        self._key_column = column(spacing=6)
        self._scale = text(wrap=True)
        words = (self.prompt, self.progress, self._key_column, self._scale, self.field)
        side = panel(column(*words, self.earlier, self.problem, STRETCH, spacing=10))
        side.setFixedWidth(280)
        stop = button("Stop", self.stopped.emit)
        stop.setToolTip("Esc")
        self.lay_out((row((self.viewer, 1), side, spacing=14), 1), stop)
        self.listen_to(self.field)
        session.notified.connect(self._hint_at)

    def begin(self, rating: RatingSession, question: Question) -> None:
        self.end()
        self._rating, self._question = rating, question
        self._keyed = keyed_answers(question)
        words: dict[Answer, str] = dict(question.words)
        scale = "\n".join(f"{point}: {meaning}" for point, meaning in words.items())
        set_optional_text(self._scale, "" if self._keyed else scale)
        for key, answer in self._keyed.items():
            title = (
                f"{answer}    {words.get(answer, '')}"
                if question.is_scale
                else f"{key}    {answer}"
            )
            self._add_key_button(key, title.strip(), f"{words.get(answer, answer)} (press {key})")
        self.field.offer(question.choices)
        self.field.highlights_first = question.kind == "choice"
        self.field.setPlaceholderText(
            question.expected.capitalize() if question.is_scale else "Your answer"
        )
        for widget in (self.field, self.accept_button):
            widget.setVisible(not self._keyed)
        how = "Press a number" if self._keyed else "Type your answer and press Enter"
        self.hint.setText(f"{how}. → skips, ← goes back, Esc stops.")
        set_optional_text(self.problem, "")
        rating.correction_moved.connect(self._return_to)
        self.refresh()

    def end(self) -> None:
        self._list_job.cancel()
        self._rating, self._is_listed = None, False
        self.queue.clear()
        self.prompt.clear()
        while self.keys:
            _, old = self.keys.popitem()
            old.hide()
            old.deleteLater()

    def refresh(self) -> None:
        if rating := self._rating:
            where = self.session.scope.conditions
            self._list_job.read(
                lambda c, _: workload(c, rating.question, rating.rater, where),
                partial(self._offer, rating),
                on_error=self._give_up,
            )

    def take_focus(self) -> None:
        (self.field if self.field.isVisible() else self).setFocus()

    def show_turn(self) -> None:
        self._sketch_job.cancel()
        self.field.reset()
        self._show(None, None, self.prompt.text())
        if (rating := self._rating) is None or (sketch_id := self.queue.current) is None:
            return
        is_held, question = self.queue.is_held, self._question

        def load(collection: Collection, _: Progress) -> _Shown:
            rated = collection.ratings.of([sketch_id]).get(sketch_id, {}).get(rating.question)
            [sketch] = collection.sketches([sketch_id])
            own = rated.answers.get(rating.rater) if rated and is_held else None
            prompt = prompt_for(collection, rating.question, question, sketch_id)
            return LoadedSketch.of(Entry("", sketch)), own, prompt

        self._sketch_job.run(load, lambda found: self._show(*found), after_edits=is_held)

    def nothing_left(self) -> Message:
        stop = [Offer("Stop", self.stopped.emit, primary=False)]
        if not self._is_listed:
            return Message("Shuffling…", "", stop)
        return Message("That was the last", "Thank you. Every answer has been saved.", stop)

    def choose(self, index: int) -> None:
        key = NUMBER_KEYS[index]
        if not self._keyed:
            self.field.insert(key)
        elif key in self._keyed:
            self._answer(self._keyed[key])

    def accept(self) -> None:
        if typed := clean_name(self.field.text()):
            categories = self.session.overview.categories
            if (answer := typed_answer(self._question, typed, categories)) is not None:
                self._answer(answer)
            else:
                set_optional_text(self.problem, f"The answer is {self._question.expected}.")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.stopped.emit()
        else:
            super().keyPressEvent(event)

    def _add_key_button(self, key: str, title: str, tip: str) -> None:
        choose = partial(self.choose, NUMBER_KEYS.index(key))
        made = self.keys[key] = button(title.replace("&", "&&"), choose)
        made.setToolTip(plain_tip(tip))
        made.setProperty("role", "answer")
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._key_column.addWidget(made)

    def _answer(self, answer: Answer) -> None:
        sketch_id = self.queue.current
        if self._rating and sketch_id is not None and self.viewer.loaded:  # never unseen
            set_optional_text(self.problem, "")
            self._rating.answer(sketch_id, answer, is_correction=self.queue.is_held)
            self.queue.finish()

    def _offer(self, rating: RatingSession, work: Workload) -> None:
        self._is_listed = True
        done = work.total - len(work.waiting)
        self.progress.setText(f"{rating.rater}: {done:,} of {work.total:,} rated")
        self.queue.offer(work.waiting[: _OFFERED + len(self.queue.skipped)].tolist())

    def _show(self, loaded: LoadedSketch | None, own: Answer | None, prompt: str) -> None:
        self.prompt.setText(prompt)
        self.viewer.show_loaded(loaded)
        set_optional_text(self.earlier, "" if own is None else f"You answered {own}.")

    def _return_to(self, sketch_id: int) -> None:
        self.queue.go_to(Turn([sketch_id]), held=True)
        self.show_turn()

    def _hint_at(self, notice: Notice) -> None:
        if notice.alert:  # its own words might name a sketch or a label
            warning = "Something has failed, and answers may not be saved. Stop to read about it."
            set_optional_text(self.problem, warning)

    def _give_up(self, error: StudioError) -> None:
        self.stopped.emit()
        self.session.notify(str(error), alert=True)
