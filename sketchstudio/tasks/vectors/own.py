"""A user's own vectors as a feature set: an `.npz` file of `names` and `vectors`, or an array."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from sketchstudio.arrays import Floats, Ints, Labels, Mask
from sketchstudio.errors import StudioError
from sketchstudio.features.base import Features
from sketchstudio.sketch import Sketch
from sketchstudio.wording import count, some_of

_ARRAY = "array-"
_arrays: dict[str, "_Vectors"] = {}
_Vectors = tuple[dict[str, int], Floats]
"""Each name's row, and the rows."""


def is_own(features: str) -> bool:
    return features.lower().endswith(".npz") or features.startswith(_ARRAY)


def name_array(names: Sequence[str], vectors: ArrayLike) -> str:
    """Take vectors that are in memory as a feature set. Returns its name, which follows content."""
    try:
        rows = np.array(vectors, np.float32)
    except (TypeError, ValueError):
        raise StudioError("features: vectors must all be numbers") from None
    content = _checked("features", np.array(names, str), rows)
    name = _ARRAY + hashlib.sha256(repr(list(names)).encode() + rows.tobytes()).hexdigest()[:8]
    _arrays[name] = content
    return name


class OwnVectors(Features):
    """Known by the sketches' names, so they cannot describe a new drawing."""

    def __init__(self, path: str) -> None:
        self.path = path

    def covers(self, names: Sequence[str]) -> Mask:
        covered = self._rows(names) >= 0
        if len(names) and not covered.any():
            raise StudioError(f"{self.path}: none of its names is a sketch's, such as {names[0]}")
        return covered

    def of(self, names: Sequence[str]) -> Floats:
        rows = self._rows(names)
        if missing := [name for name, row in zip(names, rows, strict=True) if row < 0]:
            lacking = f"{count(len(missing), 'sketch')}: {some_of(missing)}"
            raise StudioError(f"{self.path}: has no vector for {lacking}")
        return self._content()[1][rows]

    def transform(self, X: Sequence[Sketch]) -> Floats:
        raise StudioError(f"{self.path}: your own vectors cannot describe a new drawing")

    def transform_covered(self, sketch: Sketch, covers: Sequence[Mask]) -> Floats:
        return self.transform([sketch])

    def _rows(self, names: Sequence[str]) -> Ints:
        rows = self._content()[0]
        return np.array([rows.get(name, -1) for name in names], np.intp)

    def _content(self) -> _Vectors:
        if self.path in _arrays:
            return _arrays[self.path]
        path = Path(self.path)
        if not path.is_file():
            raise StudioError(f"{path}: no such file")
        return _read(path.resolve(), path.stat().st_mtime_ns)


@lru_cache(maxsize=1)
def _read(path: Path, modified: int) -> _Vectors:
    """`modified` is part of the cache's key, so that a rewritten file is read again."""
    try:
        with np.load(path, allow_pickle=False) as stored:
            names, vectors = stored["names"].astype(str), stored["vectors"].astype(np.float32)
    except Exception as error:  # zipfile, zlib and numpy each fail in ways of their own
        raise StudioError(
            f"{path}: needs the arrays names (text, not Python objects) and vectors (numbers)"
        ) from error
    return _checked(str(path), names, vectors)


def _checked(path: str, names: Labels, vectors: Floats) -> _Vectors:
    if vectors.ndim != 2 or not vectors.size or names.shape != vectors.shape[:1]:
        raise StudioError(f"{path}: vectors must have one row for each of the names")
    if (broken := ~np.isfinite(vectors).all(axis=1)).any():
        raise StudioError(f"{path}: the vector of {names[broken][0]} is not all finite numbers")
    rows = {name: row for row, name in enumerate(names.tolist())}
    if repeated := [name for row, name in enumerate(names.tolist()) if rows[name] != row]:
        raise StudioError(f"{path}: has more than one vector for {repeated[0]}")
    # The models' defaults suit vectors of about unit length. One factor keeps the geometry.
    vectors /= np.linalg.norm(vectors, axis=1).mean() or 1
    return rows, vectors
