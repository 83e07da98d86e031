"""Where collections live until the user says otherwise, and finding a source's collection again.

Each set of sources has a folder in the user's data. It holds their collection, or a pointer to
where the user has saved it since.
"""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from sketchstudio.collection import SUFFIX, Collection
from sketchstudio.collection.origins import holds_most_of, sources_of
from sketchstudio.errors import StudioError
from sketchstudio.formats import ReadOptions, read_sources
from sketchstudio.locations import atomically, data_folder, safe_name, write_file
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Entry
from sketchstudio.starter import starter_study

_POINTER = "saved-as.json"
_COMPARED = 40


def collection_for(
    sources: Sequence[Path], progress: Progress = SILENT, options: ReadOptions | None = None
) -> Collection:
    """The collection that holds the user's work on these sources, or else a new one."""
    paths = sorted(source.resolve() for source in sources)
    key = hashlib.sha256(b"\0".join(map(bytes, paths))).hexdigest()[:12]
    home = data_folder(f"collections/{key}")
    _tell_if_missing(home)
    if found := _collection_in(home):
        return Collection(found, progress=progress)
    if found := _of_renamed(paths, options or ReadOptions()):
        collection = Collection(found, progress=progress)
        _point(home, collection)
        return collection
    named_after = paths[0] if len(paths) == 1 else paths[0].parent
    name = safe_name(named_after.name if named_after.is_dir() else named_after.stem)
    return Collection(home / f"{name}{SUFFIX}", create=True)


def open_collection(path: Path, progress: Progress) -> Collection:
    collection = Collection(path, progress=progress)
    opened(collection)
    return collection


def save_as(path: Path, old: Collection) -> Collection:
    old.save_copy(path)
    moved(old.path, path)
    return Collection(path)


def continue_in(path: Path, old: Collection) -> Collection:
    """Open the file in place of `old`, if it holds that collection with all of its edits."""
    found = Collection(path)
    if found.identity != old.identity:
        problem = "not the same collection"
    elif (found.history.next_undo(), found.count()) != (old.history.next_undo(), old.count()):
        problem = "a copy of the collection with different edits"
    else:
        moved(old.path, path)
        return found
    found.close()
    raise StudioError(f"{path}: {problem}")


def moved(old: Path, new: Path) -> None:
    """Note a Save as or a move: the sources that opened `old` open `new` from now on."""
    with Collection(new) as collection:
        for home in _homes():
            pointer = _pointer(home)
            was = Path(pointer["path"]) if pointer else next(home.glob(f"*{SUFFIX}"), None)
            if home == old.absolute().parent or (was and was.resolve() == old.resolve()):
                _point(home, collection)


def opened(collection: Collection) -> None:
    """Let a saved collection's sources find it here, if the user has moved it."""
    for home in _homes():
        pointer = _pointer(home)
        if pointer.get("identity") == collection.identity and not Path(pointer["path"]).exists():
            _point(home, collection)


def named_collection(title: str) -> Collection:
    return Collection(data_folder("collections") / f"{safe_name(title)}{SUFFIX}", create=True)


def new_collection(title: str) -> Collection:
    if (data_folder("collections") / f"{safe_name(title)}{SUFFIX}").exists():
        raise StudioError(
            f"there is already a collection called {title}, in {data_folder('collections')}"
        )
    return named_collection(title)


def starter_path() -> Path:
    return data_folder("collections").absolute() / f"Starter{SUFFIX}"


def starter_collection() -> Collection:
    """Drawn on first use, and from then on the user's to change."""
    path = starter_path()
    if not path.exists():
        with atomically(path) as staged, Collection(staged, create=True) as collection:
            collection.add(starter_study())
    return Collection(path)


def _homes() -> list[Path]:
    return [path.absolute() for path in data_folder("collections").iterdir() if path.is_dir()]


def _pointer(home: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, LookupError, TypeError):
        record = json.loads((home / _POINTER).read_bytes())
        return {**record, "path": os.fspath(record["path"])}
    return {}


def _point(home: Path, collection: Collection) -> None:
    record = {"path": str(collection.path), "identity": collection.identity}
    write_file(home / _POINTER, json.dumps(record).encode())


def _collection_in(home: Path) -> Path | None:
    if (pointer := _pointer(home)) and Path(pointer["path"]).is_file():
        return Path(pointer["path"])
    return next(home.glob(f"*{SUFFIX}"), None)


def _tell_if_missing(home: Path) -> None:
    """Once, as going on in silence would show the sketches without the latest edits."""
    pointer = _pointer(home)
    if pointer and not pointer.get("missed") and not Path(pointer["path"]).is_file():
        write_file(home / _POINTER, json.dumps(pointer | {"missed": True}).encode())
        raise StudioError(
            f"your work on this was saved as {pointer['path']}, which is no longer there."
            " Open that file from where it is now, or open this again to go on without it"
        )


def _of_renamed(paths: Sequence[Path], options: ReadOptions) -> Path | None:
    """The latest collection that has lost a source, and has the drawings that these start with."""
    known = {path for home in _homes() if (path := _collection_in(home))}
    orphaned = [path for path in known if not all(each.exists() for each in sources_of(path))]
    if not orphaned:
        return None
    found = read_sources(paths, options=options)
    first = [item for item in islice(found, _COMPARED) if isinstance(item, Entry)]
    digests = [entry.sketch.digest() for entry in first]
    orphaned.sort(key=lambda path: path.stat().st_mtime, reverse=True)
    return next((path for path in orphaned if holds_most_of(path, digests)), None)
