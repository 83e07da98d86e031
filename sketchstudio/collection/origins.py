"""Which file each sketch was read from, so that it can be followed when the file changes."""

import os
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from sketchstudio.collection.adding import rows_named, source_id
from sketchstudio.collection.database import Database, uri_of
from sketchstudio.collection.names import IDENTITY
from sketchstudio.collection.rows import AMONG, clean_name, id_list

_SUPERSEDED = 0  # in place of a source's id


class Origin(NamedTuple):
    id: int
    name: str
    digest: bytes
    source: Path | None
    """None where that was not recorded."""
    superseded: bool = False
    """Its file holds another drawing now."""


class Origins:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of_files(self, also_from: Sequence[Path]) -> list[Origin]:
        """The sketches that may be named after a file, and all from some sources."""
        with self._database.reading() as db:
            paths = {
                i: Path(os.fsdecode(path)) for i, path in db.execute("SELECT id, path FROM source")
            }
            wanted = id_list([_SUPERSEDED, *(i for i, path in paths.items() if path in also_from)])
            sql = f"SELECT id, name, {IDENTITY}, source FROM sketch"
            sql += f" WHERE instr(name, '.') OR source IN {AMONG}"
            return [
                Origin(number, name, digest, paths.get(source), source == _SUPERSEDED)
                for number, name, digest, source in db.execute(sql, [wanted])
            ]

    def without_source(self, names: Sequence[str]) -> dict[str, int]:
        """The ids of the sketches with these names whose source was never recorded."""
        with self._database.reading() as db:
            rows = rows_named(db, "sketch.id, source", names)
            return {name: number for name, number, source in rows if source is None}

    def update(self, origins: Sequence[Origin], labels: Iterable[tuple[int, str]]) -> None:
        """Store new names and sources, and the labels that the sketches' new folders give."""
        with self._database.writing() as db:
            paths = {origin.source for origin in origins if origin.source}
            sources = {path: source_id(db, str(path)) for path in paths}
            for origin in origins:
                source = sources[origin.source] if origin.source else _SUPERSEDED
                db.execute(
                    "UPDATE sketch SET first_name = coalesce(first_name, nullif(name, ?1)),"
                    " name = ?1, source = ?2 WHERE id = ?3",
                    [origin.name, source, origin.id],
                )
            db.executemany(
                "UPDATE sketch SET imported_label = ?2,"
                " label = iif(label_source = 'import', ?2, label) WHERE id = ?1",
                ((number, clean_name(label)) for number, label in labels),
            )


def sources_of(path: Path) -> list[Path]:
    """The sources of a collection that is not open, in any format. Nothing is written."""
    return [Path(os.fsdecode(source)) for (source,) in _peek(path, "SELECT path FROM source")]


def holds_most_of(path: Path, digests: Sequence[bytes]) -> bool:
    marks = ", ".join("?" * len(digests))
    found = _peek(path, f"SELECT DISTINCT digest FROM sketch WHERE digest IN ({marks})", digests)
    # Pupils who joined later may come first, so a small collection need only be mostly there.
    sizes = [size for (size,) in _peek(path, "SELECT count(*) FROM sketch")]
    return 2 * len(found) > min([len(set(digests)), *sizes])


def _peek(path: Path, sql: str, values: Sequence[Any] = ()) -> list[Any]:
    with suppress(sqlite3.Error), closing(sqlite3.connect(uri_of(path, "ro"), uri=True)) as db:
        return db.execute(sql, values).fetchall()
    return []
