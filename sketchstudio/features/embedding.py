"""The shipped networks' view of a sketch: their last hidden layer."""

from collections.abc import Sequence

import numpy as np

from sketchstudio.arrays import Floats, Mask, Pixels
from sketchstudio.features.base import Features, InkFeatures, rounded, unit
from sketchstudio.networks import run_network
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import INK_SIZE, shrink
from sketchstudio.sketch.small_ink import SMALL_SIZE, small_inks

INPUT_SIZE = 160
_FAST_BATCH = 16  # larger ones no longer fit the processor's cache


class NetworkEmbedding(InkFeatures):
    """A large network's, averaged over the ink and its mirror image."""

    def __init__(self, network: str) -> None:
        self.network = network

    def describe(self, ink: Pixels) -> Floats:
        # One sketch a run: quantisation ranges span a batch, so company would change the answer.
        small = shrink(ink, INPUT_SIZE)
        return unit(run_network(self.network, ink=[small, small[:, ::-1]]).mean(axis=0))


class FastEmbedding(Features):
    """The small network's. Its quantisation ranges are fixed, so it can take batches."""

    def transform(self, X: Sequence[Sketch]) -> Floats:
        starts = range(0, len(X), _FAST_BATCH)
        return np.vstack([self._describe(small_inks(X[i : i + _FAST_BATCH])) for i in starts])

    def transform_covered(self, sketch: Sketch, covers: Sequence[Mask]) -> Floats:
        step = INK_SIZE // SMALL_SIZE
        return self._describe(small_inks([sketch]) * ~np.array(covers)[:, ::step, ::step])

    def _describe(self, inks: Pixels) -> Floats:
        return rounded(unit(run_network("fast", ink=inks)))
