"""Out-of-fold scores for every category, even when there are too many to hold."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from sklearn.base import clone

from sketchstudio.arrays import Floats, Ints, Mask, row_batches
from sketchstudio.errors import StudioError
from sketchstudio.models.base import Classifier
from sketchstudio.models.calibration import Calibration, fitted_rows
from sketchstudio.models.kernels import MAX_SKETCHES
from sketchstudio.models.pool import VectorPool
from sketchstudio.models.splits import training_rows
from sketchstudio.progress import SILENT, Progress
from sketchstudio.workers import WORKERS, in_order


class FoldScores:
    """A small study keeps its scores. A large one keeps its folds' models and asks them again."""

    def __init__(self, data: VectorPool, truth: Ints, fold_of: Ints) -> None:
        self._data, self._truth, self._fold_of = data.afresh(), truth, fold_of
        self.folds = int(fold_of.max()) + 1
        self._categories = int(truth.max()) + 1
        self._models: dict[int, Classifier] = {}
        self._kept: Floats | None = None
        if len(data) <= MAX_SKETCHES:
            self._kept = np.zeros((len(data), self._categories), np.float32)

    def learned(
        self, model: Classifier, copy_of: Ints, progress: Progress
    ) -> Iterator[tuple[Classifier, Ints]]:
        """Score each fold by a model of the others. Yields that, and the rows that it learned.

        `copy_of` is equal for copies. Those of a fold's sketches are kept out of its training.
        """
        folds = range(self.folds)
        if model.uses_every_core or self._kept is None:
            for fold in folds:
                yield self._learn(
                    model, copy_of, progress.step(fold, self.folds).part(0, 0.9), fold
                )
            return
        learn = partial(self._learn, model, copy_of, Progress(stop=progress.stop))
        with ThreadPoolExecutor(WORKERS) as threads:
            yield from progress.stream(
                in_order(threads, learn, folds, WORKERS, progress), self.folds
            )

    def _learn(
        self, model: Classifier, copy_of: Ints, progress: Progress, fold: int
    ) -> tuple[Classifier, Ints]:
        train = training_rows(self._fold_of == fold, copy_of)
        if len(np.unique(self._truth[train])) < 2:
            raise StudioError("a fold has only one category left to train on: use more folds")
        fitted: Classifier = clone(model)
        fitted.learn(self._data.take(train), self._truth[train], progress.part(0, 0.9))
        if self._kept is None:
            self._models[fold] = fitted
        else:
            rows = np.flatnonzero(self._fold_of == fold)
            self._kept[rows] = self._scored_by(fitted, rows, progress.part(0.9, 1))
        return fitted, train

    def of_fold(self, fold: int, progress: Progress) -> Iterator[tuple[Ints, Floats]]:
        """Rows and their (rows, categories) scores, in batches."""
        rows = np.flatnonzero(self._fold_of == fold)
        width = max(self._categories, self._data.dimensions)
        for some in progress.track(row_batches(len(rows), width)):
            yield rows[some], self._at(rows[some])

    def calibrated(self, progress: Progress) -> Iterator[tuple[Ints, Floats, Floats]]:
        """All rows, their scores, and probabilities that were calibrated on the other folds."""
        for fold in range(self.folds):
            calibration = self.calibration(self._fold_of != fold)
            for rows, scores in self.of_fold(fold, progress.step(fold, self.folds)):
                yield rows, scores, calibration(scores)

    def calibration(self, chosen: Mask) -> Calibration:
        rows = np.flatnonzero(chosen)
        rows = rows[fitted_rows(len(rows), self._categories)]
        return Calibration.fitted(self._at(rows), self._truth[rows])

    def _at(self, rows: Ints) -> Floats:
        if self._kept is not None:
            return self._kept[rows]
        scores = np.empty((len(rows), self._categories), np.float32)
        for fold in np.unique(self._fold_of[rows]).tolist():
            own = self._fold_of[rows] == fold
            scores[own] = self._scored_by(self._models[fold], rows[own], SILENT)
        return scores

    def _scored_by(self, model: Classifier, rows: Ints, progress: Progress) -> Floats:
        """Categories that the model never met come below all the others."""
        scores = model.scores(self._data.take(rows).loaded(), progress)
        if len(model.classes_) == self._categories:
            return scores
        wide = np.repeat(scores.min(axis=1, keepdims=True) - 1, self._categories, axis=1)
        wide[:, model.classes_] = scores
        return wide
