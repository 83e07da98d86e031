"""What was computed from a collection and is kept with it. None of it is part of undo.

A result is stale when the sketches of its scope, or the fields that it read, are not as they were.
"""

import hashlib
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sketchstudio.arrays import Ints
from sketchstudio.cells import FieldType
from sketchstudio.collection.conditions import (
    Condition,
    Filter,
    conditions,
    from_record,
    to_record,
    where_clause,
)
from sketchstudio.collection.database import Connection, Database
from sketchstudio.collection.fields import Field, Fields
from sketchstudio.collection.measuring import Backlog
from sketchstudio.collection.rows import AMONG, Ids
from sketchstudio.errors import StudioError
from sketchstudio.result import Note
from sketchstudio.wording import numbered_names, some_of

_TYPES: dict[str, FieldType] = {"b": "yes/no", "i": "number", "u": "number", "f": "number"}


class Provenance(NamedTuple):
    """What a result was computed from."""

    where: tuple[Condition, ...]
    fields: tuple[str, ...]
    stamp: str

    def to_json(self) -> str:
        where = [to_record(condition) for condition in self.where]
        return json.dumps({"where": where, "fields": self.fields, "stamp": self.stamp})

    @classmethod
    def from_json(cls, text: str) -> "Provenance":
        record = json.loads(text)
        where = tuple(map(from_record, record["where"]))
        return cls(where, tuple(record["fields"]), record["stamp"])


class Columns(NamedTuple):
    """A result's values for some sketches. Each column becomes a field of the collection."""

    ids: Ids
    values: Mapping[str, ArrayLike]


class Saved(NamedTuple):
    summary: dict[str, Any]
    arrays: dict[str, Any]
    provenance: Provenance
    name: str | None
    """What its fields' names start with."""


class Results:
    """A read-only collection can still be studied: its results last until it is closed."""

    def __init__(self, database: Database, backlog: Backlog) -> None:
        self._database, self._backlog = database, backlog

    def provenance(self, where: Filter = None, fields: Sequence[str] = ()) -> Provenance:
        """Take it before reading the sketches, so that an edit made meanwhile counts as later."""
        self._backlog.fill_for_scope(where, fields)
        with self._database.reading() as db:
            return provenance_of(db, conditions(where), fields)

    def is_stale(self, provenance: Provenance) -> bool:
        """Checking reads every sketch, so the answer is remembered until the file changes."""

        def differs(db: Connection) -> bool:
            try:
                now = provenance_of(db, provenance.where, provenance.fields)
            except StudioError:  # a field that it used is gone, or of another type
                return True
            return now.stamp != provenance.stamp

        return self._database.remembered(provenance.to_json(), differs)

    def save(
        self,
        kind: str,
        key: str,
        summary: dict[str, Any],
        arrays: Mapping[str, Any],
        provenance: Provenance,
        *,
        columns: Columns | None = None,
        name: str | None = None,
    ) -> str | None:
        """Replaces the result of this kind and key. Returns its name.

        With a `name`, numbered if another result has it, its fields are its own: `name.column`.
        Without one, results that have a column of the same name fill one field together.
        """
        packed = io.BytesIO()
        np.savez(packed, **arrays)
        with self._database.writing(derived=True) as db:
            return store(db, kind, key, summary, packed.getvalue(), provenance, columns, name)

    def load(self, kind: str, key: str) -> Saved | None:
        sql = "SELECT summary, arrays, basis, name FROM result WHERE kind = ? AND key = ?"
        with self._database.reading() as db:
            row = db.execute(sql, [kind, key]).fetchone()
        if row is None:
            return None
        arrays = dict(np.load(io.BytesIO(row[1]), allow_pickle=False))
        return Saved(json.loads(row[0]), arrays, Provenance.from_json(row[2]), row[3])

    def listed(self, kind: str) -> dict[str, Saved]:
        """Every result of a kind by its key, oldest first, without the arrays."""
        sql = "SELECT key, summary, basis, name FROM result WHERE kind = ? ORDER BY id"
        with self._database.reading() as db:
            rows = db.execute(sql, [kind]).fetchall()
        return {
            key: Saved(json.loads(summary), {}, Provenance.from_json(provenance), name)
            for key, summary, provenance, name in rows
        }

    def delete(self, kind: str, key: str) -> None:
        with self._database.writing(derived=True) as db:
            _remove(db, kind, key)
            _drop_unfilled_fields(db)

    def stale_fields(self) -> set[str]:
        """The names of the fields that hold values of a stale result."""
        with self._database.reading() as db:
            fields = Fields(db).values()
        return set(self.stale_among(fields))

    def stale_among(self, fields: Iterable[Field]) -> list[str]:
        """The names of those of these fields that hold values of a stale result."""
        return [each.name for each in fields if len(self.stale_ids(each, most=1))]

    def stale_notes(self, fields: Iterable[Field]) -> list[Note]:
        """What to tell someone who takes these fields away."""
        stale = self.stale_among(fields)
        text = f"Stale, and so left blank, as the sketches have changed since: {some_of(stale, 8)}."
        return [Note("stale", text)] if stale else []

    def stale_ids(self, field: Field, most: int = -1) -> Ints:
        """The sketches whose value of this field comes from a stale result."""
        stale = [
            number
            for number, text in self._filling(field, "id, basis")
            if self.is_stale(Provenance.from_json(text))
        ]
        if not stale:
            return np.empty(0, np.int64)
        sql = f"SELECT id FROM result_cell WHERE field = ? AND result IN {AMONG} LIMIT ?"
        with self._database.reading() as db:
            rows = db.execute(sql, [field.id, json.dumps(stale), most])
            return np.fromiter((number for (number,) in rows), np.int64)

    def behind(self, field: Field) -> list[Saved]:
        """The results that fill this field, without their arrays."""
        return [
            Saved(json.loads(summary), {}, Provenance.from_json(provenance), name)
            for summary, provenance, name in self._filling(field, "summary, basis, name")
        ]

    def methods_behind(self, fields: Iterable[Field]) -> list[str]:
        """How the results that fill these fields were made."""
        methods = (saved.summary.get("method") for each in fields for saved in self.behind(each))
        return list(dict.fromkeys(filter(None, methods)))

    def _filling(self, field: Field, columns: str) -> list[Any]:
        if field.kind != "result":
            return []
        sql = f"SELECT {columns} FROM result WHERE ? IN (SELECT value FROM json_each(fields))"
        with self._database.reading() as db:
            return db.execute(sql, [field.id]).fetchall()


