"""Stratified cross-validation, a fold at a time."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.base import clone

from sketchstudio.analysis.diagnostics import diagnose
from sketchstudio.arrays import Floats, Ints, Labels, Mask
from sketchstudio.errors import StudioError
from sketchstudio.models.base import Classifier
from sketchstudio.models.calibration import probabilities
from sketchstudio.models.pool import VectorPool
from sketchstudio.models.splits import fold_numbers, stratified_sample
from sketchstudio.progress import SILENT, Progress

TOP = 5
TRAINING_SAMPLE = 2_000
"""Training accuracy is measured on at most this many of each fold's training sketches."""


@dataclass(frozen=True)
class FoldReport:
    train_accuracy: float
    test_accuracy: float
    seconds: float
    diagnostics: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Each sketch's guesses by a model that never saw it, for the folds finished so far."""

    categories: Labels
    truth: Ints
    """(n,) indices into `categories`."""
    fold_of: Ints
    guesses: Ints
    """(n, 5) category indices, best first."""
    confidence: Floats
    reports: tuple[FoldReport, ...] = ()

    @property
    def folds(self) -> int:
        return int(self.fold_of.max()) + 1

    @property
    def is_complete(self) -> bool:
        return len(self.reports) == self.folds

    @property
    def tested(self) -> Mask:
        return self.fold_of < len(self.reports)

    @property
    def train_accuracy(self) -> float:
        return float(np.mean([report.train_accuracy for report in self.reports]))

    @property
    def test_accuracy(self) -> float:
        return self.top_accuracy(1)

    @property
    def train_spread(self) -> float:
        return float(np.std([report.train_accuracy for report in self.reports]))

    @property
    def test_spread(self) -> float:
        """The standard deviation over folds."""
        return float(np.std([report.test_accuracy for report in self.reports]))

    @property
    def seconds(self) -> float:
        return sum(report.seconds for report in self.reports)

    def top_accuracy(self, top: int) -> float:
        return float((self.guesses[:, :top] == self.truth[:, None]).any(axis=1)[self.tested].mean())

    def diagnostic(self, name: str) -> Floats | None:
        """The mean over folds of something that only some models report."""
        values = [np.atleast_1d(r.diagnostics[name]) for r in self.reports if name in r.diagnostics]
        shortest = min(map(len, values), default=0)
        return np.mean([value[:shortest] for value in values], axis=0) if values else None

    @cached_property
    def confusion(self) -> Ints:
        """(true category, guessed category) counts."""
        return self.confusion_among(self.tested)

    def confusion_among(self, chosen: Mask) -> Ints:
        size = len(self.categories)
        cells = self.truth[chosen] * size + self.guesses[chosen, 0]
        return np.bincount(cells, minlength=size * size).reshape(size, size)


def learnable(labels: Labels) -> Mask:
    """A category's only sketch cannot be both trained and tested on, so it is left out."""
    _, targets, counts = np.unique(labels, return_inverse=True, return_counts=True)
    if (counts >= 2).sum() < 2:
        raise StudioError("this needs at least two categories with two labelled sketches each")
    return np.asarray(counts[targets] >= 2)


def cross_validate(
    model: Classifier,
    data: VectorPool,
    labels: Labels,
    *,
    folds: int = 10,
    seed: int = 0,
    progress: Progress = SILENT,
) -> Iterator[Evaluation]:
    """Yield the evaluation as it stands after each fold. All sketches must be `learnable`."""
    categories, truth = np.unique(labels, return_inverse=True)
    so_far = Evaluation(
        categories.astype(str),
        truth,
        fold_numbers(truth, folds, seed),
        np.zeros((len(truth), min(TOP, len(categories))), np.intp),
        np.zeros(len(truth), np.float32),
    )
    for fold in range(so_far.folds):
        so_far = _run_fold(clone(model), data, so_far, progress.step(fold, so_far.folds))
        yield so_far


def _run_fold(
    model: Classifier, data: VectorPool, so_far: Evaluation, progress: Progress
) -> Evaluation:
    started, truth = time.perf_counter(), so_far.truth
    in_fold = so_far.fold_of == len(so_far.reports)
    train, test = np.flatnonzero(~in_fold), np.flatnonzero(in_fold)
    model.learn_calibrated(data.take(train), truth[train], progress.part(0, 0.9))
    unseen = data.take(test)
    scores = model.scores(unseen, progress.part(0.9, 0.95))
    guesses, confidence = so_far.guesses.copy(), so_far.confidence.copy()
    guesses[test] = np.argsort(-scores, axis=1, kind="stable")[:, :TOP]
    confidence[test] = probabilities(scores, model.inverse_temperature_).max(axis=1)

    seen = train[stratified_sample(truth[train], TRAINING_SAMPLE)]
    recalled = model.scores(data.take(seen), progress.part(0.95, 1)).argmax(axis=1)
    report = FoldReport(
        float(np.mean(recalled == truth[seen])),
        float(np.mean(guesses[test, 0] == truth[test])),
        time.perf_counter() - started,
        diagnose(model, data.take(train), truth[train], unseen, truth[test], scores),
    )
    return replace(
        so_far, guesses=guesses, confidence=confidence, reports=(*so_far.reports, report)
    )
