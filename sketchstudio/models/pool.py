"""The vectors of a study, with one kernel matrix that serves every SVM, fold and hold-out."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Self
from uuid import UUID, uuid4

import numpy as np

from sketchstudio.arrays import Floats, Ints, Rows, row_batches
from sketchstudio.models.binary_svm import Boundary
from sketchstudio.models.kernels import Kernel
from sketchstudio.progress import Progress

_WIDEST = 1_000  # long vectors still come thousands at a time, or summing products would be slow


@dataclass(frozen=True, eq=False)
class VectorPool:
    """Some rows of a pool of vectors. All subsets share the pool's latest kernel matrix.

    The matrix depends on no label, so sharing it between folds leaks nothing. A pool
    may be on disk, and then only models that read it in `batches` can learn from it.
    """

    all_vectors: Rows
    all_groups: Ints
    rows: Ints
    pool_id: UUID = field(default_factory=uuid4)
    starts: dict[object, Boundary] = field(default_factory=dict)
    """Each label's latest boundary against the rest: a warm start, which halves the next solve."""
    _latest: dict[Kernel, Floats] = field(default_factory=dict)

    @classmethod
    def of(cls, vectors: Rows, groups: Ints | None = None) -> Self:
        rows = np.arange(len(vectors))
        if isinstance(vectors, np.ndarray):
            vectors = np.asarray(vectors, np.float32)
        return cls(vectors, rows if groups is None else groups, rows)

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

    def afresh(self) -> Self:
        """With no warm starts, so that not even rounding depends on which model ran before."""
        return replace(self, starts={})

    def batches(self, progress: Progress) -> Iterator[tuple[slice, Floats]]:
        """Places among these rows, and their vectors."""
        for places in progress.track(row_batches(len(self), min(self.dimensions, _WIDEST))):
            yield places, self.all_vectors[self.rows[places]]

    def loaded(self) -> Self:
        """The same rows, in memory."""
        if isinstance(self.all_vectors, np.ndarray):
            return self
        return self.of(self.vectors, self.groups)

    def matrix(self, kernel: Kernel, progress: Progress) -> Floats:
        """The kernel between all of the pool's vectors. Index it with `rows`."""
        if kernel not in self._latest:
            self._latest.clear()
            self._latest[kernel] = kernel.matrix(self.all_vectors[:], progress)
        return self._latest[kernel]

    def look_up(self, kernel: Kernel, pool_id: UUID | None, others: Ints) -> Floats | None:
        """The kernel between these rows and others of that pool, if it is this one and is known."""
        matrix = self._latest.get(kernel) if pool_id == self.pool_id else None
        return None if matrix is None else matrix[self.rows].take(others, axis=1)
