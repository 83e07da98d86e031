"""Choose a measure and a field to group by, and see how the groups' drawings differ."""

from dataclasses import replace
from functools import partial

from sketchstudio.collection import Collection, Condition
from sketchstudio.errors import StudioError
from sketchstudio.figures.comparison import ComparisonFigure
from sketchstudio.figures.drawing.elements import Labels
from sketchstudio.gui.commands import Command
from sketchstudio.gui.compare.answer import AnswerPanel
from sketchstudio.gui.compare.question import QuestionBar
from sketchstudio.gui.compare.saved import SavedMenu
from sketchstudio.gui.compare.similarity import measure_similarity
from sketchstudio.gui.widgets.analysis_view import AnalysisView
from sketchstudio.gui.widgets.layouts import column
from sketchstudio.gui.widgets.result_pages import Offer, ResultPages, remove_filters
from sketchstudio.gui.widgets.view import MARGIN
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.tasks.comparing import (
    RECOGNISABILITY,
    Choices,
    Design,
    NoSketchesError,
    Portrait,
    SavedComparison,
    choices,
    compare_groups,
    portraits,
)

_Asked = tuple[Design | None, tuple[Condition, ...]]
_Axes = tuple[str, str | None]
_MEASURING = (
    "Measuring how recognisable each sketch is, with models that never saw it."
    " This is done once, and kept."
)


class CompareView(AnalysisView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._choices_job = session.job_slot(self)
        self._asked: _Asked | None = None
        self._ask_again = False
        self._labels: dict[_Axes, Labels] = {}
        """What the user wrote on the figure of each measure and grouping."""
        self._axes: _Axes = "", None
        self.saved = SavedMenu(session, lambda: self.comparison, self.show_comparison)
        self.question = QuestionBar(session, self._start, self.saved)
        self.answer = AnswerPanel(session)
        self.pages = ResultPages(session, "chart-line", self.answer)
        self.setLayout(column(self.question, (self.pages, 1), margin=MARGIN, spacing=10))
        session.fields_changed.connect(self.question.follow_renames)
        self.reset()

    def commands(self) -> list[Command]:
        actions = {
            "export-comparison": ("Export the comparison…", self.answer.export),
            "save-comparison": ("Save the comparison…", self.saved.save),
            "copy-methods": ("Copy the comparison's methods", self.answer.copy_methods),
            "copy-call": ("Copy the comparison as Python", self.answer.copy_call),
        }
        measure = partial(measure_similarity, self, self.session, self._show_similarity)
        return [
            # It names no view, so that it opens over the sketches that are selected.
            Command("analyse", "similarity", "Measure similarity…", measure),
            *(Command("analyse", name, *each, view="compare") for name, each in actions.items()),
        ]

    @property
    def comparison(self) -> SavedComparison | None:
        """What is asked now, to find again. None until there is a question."""
        if (question := self.question.value) is None:
            return None
        self._keep_labels()
        labels = self._labels.get(question[:2], Labels())
        return SavedComparison(question, self.session.scope.conditions, labels)

    def ask(self, comparison: SavedComparison) -> None:
        """Take up its question, in the present scope."""
        self._forget()
        self._say()
        self._labels[comparison.question[:2]] = Labels(*comparison.labels)
        self.question.show_question(comparison.question)
        self.invalidate()

    def show_comparison(self, comparison: SavedComparison) -> None:
        self.session.set_scope(replace(self.session.scope, conditions=comparison.scope))
        self.ask(comparison)

    def reset(self) -> None:
        self._choices_job.cancel()
        self._forget()
        self.question.reset()
        self._say()
        self._labels.clear()

    def refresh(self) -> None:
        overview = self.session.overview
        self._choices_job.read(lambda c, _: choices(c, overview), self._offer)
        self.saved.refresh()

    def take_focus(self) -> None:
        self.question.measure.setFocus()

    def _forget(self) -> None:
        self._asked, self._ask_again = None, False
        self.pages.cancel()

    def _offer(self, offered: Choices) -> None:
        self.question.setVisible(self.session.overview.sketches > 0)
        if not self.session.overview.sketches:
            self._forget()
            detail = "Open some sketches. A table's other columns, such as age, become the groups."
            self._say(
                "Nothing to compare yet", detail, Offer("Open a table or files…", "open-files")
            )
            return
        self.question.offer(offered)
        if self._asked == self._wanted and self.pages.job.is_busy:
            self._ask_again = True  # starting over at each change would never let long work end
        elif self._asked != self._wanted or not self.pages.was_cancelled:
            self._start()

    @property
    def _wanted(self) -> _Asked:
        return self.question.value, self.session.scope.conditions

    def _show_similarity(self, measure: str, order: str | None) -> None:
        before = self.question.value
        self.ask(SavedComparison(Design(measure, order or (before.by if before else None))))
        self.answer.turn_to_figure()
        self.session.command_requested.emit("view-compare")

    def _start(self) -> None:
        is_new = self._asked != self._wanted or self.pages.was_cancelled
        self._forget()
        self._asked = question, scope = self._wanted
        if question is None:
            return

        def work(collection: Collection, progress: Progress) -> list[Portrait]:
            found = compare_groups(collection, question, scope, progress=progress.part(0, 0.8))
            # Fitting and placing a million dots take a while.
            progress.publish(ComparisonFigure(found, progress=progress.part(0.8, 0.9)))
            return portraits(collection, found, progress.part(0.9, 1))

        if is_new:
            self._say("Comparing…", _MEASURING if RECOGNISABILITY in question else "")
        self.pages.run(
            "Comparing",
            work,
            self.answer.show_portraits,
            retry=self._start,
            on_partial=partial(self._show, question),
            on_error=self._explain,
            on_end=self._end,
        )

    def _end(self) -> None:
        self.answer.end_portraits()
        if self._ask_again:
            self.invalidate()

    def _show(self, question: Design, figure: ComparisonFigure) -> None:
        found = figure.found
        self._keep_labels()
        self._axes = question[:2]
        figure.labels = self._labels.get(self._axes, Labels())
        self.question.follow_answer(found, figure.effect)
        self.answer.show_figure(figure)
        self.pages.show_result()
        if found.stored_a_field:
            self.session.refresh()

    def _explain(self, error: StudioError) -> None:
        offers = [remove_filters(self.session)] if self.session.scope.conditions else []
        if not isinstance(error, NoSketchesError):
            if RECOGNISABILITY in (self.question.value or ()) and self.session.overview.unlabelled:
                offers = [Offer("Label some sketches", "queue")]
            ask_simply = partial(self.ask, SavedComparison(Design("ink_area")))
            offers.append(Offer("Compare ink area", ask_simply, primary=False))
            self._say("This cannot be compared", str(error), *offers)
        elif offers:
            detail = "No sketch passes the filters, apart from any that are excluded."
            self._say("Nothing to compare", detail, *offers)
        else:
            browse = Offer("Browse the sketches", "view-browse")
            self._say("Nothing to compare", "Every sketch is excluded.", browse)

    def _keep_labels(self) -> None:
        if figure := self.answer.plot.figure:
            self._labels[self._axes] = figure.labels

    def _say(self, title: str = "", detail: str = "", *offers: Offer) -> None:
        self._keep_labels()
        self.answer.clear()
        self.pages.say(title, detail, offers)
