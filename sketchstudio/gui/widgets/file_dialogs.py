"""Asking the user for files and folders."""

import os
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from sketchstudio.formats import SUFFIXES
from sketchstudio.gui.settings import save_setting, setting
from sketchstudio.gui.widgets.dialogs import confirm
from sketchstudio.locations import safe_name

SKETCH_FILES = f"Sketches ({' '.join('*' + suffix for suffix in SUFFIXES)});;All files (*)"


def ask_files(parent: QWidget, title: str, kinds: str = SKETCH_FILES) -> list[Path]:
    names = QFileDialog.getOpenFileNames(parent, title, _last_folder(), kinds)[0]
    return [path for name in names if (path := _chosen(name))]


def ask_file(parent: QWidget, title: str, kinds: str = SKETCH_FILES) -> Path | None:
    return _chosen(QFileDialog.getOpenFileName(parent, title, _last_folder(), kinds)[0])


def ask_folder(parent: QWidget, title: str) -> Path | None:
    return _chosen(QFileDialog.getExistingDirectory(parent, title, _last_folder()))


def ask_save(parent: QWidget, title: str, stem: str, kinds: dict[str, str]) -> Path | None:
    """`kinds` maps suffixes to their descriptions. The result has one of those suffixes."""
    filters = {f"{description} (*{suffix})": suffix for suffix, description in kinds.items()}
    proposed = Path(_last_folder(), safe_name(stem) + next(iter(kinds)))
    name, chosen = QFileDialog.getSaveFileName(parent, title, str(proposed), ";;".join(filters))
    if (path := _chosen(name)) is None or path.suffix.lower() in kinds:
        return path
    # The file dialog has not asked about replacing the name with its suffix.
    path = Path(name + filters.get(chosen, next(iter(kinds))))
    question = f"{path.name} already exists. Replace it?"
    return path if not path.exists() or confirm(parent, title, question, "Replace") else None


def _last_folder() -> str:
    folder = setting("folder", "")
    return folder if os.path.isdir(folder) else ""  # noqa: PTH112  it never raises


def _chosen(name: str) -> Path | None:
    """The next file dialog starts beside it."""
    if not name:
        return None
    save_setting("folder", str(Path(name).parent))
    return Path(name)
