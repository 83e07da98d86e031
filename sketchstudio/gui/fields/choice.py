"""A drop-down of the collection's fields."""

from collections.abc import Mapping

from sketchstudio.gui.fields.stale import StaleFields
from sketchstudio.gui.widgets.controls import Action, Choice
from sketchstudio.session import Session


class FieldChoice(Choice):
    """Follows a renamed field, and falls back to `default` when its field is gone."""

    def __init__(self, session: Session, name: str, default: str | None, on_change: Action) -> None:
        super().__init__(name, {}, on_change)
        self.keep_narrow(8)
        self._session, self._default, self._on_change = session, default, on_change
        self._stale = session.shared(StaleFields)
        self._no_field = ""
        self._stale.changed.connect(self._list)
        session.fields_changed.connect(self._follow)

    def name_no_field(self, title: str) -> None:
        """Offer None first, under this title."""
        self._no_field = title
        self._list()

    def _list(self) -> None:
        titles: dict[str | None, str] = {None: self._no_field} if self._no_field else {}
        self.offer(titles | {name: self._stale.title(name) for name in self._session.fields})

    def _follow(self, renamed: Mapping[str, str]) -> None:
        before = self.value
        self._list()
        after = renamed.get(before, before)
        self.show_value(after if after in self._session.fields else self._default)
        if self.value != before:
            self._on_change()
