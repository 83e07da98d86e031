"""The kernels of the SVMs."""

from dataclasses import dataclass

import numpy as np

from sketchstudio.arrays import Floats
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

    def matrix(self, vectors: Floats, progress: Progress) -> Floats:
        """Between all pairs of the vectors."""
        if len(vectors) > MAX_SKETCHES:
            raise StudioError(f"a kernel model takes at most {MAX_SKETCHES:,} sketches")
        matrix = np.empty((len(vectors), len(vectors)), np.float32)

        def fill(start: int) -> None:
            band = slice(start, start + _BAND)
            matrix[band, start:] = values = self(vectors[band], vectors[start:])
            matrix[start:, band] = values.T

        on_threads(fill, range(0, len(vectors), _BAND), progress.part(0, 0))
        return matrix