def provenance_of(db: Connection, where: tuple[Condition, ...], names: Sequence[str]) -> Provenance:
    fields = Fields(db)
    test, values = where_clause(where, fields)
    row = " || ".join(["id", "quote(crop)", *(f"quote({fields.named(n).sql})" for n in names)])
    (content,) = db.execute(
        f"SELECT CAST(coalesce(group_concat(content), '') AS BLOB)"
        f" FROM (SELECT {row} AS content FROM sketch WHERE {test} ORDER BY id)",
        values,
    ).fetchone()
    return Provenance(where, tuple(names), hashlib.sha256(content or b"").hexdigest())


def store(
    db: Connection,
    kind: str,
    key: str,
    summary: dict[str, Any],
    arrays: bytes,
    provenance: Provenance,
    columns: Columns | None = None,
    name: str | None = None,
) -> str | None:
    earlier_name = _remove(db, kind, key)
    if name:
        taken = {each for (each,) in db.execute("SELECT name FROM result")}
        name = earlier_name or next(n for n in numbered_names(name, "{}-{}") if n not in taken)
    ids, given = columns or ([], {})
    filled = {}
    for column, values in given.items():
        array = np.asarray(values)
        field_name = f"{name}.{column}" if name else column
        filled[_result_field(db, field_name, _TYPES.get(array.dtype.kind, "text"))] = array
    record = json.dumps(summary, default=vars)
    number = db.execute(
        "INSERT INTO result VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
        [
            kind,
            key,
            name,
            provenance.to_json(),
            json.dumps(list(filled)),
            record,
            arrays,
        ],
    ).lastrowid
    order = np.argsort(ids)
    in_order = np.asarray(ids)[order].tolist()
    for field, array in filled.items():
        if array.dtype == np.float32:  # or 0.9 would read 0.8999999761581421
            array = array.astype(np.float64).round(6)
        rows = zip(repeat(field), in_order, repeat(number), array[order].tolist())
        db.executemany("REPLACE INTO result_cell VALUES (?, ?, ?, ?)", rows)
    _drop_unfilled_fields(db)
    return name


def _result_field(db: Connection, name: str, kind: FieldType) -> int:
    sql = "SELECT id FROM field WHERE kind = 'result' AND name = ?"
    if not db.execute(sql, [name]).fetchall():
        db.execute("INSERT INTO field (name, kind) VALUES (?, 'result')", [name])
    (number,) = db.execute(sql, [name]).fetchone()
    db.execute("UPDATE field SET type = ? WHERE id = ?", [kind, number])
    return int(number)


def _remove(db: Connection, kind: str, key: str) -> str | None:
    """Returns the name that the result had."""
    sql = "SELECT id, name, fields FROM result WHERE kind = ? AND key = ?"
    number, name, fields = db.execute(sql, [kind, key]).fetchone() or (None, None, "[]")
    db.execute(f"DELETE FROM result_cell WHERE field IN {AMONG} AND result = ?", [fields, number])
    db.execute("DELETE FROM result WHERE id = ?", [number])
    return name


def _drop_unfilled_fields(db: Connection) -> None:
    db.execute(
        "DELETE FROM field WHERE kind = 'result'"
        " AND id NOT IN (SELECT value FROM result, json_each(result.fields))"
    )
