"""When the inspector is open. It takes room from the view, so it must not come and go mid-work."""

from PySide6.QtCore import QDeadlineTimer, QEvent, QObject
from PySide6.QtGui import QWindow
from PySide6.QtWidgets import QApplication, QWidget

from sketchstudio.gui.settings import save_setting, setting
from sketchstudio.session import Event, Session

_QUIET = "selects quietly"


def selects_quietly(source: QWidget) -> None:
    """Its selections do not open the inspector: it shows the sketch itself, or needs its room."""
    source.setProperty(_QUIET, True)


class _SecondClick(QObject):
    """The inspector may open under a double click, whose second half is meant for the sketch."""

    def __init__(self, window: QWindow, session: Session) -> None:
        super().__init__(window)
        self._session = session
        self._deadline = QDeadlineTimer(QApplication.doubleClickInterval())
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self._deadline.hasExpired():
            self.deleteLater()
        elif event.type() == QEvent.Type.MouseButtonDblClick:
            self._session.command_requested.emit("replay")
            return True
        return False


class Presence(QObject):
    """A selection opens the inspector, and the end of the selection closes it."""

    def __init__(self, inspector: QWidget, session: Session) -> None:
        super().__init__(inspector)
        self.changed = Event[bool]()
        self._inspector, self._session = inspector, session
        self._is_dismissed = setting("inspector", 1) == 0
        """Closed by the user over a selection, so that selections no longer open it."""
        self._is_held = False
        """An edit may take the selection out of sight, and the next sketch is one key away."""
        self._is_pinned = False
        """The user opened it, so it stays even with nothing to show."""
        self._has_sketch = False
        inspector.hide()
        session.edit_started.connect(self._hold)
        session.scope_changed.connect(self._release)
        session.selection_cleared.connect(self._release)
        session.opened.connect(self._leave)
        session.view_changed.connect(self._leave)
        session.rating_session_changed.connect(self._leave)

    @property
    def is_open(self) -> bool:
        return not self._inspector.isHidden()

    def follow(self, *, has_sketch: bool) -> None:
        """The inspector now shows the selection or the drawing, or has nothing to show."""
        if isinstance(source := self._session.selection_source, QWidget):
            source.installEventFilter(self)
        self._has_sketch = has_sketch
        if not (has_sketch or self._is_held or self._is_pinned):
            self._set_open(False)
        elif has_sketch and self._is_called_for and not (self.is_open or self._is_dismissed):
            self._set_open(True)
            if window := self._inspector.window().windowHandle():
                _SecondClick(window, self._session)

    def open(self) -> None:
        """For a command that needs it."""
        if self._is_called_for:
            self._dismiss(False)
        self._set_open(True)

    def toggle(self) -> None:
        self._is_pinned = not self.is_open
        if self._is_pinned or self._is_called_for:
            self._dismiss(self.is_open)
        self._set_open(self._is_pinned)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide and not event.spontaneous():
            self._release()
        return False

    @property
    def _is_called_for(self) -> bool:
        source = self._session.selection_source
        return source is not None and not (isinstance(source, QWidget) and source.property(_QUIET))

    def _hold(self, _: object) -> None:
        self._is_held = self.is_open and self._session.current is not None

    def _release(self, _: object = None) -> None:
        self._is_held = False
        # A selection's sketch may still be loading while the user types in its fields.
        if not (self._has_sketch or self._is_pinned or len(self._session.selection)):
            self._set_open(False)

    def _leave(self) -> None:
        self._is_held = self._is_pinned = False
        self._set_open(self.is_open and self._is_called_for)

    def _dismiss(self, dismissed: bool) -> None:
        self._is_dismissed = dismissed
        save_setting("inspector", int(not dismissed))

    def _set_open(self, wanted: bool) -> None:
        self._inspector.setVisible(wanted and self._session.rating_session is None)
        self.changed.emit(self.is_open)
