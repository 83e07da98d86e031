"""What the SVMs have in common: a kernel, and many boundaries over one set of support vectors."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

from sketchstudio.arrays import Floats
from sketchstudio.models.base import Classifier
from sketchstudio.models.binary_svm import Boundary
from sketchstudio.models.gram import Gram, Kernel
from sketchstudio.progress import Progress
from sketchstudio.workers import WORKERS, in_order

T = TypeVar("T")
R = TypeVar("R")


class KernelMachine(Classifier):
    def __init__(
        self, kernel: str = "quadratic", C: float = 10.0, c: float = 0.0, gamma: float = 1.0
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.c = c
        self.gamma = gamma

    @property
    def _kernel(self) -> Kernel:
        return Kernel(self.kernel, self.c, self.gamma)

    def _keep(self, data: Gram, boundaries: Sequence[Boundary]) -> None:
        """Store the boundaries as the three arrays of a sparse (boundaries, support) matrix."""
        used, self.columns_ = np.unique(
            np.concatenate([each.support for each in boundaries]), return_inverse=True
        )
        self.support_vectors_ = data.pool[used]
        self.weights_ = np.concatenate([each.weights for each in boundaries], dtype=np.float32)
        self.starts_ = np.cumsum([0, *(len(each.support) for each in boundaries)])
        self.biases_ = np.array([each.bias for each in boundaries], np.float32)

    def _decide(self, vectors: Floats) -> Floats:
        """(n, boundaries) decision values."""
        shape = len(self.biases_), len(self.support_vectors_)
        weights = csr_array((self.weights_, self.columns_, self.starts_), shape)
        return np.asarray((weights @ self._kernel(self.support_vectors_, vectors)).T + self.biases_)


def on_threads(work: Callable[[T], R], items: Sequence[T], progress: Progress) -> list[R]:
    """Threads, not processes: libsvm releases the GIL, and they share the kernel matrix."""
    with ThreadPoolExecutor(WORKERS) as threads:
        results = in_order(threads, work, items, 4 * WORKERS, progress)
        return [result for _, result in zip(progress.track(items), results, strict=True)]
