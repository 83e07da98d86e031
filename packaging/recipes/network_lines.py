"""Drawings as flat arrays of line segments, from which a GPU can ink any of them at any stage."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sketchstudio.arrays import Floats, Ints
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.centreline import TRACE_SIZE

STAGES = np.array([0.25, 0.4, 0.5, 0.6, 0.75, 1])
"""Shares of a drawing's strokes."""
_MOST_ZOOM = 16
_CORNER = 1.1  # radians; a sharper turn is meant
_MOST_BOW = 2.5 / 255  # about what Quick, Draw!'s simplification may have cut off


class Lines(NamedTuple):
    starts: Floats
    """(n, 2) each drawing is centred, with a longer side of 1."""
    steps: Floats
    """(n, 2) to the segment's other end."""
    pieces: Ints
    """(n,) how many closely spaced points the segment has."""
    counts: Ints
    """(drawings, stages) how many of those points are drawn by then."""
    zooms: Floats
    """(drawings, stages) how much smaller than the whole that part is."""


def lines_of(sketch: Sketch) -> Lines:
    low, high = sketch.points.min(axis=0), sketch.points.max(axis=0)
    starts = (sketch.points - (low + high) / 2) / ((high - low).max() or 1)
    steps = np.diff(starts, axis=0, append=starts[-1:])
    steps[sketch.ends - 1] = 0
    pieces = np.maximum(np.ceil(np.hypot(*steps.T) * TRACE_SIZE), 1).astype(np.int16)
    last = sketch.ends[np.ceil(STAGES * len(sketch.ends)).astype(int) - 1] - 1
    extents = (np.maximum.accumulate(starts) - np.minimum.accumulate(starts))[last].max(axis=1)
    return Lines(
        starts.astype(np.float16),
        steps.astype(np.float16),
        pieces,
        pieces.cumsum()[None, last],
        1 / extents[None].clip(min=1 / _MOST_ZOOM),
    )


def joined(parts: Iterable[Lines]) -> Lines:
    return Lines(*map(np.concatenate, zip(*parts, strict=True)))


def dotted(points: Floats) -> Sketch:
    """A picture's centreline, with each point a stroke."""
    return Sketch(points, np.arange(1, len(points) + 1))


def curved(doodle: Sketch) -> Sketch:
    """With its curves round again, or the networks would take any smooth line for TU-Berlin's."""
    points = doodle.points.astype(np.float64).view(np.complex128).ravel()
    steps = np.diff(points, append=points[-1])
    steps[doodle.ends - 1] = 0
    before = np.roll(steps, 1)
    turns = np.angle(steps * before.conj())
    turns[np.abs(turns) > _CORNER] = 0
    shorter = np.minimum(np.abs(steps), np.abs(before))
    most = _MOST_BOW * np.ptp(doodle.points, axis=0).max()
    bows = ((turns * shorter + np.roll(turns * shorter, -1)) / 14).clip(-most, most)
    share = np.arange(4) / 4
    sideways = -1j * np.sign(steps) * bows
    finer = points[:, None] + steps[:, None] * share + sideways[:, None] * 4 * share * (1 - share)
    return Sketch(finer.view(np.float64).reshape(-1, 2), 4 * doodle.ends)
