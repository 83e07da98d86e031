"""The table of measures, which gains a column when the program gains a measure.

A new column's cells hold the empty text until they are computed. That happens when they are first
read, so no query sees one, and ahead of time in the window.
"""

import json
import threading
import time
from collections.abc import Iterable, Sequence

from sketchstudio.collection.conditions import Filter, conditions, where_clause
from sketchstudio.collection.database import Connection, Database
from sketchstudio.collection.fields import Fields
from sketchstudio.collection.rows import AMONG, SHOWN_COLUMNS, Ids, batches, id_list, sketch_from
from sketchstudio.progress import SILENT, Cancelled, Progress
from sketchstudio.sketch.batches import Drawings
from sketchstudio.sketch.measures import MEASURES, measure

_AT_ONCE = 200
_SECONDS_A_TRANSACTION = 1


class Backlog:
    """The measures that stored sketches have yet to be given. Any thread may use it."""

    def __init__(self, database: Database) -> None:
        self._database, self._turn = database, threading.Lock()
        with database.reading() as db:
            is_behind = not MEASURES.keys() <= _columns(db)
        if is_behind:
            with database.writing(derived=True) as db:
                add_columns(db)

    def names(self) -> list[str]:
        with self._database.reading() as db:
            return _unfinished(db)

    def fill_for(self, sql: str, ids: Ids | None = None) -> None:
        """Make ready what a query is about to read, of these sketches or of all."""
        if "FROM measure" in sql and any(f" {n} FROM measure" in sql for n in self.names()):
            self.fill(ids=ids)

    def fill_for_scope(self, where: Filter, names: Sequence[str] = ()) -> None:
        """Make ready the measures among these conditions and fields."""
        if self.names():
            with self._database.reading() as db:
                fields = Fields(db)
            test, _ = where_clause(conditions(where), fields)
            self.fill_for(" ".join([test, *(fields.named(name).sql for name in names)]))

    def fill(self, progress: Progress = SILENT, ids: Ids | None = None) -> None:
        """Compute what is missing. What was done before a cancellation is kept."""
        if not (names := self.names()):
            return
        lacks = " OR ".join(f"{name} = ''" for name in names)
        if ids is not None:
            wanted = id_list(ids)
            while self._fill_some(names, f"id IN {AMONG} AND ({lacks})", wanted, progress):
                pass
            return
        with self._database.reading() as db:
            (total,) = db.execute("SELECT max(id) FROM measure").fetchone()
        reached = 0
        while True:
            with self._turn:  # or two threads would measure the same sketches
                reached = self._fill_some(names, f"id > ? AND ({lacks})", reached, progress)
            if not reached:
                break
            progress.report(min(reached / total, 1), "Measuring")
        with self._database.writing(derived=True) as db:
            if not db.execute(f"SELECT 1 FROM measure WHERE {lacks} LIMIT 1").fetchall():
                db.executemany("INSERT OR IGNORE INTO measured VALUES (?)", zip(names))

    def _fill_some(self, names: list[str], test: str, value: object, progress: Progress) -> int:
        """Fill one transaction's worth of those that meet the test. Returns the last id, or 0."""
        sql = (
            f"SELECT id, {SHOWN_COLUMNS} FROM (SELECT id FROM measure WHERE {test} AND id > ?"
            f" ORDER BY id LIMIT {_AT_ONCE}) CROSS JOIN sketch USING (id)"
        )
        filled: list[list[float]] = []
        last, deadline = 0, time.monotonic() + _SECONDS_A_TRANSACTION
        while not filled or time.monotonic() < deadline:
            if self._database.is_closed:
                raise Cancelled
            with self._database.reading() as db:
                rows = db.execute(sql, [value, last]).fetchall()
            if not rows:
                break
            table = measure([sketch_from(*row[1:]) for row in rows], names, progress).tolist()
            filled += [[*values, row[0]] for row, values in zip(rows, table, strict=True)]
            last = rows[-1][0]
        if filled:
            # A sketch that was cropped meanwhile has its measures, and they are newer.
            cells = ", ".join(f"{name} = iif({name} = '', ?, {name})" for name in names)
            with self._database.writing(derived=True) as db:
                db.executemany(f"UPDATE measure SET {cells} WHERE id = ?", filled)
        return last


def add_columns(db: Connection) -> None:
    """Give the table a column for each measure that it lacks."""
    present, is_empty = _columns(db), not db.execute("SELECT 1 FROM measure LIMIT 1").fetchall()
    for name in MEASURES:
        if name not in present:
            db.execute(f"ALTER TABLE measure ADD COLUMN {name} REAL DEFAULT ''")
        if is_empty:
            db.execute("INSERT OR IGNORE INTO measured VALUES (?)", [name])


def forget_pictures(db: Connection) -> None:
    """Have the pictures' measures computed again, as their lines are now found differently."""
    names = [name for name, each in MEASURES.items() if each.needs is Drawings]
    cells = ", ".join(f"{name} = ''" for name in names)
    sql = f"UPDATE measure SET {cells} WHERE id IN (SELECT id FROM sketch WHERE NOT strokes)"
    if db.execute(sql).rowcount:
        _keep_finished(db, MEASURES.keys() - names)


def store_measures(db: Connection, rows: Iterable[Sequence[float]]) -> None:
    """Store rows of an id followed by every measure. SQLite stores NaN as null."""
    sql = f"REPLACE INTO measure (id, {', '.join(MEASURES)}) VALUES (?{', ?' * len(MEASURES)})"
    if db.executemany(sql, rows).rowcount > 0:
        _keep_finished(db, MEASURES)  # a later version's measures are missing from these rows


def remeasure(db: Connection, ids: Ids) -> None:
    sql = f"SELECT id, {SHOWN_COLUMNS} FROM sketch WHERE id IN {AMONG}"
    for some in batches(ids, _AT_ONCE):
        rows = db.execute(sql, [id_list(some)]).fetchall()
        table = measure([sketch_from(*row[1:]) for row in rows]).tolist()
        store_measures(db, ((row[0], *values) for row, values in zip(rows, table, strict=True)))


def copy_measures(db: Connection, other: Connection, pairs: Sequence[tuple[int, int]]) -> None:
    """Copy from their id to ours, for each pair. What they have yet to compute, so have we."""
    sql = f"SELECT ?, {', '.join(MEASURES)} FROM measure WHERE id = ?"
    store_measures(db, (other.execute(sql, [ours, theirs]).fetchone() for theirs, ours in pairs))
    if pairs:
        _keep_finished(db, MEASURES.keys() - _unfinished(other))


def _columns(db: Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM pragma_table_info('measure')")}


def _unfinished(db: Connection) -> list[str]:
    finished = {name for (name,) in db.execute("SELECT name FROM measured")}
    return [name for name in MEASURES if name not in finished]


def _keep_finished(db: Connection, names: Iterable[str]) -> None:
    db.execute(f"DELETE FROM measured WHERE name NOT IN {AMONG}", [json.dumps(list(names))])
