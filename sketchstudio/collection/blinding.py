"""Paring a copy down to what an assistant sees: the drawings, the question and their own answers.

A value is left blank and with no history, which a merge reads as one that was never changed.
"""

from typing import NamedTuple

from sketchstudio.collection.database import Connection
from sketchstudio.collection.erasing import delete_history, delete_where
from sketchstudio.collection.facts import ASSIGNMENT, CATEGORY, facts_of
from sketchstudio.collection.fields import Field, Fields
from sketchstudio.collection.names import IDENTITY, rename_sketches, veiled_name
from sketchstudio.collection.rows import AMONG, Ids, id_list

_BLANKS = {
    "label": None,
    "label_source": "import",
    "imported_label": None,
    "tags": "[]",
    "note": "",
    "parts": "{}",
    "parts_source": "import",
}


class Assignment(NamedTuple):
    """The rating that an assistant's copy opens into."""

    field: Field
    rater: str


def blind(db: Connection, ids: Ids, assignment: Assignment) -> None:
    """Fields that the prompt names stay. The others are marked as deleted."""
    asked, rater = assignment
    assert asked.question
    fields = Fields(db)
    shown = {asked.name, *(each.name for each in map(fields.find, asked.question.named) if each)}
    shown |= {f"{name}_source" for name in shown & {"label", "parts"}}  # a model's stays so
    spellings = _spellings(db) if asked.question.kind == "guess" else ()
    for name, each in fields.items():
        if name not in shown:
            db.execute("UPDATE field SET deleted = 1 WHERE id = ?", [each.id])
    for column in _BLANKS.keys() - shown:
        db.execute(f"UPDATE sketch SET {column} = ?", [_BLANKS[column]])
        delete_history(db, column)
    if "parts" not in shown:
        db.execute("DELETE FROM part")
    delete_where(db, "rating", "field = ? AND rater != ?", asked.id, rater)
    delete_where(db, "fact", "1")
    facts = [(ASSIGNMENT, asked.id, rater), *((CATEGORY, name, "added") for name in spellings)]
    db.executemany("INSERT INTO fact (kind, key, value) VALUES (?, ?, ?)", facts)
    if "name" not in shown:  # a file's name often holds the label or the participant
        rows = db.execute(
            f"SELECT id, name, {IDENTITY} FROM sketch WHERE id IN {AMONG}", [id_list(ids)]
        )
        rename_sketches(db, {i: veiled_name(name, identity) for i, name, identity in rows})


def _spellings(db: Connection) -> set[str]:
    """The categories that are not in lower case, so that a guess can be spelled like them."""
    labels = db.execute("SELECT DISTINCT label FROM sketch WHERE removed = 0 AND label NOT NULL")
    names = {*(label for (label,) in labels), *facts_of(db, CATEGORY)}
    return {name for name in names if name != name.lower()}
