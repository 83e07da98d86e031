"""Undo and redo: each step records every value that it changed, before and after."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import filterfalse
from typing import Any, NamedTuple

from sketchstudio.collection.author import author
from sketchstudio.collection.database import Connection, Database
from sketchstudio.collection.measuring import remeasure
from sketchstudio.collection.names import rename_sketches
from sketchstudio.collection.part_table import remeasure_parts
from sketchstudio.collection.schema import SKETCH_NAME, USERS_COLUMN, table_of
from sketchstudio.errors import ConflictError

_COLUMNS_AT_ONCE = 100


class Step(NamedTuple):
    """Changes that were made as one, and are undone and redone as one."""

    id: int
    title: str
    token: int
    """Tells it from a later step that was given the same id."""


class PastChange(NamedTuple):
    before: Any
    after: Any
    origin: str | None
    """That of the table which made it, unless it has been undone."""


class Recording:
    """A step that is being made. Once it is saved, `step` names it, unless it changed nothing."""

    def __init__(self, db: Connection, number: int, act: int) -> None:
        self.db = db
        self.number = number
        self.act = act
        """The token by which copies of the collection will know it."""
        self.step: Step | None = None

    def set_origin(self, origin: str | None) -> None:
        """Record which table this step applies, so that `History.past` knows its changes."""
        self.db.execute("UPDATE step SET origin = ? WHERE id = ?", [origin, self.number])

    def set(self, column: str, value: str, where: str, *parameters: Any) -> None:
        """Give `column` the SQL expression `value`. The parameters serve it, then `where`."""
        self.set_each(column, value, where, [parameters])

    def set_each(self, column: str, value: str, where: str, rows: list[Any]) -> None:
        """`set`, once for each row of parameters."""
        self._log_each(column, value, where, rows)
        self.db.executemany(f"UPDATE {table_of(column)} SET {column} = {value} WHERE {where}", rows)

    def set_cells(self, columns: Mapping[str, tuple[str, list[Any]]]) -> None:
        """`set_each` for many of the user's columns. Each row ends with a sketch's id."""
        for column, (value, rows) in columns.items():
            self._log_each(column, value, "id = ?", rows)
        _write_cells(self.db, self.number, list(columns), "after")

    def _log_each(self, column: str, value: str, where: str, rows: list[Any]) -> None:
        self.db.executemany(
            f"INSERT INTO change SELECT {self.number:d}, '{column}', id, {column}, {value}"
            f" FROM {table_of(column)} WHERE {where} ON CONFLICT (step, field, id)"
            " DO UPDATE SET after = excluded.after",
            rows,
        )

    def rename(self, names: dict[int, str]) -> None:
        """Give sketches these names, which must be free once all have been given."""
        self.db.executemany(
            f"INSERT INTO change SELECT {self.number:d}, '{SKETCH_NAME}', id, name, ?2"
            " FROM sketch WHERE id = ?1",
            names.items(),
        )
        rename_sketches(self.db, names)

    def set_fact(self, kind: str, key: str, value: str | None) -> None:
        self.db.execute("INSERT OR IGNORE INTO fact (kind, key) VALUES (?, ?)", [kind, key])
        self.set("value", "?", "kind = ? AND key = ?", value, kind, key)


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    @contextmanager
    def record(self, title: str, *, extend: Step | None = None) -> Iterator[Recording]:
        """One transaction and one undo step. A step that changes nothing leaves no trace.

        The changes join the step `extend` if that is still the latest, as typing a note does.
        """
        with self._database.writing() as db:
            if extend is None or extend != _next(db, back=True) or _next(db, back=False):
                number = db.execute("INSERT INTO step (title) VALUES (?)", [title]).lastrowid or 0
                act = _log(db, number, "do")
            else:
                number = extend.id
                act = _log(db, number, "more")
            recording = Recording(db, number, act)
            yield recording
            db.execute("DELETE FROM change WHERE step = ? AND before IS after", [number])
            if has_changes(db, number):
                db.execute("UPDATE step SET undone = 2 WHERE undone = 1")
                recording.step = _next(db, back=True)
            else:
                db.execute("DELETE FROM step WHERE id = ?", [number])
                db.execute("DELETE FROM act WHERE step = ?", [number])
            _remeasure(db, number)

    def undo(self, step: Step | None = None) -> Step | None:
        """Undo the latest step, and return it. Given a `step`, refuse to undo any other."""
        return self._step(step, back=True)

    def redo(self, step: Step | None = None) -> Step | None:
        """Redo the step that was last undone, and return it."""
        return self._step(step, back=False)

    def next_undo(self) -> Step | None:
        """Give the step that `undo` would undo, if any."""
        with self._database.reading() as db:
            return _next(db, back=True)

    def next_redo(self) -> Step | None:
        """Give the step that `redo` would redo, if any."""
        with self._database.reading() as db:
            return _next(db, back=False)

    def changed_by(self, step: Step) -> list[int]:
        """The ids of the sketches that a step changed."""
        with self._database.reading() as db:
            rows = db.execute(
                "SELECT field, iif(field = 'answer', (SELECT sketch FROM rating"
                " WHERE id = change.id), id) FROM change WHERE step = ?",
                [step.id],
            ).fetchall()
        return sorted({i for column, i in rows if table_of(column) in ("sketch", "rating")})

    def past(self, column: str) -> dict[int, list[PastChange]]:
        """Every change to a column, by the sketch's id and oldest first."""
        changes: dict[int, list[PastChange]] = {}
        with self._database.reading() as db:
            for number, *change in db.execute(
                "SELECT change.id, before, after, iif(undone, NULL, origin) FROM step"
                " CROSS JOIN change ON step = step.id AND field = ? ORDER BY step.id",
                [column],
            ):
                changes.setdefault(number, []).append(PastChange(*change))
        return changes

    def ever_had(self, name: str, text: str) -> list[int]:
        """The sketches that have had this text in a field of this name, even if that is undone."""
        changes = "SELECT change.id FROM step CROSS JOIN change ON step = step.id AND field = ?1"
        changes += " WHERE ?2 IN (lower(trim(before)), lower(trim(after)))"
        fields = "SELECT 'f' || id FROM field WHERE kind = 'annotation'"
        fields += f" AND (lower(name) = ?2 OR id IN ({changes}))"
        found: set[int] = set()
        with self._database.reading() as db:
            for (column,) in db.execute(fields, ["name", name.lower()]).fetchall():
                sql = f"SELECT id FROM sketch WHERE lower(trim({column})) = ?2 UNION {changes}"
                found.update(number for (number,) in db.execute(sql, [column, text]))
        return sorted(found)

    def _step(self, named: Step | None, *, back: bool) -> Step | None:
        with self._database.writing() as db:
            step = _next(db, back=back)
            if named and named != step:
                verb = "undone" if back else "redone"
                raise ConflictError(
                    f"“{named.title}” was not {verb}: the collection has been changed elsewhere"
                )
            if step is None:
                return None
            changed = db.execute("SELECT DISTINCT field FROM change WHERE step = ?", [step.id])
            columns, side = [column for (column,) in changed], "before" if back else "after"
            _write_cells(db, step.id, list(filter(USERS_COLUMN.fullmatch, columns)), side)
            for column in filterfalse(USERS_COLUMN.fullmatch, columns):
                table = table_of(column)
                if column == SKETCH_NAME:
                    sql = f"SELECT id, {side} FROM change WHERE step = ? AND field = ?"
                    rename_sketches(db, dict(db.execute(sql, [step.id, column])))
                    continue
                db.execute(
                    f"UPDATE {table} SET {column} = change.{side}"
                    f" FROM change WHERE step = ? AND change.field = ? AND change.id = {table}.id",
                    [step.id, column],
                )
            db.execute("UPDATE step SET undone = ? WHERE id = ?", [back, step.id])
            _log(db, step.id, "undo" if back else "do")
            _remeasure(db, step.id)
            return step


