"""Which result fields are out of date."""

from PySide6.QtCore import QObject, Signal

from sketchstudio.gui.widgets.timing import delayed
from sketchstudio.session import Session

_QUIET_MS = 600  # checking reads every sketch, so it waits for a run of edits to end


class StaleFields(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.names: set[str] = set()
        self._session, self._job = session, session.job_slot()
        self._due = delayed(self, _QUIET_MS, self._check)
        session.opened.connect(lambda: self._found(set()))
        session.data_changed.connect(lambda _: self._due.start())

    def title(self, name: str) -> str:
        return f"{name} (out of date)" if name in self.names else name

    def _check(self) -> None:
        if any(field.kind == "result" for field in self._session.fields.values()):
            self._job.read(lambda collection, _: collection.results.stale_fields(), self._found)
        else:
            self._found(set())

    def _found(self, names: set[str]) -> None:
        if names != self.names:
            self.names = names
            self.changed.emit()
