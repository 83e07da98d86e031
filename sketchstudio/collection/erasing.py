"""Destroying sketches, with everything that the file says or once said about them."""

import hashlib
import io
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import PurePath
from typing import Any

import numpy as np

from sketchstudio.arrays import Mask
from sketchstudio.collection.database import Connection
from sketchstudio.collection.facts import sketch_in_key
from sketchstudio.collection.names import IDENTITY, unversioned_name
from sketchstudio.collection.rows import AMONG, Ids, id_list, sketch_from
from sketchstudio.collection.schema import table_of
from sketchstudio.sketch import Entry
from sketchstudio.sketch.originals import identity

SAVED_QUESTION = "comparison"
"""The kind of result that holds what the user asked, and nothing that was computed."""
OWN_VECTORS = "vectors"
"""The kind that holds the `ids` of a user's own vectors. `vectors/NAME` has their `rows`."""
_BY_SKETCH = ("sketch", "drawing", "medium", "measure", "part")


def erased_in(db: Connection) -> Callable[[bytes], bool]:
    """A test of whether the drawing with a given identity was erased from this file."""
    tokens = {token for (token,) in db.execute("SELECT token FROM erased")}
    return lambda identity: bool(tokens) and _token(identity) in tokens


def without_erased(db: Connection, entries: Sequence[Entry]) -> list[Entry]:
    if not db.execute("SELECT 1 FROM erased LIMIT 1").fetchall():
        return list(entries)
    is_erased = erased_in(db)
    return [entry for entry in entries if not is_erased(identity(entry.sketch))]


def next_id(db: Connection) -> int:
    """No id is given twice, not even that of a sketch that was erased."""
    sql = "SELECT max(id) FROM (SELECT max(id) AS id FROM sketch UNION SELECT max(id) FROM erased)"
    return int(db.execute(sql).fetchone()[0] or 0) + 1


def erase(db: Connection, ids: Ids) -> set[bytes]:
    """Returns the digests under which caches may know the sketches, with any crop they had."""
    digests = {digest for number in ids for digest in _digests(db, int(number))}
    rows = db.execute(
        f"SELECT id, {IDENTITY}, name, first_name, source FROM sketch WHERE id IN {AMONG}",
        [id_list(ids)],
    ).fetchall()
    db.executemany(
        "INSERT INTO erased VALUES (?, ?)"
        " ON CONFLICT (token) DO UPDATE SET id = max(id, excluded.id)",
        [(_token(identity), number) for number, identity, *_ in rows],
    )
    titles = _steps_on_sketches(db)
    delete_sketches(db, ids)
    delete_results(db, but=[SAVED_QUESTION, OWN_VECTORS, f"{OWN_VECTORS}/*"])
    _delete_own_vectors(db, ids)
    # Titles quote labels and the names of tables, and a step may have added a field besides.
    emptied = titles.keys() - _steps_on_sketches(db).keys()
    names = [titles[step].partition(" from ")[2] for step in emptied]
    names += (name for row in rows for name in row[2:4])
    _forget_sources(db, {row[4] for row in rows}, filter(None, names))
    sql = f"UPDATE step SET title = 'Edit erased sketches' WHERE id IN {AMONG}"
    db.execute(sql, [id_list(list(emptied))])
    # Other copies may know a step's acts, so those stay.
    db.execute(
        "DELETE FROM step WHERE NOT EXISTS (SELECT 1 FROM change WHERE step = step.id)"
        " AND NOT EXISTS (SELECT 1 FROM merged WHERE step = step.id)"
    )
    db.execute("UPDATE act SET step = NULL WHERE step NOT IN (SELECT id FROM step)")
    return digests


def delete_sketches(db: Connection, ids: Ids) -> None:
    """Delete sketches with their ratings, the facts about them, and the history of all these."""
    gone = set(map(int, ids))
    rated = db.execute(f"SELECT id FROM rating WHERE sketch IN {AMONG}", [id_list(ids)])
    delete_rows(db, "rating", [number for (number,) in rated])
    facts = db.execute("SELECT id, kind, key FROM fact")
    about = [i for i, kind, key in facts if (at := sketch_in_key(kind, key)) and int(at[0]) in gone]
    delete_rows(db, "fact", about)
    for table in _BY_SKETCH:
        delete_rows(db, table, ids)


