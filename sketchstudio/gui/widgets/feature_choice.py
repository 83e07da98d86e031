"""Choosing a feature set, and getting SigLIP 2 when that is what the user chose."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from sketchstudio.features.catalogue import usable_features
from sketchstudio.features.semantic import (
    DOWNLOAD_SIZE,
    HOW_TO_INSTALL,
    REPOSITORY,
    use_folder,
    what_is_missing,
)
from sketchstudio.gui.widgets.controls import Action, Choice, button, text
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.file_dialogs import ask_folder
from sketchstudio.session import Change, Session
from sketchstudio.session.jobs import Job
from sketchstudio.tasks.importing import download_siglip


class FeatureChoice(Choice):
    """With `automatic`, the first entry is None: the best features that are honest here."""

    def __init__(
        self, session: Session, on_change: Action | None = None, *, automatic: bool = False
    ) -> None:
        super().__init__("Features", [], self._chosen)
        self._session, self._on_change, self._automatic = session, on_change, automatic
        self.offer(self._options())
        self._last = self.value
        session.data_changed.connect(self._follow_data)

    def _follow_data(self, change: Change) -> None:
        self.offer(self._options())

    def _options(self) -> dict[str | None, str]:
        options: dict[str | None, str] = {None: "Automatic features"} if self._automatic else {}
        usable = usable_features(has_strokes=self._session.overview.has_strokes)
        options.update(usable.items())
        return options

    def _chosen(self) -> None:
        retry = partial(self.setCurrentIndex, self.currentIndex())
        if self.value == "siglip" and not siglip_is_ready(self, self._session, retry):
            self.show_value(self._last)
            return
        self._last = self.value
        if self._on_change:
            self._on_change()


def siglip_is_ready(parent: QWidget, session: Session, retry: Action) -> bool:
    """If it is not, offer to get it. `retry` follows the choice of a copy, which takes no wait."""
    missing = what_is_missing()
    if missing == HOW_TO_INSTALL:
        Dialog(parent, "SigLIP 2", text(f"{missing}\nThen restart.", wrap=True)).present()
    elif missing:
        _offer_download(parent, session, retry)
    return missing is None


def _offer_download(parent: QWidget, session: Session, retry: Action) -> None:
    copy: Path | None = None

    def choose_copy() -> None:
        nonlocal copy
        if copy := ask_folder(dialog, f"A copy of {REPOSITORY}"):
            dialog.reject()

    about = (
        "SigLIP 2 understands both sketches and words. It is downloaded once, from huggingface.co:"
        f" {REPOSITORY}, {DOWNLOAD_SIZE}."
    )
    dialog = Dialog(parent, "SigLIP 2", text(about, wrap=True), action=f"Download {DOWNLOAD_SIZE}")
    dialog.add_button(button("Use a folder…", choose_copy))
    if dialog.ask():
        ready = Job(
            "Getting SigLIP 2", lambda _: session.status_message.emit("SigLIP 2 is ready to use")
        )
        session.jobs.start(download_siglip, ready)
    elif folder := copy:
        session.jobs.start(
            lambda _: use_folder(folder), Job("Checking the folder", lambda _: retry())
        )
