"""What dropping something on the window means."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QTimer

from sketchstudio.collection import SUFFIX
from sketchstudio.gui.shell.exchange import apply_table
from sketchstudio.models import model_file

if TYPE_CHECKING:
    from sketchstudio.gui.window import Window


def dropped_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def handle_drop(window: "Window", data: QMimeData) -> None:
    paths = dropped_paths(data)
    if paths:  # later, so that the other program's drag is not held up by a dialog
        QTimer.singleShot(0, window, lambda: _use(window, paths))
    else:
        window.show_view("draw")
        window.draw.take(data)


def _use(window: "Window", paths: list[Path]) -> None:
    first, suffix = paths[0], paths[0].suffix.lower()
    collection = window.workspace.collection
    if suffix == model_file.SUFFIX:
        window.draw.guesses.add_model(first)
    elif suffix in (".csv", ".tsv"):
        apply_table(window, first)
    elif (
        window.draw.isVisible()
        and len(paths) == 1
        and first.is_file()
        and suffix not in (".zip", SUFFIX)
    ):
        window.draw.open_file(first)
    elif suffix == SUFFIX or first.is_dir() or suffix == ".zip" or collection is None:
        window.opening.open_paths(paths)
    else:
        window.opening.add(paths)
