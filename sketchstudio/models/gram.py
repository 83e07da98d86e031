"""Kernels, and one kernel matrix that serves every SVM, fold and hold-out of a study."""

from dataclasses import dataclass, field

import numpy as np

from sketchstudio.arrays import Floats, Ints
from sketchstudio.errors import StudioError
from sketchstudio.progress import Progress

KERNELS = ("quadratic", "linear", "rbf")
MAX_SKETCHES = 24_000
"""The most a kernel matrix holds (2.3 GB). Larger collections are sampled before they get here."""
_BAND = 512


@dataclass(frozen=True)
class Kernel:
    """(x·y + c)², x·y or exp(-gamma |x - y|²)."""

    name: str = "quadratic"
    c: float = 0.0
    gamma: float = 1.0

    def __call__(self, first: Floats, second: Floats) -> Floats:
        values: Floats = first @ second.T
        if self.name == "quadratic":
            values += self.c
            values *= values
        elif self.name == "rbf":
            values *= 2
            values -= np.einsum("ij,ij->i", first, first)[:, None]
            values -= np.einsum("ij,ij->i", second, second)
            np.exp(self.gamma * values, out=values)
        elif self.name != "linear":
            raise StudioError(f"no kernel is called {self.name}: choose from {', '.join(KERNELS)}")
        return values


@dataclass(frozen=True, eq=False)
class Gram:
    """Some rows of a pool of vectors. All subsets share the pool's latest kernel matrix.

    The matrix depends on no label, so sharing it between folds leaks nothing.
    """

    pool: Floats
    rows: Ints
    _latest: dict[Kernel, Floats] = field(default_factory=dict)

    @classmethod
    def of(cls, vectors: "Floats | Gram") -> "Gram":
        if isinstance(vectors, Gram):
            return vectors
        return cls(np.asarray(vectors, np.float32), np.arange(len(vectors)))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def vectors(self) -> Floats:
        return self.pool[self.rows]

    def take(self, indices: Ints) -> "Gram":
        return Gram(self.pool, self.rows[indices], self._latest)

    def matrix(self, kernel: Kernel, progress: Progress) -> Floats:
        """The kernel between all of the pool's vectors. Index it with `rows`."""
        if kernel not in self._latest:
            self._latest.clear()
            self._latest[kernel] = _symmetric(kernel, self.pool, progress)
        return self._latest[kernel]


def _symmetric(kernel: Kernel, vectors: Floats, progress: Progress) -> Floats:
    if len(vectors) > MAX_SKETCHES:
        raise StudioError(f"a kernel model takes at most {MAX_SKETCHES:,} sketches")
    matrix = np.empty((len(vectors), len(vectors)), np.float32)
    for start in range(0, len(vectors), _BAND):
        progress.check()
        band = slice(start, start + _BAND)
        matrix[band, start:] = values = kernel(vectors[band], vectors[start:])
        matrix[start:, band] = values.T
    return matrix
