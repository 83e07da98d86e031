"""Choosing a question and a rater. From here one rates, or looks at the agreement."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from sketchstudio.collection import SUFFIX, Field, clean_name
from sketchstudio.gui.commands import Command
from sketchstudio.gui.review.rating.agreement import AgreementPanel
from sketchstudio.gui.review.rating.answering import Answering
from sketchstudio.gui.review.rating.prediction import PredictionPanel
from sketchstudio.gui.review.rating.question import QuestionDialog
from sketchstudio.gui.shell.applying import apply_table
from sketchstudio.gui.widgets.controls import Choice, button, menu_tool, text
from sketchstudio.gui.widgets.dialogs import ask_text
from sketchstudio.gui.widgets.file_dialogs import ask_save
from sketchstudio.gui.widgets.layouts import STRETCH, column, panel, row
from sketchstudio.gui.widgets.result_pages import Offer, ResultPages
from sketchstudio.gui.widgets.table import Column, Row, Table
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.gui.widgets.view import View
from sketchstudio.session import Session
from sketchstudio.session.rating_session import RatingSession
from sketchstudio.sketch.ratings import Raters
from sketchstudio.tasks.team import Turnout, add_question, share, turnout
from sketchstudio.wording import count

_BLIND = "Each rater has an order of their own, and sees only the drawing."


class RatePage(View):
    """No answer is shown here: the next rater starts from this page."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._job = session.job_slot(self)
        self._known_raters: list[str] = []
        self.wanted: str | None = None
        """The question to show once it is among the fields."""
        self.answering, self.agreement = Answering(session), AgreementPanel(session)
        self.prediction = PredictionPanel(session)
        self._score = button("Score the rest", self.show_prediction, "auto-fix")
        self._score.setToolTip("Learn from the ratings so far, and predict one for every sketch")
        self._so_far = text("So far", "heading")
        self.question = Choice("Question", {}, self.refresh).keep_narrow()
        self._prompt, self._takes = text(role="title", wrap=True), text(role="muted", wrap=True)
        self.rater = TextField("Rater's name", "account-outline")
        self.start_button = button("Start", self.start, "play", primary=True)
        self.start_button.setEnabled(False)
        self.turnout = Table(
            "Raters", [Column("Rater", wide=True), Column("Sketches rated", "{:,}".format)]
        )
        self._home = ResultPages(session, "account-multiple-outline", self._home_page())
        self._stack = QStackedWidget()
        for page in (self._home, self.answering, self.agreement, self.prediction):
            self._stack.addWidget(page)
        self.setLayout(column(self._stack))
        self.rater.entered.connect(self.start)
        self.rater.textChanged.connect(
            lambda name: self.start_button.setEnabled(bool(name.strip()))
        )
        self.turnout.chosen.connect(self.rater.setText)
        self.answering.stopped.connect(self.go_home)
        self.agreement.closed.connect(self.go_home)
        self.prediction.closed.connect(self.go_home)
        session.fields_changed.connect(self._follow_fields)
        session.scope_changed.connect(lambda _: self.invalidate())

    @property
    def field(self) -> Field | None:
        return self.session.fields.get(self.question.value)

    def commands(self) -> list[Command]:
        here = partial(Command, view="review")
        if_asked = partial(here, enabled=lambda: self.field is not None)
        return [
            here("annotate", "add-question", "Add a question for raters…", self.add_question),
            if_asked("analyse", "agreement", "Raters' agreement", self.show_agreement),
            here("analyse", "predict", "Predict a number", self.show_prediction),
        ]

    def reset(self) -> None:
        self.wanted = None
        self.rater.reset()
        self.go_home()

    def refresh(self) -> None:
        field = self.field
        if self.session.rating_session or not (field and (question := field.question)):
            return
        self._prompt.setText(question.worded(field.name))
        self._score.setVisible(question.is_scale)
        self._takes.setText(f"The answer is {question.expected}. {_BLIND}")
        where = self.session.scope.conditions
        self._job.read(
            lambda c, _: turnout(c, field.name, where), self._show, on_error=lambda _: None
        )

    def take_focus(self) -> None:
        page = self._stack.currentWidget()
        if isinstance(page, View):
            page.take_focus()
        else:
            (self.rater if self._home.shows_result else self).setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        # A minimised window stays blind.
        if self.session.rating_session and not event.spontaneous():
            self.go_home()

    def start(self) -> None:
        if self.field and (typed := clean_name(self.rater.text())):
            self.rate(self.field, Raters(self._known_raters).spelled(typed))

    def rate(self, field: Field, rater: str) -> None:
        if field.question:
            rating_session = RatingSession(self.session, field.name, rater)
            self.rater.reset()  # so that the next person does not go on under this name
            self.session.set_rating_session(rating_session)
            self.answering.begin(rating_session, field.question)
            self._turn_to(self.answering)

    def go_home(self) -> None:
        self.answering.end()
        self.prediction.reset()
        self._home.show_result() if self.field else self._invite()
        self._turn_to(self._home)
        self.session.set_rating_session(None)
        self.invalidate()

    def show_agreement(self) -> None:
        if field := self.field:
            self.agreement.follow(field)
            self._turn_to(self.agreement)

    def show_prediction(self) -> None:
        self._turn_to(self.prediction)
        self.prediction.follow(self.question.value)

    def add_question(self) -> None:
        if (dialog := QuestionDialog(self.window(), self.session)).ask():
            name, question = dialog.field_name, dialog.question
            (size, balance), where = dialog.sample, self.session.scope.conditions
            self.wanted = name
            self.session.edit(
                lambda c: add_question(c, name, question, size, balance, where),
                lambda asked: self.session.status_message.emit(str(asked)),
            )

    def _invite(self) -> None:
        from_table = partial(apply_table, self, self.session, ratings=True)
        self._home.say(
            "Ask people about the sketches",
            f"On a scale, as a choice, or “what is this?”. {_BLIND}",
            [
                Offer("Add a question…", self.add_question),
                Offer("Ratings from a table…", from_table, primary=False),
            ],
        )

    def _save_for_assistant(self) -> None:
        field, title = self.field, "Save a copy for an assistant"
        if not (field and (rater := ask_text(self, title, "Who will rate it?"))):
            return
        where = self.session.scope.conditions
        if path := ask_save(self, title, f"To rate, for {rater}", {SUFFIX: "Collection"}):
            self.session.start(
                "Saving a copy",
                lambda c, p: share(c, path, where, question=field.name, rater=rater, progress=p),
                lambda copy: self.session.notify(f"{copy}. Merge it when it comes back."),
                must_finish=True,
            )

    def _change_question(self) -> None:
        field = self.field
        if field and (dialog := QuestionDialog(self.window(), self.session, field)).ask():
            name, question = dialog.field_name, dialog.question
            self.session.edit(lambda c: c.edit.change_question(field.name, question, name))

    def _delete_question(self) -> None:
        if field := self.field:
            message = f"Deleted “{field.name}” and its ratings. Undo brings them back."
            self.session.edit(
                lambda c: c.edit.delete_field(field.name),
                lambda _: self.session.status_message.emit(message),
            )

    def _home_page(self) -> QWidget:
        actions = {"Change it…": self._change_question, "Delete it": self._delete_question}
        top = row(
            (self.question, 1),
            menu_tool("This question", "dots-horizontal", actions),
            button("Add a question…", self.add_question, "plus"),
        )
        start = row((self.rater, 1), self.start_button)
        card = panel(column(self._prompt, self._takes, start, margin=16, spacing=12), "card")
        below = row(self._so_far, STRETCH, button("Agreement", self.show_agreement), self._score)
        hand_over = row(button("Save a copy for an assistant…", self._save_for_assistant), STRETCH)
        middle = panel(column(top, card, below, (self.turnout, 1), hand_over, spacing=12))
        middle.setMaximumWidth(600)
        return panel(row(STRETCH, (middle, 6), STRETCH, margin=8))

    def _turn_to(self, page: QWidget) -> None:
        self._stack.setCurrentWidget(page)
        if self.isVisible():
            self.take_focus()

    def _follow_fields(self, renames: Mapping[str, str]) -> None:
        rating = self.session.rating_session
        before = rating.question if rating else self.question.value
        names = [name for name, each in self.session.fields.items() if each.question]
        self.question.offer(names)
        self.question.show_value(
            self.wanted if self.wanted in names else renames.get(before, before)
        )
        self.wanted = None if self.wanted in names else self.wanted
        if self.question.value != before:
            self.go_home()

    def _show(self, found: Turnout) -> None:
        self._known_raters = found.everyone
        self._so_far.setText(f"So far, of {count(found.total, 'sketch')}")
        self.rater.offer(found.everyone)
        self.turnout.fill([Row(name, (name, done)) for name, done in found.rated.items()])
        self.turnout.clearSelection()
