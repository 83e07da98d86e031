"""Ink that was drawn and then hidden: by a pen of the paper's colour, a patch or a mask."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from sketchstudio.arrays import Floats, Ints, Mask
from sketchstudio.formats.svg.colours import BLACK, WHITE, Colour, shows
from sketchstudio.formats.svg.geometry import Line, extent, length, subdivided
from sketchstudio.formats.svg.marks import Mark, placed_marks, points_of
from sketchstudio.formats.svg.raster import SIZE, Raster
from sketchstudio.formats.svg.shapes import Stencil

_OPAQUE = 0.9
_PALE = 0.5  # the most that a patch's lightness differs from the paper's
_NARROWEST_PATCH = 0.05  # of the drawing's size, unless it has the paper's colour
_MASKED_OUT = 40  # of 255
_CORE = 0.35  # of a line's width, to each side of its middle: all that must be hidden
_STEP = 2  # pixels between the points at which a line is looked at
_MOST_PROBES = 1_000_000
_DARK = 0.3


class Cover:
    """Where each of some marks is hidden."""

    def __init__(self, marks: Sequence[Mark], painted: Sequence[Mark], paper: Colour) -> None:
        self._marks = marks
        later = [mark for mark in painted if mark.order > marks[0].order] if marks else []
        erasing = {pen for pen in {mark.pen for mark in later} if _erases(pen.stroke, paper)}
        self._erasers = [mark for mark in later if mark.pen in erasing] if erasing else []
        self._patches = [mark for mark in later if self._is_patch(mark, paper)]
        self._masked: dict[Stencil, list[int]] = {}
        for mark in marks:
            for stencil in mark.stencils:
                self._masked.setdefault(stencil, []).append(mark.order)

    @cached_property
    def _points(self) -> Line:
        return points_of(self._marks)

    @cached_property
    def _size(self) -> float:
        return extent(self._points) or 1

    def __bool__(self) -> bool:
        return bool(self._erasers or self._patches or self._masked)

    def hides(self, points: Line, orders: Ints, widths: Floats | float = 0) -> Mask:
        """For each point of the mark of that order, whether its whole width is out of sight."""
        canvas = Raster(self._points)
        reach = np.maximum(_CORE * np.multiply(widths, canvas.scale), 1)
        probes = [canvas.placed(points) + side * reach for side in (0, 1, 1j, -1, -1j)]
        rows = np.imag(probes).clip(0, canvas.image.height - 1).astype(np.int16)
        columns = np.real(probes).clip(0, canvas.image.width - 1).astype(np.int16)

        steps = [(m.order, canvas.fill, m) for m in self._patches]
        steps += [(m.order, canvas.stroke, m) for m in self._erasers]
        for order, paint, mark in sorted(steps, key=lambda step: step[0]):
            paint(mark, order)
        hidden = np.asarray(canvas.image)[rows, columns] > orders
        for stencil, masked in self._masked.items():
            among = np.isin(orders, masked)
            seen = let_through(stencil, canvas)[rows[:, among], columns[:, among]]
            hidden[:, among] |= seen < _MASKED_OUT
        return np.asarray(hidden.all(axis=0))

    def uncovered(self, marks: Sequence[Mark]) -> list[Mark]:
        """What is left to see. A line that is hidden in the middle becomes two."""
        if not self:
            return list(marks)
        owners = [mark for mark in marks for _ in mark.lines]
        lines = [line for mark in marks for line in mark.lines]
        step = max(_STEP * self._size / SIZE, sum(map(length, lines)) / _MOST_PROBES)
        probed = [subdivided(line, step) for line in lines]
        counts = [len(points) for points, _ in probed]
        hidden = self.hides(
            np.concatenate([points for points, _ in probed]),
            np.repeat([mark.order for mark in owners], counts),
            np.repeat([mark.pen.width if mark.pen.stroke else 0 for mark in owners], counts),
        )
        left: dict[int, list[Line]] = {mark.order: [] for mark in marks}
        by_line = np.split(hidden, np.cumsum(counts)[:-1])
        for mark, line, (points, is_own), gone in zip(owners, lines, probed, by_line, strict=True):
            shortest = max(mark.pen.width, 2 * step)
            left[mark.order] += _pieces(points, is_own, gone, shortest) if gone.any() else [line]
        return [replace(mark, lines=left[mark.order]) for mark in marks if left[mark.order]]

    def _is_patch(self, mark: Mark, paper: Colour) -> bool:
        fill = mark.pen.fill
        if fill is None or fill.alpha < _OPAQUE or abs(fill.lightness - paper.lightness) > _PALE:
            return False
        return not shows(fill, paper) or mark.fill_width > _NARROWEST_PATCH * self._size


def paper_meant_for(marks: Sequence[Mark]) -> Colour:
    """The colour of a clear page: black if white was used as a pen, and not as an eraser."""
    inks = {pen: pen.stroke or pen.fill or BLACK for pen in {mark.pen for mark in marks}}
    is_white = {pen: not shows(ink, WHITE) for pen, ink in inks.items()}
    if all(is_white.values()):
        return BLACK
    if not any(is_white.values()) or any(max(ink[:3]) < _DARK for ink in inks.values()):
        return WHITE
    white = [mark for mark in marks if is_white[mark.pen] and not shows(mark.pen.fill, WHITE)]
    coloured = [mark for mark in marks if not is_white[mark.pen]]
    if not white or _usual_width(white) > 3 * _usual_width(coloured):
        return WHITE
    left = Cover(coloured, marks, WHITE).uncovered(coloured)
    rubbed_out = _length(coloured) - _length(left)
    return BLACK if rubbed_out < 0.08 * _length(white) else WHITE


def _length(marks: Sequence[Mark]) -> float:
    return sum(mark.length for mark in marks)


def _usual_width(marks: Sequence[Mark]) -> float:
    return float(np.median([mark.width for mark in marks]))


def _erases(paint: Colour | None, paper: Colour) -> bool:
    return paint is not None and paint.alpha >= _OPAQUE and not shows(paint, paper)


def let_through(stencil: Stencil, canvas: Raster) -> Ints:
    """(height, width) how much of what lies under a mask shows, from 0 to 255."""
    canvas.clear()
    for mark in placed_marks(stencil.shapes, None):
        for colour, paint in ((mark.pen.fill, canvas.fill), (mark.pen.stroke, canvas.stroke)):
            if colour is not None and (stencil.by_alpha or colour.lightness > 0.5):
                paint(mark, 255)
            elif colour is not None and colour.alpha >= _OPAQUE:
                paint(mark, round(255 * colour.lightness))
    return np.asarray(canvas.image)


def _pieces(points: Line, is_own: Mask, gone: Mask, shortest: float) -> list[Line]:
    """The stretches of a subdivided line that show, through its own points and their two ends."""
    pieces = []
    for start, end in np.flatnonzero(np.diff(~gone, prepend=False, append=False)).reshape(-1, 2):
        kept = is_own[start:end].copy()
        kept[[0, -1]] = True
        pieces.append(points[start:end][kept])
    if len(pieces) > 1 and points[0] == points[-1] and not gone[0]:  # a loop opened by one gap
        pieces[0] = np.concatenate([pieces.pop(), pieces[0][1:]])
    return [piece for piece in pieces if length(piece) > shortest]
