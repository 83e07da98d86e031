"""What dropping something on the window means."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QTimer

from sketchstudio.collection import SUFFIX
from sketchstudio.formats.tables import TABLE_SUFFIXES
from sketchstudio.gui.draw.view import DrawView
from sketchstudio.gui.shell.applying import apply_table
from sketchstudio.gui.shell.opening import CollectionOpener
from sketchstudio.models.model_file import SUFFIX as MODEL_SUFFIX
from sketchstudio.tasks.importing import holds_sketches

_OF_MANY = (".zip", SUFFIX, ".csv", ".tsv", ".xlsx", ".parquet")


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
    use_drawings = partial(_use_drawings, paths, draw, opener)
    if suffix == MODEL_SUFFIX:
        draw.guesses.add_model(first)
    elif suffix in TABLE_SUFFIXES and len(paths) == 1:
        draw.session.job_slot(draw).run(
            lambda _, progress: holds_sketches(first, progress),
            lambda drawings: (
                use_drawings() if drawings else apply_table(draw.window(), draw.session, first)
            ),
        )
    else:
        use_drawings()


def _use_drawings(paths: list[Path], draw: DrawView, opener: CollectionOpener) -> None:
    first, suffix = paths[0], paths[0].suffix.lower()
    collection = draw.session.collection
    if draw.isVisible() and len(paths) == 1 and first.is_file() and suffix not in _OF_MANY:
        draw.open_file(first)
    elif suffix == SUFFIX or first.is_dir() or suffix == ".zip" or collection is None:
        opener.open_paths(paths)
    else:
        opener.add(paths)
