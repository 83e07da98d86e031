"""What was computed from a collection and is kept with it. None of it is part of undo."""

import io
import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from sketchstudio.collection.database import Database


class Saved(NamedTuple):
    summary: dict[str, Any]
    arrays: dict[str, Any]


class StoredGuess(NamedTuple):
    prediction: str
    confidence: float
    method: str


class Results:
    """A read-only collection can still be studied: its results last until it is closed."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._unsaved: dict[tuple[str, str], Saved] = {}

    def save(self, kind: str, key: str, summary: dict[str, Any], arrays: Mapping[str, Any]) -> None:
        if self._database.read_only:
            self._unsaved[kind, key] = Saved(summary, dict(arrays))
            return
        packed = io.BytesIO()
        np.savez(packed, **arrays)
        with self._database.writing() as db:
            db.execute(
                "INSERT OR REPLACE INTO result VALUES (?, ?, ?, ?)",
                [kind, key, json.dumps(summary), packed.getvalue()],
            )

    def load(self, kind: str, key: str) -> Saved | None:
        if (kind, key) in self._unsaved:
            return self._unsaved[kind, key]
        with self._database.reading() as db:
            row = db.execute(
                "SELECT summary, arrays FROM result WHERE kind = ? AND key = ?", [kind, key]
            ).fetchone()
        if row is None:
            return None
        return Saved(json.loads(row[0]), dict(np.load(io.BytesIO(row[1]), allow_pickle=False)))

    def delete(self, kind: str, key: str) -> None:
        if self._unsaved.pop((kind, key), None) is None:
            with self._database.writing() as db:
                db.execute("DELETE FROM result WHERE kind = ? AND key = ?", [kind, key])

    def summaries(self, kind: str) -> dict[str, dict[str, Any]]:
        with self._database.reading() as db:
            rows = db.execute(
                "SELECT key, summary FROM result WHERE kind = ? ORDER BY rowid", [kind]
            )
            stored = {key: json.loads(summary) for key, summary in rows}
        return stored | {key: s.summary for (k, key), s in list(self._unsaved.items()) if k == kind}

    def save_guesses(self, guesses: Iterable[tuple[int, str, float]], method: str) -> None:
        """Keep (id, prediction, confidence) for filters. They must come from a model that had not
        seen that sketch's label.
        """
        if not self._database.read_only:
            rows = [(int(i), str(label), float(chance), method) for i, label, chance in guesses]
            with self._database.writing() as db:
                db.executemany("INSERT OR REPLACE INTO guess VALUES (?, ?, ?, ?)", rows)

    def guess(self, sketch_id: int) -> StoredGuess | None:
        with self._database.reading() as db:
            row = db.execute(
                "SELECT prediction, confidence, method FROM guess WHERE id = ?", [sketch_id]
            ).fetchone()
        return row and StoredGuess(*row)
