"""The printed box of a worksheet. No hand draws four sides so straight."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from sketchstudio.arrays import Floats, Ints, Mask, Pixels

_SHORTEST_SIDE = 0.3  # of the page's shorter side
_MOST_OBLONG = 2
_STRAY = 0.0016  # of a side's length: how far from straight a printed line is scanned
_THICKEST = 0.03  # of a side's length
_SMALLEST_DRAWING = 0.12  # of the frame; a smaller mark is a knob on a drawn box
_CORNER = 0.07  # of the frame: as far as a rounded corner reaches
_TURNS = (1, -1, -1, 1)  # the sign of each side's slope when the frame is turned clockwise
_BLOCK = 8
_TOUCHING = np.ones((3, 3))


class _Side(NamedTuple):
    """A side's outer edge, as if it were the top: `start + slope * along` pixels down."""

    start: float
    slope: float
    thickness: float
    straightness: float


def without_frame(darkness: Pixels, *, scanned: bool = False) -> Pixels:
    """Only the drawing in the frame, and not the writing around it. Else the same array."""
    inked = darkness > darkness.max() // 4
    if not _may_be_framed(inked):
        return darkness
    pieces, largest, box = _largest_piece(inked)
    size = np.array(pieces[box].shape)
    if size.min() < max(_SHORTEST_SIDE * min(darkness.shape), size.max() / _MOST_OBLONG):
        return darkness
    sides = _sides(pieces[box] == largest, scanned=scanned)
    if sides is None:
        return darkness

    rows, columns = np.nonzero(darkness)
    y, x = rows - box[0].start, columns - box[1].start
    views = [(y, x), (size[0] - 1 - y, x), (x, y), (size[1] - 1 - x, y)]
    depths = [d - s.start - s.slope * along for s, (d, along) in zip(sides, views, strict=True)]
    blur = 2 + 2 * _STRAY * size.max()
    outer = np.min(depths, axis=0)
    inner = np.min([d - side.thickness for d, side in zip(depths, sides, strict=True)], axis=0)
    is_attached = pieces[rows, columns] == largest
    in_corner = np.maximum(np.minimum(*depths[:2]), np.minimum(*depths[2:])) < _CORNER * size.min()
    is_inside, is_outside = (inner > blur) & ~(in_corner & is_attached), outer < -blur
    strong = inked[rows, columns] | (darkness[rows, columns] > 32)
    places = np.column_stack([rows, columns])
    drawing = places[is_inside & strong & (inner > _THICKEST * size.max())]
    if not len(drawing) or np.ptp(drawing, axis=0).max() < _SMALLEST_DRAWING * size.max():
        return darkness

    # Lines that run over the frame belong to the drawing, so pieces are joined across it.
    rest = np.zeros_like(inked)
    rest[*places[(is_inside | is_outside) & strong].T] = True
    bridge = 2 * round(blur + max(side.thickness for side in sides) / 2) + 3
    joined, count = ndimage.label(ndimage.maximum_filter(rest, bridge))
    owners = joined[rows, columns]
    is_drawing = np.bincount(owners[is_inside & strong], minlength=count + 1) > 0
    spans = np.array([[s.stop - s.start for s in b] for b in ndimage.find_objects(joined)]) - bridge
    if (spans[~is_drawing[1:]] > 0.6 * size).all(axis=1).any():  # one box among others
        return darkness
    fills_a_scan = scanned and size.prod() > 0.5 * darkness.size
    if not fills_a_scan:
        juts_out = is_attached & (outer < -0.04 * size.max()) & ~is_drawing[owners]
        if juts_out.any() or _is_part_of_drawing(drawing, places[is_attached & is_inside], size):
            return darkness
    dropped = ~(is_inside | (is_outside & is_drawing[owners]))
    clean = darkness.copy()
    clean[*places[dropped].T] = 0
    return without_frame(clean)  # it may be a double line


