"""Colouring-in with a highlighter or a crayon, which is not among a drawing's lines."""

from collections import defaultdict

import numpy as np

from sketchstudio.arrays import Mask
from sketchstudio.formats.svg.colours import Colour, shows
from sketchstudio.formats.svg.geometry import Line, bounds
from sketchstudio.formats.svg.marks import Mark, points_of
from sketchstudio.formats.svg.raster import Raster

_SHEER = 0.75  # the most opaque that a highlighter is
_WIDER = 2.5  # times the pen
_OVERSHOOT = 0.15  # of the lines' size
_SIZE = 256
_MOST_COLOURS = 24
_GAP = 9  # pixels: the widest that scribbling leaves bare
_BROAD = 18  # pixels: the narrowest area that is not a line


def without_colouring(marks: list[Mark], paper: Colour) -> list[Mark]:
    """Colouring is wide and sheer, or fills an area. It lies among lines of another colour."""
    if len({mark.pen for mark in marks}) < 2:
        return marks
    by_colour: dict[Colour, list[Mark]] = defaultdict(list)
    for mark in marks:
        if (colour := mark.pen.stroke or mark.pen.fill) and shows(colour, paper):
            by_colour[colour].append(mark)
    if len(by_colour) < 2:
        return marks
    darkest = max(by_colour, key=lambda c: c.alpha * abs(c.lightness - paper.lightness))
    lines = by_colour.pop(darkest)
    pen_width = float(np.median([mark.width for mark in lines]))
    suspects = {
        mark.order: mark
        for colour, group in by_colour.items()
        if colour.alpha <= _SHEER * darkest.alpha
        for mark in group
        if mark.width >= _WIDER * pen_width
    }
    commonest = sorted(by_colour.values(), key=len, reverse=True)[:_MOST_COLOURS]
    everything = points_of(marks)
    scribbles = [mark for group in commonest for mark in _if_scribbled(group, everything)]
    if scribbles and not _if_scribbled(lines, everything):  # or it is all hatching
        suspects |= {mark.order: mark for mark in scribbles}
    if not suspects:
        return marks
    box = bounds(points_of([mark for mark in marks if mark.order not in suspects]))
    centre, reach = sum(box.corners) / 4, _OVERSHOOT * max(box.width, box.height)

    def is_among_lines(mark: Mark) -> bool:
        away = points_of([mark]) - centre
        inside = np.abs(away.real) <= box.width / 2 + reach
        return bool(np.mean(inside & (np.abs(away.imag) <= box.height / 2 + reach)) > 0.8)

    return [mark for mark in marks if mark.order not in suspects or not is_among_lines(mark)]


def _if_scribbled(group: list[Mark], everything: Line) -> list[Mark]:
    """The group's strokes, if they fill an area."""
    strokes = [mark for mark in group if mark.pen.stroke]
    if not strokes:
        return []
    canvas = Raster(everything, "1", _SIZE)
    for mark in strokes:
        canvas.stroke(mark, 1)
    painted = np.asarray(canvas.image)
    pen_width = min(max(mark.pen.width for mark in strokes) * canvas.scale, _SIZE)
    return strokes if _broad_areas(painted, pen_width)[painted].mean() > 0.7 else []


def _broad_areas(painted: Mask, pen_width: float) -> Mask:
    """Where paint covers an area, bar small gaps."""
    from scipy import ndimage  # slow to load

    broad = round(max(_BROAD, 2.2 * pen_width)) | 1
    closed = ndimage.minimum_filter(ndimage.maximum_filter(painted, _GAP), _GAP)
    cores = ndimage.minimum_filter(closed, broad, mode="constant")
    return np.asarray(ndimage.maximum_filter(cores, broad))
