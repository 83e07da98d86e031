"""Training a model and testing it on sketches that it has not seen: by folds, or by one split."""

import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from sklearn.base import clone

from sketchstudio.analysis.diagnostics import diagnose
from sketchstudio.analysis.evaluation import (
    TOP,
    Evaluation,
    FoldReport,
    evaluation_of_probabilities,
    top_guesses,
)
from sketchstudio.analysis.fold_scores import FoldScores
from sketchstudio.arrays import Floats, Ints, Labels, Mask, numbered, row_batches
from sketchstudio.models.base import Classifier
from sketchstudio.models.calibration import probabilities
from sketchstudio.models.pool import VectorPool
from sketchstudio.models.splits import fold_numbers, stratified_sample
from sketchstudio.progress import SILENT, Progress

TRAINING_SAMPLE = 2_000
"""Training accuracy is measured on at most this many of each fold's training sketches."""


def learnable(labels: Labels, groups: Ints) -> Mask:
    """A category that lies within one group cannot be both trained and tested on."""
    names, targets = numbered(labels)
    some_group = np.empty(len(names), groups.dtype)
    some_group[targets] = groups
    return np.asarray(np.bincount(targets, groups != some_group[targets])[targets] > 0)


def cross_validate(
    model: Classifier,
    data: VectorPool,
    labels: Labels,
    *,
    copy_of: Ints,
    folds: int,
    seed: int,
    progress: Progress = SILENT,
) -> Iterator[Evaluation]:
    """Yield the evaluation as it stands after each fold. No fold parts one of the data's groups.

    `copy_of` is equal for copies. One in another group is kept out of training on that fold.
    """
    categories, truth = numbered(labels)
    fold_of = fold_numbers(truth, folds, seed, data.groups)
    scores, reports = FoldScores(data, truth, fold_of), []
    folds = scores.folds
    guesses = np.zeros((len(truth), min(TOP, len(categories))), np.intp)
    best, confidence, of_label = np.zeros((3, len(truth)), np.float32)

    def record(rows: Ints, calibrated: Floats) -> None:
        confidence[rows] = calibrated.max(axis=1)
        of_label[rows] = calibrated[np.arange(len(rows)), truth[rows]]

    started = time.perf_counter()
    for fold, (fitted, train) in enumerate(scores.learned(model, copy_of, progress)):
        step = progress.step(fold, folds)
        test = np.flatnonzero(fold_of == fold)
        if fold == 0:
            provisional = scores.calibration(fold_of == 0)
        for rows, some in scores.of_fold(fold, step.part(0.9, 0.95)):
            guesses[rows], best[rows] = top_guesses(some), some.max(axis=1)
            record(rows, provisional(some))
        training = data.take(train), truth[train]
        report = FoldReport(
            _training_accuracy(fitted, *training, step.part(0.95, 1)),
            float(np.mean(guesses[test, 0] == truth[test])),
            0.0,
            diagnose(fitted, *training, data.take(test), truth[test], best[test]),
        )
        if fold == folds - 1:
            for rows, _, calibrated in scores.calibrated(step.part(1, 1)):
                record(rows, calibrated)
        reports.append(replace(report, seconds=time.perf_counter() - started))
        yield Evaluation(
            categories.astype(str),
            truth,
            fold_of,
            data.groups,
            guesses.copy(),
            confidence.copy(),
            of_label.copy(),
            tuple(reports),
        )
        started = time.perf_counter()


def validate_on_split(
    model: Classifier,
    train: VectorPool,
    train_labels: Labels,
    test: VectorPool,
    test_labels: Labels,
    progress: Progress = SILENT,
) -> Evaluation:
    started = time.perf_counter()
    fitted = clone(model).learn_calibrated(train, train_labels, progress.part(0, 0.8))
    best = np.empty(len(test), np.float32)

    def batches() -> Iterator[tuple[slice, Floats]]:
        width = max(len(fitted.classes_), test.dimensions)
        for rows in progress.part(0.8, 0.95).track(row_batches(len(test), width)):
            scores = fitted.scores(test.take(rows).loaded())
            best[rows] = scores.max(axis=1)
            yield rows, probabilities(scores, fitted.inverse_temperature_)

    result = evaluation_of_probabilities(test_labels, fitted.classes_, batches(), test.groups)
    recalled = _training_accuracy(fitted, train, train_labels, progress.part(0.95, 1))
    diagnostics = diagnose(fitted, train, train_labels, test, test_labels, best)
    report = FoldReport(recalled, result.test_accuracy, time.perf_counter() - started, diagnostics)
    return replace(result, reports=(report,))


def _training_accuracy(
    model: Classifier, train: VectorPool, labels: Labels, progress: Progress
) -> float:
    some = stratified_sample(labels, TRAINING_SAMPLE)
    recalled = model.scores(train.take(some), progress).argmax(axis=1)
    return float(np.mean(model.classes_[recalled] == labels[some]))
