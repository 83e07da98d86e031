"""A user's own vectors as a feature set: an `.npz` file with the arrays `names` and `vectors`."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from sketchstudio.arrays import Floats, Ints, Mask
from sketchstudio.errors import StudioError
from sketchstudio.features.base import Features
from sketchstudio.sketch import Sketch
from sketchstudio.wording import count, some_of


def is_own(features: str) -> bool:
    return features.lower().endswith(".npz")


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
        raise StudioError(f"{self.path}: vectors from a file cannot describe a new drawing")

    def transform_covered(self, sketch: Sketch, covers: Sequence[Mask]) -> Floats:
        return self.transform([sketch])

    def _rows(self, names: Sequence[str]) -> Ints:
        rows = self._content()[0]
        return np.array([rows.get(name, -1) for name in names], np.intp)

    def _content(self) -> tuple[dict[str, int], Floats]:
        path = Path(self.path)
        if not path.is_file():
            raise StudioError(f"{path}: no such file")
        return _read(path.resolve(), path.stat().st_mtime_ns)


@lru_cache(maxsize=1)
def _read(path: Path, modified: int) -> tuple[dict[str, int], Floats]:
    """`modified` is part of the cache's key, so that a rewritten file is read again."""
    try:
        with np.load(path, allow_pickle=False) as stored:
            names, vectors = stored["names"].astype(str), stored["vectors"].astype(np.float32)
    except Exception as error:  # zipfile, zlib and numpy each fail in ways of their own
        raise StudioError(
            f"{path}: needs the arrays names (text, not Python objects) and vectors (numbers)"
        ) from error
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
