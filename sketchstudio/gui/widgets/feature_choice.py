"""Choosing a feature set, and getting SigLIP 2 when that is what the user chose."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from sketchstudio.features.catalogue import FEATURES, PAPER_FEATURES, usable_features
from sketchstudio.features.semantic import (
    DOWNLOAD_SIZE,
    HOW_TO_INSTALL,
    REPOSITORY,
    use_folder,
    what_is_missing,
)
from sketchstudio.gui.widgets.controls import Action, Choice, button
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.file_dialogs import ask_folder
from sketchstudio.session import Change, Session
from sketchstudio.session.jobs import Job
from sketchstudio.tasks.importing import download_siglip

EVERYDAY: dict[str | None, str] = {
    None: "Automatic features",
    **{name: FEATURES[name].title for name in ("network", PAPER_FEATURES)},
}
_MORE = "show the rest"


class FeatureChoice(Choice):
    """The everyday feature sets, and the rest under More. None stands for the task's default."""

    def __init__(
        self,
        session: Session,
        on_change: Action | None = None,
        everyday: Mapping[str | None, str] = EVERYDAY,
    ) -> None:
        self._session, self._everyday = session, everyday
        self._shows_all = False
        super().__init__("Features", self._options(), on_change)
        session.data_changed.connect(self._follow_data)

    def show_value(self, value: Any) -> None:
        if value in FEATURES and value not in self._everyday and not self._shows_all:
            self._shows_all = True
            self.offer(self._options())
        super().show_value(value)

    def accepts(self, value: Any) -> bool:
        if value == _MORE:
            self._shows_all = True
            self.offer(self._options())
            QTimer.singleShot(0, self, self.showPopup)
            return False
        retry = partial(self.setCurrentIndex, self.currentIndex())
        return value != "siglip" or siglip_is_ready(self, self._session, retry)

    def _follow_data(self, change: Change) -> None:
        self.offer(self._options())

    def _options(self) -> dict[str | None, str]:
        usable = usable_features(has_strokes=self._session.overview.has_strokes)
        options = {n: title for n, title in self._everyday.items() if n is None or n in usable}
        rest = {name: title for name, title in usable.items() if name not in options}
        options.update((rest if self._shows_all else {_MORE: "More…"}).items())
        return options


def siglip_is_ready(parent: QWidget, session: Session, retry: Action) -> bool:
    """Whether SigLIP 2 can run, with an offer to get it if not.

    `retry` follows the choice of a copy, which takes no wait.
    """
    missing = what_is_missing()
    if missing == HOW_TO_INSTALL:
        Dialog(parent, "SigLIP 2", f"{missing}\nThen restart.").present()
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
    dialog = Dialog(parent, "SigLIP 2", about, action=f"Download {DOWNLOAD_SIZE}")
    dialog.add_button(button("Use a folder…", choose_copy))
    if dialog.ask():
        ready = Job("Getting SigLIP 2", session.announcing("SigLIP 2 is ready to use"))
        session.jobs.start(download_siglip, ready)
    elif folder := copy:
        session.jobs.start(
            lambda _: use_folder(folder), Job("Checking the folder", lambda _: retry())
        )
