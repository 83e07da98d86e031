"""Which sketches, in what order."""

from dataclasses import dataclass
from typing import Any

STATES = {
    "unlabelled": "label IS NULL",
    "labelled": "label IS NOT NULL",
    "changed": "label IS NOT imported_label",
    "model-labelled": "label_source = 'model' AND label IS NOT NULL",
    "noted": "note != ''",
    "with parts": "parts != '{}'",
    "excluded": "excluded",
    "included": "NOT excluded",
    "trainable": "label IS NOT NULL AND NOT excluded",
    "with strokes": "strokes > 0",
    # A prediction of a category that has since been renamed is no mistake.
    "misclassified": "prediction != label AND prediction IN (SELECT label FROM sketch)",
    "recognized": "recognized = 1",
    "unrecognized": "recognized = 0",
}
ORDERS = {
    "import order": "id",
    "name": "name",
    "label": "label",
    "imported label": "imported_label",
    "tags": "nullif(tags, '[]')",
    "note": "nullif(note, '')",
    "exclusion": "NOT excluded",
    "prediction": "prediction",
    "confidence": "confidence",
    "stroke count": "nullif(strokes, 0)",
    "country": "country",
    "recognised": "recognized",
    "date drawn": "(SELECT json_extract(meta, '$.timestamp') FROM drawing WHERE id = sketch.id)",
}
_CONDITIONS = {
    "label": "label = :label",
    "text": "instr(casefold(printf('%s %s %s %s', name, label, tags, note)), :text)",
    "tag": "tags != '[]' AND :tag IN (SELECT value FROM json_each(tags))",
    "prediction": "prediction = :prediction",
    "min_confidence": "confidence >= :min_confidence",
    "max_confidence": "confidence <= :max_confidence",
    "min_strokes": "strokes >= :min_strokes",
    "max_strokes": "strokes BETWEEN 1 AND :max_strokes",
    "country": "country = :country",
}


@dataclass(frozen=True)
class Query:
    """Every field that is set must hold. `text` is looked for in names, labels, tags and notes."""

    label: str | None = None
    text: str | None = None
    tag: str | None = None
    prediction: str | None = None
    min_confidence: float | None = None
    max_confidence: float | None = None
    min_strokes: int | None = None
    max_strokes: int | None = None
    country: str | None = None
    states: tuple[str, ...] = ()
    order: str = "import order"
    descending: bool = False

    def sql(self, columns: str = "id") -> tuple[str, dict[str, Any]]:
        values = {key: getattr(self, key) for key in _CONDITIONS if getattr(self, key) is not None}
        conditions = [*(_CONDITIONS[key] for key in values), *(STATES[s] for s in self.states)]
        if self.text:
            values["text"] = self.text.casefold()
        # The plus keeps SQLite off the label index when a plain scan is several times faster.
        present = "removed = 0" if self.label or "unlabelled" in self.states else "+removed = 0"
        order = ORDERS[self.order] + (" DESC" if self.descending else "")
        return (
            f"SELECT {columns} FROM sketch LEFT JOIN guess USING (id)"
            f" WHERE {' AND '.join([present, *conditions])}"
            f" ORDER BY {order if self.order == 'import order' else f'{order} NULLS LAST, id'}",
            values,
        )
