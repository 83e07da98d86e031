"""Scores that are a weighted sum of features: a network's last layer, or likeness to words."""

from typing import Self

import numpy as np
from sklearn.linear_model import RidgeClassifier

from sketchstudio.arrays import Floats, Ints, Labels
from sketchstudio.models.base import Classifier
from sketchstudio.models.pool import VectorPool
from sketchstudio.progress import Progress


class LinearScores(Classifier):
    """Fitted by ridge regression, unless it is given its weights."""

    def __init__(self, ridge: float = 0.3) -> None:
        self.ridge = ridge

    @classmethod
    def with_weights(
        cls, categories: Labels, weights: Floats, biases: Floats, inverse_temperature: float = 1.0
    ) -> Self:
        """From (categories, d) weights that were learned elsewhere."""
        model = cls()
        model.classes_, model.weights_, model.biases_ = categories, weights, biases
        model.n_features_in_, model.inverse_temperature_ = weights.shape[1], inverse_temperature
        return model

    def _learn(self, data: VectorPool, targets: Ints, progress: Progress) -> None:
        fitted = RidgeClassifier(self.ridge).fit(data.vectors, targets)
        weights, biases = np.atleast_2d(fitted.coef_), fitted.intercept_
        if len(self.classes_) == 2:
            weights, biases = np.vstack([-weights, weights]), np.hstack([-biases, biases])
        self.weights_, self.biases_ = weights, biases

    def _score(self, batch: VectorPool) -> Floats:
        return np.asarray(batch.vectors @ self.weights_.T + self.biases_)
