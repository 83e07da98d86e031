"""Undo and redo: each step records every field's value before and after."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sketchstudio.collection.database import Connection, Database

# Field names come back from the file and go into SQL, so only these are ever used.
_TABLES = {
    **dict.fromkeys(
        ["label", "label_source", "tags", "note", "parts", "excluded", "removed"], "sketch"
    ),
    "value": "fact",
}


class Step:
    """Changes that are made, undone and redone as one."""

    def __init__(self, db: Connection, number: int) -> None:
        self.db = db
        self._number = number

    def set(self, field: str, value: str, where: str, *parameters: Any) -> None:
        """Give `field` the SQL expression `value`. The parameters serve it, then `where`."""
        self.db.execute(
            f"INSERT INTO change SELECT ?, ?, id, {field}, {value} FROM {_TABLES[field]}"
            f" WHERE {where} ON CONFLICT DO UPDATE SET after = excluded.after",
            [self._number, field, *parameters],
        )
        self.db.execute(f"UPDATE {_TABLES[field]} SET {field} = {value} WHERE {where}", parameters)

    def set_fact(self, kind: str, key: str, value: str | None) -> None:
        self.db.execute("INSERT OR IGNORE INTO fact (kind, key) VALUES (?, ?)", [kind, key])
        self.set("value", "?", "kind = ? AND key = ?", value, kind, key)


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    @contextmanager
    def step(self, title: str) -> Iterator[Step]:
        """One transaction and one undo step. A step that changes nothing leaves no trace."""
        with self._database.writing() as db:
            [(number,)] = db.execute("INSERT INTO step (title) VALUES (?) RETURNING id", [title])
            yield Step(db, number)
            db.execute("DELETE FROM change WHERE step = ? AND before IS after", [number])
            if db.execute("SELECT 1 FROM change WHERE step = ? LIMIT 1", [number]).fetchall():
                db.execute("DELETE FROM change WHERE step IN (SELECT id FROM step WHERE undone)")
                db.execute("DELETE FROM step WHERE undone")
            else:
                db.execute("DELETE FROM step WHERE id = ?", [number])

    def undo(self) -> str | None:
        """Returns the title of the step undone, if there was one."""
        return self._travel(back=True)

    def redo(self) -> str | None:
        return self._travel(back=False)

    def titles(self) -> tuple[str | None, str | None]:
        """What undo and redo would act on."""
        with self._database.reading() as db:
            return _next(db, back=True)[1], _next(db, back=False)[1]

    def position(self) -> int | None:
        """Changes whenever a step is made, undone or redone."""
        with self._database.reading() as db:
            return _next(db, back=True)[0]

    def _travel(self, *, back: bool) -> str | None:
        with self._database.writing() as db:
            number, title = _next(db, back=back)
            for field, table in _TABLES.items():
                db.execute(
                    f"UPDATE {table} SET {field} = change.{'before' if back else 'after'}"
                    f" FROM change WHERE step = ? AND field = ? AND change.id = {table}.id",
                    [number, field],
                )
            db.execute("UPDATE step SET undone = ? WHERE id = ?", [back, number])
            return title


def _next(db: Connection, *, back: bool) -> tuple[int | None, str | None]:
    which = "NOT undone ORDER BY id DESC" if back else "undone ORDER BY id"
    return db.execute(f"SELECT id, title FROM step WHERE {which} LIMIT 1").fetchone() or (
        None,
        None,
    )
