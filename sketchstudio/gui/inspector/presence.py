"""When the inspector is open. It takes room from the view, so a click never opens or closes it."""

from PySide6.QtWidgets import QWidget

from sketchstudio.gui.settings import save_setting, setting
from sketchstudio.session import Event, Session

_OPEN_AT_FIRST = ("browse",)


class MapShown:
    """Whether Browse shows its map, which needs the inspector's room."""

    def __init__(self, _: Session) -> None:
        self.changed, self.value = Event[()](), False

    def set(self, value: bool) -> None:
        self.value = value
        self.changed.emit()


class Presence:
    """Each view remembers whether the user wants it there, and so does the map."""

    def __init__(self, inspector: QWidget, session: Session) -> None:
        self.changed = Event[bool]()
        self._inspector, self._session = inspector, session
        self._map = session.shared(MapShown)
        inspector.hide()
        self._map.changed.connect(self._follow)
        session.view_changed.connect(self._follow)
        session.rating_session_changed.connect(self._follow)

    @property
    def is_open(self) -> bool:
        return not self._inspector.isHidden()

    def open(self, wanted: bool = True) -> None:
        save_setting(f"inspectors/{self._place}", int(wanted))
        self._follow()

    @property
    def _place(self) -> str:
        view = self._session.view
        return "map" if view == "browse" and self._map.value else view

    def _follow(self) -> None:
        wanted = setting(f"inspectors/{self._place}", int(self._place in _OPEN_AT_FIRST)) == 1
        self._inspector.setVisible(wanted and self._session.rating_session is None)
        self.changed.emit(self.is_open)
