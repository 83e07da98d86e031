"""Reading drawings, alone or with their annotations."""

import re
from collections.abc import Iterator
from typing import Any

from sketchstudio.collection.fields import BUILT_IN, Field
from sketchstudio.collection.reading.base import Reader
from sketchstudio.collection.rows import (
    ENTRY_COLUMNS,
    IN_ORDER,
    SHOWN_COLUMNS,
    SKETCH_COLUMNS,
    Ids,
    batches,
    check_known,
    entry_from,
    id_list,
    sketch_from,
)
from sketchstudio.sketch import Entry, Sketch

_DRAWINGS_AT_ONCE = 500
_DIGESTS_AT_ONCE = 10_000
_ENTRY_ATTRIBUTES = {each.name for each in BUILT_IN} - {"name", "label", "relabelled"}


class DrawingReader(Reader):
    def entry(self, sketch_id: int) -> Entry:
        """Give one drawing with its name and annotations."""
        return next(self.entries([sketch_id]))

    def entries(self, ids: Ids) -> Iterator[Entry]:
        """Give the drawings with their names and annotations, a few at a time."""
        own = self.fields().users
        columns = ", ".join(["sketch.id", ENTRY_COLUMNS, *(each.column for each in own)])
        keys = [_key_of(each) for each in own]
        found = self._batches(ids, columns)

        def rated(rows: list[Any]) -> Iterator[Entry]:
            ratings = self.ratings.of([row[0] for row in rows])
            return (entry_from(row[1:], keys, ratings.get(row[0], {})) for row in rows)

        return (entry for rows in found for entry in rated(rows))

    def sketches(self, ids: Ids) -> list[Sketch]:
        """Give the drawings, in the order of `ids`."""
        found = self._batches(ids, SHOWN_COLUMNS)
        return [sketch_from(*row) for rows in found for row in rows]

    def packed(self, ids: Ids) -> list[bytes]:
        """Each sketch's `Sketch.to_bytes`, to send to another process."""
        found = self._batches(ids, SKETCH_COLUMNS)
        rows = (row for rows in found for row in rows)
        return [sketch_from(data, crop).to_bytes() if crop else data for data, crop in rows]

    def digests(self, ids: Ids) -> list[bytes]:
        """Each sketch's `Sketch.digest`, mostly without reading the drawing."""
        found = self._batches(ids, "sketch.id, iif(crop IS NULL, digest, NULL)", _DIGESTS_AT_ONCE)
        return [digest or self.sketches([i])[0].digest() for rows in found for i, digest in rows]

    def _batches(
        self, ids: Ids, columns: str, size: int = _DRAWINGS_AT_ONCE
    ) -> Iterator[list[Any]]:
        """A row for each id, in their order."""
        for some in batches(ids, size):
            with self._database.reading() as db:
                rows = db.execute(f"SELECT {columns} {IN_ORDER}", [id_list(some)]).fetchall()
                if len(rows) < len(some):
                    check_known(db, some)
            yield rows


def _key_of(own: Field) -> str:
    """A field that got a suffix on its way in goes out under its own key again."""
    key = own.source_key
    if key and key not in _ENTRY_ATTRIBUTES and re.fullmatch(rf"{re.escape(key)}_\d+", own.name):
        return key
    return own.name
