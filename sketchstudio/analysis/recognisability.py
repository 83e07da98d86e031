"""Each sketch's probability of its label, from a ridge regression that left its group out.

The regression is solved once. Leaving a group out is an exact correction, so there are no folds.
"""

from collections.abc import Iterator

import numpy as np

from sketchstudio.arrays import Floats, Ints, Mask, Rows, numbered, row_batches
from sketchstudio.models.calibration import best_inverse_temperature, probabilities
from sketchstudio.progress import SILENT, Progress

FEWEST_BY_OTHERS = 4
PENALTY = 0.01
"""As a share of the vectors' variance. It gave the best held-out likelihood on real studies."""
_SCORES_CALIBRATED = 2_000_000


def is_large_enough(labels: Ints, groups: Ints) -> Mask:
    """Whether a sketch's category keeps enough examples, whichever group is left out."""
    (categories, _), sizes = np.unique([labels, groups], axis=1, return_counts=True)
    largest = np.zeros(labels.max() + 1, np.int64)
    np.maximum.at(largest, categories, sizes)
    return np.asarray((np.bincount(labels) - largest >= FEWEST_BY_OTHERS)[labels])


def label_probabilities(
    vectors: Rows, labels: Ints, groups: Ints, copy_of: Ints, progress: Progress = SILENT
) -> Floats:
    """Every category weighs the same. A sketch's copies are left out with its group."""
    ridge = LeaveOut(vectors, labels, progress.part(0, 0.3))
    every = 1 + len(labels) * len(ridge.sizes) // _SCORES_CALIBRATED
    some = list(ridge.scores(groups, copy_of, progress.part(0.3, 0.6), every))
    rows, scores = (np.concatenate(parts) for parts in zip(*some, strict=True))
    sharpness = best_inverse_temperature(scores, labels[rows], ridge.weights[rows])
    found = np.empty(len(labels), np.float32)
    for rows, scores in (
        some if every == 1 else ridge.scores(groups, copy_of, progress.part(0.6, 1))
    ):
        found[rows] = probabilities(scores, sharpness)[np.arange(len(rows)), labels[rows]]
    return found


class LeaveOut:
    """A weighted ridge regression onto 1 for a sketch's category and 0 for the others."""

    def __init__(self, vectors: Rows, labels: Ints, progress: Progress = SILENT) -> None:
        self._vectors, self._labels, self.sizes = vectors, labels, np.bincount(labels)
        self.weights = 1 / (self.sizes[labels] * len(self.sizes))
        width = vectors.shape[1] + 1
        self._products, self._sums = np.zeros((width, width)), np.zeros((width, len(self.sizes)))
        for batch in progress.track(row_batches(len(labels), max(self._sums.shape))):
            inputs, weighted, targets = self._read(np.arange(len(labels))[batch])
            self._products += weighted.T @ inputs
            self._sums += weighted.T @ targets
        penalised, mean = np.arange(width - 1), self._products[-1, :-1]
        variance = self._products[penalised, penalised].sum() - mean @ mean
        self.penalty = PENALTY * max(variance, 1e-9)
        self._products[penalised, penalised] += self.penalty
        self._inverse = np.linalg.inv(self._products)
        self._coefficients = self._inverse @ self._sums

    def scores(
        self, groups: Ints, copy_of: Ints, progress: Progress = SILENT, every: int = 1
    ) -> Iterator[tuple[Ints, Floats]]:
        """Rows and their (rows, categories) held-out scores, of one group in `every`."""
        groups, copy_of = numbered(groups)[1], numbered(copy_of)[1]
        has_copy = np.bincount(copy_of)[copy_of] > 1
        is_alone = (np.bincount(groups)[groups] == 1) & ~has_copy
        alone, copied = np.flatnonzero(is_alone)[::every], np.flatnonzero(has_copy)
        for batch in progress.part(0, 0.3).track(row_batches(len(alone), max(self._sums.shape))):
            yield alone[batch], self._each_left_out(alone[batch])
        rest = np.flatnonzero(~is_alone)
        rest = rest[np.argsort(groups[rest], kind="stable")]
        members = np.split(rest, np.flatnonzero(np.diff(groups[rest])) + 1) if len(rest) else []
        for rows in progress.part(0.3, 1).track(members[::every]):
            copies = copied[np.isin(copy_of[copied], copy_of[rows])]
            yield rows, self._all_left_out(np.r_[rows, np.setdiff1d(copies, rows)])[: len(rows)]

    def _each_left_out(self, rows: Ints) -> Floats:
        inputs, weighted, targets = self._read(rows)
        leverage = (inputs @ self._inverse * weighted).sum(axis=1, keepdims=True)
        scores = targets - (targets - inputs @ self._coefficients) / (1 - leverage)
        return self._reweighted(scores, targets)

    def _all_left_out(self, rows: Ints) -> Floats:
        inputs, weighted, targets = self._read(rows)
        if len(rows) < len(self._inverse):  # the same answer by the smaller of two systems
            kept = np.eye(len(rows)) - inputs @ self._inverse @ weighted.T
            scores = targets - np.linalg.solve(kept, targets - inputs @ self._coefficients)
        else:
            products, sums = self._products - weighted.T @ inputs, self._sums - weighted.T @ targets
            scores = inputs @ np.linalg.solve(products, sums)
        return self._reweighted(scores, targets.sum(axis=0))

    def _reweighted(self, scores: Floats, left_out: Floats) -> Floats:
        """Give back the weight that a category lost, or small ones would always score low."""
        return np.asarray(scores * self.sizes / np.maximum(self.sizes - left_out, 1))

    def _read(self, rows: Ints) -> tuple[Floats, Floats, Floats]:
        """The vectors with a constant, the same times their weights, and the targets."""
        inputs = np.column_stack([self._vectors[rows], np.ones(len(rows))])
        targets = self._labels[rows, None] == np.arange(len(self.sizes))
        return inputs, inputs * self.weights[rows, None], targets.astype(float)
