"""The gallery: a contact sheet of sketches, with captions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from sketchstudio.arrays import Ints
from sketchstudio.collection import Collection, Filter, conditions
from sketchstudio.errors import StudioError
from sketchstudio.figures.drawing.base import PIXELS_PER_MM, Figure, FigureTable, Millimetres
from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.figures.drawing.elements import LINE_HEIGHT
from sketchstudio.figures.drawing.painting import CENTRE, draw_text
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.tasks.browsing import value_text
from sketchstudio.tasks.exporting import SIDE_LIMITS
from sketchstudio.wording import count

if TYPE_CHECKING:
    from sketchstudio.figures.drawing.canvas import Canvas

_CELL, _MARGINS = 21, (6, 9)  # millimetres
_GAP = 10  # pixels


@dataclass(eq=False)
class Gallery(Figure):
    name: str
    ids: Ints
    captions: Mapping[str, Sequence[str]]
    """The lines under each sketch, by what they tell."""
    columns: int
    names: Sequence[str]

    def __post_init__(self) -> None:
        self.captions = {title: lines for title, lines in self.captions.items() if any(lines)}
        self._rows = max(-(-len(self.ids) // self.columns), 1)
        if max(self.size) > SIDE_LIMITS[1]:
            raise StudioError(
                f"{len(self.ids):,} sketches in {count(self.columns, 'column')} do not fit on a "
                f"sheet of {SIDE_LIMITS[1]:,} mm; show fewer, or change the columns"
            )

    @property
    def size(self) -> Millimetres:
        row = _CELL + len(self.captions) * LINE_HEIGHT / PIXELS_PER_MM
        return _MARGINS[0] + _CELL * max(self.columns, 2), _MARGINS[1] + row * self._rows

    def draw(self, canvas: "Canvas") -> None:
        canvas.title(self.name)
        canvas.overlay(lambda painter: self._paint(painter, canvas))

    def table(self) -> FigureTable:
        columns = {"name": self.names, **self.captions}
        return FigureTable(list(columns), zip(*columns.values(), strict=True))

    def _paint(self, painter: QPainter, canvas: "Canvas") -> None:
        frame = canvas.frame
        across, down = frame.width() / self.columns, frame.height() / self._rows
        side = max(min(across, down - len(self.captions) * LINE_HEIGHT) - _GAP, 4)
        for place, sketch_id in enumerate(self.ids.tolist()):
            row, column = divmod(place, self.columns)
            left, top = frame.x() + column * across, frame.y() + row * down
            square = QRectF(left + (across - side) / 2, top, side, side)
            canvas.paint_sketch(painter, sketch_id, square)
            for line, texts in enumerate(self.captions.values()):
                area = QRectF(left + 2, top + side + line * LINE_HEIGHT, across - 4, LINE_HEIGHT)
                # Names often differ only at their ends.
                text = painter.fontMetrics().elidedText(
                    " ".join(texts[place].split()), Qt.TextElideMode.ElideMiddle, int(area.width())
                )
                draw_text(painter, area, text, CENTRE, COLOURS.muted if line else COLOURS.text)


def gallery_of_scope(
    collection: Collection,
    where: Filter,
    ids: Ints,
    fields: Sequence[Any] | None,
    most: int,
    columns: int,
) -> Gallery:
    shown, known = ids[:most], collection.fields()
    chosen = [known.named(str(name)) for name in (["label"] if fields is None else fields)]
    captions = {
        each.name: [value_text(each, value) for value in collection.values(each.name, shown)]
        for each in chosen
    }
    title = [_how_many(len(ids), most), " and ".join(map(str, conditions(where)))]
    if fields:
        title.append(f"captions: {', '.join(captions)}")
    names = collection.values("name", shown)
    if fields is None:
        captions = _labels_or_names(captions["label"], names)
    return Gallery(" · ".join(filter(None, title)), shown, captions, columns, names)


def gallery_of_list(
    items: Sequence[Sketch | Entry], texts: Sequence[Any] | None, most: int, columns: int
) -> tuple[Gallery, list[Sketch]]:
    """The figure knows each sketch by its place in the list that comes with it."""
    if texts and len(texts) != len(items):
        raise StudioError(f"give one caption for each of the {count(len(items), 'sketch')}")
    entries = [
        item if isinstance(item, Entry) else Entry(str(place), item)
        for place, item in enumerate(items[:most])
    ]
    names = [entry.name for entry in entries]
    captions = _labels_or_names([entry.label or "" for entry in entries], names)
    if texts is not None:
        captions = {"caption": list(map(str, texts[:most]))}
    sheet = Gallery(_how_many(len(items), most), np.arange(len(entries)), captions, columns, names)
    return sheet, [entry.sketch for entry in entries]


def _labels_or_names(labels: list[str], names: Sequence[str]) -> dict[str, list[str]]:
    lines = [label or name.rpartition("/")[2] for label, name in zip(labels, names, strict=True)]
    return {"label" if all(labels) else "caption": lines}


def _how_many(total: int, most: int) -> str:
    return count(total, "sketch") if total <= most else f"The first {most:,} of {total:,} sketches"
