"""Bringing a file of a released format, or an empty one, to today's format."""

import hashlib
import io
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from sketchstudio.collection.adding import own_cells
from sketchstudio.collection.conditions import (
    INCLUDED,
    LABELLED,
    WITH_STROKES,
    Condition,
    Where,
    where_clause,
)
from sketchstudio.collection.database import Connection
from sketchstudio.collection.fields import MOST_FIELDS, Fields
from sketchstudio.collection.measuring import add_columns, forget_pictures, remeasure
from sketchstudio.collection.media import recover_timing
from sketchstudio.collection.part_table import remeasure_parts
from sketchstudio.collection.results import Columns, provenance_of, store
from sketchstudio.collection.schema import TABLES
from sketchstudio.progress import Progress

_ANNOTATIONS = (
    "id, name, digest, label, label_source, imported_label, tags, note, parts, excluded, removed,"
    " strokes"
)
# Each table of format 1, and those of its columns that carry over as they are.
_FORMAT_1 = {
    "sketch": _ANNOTATIONS,
    "drawing": "id, data",
    "fact": "id, kind, key, value",
    "step": "id, title, undone",
    "change": "step, field, id, before, after",
    "source": "path",
    "guess": None,
    "result": None,
}
_AT_ONCE = 2_000
_NO_ARRAYS = b"PK\x05\x06" + bytes(18)  # an empty zip
_TRAINABLE = (LABELLED, INCLUDED)


def upgrade(db: Connection, version: int, progress: Progress) -> None:
    """Bring a file of format `version`, or with 0 an empty one, to today's format."""
    if version == 2:
        _from_format_2(db, progress)
        return
    if version == 1:
        db.execute("DROP INDEX sketch_by_label")
        for table in _FORMAT_1:
            db.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    for statement in TABLES.split(";"):
        db.execute(statement)
    add_columns(db)
    if version == 1:
        _carry_over(db, progress)


def _from_format_2(db: Connection, progress: Progress) -> None:
    """Format 1 does not pass through here: `_carry_over` fills today's tables directly."""
    progress.report(0, "Updating the collection's format")
    db.execute("CREATE TABLE erased (token BLOB PRIMARY KEY, id INTEGER NOT NULL) WITHOUT ROWID")
    db.execute("ALTER TABLE sketch ADD COLUMN original BLOB")
    db.execute("ALTER TABLE step ADD COLUMN origin TEXT")
    db.execute("CREATE TABLE medium (id INTEGER PRIMARY KEY, data TEXT NOT NULL)")
    db.execute("ALTER TABLE identity ADD COLUMN repainted INTEGER NOT NULL DEFAULT 0")
    db.execute("CREATE TABLE measured (name TEXT PRIMARY KEY) WITHOUT ROWID")
    db.execute("INSERT INTO measured SELECT name FROM pragma_table_info('measure') WHERE NOT pk")
    add_columns(db)
    forget_pictures(db)
    recover_timing(db, progress)


def _carry_over(db: Connection, progress: Progress) -> None:
    progress.report(0, "Updating the collection's format")
    for table, columns in _FORMAT_1.items():
        if columns:
            db.execute(f"INSERT INTO {table} ({columns}) SELECT {columns} FROM old_{table}")
    (last,) = db.execute("SELECT coalesce(max(id), 0) FROM sketch").fetchone()
    keys: set[str] = set()
    for start in progress.track(range(1, last + 1, _AT_ONCE)):
        sql = "SELECT id, meta FROM old_drawing WHERE id BETWEEN ? AND ?"
        rows = db.execute(sql, [start, start + _AT_ONCE - 1]).fetchall()
        ids = [number for number, _ in rows]
        records = [_within_limit(json.loads(meta), keys) for _, meta in rows]
        for column, cells in own_cells(db, records).items():
            filled = zip(cells, ids, strict=True)
            db.executemany(f"UPDATE sketch SET {column} = ? WHERE id = ?", filled)
        remeasure(db, ids)
        remeasure_parts(db, ids)
    named = "SELECT id FROM change WHERE field = 'parts'"
    db.execute(f"UPDATE sketch SET parts_source = 'user' WHERE id IN ({named})")
    for kind, key, summary, arrays in db.execute("SELECT * FROM old_result").fetchall():
        _carry_result(db, kind, key, json.loads(summary), arrays)
    _carry_guesses(db)
    _carry_acts(db)
    for table in _FORMAT_1:
        db.execute(f"DROP TABLE old_{table}")


