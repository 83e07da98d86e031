"""Feature vectors on disk, keyed by a sketch's content. Losing them only costs time."""

import shutil
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from typing import Any

import numpy as np

from sketchstudio.arrays import Floats
from sketchstudio.features.catalogue import feature_set
from sketchstudio.locations import cache_folder
from sketchstudio.sketch.ink import CLEAN_UP_VERSION
from sketchstudio.workers import batched

_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class VectorCache:
    def __init__(self, features: str) -> None:
        recipe = f"{features}-{feature_set(features).recipe}-clean{CLEAN_UP_VERSION}"
        self._path = cache_folder("vectors") / f"{recipe}.sqlite"

    def get(self, digests: Sequence[bytes]) -> Iterator[tuple[bytes, Floats]]:
        """Those that are stored and whole."""
        for some in batched(digests, 500):
            sql = f"SELECT * FROM vector WHERE digest IN ({','.join('?' * len(some))})"
            wanted = set(some)
            for digest, data, checksum in self._run(sql, [some]):
                is_whole = isinstance(data, bytes) and digest in wanted
                if is_whole and zlib.crc32(digest + data) == checksum:
                    wanted.remove(digest)
                    yield digest, np.frombuffer(data, "<f2")

    def put(self, digests: Sequence[bytes], vectors: Floats) -> None:
        pairs = zip(digests, map(bytes, vectors.astype("<f2")), strict=True)
        rows = [(digest, data, zlib.crc32(digest + data)) for digest, data in pairs]
        self._run("REPLACE INTO vector VALUES (?, ?, ?)", rows)

    def _run(self, sql: str, parameters: Sequence[Any]) -> list[Any]:
        """A full or cleared cache must not fail the work, and a damaged one starts over."""
        try:
            with closing(sqlite3.connect(self._path, timeout=10)) as db, db:
                db.text_factory = bytes
                db.execute("PRAGMA synchronous = OFF")
                db.execute("CREATE TABLE IF NOT EXISTS vector (digest BLOB UNIQUE, data, checksum)")
                return [row for values in parameters for row in db.execute(sql, values)]
        except (sqlite3.Error, UnicodeError) as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGED:
                with suppress(OSError):
                    self._path.unlink()
            return []


def cache_size() -> int:
    return sum(path.stat().st_size for path in cache_folder().rglob("*") if path.is_file())


def clear_cache() -> None:
    for folder in cache_folder().iterdir():
        shutil.rmtree(folder, ignore_errors=True)
