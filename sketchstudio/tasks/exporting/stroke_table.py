"""Parts as a table with one row per stroke, or per piece of a stroke that was cut."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from sketchstudio import cells
from sketchstudio.arrays import Ints
from sketchstudio.cells import cell_text
from sketchstudio.collection import Collection, clean_name
from sketchstudio.errors import StudioError
from sketchstudio.formats.tables import Row, Table
from sketchstudio.progress import Progress
from sketchstudio.result import Note
from sketchstudio.sketch.entry import PARTS_SOURCES
from sketchstudio.sketch.parts import Piece, lengths_of, parts_from, pieces_of
from sketchstudio.tasks.exporting.checksums import Checksums
from sketchstudio.wording import count

_CHECKSUM = "part_checksum"
COLUMNS: dict[str, type] = {
    "name": str,
    "label": str,
    "stroke": int,
    "part": str,
    "cut_from": float,
    "cut_to": float,
    "ink_share": float,
    "parts_source": str,
    _CHECKSUM: str,
}
_STROKE = re.compile(r"(curr(ent)?)?stroke(index|idx|num(ber)?|no|id|order)?")
_PART = ("part", "partname", "partlabel", "strokelabel", "strokepart")
_Matched = Sequence[tuple[Row, Sequence[int]]]


class StrokeColumns(NamedTuple):
    stroke: int
    part: int


class NamedStrokes(NamedTuple):
    names: dict[int, dict[Piece, str | None]]
    sources: dict[int, str]
    notes: list[Note]
    changes: list[tuple[int, str, str, str, str]]
    """A sketch's id and name, a stroke, and its part before and after."""


def stroke_rows(collection: Collection, ids: Ints, progress: Progress) -> Iterator[list[Any]]:
    """A row under `COLUMNS` for each stroke. Strokes count from 1."""
    mark, entries = collection.mark(), progress.stream(collection.entries(ids), len(ids))
    for sketch_id, entry in zip(ids.tolist(), entries, strict=True):
        if entry.sketch.has_strokes:
            pieces = pieces_of(entry.parts, entry.sketch.stroke_count)
            shares = (100 * lengths_of(pieces, entry.sketch.strokes)).round(3).tolist()
            for ((stroke, start, end), name), share in zip(pieces.items(), shares, strict=True):
                source = entry.parts_source if name else None
                place = stroke + 1, name, float(start), float(end)
                checksum = Checksums.of(mark, sketch_id, [(str(stroke), name)])
                yield [entry.name, entry.label, *place, share, source, str(checksum)]


def stroke_columns(header: Sequence[str], rows: _Matched) -> StrokeColumns | None:
    """The columns of strokes and parts, or None if rows are about whole sketches."""
    plain = [re.sub(r"[\W_]", "", heading.casefold()) for heading in header]
    numbers = (
        column
        for column, heading in enumerate(plain)
        if _STROKE.fullmatch(heading) and any(_number(r, column) is not None for r, _ in rows[:50])
    )
    if (stroke := next(numbers, None)) is None:
        return None
    parts = [plain.index(heading) for heading in _PART if heading in plain]
    if "label" in plain:  # it is the part's if it changes within a sketch
        labels = {(tuple(ids), row.cells[plain.index("label")]) for row, ids in rows if ids}
        if len(labels) > len({ids for ids, _ in labels}):
            parts.append(plain.index("label"))
    return StrokeColumns(stroke, parts[0]) if parts else None


