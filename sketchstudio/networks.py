"""Running the shipped neural networks."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sketchstudio.arrays import Floats
from sketchstudio.locations import RESOURCES


def network_file(network: str) -> Path:
    return RESOURCES / "models" / f"{network}.onnx"


def run_network(network: str, **inputs: ArrayLike) -> Floats:
    arrays = {name: np.ascontiguousarray(values, np.float32) for name, values in inputs.items()}
    return np.asarray(_session(network).run(None, arrays)[0])


@cache
def _session(network: str) -> Any:
    import onnxruntime  # here, as most commands and workers never need it

    onnxruntime.disable_telemetry_events()  # Windows' tracing ignores the package's setting
    options = onnxruntime.SessionOptions()
    # Workers have a core each. Elsewhere a second thread shortens the wait for a guess.
    options.intra_op_num_threads = 1 if os.environ.get("OMP_NUM_THREADS") == "1" else 2
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(network_file(network), options, ["CPUExecutionProvider"])
