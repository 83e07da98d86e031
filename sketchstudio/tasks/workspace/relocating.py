"""Opening a collection's file, and carrying on with it in another."""

from pathlib import Path

from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.progress import Progress
from sketchstudio.tasks.workspace import places


def open_collection(path: Path, progress: Progress) -> Collection:
    collection = Collection(path, progress=progress)
    places.opened(collection)
    return collection


def save_as(path: Path, old: Collection) -> Collection:
    old.save_copy(path)
    places.moved(old.path, path)
    return Collection(path)


def continue_in(path: Path, old: Collection) -> Collection:
    """Open the file in place of `old`, if it holds that collection with all of its edits."""
    found = Collection(path)
    if found.identity != old.identity:
        problem = "not the same collection"
    elif (found.history.next_undo(), found.count()) != (old.history.next_undo(), old.count()):
        problem = "a copy of the collection with different edits"
    else:
        places.moved(old.path, path)
        return found
    found.close()
    raise StudioError(f"{path}: {problem}")
