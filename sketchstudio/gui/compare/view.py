"""Choose a measure and a field to group by, and see how the groups' drawings differ."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QStackedWidget

from sketchstudio.collection import Collection, Condition
from sketchstudio.errors import StudioError
from sketchstudio.figures.comparison import ComparisonFigure
from sketchstudio.gui.commands import Command
from sketchstudio.gui.compare.answer import AnswerPanel
from sketchstudio.gui.compare.question import QuestionBar
from sketchstudio.gui.widgets.analysis_view import AnalysisView
from sketchstudio.gui.widgets.controls import button
from sketchstudio.gui.widgets.layouts import column
from sketchstudio.gui.widgets.view import MARGIN, EmptyState, command_button
from sketchstudio.progress import Progress
from sketchstudio.session import Scope, Session
from sketchstudio.tasks.comparing import (
    RECOGNISABILITY,
    Choices,
    Design,
    NoSketchesError,
    Portrait,
    choices,
    compare_groups,
    portraits,
)

_Asked = tuple[Design, tuple[Condition, ...]]
_MEASURING = (
    "Measuring how recognisable each sketch is, with models that never saw it."
    " This is done once, and kept."
)


class CompareView(AnalysisView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._choices_job, self._job = session.job_slot(self), session.job_slot(self)
        self._asked: _Asked | None = None
        self._ask_again = self._has_outcome = False
        self.question = QuestionBar(self._start)
        self.answer = AnswerPanel(session)
        offer = partial(command_button, session, primary=True)
        self._open = offer("Open a table or files…", "open-files")
        self._label = offer("Label some sketches", "queue")
        self._widen = button("Remove the filters", lambda: session.set_scope(Scope()), primary=True)
        self._retry = button("Try again", self._start, primary=True)
        self._simplify = button("Compare ink area", self._ask_simply)
        self._browse = offer("Browse the sketches", "view-browse")
        self._offers = (
            self._open,
            self._label,
            self._browse,
            self._widen,
            self._retry,
            self._simplify,
        )
        self.message = EmptyState("chart-line", "", "", *self._offers)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.message)
        self._pages.addWidget(self.answer)
        self.setLayout(column(self.question, (self._pages, 1), margin=MARGIN, spacing=10))
        session.fields_changed.connect(self.question.follow_renames)
        self.reset()

    def commands(self) -> list[Command]:
        title, export = "Export the comparison…", self.answer.export
        return [Command("analyse", "export-comparison", title, export, view="compare")]

    def reset(self) -> None:
        self._choices_job.cancel()
        self._forget()
        self.question.reset()
        self._say("", "")

    def refresh(self) -> None:
        overview = self.session.overview
        self._choices_job.read(lambda c, _: choices(c, overview), self._offer)

    def take_focus(self) -> None:
        self.question.measure.setFocus()

    def _forget(self) -> None:
        self._asked, self._ask_again, self._has_outcome = None, False, False
        self._job.cancel()

    def _offer(self, offered: Choices) -> None:
        self.question.setVisible(self.session.overview.sketches > 0)
        if not self.session.overview.sketches:
            self._forget()
            detail = "Open some sketches. A table's other columns, such as age, become the groups."
            self._say("Nothing to compare yet", detail, self._open)
            return
        self.question.offer(offered)
        if self._asked == self._wanted and self._job.is_busy:
            self._ask_again = True  # starting over at each change would never let long work end
        elif self._asked != self._wanted or self._has_outcome:  # what was cancelled stays so
            self._start()

    @property
    def _wanted(self) -> _Asked:
        return self.question.value, self.session.scope.conditions

    def _ask_simply(self) -> None:
        self.question.show_question(Design("ink_area"))
        self._start()

    def _start(self) -> None:
        is_new = self._asked != self._wanted or not self._has_outcome
        self._forget()
        self._asked = asked = question, scope = self._wanted

        def work(collection: Collection, progress: Progress) -> list[Portrait]:
            found = compare_groups(collection, question, scope, progress=progress.part(0, 0.9))
            progress.publish(ComparisonFigure(found))  # placing a million dots takes a while
            return portraits(collection, found, progress.part(0.9, 1))

        if is_new:
            self._say("Comparing…", _MEASURING if RECOGNISABILITY in question else "")
        self._job.run(
            work,
            self.answer.show_portraits,
            title="Comparing",
            on_partial=self._show,
            on_error=self._explain,
            on_end=lambda: self._end() if self._asked is asked else None,
            after_edits=True,
        )

    def _end(self) -> None:
        if not self._has_outcome:
            self._say("Cancelled", "Choose another measure, or try again.", self._retry)
            return
        self.answer.end_portraits()
        if self._ask_again:
            self.invalidate()

    def _show(self, figure: ComparisonFigure) -> None:
        self._has_outcome, found = True, figure.found
        self.question.offer_ranges(found.groups.is_binned or found.series.is_binned)
        self.answer.show_figure(figure)
        self._pages.setCurrentWidget(self.answer)
        if found.stored_a_field:
            self.session.refresh()

    def _explain(self, error: StudioError) -> None:
        self._has_outcome, is_filtered = True, bool(self.session.scope.conditions)
        if not isinstance(error, NoSketchesError):
            offers = [self._widen] if is_filtered else []
            if RECOGNISABILITY in self.question.value and self.session.overview.unlabelled:
                offers = [self._label]
            self._say("This cannot be compared", str(error), *offers, self._simplify)
        elif is_filtered:
            detail = "No sketch passes the filters, apart from any that are excluded."
            self._say("Nothing to compare", detail, self._widen)
        else:
            self._say("Nothing to compare", "Every sketch is excluded.", self._browse)

    def _say(self, title: str, detail: str, *offers: QPushButton) -> None:
        self.answer.clear()
        self.message.explain(title, detail)
        for each in self._offers:
            each.setVisible(each in offers)
        self._pages.setCurrentWidget(self.message)
