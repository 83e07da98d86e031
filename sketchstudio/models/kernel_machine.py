"""What the SVMs have in common: a kernel, and many boundaries over one set of support vectors."""

from collections.abc import Sequence
from uuid import UUID

import numpy as np
from scipy.sparse import csr_array
from sklearn.utils import Tags

from sketchstudio.arrays import Floats, Ints
from sketchstudio.models.base import Classifier
from sketchstudio.models.binary_svm import Boundary
from sketchstudio.models.kernels import Kernel
from sketchstudio.models.pool import VectorPool


class KernelMachine(Classifier):
    uses_every_core = True
    _support_in: tuple[UUID | None, Ints] = None, np.empty(0, np.intp)

    def __init__(
        self, kernel: str = "quadratic", C: float = 10.0, c: float = 0.0, gamma: float = 1.0
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.c = c
        self.gamma = gamma

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # (x·y)² cannot tell x from -x, which matters for centred data but not for our features.
        tags.classifier_tags.poor_score = self.kernel == "quadratic" and self.c == 0
        return tags

    @property
    def _kernel(self) -> Kernel:
        return Kernel(self.kernel, self.c, self.gamma)

    def _keep(self, data: VectorPool, boundaries: Sequence[Boundary]) -> None:
        """Store the boundaries as the three arrays of a sparse (boundaries, support) matrix."""
        used, self.columns_ = np.unique(
            np.concatenate([each.support for each in boundaries]), return_inverse=True
        )
        self._keep_support(data, used)
        self.weights_ = np.concatenate([each.weights for each in boundaries], dtype=np.float32)
        self.starts_ = np.cumsum([0, *(len(each.support) for each in boundaries)])
        self.biases_ = np.array([each.bias for each in boundaries], np.float32)

    def _keep_support(self, data: VectorPool, rows: Ints) -> None:
        self.support_vectors_ = data.all_vectors[rows]
        self._support_in = data.pool_id, rows

    def _similarity(self, batch: VectorPool) -> Floats:
        """(n, support vectors) kernel values, which in cross-validation are already known."""
        known = batch.look_up(self._kernel, *self._support_in)
        return self._kernel(batch.vectors, self.support_vectors_) if known is None else known

    def boundary_weights(self) -> csr_array:
        """(boundaries, support vectors)"""
        shape = len(self.biases_), len(self.support_vectors_)
        return csr_array((self.weights_, self.columns_, self.starts_), shape)

    def _decide(self, batch: VectorPool) -> Floats:
        """(n, boundaries) decision values."""
        return np.asarray((self.boundary_weights() @ self._similarity(batch).T).T + self.biases_)
