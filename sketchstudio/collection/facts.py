"""What the user decided about anything but one sketch: a value for each kind and key."""

from sketchstudio.collection.database import Connection

CATEGORY = "category"
DISMISSED = "dismissed"
MEASURED_PART = "measured part"
PART_LIST = "parts"
STYLE_NAME = "style name"


def facts_of(db: Connection, kind: str) -> dict[str, str]:
    sql = "SELECT key, value FROM fact WHERE kind = ? AND value IS NOT NULL ORDER BY key"
    return dict(db.execute(sql, [kind]))
