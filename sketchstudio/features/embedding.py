"""The shipped networks' view of a sketch: their last hidden layer."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from sketchstudio.arrays import Floats, Mask, Pixels
from sketchstudio.features.base import Features, InkFeatures, rounded, unit
from sketchstudio.locations import RESOURCES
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
        return unit(_run(self.network, np.array([small, small[:, ::-1]])).mean(axis=0))


class FastEmbedding(Features):
    """The small network's. Its quantisation ranges are fixed, so it can take batches."""

    def transform(self, X: Sequence[Sketch]) -> Floats:
        starts = range(0, len(X), _FAST_BATCH)
        return np.vstack([self._describe(small_inks(X[i : i + _FAST_BATCH])) for i in starts])

    def transform_covered(self, sketch: Sketch, covers: Sequence[Mask]) -> Floats:
        step = INK_SIZE // SMALL_SIZE
        return self._describe(small_inks([sketch]) * ~np.array(covers)[:, ::step, ::step])

    def _describe(self, inks: Pixels) -> Floats:
        return rounded(unit(_run("fast", inks)))


def network_file(network: str) -> Path:
    return RESOURCES / "models" / f"{network}.onnx"


def _run(network: str, inks: Pixels) -> Floats:
    return np.asarray(_session(network).run(None, {"ink": inks.astype(np.float32)})[0])


@cache
def _session(network: str) -> Any:
    import onnxruntime  # here, as most commands and workers never need it

    onnxruntime.disable_telemetry_events()  # Windows' tracing ignores the package's setting
    options = onnxruntime.SessionOptions()
    # Workers have a core each. Elsewhere a second thread shortens the wait for a guess.
    options.intra_op_num_threads = 1 if os.environ.get("OMP_NUM_THREADS") == "1" else 2
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(network_file(network), options, ["CPUExecutionProvider"])
