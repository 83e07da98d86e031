"""Feature vectors on disk, keyed by a sketch's content. Losing them only costs time.

A feature set has two files that are only ever appended to: rows of half-precision numbers, and
keys that say whose each row is. There is no lock. Whatever a kill, a full disk or another process
does to them, a row is only believed if it fits the checksum in its key.
"""

import os
import random
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sketchstudio.arrays import Floats, Ints, Mask
from sketchstudio.features.catalogue import feature_set
from sketchstudio.locations import cache_folder
from sketchstudio.sketch.pictures import CLEAN_UP_VERSION

Keys = NDArray[Any]
"""Records of `_KEY`. The row is negative for a vector that is not stored."""

_KEY = np.dtype([("digest", "<u8", 2), ("row", "<i8"), ("checksum", "<u8")])
_HALF = np.dtype("<f2")
_ATTEMPTS = 20


def full_recipe(features: str) -> str:
    """Differs whenever the same sketch would get another vector."""
    return f"{features}-{feature_set(features).recipe}-clean{CLEAN_UP_VERSION}"


def keys_for(digests: list[bytes]) -> Keys:
    keys = np.zeros(len(digests), _KEY)
    keys["digest"], keys["row"] = np.frombuffer(b"".join(digests), "<u8").reshape(-1, 2), -1
    return keys


class _Directory(NamedTuple):
    """The order of a key file's records, by the first half of their digests."""

    first_record: bytes
    """Tells the file from one that replaced it."""
    halves: Ints
    records: Ints


_directories: dict[Path, _Directory] = {}


class VectorStore:
    def __init__(self, features: str) -> None:
        self.dimensions = 0
        """Zero until it holds a vector."""
        self._folder: Path | None = None
        with suppress(OSError, StopIteration, ValueError):
            self._folder = cache_folder("vectors") / full_recipe(features)
            self.dimensions = int(next(self._folder.glob("*.rows")).stem)

    def locate(self, wanted: Keys) -> Keys:
        """The same keys, with the row of each that is stored. The latest row counts."""
        try:
            stored, rows = _mapped(self._file("keys"), _KEY), len(self._rows())
        except (OSError, ValueError):
            return wanted
        _, halves, records = self._directory(stored)
        places = np.searchsorted(halves, wanted["digest"][:, 0], side="right") - 1
        found = stored[records[places]]
        is_there = (found["digest"] == wanted["digest"]).all(axis=1) & (found["row"] < rows)
        return np.where(is_there, found, wanted)

    def read(self, keys: Keys) -> tuple[Floats, Mask]:
        """(keys, d) half-precision vectors, and which of them are right."""
        try:
            stored = self._rows()
        except (OSError, ValueError):
            return np.zeros((len(keys), self.dimensions), _HALF), np.zeros(len(keys), bool)
        vectors = stored.take(keys["row"], axis=0, mode="clip")
        return vectors, _checksums(keys, vectors) == keys["checksum"]

    def add(self, keys: Keys, vectors: Floats) -> Keys:
        """The same keys with their new rows, or as they were if the disk does not take them."""
        vectors, added = np.ascontiguousarray(vectors, _HALF), keys.copy()
        self.dimensions = vectors.shape[1]
        try:
            added["row"] = _append(self._file("rows"), vectors) + np.arange(len(keys))
            added["checksum"] = _checksums(keys, vectors)
            _append(self._file("keys"), added)
        except OSError:
            return keys
        return added

    def _rows(self) -> Floats:
        return _mapped(self._file("rows"), np.dtype((_HALF, (self.dimensions,))))

    def _file(self, kind: str) -> Path:
        if self._folder is None or not self.dimensions:
            raise FileNotFoundError
        return self._folder / f"{self.dimensions}.{kind}"

    def _directory(self, stored: Keys) -> _Directory:
        """Only the records that are new since the last call have to be read and sorted in."""
        path, first_record = self._file("keys"), stored[0].tobytes()
        known = _directories.get(path)
        if not known or known.first_record != first_record or len(known.records) > len(stored):
            known = _Directory(first_record, np.empty(0, np.uint64), np.empty(0, np.intp))
        if (start := len(known.records)) < len(stored):
            halves = np.concatenate([known.halves, stored["digest"][start:, 0]])
            records = np.concatenate([known.records, np.arange(start, len(stored))])
            order = np.argsort(halves, kind="stable")
            known = _directories[path] = _Directory(first_record, halves[order], records[order])
        return known


def _mapped(path: Path, record: np.dtype[Any]) -> NDArray[Any]:
    """A file's whole records. It is mapped anew for each use, so its pages never count as ours."""
    with path.open("rb") as file:
        if not (records := os.fstat(file.fileno()).st_size // record.itemsize):
            raise ValueError("nothing is stored")
        return np.asarray(np.memmap(file, record, "r", shape=(records,)))


def _append(path: Path, records: NDArray[Any]) -> int:
    """Returns the number of the first record. A torn one before it is padded out."""
    size, data = records[:1].nbytes, records.tobytes()
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab", buffering=0) as file:
        for _ in range(_ATTEMPTS):
            padded = bytes(-file.seek(0, os.SEEK_END) % size) + data
            if file.write(padded) < len(padded):
                break
            # The system chose where it went, which may be after another process's records.
            first, misaligned = divmod(file.tell() - len(data), size)
            if not misaligned:
                return first
            # Another's write looked torn while under way. In step, each would spoil the other's.
            time.sleep(random.random() / 200)
    raise OSError(f"{path} cannot be added to")


def _checksums(keys: Keys, vectors: Floats) -> Ints:
    """A multilinear hash of each digest and vector, which numpy can take for many rows at once."""
    factors = _factors(vectors.shape[1] + 2)
    of_vectors = np.einsum("ij,j->i", vectors.view("<u2"), factors[2:])
    return np.asarray(of_vectors + keys["digest"] @ factors[:2])


@cache
def _factors(count: int) -> Ints:
    # RandomState is the generator whose numbers numpy promises never to change.
    return np.random.RandomState(0).randint(2**63, size=count, dtype=np.uint64) * 2 + 1
