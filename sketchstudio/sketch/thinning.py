"""Thinning lines to their middles, with the very result of scikit-image's `skeletonize`.

That visits every pixel on every pass. A drawing is mostly paper, so this visits the ink alone.
"""

from itertools import cycle

import numpy as np

from sketchstudio.arrays import Mask

# A pixel's neighbours, clockwise from the top left. Each is one bit of a byte.
_DOWN, _ACROSS = np.array([[-1, -1, -1, 0, 1, 1, 1, 0], [-1, 0, 1, 1, 1, 0, -1, -1]])
_BITS = 2 ** np.arange(8, dtype=np.uint8)
NW, N, NE, E, SE, S, SW, W = _BITS.tolist()


def _removable(shortest: list[int], longest: list[int], bends: list[int]) -> Mask:
    """(256,) whether a pass removes a pixel with these inked neighbours.

    They must be a corner, one of the `bends`, or one arc whose length suits its first neighbour.
    """
    table = np.zeros(256, bool)
    table[[N | E, E | S, S | W, W | N, *bends]] = True
    for first in range(8):
        arcs = np.roll(_BITS, -first).cumsum()
        table[arcs[shortest[first] - 1 : longest[first]]] = True
    return table


_PASSES = [
    _removable(
        [2, 2, 2, 4, 3, 4, 3, 3],
        [5, 4, 5, 4, 6, 6, 6, 6],
        [NW | N | E, W | N | NE, S | W | NW, SW | W | N, SW | W | N | NE],
    ),
    _removable(
        [3, 4, 3, 2, 3, 2, 2, 4],
        [6, 6, 6, 6, 5, 4, 5, 4],
        [N | E | SE, E | S | SW, SE | S | W, NE | E | S | SW],
    ),
]


def thin(inked: Mask) -> Mask:
    """Peel lines from alternate sides until they are one pixel wide. The border must be bare."""
    pixels = inked.ravel().view(np.uint8)
    offsets = _DOWN * inked.shape[1] + _ACROSS
    reach, neighbours = offsets.max(), np.zeros_like(pixels)
    for offset, bit in zip(offsets, _BITS, strict=True):
        neighbours[reach:-reach] |= pixels[reach + offset : len(pixels) - reach + offset] * bit

    left, idle_passes = np.flatnonzero(inked), 0
    for removable in cycle(_PASSES):
        goes = removable.take(neighbours.take(left))
        gone, left = left.compress(goes), left.compress(~goes)
        idle_passes = 0 if len(gone) else idle_passes + 1
        if idle_passes == len(_PASSES):
            break
        np.subtract.at(neighbours, (gone - offsets[:, None]).ravel(), _BITS.repeat(len(gone)))
    middle = np.zeros_like(inked, order="C")
    middle.ravel()[left] = True
    return middle
