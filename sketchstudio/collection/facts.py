"""What the user decided about anything but one sketch: a value for each kind and key."""

import re

from sketchstudio.collection.database import Connection

ASSIGNMENT = "assignment"
"""The rater that a shared copy is for, by the id of the question. It stays with that copy."""
CATEGORY = "category"
DISMISSED = "dismissed"
MEASURED_PART = "measured part"
PART_LIST = "parts"
PARTICIPANT = "participant"
STYLE_NAME = "style name"
_SKETCH_IN_KEY = {STYLE_NAME: re.compile(r"(?<=:)\d+$"), DISMISSED: re.compile(r"(?<= )\d+")}


def sketch_in_key(kind: str, key: str) -> re.Match[str] | None:
    """Where the key of a fact about one sketch has that sketch's id."""
    return _SKETCH_IN_KEY[kind].search(key) if kind in _SKETCH_IN_KEY else None


def facts_of(db: Connection, kind: str) -> dict[str, str]:
    sql = "SELECT key, value FROM fact WHERE kind = ? AND value IS NOT NULL ORDER BY key"
    return dict(db.execute(sql, [kind]))
