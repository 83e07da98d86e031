"""When the inspector is open. It takes room from the view, so a click never opens or closes it."""

from PySide6.QtWidgets import QWidget

from sketchstudio.gui.settings import save_setting, setting
from sketchstudio.session import Event, Session

_OPEN_AT_FIRST = ("browse",)


class Presence:
    """Each view remembers whether the user wants it there."""

    def __init__(self, inspector: QWidget, session: Session) -> None:
        self.changed = Event[bool]()
        self._inspector, self._session = inspector, session
        inspector.hide()
        session.view_changed.connect(self._follow)
        session.rating_session_changed.connect(self._follow)

    @property
    def is_open(self) -> bool:
        return not self._inspector.isHidden()

    def open(self, wanted: bool = True) -> None:
        save_setting(f"inspectors/{self._session.view}", int(wanted))
        self._follow()

    def _follow(self) -> None:
        view = self._session.view
        wanted = setting(f"inspectors/{view}", int(view in _OPEN_AT_FIRST)) == 1
        self._inspector.setVisible(wanted and self._session.rating_session is None)
        self.changed.emit(self.is_open)