def _within_limit(record: Mapping[str, Any], keys: set[str]) -> Mapping[str, Any]:
    """Format 1 took any number of keys. Those past today's limit share one field."""
    if record.keys() <= keys:
        return record
    keys.update([key for key in record if key not in keys][: MOST_FIELDS // 2 - len(keys)])
    kept = {key: value for key, value in record.items() if key in keys}
    rest = {key: value for key, value in record.items() if key not in keys}
    return kept | {"other_fields": rest} if rest else kept


def _carry_result(
    db: Connection, kind: str, key: str, summary: dict[str, Any], packed: bytes
) -> None:
    """Each kind had its own way of going stale. A result that was current by it stays current."""
    arrays = dict(np.load(io.BytesIO(packed), allow_pickle=False))
    where: tuple[Condition, ...] = ()
    fields: tuple[str, ...] = ()
    columns = name = None
    if kind == "evaluation":
        where, fields, name = _TRAINABLE, ("label",), summary["model"]
        ids, labels = _scope(db, where)
        names, targets = np.unique(np.array(labels, object), return_inverse=True)
        content = ids.tobytes() + targets.astype(np.int64).tobytes() + repr(list(names)).encode()
        current = summary["stamp"] == hashlib.sha256(content).hexdigest()
        tested = arrays["fold_of"] < len(summary["reports"])
        values = {
            "prediction": arrays["categories"][arrays["guesses"][tested, 0]],
            "confidence": arrays["confidence"][tested],
            "fold": arrays["fold_of"][tested] + 1,
        }
        columns = None if summary["in_sample"] else Columns(arrays["ids"][tested], values)
    elif kind == "styles":
        category, features = json.loads(key)
        where = (Where("label", "=", category), INCLUDED)
        if features == "temporal":
            where += (WITH_STROKES,)
        ids = _scope(db, where)[0]
        current = summary["stamp"] == hashlib.sha256(ids.tobytes() + b"v1-ink1").hexdigest()
        file = io.BytesIO()
        np.savez(file, **arrays, ids=ids if current else ids[:0])
        packed = file.getvalue()
    elif kind == "map":
        current = summary["stamp"] == hashlib.sha256(_scope(db, ())[0].tobytes()).hexdigest()
        x, y = arrays["positions"].T
        columns = Columns(arrays["ids"], {"map_x": x, "map_y": y})
    else:  # the audit
        where, fields = (INCLUDED,), ("label",)
        added = db.execute("SELECT key FROM fact WHERE kind = 'category' AND value NOT NULL")
        current = set(summary["categories"]) <= {*_scope(db, ())[1], *(key for (key,) in added)}
    provenance = provenance_of(db, where, fields)
    if not current:
        provenance = provenance._replace(stamp="")
    store(db, kind, key, summary, packed, provenance, columns, name)


def _carry_guesses(db: Connection) -> None:
    """Format 1 kept one guess for each sketch, from whichever analysis ran last."""
    rows = db.execute("SELECT id, prediction, confidence, method FROM old_guess").fetchall()
    if rows:
        ids, predictions, confidences, methods = zip(*rows, strict=True)
        values = {"prediction": predictions, "confidence": confidences, "method": methods}
        provenance = provenance_of(db, _TRAINABLE, ("label",))
        store(db, "guesses", "", {}, _NO_ARRAYS, provenance, Columns(ids, values), "earlier")


def _carry_acts(db: Connection) -> None:
    """Tokens follow from content, so copies updated apart agree on the steps that they share."""
    acts, undoings = [], []
    for step, title, undone in db.execute("SELECT id, title, undone FROM step").fetchall():
        sql = "SELECT * FROM change WHERE step = ? ORDER BY field, id"
        content = hashlib.sha256(repr([title, *db.execute(sql, [step])]).encode()).digest()
        acts.append((int.from_bytes(content[:8], signed=True), step, "do"))
        if undone:
            undoings.append((int.from_bytes(content[8:16], signed=True), step, "undo"))
    db.executemany("INSERT INTO act (token, step, way) VALUES (?, ?, ?)", acts + undoings[::-1])


def _scope(db: Connection, where: tuple[Condition, ...]) -> tuple[Any, list[str]]:
    test, values = where_clause(where, Fields(db))
    rows = db.execute(f"SELECT id, label FROM sketch WHERE {test} ORDER BY id", values).fetchall()
    return np.array([number for number, _ in rows], np.int64), [label for _, label in rows]
