"""Means and scatter, summed batch by batch: all that a linear model needs of its sketches."""

import numpy as np
from scipy.sparse import csr_array

from sketchstudio.arrays import Floats, Ints
from sketchstudio.models.pool import VectorPool
from sketchstudio.progress import Progress


def category_means(data: VectorPool, targets: Ints, progress: Progress) -> Floats:
    """(categories, d)"""
    counts = np.bincount(targets)
    sums = np.zeros((len(counts), data.dimensions))
    for rows, vectors in data.batches(progress):
        members = np.ones(len(vectors), np.float32), (targets[rows], np.arange(len(vectors)))
        sums += csr_array(members, (len(counts), len(vectors))) @ vectors
    return (sums / counts[:, None]).astype(np.float32)


def scatter(
    data: VectorPool,
    centres: Floats,
    targets: Ints,
    progress: Progress,
    basis: Floats | None = None,
) -> Floats:
    """(d, d) the sum of the outer products of each vector less `centres[target]`, on a `basis`."""
    size = data.dimensions if basis is None else basis.shape[1]
    total = np.zeros((size, size))
    for rows, vectors in data.batches(progress):
        residuals = vectors - centres[targets[rows]]
        if basis is not None:
            residuals = residuals @ basis
        total += residuals.T @ residuals
    return total
