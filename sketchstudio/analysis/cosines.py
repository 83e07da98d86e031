"""The cosines between one vector and a million others, in a quarter of their memory."""

import numpy as np

from sketchstudio.arrays import Floats, Rows, row_batches
from sketchstudio.progress import SILENT, Progress
from sketchstudio.workers import WORKERS, on_threads

_LARGEST = 127
_NUMBERS_IN_CACHE = 200_000


class QuantisedVectors:
    """A byte for each number, and a scale for each vector. Cosines are within about 0.002."""

    def __init__(self, vectors: Rows, progress: Progress = SILENT) -> None:
        self._codes = np.empty(vectors.shape, np.int8)
        self._scales = np.empty(len(vectors), np.float32)

        def fill(rows: slice) -> None:
            batch = vectors[rows]
            steps = np.abs(batch).max(axis=1) / _LARGEST + 1e-30
            self._codes[rows] = np.rint(batch / steps[:, None])
            self._scales[rows] = steps / (np.sqrt(np.einsum("ij,ij->i", batch, batch)) + 1e-12)

        on_threads(fill, row_batches(*self._codes.shape), progress)

    def cosines(self, direction: Floats) -> Floats:
        """(n,) with a vector of length 1."""
        products, direction = np.empty(len(self._codes), np.float32), direction.astype(np.float32)
        size = _NUMBERS_IN_CACHE // len(direction) + 1

        def fill(worker: int) -> None:
            for start in range(worker * size, len(products), WORKERS * size):
                rows = slice(start, start + size)
                products[rows] = self._codes[rows].astype(np.float32) @ direction

        on_threads(fill, range(WORKERS), SILENT)
        return products * self._scales
