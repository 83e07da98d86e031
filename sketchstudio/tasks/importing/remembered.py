"""How the user chose to read a source, kept in their data folder."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.formats import ReadOptions
from sketchstudio.locations import data_folder, write_file


def remembered_options(source: Path, collection: Collection | None = None) -> ReadOptions | None:
    """The options that a source was last read with, or last read into this collection with."""
    with suppress(LookupError, TypeError, StudioError):
        by_collection = _load(source)
        record = by_collection[collection.identity if collection else list(by_collection)[-1]]
        return ReadOptions(**record)
    return None


def remember_options(source: Path, options: ReadOptions, collection: Collection) -> None:
    by_collection = _load(source)
    by_collection.pop(collection.identity, None)
    by_collection[collection.identity] = vars(options) | {"columns": dict(options.columns)}
    with suppress(StudioError, OSError):  # the import itself has succeeded
        write_file(_place(source), json.dumps(by_collection).encode())


def _load(source: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(_place(source).read_bytes()))
    return {}


def _place(source: Path) -> Path:
    key = hashlib.sha256(bytes(source.resolve())).hexdigest()[:16]
    return data_folder("import-choices") / f"{key}.json"
