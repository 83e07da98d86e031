"""The labels that sketches had before a model's suggestion was accepted in their place."""

from sketchstudio.collection.database import Connection

# Cross joins, so that each step's changes are looked up by their key and never scanned.
_STEPS = "FROM step CROSS JOIN change ON change.step = step.id AND NOT undone"


def labels_before_models(db: Connection) -> dict[int, str]:
    """Each sketch's label before a model's, in today's category names.

    Where the history is gone, it is the imported label.
    """
    rows = db.execute("SELECT id, imported_label FROM sketch WHERE label_source = 'model'")
    earlier: dict[int, str | None] = dict(rows)
    if not earlier:
        return {}
    accepted = db.execute(
        f"SELECT change.id, label.before {_STEPS} CROSS JOIN change AS label"
        " ON (label.step, label.field, label.id) = (step.id, 'label', change.id)"
        " WHERE change.field = 'label_source' AND change.after = 'model' ORDER BY step.id"
    )
    earlier |= {number: label for number, label in accepted if number in earlier}
    names = {label: _todays_name(db, label) for label in set(earlier.values()) if label}
    return {number: names[label] for number, label in earlier.items() if label}


def _todays_name(db: Connection, label: str) -> str:
    """A category that is gone was renamed or merged: into what its other sketches are now."""
    if db.execute("SELECT 1 FROM sketch WHERE removed = 0 AND label = ?", [label]).fetchone():
        return label
    once = f"SELECT change.id {_STEPS} WHERE field = 'label' AND before = ?1"
    found = db.execute(
        "SELECT label FROM sketch WHERE label NOT NULL AND label_source != 'model'"
        f" AND (imported_label = ?1 OR id IN ({once})) GROUP BY 1 ORDER BY count(*) DESC LIMIT 1",
        [label],
    ).fetchone()
    return str(found[0]) if found else label
