"""A collection of sketches: adding to it and reading from it."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from sketchstudio.arrays import Ints, Labels
from sketchstudio.collection.database import Database
from sketchstudio.collection.edits import CATEGORY, Edits
from sketchstudio.collection.history import History
from sketchstudio.collection.query import Query
from sketchstudio.collection.results import Results
from sketchstudio.collection.rows import AMONG, ENTRY_COLUMNS, Ids, entry_from, id_list, place
from sketchstudio.errors import StudioError
from sketchstudio.locations import atomically
from sketchstudio.sketch import Entry, Sketch

SUFFIX = ".sketches"
_EVERYTHING = Query()
_ROWS_AT_ONCE = 500


@dataclass(frozen=True)
class Overview:
    categories: dict[str, int] = field(default_factory=dict)
    """Counts, in alphabetical order."""
    unlabelled: int = 0
    has_strokes: bool = False

    @property
    def sketches(self) -> int:
        return self.unlabelled + sum(self.categories.values())


class Collection:
    """Sketches are known by ids that never change. Any thread may use any method."""

    def __init__(self, path: Path | str, *, create: bool = False) -> None:
        self._database = Database(Path(path), create=create)
        self.path = self._database.path
        self.read_only = self._database.read_only
        self.history = History(self._database)
        self.edit = Edits(self.history)
        self.results = Results(self._database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def add(self, entries: Iterable[Entry]) -> int:
        """Copy entries in, in one transaction. Returns how many were new; removed ones are not."""
        with self._database.writing() as db:
            return sum(place(db, entry)[1] for entry in entries)

    def add_source(self, path: Path) -> None:
        """Remember where sketches came from, so that no export is ever written there."""
        with self._database.writing() as db:
            db.execute("INSERT OR IGNORE INTO source VALUES (?)", [bytes(path.resolve())])

    def sources(self) -> list[Path]:
        return [Path(os.fsdecode(path)) for (path,) in self._rows("SELECT path FROM source")]

    def overview(self) -> Overview:
        counts = dict.fromkeys(self.facts(CATEGORY), 0)
        counts |= self._rows("SELECT label, count(*) FROM sketch WHERE removed = 0 GROUP BY label")
        unlabelled = counts.pop(None, 0)  # type: ignore[call-overload]
        drawn = self._rows("SELECT 1 FROM sketch WHERE +removed = 0 AND strokes > 0 LIMIT 1")
        categories = {name: counts[name] for name in sorted(counts, key=str.casefold)}
        return Overview(categories, unlabelled, bool(drawn))

    def ids(self, query: Query = _EVERYTHING) -> Ints:
        sql, values = query.sql()
        # One string, built inside SQLite: a million Python rows would hold up the window.
        [(joined,)] = self._rows(f"SELECT coalesce(group_concat(id), '') FROM ({sql})", values)
        return np.fromstring(joined, np.int64, sep=",")

    def labelled(self) -> tuple[Ints, Labels]:
        """The ids and labels of the sketches that may be trained on."""
        sql, values = Query(states=("trainable",)).sql("id, label")
        names: dict[str, str] = {}
        with self._database.reading() as db:
            rows = ((i, names.setdefault(label, label)) for i, label in db.execute(sql, values))
            table = np.fromiter(rows, [("id", np.int64), ("label", object)])
        return table["id"].copy(), table["label"].copy()

    def entry(self, sketch_id: int) -> Entry:
        return next(self.entries([sketch_id]))

    def entries(self, ids: Ids) -> Iterator[Entry]:
        return map(entry_from, self._for_each(ids, ENTRY_COLUMNS, "JOIN drawing USING (id)"))

    def sketches(self, ids: Ids) -> list[Sketch]:
        rows = self._for_each(ids, "data", "JOIN drawing USING (id)")
        return [Sketch.from_bytes(data) for (data,) in rows]

    def column(self, name: str, ids: Ids) -> list[Any]:
        """One column of the sketch table, such as `name` or `label`, in the ids' order."""
        return [value for (value,) in self._for_each(ids, name)]

    def ids_by_name(self, names: Sequence[str]) -> dict[str, int]:
        sql = f"SELECT name, id FROM sketch WHERE +removed = 0 AND name IN {AMONG}"
        return dict(self._rows(sql, [json.dumps(names)]))

    def distinct(self, column: str, ids: Ids) -> list[Any]:
        """The values that these sketches have in a column of the sketch table."""
        sql = f"SELECT DISTINCT {column} FROM sketch WHERE id IN {AMONG}"
        return [value for (value,) in self._rows(sql, [id_list(ids)])]

    def removed_among(self, ids: Ids) -> list[int]:
        removed = [i for (i,) in self._rows("SELECT id FROM sketch WHERE removed = 1")]
        return [int(i) for i in np.intersect1d(removed, ids)] if removed else []

    def tags(self) -> list[str]:
        rows = self._rows("SELECT DISTINCT tags FROM sketch WHERE +removed = 0 AND tags != '[]'")
        return sorted({tag for (tags,) in rows for tag in json.loads(tags)})

    def countries(self) -> list[str]:
        rows = self._rows(
            "SELECT DISTINCT country FROM sketch WHERE country IS NOT NULL ORDER BY 1"
        )
        return [country for (country,) in rows]

    def copies(self) -> list[list[int]]:
        """Groups of ids with the very same content, oldest first."""
        rows = self._rows(
            "SELECT group_concat(id) FROM sketch WHERE +removed = 0 AND NOT excluded"
            " GROUP BY digest HAVING count(*) > 1"
        )
        return [sorted(map(int, group.split(","))) for (group,) in rows]

    def facts(self, kind: str) -> dict[str, str]:
        sql = "SELECT key, value FROM fact WHERE kind = ? AND value IS NOT NULL"
        return dict(self._rows(sql, [kind]))

    def save_copy(self, path: Path) -> None:
        if path.resolve() == self.path.resolve() or Path(f"{path}-wal").exists():
            raise StudioError(f"{path}: that collection is open; choose another name")
        with (
            self._database.reading() as db,
            atomically(path) as staged,
            closing(sqlite3.connect(staged)) as copy,
        ):
            db.backup(copy)

    def _rows(self, sql: str, values: Any = ()) -> list[Any]:
        with self._database.reading() as db:
            return db.execute(sql, values).fetchall()

    def _for_each(self, ids: Ids, columns: str, join: str = "") -> Iterator[Any]:
        sql = (
            f"SELECT {columns} FROM (SELECT key AS place, value AS id FROM json_each(?))"
            f" JOIN sketch USING (id) {join} ORDER BY place"
        )
        for start in range(0, len(ids), _ROWS_AT_ONCE):
            yield from self._rows(sql, [id_list(ids[start : start + _ROWS_AT_ONCE])])
