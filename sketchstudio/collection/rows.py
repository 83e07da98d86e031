"""Entries as table rows, and back."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import orjson

from sketchstudio.arguments import refuse_row_numbers
from sketchstudio.arrays import Ints
from sketchstudio.collection.cells import from_cell
from sketchstudio.collection.database import Connection
from sketchstudio.errors import StudioError
from sketchstudio.progress import Cancelled
from sketchstudio.sketch import Crop, Entry, Medium, Parts, Sketch
from sketchstudio.sketch.originals import with_crop_of_original
from sketchstudio.sketch.parts import Piece, parts_from
from sketchstudio.sketch.ratings import Rated

Ids = Sequence[int] | Ints

# A cross join keeps the order of its left side, and so needs no sorting.
IN_ORDER = "FROM (SELECT value AS wanted FROM json_each(?)) CROSS JOIN sketch ON sketch.id = wanted"
AMONG = "(SELECT value FROM json_each(?))"
"""Follows IN, and takes `id_list`: any number of ids as one parameter."""
SKETCH_COLUMNS = "(SELECT data FROM drawing WHERE id = sketch.id), crop"
SHOWN_COLUMNS = f"{SKETCH_COLUMNS}, (SELECT data FROM medium WHERE id = sketch.id)"
ENTRY_COLUMNS = (
    f"{SHOWN_COLUMNS}, name, label, tags, note, parts, excluded, label_source, imported_label,"
    " parts_source"
)


class UnknownIdError(StudioError, KeyError):
    __str__ = Exception.__str__  # a KeyError's would quote the message


class ErasedError(UnknownIdError, Cancelled):
    """A sketch was used after it had been erased. A job that was showing it just ends."""


def checked_ids(ids: Ids) -> Ints:
    """A mask, or names made of digits, would otherwise be read as other sketches' ids."""
    given = np.asarray(ids)
    given = np.array(given.tolist()) if given.dtype == object else given
    if given.ndim != 1 or (len(given) and given.dtype.kind not in "iu"):
        raise StudioError("give a list of sketches' ids, such as a table's index")
    refuse_row_numbers(ids)
    return np.ascontiguousarray(given, np.int64)


def id_list(ids: Ids) -> str:
    whole = checked_ids(ids)
    return orjson.dumps(whole, option=orjson.OPT_SERIALIZE_NUMPY).decode()


def batches(ids: Ids, size: int) -> Iterator[Ints]:
    whole = checked_ids(ids)
    return (whole[start : start + size] for start in range(0, len(whole), size))


def check_known(db: Connection, ids: Ids) -> None:
    """A removed sketch is known. An id that never was one is reported before an erased one."""
    sql = (
        "SELECT value, value BETWEEN 1 AND (SELECT coalesce(max(id), 0) FROM erased) AS is_erased"
        " FROM json_each(?) WHERE value NOT IN (SELECT id FROM sketch) ORDER BY is_erased LIMIT 1"
    )
    for unknown, is_erased in db.execute(sql, [id_list(ids)]).fetchall():
        raise (ErasedError if is_erased else UnknownIdError)(f"no sketch has the id {unknown}")


def clean_name(text: str | None) -> str | None:
    """A label, tag or part name with one spelling: composed accents, single spaces."""
    if not isinstance(text, str | None):
        raise StudioError(f"a label or a name must be text, not {text!r}")
    return " ".join(unicodedata.normalize("NFC", text or "").split()) or None


def split_tags(texts: Iterable[str]) -> list[str]:
    """Commas and semicolons separate tags wherever they are typed, so no tag holds one."""
    texts = [texts] if isinstance(texts, str) else texts
    return sorted(
        {tag for text in texts for part in re.split("[,;]", text) if (tag := clean_name(part))}
    )


def pack_tags(tags: Sequence[str]) -> str:
    return json.dumps(split_tags(tags), ensure_ascii=False) if tags else "[]"


def pack_parts(parts: Parts) -> str:
    if not parts:
        return "{}"
    return json.dumps({name: sorted(set(parts[name]), key=Piece.of) for name in sorted(parts)})


def pack_crop(crop: Crop | None) -> str | None:
    return json.dumps([float(edge) for edge in crop]) if crop else None


def sketch_from(data: bytes, crop: str | None, medium: str | None = None) -> Sketch:
    sketch = Sketch.from_bytes(data, Medium.from_json(medium))
    return with_crop_of_original(sketch, tuple(json.loads(crop))) if crop else sketch


def stored_sketch(db: Connection, number: int) -> Sketch:
    [row] = db.execute(f"SELECT {SKETCH_COLUMNS} FROM sketch WHERE id = ?", [number])
    return sketch_from(*row)


def entry_from(
    row: Sequence[Any], field_names: Sequence[str], ratings: Mapping[str, Rated]
) -> Entry:
    """An entry from `ENTRY_COLUMNS`, followed by the cells of these fields."""
    name, label, tags, note, parts, excluded, label_source, imported_label = row[3:11]
    parts_source, *own = row[11:]
    cells = zip(field_names, own, strict=True)
    return Entry(
        name,
        sketch_from(*row[:3]),
        label,
        tags=tuple(json.loads(tags)),
        note=note,
        parts=parts_from(json.loads(parts)),
        excluded=bool(excluded),
        label_source=label_source,
        imported_label=imported_label,
        fields={key: from_cell(cell) for key, cell in cells if cell not in (None, "")},
        parts_source=parts_source,
        ratings=ratings,
    )
