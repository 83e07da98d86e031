"""A drop-down of the collection's fields."""

from collections.abc import Mapping

from sketchstudio.gui.fields.runs import MORE, RunFields
from sketchstudio.gui.fields.stale import StaleFields
from sketchstudio.gui.widgets.controls import Action, Choice
from sketchstudio.session import Session

_ASK = ""  # no field has this name


class FieldChoice(Choice):
    """Follows a renamed field, and falls back to `default` when its field is gone."""

    def __init__(self, session: Session, name: str, default: str | None, on_change: Action) -> None:
        self._runs = session.shared(RunFields)
        super().__init__(name, {}, on_change)
        self.keep_narrow(8)
        self._session, self._default = session, default
        self._stale = session.shared(StaleFields)
        self._no_field = ""
        self._stale.changed.connect(self._list)
        self._runs.changed.connect(self._list)
        session.fields_changed.connect(self._follow)

    def name_no_field(self, title: str) -> None:
        """Offer None first, under this title."""
        self._no_field = title
        self._list()

    def show_value(self, value: str | None) -> None:
        if value and self._runs.hides(value):
            self._runs.show()
        super().show_value(value)

    def accepts(self, value: str | None) -> bool:
        if value == _ASK:
            self._runs.show()
            self.showPopup()
        return value != _ASK

    def _list(self) -> None:
        titles: dict[str | None, str] = {None: self._no_field} if self._no_field else {}
        titles |= {name: self._stale.title(name) for name in self._runs.listed}
        self.offer(titles | ({_ASK: MORE} if self._runs.hides_any else {}))

    def _follow(self, renamed: Mapping[str, str]) -> None:
        before = self.value
        self._list()
        after = renamed.get(before, before)
        self.show_value(after if after in self._session.fields else self._default)
        if self.value != before:
            self._changed()
