"""An SVM at each fork of a tree of confusable categories."""

import numpy as np
from scipy.special import log_expit, softmax

from sketchstudio.arrays import Floats, Ints
from sketchstudio.models.binary_svm import Boundary, solve
from sketchstudio.models.kernel_machine import KernelMachine
from sketchstudio.models.one_vs_all import OneVsAllSVM
from sketchstudio.models.pool import VectorPool
from sketchstudio.models.splits import hold_out
from sketchstudio.models.tree import CategoryTree, balanced_tree, most_confused_tree
from sketchstudio.progress import Progress
from sketchstudio.workers import on_threads

TREES = {"most-confused": most_confused_tree, "balanced": balanced_tree}
ROUTINGS = ("hard", "soft")
_STEEPNESS = 1.5  # gentle, since forks between unlike groups are often wrong with confidence
_NEAR_MISS_INVERSE_TEMPERATURE = 8.0


class HierarchicalSVM(KernelMachine):
    """`hard` routing answers with the first leaf reached. `soft` routing multiplies the chances
    of all the turns on the way to each leaf, so one narrow wrong turn can be outweighed.
    """

    def __init__(
        self,
        kernel: str = "quadratic",
        C: float = 10.0,
        c: float = 0.0,
        gamma: float = 1.0,
        tree: str = "most-confused",
        routing: str = "hard",
        seed: int = 0,
    ) -> None:
        super().__init__(kernel, C, c, gamma)
        self.tree = tree
        self.routing = routing
        self.seed = seed

    @property
    def most_categories(self) -> int:
        return 1_000

    def _learn(self, data: VectorPool, targets: Ints, progress: Progress) -> None:
        tree = TREES[self.tree](self._confusions(data, targets, progress.part(0, 0.5)))
        self.joins_, self.sides_ = tree.joins, tree.sides
        matrix = data.matrix(self._kernel, progress)

        def at_fork(join: int) -> Boundary:
            side = self.sides_[join, targets]
            rows, is_left = data.rows[side != 0], side[side != 0] > 0
            fewer = min((np.flatnonzero(self.sides_[join] == way) for way in (1, -1)), key=len)
            start = data.starts.get(fewer[0]) if len(fewer) == 1 else None  # from `_confusions`
            return solve(matrix, rows, is_left, self.C, progress, start)

        self._keep(data, on_threads(at_fork, range(len(tree.joins)), progress.part(0.5, 1)))

    @property
    def category_tree(self) -> CategoryTree:
        return CategoryTree(self.joins_)

    def _score(self, batch: VectorPool) -> Floats:
        values = self._decide(batch)
        if self.routing == "soft":
            # Measured from a turn made on the margin, so that a deep leaf is at no disadvantage.
            on_margin = log_expit(_STEEPNESS)
            left, right = log_expit(_STEEPNESS * np.array([values, -values])) - on_margin
        else:
            # Only the leaf reached costs nothing; the rest rank by how far the turns went astray.
            left, right = np.minimum(values, 0), np.minimum(-values, 0)
        return np.asarray(left @ (self.sides_ > 0) + right @ (self.sides_ < 0))

    def _confusions(self, data: VectorPool, targets: Ints, progress: Progress) -> Floats:
        """What a one-vs-all SVM mistakes for what, on a hold-out of the training sketches."""
        confusion = np.zeros((len(self.classes_), len(self.classes_)))
        inner, held = hold_out(targets, self.seed, data.groups)
        if len(held):
            svm = OneVsAllSVM(self.kernel, self.C, self.c, self.gamma)
            svm.learn(data.take(inner), targets[inner], progress)
            # Near misses count in part: a hold-out has too few outright mistakes to order a tree.
            scores = svm.scores(data.take(held))
            np.add.at(
                confusion, targets[held], softmax(_NEAR_MISS_INVERSE_TEMPERATURE * scores, axis=1)
            )
        return confusion
