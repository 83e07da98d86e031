"""Reading just one sketch from a file, without importing it."""

from collections.abc import Iterator
from pathlib import Path

from sketchstudio.errors import StudioError
from sketchstudio.formats import Unreadable, read_bytes, read_sources
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Entry, Sketch


def sketch_from_file(path: Path, progress: Progress = SILENT) -> Sketch:
    """The first, if it has several."""
    return _first(read_sources([path], progress=progress), path.name)


def sketch_from_bytes(data: bytes, name: str) -> Sketch:
    return _first(read_bytes(data, name), name)


def holds_sketches(table: Path, progress: Progress = SILENT) -> bool:
    """Tells a table of drawings from one of labels and other fields."""
    try:
        sketch_from_file(table, progress)
    except StudioError:
        return False
    return True


def _first(found: Iterator[Entry | Unreadable], name: str) -> Sketch:
    item = next(found, None)
    if not isinstance(item, Entry):
        raise StudioError(str(item or f"{name}: it holds no sketch"))
    return item.sketch
