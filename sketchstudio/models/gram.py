"""Kernels, and one kernel matrix that serves every SVM, fold and hold-out of a study."""

from dataclasses import dataclass, field, replace
from uuid import UUID, uuid4

import numpy as np

from sketchstudio.arrays import Floats, Ints
from sketchstudio.errors import StudioError
from sketchstudio.progress import Progress
from sketchstudio.workers import on_threads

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
    pool_id: UUID = field(default_factory=uuid4)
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

    def take(self, indices: Ints | slice) -> "Gram":
        return replace(self, rows=self.rows[indices])

    def matrix(self, kernel: Kernel, progress: Progress) -> Floats:
        """The kernel between all of the pool's vectors. Index it with `rows`."""
        if kernel not in self._latest:
            self._latest.clear()
            self._latest[kernel] = _symmetric(kernel, self.pool, progress)
        return self._latest[kernel]

    def look_up(self, kernel: Kernel, pool_id: UUID | None, others: Ints) -> Floats | None:
        """The kernel between these rows and others of that pool, if it is this one and is known."""
        matrix = self._latest.get(kernel) if pool_id == self.pool_id else None
        return None if matrix is None else matrix[self.rows].take(others, axis=1)


def _symmetric(kernel: Kernel, vectors: Floats, progress: Progress) -> Floats:
    if len(vectors) > MAX_SKETCHES:
        raise StudioError(f"a kernel model takes at most {MAX_SKETCHES:,} sketches")
    matrix = np.empty((len(vectors), len(vectors)), np.float32)

    def fill(start: int) -> None:
        band = slice(start, start + _BAND)
        matrix[band, start:] = values = kernel(vectors[band], vectors[start:])
        matrix[start:, band] = values.T

    on_threads(fill, range(0, len(vectors), _BAND), progress.part(0, 0))
    return matrix
