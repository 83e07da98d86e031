"""Distances between sketches' vectors: who is near, who is alone, and fewer dimensions."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import euclidean_distances

from sketchstudio.arrays import Floats, Ints

_COMPANIONS = 3
_REFERENCE_SIZE = 1_500
_STRAY_DEVIATIONS = 3.0
_STRAY_RATIO = 1.2


def sample(count: int, size: int, seed: int = 0) -> Ints:
    """Sorted indices of `size` things out of `count`, or of all of them."""
    return np.sort(np.random.default_rng(seed).choice(count, min(size, count), replace=False))


def principal_axes(vectors: Floats, dimensions: int) -> tuple[Floats, Floats]:
    """The mean, and (d, at most `dimensions`) axes along which (n, d) vectors vary most."""
    dimensions = min(dimensions, *vectors.shape)
    solver = "full" if len(vectors) <= 300 else "randomized"
    with np.errstate(invalid="ignore", divide="ignore"):  # identical vectors have no variance
        pca = PCA(dimensions, svd_solver=solver, iterated_power=2, random_state=0).fit(vectors)
    return pca.mean_, pca.components_.T


def strayness(vectors: Floats) -> Floats:
    """(n,) zero for a sketch in company, else how many deviations too far off its neighbours are.

    The distance is to the third nearest, so two strays cannot vouch for each other. It must be
    unusual for the whole group and also for those neighbours, so a loose style is not strays.
    """
    if len(vectors) < 2 * _COMPANIONS + 2:
        return np.zeros(len(vectors))
    known = sample(len(vectors), _REFERENCE_SIZE)
    reach = np.empty(len(vectors))
    companions = np.empty((len(vectors), _COMPANIONS), np.intp)
    for start in range(0, len(vectors), 2000):
        rows = np.arange(start, min(start + 2000, len(vectors)))
        distances = euclidean_distances(vectors[rows], vectors[known])
        distances[rows[:, None] == known] = np.inf
        nearest = np.argpartition(distances, _COMPANIONS, axis=1)[:, :_COMPANIONS]
        companions[rows] = known[nearest]
        reach[rows] = np.take_along_axis(distances, nearest, axis=1).max(axis=1)
    usual = np.median(reach)
    deviation = max(1.4826 * np.median(np.abs(reach - usual)), 0.05 * usual, 1e-3)
    scores = (reach - usual) / deviation
    alone = reach > _STRAY_RATIO * reach[companions].mean(axis=1)
    return np.where(alone & (scores > _STRAY_DEVIATIONS), scores, 0)
