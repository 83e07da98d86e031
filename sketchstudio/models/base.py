"""What every model can do."""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from sketchstudio.arrays import Floats, Ints, Labels
from sketchstudio.errors import StudioError
from sketchstudio.models.gram import Gram
from sketchstudio.progress import SILENT, Progress


class Classifier(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """A scikit-learn classifier that reports progress and can share a kernel matrix.

    Learned state is arrays, numbers and lists of arrays, so that a model file needs no pickle.
    """

    classes_: Labels

    def fit(self, X: Floats | Gram, y: Labels, progress: Progress = SILENT) -> Self:
        """Learn from (n, d) vectors, or from a `Gram` of them that other fits share."""
        self.classes_, targets = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise StudioError("training needs sketches in at least two categories")
        self._learn(Gram.of(X), targets, progress)
        return self

    def scores(self, X: Floats | Gram, progress: Progress = SILENT) -> Floats:
        """(n, categories) higher for likelier categories, on the model's own scale."""
        data, size = Gram.of(X), self._scored_at_once
        starts = progress.track(range(0, len(data), size))
        return np.concatenate([self._score(data.take(slice(i, i + size))) for i in starts])

    def decision_function(self, X: Floats) -> Floats:
        scores = self.scores(X)
        return scores if len(self.classes_) > 2 else (scores[:, 1] - scores[:, 0]) / 2

    def predict(self, X: Floats | Gram) -> Labels:
        return np.asarray(self.classes_[self.scores(X).argmax(axis=1)])

    def chosen_parameters(self) -> dict[str, object]:
        """Settings that repeat what a fit searched for, without searching again."""
        return {}

    @property
    def _scored_at_once(self) -> int:
        return 256

    @abstractmethod
    def _learn(self, data: Gram, targets: Ints, progress: Progress) -> None:
        """`targets` index `classes_`."""

    @abstractmethod
    def _score(self, batch: Gram) -> Floats: ...
