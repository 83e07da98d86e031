"""One rater's spell at one question, during which the window shows nothing else."""

from collections.abc import Callable
from typing import NamedTuple

from sketchstudio.session.events import Event
from sketchstudio.session.history import Edit
from sketchstudio.session.workbench import Workbench
from sketchstudio.sketch.ratings import Answer


class _Answered(NamedTuple):
    id: int
    edit: Edit
    is_correction: bool


class RatingSession:
    """Undo reaches only its own answers: any other step's title or effect could tell too much."""

    def __init__(self, session: Workbench, question: str, rater: str) -> None:
        self.question, self.rater = question, rater
        self.correction_moved = Event[int]()
        """A second answer for this sketch has been undone or redone."""
        self._session = session
        self._done: list[_Answered] = []
        self._undone: list[_Answered] = []

    @property
    def undo_title(self) -> str | None:
        return "Your answer" if self._done else None

    @property
    def redo_title(self) -> str | None:
        return "Your answer" if self._undone else None

    def answer(self, sketch_id: int, answer: Answer, *, is_correction: bool) -> None:
        answers = {sketch_id: answer}
        edit = self._session.edit(lambda c: c.edit.rate(self.question, self.rater, answers))
        self._done.append(_Answered(sketch_id, edit, is_correction))
        self._undone.clear()

    def undo(self) -> None:
        self._travel(self._done, self._undone, self._session.undo)

    def redo(self) -> None:
        self._travel(self._undone, self._done, self._session.redo)

    def _travel(
        self, source: list[_Answered], other: list[_Answered], move: Callable[[Edit], None]
    ) -> None:
        while source and source[-1].edit.added_no_step:
            source.pop()
        if source:
            other.append(last := source.pop())
            move(last.edit)
            if last.is_correction:
                self.correction_moved.emit(last.id)
