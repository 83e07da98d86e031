"""Sketches in the forms that other programs train on."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from sketchstudio.advice import Advice
from sketchstudio.arrays import Ints
from sketchstudio.cells import FieldType, is_blank, value_of, widened_type
from sketchstudio.collection import INCLUDED, WITH_STROKES, Collection, Condition, Where
from sketchstudio.errors import StudioError
from sketchstudio.formats import Unreadable, ndjson, npz
from sketchstudio.formats.lossless import MEDIUM_KEY
from sketchstudio.formats.tables import write_table
from sketchstudio.locations import atomically
from sketchstudio.progress import Progress
from sketchstudio.result import Note, left_out
from sketchstudio.sketch import Entry
from sketchstudio.sketch.passing_on import passed_on
from sketchstudio.tasks.exporting.table import ExportedTable
from sketchstudio.wording import some_of
from sketchstudio.workers import batched

_TYPED_AT_ONCE = 5_000
_SIDE_NAMES = {"training": "train", "val": "valid", "validation": "valid", "dev": "valid"}


def fit_to_train(
    collection: Collection, ids: Ints, by: str | None, *, needs_strokes: bool
) -> tuple[Ints, list[Note]]:
    """The sketches that a training set can hold, and notes on the rest."""
    needs: dict[str, Condition | None] = {
        "that you excluded": INCLUDED,
        "with no strokes": WITH_STROKES if needs_strokes else None,
        f"with a blank {by}": Where(by, "!=", None) if by else None,
    }
    notes = []
    for reason, condition in needs.items():
        kept = ids[np.isin(ids, collection.ids(condition))]
        notes += [left_out(len(ids) - len(kept), reason)] * (len(kept) < len(ids))
        ids = kept
    if not len(ids):
        raise StudioError(" ".join(["no sketch is left to export.", *notes]))
    return ids, notes


def write_stroke3(
    collection: Collection, target: Path, ids: Ints, by: str | None, progress: Progress
) -> list[Note]:
    """Write sketch-rnn's arrays. With no field to go `by`, every sketch is in `train`."""
    given = collection.values(by, ids) if by else ["train"] * len(ids)
    sides = [_SIDE_NAMES.get(side, side) for side in (str(v).strip().lower() for v in given)]
    if strange := sorted(set(sides) - set(npz.SPLITS)):
        raise StudioError(f"{by} must be train, valid or test, but has {some_of(strange)}")
    entries = progress.stream(collection.entries(ids), len(ids), "Exporting")
    with atomically(target) as staged, staged.open("wb") as file:
        npz.write(file, zip(sides, entries, strict=True))
    unsplit = "There is no field called split, so every sketch is in train."
    return [] if by else [Note("caution", unsplit, advice=Advice({"by": "FIELD"}))]


def write_with_drawings(
    collection: Collection, target: Path, ids: Ints, progress: Progress
) -> None:
    """The table as Parquet, with `drawing` and pens as in ndjson, or a `picture` file's bytes."""
    table, fields = ExportedTable(collection, typed=True), collection.fields()
    kinds: dict[str, type] = {"drawing": list, MEDIUM_KEY: str}
    if None in collection.values("strokes", ids):
        kinds["picture"] = bytes
    columns = {fields.free_name(name): kind for name, kind in kinds.items()}

    def rows() -> Iterator[list[Any]]:
        for row, entry in zip(table.rows(ids, progress), collection.entries(ids), strict=True):
            sketch = entry.sketch if entry.sketch.stroke_count else passed_on(entry.sketch)
            drawn = {
                "drawing": ndjson.to_drawing(sketch) if sketch.stroke_count else None,
                MEDIUM_KEY: sketch.medium.to_json() if sketch.medium else None,
                "picture": None if sketch.stroke_count else sketch.picture,
            }
            yield [*row[:-1], *map(drawn.get, kinds)]

    header, types = [*table.header[:-1], *columns], [*table.types(ids)[:-1], *columns.values()]
    write_table(target, header, rows(), types)


def with_numbers(collection: Collection, ids: Ints) -> Iterator[Entry]:
    """The entries, with a field of numbers holding numbers even if a table spelled them as text."""
    numeric = [each for each in collection.fields().users if each.type == "number"]
    texts = {each.name for each in collection.fields().users} - {each.name for each in numeric}
    keys = {key for each in numeric for key in (each.name, each.source_key)} - texts
    return (_with_numbers(entry, keys) for entry in collection.entries(ids))


def with_numbers_inferred(found: Iterable[Entry | Unreadable]) -> Iterator[Entry | Unreadable]:
    """The same for sources, where a field's type is that of its values so far."""
    types: dict[str, FieldType | None] = {}
    for batch in batched(found, _TYPED_AT_ONCE):
        records = [item.fields for item in batch if isinstance(item, Entry)]
        for key in {key for record in records for key in record}:
            texts = (cell for record in records if isinstance(cell := record.get(key), str))
            types[key] = widened_type(types.get(key), texts)
        keys = {key for key, kind in types.items() if kind == "number"}
        yield from (_with_numbers(e, keys) if isinstance(e, Entry) else e for e in batch)


def _with_numbers(entry: Entry, keys: Container[str | None]) -> Entry:
    numbers = {key: _number(value) for key, value in entry.fields.items() if key in keys}
    return replace(entry, fields={**entry.fields, **numbers}) if numbers else entry


def _number(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    if (number := value_of(cell, "number")) is None:
        return None if is_blank(cell) else cell
    is_whole = cell.strip().lstrip("+-").isdigit() and abs(number) < 2**63
    return int(cell) if is_whole else number
