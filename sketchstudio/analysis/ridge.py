"""Ridge regression that is solved once. Leaving a group out is an exact correction, not a fold."""

from collections.abc import Callable, Iterator

import numpy as np

from sketchstudio.analysis.neighbours import principal_components
from sketchstudio.arrays import Floats, Ints, Rows, numbered, row_batches
from sketchstudio.progress import SILENT, Progress

WIDEST = 2_048


def narrowed(vectors: Rows) -> Rows:
    """Vectors that are too wide to solve for give way to their principal components."""
    return principal_components(vectors, WIDEST) if vectors.shape[1] > WIDEST else vectors


class Ridge:
    """`targets` gives (rows, targets) for some rows, and `weights` add up to 1.

    `penalty` is a share of the vectors' variance.
    """

    def __init__(
        self,
        vectors: Rows,
        targets: Callable[[Ints], Floats],
        weights: Floats,
        penalty: float,
        progress: Progress = SILENT,
    ) -> None:
        self._vectors, self._targets, self.weights = vectors, targets, weights
        width, outputs = vectors.shape[1] + 1, targets(np.arange(1)).shape[1]
        self._products, self._sums = np.zeros((width, width)), np.zeros((width, outputs))
        for batch in progress.track(row_batches(len(weights), max(width, outputs))):
            inputs, weighted, wanted = self._read(np.arange(len(weights))[batch])
            self._products += weighted.T @ inputs
            self._sums += weighted.T @ wanted
        penalised, mean = np.arange(width - 1), self._products[-1, :-1]
        variance = self._products[penalised, penalised].sum() - mean @ mean
        self.penalty = penalty * max(variance, 1e-9)
        self._products[penalised, penalised] += self.penalty
        self._inverse = np.linalg.inv(self._products)
        self._coefficients = self._inverse @ self._sums

    def predict(self, vectors: Rows) -> Floats:
        """(rows, targets) for vectors that it did not learn from."""
        slopes, level = self._coefficients[:-1], self._coefficients[-1]
        batches = row_batches(*vectors.shape)
        return np.concatenate([vectors[rows] @ slopes + level for rows in batches])

    def scores(
        self, groups: Ints, copy_of: Ints, progress: Progress = SILENT, every: int = 1
    ) -> Iterator[tuple[Ints, Floats]]:
        """Rows and their (rows, targets) held-out scores, of one group in `every`."""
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
        """A subclass may correct the scores by the sum of the targets that were left out."""
        return scores

    def _read(self, rows: Ints) -> tuple[Floats, Floats, Floats]:
        """The vectors with a constant, the same times their weights, and the targets."""
        inputs = np.column_stack([self._vectors[rows], np.ones(len(rows))])
        return inputs, inputs * self.weights[rows, None], self._targets(rows)
