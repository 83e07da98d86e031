"""One drawing's cells to its entry: the costly step, which runs in the workers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sketchstudio.errors import BadSketchError
from sketchstudio.formats import png, svg
from sketchstudio.formats.drawing_tables.cells import (
    STROKE_CONTENTS,
    Content,
    file_in,
    is_missing,
    list_in,
)
from sketchstudio.formats.drawing_tables.layout import Layout
from sketchstudio.formats.drawing_tables.points import from_points
from sketchstudio.formats.drawing_tables.strokes import from_strokes
from sketchstudio.formats.format import Noted, Origin, located
from sketchstudio.formats.limits import MAX_PICTURE_BYTES, MAX_SVG_BYTES, check_size
from sketchstudio.formats.tables import Cell
from sketchstudio.sketch import Entry

_SPREADSHEET_CELL = 32_767


@dataclass(frozen=True)
class Drawing:
    place: str
    """Its first line or row."""
    name: str
    label: str | None
    fields: dict[str, Any]
    cells: dict[str, Sequence[Cell]]
    """For each role, the cell of each of its rows."""

    def __len__(self) -> int:
        """About its size in bytes."""
        return sum(len(column) * len(str(column[0])) for column in self.cells.values())


@dataclass(frozen=True)
class DrawingParser:
    layout: Layout
    cost: int = 1500

    def category(self, drawing: Drawing, origin: Origin) -> str | None:
        return drawing.label

    def parse(self, drawing: Drawing, origin: Origin, row: int) -> Entry | Noted:
        notes: list[str] = []
        with located(drawing.place), np.errstate(all="ignore"):
            entry = self._entry(drawing.cells, origin, notes)
        entry = replace(entry, name=drawing.name, label=drawing.label, fields=drawing.fields)
        return Noted(entry, [f"{drawing.place}: {note}" for note in notes]) if notes else entry

    def _entry(self, cells: dict[str, Sequence[Cell]], origin: Origin, notes: list[str]) -> Entry:
        layout = self.layout
        if layout.per_row == "point":
            return Entry("", from_points(cells, layout, notes))
        strokes = cells.get("strokes", [""])
        if any(isinstance(cell, str) and len(cell) == _SPREADSHEET_CELL for cell in strokes):
            raise BadSketchError(f"a spreadsheet has cut it off at {_SPREADSHEET_CELL:,} letters")
        if "picture" in cells and (is_missing(strokes[0]) or strokes[0] in ("[]", [])):
            if is_missing(cells["picture"][0]):
                raise BadSketchError("nothing is drawn")
            data = file_in(cells["picture"][0])
            check_size(len(data), MAX_PICTURE_BYTES)
            return Entry("", png.picture_sketch(data))
        if layout.content is Content.SVG:
            data = file_in(strokes[0])
            check_size(len(data), MAX_SVG_BYTES)
            found = svg.FORMAT.parse(data, origin, 0)
            if isinstance(found, Noted):
                notes += found.notes
                return found.entry
            assert found is not None
            return found
        if layout.content not in STROKE_CONTENTS:
            lists = {role: cells[role][0] for role in ("strokes", "start", "end") if role in cells}
            cells = {role: list_in(cell) for role, cell in lists.items() if not is_missing(cell)}
        sketch, parts = from_strokes(cells, layout, notes)
        return Entry("", sketch, parts=parts)