def delete_rows(db: Connection, table: str, ids: Ids) -> None:
    """Delete rows with their history."""
    db.execute(f"DELETE FROM {table} WHERE id IN {AMONG}", [id_list(ids)])
    for log in ("change", "merged") if table in ("sketch", "field", "rating", "fact") else ():
        found = db.execute(f"SELECT DISTINCT field FROM {log}")
        columns = [column for (column,) in found if table_of(column) == table]
        sql = f"DELETE FROM {log} WHERE field IN {AMONG} AND id IN {AMONG}"
        db.execute(sql, [json.dumps(columns), id_list(ids)])


def delete_results(db: Connection, but: Sequence[str] = ()) -> None:
    """Any result may have been computed from any sketch, or quote it in its options."""
    sql = "DELETE FROM result WHERE NOT EXISTS (SELECT 1 FROM json_each(?) WHERE kind GLOB value)"
    db.execute(sql, [json.dumps(but)])
    db.execute("DELETE FROM result_cell")
    db.execute("DELETE FROM field WHERE kind = 'result'")


def _delete_own_vectors(db: Connection, ids: Ids) -> None:
    """Only these sketches' rows, as the user may have no other copy of the rest."""

    def load(number: int, array: str) -> np.ndarray:
        [(packed,)] = db.execute("SELECT arrays FROM result WHERE id = ?", [number])
        return np.asarray(np.load(io.BytesIO(packed), allow_pickle=False)[array])

    def narrow(number: int, array: str, stays: Mask) -> int:
        values, packed = load(number, array), io.BytesIO()
        kept: dict[str, Any] = {array: values[stays[: len(values)]]}
        np.savez(packed, **kept)
        db.execute("UPDATE result SET arrays = ? WHERE id = ?", [packed.getvalue(), number])
        return len(values)

    listed = "SELECT id, key FROM result WHERE kind = ? ORDER BY id"
    for head, name in db.execute(listed, [OWN_VECTORS]).fetchall():
        stays, parts = ~np.isin(load(head, "ids"), ids), f"{OWN_VECTORS}/{name}"
        if not stays.any():
            db.execute("DELETE FROM result WHERE id = ? OR kind = ?", [head, parts])
        elif not stays.all():
            narrow(head, "ids", stays)
            for part, _ in db.execute(listed, [parts]).fetchall():
                stays = stays[narrow(part, "rows", stays) :]
            sql = "UPDATE result SET summary = json_object('digest', lower(hex(randomblob(4))))"
            db.execute(f"{sql} WHERE id = ?", [head])


def _steps_on_sketches(db: Connection) -> dict[int, str]:
    """The titles of the steps that changed a sketch or a rating."""
    changed = db.execute("SELECT DISTINCT step, field FROM change")
    steps = {step for step, column in changed if table_of(column) in ("sketch", "rating")}
    return {i: title for i, title in db.execute("SELECT id, title FROM step") if i in steps}


def _token(identity: bytes) -> bytes:
    """Only someone who has the drawing can tell that this stands for it."""
    return hashlib.blake2b(identity, digest_size=16, person=b"erased").digest()


def _digests(db: Connection, number: int) -> set[bytes]:
    sql = "SELECT data, crop FROM sketch JOIN drawing USING (id) WHERE id = ?"
    [(data, crop)] = db.execute(sql, [number])
    crops = {None, crop}
    if sketch_from(data, None).picture:
        sql = "SELECT before, after FROM change WHERE step IN (SELECT id FROM step)"
        crops.update(*db.execute(f"{sql} AND field = 'crop' AND id = ?", [number]))
    return {sketch_from(data, each).digest() for each in crops}


def _forget_sources(db: Connection, sources: set[int | None], names: Iterable[str]) -> None:
    """Those that only the erased sketches came from, as a path may be a participant's name."""
    files = {PurePath(unversioned_name(name)).name.encode(errors="replace") for name in names}
    used = {number for (number,) in db.execute("SELECT DISTINCT source FROM sketch")}
    for number, path in db.execute("SELECT id, path FROM source").fetchall():
        is_theirs = number in sources or path.replace(b"\\", b"/").rpartition(b"/")[2] in files
        if is_theirs and number not in used:
            db.execute("DELETE FROM source WHERE id = ?", [number])
