"""Scores that are a weighted sum of features: a network's last layer, or likeness to words."""

from typing import Self

import numpy as np
from scipy.linalg import solve
from sklearn.linear_model import RidgeClassifier

from sketchstudio.arrays import Floats, Ints, Labels
from sketchstudio.models.base import Classifier
from sketchstudio.models.moments import category_means, scatter
from sketchstudio.models.pool import VectorPool
from sketchstudio.progress import Progress


class LinearScores(Classifier):
    """Fitted by ridge regression, unless it is given its weights."""

    most_sketches = None

    def __init__(self, ridge: float = 0.3) -> None:
        self.ridge = ridge

    @classmethod
    def with_weights(
        cls, categories: Labels, weights: Floats, biases: Floats, inverse_temperature: float = 1.0
    ) -> Self:
        """A model of (categories, d) weights that were learned elsewhere."""
        model = cls()
        model.classes_, model.weights_, model.biases_ = categories, weights, biases
        model.n_features_in_, model.inverse_temperature_ = weights.shape[1], inverse_temperature
        return model

    def _learn(self, data: VectorPool, targets: Ints, progress: Progress) -> None:
        if len(data) <= data.dimensions:
            self._learn_from_few(data, targets)
            return
        # The targets are 1 for a sketch's own category and -1 for the others.
        counts, means = np.bincount(targets), category_means(data, targets, progress.part(0, 0.3))
        mean = (counts @ means / len(data)).astype(np.float32)
        products = scatter(data, mean[None], np.zeros_like(targets), progress.part(0.3, 1))
        products[np.diag_indices_from(products)] += self.ridge
        weights = solve(products, 2 * counts * (means - mean).T, assume_a="sym").T
        self.weights_ = weights.astype(np.float32)
        self.biases_ = (2 * counts / len(data) - 1 - weights @ mean).astype(np.float32)

    def _learn_from_few(self, data: VectorPool, targets: Ints) -> None:
        """The same solution by the dual problem, which is then the smaller one."""
        fitted = RidgeClassifier(self.ridge).fit(data.vectors, targets)
        weights, biases = np.atleast_2d(fitted.coef_), fitted.intercept_
        if len(self.classes_) == 2:
            weights, biases = np.vstack([-weights, weights]), np.hstack([-biases, biases])
        self.weights_, self.biases_ = weights, biases

    def _score(self, batch: VectorPool) -> Floats:
        return np.asarray(batch.vectors @ self.weights_.T + self.biases_)
