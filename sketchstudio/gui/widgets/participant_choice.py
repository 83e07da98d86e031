"""Showing and setting the field that tells who drew each sketch."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sketchstudio.collection import Collection, Step
from sketchstudio.gui.widgets.controls import UnscrolledChoice, text
from sketchstudio.gui.widgets.layouts import row
from sketchstudio.progress import Progress
from sketchstudio.session import Session

_ABOUT = (
    "The field that tells who drew each sketch. A participant's sketches share a fold, and"
    " intervals and tests count participants."
)
_NO_FIELDS = "To say who drew each sketch, import a table or add a field."


class ParticipantChoice(QWidget):
    """A choice of the participant, which follows the collection and can be undone.

    `choice` is the bare drop-down, for a form that has its own labels.
    """

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._job = session, session.job_slot(self)
        self._step: Step | None = None
        self.value: str | None = None
        """As the collection has it."""
        self.choice = UnscrolledChoice("Participant", {None: "None"}).keep_narrow(9)
        self.choice.activated.connect(self._choose)
        self.setLayout(row(text("Participant", "muted"), (self.choice, 1), spacing=6))
        session.data_changed.connect(self._read)
        self._show([], None)
        self._read()

    def _read(self, _: object = None) -> None:
        def read(collection: Collection, _: Progress) -> tuple[list[str], str | None]:
            return [each.name for each in collection.fields().users], collection.participant

        if self._session.collection:
            self._job.read(read, lambda found: self._show(*found))

    def _show(self, fields: list[str], participant: str | None) -> None:
        self.choice.offer({name: name or "None" for name in (None, *fields)})
        self.choice.show_value(participant)
        self.choice.setEnabled(bool(fields))
        self.choice.setToolTip(_ABOUT if fields else _NO_FIELDS)
        if participant != self.value:
            self.value = participant
            self.changed.emit()

    def _choose(self) -> None:
        name = self.choice.value

        def choose(collection: Collection) -> None:
            # The arrow keys choose every field on their way, and one undo takes them all back.
            self._step = collection.edit.set_participant(name, extend=self._step)

        self._job.cancel()
        self._session.edit(choose)
