"""Curves to polylines, and clipping. A line is an array of complex points, x + iy."""

from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from sketchstudio.arrays import Floats, Mask, numbered_within
from sketchstudio.errors import BadSketchError, NotFiniteError
from sketchstudio.formats.limits import check_points
from sketchstudio.formats.svg.values import Affine, Box

Line = NDArray[np.complex128]
Region = tuple[complex, ...]
"""The corners of a convex polygon."""
PlacedChain = tuple[list[complex], Affine]
"""A chain of cubic curves, and the transform that puts it on the page."""

_TOLERANCE = 1 / 2000  # of the drawing's size: how far a polyline may stray from its curve
_MAX_STEPS = 256
_MAX_COORDINATE = 1e37  # sketches hold 32-bit floats


def flatten(chains: Sequence[PlacedChain], page_size: float = np.inf) -> list[Line]:
    """A polyline for each chain. All are done at once, as numpy is slow on a few points."""
    counts = np.array([len(controls) for controls, _ in chains])
    local = np.array(list(chain.from_iterable(controls for controls, _ in chains)), complex)
    matrices = [matrix for _, matrix in chains]
    is_shared = matrices.count(matrices[0]) == len(matrices)
    a, b, c, d, e, f = matrices[0] if is_shared else np.repeat(matrices, counts, axis=0).T
    points = a * local.real + c * local.imag + e + 1j * (b * local.real + d * local.imag + f)
    flat, ends = flatten_controls(points, counts, min(extent(points), page_size))
    return [flat[start:end] for start, end in pairwise([0, *ends.tolist()])]


def flatten_controls(
    points: Line, counts: NDArray[np.intp], sizes: float | Floats
) -> tuple[Line, NDArray[np.intp]]:
    """The polylines of chains laid end to end, and where each ends.

    `counts` has each chain's number of control points, and `sizes` that of its drawing.
    """
    if not np.abs(points).max() < _MAX_COORDINATE:
        raise NotFiniteError

    # A chain's start is given as a curve that stays in one place, so every curve adds its end.
    curve_counts = counts // 3 + 1
    place = numbered_within(curve_counts)
    last = np.repeat(np.cumsum(counts) - counts, curve_counts) + 3 * place
    p0, p1, p2, p3 = (points[last - back * (place > 0)] for back in (3, 2, 1, 0))

    size = np.repeat(sizes, curve_counts) if np.ndim(sizes) else sizes
    bend = np.maximum(np.abs(p0 - 2 * p1 + p2), np.abs(p1 - 2 * p2 + p3))
    bend[(p1 == p3) & (p2 == p3)] = 0  # a straight line
    wanted = np.sqrt(0.75 * bend / np.where(size, size, 1) / _TOLERANCE)  # Wang's bound
    steps = np.ceil(wanted.clip(1, _MAX_STEPS)).astype(np.intp)
    check_points(int(steps.sum()))
    t = (numbered_within(steps) + 1) / steps.repeat(steps)
    s = 1 - t
    flat = s * s * (s * p0.repeat(steps) + 3 * t * p1.repeat(steps))
    flat += t * t * (3 * s * p2.repeat(steps) + t * p3.repeat(steps))
    return flat, np.cumsum(steps)[np.cumsum(curve_counts) - 1]


def crossings(lines: Sequence[Line]) -> tuple[NDArray[np.intp], Floats, NDArray[np.intp]]:
    """Where closed polygons cross the middle of each pixel row: the row, x, and up or down."""
    start = np.concatenate(lines)
    end = np.concatenate([np.roll(line, -1) for line in lines])
    first, last = (np.ceil(point.imag - 0.5).astype(np.intp) for point in (start, end))
    counts = np.abs(last - first)
    if counts.sum() > 20_000_000:
        raise BadSketchError("a filled shape is too intricate to draw")
    edge = np.repeat(np.arange(len(start)), counts)
    rows = np.minimum(first, last)[edge] + numbered_within(counts)
    along = (end - start)[edge]
    x = start.real[edge] + (rows + 0.5 - start.imag[edge]) * along.real / along.imag
    return rows, x, np.sign(last - first)[edge]


def xy(line: Line) -> Floats:
    """(n, 2) the same points."""
    return np.ascontiguousarray(line).view(np.float64).reshape(-1, 2)


def extent(points: Line) -> float:
    return float(max(np.ptp(points.real), np.ptp(points.imag)))


def bounds(points: Line) -> Box:
    left, top = points.real.min(), points.imag.min()
    return Box(left, top, points.real.max() - left, points.imag.max() - top)


def length(line: Line) -> float:
    return float(np.abs(np.diff(line)).sum())


def subdivided(line: Line, step: float) -> tuple[Line, Mask]:
    """Points at most `step` apart along a line, and which of them are the line's own."""
    moves = np.diff(line, append=line[-1])
    counts = np.ceil(np.abs(moves) / step).clip(1).astype(np.intp)
    place = numbered_within(counts)
    return np.repeat(line, counts) + np.repeat(moves / counts, counts) * place, place == 0


def signed_area(polygon: Line) -> float:
    return float((polygon.conj() * np.roll(polygon, -1)).imag.sum() / 2)


def convex_hull(points: Line) -> Region:
    """Empty if the points enclose nothing."""
    from scipy.spatial import ConvexHull, QhullError

    try:
        return tuple(points[ConvexHull(xy(points)).vertices].tolist())
    except QhullError:
        return ()


def contains(region: Region, points: Line) -> bool:
    return bool(region) and all(_depth(points, e, 0).min() >= 0 for e in _inward_edges(region))


def clip(line: Line, region: Region, margin: float, *, filled: bool) -> list[Line]:
    """The pieces of a line within `margin` of a region.

    A filled polygon stays one closed piece, which runs along the region's edge where it was cut.
    """
    pieces = [line] if region else []
    for edge in _inward_edges(region):
        pieces = [kept for piece in pieces for kept in _cut(piece, edge, margin, filled)]
    return pieces


def _inward_edges(region: Region) -> list[tuple[complex, complex]]:
    """A point on each edge, and its direction, with the inside on the left."""
    edges = [(a, b - a) for a, b in pairwise([*region, *region[:1]]) if a != b]
    turn = 1 if sum((a.conjugate() * along).imag for a, along in edges) > 0 else -1
    return [(a, turn * along / abs(along)) for a, along in edges]


def _depth(points: Line, edge: tuple[complex, complex], margin: float) -> Floats:
    start, direction = edge
    return ((points - start) * direction.conjugate()).imag + margin


def _cut(line: Line, edge: tuple[complex, complex], margin: float, filled: bool) -> list[Line]:
    depth = _depth(line, edge, margin)
    inside = depth >= 0
    if inside.all() or not inside.any():
        return [line] if inside.all() else []
    before = np.flatnonzero(inside[:-1] != inside[1:])
    share = depth[before] / (depth[before] - depth[before + 1])
    line = np.insert(line, before + 1, line[before] + share * (line[before + 1] - line[before]))
    inside = np.insert(inside, before + 1, True)
    if filled:
        kept = line[inside]
        return [kept if kept[0] == kept[-1] else np.append(kept, kept[0])]
    changes = np.flatnonzero(np.diff(inside, prepend=False, append=False))
    return [line[start:end] for start, end in changes.reshape(-1, 2)]
