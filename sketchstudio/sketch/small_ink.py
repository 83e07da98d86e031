"""Ink for the small network, drawn at its own size and many sketches at a time."""

from collections.abc import Sequence

import numpy as np

from sketchstudio.arrays import Floats, Ints, Pixels
from sketchstudio.sketch.ink import DRAWING_SIZE, INK_SIZE, centreline, without_stray_strokes
from sketchstudio.sketch.sketch import Sketch

SMALL_SIZE = 64
GRID = 2 * SMALL_SIZE
"""The pen marks cells of this finer grid, and a pixel counts the marks in its four cells."""

_SPACING = 0.5  # cells between the points that follow a stroke
_MAX_POINTS = 100_000  # for one sketch


def small_inks(sketches: Sequence[Sketch]) -> Pixels:
    """(sketches, 64, 64) from 0 to 4, placed as `ink` places them. Each depends on itself alone."""
    outlines = [_outline(sketch) for sketch in sketches]
    counts = np.array([len(points) for points, _ in outlines])
    starts = np.cumsum(counts) - counts
    owners = np.repeat(np.arange(len(sketches)), counts)
    points = _fit(np.concatenate([points for points, _ in outlines]), starts, owners)

    steps = np.diff(points, append=points[:, -1:])
    ends = [ends for _, ends in outlines]
    steps[:, np.concatenate(ends) + np.repeat(starts, list(map(len, ends))) - 1] = 0
    lengths = np.hypot(*steps)
    spacing = np.maximum(np.add.reduceat(lengths, starts) / _MAX_POINTS, _SPACING)
    pieces = np.maximum(np.ceil(lengths / spacing[owners]), 1).astype(np.intp)
    steps /= pieces
    along = np.arange(pieces.sum(), dtype=np.int32)
    along -= np.repeat((np.cumsum(pieces) - pieces).astype(np.int32), pieces)
    taken = along.astype(np.float32)
    columns, rows = (
        (np.repeat(start, pieces) + np.repeat(step, pieces) * taken).astype(np.int32)
        for start, step in zip(points, steps, strict=True)
    )

    marks = np.zeros((len(sketches), GRID, GRID), np.uint8)
    marks.ravel()[np.repeat(owners * GRID**2, pieces) + (rows * GRID + columns)] = 1
    pairs = marks[:, ::2] + marks[:, 1::2]
    return pairs[:, :, ::2] + pairs[:, :, 1::2]


def _outline(sketch: Sketch) -> tuple[Floats, Ints]:
    """Points, and where their strokes end. Every point of a picture is a stroke of its own."""
    if sketch.picture is None:
        sketch = without_stray_strokes(sketch)
        return sketch.points, sketch.ends
    points = centreline(sketch)
    return points, np.arange(1, len(points) + 1)


def _fit(points: Floats, starts: Ints, owners: Ints) -> Floats:
    """(2, n) cells of the grid, from the (n, 2) points of sketches that begin at `starts`."""
    axes = np.ascontiguousarray(points.T, np.float64)
    low, high = np.minimum.reduceat(axes, starts, axis=1), np.maximum.reduceat(axes, starts, axis=1)
    extent = (high - low).max(axis=0)
    scale = GRID * DRAWING_SIZE / INK_SIZE / np.where(extent > 0, extent, 1)
    fitted = (axes - ((low + high) / 2)[:, owners]) * scale[owners] + GRID / 2
    return np.asarray(fitted, np.float32)
