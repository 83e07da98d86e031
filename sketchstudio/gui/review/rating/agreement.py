"""Alpha, each rater against the rest, and the sketches that they disagree on most."""

import numpy as np
from PySide6.QtCore import Signal

from sketchstudio.collection import Field
from sketchstudio.gui.widgets.analysis_view import AnalysisView
from sketchstudio.gui.widgets.controls import (
    Choice,
    ElidedLabel,
    button,
    set_optional_text,
    text,
    tool,
)
from sketchstudio.gui.widgets.grid import SketchGrid
from sketchstudio.gui.widgets.layouts import STRETCH, column, panel, row
from sketchstudio.gui.widgets.panes import with_side
from sketchstudio.gui.widgets.result_pages import ResultPages
from sketchstudio.gui.widgets.table import Column, Row, Table
from sketchstudio.gui.widgets.view import copy_text
from sketchstudio.session import Session
from sketchstudio.tasks.evaluating import evaluate_predictions
from sketchstudio.tasks.team import LEVELS, Agreement, agreement
from sketchstudio.wording import count

_MOST_SHOWN = 200
_RATERS = [
    Column("Rater", wide=True),
    Column("Sketches", "{:,}".format),
    Column("Alpha", "{:.2f}".format),
    Column("Same", "{:.0%}".format),
]
_ALPHA = "Full agreement gives 1, and chance 0."


class AgreementPanel(AnalysisView):
    closed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._field: Field | None = None
        self.found: Agreement | None = None
        self._title, self.alpha = ElidedLabel(role="heading"), text(role="title")
        self._about, self.answers = text(role="muted", wrap=True), text(wrap=True)
        self.interval, self.iccs = text(), text(wrap=True)
        levels = {level: level.capitalize() for level in reversed(LEVELS)}
        self.level = Choice("Level of measurement", levels, self.refresh)
        self._score = button("Score against the labels", self._evaluate)
        self._score.setToolTip("Every guess, with a confusion matrix, in Models")
        self.raters = Table("Raters", _RATERS)
        self.grid = SketchGrid(session, "Most disagreed on", 116)
        self.grid.hint = "The raters agree on every sketch"
        self._browse = tool("Show them in Browse", "view-grid-outline", self._show_in_browse)
        save = tool("Export this table", "export-variant", lambda: self.raters.export(session))
        heading = row(text("Each rater against the rest", "heading"), STRETCH, save)
        copy = button("Copy methods", self._copy_methods)
        numbers = (row(self.alpha, STRETCH, copy), self.interval, self._about, self.iccs)
        left = panel(column(*numbers, heading, (self.raters, 1)))
        left.setMinimumWidth(280)
        heading = row(text("Most disagreed on", "heading"), STRETCH, self._browse)
        right = panel(column(heading, (self.grid, 1), self.answers))
        results = with_side("raters", left, right, left, 380)
        self.pages = ResultPages(session, "account-multiple-outline", results)
        back = button("Back", self.closed.emit, "arrow-left")
        top = row(back, (self._title, 1), self.level, self._score)
        self.setLayout(column(top, (self.pages, 1)))
        session.selection_changed.connect(self._show_answers)

    def follow(self, field: Field) -> None:
        assert field.question
        self._field, self.found = field, None
        self._title.setText(f"Agreement on {field.name}")
        self.level.setVisible(field.question.is_scale)
        self._score.setVisible(not field.question.is_scale)
        self.pages.say("Measuring…")
        self.invalidate()

    def refresh(self) -> None:
        if field := self._field:
            where = self.session.scope.conditions
            level = self.level.value if field.type == "number" else None
            self.pages.job.read(
                lambda c, _: agreement(c, field.name, where=where, level=level, top=_MOST_SHOWN),
                self._show,
                on_error=lambda error: self.pages.say("Nothing to compare", str(error)),
            )

    def _show(self, found: Agreement) -> None:
        self.found = found
        self.alpha.setText(
            "Alpha is undefined" if found.alpha is None else f"Alpha {found.alpha:.3f}"
        )
        self._about.setText(
            f"Krippendorff's, {found.level}, from {count(found.raters, 'rater')} and"
            f" {count(found.sketches, 'sketch')}. {_ALPHA} Two raters give the same answer"
            f" {found.same:.0%} of the time."
        )
        set_optional_text(self.interval, found.interval)
        set_optional_text(self.iccs, found.intraclass)
        self.raters.fill([Row(each.name, each) for each in found.by_rater])
        self.grid.captions = {each.id: each.brief_tally for each in found.disputed}
        self.grid.show_ids(np.array(list(self.grid.captions), np.int64), keep_place=True)
        self._browse.setEnabled(bool(found.disputed))
        self.pages.show_result()
        self._show_answers()

    def _show_answers(self) -> None:
        disputed = self.found.disputed if self.found else []
        said = (each.who_said_what for each in disputed if each.id == self.session.current)
        self.answers.setText(next(said, "Click a sketch to see who said what." * bool(disputed)))

    def _copy_methods(self) -> None:
        if self.found:
            copy_text(self.session, self.found.methods, "the methods")

    def _show_in_browse(self) -> None:
        self.session.browse(self.grid.ids, "most disagreed on", captions=self.grid.captions)

    def _evaluate(self) -> None:
        if (field := self._field) is None:
            return
        session, where = self.session, self.session.scope.conditions

        def show(_: object) -> None:
            session.refresh()
            if self.isVisible():
                session.command_requested.emit("view-models")

        session.start(
            "Scoring the guesses",
            lambda c, progress: evaluate_predictions(c, field.name, where=where, progress=progress),
            show,
        )
