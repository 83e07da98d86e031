"""Telling when two sketches are one drawing. Features only propose a pair; the inks decide."""

import numpy as np
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from sketchstudio.analysis.neighbours import NeighbourIndex
from sketchstudio.arrays import Floats, Ints, Labels, Pixels, numbered
from sketchstudio.features.base import unit
from sketchstudio.progress import Progress
from sketchstudio.sketch.ink import shrink

SAME_INK = 0.93
"""The `ink_likeness` from which the audit reports a duplicate."""
NEAR_INK = 0.9
"""The `rough_likeness` from which two sketches share a fold."""
_CANDIDATE_DISTANCE = 0.4
_PLAIN_SHAPE_SHARE = 1 / 3
_PLAIN_SHAPE_FEWEST = 5


def close_pairs(points: Floats, progress: Progress) -> Ints:
    """(pairs, 2) later and earlier rows of centred points, closest first.

    There is one for each sketch whose nearest earlier one is much nearer than is usual.
    """
    index = NeighbourIndex(points, progress.part(0, 0.2))
    nearest, distance = map(np.ravel, index.nearest_earlier(progress.part(0.2, 1)))
    # Between two sketches taken at random.
    apart = np.sqrt(2 * np.einsum("ij,ij->i", points, points).mean())
    later = np.flatnonzero(distance <= _CANDIDATE_DISTANCE * apart + 1e-4)
    later = later[np.argsort(distance[later], kind="stable")]
    return np.column_stack([later, nearest[later]])


def ink_likeness(first: Pixels, second: Pixels) -> float:
    """The cosine between two inks, blurred just enough to forgive a pixel's shift."""
    return float(np.vdot(_blurred(first, 128, 0.7), _blurred(second, 128, 0.7)))


def rough_likeness(first: Pixels, second: Pixels) -> float:
    """How alike two inks are, forgiving jitter, a slight turn and a mirror image.

    Augmented data sets have such copies.
    """
    a, b = _blurred(first, 64, 0.8), _blurred(second, 64, 0.8)
    return float(max(np.vdot(a, b), np.vdot(a, b[:, ::-1])))


def linked(count: int, pairs: Ints) -> Ints:
    """(count,) group numbers, equal for rows that a chain of (pairs, 2) joins."""
    links = coo_array((np.ones(len(pairs), bool), tuple(pairs.T)), (count, count))
    return np.asarray(connected_components(links, directed=False)[1], np.intp)


def merged(first: Ints, second: Ints) -> Ints:
    """The finest groups that part no group of either numbering."""
    rows, pairs = np.arange(len(first)), []
    for groups in (first, second):
        _, firsts, group_of = np.unique(groups, return_index=True, return_inverse=True)
        pairs.append(np.column_stack([rows, firsts[group_of]]))
    return linked(len(rows), np.vstack(pairs))


def without_plain_shapes(pairs: Ints, labels: Labels) -> Ints:
    """Drops the pairs of any chain that holds much of a category: everybody's circle is alike."""
    chains = linked(len(labels), pairs)
    names, targets = numbered(labels)
    cells, sizes = np.unique(chains * len(names) + targets, return_counts=True)
    chain, category = np.divmod(cells, len(names))
    share = sizes / np.bincount(targets)[category]
    large = (sizes >= _PLAIN_SHAPE_FEWEST) & (share > _PLAIN_SHAPE_SHARE)
    return np.asarray(pairs[~np.isin(chains[pairs[:, 0]], chain[large])])


def _blurred(ink: Pixels, size: int, sigma: float) -> Floats:
    blurred = ndimage.gaussian_filter(shrink(ink, size).astype(float), sigma)
    return unit(blurred.ravel()).reshape(size, size)
