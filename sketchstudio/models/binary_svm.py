"""The soft-margin (hinge loss) SVM between two groups, solved on a shared kernel matrix."""

from itertools import count
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from sklearn import config_context
from sklearn.svm import SVC

from sketchstudio.arrays import Floats, Ints, Mask
from sketchstudio.progress import Progress

_TOLERANCE = 1e-3  # libsvm's own
_AT_ONCE = 600  # sketches that are solved in one round
_FEW = 1_000
_ROUGH = 0.1  # the tolerance while many points still violate the margin
_MANY_VIOLATORS = 150
_FIRST_RIVALS = np.linspace(0, 1, 300) ** 3
"""Places in the order of likeness: most are close, and the rest keep the boundary from straying."""
_NEW_RIVALS = 200
_SHRINKING_ROUNDS = 20  # after these the working set only grows, so the loop must end


class Boundary(NamedTuple):
    """The decision value of x is sum(weights * kernel(pool[support], x)) + bias."""

    support: Ints
    weights: Floats
    bias: float


def solve(
    matrix: Floats,
    rows: Ints,
    positive: Mask,
    C: float,
    progress: Progress,
    start: Boundary | None = None,
) -> Boundary:
    """Separate the `positive` ones among these rows of the kernel matrix from the others.

    `start` is the smaller group's boundary among other rows. It only tells which to try first.
    """
    if len(rows) <= _AT_ONCE:
        return _by_libsvm(matrix, rows, positive, C, _TOLERANCE)
    if min(positive.sum(), (~positive).sum()) <= _FEW:
        return _by_working_set(matrix, rows, positive, C, progress, start)
    return _by_pairs(matrix, rows, positive, C, progress)


def libsvm(
    matrix: Floats, rows: Ints, targets: Ints | Mask, C: float, tol: float = _TOLERANCE
) -> SVC:
    with config_context(assume_finite=True, skip_parameter_validation=True):
        block = matrix.take(rows[:, None] * len(matrix) + rows).astype(np.float64)
        return SVC(C=C, kernel="precomputed", tol=tol).fit(block, targets)


def _by_libsvm(matrix: Floats, rows: Ints, positive: Mask, C: float, tolerance: float) -> Boundary:
    svc = libsvm(matrix, rows, positive, C, tolerance)
    return Boundary(rows[svc.support_], svc.dual_coef_[0], svc.intercept_[0])


def _by_working_set(
    matrix: Floats, rows: Ints, positive: Mask, C: float, progress: Progress, start: Boundary | None
) -> Boundary:
    """Solve for the small group and some of its rivals, adding margin violators until none is left.

    Points outside the margin have no weight, so this is the full problem's solution.
    """
    signs = np.where(positive, 1, -1)
    working = (positive if 2 * positive.sum() <= len(rows) else ~positive).copy()
    rivals = np.flatnonzero(~working)
    if start:
        nearest = np.argsort(-_values(matrix, start)[rows[rivals]])[: min(len(start.support), _FEW)]
    else:
        likeness = _weighted_rows(matrix, rows[working], np.ones(working.sum()))[rows]
        nearest = np.argsort(-likeness[rivals])[(_FIRST_RIVALS * (len(rivals) - 1)).astype(int)]
    working[rivals[nearest]] = True
    tolerance = _ROUGH
    for attempt in count():
        progress.check()
        found = _by_libsvm(matrix, rows[working], positive[working], C, tolerance)
        margins = signs * _values(matrix, found)[rows]
        violators = np.count_nonzero(~working & (margins < 1 - _TOLERANCE))
        if not violators and tolerance == _TOLERANCE:
            break
        if violators < _MANY_VIOLATORS:
            tolerance = _TOLERANCE
        # Near misses come too: they are the next round's violators.
        near = np.flatnonzero(~working & (margins < 1.05))
        if attempt < _SHRINKING_ROUNDS:
            working &= margins < 1.1
        most = np.clip(len(found.support), _NEW_RIVALS, _FEW)
        working[near[np.argsort(margins[near])[:most]]] = True
    return found


def _values(matrix: Floats, boundary: Boundary) -> Floats:
    return _weighted_rows(matrix, boundary.support, boundary.weights) + boundary.bias


def _weighted_rows(matrix: Floats, rows: Ints, weights: Floats) -> Floats:
    """A sparse product reads the rows in place."""
    sparse = csr_array((weights.astype(np.float32), rows, [0, len(rows)]), (1, len(matrix)))
    return np.ravel(sparse @ matrix)


def _by_pairs(matrix: Floats, rows: Ints, positive: Mask, C: float, progress: Progress) -> Boundary:
    """Sequential minimal optimisation, reading the matrix in place.

    Between two large groups most points are support vectors; libsvm would need a float64 copy of
    the matrix and could not be cancelled.
    """
    lowest, highest = np.where(positive, 0, -C), np.where(positive, C, 0)
    weights = np.zeros(len(rows))
    error = np.where(positive, 1, -1).astype(np.float32)  # sign less the unbiased decision value
    # Added to the errors to hide the points whose weight cannot move that way.
    full = np.where(positive, 0, -np.inf).astype(np.float32)
    empty = np.where(positive, np.inf, 0).astype(np.float32)
    while True:
        progress.check()
        up, down = (error + full).argmax(), (error + empty).argmin()
        gap = float(error[up] - error[down])
        if gap < _TOLERANCE:
            support = np.flatnonzero(weights)
            return Boundary(rows[support], weights[support], float(error[up] + error[down]) / 2)
        change = (matrix[rows[up]] - matrix[rows[down]]).take(rows)
        curvature = max(float(change[up] - change[down]), 1e-12)
        step = min(gap / curvature, highest[up] - weights[up], weights[down] - lowest[down])
        weights[up] += step
        weights[down] -= step
        error -= np.float32(step) * change
        for moved in (up, down):
            full[moved] = -np.inf if weights[moved] > highest[moved] - 1e-9 else 0
            empty[moved] = np.inf if weights[moved] < lowest[moved] + 1e-9 else 0
