"""What dropping something on the window means."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QTimer

from sketchstudio.collection import SUFFIX
from sketchstudio.gui.draw.view import DrawView
from sketchstudio.gui.shell.exchange import apply_table
from sketchstudio.gui.shell.opening import CollectionOpener
from sketchstudio.models import model_file


def dropped_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def handle_drop(data: QMimeData, draw: DrawView, opener: CollectionOpener) -> None:
    paths = dropped_paths(data)
    if paths:  # later, so that the other program's drag is not held up by a dialog
        QTimer.singleShot(0, draw, lambda: _use(paths, draw, opener))
    else:
        draw.session.command_requested.emit("view-draw")
        draw.take(data)


def _use(paths: list[Path], draw: DrawView, opener: CollectionOpener) -> None:
    first, suffix = paths[0], paths[0].suffix.lower()
    collection = draw.session.collection
    if suffix == model_file.SUFFIX:
        draw.guesses.add_model(first)
    elif suffix in (".csv", ".tsv"):
        apply_table(draw.window(), draw.session, first)
    elif (
        draw.isVisible() and len(paths) == 1 and first.is_file() and suffix not in (".zip", SUFFIX)
    ):
        draw.open_file(first)
    elif suffix == SUFFIX or first.is_dir() or suffix == ".zip" or collection is None:
        opener.open_paths(paths)
    else:
        opener.add(paths)
