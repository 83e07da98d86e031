"""Choosing features for an analysis, which may also be a file of the user's own vectors."""

from collections.abc import Mapping
from pathlib import Path

from sketchstudio.gui.settings import save_setting, setting
from sketchstudio.gui.widgets.controls import Action
from sketchstudio.gui.widgets.feature_choice import EVERYDAY, FeatureChoice
from sketchstudio.gui.widgets.file_dialogs import ask_file
from sketchstudio.session import Session

_ASK = "ask for a file"
_MOST_FILES = 5


class VectorChoice(FeatureChoice):
    """A file that is chosen once is offered for this collection in every view, and next time."""

    def __init__(
        self,
        session: Session,
        on_change: Action | None = None,
        everyday: Mapping[str | None, str] = EVERYDAY,
    ) -> None:
        super().__init__(session, on_change, everyday)
        self.setMaximumWidth(250)

    def _options(self) -> dict[str | None, str]:
        files: dict[str | None, str] = {path: Path(path).name for path in self._files}
        return {**super()._options(), **files, _ASK: "Your own vectors (.npz)…"}

    def _chosen(self) -> None:
        if self.value == _ASK:
            self.show_value(self._last)
            path = ask_file(self, "Vectors: the arrays names and vectors", "NumPy arrays (*.npz)")
            if path is None:
                return
            files = dict.fromkeys([str(path), *self._files])
            save_setting(self._key, "\n".join(list(files)[:_MOST_FILES]))
            self.offer(self._options())
            self.show_value(str(path))
            self._session.refresh()
        super()._chosen()

    @property
    def _key(self) -> str:
        collection = self._session.collection
        return f"vectors/{collection.identity if collection else 'none'}"

    @property
    def _files(self) -> list[str]:
        return setting(self._key, "").splitlines()
