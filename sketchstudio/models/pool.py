"""The vectors of a study, with one kernel matrix that serves every SVM, fold and hold-out."""

from dataclasses import dataclass, field, replace
from typing import Self
from uuid import UUID, uuid4

import numpy as np

from sketchstudio.arrays import Floats, Ints
from sketchstudio.models.kernels import Kernel
from sketchstudio.progress import Progress


@dataclass(frozen=True, eq=False)
class VectorPool:
    """Some rows of a pool of vectors. All subsets share the pool's latest kernel matrix.

    The matrix depends on no label, so sharing it between folds leaks nothing.
    """

    all_vectors: Floats
    all_groups: Ints
    rows: Ints
    pool_id: UUID = field(default_factory=uuid4)
    _latest: dict[Kernel, Floats] = field(default_factory=dict)

    @classmethod
    def of(cls, vectors: Floats, groups: Ints | None = None) -> Self:
        rows = np.arange(len(vectors))
        return cls(np.asarray(vectors, np.float32), rows if groups is None else groups, rows)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def dimensions(self) -> int:
        return int(self.all_vectors.shape[1])

    @property
    def vectors(self) -> Floats:
        return self.all_vectors[self.rows]

    @property
    def groups(self) -> Ints:
        """Equal for rows that no split may part: copies of a drawing, or one person's work."""
        return self.all_groups[self.rows]

    def take(self, indices: Ints | slice) -> Self:
        return replace(self, rows=self.rows[indices])

    def matrix(self, kernel: Kernel, progress: Progress) -> Floats:
        """The kernel between all of the pool's vectors. Index it with `rows`."""
        if kernel not in self._latest:
            self._latest.clear()
            self._latest[kernel] = kernel.matrix(self.all_vectors, progress)
        return self._latest[kernel]

    def look_up(self, kernel: Kernel, pool_id: UUID | None, others: Ints) -> Floats | None:
        """The kernel between these rows and others of that pool, if it is this one and is known."""
        matrix = self._latest.get(kernel) if pool_id == self.pool_id else None
        return None if matrix is None else matrix[self.rows].take(others, axis=1)
