"""Putting entries into the tables, a batch at a time."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, repeat
from typing import Any

import orjson

from sketchstudio.cells import widened_type
from sketchstudio.collection.cells import Cell, to_cell
from sketchstudio.collection.database import Connection
from sketchstudio.collection.erasing import Erased, next_id
from sketchstudio.collection.fields import Fields, add_field
from sketchstudio.collection.measuring import remeasure, store_measures
from sketchstudio.collection.media import add_media, fill_media
from sketchstudio.collection.names import IDENTITY, versioned_name
from sketchstudio.collection.old_exports import is_export
from sketchstudio.collection.part_table import store_parts
from sketchstudio.collection.ratings import place_ratings
from sketchstudio.collection.rows import (
    AMONG,
    clean_name,
    id_list,
    pack_crop,
    pack_parts,
    pack_tags,
)
from sketchstudio.collection.schema import ABSENT
from sketchstudio.sketch import Entry
from sketchstudio.sketch.originals import crop_of_original, original_digest
from sketchstudio.sketch.sketch import digest_of

_COLUMNS = (
    *("id", "name", "digest", "source", "label", "label_source", "imported_label"),
    *("tags", "note", "parts", "parts_source", "excluded", "strokes", "crop", "original"),
)


def place(db: Connection, entries: Sequence[Entry]) -> list[tuple[int, bool]]:
    """Store the entries that are not there already. Returns each one's id, and whether it is new.

    One that is there gains what the source now says of it, but only where nothing was ever said.
    One that was erased stays out, and has the id 0.
    """
    own = own_cells(db, [entry.fields for entry in entries])
    sources = {path: source_id(db, path) for path in {entry.source for entry in entries} if path}
    packed = [
        (replace(e.sketch, crop=None) if e.sketch.crop else e.sketch).to_bytes() for e in entries
    ]
    digests = list(map(digest_of, packed))
    identities = [original_digest(e.sketch) or d for e, d in zip(entries, digests, strict=True)]
    names = [entry.name for entry in entries]
    versions = list(map(versioned_name, names, identities))
    taken, erased = _taken(db, names + versions), Erased(db)
    absent = {i for (i,) in db.execute("SELECT id FROM sketch WHERE removed = ?", [ABSENT])}
    last = next_id(db) - 1
    placed, rows, drawings, measures, unmeasured, known = [], [], [], [], [], []
    with_parts, media, later_media = [], {}, {}
    labels = {text: clean_name(text) for text in {entry.label for entry in entries}}
    own_rows = zip(*own.values(), strict=True) if own else repeat(())
    each = zip(entries, packed, digests, identities, versions, own_rows, strict=False)
    for entry, data, digest, identity, version, cells in each:
        sketch, name, label = entry.sketch, entry.name, labels[entry.label]
        imported = label if entry.label_source == "import" else clean_name(entry.imported_label)
        labelled = label, entry.label_source, imported
        if version in taken and name not in taken:  # a merge has found its name ambiguous
            name = version
        while name in taken and taken[name][1] != identity:
            if is_export(sketch, db, taken[name][0]):
                break
            name = versioned_name(name, identity)
            taken |= _taken(db, [name])
        if name in taken:
            placed.append((taken[name][0], taken[name][0] in absent))
            known.append((taken[name][0], labelled, cells))
            if sketch.medium and taken[name][1] == identity:
                later_media[taken[name][0]] = sketch.medium
            continue
        if sketch in erased:
            placed.append((0, False))
            continue
        last += 1
        taken[name] = last, identity
        placed.append((last, True))
        drawings.append((last, data))
        if sketch.medium:
            media[last] = sketch.medium
        if entry.parts:
            with_parts.append((last, sketch, entry.parts))
        if entry.measures:
            measures.append((last, *entry.measures))
        else:
            unmeasured.append(last)
        source = sources.get(entry.source or "")
        rows.append((last, name, digest, source, *labelled, *_annotations(entry), *cells))
    columns = [*_COLUMNS, *own]
    marks = ", ".join("?" * len(columns))
    db.executemany(f"INSERT INTO sketch ({', '.join(columns)}) VALUES ({marks})", rows)
    db.executemany("INSERT INTO drawing VALUES (?, ?)", drawings)
    store_measures(db, measures)
    add_media(db, media)
    remeasure(db, unmeasured + fill_media(db, later_media))
    store_parts(db, with_parts)
    _fill_blanks(db, list(own), known)
    revived = [number for number, _ in placed if number in absent]
    db.execute(f"UPDATE sketch SET removed = 0 WHERE id IN {AMONG}", [id_list(revived)])
    rated = zip(placed, entries, strict=True)
    place_ratings(
        db, ((number, entry.ratings) for (number, _), entry in rated if number and entry.ratings)
    )
    return placed


def rows_named(db: Connection, columns: str, names: Sequence[str]) -> Iterable[Any]:
    """The name and these columns of each sketch that has one of the names, even a removed one."""
    sql = f"SELECT name, {columns} FROM json_each(?) CROSS JOIN sketch ON name = value"
    return db.execute(sql, [orjson.dumps(names).decode()])


def source_id(db: Connection, path: str) -> int:
    stored = os.fsencode(os.path.realpath(path))
    db.execute("INSERT OR IGNORE INTO source (path) VALUES (?)", [stored])
    return int(db.execute("SELECT id FROM source WHERE path = ?", [stored]).fetchone()[0])


def own_cells(db: Connection, records: Sequence[Mapping[str, Any]]) -> dict[str, list[Cell]]:
    """The records' values by column. Fields are added, and their types widened, to hold them."""
    columns: dict[str, list[Cell]] = {}
    for key in dict.fromkeys(chain.from_iterable(records)):
        cells = [to_cell(record.get(key)) for record in records]
        number, kind = _field_for(db, key)
        if (needed := widened_type(kind, cells)) != kind:
            db.execute("UPDATE field SET type = ? WHERE id = ?", [needed, number])
        if others := columns.get(f"f{number}"):
            cells = [a if a is not None else b for a, b in zip(others, cells, strict=True)]
        columns[f"f{number}"] = cells
    return columns


