"""The shipped network's view of a sketch: its last hidden layer."""

from functools import cache
from typing import Any

import numpy as np

from sketchstudio.arrays import Floats, Pixels
from sketchstudio.features.base import InkFeatures, unit
from sketchstudio.locations import RESOURCES
from sketchstudio.sketch.ink import shrink

NETWORK_FILE = RESOURCES / "models" / "embedding.onnx"
INPUT_SIZE = 160


class NetworkEmbedding(InkFeatures):
    """Averaged over the ink and its mirror image."""

    def describe(self, ink: Pixels) -> Floats:
        # One sketch a run: quantisation ranges span a batch, so company would change the answer.
        small = shrink(ink, INPUT_SIZE)
        both = np.array([small, small[:, ::-1]], np.float32)
        return unit(_network().run(None, {"ink": both})[0].mean(axis=0))


@cache
def _network() -> Any:
    import onnxruntime  # here, as most commands and workers never need it

    onnxruntime.disable_telemetry_events()  # Windows' tracing ignores the package's setting
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # callers spread sketches over the cores
    return onnxruntime.InferenceSession(NETWORK_FILE, options, ["CPUExecutionProvider"])
