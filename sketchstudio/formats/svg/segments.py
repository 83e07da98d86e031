"""Signature pads and pressure pens write each stroke as many paths, end to start."""

from itertools import pairwise

import numpy as np

from sketchstudio.formats.svg.geometry import Line, extent
from sketchstudio.formats.svg.marks import Mark, points_of

_FEWEST = 6
_GAP = 1e-3  # of the drawing's size, for rounded coordinates


def strokes_of(marks: list[Mark]) -> list[Line]:
    """The marks' lines, joined up if the file is written in segments.

    People too may start a stroke where the last one ended, so one such join proves nothing.
    """
    lines = [line for mark in marks for line in mark.lines]
    pens = [mark.pen for mark in marks for _ in mark.lines]
    stroked = [mark for mark in marks if mark.pen.stroke]
    in_segments = sum(mark.is_in_segments for mark in stroked) >= 0.8 * len(stroked)
    if len(lines) < _FEWEST or not (in_segments or len({pen.width for pen in pens}) > 2):
        return lines
    gap = _GAP * extent(points_of(marks))
    joins = [
        pen.stroke is not None
        and after.stroke is not None
        and pen.stroke[:3] == after.stroke[:3]
        and abs(line[-1] - following[0]) <= gap
        for (line, following), (pen, after) in zip(pairwise(lines), pairwise(pens), strict=True)
    ]
    if sum(joins) < len(lines) / 2:
        return lines
    strokes = [[lines[0]]]
    for line, is_joined in zip(lines[1:], joins, strict=True):
        if is_joined:
            strokes[-1].append(line[1:])
        else:
            strokes.append([line])
    return [np.concatenate(pieces) for pieces in strokes]