def _taken(db: Connection, names: list[str]) -> dict[str, tuple[int, bytes]]:
    rows = rows_named(db, f"sketch.id, {IDENTITY}", names)
    return {name: (number, digest) for name, number, digest in rows}


def _field_for(db: Connection, key: str) -> tuple[int, Any]:
    """A field keeps its key when it is renamed or deleted, so importing again undoes neither."""
    sql = (
        "SELECT id, type FROM field WHERE kind = 'annotation' AND source_key = ? AND deleted < ?"
        " ORDER BY deleted"
    )
    if row := db.execute(sql, [key, ABSENT]).fetchone():
        return row[0], row[1]
    fields = Fields(db)
    name = fields.name_for(clean_name(key) or "unnamed")
    if name in fields and fields[name].source_key is None:
        db.execute("UPDATE field SET source_key = ? WHERE id = ?", [key, fields[name].id])
    else:
        add_field(db, fields.free_name(name), None, key)
    return _field_for(db, key)


def _annotations(entry: Entry) -> tuple[Any, ...]:
    """The rest of `_COLUMNS`, from `tags` on."""
    return (
        pack_tags(entry.tags),
        entry.note,
        pack_parts(entry.parts),
        entry.parts_source,
        int(entry.excluded),
        entry.sketch.stroke_count,
        pack_crop(crop_of_original(entry.sketch)),
        original_digest(entry.sketch),
    )


def _fill_blanks(db: Connection, columns: list[str], known: list[tuple[int, Any, Any]]) -> None:
    """For each id: its label with that label's source and the imported one, and its cells."""
    db.executemany(
        "UPDATE sketch SET label = ?, label_source = ?, imported_label = ?"
        " WHERE id = ? AND label IS NULL AND label_source = 'import'",
        ((*labelled, number) for number, labelled, _ in known if labelled[0]),
    )
    for place, column in enumerate(columns):
        db.executemany(
            f"UPDATE sketch SET {column} = ? WHERE id = ? AND {column} IS NULL",
            ((cells[place], number) for number, _, cells in known if cells[place] is not None),
        )
