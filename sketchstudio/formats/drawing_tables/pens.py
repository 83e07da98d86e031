"""Each stroke's pen and place, its page, and what erasers leave of it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from sketchstudio.cells import NO, YES
from sketchstudio.errors import BadSketchError, NotFiniteError
from sketchstudio.formats.drawing_tables import headings
from sketchstudio.formats.drawing_tables.cells import Cells, number_or_nan
from sketchstudio.formats.drawing_tables.layout import TableLayout
from sketchstudio.formats.drawing_tables.nesting import Style
from sketchstudio.formats.svg import shapes
from sketchstudio.formats.svg.colours import BLACK, WHITE, Colour, colour, shows
from sketchstudio.formats.svg.erasing import Cover, paper_meant_for
from sketchstudio.formats.svg.geometry import extent, xy
from sketchstudio.formats.svg.marks import Mark
from sketchstudio.formats.tables import Cell
from sketchstudio.sketch import Medium, Parts, Sketch
from sketchstudio.sketch.medium import Box, Pen, colour_name

_USUAL_WIDTH = 0.005  # of the drawing's size, where none is saved


def colour_in(cell: Cell) -> Colour | None:
    return colour(cell) if isinstance(cell, str) and 0 < len(cell) < 100 else None


def erases(heading: str, cell: Cell) -> bool:
    name, text = heading.lower(), str(cell).strip().lower()
    is_flagged = ("eras" in name and text in YES) or ("draw" in name and text in NO)
    return is_flagged or "eras" in text or text == "destination-out"


def row_style(cells: Cells, layout: TableLayout, row: int) -> Style:
    """What a row's own columns say of its pen."""
    said = {"strokeColor": cells.get("colour"), "strokeWidth": cells.get("width")}
    style = {key: column[row] for key, column in said.items() if column and column[row]}
    if "tool" in cells and erases(layout.header[layout.roles["tool"]], cells["tool"][row]):
        style["eraser"] = True
    return style


def page_of(sketch: Sketch, said: Style) -> Box | None:
    """The page, if most of the ink lies on it: the origin may be elsewhere than its corner."""
    width = _size(said, headings.PAGE_WIDTH)
    height = width and _size(said, headings.PAGE_HEIGHT)
    if not (width and height and sketch.has_strokes):
        return None
    is_on_it = ((sketch.points >= 0) & (sketch.points <= [width, height])).all(axis=1)
    return Box(0, 0, width, height) if is_on_it.mean() > 0.8 else None


def as_drawn(sketch: Sketch, parts: Parts, styles: Sequence[Style]) -> tuple[Sketch, Parts]:
    """What is left to see of the strokes, each put in its place and drawn with its pen."""
    if not any(styles):
        return sketch, parts
    stored = np.split(sketch.points @ np.array([1, 1j]), sketch.ends[:-1])
    lines = list(map(_placed, stored, styles))
    usual = _USUAL_WIDTH * extent(np.concatenate(lines))
    if not math.isfinite(usual):
        raise NotFiniteError
    rubs = [any(erases(*pair) for pair in _said(style, headings.TOOL)) for style in styles]
    inks = [WHITE if rub else _colour(style) for style, rub in zip(styles, rubs, strict=True)]
    widths = [_size(style, (*headings.WIDTH, "width|size")) for style in styles]
    nibs = [
        shapes.Pen(ink or BLACK, None, width or usual, False)
        for ink, width in zip(inks, widths, strict=True)
    ]
    marks = [Mark(Element("path"), [lines[i]], nib, i, (), False) for i, nib in enumerate(nibs)]
    paper = WHITE if any(rubs) else paper_meant_for(marks)
    drawn = [mark for mark in marks if shows(mark.pen.stroke, paper)]
    left = Cover(drawn, marks, paper).uncovered(drawn)
    if not left:
        raise BadSketchError("all that was drawn is rubbed out")
    pieces = [(mark.order, line) for mark in left for line in mark.lines]
    times = None
    if sketch.times is not None:
        clocks = sketch.by_stroke(sketch.times)
        times = [_times_on(lines[i], clocks[i], piece) for i, piece in pieces]
    kept = {
        name: tuple(new for new, (old, _) in enumerate(pieces) if old in members)
        for name, members in parts.items()
    }
    sketch = Sketch.from_strokes([xy(piece) for _, piece in pieces], times)
    names = [ink and colour_name(*ink) for ink in inks]
    medium = Medium(
        tuple(Pen(names[i], widths[i]) for i, _ in pieces),
        page_of(sketch, styles[0]),
        None if paper == WHITE else colour_name(*paper),
    )
    return replace(sketch, medium=medium), {name: kept[name] for name in kept if kept[name]}


def _said(style: Style, names: tuple[str, ...]) -> list[tuple[str, Any]]:
    return [(key, style[key]) for key in headings.keys_matching(style, names)]


def _colour(style: Style) -> Colour | None:
    colours = (colour_in(cell) for _, cell in _said(style, (*headings.COLOUR, "stroke")))
    return next(filter(None, colours), None)


def _size(style: Style, names: tuple[str, ...]) -> float | None:
    for key, cell in _said(style, names):
        if 0 < (size := number_or_nan(str(cell).removesuffix("px"))) < 1e30:
            return 2 * size if key.lower().endswith("radius") else size
    return None


def _placed(line: np.ndarray, style: Style) -> np.ndarray:
    """A canvas keeps an object's points as drawn, and beside them how it was moved and turned."""
    said = {key: value for key, value in style.items() if type(value) in (int, float)}
    place = complex(said.get("x", said.get("left", 0)), said.get("y", said.get("top", 0)))
    if not said.keys() & {"x", "y", "left"} or ("left" not in said and line[0] == place != 0):
        return line  # or else the place only repeats its first point
    corner = complex(line.real.min(), line.imag.min())
    middle = (corner + complex(line.real.max(), line.imag.max())) / 2
    if "left" in said:  # Fabric.js places a corner of its outline, or its middle
        margin = said.get("strokeWidth", 0) / 2 * (1 + 1j)
        pivot = middle if style.get("originX") == "center" else corner - margin
        turn = math.radians(said.get("angle", 0))
    elif "angle" in said:  # Excalidraw turns it about its middle
        pivot, place, turn = middle, place + middle, said["angle"]
    else:
        pivot, turn = 0, said.get("rotation", 0) * (1 if "props" in style else math.pi / 180)
    about = line - pivot
    scaled = about.real * said.get("scaleX", 1) + 1j * about.imag * said.get("scaleY", 1)
    return np.asarray(place + scaled * np.exp(1j * turn))


def _times_on(line: np.ndarray, clock: np.ndarray, piece: np.ndarray) -> np.ndarray:
    """When the pen passed each point of a piece of its line."""
    if np.array_equal(piece, line):
        return clock
    steps = np.diff(line)
    along = np.append(0, np.abs(steps).cumsum())
    shares = ((piece[0] - line[:-1]) / np.where(steps == 0, 1, steps)).real.clip(0, 1)
    nearest = np.abs(line[:-1] + shares * steps - piece[0]).argmin()
    start = along[nearest] + shares[nearest] * abs(steps[nearest])
    return np.asarray(
        np.interp(start + np.append(0, np.abs(np.diff(piece)).cumsum()), along, clock)
    )
