"""Destroying sketches, with everything that the file says or once said about them."""

import hashlib
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np

from sketchstudio.arrays import Mask
from sketchstudio.collection.database import Connection
from sketchstudio.collection.facts import sketch_in_key
from sketchstudio.collection.names import unversioned_name
from sketchstudio.collection.old_exports import is_png, pixels_of, versions, whole_size
from sketchstudio.collection.rows import AMONG, Ids, id_list
from sketchstudio.collection.schema import table_of
from sketchstudio.progress import Progress
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.originals import identity

SAVED_QUESTION = "comparison"
"""The kind of result that holds what the user asked, and nothing that was computed."""
OWN_VECTORS = "vectors"
"""The kind that holds the `ids` of a user's own vectors. `vectors/NAME` has their `rows`."""
_DISTINCTIVE = 8  # points: with fewer, someone else may well have drawn the same
_LOGS = ("change", "merged")
_BY_SKETCH = ("sketch", "drawing", "medium", "measure", "part")


class Erased:
    """The drawings that were erased from a file, of which it keeps only hashes."""

    def __init__(self, db: Connection) -> None:
        self._tokens = {token for (token,) in db.execute("SELECT token FROM erased")}

    def __bool__(self) -> bool:
        return bool(self._tokens)

    def __contains__(self, sketch: Sketch) -> bool:
        """Whether it is one of them, however it was read, or version 0.2's PNG of one."""
        if not self:
            return False
        if any(map(self._has, _identities(sketch))):
            return True
        size = is_png(sketch) and whole_size(sketch)
        pixels = size and self._has(_packed(size)) and pixels_of(replace(sketch, crop=None))
        return bool(pixels and self._has(pixels.digest))

    def _has(self, digest: bytes) -> bool:
        return _token(digest) in self._tokens


def next_id(db: Connection) -> int:
    """No id is given twice, not even that of a sketch that was erased."""
    sql = "SELECT max(id) FROM (SELECT max(id) AS id FROM sketch UNION SELECT max(id) FROM erased)"
    return int(db.execute(sql).fetchone()[0] or 0) + 1


def erase(db: Connection, ids: Ids, comparisons: Sequence[str], progress: Progress) -> set[bytes]:
    """Returns the digests under which caches may know the sketches, with any crop they had."""
    digests = {each for i in progress.track(ids, "Erasing") for each in _remember(db, int(i))}
    sql = f"SELECT source, name, first_name FROM sketch WHERE id IN {AMONG}"
    rows = db.execute(sql, [id_list(ids)]).fetchall()
    titles = _steps_on_sketches(db)
    delete_sketches(db, ids)
    delete_results(db, but=[SAVED_QUESTION, OWN_VECTORS, f"{OWN_VECTORS}/*"])
    sql = f"DELETE FROM result WHERE kind = ? AND key IN {AMONG}"
    db.execute(sql, [SAVED_QUESTION, json.dumps(comparisons)])
    _delete_own_vectors(db, ids)
    # Titles quote labels and the names of tables, and a step may have added a field besides.
    emptied = titles.keys() - _steps_on_sketches(db).keys()
    names = [titles[step].partition(" from ")[2] for step in emptied]
    names += (name for row in rows for name in row[1:])
    _forget_sources(db, {row[0] for row in rows}, filter(None, names))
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
    delete_where(db, "rating", f"sketch IN {AMONG}", id_list(ids))
    facts = db.execute("SELECT id, kind, key FROM fact")
    about = [i for i, kind, key in facts if (at := sketch_in_key(kind, key)) and int(at[0]) in gone]
    delete_where(db, "fact", f"id IN {AMONG}", id_list(about))
    for table in _BY_SKETCH:
        delete_where(db, table, f"id IN {AMONG}", id_list(ids))


def delete_where(db: Connection, table: str, test: str, *values: Any) -> None:
    """Delete rows with their history."""
    chosen = f"FROM {table} WHERE {test}"
    for log in _LOGS if table in ("sketch", "field", "rating", "fact") else ():
        found = db.execute(f"SELECT DISTINCT field FROM {log}")
        columns = [column for (column,) in found if table_of(column) == table]
        sql = f"DELETE FROM {log} WHERE field IN {AMONG} AND id IN (SELECT id {chosen})"
        db.execute(sql, [json.dumps(columns), *values])
    db.execute(f"DELETE {chosen}", values)


def delete_history(db: Connection, column: str) -> None:
    for log in _LOGS:
        db.execute(f"DELETE FROM {log} WHERE field = ?", [column])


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


def _remember(db: Connection, number: int) -> set[bytes]:
    """Store the hashes by which `Erased` will know a sketch. Returns its versions' digests."""
    shown = versions(db, number)
    known_by = {digest for each in shown for digest in _identities(each)}
    # A whole PNG was exported as it is. The size spares most other files from being decoded.
    converted = (each for each in shown if each.crop or not is_png(each))
    for size, digest in filter(None, map(pixels_of, converted)):
        known_by |= {_packed(size), digest}
    db.executemany(
        "INSERT INTO erased VALUES (?, ?)"
        " ON CONFLICT (token) DO UPDATE SET id = max(id, excluded.id)",
        [(_token(each), number) for each in known_by],
    )
    return {each.digest() for each in shown}


def _identities(sketch: Sketch) -> Iterator[bytes]:
    """Its own, and one that its times and the direction of y do not change."""
    yield identity(sketch)
    if len(sketch.points) >= _DISTINCTIVE:
        yield np.abs(sketch.points).astype("<f4").tobytes()


def _packed(size: tuple[float, float]) -> bytes:
    return b"%d by %d" % size


def _token(digest: bytes) -> bytes:
    """Only someone who has the drawing can tell that this stands for it."""
    return hashlib.blake2b(digest, digest_size=16, person=b"erased").digest()


def _forget_sources(db: Connection, sources: set[int | None], names: Iterable[str]) -> None:
    """Those that only the erased sketches came from, as a path may be a participant's name."""
    files = {PurePath(unversioned_name(name)).name.encode(errors="replace") for name in names}
    used = {number for (number,) in db.execute("SELECT DISTINCT source FROM sketch")}
    for number, path in db.execute("SELECT id, path FROM source").fetchall():
        is_theirs = number in sources or path.replace(b"\\", b"/").rpartition(b"/")[2] in files
        if is_theirs and number not in used:
            db.execute("DELETE FROM source WHERE id = ?", [number])
