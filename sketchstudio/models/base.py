"""What every model can do."""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from sketchstudio.arrays import Floats, Ints, Labels, numbered
from sketchstudio.models.calibration import best_inverse_temperature, fitted_rows, probabilities
from sketchstudio.models.kernels import MAX_SKETCHES
from sketchstudio.models.pool import VectorPool
from sketchstudio.models.splits import hold_out
from sketchstudio.progress import SILENT, Progress

MAX_CATEGORIES = 5_000


class Classifier(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """A scikit-learn classifier that reports progress and can share a kernel matrix.

    Learned state is arrays, numbers and lists of arrays, so that a model file needs no pickle.
    """

    most_sketches: int | None = MAX_SKETCHES
    """The most that it learns from, as its cost is quadratic. None if it reads them in batches."""
    uses_every_core = False
    """Whether it learns on several threads by itself."""
    classes_: Labels
    n_features_in_: int
    inverse_temperature_: float
    """The factor on scores that calibrates their softmax."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        vectors, labels = validate_data(self, X, y, dtype=np.float32)
        check_classification_targets(labels)
        return self.learn_calibrated(VectorPool.of(vectors), labels)

    def decision_function(self, X: ArrayLike) -> Floats:
        scores = self.scores(X)
        return scores if len(self.classes_) > 2 else (scores[:, 1] - scores[:, 0]) / 2

    def predict(self, X: ArrayLike | VectorPool) -> Labels:
        best = self.scores(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: ArrayLike) -> Floats:
        return probabilities(self.scores(X), self.inverse_temperature_)

    def learn(self, data: VectorPool, labels: Labels, progress: Progress = SILENT) -> Self:
        """Fit the scores alone, which is enough for everything but `predict_proba`."""
        self.classes_, targets = numbered(labels)
        if len(self.classes_) < 2:
            raise ValueError("one class cannot be told from anything: training needs two")
        self.n_features_in_ = data.dimensions
        self._learn(data, targets, progress)
        return self

    def learn_calibrated(
        self, data: VectorPool, labels: Labels, progress: Progress = SILENT
    ) -> Self:
        """Fit the scores on all the data, and their temperature on an inner hold-out."""
        data = data.afresh()
        inner, held = hold_out(labels, groups=data.groups)
        self.learn(data, labels, progress.part(0, 0.55))
        if not len(held):
            self.inverse_temperature_ = 1 / (float(self.scores(data).std(axis=1).mean()) or 1)
            return self
        held = np.sort(held[fitted_rows(len(held), len(self.classes_))])
        trial = clone(self).set_params(**self.chosen_parameters())
        trial.learn(data.take(inner), labels[inner], progress.part(0.55, 1))
        self.inverse_temperature_ = best_inverse_temperature(
            trial.scores(data.take(held)), np.searchsorted(trial.classes_, labels[held])
        )
        return self

    def scores(self, X: ArrayLike | VectorPool, progress: Progress = SILENT) -> Floats:
        """(n, categories) higher for likelier categories, on the model's own scale."""
        check_is_fitted(self)
        if not isinstance(X, VectorPool):
            X = VectorPool.of(validate_data(self, X, dtype=np.float32, reset=False))
        size = self._scored_at_once
        starts = progress.track(range(0, len(X), size))
        return np.concatenate([self._score(X.take(slice(i, i + size))) for i in starts])

    def chosen_parameters(self) -> dict[str, object]:
        """Settings that repeat what a fit searched for, without searching again."""
        return {}

    @property
    def most_categories(self) -> int:
        return MAX_CATEGORIES

    @property
    def _scored_at_once(self) -> int:
        return 256

    @abstractmethod
    def _learn(self, data: VectorPool, targets: Ints, progress: Progress) -> None:
        """`targets` index `classes_`."""

    @abstractmethod
    def _score(self, batch: VectorPool) -> Floats: ...
