"""Signature pads and pressure pens write each stroke as many paths, end to start."""

from itertools import pairwise
from statistics import median

import numpy as np

from sketchstudio.formats.svg.geometry import Line, extent
from sketchstudio.formats.svg.marks import Mark, points_of
from sketchstudio.formats.svg.shapes import Pen

_FEWEST = 6
_GAP = 1e-3  # of the drawing's size, for rounded coordinates


def strokes_of(marks: list[Mark]) -> list[tuple[Line, Pen]]:
    """The marks' lines with their pens, joined up if the file is written in segments.

    People too may start a stroke where the last one ended, so one such join proves nothing.
    """
    lines = [line for mark in marks for line in mark.lines]
    pens = [mark.pen for mark in marks for _ in mark.lines]
    stroked = [mark for mark in marks if mark.pen.stroke]
    in_segments = sum(mark.is_in_segments for mark in stroked) >= 0.8 * len(stroked)
    if len(lines) < _FEWEST or not (in_segments or len({pen.width for pen in pens}) > 2):
        return list(zip(lines, pens, strict=True))
    gap = _GAP * extent(points_of(marks))
    joins = [
        pen.stroke is not None
        and after.stroke is not None
        and pen.stroke[:3] == after.stroke[:3]
        and abs(line[-1] - following[0]) <= gap
        for (line, following), (pen, after) in zip(pairwise(lines), pairwise(pens), strict=True)
    ]
    if sum(joins) < len(lines) / 2:
        return list(zip(lines, pens, strict=True))
    starts = [0, *(place + 1 for place, is_joined in enumerate(joins) if not is_joined)]
    return [
        (
            np.concatenate([lines[start], *(line[1:] for line in lines[start + 1 : end])]),
            pens[start]._replace(width=median(pen.width for pen in pens[start:end])),
        )
        for start, end in pairwise([*starts, len(lines)])
    ]
