"""Strokes in the paper's colour rub out what lies under them, as they do in an SVG file."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element

import numpy as np

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.drawing_tables.cells import Cells, inner_list, number_or_nan
from sketchstudio.formats.svg.colours import BLACK, WHITE, Colour, colour, shows
from sketchstudio.formats.svg.erasing import Cover, paper_meant_for
from sketchstudio.formats.svg.geometry import extent, xy
from sketchstudio.formats.svg.marks import Mark
from sketchstudio.formats.svg.shapes import Pen
from sketchstudio.formats.tables import Cell
from sketchstudio.sketch import Parts, Sketch

_KEYS = {
    "colour": ("color", "colour", "stroke", "strokeColor", "penColor", "brushColor"),
    "width": ("stroke-width", "strokeWidth", "lineWidth", "width", "size"),
}
# As an attribute or within `style`, which wins.
_DECLARED = re.compile(r"""(?<![\w-])(stroke|stroke-width)\s*:\s*([^;"']+)""")
_ATTRIBUTE = re.compile(r"""\s(stroke|stroke-width)\s*=\s*["']([^"']+)""")
_USUAL_WIDTH = 0.005  # of the drawing's size, where none is saved


def colour_in(cell: Cell) -> Colour | None:
    return colour(cell) if isinstance(cell, str) and 0 < len(cell) < 100 else None


def pens_of(cells: Cells, rows: Sequence[int], items: Sequence[Cell]) -> list[dict[str, Cell]]:
    """Each stroke's colour and width: from its row, or else its element, object or first point."""
    pens = [_own_pen(item) for item in items]
    for role in _KEYS.keys() & cells.keys():
        for pen, row in zip(pens, rows, strict=True):
            pen[role] = cells[role][row] or pen.get(role)
    return pens


def _own_pen(item: Cell) -> dict[str, Cell]:
    if isinstance(item, str):
        said = dict(_ATTRIBUTE.findall(item) + _DECLARED.findall(item)) if "<" in item else {}
    else:
        points = inner_list(item)
        holders = [*points[:1], item] if isinstance(points, list) else []
        said = {k: v for holder in holders if isinstance(holder, dict) for k, v in holder.items()}
    return {role: said[key] for role, keys in _KEYS.items() for key in keys[::-1] if key in said}


def rubbed_out(
    sketch: Sketch, parts: Parts, pens: Sequence[dict[str, Cell]]
) -> tuple[Sketch, Parts]:
    """What is left to see of the strokes, each drawn with its pen."""
    colours = [colour_in(pen.get("colour")) or BLACK for pen in pens]
    if all(shows(each, WHITE) for each in set(colours)):
        return sketch, parts
    lines = np.split(sketch.points @ np.array([1, 1j]), sketch.ends[:-1])
    usual = _USUAL_WIDTH * extent(np.concatenate(lines))
    widths = [number_or_nan(str(pen.get("width")).removesuffix("px")) for pen in pens]
    marks = [
        Mark(Element("path"), [line], Pen(ink, None, w if w > 0 else usual, False), i, (), False)
        for i, (line, ink, w) in enumerate(zip(lines, colours, widths, strict=True))
    ]
    paper = paper_meant_for(marks)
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
    strokes = [xy(piece) for _, piece in pieces]
    return Sketch.from_strokes(strokes, times), {name: kept[name] for name in kept if kept[name]}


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
