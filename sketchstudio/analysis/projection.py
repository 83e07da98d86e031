"""A whole collection laid out in two dimensions, with like near like.

t-SNE lays out some landmarks, and every other sketch is placed among those that it is most like.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from sketchstudio.analysis.neighbours import NeighbourIndex, Neighbours
from sketchstudio.arrays import Floats
from sketchstudio.features.base import unit
from sketchstudio.progress import SILENT, Progress
from sketchstudio.workers import WORKERS, in_own_process

_FEWEST_FOR_TSNE = 10
_MANY = 4_000
_CONSULTED = 6
_SURROUNDING = 5
_PREFER_NEAR = 12
_REACH = 3
_SPREAD = 0.15


class _Schedule(NamedTuple):
    perplexity: float
    exaggerated_steps: int
    steps: int
    repulsion: str


_FOR_FEW = _Schedule(20, 250, 350, "bh")
# Among many points the closest few neighbours say enough, and the layout settles early.
_FOR_MANY = _Schedule(5, 100, 150, "fft")


def lay_out(points: Floats, progress: Progress = SILENT) -> Floats:
    """(n, 2) positions about a unit across, by t-SNE, from (n, d) principal components."""
    positions = np.pad(points[:, :2], ((0, 0), (0, 2)))[:, :2]
    if len(points) >= _FEWEST_FOR_TSNE and np.ptp(points, axis=0).any():
        schedule = _FOR_MANY if len(points) > _MANY else _FOR_FEW
        index = NeighbourIndex(points, progress.part(0, 0.2))
        neighbours = index.among_themselves(int(3 * schedule.perplexity), progress.part(0.2, 1))
        progress.report(None, "Laying out the map")
        positions = in_own_process(_tsne, (positions, neighbours, schedule), progress)
    return np.asarray(positions / (np.ptp(positions, axis=0).max() or 1), np.float32)


def _tsne(work: tuple[Floats, Neighbours, _Schedule]) -> Floats:
    from openTSNE import TSNEEmbedding, affinity, initialization, nearest_neighbors

    start, (rows, distances), schedule = work
    known = nearest_neighbors.PrecomputedNeighbors(rows, distances.astype(np.float64))
    perplexity = min(schedule.perplexity, rows.shape[1] / 3)
    embedding = TSNEEmbedding(
        initialization.jitter(initialization.rescale(start.astype(np.float64)), random_state=0),
        affinity.PerplexityBasedNN(perplexity=perplexity, knn_index=known),
        negative_gradient_method=schedule.repulsion,
        n_jobs=WORKERS if len(start) > _MANY else 1,
    )
    embedding.optimize(schedule.exaggerated_steps, exaggeration=12, momentum=0.8, inplace=True)
    embedding.optimize(schedule.steps, momentum=0.8, inplace=True)
    return np.array(embedding)


class Landmarks:
    """Points that have their places on a map, among which others can be placed."""

    def __init__(self, points: Floats, positions: Floats, progress: Progress = SILENT) -> None:
        self._points, self._positions = points, positions
        self._index = NeighbourIndex(points, progress)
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