def _may_be_framed(inked: Mask) -> bool:
    """A look at a small copy, so that plain pictures cost little: is the largest piece a box?"""
    height, width = len(inked) // _BLOCK, inked.shape[1] // _BLOCK
    if min(height, width) < 12:
        return False
    bands = inked[: height * _BLOCK, : width * _BLOCK].reshape(height, _BLOCK, -1).any(axis=1)
    blocks = np.ascontiguousarray(bands).view(np.uint64) > 0
    for view in (blocks, blocks.T):
        lengths = np.count_nonzero(view[1:] | view[:-1], axis=1)
        if np.count_nonzero(lengths >= _SHORTEST_SIDE * min(height, width)) < 3:
            return False
    pieces, largest, box = _largest_piece(blocks)
    shape = pieces[box] == largest
    edges = (view.argmax(axis=0) for view in (shape, shape[::-1], shape.T, shape.T[::-1]))
    levelness = sorted((np.count_nonzero(x[1:] == x[:-1]) + 2) / len(x) for x in edges)
    # A caption may run into one side, and the drawing over two.
    return bool(levelness[1] >= 0.8 or levelness[2] >= 0.95)


def _largest_piece(inked: Mask) -> tuple[Ints, int, tuple[slice, slice]]:
    """All pieces by number, and the number and bounds of the one that spreads furthest."""
    pieces, _ = ndimage.label(inked, _TOUCHING)
    boxes = ndimage.find_objects(pieces)
    box = max(boxes, key=lambda box: pieces[box].size)
    return pieces, boxes.index(box) + 1, box


def _sides(shape: Mask, *, scanned: bool) -> list[_Side] | None:
    """Top, bottom, left and right, if all four are straight."""
    views = [shape, shape[::-1], shape.T, shape.T[::-1]]
    sides = [_top_side(view) for view in views]
    surest = max(range(4), key=lambda index: sides[index].straightness)
    if sides[surest].straightness < 0.9:
        return None
    for index, view in enumerate(views):
        if sides[index].straightness < 0.9:  # the drawing may run over it
            slope = sides[surest].slope * _TURNS[surest] * _TURNS[index]
            below = _top_side(_from_longest_line(view, slope))
            sides[index] = max(sides[index], below, key=lambda side: side.straightness)
        if sides[index].straightness < 0.7 or sides[index].thickness > _THICKEST * view.shape[1]:
            return None
    turns = [side.slope * turn for side, turn in zip(sides, _TURNS, strict=True)]
    # A camera tilts the sides against each other. So, slightly, does a steady hand on a mouse.
    is_square = np.ptp(turns) < (0.06 if scanned else 0.003)
    return sides if is_square and np.mean([s.straightness for s in sides]) > 0.85 else None


def _from_longest_line(shape: Mask, slope: float) -> Mask:
    """Without what lies above the longest line of the upper half."""
    rows, columns = np.nonzero(shape)
    depths = np.rint(rows - slope * columns).astype(np.intp)
    depths -= depths.min()
    lengths = np.bincount(depths)[: len(shape) // 2]
    above = depths < np.argmax(lengths > 0.8 * lengths.max())
    below = shape.copy()
    below[rows[above], columns[above]] = False
    return below


def _top_side(shape: Mask) -> _Side:
    width = shape.shape[1]
    along = np.arange(width // 16, width - width // 16)  # corners may be round, or turned
    edge = shape.argmax(axis=0)[along]
    half = len(along) // 3
    slope = np.median(edge[half:] - edge[:-half]) / half
    offsets = edge - slope * along
    start = np.median(offsets)
    near = np.abs(offsets - start) <= 2 + _STRAY * width
    if near.sum() > 2:
        slope, start = np.polyfit(along[near], edge[near], 1)
    strays: Floats = np.abs(edge - start - slope * along)
    below = (edge + np.arange(int(_THICKEST * width) + 3)[:, None]).clip(0, len(shape) - 1)
    thickness = np.median(shape[below, along].cumprod(axis=0).sum(axis=0))
    straightness = np.mean(strays <= max(0.75, _STRAY * width))
    return _Side(float(start), float(slope), float(thickness), float(straightness))


def _is_part_of_drawing(drawing: Ints, attached: Ints, size: Ints) -> bool:
    """Whether the box was drawn with a ruler or a shape tool, as what is in it was."""
    if len(attached) and (np.ptp(attached, axis=0) > 0.8 * size).any():  # from wall to wall
        return True
    on_long_line = np.zeros(len(drawing), bool)
    for places, length in zip(drawing.T, size[::-1], strict=True):
        on_long_line |= np.bincount(places)[places] > 0.25 * length
    return bool(on_long_line.mean() > 0.7)
