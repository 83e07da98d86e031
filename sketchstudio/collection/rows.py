"""Entries as table rows, and back."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import orjson

from sketchstudio.arrays import Ints
from sketchstudio.collection.database import Connection
from sketchstudio.sketch import Entry, Sketch

Ids = Sequence[int] | Ints

AMONG = "(SELECT value FROM json_each(?))"
"""Follows IN, and takes `id_list`: any number of ids as one parameter."""
ENTRY_COLUMNS = "name, data, label, tags, note, parts, excluded, label_source, imported_label, meta"


def id_list(ids: Ids) -> str:
    whole = np.ascontiguousarray(ids, np.int64)
    return orjson.dumps(whole, option=orjson.OPT_SERIALIZE_NUMPY).decode()


def clean_name(text: str | None) -> str | None:
    """A label, tag or part name with one spelling: composed accents, single spaces."""
    return " ".join(unicodedata.normalize("NFC", text or "").split()) or None


def split_tags(texts: Iterable[str]) -> list[str]:
    """Commas and semicolons separate tags wherever they are typed, so no tag holds one."""
    return sorted(
        {tag for text in texts for part in re.split("[,;]", text) if (tag := clean_name(part))}
    )


def pack_tags(tags: Sequence[str]) -> str:
    return json.dumps(split_tags(tags), ensure_ascii=False) if tags else "[]"


def pack_parts(parts: Mapping[str, Iterable[int]]) -> str:
    return json.dumps({name: sorted(set(parts[name])) for name in sorted(parts)}) if parts else "{}"


def entry_from(row: Sequence[Any]) -> Entry:
    name, data, label, tags, note, parts, excluded, label_source, imported_label, meta = row
    return Entry(
        name,
        Sketch.from_bytes(data),
        label,
        tuple(json.loads(tags)),
        note,
        {part: tuple(strokes) for part, strokes in json.loads(parts).items()},
        bool(excluded),
        label_source,
        imported_label,
        json.loads(meta),
    )


def place(db: Connection, entry: Entry) -> tuple[int, bool]:
    """Store an entry unless it is there already. Returns its id, and whether it is new."""
    digest = entry.sketch.digest()
    name = entry.name
    while row := db.execute("SELECT id, digest FROM sketch WHERE name = ?", [name]).fetchone():
        if row[1] == digest:
            return row[0], False
        # Named after the content, so that a repeated import finds it again.
        name = f"{name}~{digest.hex()[:6]}"

    label = clean_name(entry.label)
    country, recognized = entry.meta.get("countrycode"), entry.meta.get("recognized")
    (sketch_id,) = db.execute(
        "INSERT INTO sketch (name, digest, label, label_source, imported_label, tags, note, parts,"
        " excluded, strokes, country, recognized) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        " RETURNING id",
        [
            name,
            digest,
            label,
            entry.label_source,
            label if entry.label_source == "import" else clean_name(entry.imported_label),
            pack_tags(entry.tags),
            entry.note,
            pack_parts(entry.parts),
            entry.excluded,
            entry.sketch.stroke_count,
            country if isinstance(country, str) else None,
            recognized if isinstance(recognized, bool) else None,
        ],
    ).fetchone()
    meta = json.dumps(dict(entry.meta)) if entry.meta else "{}"
    db.execute("INSERT INTO drawing VALUES (?, ?, ?)", [sketch_id, entry.sketch.to_bytes(), meta])
    return sketch_id, True
