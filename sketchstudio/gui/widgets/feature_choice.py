"""Choosing a feature set, and getting SigLIP 2 when that is what the user chose."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from sketchstudio.features import semantic
from sketchstudio.features.catalogue import FEATURES
from sketchstudio.gui.dialogs import Dialog, ask_folder
from sketchstudio.gui.jobs import Job
from sketchstudio.gui.widgets.controls import Action, Choice, button, text
from sketchstudio.gui.workspace import Workspace
from sketchstudio.tasks.downloads import download_siglip


class FeatureChoice(Choice):
    """With `automatic`, the first entry is None: the best features that are honest here."""

    def __init__(
        self, workspace: Workspace, on_change: Action | None = None, *, automatic: bool = False
    ) -> None:
        super().__init__("Features", [], self._chosen)
        self._workspace, self._on_change, self._automatic = workspace, on_change, automatic
        self._offer_usable()
        self._last = self.value
        workspace.changed.connect(self._offer_usable)

    def _offer_usable(self) -> None:
        strokes = self._workspace.overview.has_strokes
        usable: dict[str | None, str] = {
            name: kind.title for name, kind in FEATURES.items() if strokes or not kind.needs_strokes
        }
        self.offer({None: "Automatic features", **usable} if self._automatic else usable)

    def _chosen(self) -> None:
        retry = partial(self.setCurrentIndex, self.currentIndex())
        if self.value == "siglip" and not siglip_is_ready(self, self._workspace, retry):
            self.show_value(self._last)
            return
        self._last = self.value
        if self._on_change:
            self._on_change()


def siglip_is_ready(parent: QWidget, workspace: Workspace, retry: Action) -> bool:
    """If it is not, offer to get it. `retry` follows the choice of a copy, which takes no wait."""
    missing = semantic.what_is_missing()
    if missing == semantic.HOW_TO_INSTALL:
        Dialog(parent, "SigLIP 2", text(f"{missing}\nThen restart.", wrap=True)).present()
    elif missing:
        _offer_download(parent, workspace, retry)
    return missing is None


def _offer_download(parent: QWidget, workspace: Workspace, retry: Action) -> None:
    copy: Path | None = None

    def choose_copy() -> None:
        nonlocal copy
        if copy := ask_folder(dialog, f"A copy of {semantic.REPOSITORY}"):
            dialog.reject()

    about = (
        "SigLIP 2 understands both sketches and words. It is downloaded once, from huggingface.co:"
        f" {semantic.REPOSITORY}, {semantic.DOWNLOAD_SIZE}."
    )
    dialog = Dialog(
        parent, "SigLIP 2", text(about, wrap=True), action=f"Download {semantic.DOWNLOAD_SIZE}"
    )
    dialog.add_button(button("Use a folder…", choose_copy))
    if dialog.ask():
        ready = Job("Getting SigLIP 2", lambda _: workspace.told.emit("SigLIP 2 is ready to use"))
        workspace.jobs.start(download_siglip, ready)
    elif folder := copy:
        workspace.jobs.start(
            lambda _: semantic.use_folder(folder), Job("Checking the folder", lambda _: retry())
        )
