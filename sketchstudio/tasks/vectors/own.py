"""A user's own vectors, which the collection keeps by name, as it keeps results."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from sketchstudio.arrays import Floats, Ints, Mask
from sketchstudio.collection import Among, Collection, Filter, Ids
from sketchstudio.collection.erasing import OWN_VECTORS
from sketchstudio.errors import StudioError
from sketchstudio.features.catalogue import FEATURES
from sketchstudio.tasks.vectors.given import read_given
from sketchstudio.wording import count, some_of

_PART_BYTES = 100_000_000  # SQLite holds no value of over a gigabyte


def is_own(features: str) -> bool:
    return bool(features) and features not in FEATURES


def own_names(collection: Collection) -> list[str]:
    return list(collection.results.listed(OWN_VECTORS))


def own_recipe(collection: Collection, name: str) -> str | None:
    """A digest of the vectors, or None if none are kept under this name."""
    saved = collection.results.listed(OWN_VECTORS).get(name)
    return saved.summary["digest"] if saved else None


def own_scale(collection: Collection, name: str) -> float:
    """Their mean length, or 1 for other features. Our models' defaults suit a length of about 1."""
    saved = collection.results.listed(OWN_VECTORS).get(name)
    return saved.summary["scale"] if saved else 1


def keep(collection: Collection, given: Any, where: Filter = None, name: str | None = None) -> str:
    """Keep a file's or an array's vectors, and return their name. Kept ones are only looked up.

    Without a `name` they go by the file's path, or by a digest.
    """
    is_path = isinstance(given, str | Path)
    if is_path and not (Path(given).suffix.lower() == ".npz" and Path(given).is_file()):
        if name:
            raise StudioError(f"{given}: only a file or an array can be given a name")
        return _kept_as(collection, str(given))
    if name is not None and not is_own(name):
        raise StudioError(f"your own vectors need a name other than {', '.join(FEATURES)}")
    found = read_given(collection, given, "vectors", where)
    digest = found.digest
    name = name or (str(given) if is_path else f"array-{digest}")
    if own_recipe(collection, name) != digest:
        rows = found.rows
        summary = {"digest": digest, "scale": float(np.linalg.norm(rows, axis=1).mean()) or 1}
        nothing = collection.results.provenance(Among([]))
        forget_own(collection, name)
        for number, part in enumerate(np.array_split(rows, 1 + rows.nbytes // _PART_BYTES)):
            collection.results.save(_parts_of(name), str(number), {}, {"rows": part}, nothing)
        collection.results.save(OWN_VECTORS, name, summary, {"ids": found.ids}, nothing)
    return name


def forget_own(collection: Collection, name: str) -> None:
    collection.results.delete(OWN_VECTORS, name)
    for key in collection.results.listed(_parts_of(name)):
        collection.results.delete(_parts_of(name), key)


def covered(collection: Collection, ids: Ids, name: str) -> Mask:
    return np.isin(ids, _content(collection, name)[0])


def own_vectors(collection: Collection, ids: Ids, name: str) -> Floats:
    known, rows = _content(collection, name)
    if len(missing := np.setdiff1d(ids, known)):
        lacking = f"{count(len(missing), 'sketch')}: {some_of(collection.values('name', missing))}"
        raise StudioError(f"{name}: has no vector for {lacking}")
    return np.asarray(rows[np.searchsorted(known, ids)])


def _kept_as(collection: Collection, name: str) -> str:
    """Vectors from `runs/mine.npz` also answer to `mine.npz` and `mine`, if no others do."""
    kept = own_names(collection)
    alike = [each for each in kept if name in (Path(each).name, Path(each).stem)]
    if name in kept or len(alike) == 1:
        return name if name in kept else alike[0]
    if name.lower().endswith(".npz") and not alike:
        raise StudioError(f"{name}: no such file")
    raise StudioError(f"no features are called {name}: choose from {', '.join([*FEATURES, *kept])}")


def _parts_of(name: str) -> str:
    return f"{OWN_VECTORS}/{name}"


def _content(collection: Collection, name: str) -> tuple[Ints, Floats]:
    if own_recipe(collection, name) is None:  # a result of an earlier release names only the file
        name = keep(collection, name)
    return _loaded(collection, name, own_recipe(collection, name))


@lru_cache(maxsize=1)
def _loaded(collection: Collection, name: str, recipe: str) -> tuple[Ints, Floats]:
    """`recipe` is part of the cache's key, so that replaced vectors are read again."""
    results, kind = collection.results, _parts_of(name)
    saved = [results.load(OWN_VECTORS, name)]
    saved += (results.load(kind, key) for key in results.listed(kind))
    head, *parts = (each.arrays for each in saved if each)
    return head["ids"], np.concatenate([part["rows"] for part in parts])
