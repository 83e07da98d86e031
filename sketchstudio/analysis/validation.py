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
    evaluation_of_guesses,
    read_probabilities,
    top_guesses,
)
from sketchstudio.arrays import Floats, Ints, Labels, Mask
from sketchstudio.errors import StudioError
from sketchstudio.models.base import Classifier
from sketchstudio.models.calibration import Calibration, probabilities
from sketchstudio.models.pool import VectorPool
from sketchstudio.models.splits import fold_numbers, stratified_sample, training_rows
from sketchstudio.progress import SILENT, Progress

TRAINING_SAMPLE = 2_000
"""Training accuracy is measured on at most this many of each fold's training sketches."""


def learnable(labels: Labels, groups: Ints) -> Mask:
    """A category that lies within one group cannot be both trained and tested on."""
    targets = np.unique(labels, return_inverse=True)[1]
    pairs = np.unique(np.column_stack([targets, groups]), axis=0)
    return np.asarray(np.bincount(pairs[:, 0])[targets] >= 2)


def cross_validate(
    model: Classifier,
    data: VectorPool,
    labels: Labels,
    *,
    copy_of: Ints | None = None,
    folds: int = 10,
    seed: int = 0,
    progress: Progress = SILENT,
) -> Iterator[Evaluation]:
    """Yield the evaluation as it stands after each fold. No fold parts one of the data's groups.

    `copy_of` is equal for copies. One in another group is kept out of training on that fold.
    """
    copy_of = data.groups if copy_of is None else copy_of
    categories, truth = np.unique(labels, return_inverse=True)
    fold_of = fold_numbers(truth, folds, seed, data.groups)
    folds = int(fold_of.max()) + 1
    scores = np.zeros((len(truth), len(categories)), np.float32)
    guesses = np.zeros((len(truth), min(TOP, len(categories))), np.intp)
    calibrated, reports = np.zeros_like(scores), []
    for fold in range(folds):
        started, step = time.perf_counter(), progress.step(fold, folds)
        train, test = training_rows(fold_of == fold, copy_of), np.flatnonzero(fold_of == fold)
        fitted = learn_fold(model, data.take(train), truth[train], step.part(0, 0.9))
        own_scores = fitted.scores(data.take(test), step.part(0.9, 0.95))
        scores[test] = widened(own_scores, fitted.classes_, len(categories))
        guesses[test] = top_guesses(scores[test])
        report = _report(
            fitted, data.take(train), truth[train], data.take(test), truth[test], own_scores, step
        )
        if fold == 0:
            provisional = Calibration.fitted(scores[test], truth[test])
        calibrated[test] = provisional(scores[test])
        if fold == folds - 1:
            calibrated = calibrate_folds(scores, truth, fold_of, step.part(1, 1))
        reports.append(replace(report, seconds=time.perf_counter() - started))
        yield Evaluation(
            categories.astype(str),
            truth,
            fold_of,
            data.groups,
            guesses.copy(),
            calibrated.max(axis=1),
            calibrated[np.arange(len(truth)), truth],
            tuple(reports),
        )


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
    scores = fitted.scores(test, progress.part(0.8, 0.95))
    _, confidence, of_label = read_probabilities(
        fitted.classes_, probabilities(scores, fitted.inverse_temperature_), test_labels
    )
    guessed = fitted.classes_[top_guesses(scores)]
    result = evaluation_of_guesses(test_labels, guessed, test.groups, confidence, of_label)
    report = _report(fitted, train, train_labels, test, test_labels, scores, progress)
    return replace(result, reports=(replace(report, seconds=time.perf_counter() - started),))


def learn_fold(model: Classifier, data: VectorPool, truth: Ints, progress: Progress) -> Classifier:
    if len(np.unique(truth)) < 2:
        raise StudioError("a fold has only one category left to train on: use more folds")
    fitted: Classifier = clone(model)
    return fitted.learn(data, truth, progress)


def widened(scores: Floats, learned: Ints, categories: int) -> Floats:
    """(n, categories) with those that the model never met below all the others."""
    wide = np.repeat(scores.min(axis=1, keepdims=True) - 1, categories, axis=1)
    wide[:, learned] = scores
    return wide


def calibrate_folds(scores: Floats, truth: Ints, fold_of: Ints, progress: Progress) -> Floats:
    """Probabilities from out-of-fold scores, each fold's calibrated on the other folds'."""
    calibrated = np.empty_like(scores)
    for fold in progress.track(np.unique(fold_of)):
        own = fold_of == fold
        calibrated[own] = Calibration.fitted(scores[~own], truth[~own])(scores[own])
    return calibrated


def _report(
    model: Classifier,
    train: VectorPool,
    train_labels: Labels,
    test: VectorPool,
    test_labels: Labels,
    scores: Floats,
    progress: Progress,
) -> FoldReport:
    some = stratified_sample(train_labels, TRAINING_SAMPLE)
    recalled = model.scores(train.take(some), progress.part(0.95, 1)).argmax(axis=1)
    return FoldReport(
        float(np.mean(model.classes_[recalled] == train_labels[some])),
        float(np.mean(model.classes_[scores.argmax(axis=1)] == test_labels)),
        0.0,
        diagnose(model, train, train_labels, test, test_labels, scores),
    )
