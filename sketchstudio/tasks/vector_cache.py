"""Feature vectors on disk, keyed by a sketch's content. Losing them only costs time."""

import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress

import numpy as np

from sketchstudio.arrays import Floats
from sketchstudio.features.catalogue import feature_set
from sketchstudio.locations import cache_folder
from sketchstudio.workers import batched


class VectorCache:
    def __init__(self, features: str) -> None:
        self._path = cache_folder("vectors") / f"{features}-{feature_set(features).recipe}.sqlite"

    def get(self, digests: Sequence[bytes]) -> Iterator[tuple[bytes, Floats]]:
        for some in batched(digests, 500):
            rows = []
            with self._connection() as db:
                marks = ",".join("?" * len(some))
                rows = db.execute(
                    f"SELECT * FROM vector WHERE digest IN ({marks})", some
                ).fetchall()
            yield from ((digest, np.frombuffer(data, "<f2")) for digest, data in rows)

    def put(self, digests: Sequence[bytes], vectors: Floats) -> None:
        with self._connection() as db, db:
            rows = zip(digests, map(bytes, vectors.astype("<f2")), strict=True)
            db.executemany("INSERT OR IGNORE INTO vector VALUES (?, ?)", rows)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        """A cache that is full, damaged or just cleared must not fail the work it serves."""
        with suppress(sqlite3.Error), closing(sqlite3.connect(":memory:", timeout=10)) as db:
            with suppress(sqlite3.Error):
                db.execute("ATTACH ? AS cache", [str(self._path)])
                db.execute("PRAGMA cache.synchronous = OFF")
                db.execute(
                    "CREATE TABLE IF NOT EXISTS cache.vector (digest BLOB UNIQUE, data BLOB)"
                )
            yield db


def cache_size() -> int:
    return sum(path.stat().st_size for path in cache_folder().rglob("*") if path.is_file())


def clear_cache() -> None:
    for folder in cache_folder().iterdir():
        shutil.rmtree(folder, ignore_errors=True)
