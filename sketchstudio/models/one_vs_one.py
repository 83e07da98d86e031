"""An SVM for every pair of categories, and a vote."""

from itertools import combinations, count, pairwise

import numpy as np

from sketchstudio.arrays import Floats, Ints, rows_by_group
from sketchstudio.models.binary_svm import libsvm, solve
from sketchstudio.models.kernel_machine import KernelMachine
from sketchstudio.models.pool import VectorPool
from sketchstudio.progress import Progress
from sketchstudio.workers import on_threads

VOTINGS = ("majority", "confidence")
_BLOCK_SKETCHES = 1_200


class OneVsOneSVM(KernelMachine):
    """`majority` counts each pair won. `confidence` charges each pair its squared hinge loss,
    so that a clear defeat outweighs many narrow ones.
    """

    def __init__(
        self,
        kernel: str = "quadratic",
        C: float = 10.0,
        c: float = 0.0,
        gamma: float = 1.0,
        voting: str = "majority",
    ) -> None:
        super().__init__(kernel, C, c, gamma)
        self.voting = voting

    @property
    def most_categories(self) -> int:
        return 1_000

    def _learn(self, data: VectorPool, targets: Ints, progress: Progress) -> None:
        order = np.argsort(targets, kind="stable")
        data, targets = data.take(order), targets[order]
        counts = np.bincount(targets)
        self._keep_support(data, data.rows)
        self.starts_ = np.cumsum([0, *counts])
        # alphas_[i, k] is sketch i's weight in its category's SVM against category k.
        self.alphas_ = np.zeros((len(targets), len(counts)), np.float32)
        self.biases_ = np.zeros((len(counts), len(counts)), np.float32)
        matrix = data.matrix(self._kernel, progress)

        def solve_block(categories: Ints) -> tuple[Ints, Ints, Floats, Floats]:
            members = np.flatnonzero(np.isin(targets, categories))
            local = np.searchsorted(categories, targets[members])
            return (
                categories,
                members,
                *_solve_pairs(matrix, data.rows[members], local, self.C, progress),
            )

        solved = on_threads(solve_block, _blocks(counts), progress)
        for categories, members, alphas, biases in solved:
            self.alphas_[np.ix_(members, categories)] = alphas
            self.biases_[np.ix_(categories, categories)] = biases

    def pair_values(self, batch: VectorPool) -> Floats:
        """(n, categories, categories) decision values, positive where the first category wins."""
        similarity = self._similarity(batch)
        sums = np.stack(
            [similarity[:, a:b] @ self.alphas_[a:b] for a, b in pairwise(self.starts_)], axis=1
        )
        return np.asarray(sums - sums.transpose(0, 2, 1) + self.biases_)

    def _score(self, batch: VectorPool) -> Floats:
        return self._tally(self.pair_values(batch))

    @property
    def _scored_at_once(self) -> int:
        return max(4_000_000 // len(self.classes_) ** 2, 1)

    def _tally(self, values: Floats) -> Floats:
        if self.voting == "confidence":
            return np.asarray(-np.sqrt(np.square(np.maximum(0.5 - values, 0)).sum(axis=2)))
        tie_break = np.tanh(values.mean(axis=2)) / 3
        return np.asarray((values > 0).sum(axis=2) + tie_break, np.float32)


def _blocks(counts: Ints) -> list[Ints]:
    """Sets of categories, each a pair or small enough for one libsvm call, in which all pairs meet.

    The categories are dealt onto a grid with a prime side, which wraps round. Its straight lines
    are the sets, as exactly one passes through any two cells: few pairs are solved twice.
    """
    least = max(counts.sum() // _BLOCK_SKETCHES, 2)
    side = next(n for n in count(least) if all(n % factor for factor in range(2, n)))
    x, y = np.divmod(np.arange(len(counts)) % side**2, side)
    blocks: set[tuple[int, ...]] = set()
    for lines in [x, *((y - slope * x) % side for slope in range(side))]:
        for line in rows_by_group(lines):
            size = len(line) if counts[line].sum() <= 2 * _BLOCK_SKETCHES else 2
            blocks.update(combinations(line.tolist(), max(size, 2)))
    return [np.array(block) for block in sorted(blocks)]


def _solve_pairs(
    matrix: Floats, rows: Ints, targets: Ints, C: float, progress: Progress
) -> tuple[Floats, Floats]:
    """(rows, categories) alphas and antisymmetric (categories, categories) biases."""
    size = int(targets.max()) + 1
    alphas, biases = np.zeros((len(rows), size)), np.zeros((size, size))
    if size > 2:
        svc = libsvm(matrix, rows, targets, C)
        # libsvm lists each support vector's opponents in order, leaving out its own category.
        slots = np.arange(size - 1)
        opponents = slots + (slots >= targets[svc.support_, None])
        alphas[svc.support_[:, None], opponents] = np.abs(svc.dual_coef_.T)
        biases[np.triu_indices(size, 1)] = svc.intercept_
    else:
        found = solve(matrix, rows, targets == 0, C, progress)
        place = np.zeros(len(matrix), np.intp)
        place[rows] = np.arange(len(rows))
        alphas[place[found.support], np.where(found.weights > 0, 1, 0)] = np.abs(found.weights)
        biases[0, 1] = found.bias
    return alphas, biases - biases.T
