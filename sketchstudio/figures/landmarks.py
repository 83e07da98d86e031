"""Where on a map to write names and put thumbnails. Points are in pixels."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from sketchstudio.arrays import Floats, Ints, Mask

_REGION = 40
_MOST_NAMES = 150
_OWN_SHARE, _OWN_SHARE_BY_NAME = 0.5, 0.65
_AROUND = [(0, -1), (1, 0), (-1, 0), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)]


def region_centres(points: Floats, groups: Ints) -> list[tuple[int, Floats]]:
    """Where each group is densest among the places that are mostly its own, the densest first."""
    cells = _cells(points, _REGION)
    owners = _fullest(cells, groups)
    owners = owners[owners[:, 2] > _OWN_SHARE * np.bincount(cells)[owners[:, 0]]]
    owners = owners[np.argsort(-owners[:, 2], kind="stable")]
    firsts = np.sort(np.unique(owners[:, 1], return_index=True)[1])
    centres = []
    for cell, group, _ in owners[firsts][:_MOST_NAMES].tolist():
        if group >= 0:
            own = points[groups == group]
            peak = own[cells[groups == group] == cell].mean(axis=0)
            centres.append((group, own[np.abs(own - peak).max(axis=1) <= _REGION].mean(axis=0)))
    return centres


def around(points: Floats, centre: Floats, across: float, down: float) -> Mask:
    """The points within these distances. Column by column is many times quicker than by rows."""
    xs, ys = points.T
    return np.asarray((np.abs(xs - centre[0]) < across) & (np.abs(ys - centre[1]) < down))


def lies_on(group: int, area: QRectF, points: Floats, groups: Ints) -> bool:
    """Whether a name written here would be read as this group's: most points by it are its own."""
    centre, half = np.array(area.center().toTuple()), np.array(area.size().toTuple()) / 2
    gaps = np.hypot(*(np.abs(points - centre) - half).clip(0).T)
    near = groups[gaps <= gaps.min() + _REGION / 4]
    return bool(np.mean(near == group) > _OWN_SHARE_BY_NAME)


def mosaic(points: Floats, side: float, frame: QRectF) -> dict[int, QPointF]:
    """The middle of a tile for as many points as fit: their own, or a free one beside it."""
    corner, size = np.array(frame.topLeft().toTuple()), np.array(frame.size().toTuple())
    tiles = np.maximum(size // side, 1)
    places = (points - corner) * tiles / size
    owners: dict[tuple[int, ...], int] = {}
    waiting = np.arange(len(points))
    for shift in [(0, 0), *_AROUND]:
        wanted = (places[waiting] + np.multiply(shift, 0.75)).clip(0, tiles - 1).astype(int)
        gaps = np.abs(wanted + 0.5 - places[waiting]).sum(axis=1)
        for row in gaps.argsort(kind="stable").tolist():
            owners.setdefault(tuple(wanted[row].tolist()), int(waiting[row]))
        waiting = np.setdiff1d(waiting, list(owners.values()))
    return {
        index: QPointF(*(corner + np.add(tile, 0.5) * size / tiles).tolist())
        for tile, index in owners.items()
    }


def typical_points(points: Floats, groups: Ints, apart: float) -> list[int]:
    """The middle point of the commonest group in each square of a grid, fullest first."""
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
    close = points[around(points, near, 1.5 * side, 1.5 * side)]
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
