"""Where on a map to write names and put thumbnails. Points are in pixels."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

from sketchstudio.arrays import Floats, Ints

_REGION = 40
_MOST_NAMES = 150
_SMALLEST_SHARE = 0.15
_AROUND = [(0, -1), (1, 0), (-1, 0), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)]


def region_centres(points: Floats, groups: Ints) -> list[tuple[int, Floats]]:
    """Where each group is densest, the densest first. A group that is nowhere common has none."""
    cells = _cells(points, _REGION)
    best = _fullest(groups, cells)
    crowds, centres = np.bincount(cells), []
    for group, cell, members in best[np.argsort(-best[:, 2], kind="stable")][:_MOST_NAMES].tolist():
        if group >= 0 and members >= _SMALLEST_SHARE * crowds[cell]:
            own = points[groups == group]
            peak = own[cells[groups == group] == cell].mean(axis=0)
            centres.append((group, own[np.abs(own - peak).max(axis=1) <= _REGION].mean(axis=0)))
    return centres


def typical_points(points: Floats, groups: Ints, apart: float) -> list[int]:
    """For each square of a grid, the middle point of its commonest group. Fullest square first."""
    cells = _cells(points, apart)
    best = _fullest(cells, groups)
    chosen: list[int] = []
    for cell, group, _ in best[np.argsort(-best[:, 2], kind="stable")].tolist():
        members = np.flatnonzero((cells == cell) & (groups == group))
        gaps = np.abs(points[members, None] - points[members[:60]]).sum(axis=(1, 2))
        middle = int(members[gaps.argmin()])
        if (np.abs(points[chosen] - points[middle]).max(axis=1) > apart / 2).all():
            chosen.append(middle)
    return chosen


def free_square(
    points: Floats, near: Floats, side: float, frame: QRectF, taken: Sequence[QRectF]
) -> QRectF | None:
    """The square beside a point that has the fewest others in it."""
    close = points[np.abs(points - near).max(axis=1) < 1.5 * side]
    centres = near + np.array(_AROUND) * side * 0.85
    covered = (np.abs(close - centres[:, None]).max(axis=2) < side / 2 + 3).sum(axis=1)
    for x, y in centres[np.argsort(covered, kind="stable")].tolist():
        square = QRectF(x - side / 2, y - side / 2, side, side)
        if frame.contains(square) and not any(map(square.intersects, taken)):
            return square
    return None


def _cells(points: Floats, side: float) -> Ints:
    across, down = (points // side).astype(np.int64).T
    return np.asarray(across * (down.max(initial=0) + 1) + down)


def _fullest(keys: Ints, others: Ints) -> Ints:
    """(keys, 3) each key, the other value that it most often comes with, and how often."""
    span = others.max(initial=0) + 2
    pairs, counts = np.unique(keys.astype(np.int64) * span + others + 1, return_counts=True)
    rows = np.column_stack([pairs // span, pairs % span - 1, counts])
    rows = rows[np.argsort(-counts, kind="stable")]
    return np.asarray(rows[np.unique(rows[:, 0], return_index=True)[1]])
