"""Choosing features for an analysis, which may also be a file of the user's own vectors."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sketchstudio.gui.widgets.controls import Action
from sketchstudio.gui.widgets.feature_choice import EVERYDAY, FeatureChoice
from sketchstudio.gui.widgets.file_dialogs import ask_file
from sketchstudio.session import Change, Session
from sketchstudio.tasks.vectors import Described, describe, is_own, own_names

_ASK = "ask for a file"


class VectorChoice(FeatureChoice):
    """The collection keeps the vectors of a file, so every view offers them from then on."""

    def __init__(
        self,
        session: Session,
        on_change: Action | None = None,
        everyday: Mapping[str | None, str] = EVERYDAY,
    ) -> None:
        self._kept: list[str] = []
        super().__init__(session, on_change, everyday)
        self.setMaximumWidth(250)
        self._listing = session.job_slot(self)

    def show_value(self, value: Any) -> None:
        if value and is_own(value) and self.findData(value) < 0 and self._listing.is_busy:
            self._offer_kept([*self._kept, value])
        super().show_value(value)

    def accepts(self, value: Any) -> bool:
        if value != _ASK:
            return super().accepts(value)
        if path := ask_file(self, "Vectors: the arrays names and vectors", "NumPy arrays (*.npz)"):
            self._session.start("Reading vectors", lambda c, _: describe(c, path), self._take_up)
        return False

    def _follow_data(self, change: Change) -> None:
        self._listing.read(lambda collection, _: own_names(collection), self._offer_kept)

    def _offer_kept(self, names: list[str]) -> None:
        self._kept = names
        self.offer(self._options())

    def _options(self) -> dict[str | None, str]:
        kept: dict[str | None, str] = {name: Path(name).name for name in self._kept}
        return {**super()._options(), **kept, _ASK: "Your own vectors (.npz)…"}

    def _take_up(self, kept: Described) -> None:
        self._offer_kept([*self._kept, kept.features])
        self.show_value(kept.features)
        self._changed()
        self._session.refresh()