def named_strokes(
    collection: Collection,
    table: Table,
    rows: _Matched,
    columns: StrokeColumns,
    clear_blank: bool,
    origin: str | None,
) -> NamedStrokes:
    """The parts that a table gives. Strokes count from 0 if any row says 0, and otherwise from 1.

    A row that is as it was exported leaves a later name alone, unless this same file, whose steps
    have this `origin`, gave that name.
    """
    header = table.header
    first = 0 if any(_number(row, columns.stroke) == 0 for row in table.rows()) else 1
    note = (
        f"Took {header[columns.part]} as the part of the stroke in {header[columns.stroke]},"
        f" counted from {first}"
    )
    found = NamedStrokes(defaultdict(dict), {}, [Note("assumed", note)], [])
    ids = sorted({sketch_id for _, some in rows for sketch_id in some})
    stored = {
        sketch_id: pieces_of(entry.parts, entry.sketch.stroke_count)
        for sketch_id, entry in zip(ids, collection.entries(ids), strict=True)
    }
    sizes = dict(zip(ids, collection.values("strokes", ids), strict=True))
    sketches = dict(zip(ids, collection.values("name", ids), strict=True))
    has_passed, kept = cache(collection.has_passed), set()
    past = collection.history.past("parts") if origin and _CHECKSUM in header else {}

    def is_renamed_since(sketch_id: int, piece: Piece, name: str | None, checksum: Any) -> bool:
        sums, now = Checksums.parse(checksum), stored[sketch_id]
        if not sums or sums.sketch_id != sketch_id or not has_passed(sums.mark):
            return False
        if now.get(piece, "") == name or _is_unnamed(now, piece.stroke):
            return False
        own = (
            [pieces_of(parts_from(json.loads(p)), sizes[sketch_id]).get(piece) for p in change[:2]]
            for change in past.get(sketch_id, ())
            if change.origin == origin
        )
        is_own = any(before != after == now.get(piece) for before, after in own)
        return sums.is_unedited(str(piece.stroke), name) and not is_own

    for row, some in rows:
        named = dict(zip(header, table.clean(row.cells), strict=True))
        place = table.place(row.line)
        piece = _piece(row, columns.stroke, first, named)
        name = clean_name(cell_text(named[header[columns.part]]))
        for sketch_id in some:
            if piece is None:
                cause = "that is not a stroke's number, or a piece of it"
                found.notes.append(Note("problem", f"{place}: {cause}"))
            elif not 0 <= piece.stroke < (sizes[sketch_id] or 0):
                has = count(sizes[sketch_id] or 0, "stroke")
                number = f"{header[columns.stroke]} {piece.stroke + first}"
                found.notes.append(
                    Note("problem", f"{place}: the sketch has {has}, so no {number}")
                )
            elif is_renamed_since(sketch_id, piece, name, named.get(_CHECKSUM)):
                kept.add(sketch_id)
            elif name or clear_blank or _is_unnamed(stored[sketch_id], piece.stroke):
                if found.names[sketch_id].setdefault(piece, name) != name:
                    raise StudioError(
                        f"{place} gives a stroke a second, different part; nothing was changed"
                    )
                if (before := stored[sketch_id].get(piece, "")) != name:
                    what = f"part of stroke {piece.stroke + first}", before or "", name or ""
                    found.changes.append((sketch_id, sketches[sketch_id], *what))
                source = named.get("parts_source")
                if name and found.sources.get(sketch_id) != "model":
                    found.sources[sketch_id] = source if source in PARTS_SOURCES else "import"
    if kept:
        text = f"Kept the parts that were named after the export, in {count(len(kept), 'sketch')}"
        found.notes.append(Note("assumed", text, len(kept)))
    return found


def _is_unnamed(pieces: dict[Piece, str | None], stroke: int) -> bool:
    """Then a blank row erases nothing, and may bring a cut."""
    return not any(name for piece, name in pieces.items() if piece.stroke == stroke)


def _piece(row: Row, column: int, first: int, named: dict[str, Any]) -> Piece | None:
    start, end = cell_text(named.get("cut_from", "")), cell_text(named.get("cut_to", ""))
    edges = [start or "0", end or "1"]
    number = _number(row, column)
    if number is None or not all(cells.is_value(edge, "number") for edge in edges):
        return None
    piece = Piece(number - first, *map(float, edges))
    return piece if 0 <= piece.start < piece.end <= 1 else None


def _number(row: Row, column: int) -> int | None:
    text = cell_text(row.cells[column])
    return int(float(text)) if cells.is_value(text, "number") and float(text) % 1 == 0 else None
