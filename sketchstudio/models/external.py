"""Any scikit-learn classifier, evaluated like one of ours."""

import numpy as np
from sklearn.base import BaseEstimator, clone

from sketchstudio.arrays import Floats, Ints
from sketchstudio.models.base import Classifier
from sketchstudio.models.pool import VectorPool
from sketchstudio.progress import Progress


class ExternalClassifier(Classifier):
    """Any scikit-learn classifier as one of ours. Its guess is what its own `predict` says.

    Vectors are multiplied by `scale`, so that it gets a user's own as they were given.
    """

    def __init__(self, estimator: BaseEstimator, scale: float = 1) -> None:
        self.estimator, self.scale = estimator, scale

    def _learn(self, data: VectorPool, targets: Ints, progress: Progress) -> None:
        progress.check()
        self.fitted_ = clone(self.estimator).fit(data.vectors * self.scale, self.classes_[targets])

    def _score(self, batch: VectorPool) -> Floats:
        vectors, rows = batch.vectors * self.scale, np.arange(len(batch))
        if hasattr(self.fitted_, "predict_proba"):
            scores = np.log(self.fitted_.predict_proba(vectors) + 1e-6)
        elif hasattr(self.fitted_, "decision_function"):
            scores = self.fitted_.decision_function(vectors)
            scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
        else:
            scores = np.zeros((len(rows), len(self.classes_)))
        predicted = np.searchsorted(self.classes_, self.fitted_.predict(vectors))
        scores[rows, predicted] = scores.max(axis=1) + 1e-3
        return np.asarray(scores, np.float32)
