"""Joins the session, which knows nothing of Qt, to Qt's event loop and to what is on screen."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from sketchstudio.session import Session


class Bridge(QObject):
    _delivered = Signal(object)

    def __init__(self, parent: QObject, model: str) -> None:
        super().__init__(parent)
        self._delivered.connect(self._call, Qt.ConnectionType.QueuedConnection)
        self.session = Session(self._delivered.emit, model)
        self.session.selection_changed.connect(self._watch_source)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Keys must not act on sketches that are out of sight. Minimising does not count."""
        hidden = event.type() == QEvent.Type.Hide and not event.spontaneous()
        if hidden and watched is self.session.selection_source:
            self.session.clear_selection()
        return False

    def _watch_source(self) -> None:
        if isinstance(source := self.session.selection_source, QWidget):
            source.installEventFilter(self)

    def _call(self, action: Callable[[], object]) -> None:
        action()
