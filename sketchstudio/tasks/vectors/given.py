"""A user's own numbers about sketches, a row for each: a file, arrays, or a DataFrame."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from sketchstudio.arguments import refuse_row_numbers
from sketchstudio.arrays import Floats, Ints, Labels
from sketchstudio.collection import Collection, Filter
from sketchstudio.errors import StudioError
from sketchstudio.wording import count

if TYPE_CHECKING:
    import pandas as pd


class Given(NamedTuple):
    ids: Ints
    """In rising order."""
    rows: Floats
    classes: Labels | None
    """What the columns stand for, if that was given."""
    strangers: int
    """How many rows named no sketch, and were dropped."""

    @property
    def digest(self) -> str:
        digest = hashlib.sha256(self.ids.tobytes())
        digest.update(self.rows.data)
        return digest.hexdigest()[:8]


def read_given(collection: Collection, given: Any, array: str, where: Filter = None) -> Given:
    """An `.npz` file, or a dictionary, has `names`, the named `array`, and perhaps `classes`.

    A bare array has a row for each sketch of the scope or of the collection, in the order of
    `table`. A DataFrame is indexed by names, or like `table` by ids.
    """
    source = str(given) if isinstance(given, str | Path) else array
    try:
        keys, values, classes = _parts(collection, given, array, where)
        rows = np.asarray(values, np.float32)
    except StudioError:
        raise
    except Exception as error:  # zipfile, zlib, numpy and pandas each fail in ways of their own
        needs = (
            f"the arrays names and {array}. Save names and any classes as text, not Python"
            " objects: np.array(names, str)"
            if isinstance(given, str | Path | Mapping)
            else "a row of numbers for each sketch"
        )
        raise StudioError(f"{source}: needs {needs}") from error
    if rows.ndim != 2 or not rows.size or keys.shape != rows.shape[:1]:
        raise _misshapen(source, keys.size, rows.shape)
    if (broken := ~np.isfinite(rows).all(axis=1)).any():
        raise StudioError(f"{source}: the row of {keys[broken][0]} is not all finite numbers")
    [(commonest, times)] = Counter(keys.tolist()).most_common(1)
    if times > 1:
        raise StudioError(f"{source}: has more than one row for {commonest}")
    if keys.dtype.kind == "U":
        known = collection.ids_by_name(keys.tolist())
        keys = np.array([known.get(name, 0) for name in keys.tolist()])
    elif len(strangers := np.setdiff1d(keys, collection.ids())):
        raise StudioError(f"{source}: its index holds ids, but no sketch has the id {strangers[0]}")
    if not keys.any():
        example = "".join(collection.values("name", collection.ids()[:1]))
        raise StudioError(
            f"{source}: none of its names is a sketch's, such as {example}. For exported files,"
            " take original_name from their annotations.csv"
        )
    order = np.argsort(keys)[np.count_nonzero(keys == 0) :]
    classes = None if classes is None else np.asarray(classes).astype(str)
    return Given(keys[order].astype(np.int64), rows[order], classes, len(keys) - len(order))


def _parts(
    collection: Collection, given: Any, array: str, where: Filter
) -> tuple[np.ndarray, Any, Any]:
    """The sketches' names or ids, their rows, and the classes or None."""
    if isinstance(given, str | Path):
        if not Path(given).is_file():
            raise StudioError(f"{given}: no such file")
        with np.load(given, allow_pickle=False) as stored:
            return _parts(collection, stored, array, where)
    if isinstance(given, Mapping):
        return np.asarray(given["names"]).astype(str), given[array], given.get("classes")
    if hasattr(given, "columns"):
        return _ids_or_names(given.index), given, given.columns
    scopes = [collection.ids(where), collection.ids()]
    if (ids := next((ids for ids in scopes if np.shape(given)[:1] == ids.shape), None)) is None:
        raise _misshapen(array, len(scopes[0]), np.shape(given))
    return ids, given, None


def _ids_or_names(index: "pd.Index") -> np.ndarray:
    keys = np.asarray(index)
    if keys.dtype.kind not in "iu" or index.name not in (None, "id"):
        return keys.astype(str)
    refuse_row_numbers(index)
    return keys


def _misshapen(source: str, sketches: int, shape: tuple[int, ...]) -> StudioError:
    wanted = f"one row for each of {count(sketches, 'sketch')}"
    return StudioError(f"{source}: needs two dimensions, with {wanted}, but has the shape {shape}")
