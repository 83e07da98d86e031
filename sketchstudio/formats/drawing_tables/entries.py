"""One drawing's cells to its entry: the costly step, which runs in the workers."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sketchstudio.arrays import Floats, Ints
from sketchstudio.errors import BadSketchError
from sketchstudio.formats import png, svg
from sketchstudio.formats.drawing_tables.cells import Cells, file_in, is_empty, list_in, parsed
from sketchstudio.formats.drawing_tables.layout import TableLayout
from sketchstudio.formats.drawing_tables.nesting import Content
from sketchstudio.formats.drawing_tables.pens import page_of
from sketchstudio.formats.drawing_tables.points import from_points
from sketchstudio.formats.drawing_tables.strokes import from_strokes, in_order
from sketchstudio.formats.format import Origin, tidy
from sketchstudio.formats.limits import MAX_PICTURE_BYTES, MAX_SVG_BYTES, check_size
from sketchstudio.formats.lossless import MEDIUM_KEY, with_medium
from sketchstudio.formats.notices import Noted, located
from sketchstudio.formats.tables import Cell, cell_text
from sketchstudio.sketch import Entry, Medium, Parts, Sketch

_SPREADSHEET_CELL = 32_767
_MILLIMETRES = {"mm": 1.0, "cm": 10.0}


@dataclass
class Drawing:
    place: str
    """Its first line or row."""
    name: str
    label: str | None
    values: dict[str, Cell]
    """What makes its fields."""
    cells: Cells
    notes: list[str] = field(default_factory=list)
    by_stroke: Cells | None = None
    """Its cells in order, with one item per stroke."""
    traced: tuple[Floats, Ints] | None = None

    def __len__(self) -> int:
        """About its size in bytes."""
        return sum(len(column) * len(str(column[0])) for column in self.cells.values())


@dataclass(frozen=True, eq=False)
class DrawingParser:
    layout: TableLayout
    cost: int = 1500

    def category(self, drawing: Drawing, origin: Origin) -> str | None:
        return drawing.label

    def prepare(self, drawings: Sequence[Drawing]) -> None:
        """Trace the paths of many drawings at once, which is several times as fast."""
        if self.layout.content not in (Content.STROKE, Content.STROKES):
            return
        ready = []
        for drawing in drawings:
            with suppress(BadSketchError):  # `parse` meets it again, and reports it
                drawing.by_stroke = self._by_stroke(drawing)
                if set(map(type, drawing.by_stroke["strokes"])) == {str}:
                    ready.append((drawing, drawing.by_stroke["strokes"]))
        traced = svg.pen_strokes([paths for _, paths in ready])
        for (drawing, _), strokes in zip(ready, traced, strict=True):
            drawing.traced = strokes

    def parse(self, drawing: Drawing, origin: Origin, row: int) -> Noted:
        with located(drawing.place), np.errstate(all="ignore"):
            sketch, parts = self._drawn(drawing)
            if medium := drawing.values.pop(MEDIUM_KEY, None):  # as our training sets have it
                sketch = with_medium(sketch, cell_text(medium))
        x = self.layout.header[self.layout.roles["x"]] if "x" in drawing.cells else ""
        page, millimetres = page_of(sketch, drawing.values), _MILLIMETRES.get(x.strip(")]")[-2:])
        if page or millimetres:
            told = Medium(page=page, millimetres=millimetres)
            sketch = replace(sketch, medium=sketch.medium.filled_from(told))
        fields = {
            name: value
            for name, cell in drawing.values.items()
            if (value := cell.strip() if type(cell) is str and cell.isascii() else _value(cell))
            != ""
        }
        entry = Entry(drawing.name, sketch, drawing.label, parts=parts, fields=fields)
        return Noted(entry, [f"{drawing.place}: {note}" for note in drawing.notes])

    def _drawn(self, drawing: Drawing) -> tuple[Sketch, Parts]:
        layout, cells = self.layout, drawing.cells
        if "x" in cells:
            return from_points(cells, layout, drawing.notes), {}
        if layout.per_row == "drawing" and is_empty(cells.get("strokes", [""])[0]):
            if is_empty(picture := cells.get("picture", [""])[0]):
                raise BadSketchError("nothing is drawn")
            return png.picture_sketch(_file(picture, MAX_PICTURE_BYTES)), {}
        if layout.content is Content.SVG:
            _check_whole(cells["strokes"])
            entry, notes = svg.read_svg(_file(cells["strokes"][0], MAX_SVG_BYTES), drawing.name)
            drawing.notes += notes
            return entry.sketch, entry.parts
        by_stroke = drawing.by_stroke or self._by_stroke(drawing)
        return from_strokes(by_stroke, layout, drawing.notes, drawing.traced)

    def _by_stroke(self, drawing: Drawing) -> Cells:
        cells = drawing.cells
        _check_whole(cells["strokes"])
        if self.layout.per_row == "stroke":
            return in_order(cells, self.layout, drawing.notes)
        times: Cells = {r: list_in(cells[r][0] or []) for r in ("start", "end") if r in cells}
        whole = parsed(cells["strokes"][0])
        if times and isinstance(whole, dict):
            whole = next((each for each in whole.values() if isinstance(each, list)), whole)
        is_split = isinstance(whole, list) and whole and (times or isinstance(whole[0], str))
        arranged = {**cells, **times, "strokes": whole if is_split else [whole]}
        return {role: column for role, column in arranged.items() if column}


def _check_whole(cells: Sequence[Cell]) -> None:
    if _SPREADSHEET_CELL in [len(cell) for cell in cells if type(cell) is str]:
        raise BadSketchError(f"a spreadsheet has cut it off at {_SPREADSHEET_CELL:,} letters")


def _file(cell: Cell, limit: int) -> bytes:
    data = file_in(cell)
    check_size(len(data), limit)
    return data


def _value(cell: Cell) -> Any:
    """A field's value: lists and objects are kept as their JSON."""
    if isinstance(cell, str):
        return tidy(cell.strip())
    if isinstance(cell, bool | int | float):
        return cell
    return "" if isinstance(cell, bytes) else tidy(cell_text(cell))
