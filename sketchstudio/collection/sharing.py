"""Making a copy that holds only what the user sees, and that can still be merged back."""

import json
import re
import secrets
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from sketchstudio.collection.blinding import Assignment, blind
from sketchstudio.collection.database import Connection, Database
from sketchstudio.collection.erasing import (
    delete_history,
    delete_results,
    delete_sketches,
    delete_where,
)
from sketchstudio.collection.facts import ASSIGNMENT, PARTICIPANT, facts_of
from sketchstudio.collection.fields import veiled
from sketchstudio.collection.merging.lineage import LEFT_OUT, WITHHELD, Lineages, Version
from sketchstudio.collection.participant import participant_of
from sketchstudio.collection.rows import AMONG, SKETCH_COLUMNS, Ids, id_list, sketch_from
from sketchstudio.collection.schema import SKETCH_NAME
from sketchstudio.errors import StudioError
from sketchstudio.progress import Progress
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.originals import original_digest
from sketchstudio.workers import batched, in_workers

_PICTURES_AT_ONCE = 4


def write_shared(
    source: Database, ids: Ids, target: Path, assignment: Assignment | None, progress: Progress
) -> None:
    """The whole copy is pared down elsewhere, as the target's folder may be synced to others."""
    with tempfile.TemporaryDirectory(prefix="sketchstudio-") as scratch:
        try:
            source.copy_to(whole := Path(scratch, "whole"))
            with closing(sqlite3.connect(whole, check_same_thread=False)) as db:
                db.execute("PRAGMA synchronous = OFF")
                with db:
                    delete_where(db, "fact", "kind = ?", ASSIGNMENT)
                    if assignment:
                        blind(db, ids, assignment)
                    _drop_hidden(db, ids)
                    progress.report(0.1)
                    _drop_history(db)
                    _pass_on_pictures(db, progress.part(0.2, 0.95))
                # Unlike a copy of the file, this holds nothing of the deleted rows.
                db.execute("VACUUM INTO CAST(? AS TEXT)", [bytes(target)])
        except sqlite3.OperationalError as error:
            raise StudioError(f"{target.name}: cannot be written: {error}") from error


def _drop_hidden(db: Connection, ids: Ids) -> None:
    others = db.execute(f"SELECT id FROM sketch WHERE id NOT IN {AMONG}", [id_list(ids)])
    delete_sketches(db, [number for (number,) in others])
    delete_results(db)
    sql = "SELECT id FROM field WHERE deleted AND kind = 'annotation'"
    for (number,) in db.execute(sql).fetchall():
        # SQLite 3.34 cannot drop a column, and a later field may get this one's number.
        db.execute(f"UPDATE sketch SET f{number} = NULL")
        db.execute(f"ALTER TABLE sketch RENAME COLUMN f{number} TO unused_{secrets.token_hex(4)}")
        delete_history(db, f"f{number}")
    delete_where(db, "field", "deleted")
    delete_where(db, "rating", "field NOT IN (SELECT id FROM field)")
    delete_where(db, "rating", "rater NOT IN (SELECT rater FROM rating WHERE answer NOT NULL)")
    delete_where(db, "fact", "value IS NULL")
    participant = participant_of(db)  # the choice may name a deleted field, or an earlier name
    if not participant.is_chosen:
        delete_where(db, "fact", "kind = ?", PARTICIPANT)
    elif participant.field:
        token, _ = json.loads(facts_of(db, PARTICIPANT)[""])
        sql = "UPDATE fact SET value = ? WHERE kind = ?"
        db.execute(sql, [json.dumps([token, participant.field]), PARTICIPANT])

    db.execute("DELETE FROM source")
    db.execute("UPDATE sketch SET source = NULL, first_name = NULL")
    for number, name, key, tokens in db.execute(
        "SELECT id, name, source_key, tokens FROM field"
    ).fetchall():
        is_renamed = key and not re.fullmatch(rf"{re.escape(key)}(_\d+)?", name)
        db.execute(
            "UPDATE field SET source_key = ?, tokens = ? WHERE id = ?",
            [name if is_renamed else key, json.dumps([*map(veiled, json.loads(tokens))]), number],
        )


def _drop_history(db: Connection) -> None:
    """A merge needs only the tokens of the acts that made each value what it is."""
    lineages, known = Lineages(db), []
    columns = db.execute("SELECT field FROM change UNION SELECT field FROM merged").fetchall()
    for column in {column for (column,) in columns} - {SKETCH_NAME}:
        for number, marks in lineages.marks(column, lineages.ever_touched(column)).items():
            if acts := Version(None, marks).acts:
                known.append((LEFT_OUT, column, number, WITHHELD, json.dumps(sorted(acts))))
    for table in ("step", "change", "act", "merged"):
        db.execute(f"DELETE FROM {table}")
    db.executemany("INSERT INTO merged VALUES (?, ?, ?, ?, ?)", known)


def _pass_on_pictures(db: Connection, progress: Progress) -> None:
    """Crops stay as they are stored, in the original's terms."""

    def read(numbers: list[int]) -> list[Sketch]:
        sql = f"SELECT {SKETCH_COLUMNS} FROM sketch WHERE id IN {AMONG} ORDER BY id"
        return [sketch_from(*row) for row in db.execute(sql, [id_list(numbers)])]

    drawings = db.execute("SELECT id, data FROM drawing ORDER BY id")
    pictures = (number for number, data in drawings if Sketch.from_bytes(data).picture)
    batches = list(batched(pictures, _PICTURES_AT_ONCE))
    results = in_workers(_passed_on, map(read, batches), progress)
    for numbers, sketches in zip(
        progress.track(batches, "Cleaning pictures"), results, strict=True
    ):
        for number, sketch in zip(numbers, sketches, strict=True):
            db.execute("UPDATE drawing SET data = ? WHERE id = ?", [sketch.to_bytes(), number])
            sql = "UPDATE sketch SET digest = ?, original = ? WHERE id = ?"
            db.execute(sql, [sketch.digest(), original_digest(sketch), number])


def _passed_on(sketches: list[Sketch]) -> list[Sketch]:
    from sketchstudio.sketch.passing_on import passed_on  # loads Pillow

    return list(map(passed_on, sketches))
