"""A model's guesses about labelled sketches, and the figures that sum them up."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from sketchstudio.analysis.significance import share_interval
from sketchstudio.arrays import Floats, Ints, Labels, Mask, take_highest

TOP = 5
_CONFIDENCE_BINS = 15


@dataclass(frozen=True)
class FoldReport:
    train_accuracy: float | None
    test_accuracy: float
    seconds: float
    diagnostics: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The guesses of the folds finished so far.

    A fixed split, or a model trained elsewhere, has one fold.
    """

    categories: Labels
    """Those that are true of some sketch or are some sketch's first guess."""
    truth: Ints
    """(n,) indices into `categories`."""
    fold_of: Ints
    groups: Ints
    """Equal for sketches that are not independent: copies, or one participant's."""
    guesses: Ints
    """(n, up to 5) category indices, best first; -1 for another category."""
    confidence: Floats
    """The probability of the first guess; NaN where unknown."""
    true_probability: Floats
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
    def right(self) -> Mask:
        return np.asarray(self.guesses[:, 0] == self.truth)

    @property
    def train_accuracy(self) -> float | None:
        """The mean over folds, or None for a model that was trained elsewhere."""
        shares = [each.train_accuracy for each in self.reports if each.train_accuracy is not None]
        return float(np.mean(shares)) if shares else None

    @property
    def test_accuracy(self) -> float:
        return float(self.right[self.tested].mean())

    @property
    def test_spread(self) -> float:
        """The standard deviation over folds."""
        return float(np.std([report.test_accuracy for report in self.reports]))

    @property
    def baseline_accuracy(self) -> float:
        """The accuracy of always guessing the commonest label."""
        return float(np.bincount(self.truth[self.tested]).max() / self.tested.sum())

    @cached_property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of the test accuracy."""
        return share_interval(self.right[self.tested], self.groups[self.tested])

    @property
    def macro_f1(self) -> float:
        """The mean F1 of the true categories: a rare one counts as much as a common one."""
        guessed, true = self.confusion.sum(axis=0), self.confusion.sum(axis=1)
        return float(np.mean(2 * np.diag(self.confusion)[true > 0] / (guessed + true)[true > 0]))

    @property
    def calibration_error(self) -> float | None:
        """The mean gap between confidence and accuracy, over 15 equal bins of confidence."""
        confidence = self.confidence[self.tested]
        if np.isnan(confidence).any():
            return None
        bins = np.minimum(confidence * _CONFIDENCE_BINS, _CONFIDENCE_BINS - 1).astype(int)
        gaps = np.bincount(bins, confidence - self.right[self.tested])
        return float(np.abs(gaps).sum() / len(bins))

    @property
    def seconds(self) -> float:
        return sum(report.seconds for report in self.reports)

    def top_accuracy(self, top: int) -> float | None:
        """The share whose label is among the first guesses. None with only one guess per sketch."""
        if top > 1 and self.guesses.shape[1] == 1:
            return None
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


def top_guesses(scores: Floats) -> Ints:
    """(n, up to 5) the columns of each row's highest scores, best first."""
    return take_highest(scores.copy(), min(TOP, scores.shape[1]))[0]


def evaluation_of_guesses(labels: Labels, guessed: Labels, groups: Ints) -> Evaluation:
    """Score guessed names, which need not be among the labels."""
    names, columns = np.unique(guessed, return_inverse=True)
    unknown = np.full(len(labels), np.nan, np.float32)
    return _evaluation(labels, names, columns[:, None], groups, unknown, unknown)


def evaluation_of_probabilities(
    labels: Labels, names: Labels, batches: Iterable[tuple[slice, Floats]], groups: Ints
) -> Evaluation:
    """Score batches of places among the labels, with their (places, names) probabilities."""
    order = np.argsort(names)
    own = order[np.searchsorted(names, labels, sorter=order).clip(max=len(names) - 1)]
    is_known = names[own] == labels
    columns = np.empty((len(labels), min(TOP, len(names))), np.intp)
    confidence, of_label = np.empty((2, len(labels)), np.float32)
    for rows, probabilities in batches:
        columns[rows], confidence[rows] = top_guesses(probabilities), probabilities.max(axis=1)
        of_label[rows] = probabilities[np.arange(len(probabilities)), own[rows]]
    return _evaluation(labels, names, columns, groups, confidence, np.where(is_known, of_label, 0))


def _evaluation(
    labels: Labels,
    names: Labels,
    columns: Ints,
    groups: Ints,
    confidence: Floats,
    true_probability: Floats,
) -> Evaluation:
    """`columns` index `names`."""
    categories = np.union1d(np.unique(labels), names[np.unique(columns[:, 0])])
    numbers = np.where(np.isin(names, categories), np.searchsorted(categories, names), -1)
    truth, guesses = np.searchsorted(categories, labels), numbers[columns]
    report = FoldReport(None, float(np.mean(guesses[:, 0] == truth)), 0.0)
    fold_of = np.zeros(len(labels), np.intp)
    return Evaluation(
        categories, truth, fold_of, groups, guesses, confidence, true_probability, (report,)
    )
