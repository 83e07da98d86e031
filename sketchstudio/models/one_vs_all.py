"""The paper's best model: an SVM for each category against all the others."""

from dataclasses import replace
from itertools import product

import numpy as np

from sketchstudio.arrays import Floats, Ints
from sketchstudio.models.binary_svm import Boundary, solve
from sketchstudio.models.kernel_machine import KernelMachine
from sketchstudio.models.kernels import Kernel
from sketchstudio.models.pool import VectorPool
from sketchstudio.models.splits import hold_out
from sketchstudio.progress import Progress
from sketchstudio.workers import on_threads

SEARCHED_C = (1.0, 3.0, 10.0, 30.0)
SEARCHED_OFFSETS = (0.0, 0.3, 1.0)


class OneVsAllSVM(KernelMachine):
    """Scores are the SVMs' decision values: all below zero means every category rejects a sketch.

    `negatives` is the share of other categories' sketches that each SVM sees. With `search`,
    C and c are chosen on an inner hold-out and end up in `C_` and `c_`.
    """

    def __init__(
        self,
        kernel: str = "quadratic",
        C: float = 10.0,
        c: float = 0.0,
        gamma: float = 1.0,
        negatives: float = 1.0,
        search: bool = False,
        seed: int = 0,
    ) -> None:
        super().__init__(kernel, C, c, gamma)
        self.negatives = negatives
        self.search = search
        self.seed = seed

    @property
    def most_categories(self) -> int:
        return 2_000

    @property
    def _kernel(self) -> Kernel:
        return replace(super()._kernel, c=self.c_)

    def _learn(self, data: VectorPool, targets: Ints, progress: Progress) -> None:
        self.C_, self.c_ = self.C, self.c
        if self.search:
            self.C_, self.c_ = self._best_parameters(data, targets, progress.part(0, 0.9))
            progress = progress.part(0.9, 1)
        matrix = data.matrix(self._kernel, progress)

        def against_the_rest(category: int) -> Boundary:
            own = targets == category
            draws = np.random.default_rng([self.seed, category]).random(len(own))
            seen = own | (draws <= max(self.negatives, draws[~own].min()))
            start = data.starts.get(label := self.classes_[category])
            data.starts[label] = solve(matrix, data.rows[seen], own[seen], self.C_, progress, start)
            return data.starts[label]

        self._keep(data, on_threads(against_the_rest, range(len(self.classes_)), progress))

    def chosen_parameters(self) -> dict[str, object]:
        return {"C": self.C_, "c": self.c_, "search": False}

    def _score(self, batch: VectorPool) -> Floats:
        return self._decide(batch)

    def _best_parameters(
        self, data: VectorPool, targets: Ints, progress: Progress
    ) -> tuple[float, float]:
        inner, held = hold_out(targets, self.seed, data.groups)
        if not len(held):
            return self.C, self.c
        offsets = SEARCHED_OFFSETS if self.kernel == "quadratic" else (self.c,)
        grid = [(C, c) for c, C in product(offsets, SEARCHED_C)]  # one kernel matrix per c
        accuracies = []
        for step, (C, c) in enumerate(grid):
            trial = OneVsAllSVM(self.kernel, C, c, self.gamma, self.negatives, seed=self.seed)
            trial.learn(data.take(inner), targets[inner], progress.step(step, len(grid)))
            accuracies.append(np.mean(trial.predict(data.take(held)) == targets[held]))
        return grid[int(np.argmax(accuracies))]
