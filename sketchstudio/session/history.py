"""Undo and redo reach only the step that the window names, whoever else writes to the file."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from sketchstudio.collection import Collection, Step

T = TypeVar("T")


class Steps(NamedTuple):
    undo: Step | None = None
    redo: Step | None = None

    @classmethod
    def of(cls, collection: Collection) -> "Steps":
        return cls(collection.history.next_undo(), collection.history.next_redo())


@dataclass(eq=False)
class Edit:
    """One change that was asked for, and once it is made, the step that it added."""

    step: Step | None = None
    has_ended: bool = False

    @property
    def added_no_step(self) -> bool:
        return self.has_ended and self.step is None


class NamedSteps:
    """The next undo and redo.

    Its methods run among the edits, so that an undo follows on from those still waiting.
    """

    def __init__(self) -> None:
        self.steps = Steps()

    def make(self, collection: Collection, edit: Edit, change: Callable[[], T]) -> T:
        before = collection.history.next_undo()
        try:
            result = change()
            steps = Steps(result) if isinstance(result, Step) else Steps.of(collection)
            if steps.undo != before:
                self.steps = steps
                if steps.undo and (before is None or steps.undo.id > before.id):
                    edit.step = steps.undo
        finally:
            edit.has_ended = True
        return result

    def undo(self, collection: Collection, edit: Edit | None) -> str:
        if (step := edit.step if edit else self.steps.undo) is None:
            return "Nothing to undo"
        collection.history.undo(step)
        self.steps = Steps(collection.history.next_undo(), step)
        return f"Undid: {step.title}"

    def redo(self, collection: Collection, edit: Edit | None) -> str:
        if (step := edit.step if edit else self.steps.redo) is None:
            return "Nothing to redo"
        collection.history.redo(step)
        self.steps = Steps(step, collection.history.next_redo())
        return f"Redid: {step.title}"
