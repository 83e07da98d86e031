"""A whole collection laid out in two dimensions, with like near like.

t-SNE lays out some landmarks, and every other sketch is placed among those that it is most like.
"""

import numpy as np
from scipy.spatial import KDTree
from sklearn.manifold import TSNE

from sketchstudio.analysis.neighbours import NeighbourIndex
from sketchstudio.arrays import Floats
from sketchstudio.features.base import unit
from sketchstudio.progress import SILENT, Progress

_FEWEST_FOR_TSNE = 10
_CONSULTED = 10
_EXACT_UP_TO = 3_000
_SURROUNDING = 5
_PREFER_NEAR = 6
_REACH = 4
_SPREAD = 0.15


def lay_out(points: Floats) -> Floats:
    """(n, 2) positions about a unit across, by t-SNE, from (n, d) principal components."""
    positions = np.pad(points, ((0, 0), (0, 2)))[:, :2]
    if len(points) >= _FEWEST_FOR_TSNE and np.ptp(points, axis=0).any():
        perplexity = min(20, (len(points) - 1) / 3)
        tsne = TSNE(perplexity=perplexity, max_iter=600, angle=0.8, random_state=0)
        positions = tsne.fit_transform(points)
    return np.asarray(positions / (np.ptp(positions, axis=0).max() or 1), np.float32)


class Landmarks:
    """Points that have their places on a map, among which others can be placed."""

    def __init__(self, points: Floats, positions: Floats, progress: Progress = SILENT) -> None:
        self._points, self._positions = points, positions
        self._index = NeighbourIndex(points, progress, exact_up_to=_EXACT_UP_TO)
        around = KDTree(positions).query(positions, [min(_SURROUNDING + 1, len(positions))])[0]
        self._spacing = np.ravel(around).astype(np.float32) + 1e-6
        self._sideways = np.random.default_rng(0).standard_normal((points.shape[1], 2), np.float32)

    def place(self, points: Floats, progress: Progress = SILENT) -> Floats:
        """(n, 2) where most of each point's nearest landmarks are.

        Their plain mean would often lie in the void between two islands.
        """
        rows, distances = self._index.search(points, _CONSULTED, progress)
        weights = ((distances[:, :1] + 1e-6) / (distances + 1e-6)) ** _PREFER_NEAR
        places, spacing = self._positions[rows], self._spacing[rows]
        x, y = places[..., 0], places[..., 1]
        gaps = np.square(x[:, :, None] - x[:, None]) + np.square(y[:, :, None] - y[:, None])
        company = weights[:, None] / (1 + gaps / np.square(_REACH * np.median(self._spacing))) ** 2
        each, host = np.arange(len(points)), company.sum(axis=2).argmax(axis=1)
        pulls = company[each, host]
        centres = np.einsum("nk,nkj->nj", pulls, places) / pulls.sum(axis=1, keepdims=True)
        # Points that differ from their host in different ways go to different sides of it.
        difference = unit(points - self._points[rows[each, host]])
        return np.asarray(
            centres + _SPREAD * spacing[each, host, None] * difference @ self._sideways
        )