def has_changes(db: Connection, step: int) -> bool:
    sql = "SELECT 1 FROM change WHERE step = ?1 UNION ALL SELECT 1 FROM merged WHERE step = ?1"
    return bool(db.execute(f"{sql} LIMIT 1", [step]).fetchall())


def _write_cells(db: Connection, step: int, columns: list[str], side: str) -> None:
    """Many columns to a statement, since SQLite writes a whole row again for each."""
    for start in range(0, len(columns), _COLUMNS_AT_ONCE):
        some = columns[start : start + _COLUMNS_AT_ONCE]
        values = (
            f"{column} = (SELECT iif(count(*), {side}, {column}) FROM change"
            f" WHERE step = ?1 AND field = '{column}' AND id = sketch.id)"
            for column in some
        )
        listed = ", ".join(f"'{column}'" for column in some)
        changed = f"SELECT id FROM change WHERE step = ?1 AND field IN ({listed})"
        db.execute(f"UPDATE sketch SET {', '.join(values)} WHERE id IN ({changed})", [step])


def _log(db: Connection, step: int, way: str) -> int:
    db.execute(
        "INSERT INTO act (step, way, author, time) VALUES (?, ?, ?, ?)",
        [step, way, author(), int(time.time())],
    )
    [(token,)] = db.execute("SELECT token FROM act WHERE id = last_insert_rowid()")
    return int(token)


def _next(db: Connection, *, back: bool) -> Step | None:
    which = "undone = 0 ORDER BY id DESC" if back else "undone = 1 ORDER BY id"
    row = db.execute(f"SELECT id, title, token FROM step WHERE {which} LIMIT 1").fetchone()
    return row and Step(*row)


def _remeasure(db: Connection, step: int) -> None:
    for column, measure in (("crop", remeasure), ("parts", remeasure_parts)):
        rows = db.execute("SELECT id FROM change WHERE step = ? AND field = ?", [step, column])
        measure(db, [number for (number,) in rows])
