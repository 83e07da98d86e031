"""Nearest neighbours, the nearer with the greater say."""

import numpy as np

from sketchstudio.arrays import Floats, Ints
from sketchstudio.models.base import Classifier
from sketchstudio.models.pool import VectorPool
from sketchstudio.progress import Progress


class NearestNeighbours(Classifier):
    """Each of the `k` nearest training sketches votes with weight 1 / distance."""

    def __init__(self, k: int = 8) -> None:
        self.k = k

    def _learn(self, data: VectorPool, targets: Ints, progress: Progress) -> None:
        self.vectors_ = data.vectors
        self.squared_lengths_ = np.square(self.vectors_).sum(axis=1)
        self.targets_ = targets

    def _score(self, batch: VectorPool) -> Floats:
        votes = self.votes_by_k(batch.vectors, self.k)[-1]
        no_vote = 0.2 / len(self.classes_)
        return np.asarray(np.log(votes / votes.sum(axis=1, keepdims=True) + no_vote))

    def votes_by_k(self, vectors: Floats, most: int) -> Floats:
        """(most, n, categories) the tallies after one neighbour, after two, and so on."""
        most = min(most, len(self.targets_))
        squared = self.squared_lengths_ - 2 * vectors @ self.vectors_.T
        rows = np.arange(len(vectors))[:, None]
        nearest = np.argpartition(squared, most - 1, axis=1)[:, :most]
        nearest = nearest[rows, np.argsort(squared[rows, nearest], axis=1)]
        squared = squared[rows, nearest] + np.square(vectors).sum(axis=1, keepdims=True)
        votes = np.zeros((most, len(vectors), len(self.classes_)), np.float32)
        votes[np.arange(most), rows, self.targets_[nearest]] = np.maximum(squared, 1e-8) ** -0.5
        return np.cumsum(votes, axis=0)
