"""Taking parts from a table with a row for each stroke, or for each piece of one."""

import json
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from sketchstudio import cells
from sketchstudio.cells import AmbiguousError, cell_text
from sketchstudio.collection import Collection, clean_name
from sketchstudio.collection.history import PastChange
from sketchstudio.errors import StudioError
from sketchstudio.formats.tables import Row
from sketchstudio.headings import matching
from sketchstudio.result import Note
from sketchstudio.sketch.entry import PARTS_SOURCES
from sketchstudio.sketch.parts import Piece, parts_from, pieces_of
from sketchstudio.tasks.annotating.changes import Change, Newer, earlier_values, keeps_newer
from sketchstudio.tasks.annotating.joining import Joined
from sketchstudio.tasks.exporting import PART_CHECKSUM, Checksums
from sketchstudio.wording import count

_STROKE = ("(curr(ent)?)?stroke(index|idx|num(ber)?|no|id|order)?",)
_PART = ("part", "partname", "partlabel", "strokelabel", "strokepart")
_CUTS = ("cut_from", "cut_to")


class StrokeColumns(NamedTuple):
    stroke: int
    part: int


class NamedStrokes(NamedTuple):
    names: dict[int, dict[Piece, str | None]]
    sources: dict[int, str]
    changes: list[Change]


class _Stored(NamedTuple):
    """A sketch's parts as they are, and every change to them."""

    name: str
    strokes: int
    pieces: dict[Piece, str | None]
    past: list[PastChange]

    def is_unnamed(self, stroke: int) -> bool:
        return not any(name for piece, name in self.pieces.items() if piece.stroke == stroke)

    def earlier_names(self, piece: Piece, origin: str | None) -> list[str | None]:
        def name_in(parts: str) -> str | None:
            return pieces_of(parts_from(json.loads(parts)), self.strokes).get(piece, "")

        past = [c._replace(before=name_in(c.before), after=name_in(c.after)) for c in self.past]
        return earlier_values(past, self.pieces.get(piece, ""), origin)


def stroke_columns(joined: Joined) -> StrokeColumns | None:
    """The columns of strokes and parts, or None if rows are about whole sketches."""
    header, rows = joined.table.header, joined.rows
    numbers = [
        column
        for column in matching(header, _STROKE)
        if any(_number(row, column) is not None for row, _ in rows[:50])
    ]
    if not numbers:
        return None
    parts = matching(header, _PART)
    for column in matching(header, ["label"]):  # it is the part's if it changes within a sketch
        labels = {(tuple(ids), row.cells[column]) for row, ids in rows if ids}
        if len(labels) > len({ids for ids, _ in labels}):
            parts.append(column)
    return StrokeColumns(numbers[0], parts[0]) if parts else None


def named_strokes(
    collection: Collection,
    joined: Joined,
    columns: StrokeColumns,
    first: int | None,
    clear_blank: bool,
    newer: Newer | None,
) -> NamedStrokes:
    """The parts that a table gives. What is left out, and why, is added to `joined.notes`."""
    table, past = joined.table, collection.history.past("parts")
    stored = {}
    for i, entry in zip(joined.ids, collection.entries(joined.ids), strict=True):
        strokes = entry.sketch.stroke_count
        stored[i] = _Stored(entry.name, strokes, pieces_of(entry.parts, strokes), past.get(i, []))
    first = _first_stroke(joined, columns.stroke, stored) if first is None else first
    stroke_heading, part_heading = (table.header[column] for column in columns)
    took = f"Took parts from {part_heading}, with {stroke_heading} counted from {first}"
    joined.notes.append(Note("assumed", took))
    has_passed, kept = cache(collection.has_passed), set()

    def is_outdated(row: Row, piece: Piece, name: str | None, change: Change) -> bool:
        earlier = stored[change.id].earlier_names(piece, table.origin)
        sums, stroke = Checksums.parse(joined.cell(row, PART_CHECKSUM)), str(piece.stroke)
        if not (sums and sums.sketch_id == change.id and has_passed(sums.mark)):
            is_earlier = name in earlier and bool(name or not clear_blank)
            return is_earlier and keeps_newer(change, newer)
        if sums.is_unedited(stroke, name):
            return name in earlier
        is_newer = bool(earlier) and not sums.is_unedited(stroke, change.before)
        if is_conflict := is_newer and newer != "replace":
            joined.conflicts.append(change)
        return is_conflict

    found = NamedStrokes(defaultdict(dict), {}, [])
    for row, ids in joined.rows:
        row = Row(row.line, table.clean(row.cells))
        piece = _piece(joined, row, columns.stroke, first)
        name = clean_name(cell_text(row.cells[columns.part]))
        if piece is None:
            if ids:
                joined.problem(row, "that is not a stroke's number, or a piece of it")
            continue
        number = piece.stroke + first
        for sketch_id in ids:
            sketch = stored[sketch_id]
            if not 0 <= piece.stroke < sketch.strokes:
                has = count(sketch.strokes, "stroke")
                joined.problem(row, f"the sketch has {has}, so no {stroke_heading} {number}")
                continue
            # A blank row erases nothing from a stroke with no name, and may bring a cut.
            if not (name or clear_blank or sketch.is_unnamed(piece.stroke)):
                continue
            if (before := sketch.pieces.get(piece, "")) != name:
                what = f"part of stroke {number}", before or "", name or ""
                if is_outdated(row, piece, name, change := Change(sketch_id, sketch.name, *what)):
                    kept.add(sketch_id)
                    continue
                found.changes.append(change)
            if found.names[sketch_id].setdefault(piece, name) != name:
                raise StudioError(
                    f"{table.place(row.line)} gives a stroke a second, different part;"
                    " nothing was changed"
                )
            if name and found.sources.get(sketch_id) != "model":
                source = joined.cell(row, "parts_source")
                found.sources[sketch_id] = source if source in PARTS_SOURCES else "import"
    if kept:
        text = f"Kept parts newer than the table in {count(len(kept), 'sketch')}"
        joined.notes.append(Note("left_out", text, len(kept)))
    return found


def _first_stroke(joined: Joined, column: int, stored: dict[int, _Stored]) -> int:
    """Only a count from 0 has a stroke 0, and only a count from 1 ends on the number of strokes."""
    if any(_number(row, column) == 0 for row in joined.table.body):
        return 0
    beyond_last = [
        number - stored[sketch_id].strokes
        for row, ids in joined.rows
        if (number := _number(row, column)) is not None
        for sketch_id in ids
    ]
    is_our_form = {*_CUTS, "ink_share"} <= set(joined.table.header)
    if is_our_form or PART_CHECKSUM in joined.table.header or max(beyond_last, default=0) == 0:
        return 1
    raise AmbiguousError(
        f"{joined.table.header[column]} could count from 0 or from 1; nothing was changed",
        "first_stroke",
        (0, 1),
    )


def _piece(joined: Joined, row: Row, column: int, first: int) -> Piece | None:
    start, end = (cell_text(joined.cell(row, heading)) for heading in _CUTS)
    edges = [start or "0", end or "1"]
    number = _number(row, column)
    if number is None or not all(cells.is_value(edge, "number") for edge in edges):
        return None
    piece = Piece(number - first, *map(float, edges))
    return piece if 0 <= piece.start < piece.end <= 1 else None


def _number(row: Row, column: int) -> int | None:
    text = cell_text(row.cells[column])
    return int(float(text)) if cells.is_value(text, "number") and float(text) % 1 == 0 else None
