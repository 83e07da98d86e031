"""Cosines between sketches and the means of others. The vectors all have length 1.

A *stratum* is the sketches that may be compared, such as those of one label.
"""

import numpy as np

from sketchstudio.analysis.grouping import combined, one_hot
from sketchstudio.arrays import Floats, Ints, Mask, row_batches


def to_others(vectors: Floats, is_reference: Mask, strata: Ints, units: Ints) -> Floats:
    """Each row's cosine with the mean of its stratum's references by other units, or NaN."""
    cells = combined(strata, units)
    counted = np.column_stack([vectors[is_reference], np.ones(is_reference.sum(), np.float32)])
    every, own = (_sums(counted, each[is_reference], each.max() + 1) for each in (strata, cells))
    found = np.empty(len(vectors))
    for rows in row_batches(*vectors.shape):
        found[rows] = _cosines(vectors[rows], every[strata[rows]] - own[cells[rows]])
    return found


def to_previous(vectors: Floats, strata: Ints, steps: Ints) -> Floats:
    """Each row's cosine with the mean of those at its stratum's last earlier step, or NaN."""
    cells = combined(strata, steps)
    stratum_of = np.empty(cells.max() + 1, np.intp)
    stratum_of[cells] = strata
    sums = _sums(np.column_stack([vectors, np.ones(len(cells), np.float32)]), cells)
    found = np.empty(len(vectors))
    for rows in row_batches(*vectors.shape):
        found[rows] = _cosines(vectors[rows], sums[cells[rows] - 1])
    return np.where((cells > 0) & (stratum_of[cells - 1] == strata), found, np.nan)


def between(vectors: Floats, groups: Ints, strata: Ints, units: Ints) -> tuple[Floats, Ints]:
    """(groups, groups): the mean cosine of pairs by two units in a stratum, and their number."""
    totals, pairs = (
        _products(each, groups, strata) - _products(each, groups, combined(strata, units))
        for each in (vectors, np.ones((len(groups), 1)))
    )
    means = np.divide(totals, pairs, out=np.full_like(totals, np.nan), where=pairs > 0)
    return means, (pairs - np.diag(pairs.diagonal() / 2)).astype(np.int64)


def _sums(vectors: Floats, codes: Ints, size: int = 0) -> Floats:
    return np.asarray(one_hot(codes, size).T @ vectors)


def _cosines(vectors: Floats, counted_sums: Floats) -> Floats:
    """The last column tells how many vectors each sum is of."""
    sums, counts = counted_sums[:, :-1], counted_sums[:, -1]
    cosines = np.einsum("ij,ij->i", vectors, sums) / np.linalg.norm(sums, axis=1).clip(1e-12)
    return np.where(counts > 0, cosines.clip(-1, 1), np.nan)


def _products(vectors: Floats, groups: Ints, keys: Ints) -> Floats:
    """(groups, groups): the summed dot products of all ordered pairs of rows that share a key."""
    cells, size = combined(keys, groups), groups.max() + 1
    sums, firsts = _sums(vectors, cells), np.unique(cells, return_index=True)[1]
    key_of, group_of, found = keys[firsts], groups[firsts], np.empty((size, size))
    for group in range(size):
        partner = np.full(keys.max() + 1, -1)
        partner[key_of[group_of == group]] = np.flatnonzero(group_of == group)
        paired = np.flatnonzero(partner[key_of] >= 0)
        dots = np.einsum("ij,ij->i", sums[paired], sums[partner[key_of[paired]]])
        found[group] = np.bincount(group_of[paired], dots, size)
    return found
