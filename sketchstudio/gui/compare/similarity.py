"""Similarity in Compare: the dialog that makes it a field, and the matrix between groups."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sketchstudio.collection import Among, Collection, Where, clean_name
from sketchstudio.errors import StudioError
from sketchstudio.figures.matrix import SimilarityMatrix
from sketchstudio.gui.plots.view import FigureView
from sketchstudio.gui.widgets.controls import Choice, form, text
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.participant_choice import ParticipantChoice
from sketchstudio.gui.widgets.result_pages import ResultPages
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.gui.widgets.tick_list import TickList
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.tasks.comparing import Comparison
from sketchstudio.tasks.scores import SIMILARITY, Similarity, similarity, similarity_between
from sketchstudio.tasks.vectors import default_features
from sketchstudio.wording import count

_OWN_LEFT_OUT = "A sketch is never compared with its own participant's."
_IN_SERIES = "The fields that are ticked make one series. Its first sketch gets no value."


class SimilarityDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        self._session, self._selected = session, Among(session.selection, "the selected sketches")
        kinds = {"all": "The mean of all the others", "some": "The mean of those where…"}
        if chosen := len(session.selection):
            kinds["selected"] = f"The {count(chosen, 'selected sketch')}"
        self.kind = Choice("Compare each with", kinds | {"previous": "The one before it"})
        self.kind.show_value("selected")
        own = [each.name for each in session.fields.values() if each.is_users]
        if not own:
            self.kind.removeItem(self.kind.findData("previous"))
        self.condition = TextField("Where", placeholder="Such as group=adult, or age>=18")
        self.order = Choice("In the order of", own).keep_narrow()
        self.order.show_value("repetition")
        self._shared = {n: n for n in ["label"] * bool(session.overview.categories) + own}
        self.within = TickList("With the same", self._shared, ["label"] * (not chosen))
        self.within.setFixedHeight(160)
        self.name = TextField("Name of the field")
        self.name.setText(SIMILARITY)
        self._hint = text(role="muted", wrap=True)
        self._participant = ParticipantChoice(session)
        pairing = self.kind, self.condition, self.order, self.within, self._participant.choice
        self._rows = form({each.accessibleName(): each for each in (*pairing, self.name)})
        super().__init__(parent, "Similarity", self._rows, self._hint, action="Measure", width=480)
        self._participant.setParent(self)
        self._participant.hide()
        self.kind.currentIndexChanged.connect(lambda _: self._tick_participant())
        self.follow_controls(self._follow)

    @property
    def options(self) -> dict[str, Any]:
        kind, order = self.kind.value, self.order.value if self.kind.value == "previous" else None
        return {
            "to": {"some": self.condition.text(), "selected": self._selected}.get(kind),
            "previous": order,
            "within": [each for each in self.within.ticked if each != order],
            "name": clean_name(self.name.text()) or SIMILARITY,
        }

    def _tick_participant(self) -> None:
        """A series is usually one participant's, and a reference never is."""
        ticked = set(self.within.ticked) - {person := self._participant.value or ""}
        self.within.offer(
            self._shared, ticked | {person} if self.kind.value == "previous" else ticked
        )

    def _follow(self) -> None:
        kind, typed, problem = self.kind.value, self.condition.text().strip(), ""
        self._rows.setRowVisible(self.condition, kind == "some")
        self._rows.setRowVisible(self.order, kind == "previous")
        self._hint.setText(_IN_SERIES if kind == "previous" else _OWN_LEFT_OUT)
        if kind == "some" and typed:
            try:
                Where.parse(typed)
            except StudioError as error:
                problem = str(error)
        self.allow(kind != "some" or (bool(typed) and not problem), problem)


def measure_similarity(
    parent: QWidget, session: Session, then: Callable[[str, str | None], object]
) -> None:
    """`then` gets the name of the new field, and of any field whose order it followed."""
    if not (dialog := SimilarityDialog(parent, session)).ask():
        return
    options, where = dialog.options, session.scope.conditions

    def work(collection: Collection, progress: Progress) -> Similarity:
        return similarity(collection, **options, where=where, progress=progress)

    def done(found: Similarity) -> None:
        session.refresh()
        session.notify(found.details)
        then(found.key, options["previous"])

    session.start("Measuring similarity", work, done)


class SimilarityPage(ResultPages):
    """The similarity between a comparison's groups. Adjusted fields must be equal in a pair."""

    measured = Signal()

    def __init__(self, session: Session) -> None:
        self.plot = FigureView[SimilarityMatrix](session, "Similarity between groups")
        super().__init__(session, "chart-line", self.plot)
        self._followed: Comparison | None = None
        self.plot.clicked.connect(self._browse)

    def follow(self, found: Comparison | None) -> None:
        if found is not self._followed:
            self._followed = found
            self._measure()

    def _measure(self) -> None:
        self.cancel()
        self.plot.show_figure(None)
        if (found := self._followed) is None or (question := found.question).by is None:
            self.say("No groups", "Choose a field under By, to see how alike its groups draw.")
            return
        options: dict[str, Any] = {"by": question.by, "where": found.sample.scope}
        options |= {"within": question.adjust} if question.adjust else {}
        options |= {"unit": question.unit, "bins": question.binned, "width": question.width}

        def work(collection: Collection, progress: Progress) -> SimilarityMatrix:
            # The copied call must name them, as the default changes when a collection grows.
            features = default_features(collection, worth_a_wait=True)
            return SimilarityMatrix(
                similarity_between(collection, **options, features=features, progress=progress)
            )

        self.say("Measuring…")
        self.run(
            "Measuring similarity",
            work,
            self._show,
            retry=self._measure,
            on_error=lambda error: self.say("This cannot be measured", str(error)),
        )

    def _show(self, figure: SimilarityMatrix) -> None:
        self.plot.show_figure(figure)
        self.show_result()
        self.measured.emit()

    def _browse(self, x: float, y: float) -> None:
        if (figure := self.plot.figure) and (cell := figure.cell_at(x, y)):
            is_in_cell = np.isin(figure.found.group_of, cell)
            self._session.browse(figure.found.ids[is_in_cell], figure.title_of(*cell))
