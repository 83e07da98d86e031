"""Rebuild the `fast` network. Needs the `training` extra, DejaVu Sans, and half an hour of a core.

Stopped, it resumes from the checkpoint: python packaging/recipes/fast.py CHECKPOINT
Then run recognisers.py, and raise the versions of the feature sets that use this network.

The shipped weights saw as many drawings, but the first eighth with AdamW, and their learning rate
fell unevenly. A rebuild will be like them, not equal to them.
"""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from fast_training import Network, train
from onnxruntime.quantization import QuantType, quantize_static
from public_data import NOTHING, calibration_entries, last_layer_file, training_entries
from unknown_marks import unknown_mark

from sketchstudio.arrays import Floats, Ints, Pixels
from sketchstudio.features.embedding import FAST_FILE
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import centreline
from sketchstudio.sketch.small_ink import SMALL_SIZE, small_inks
from sketchstudio.workers import batched

BATCH = 256
_MARKS, _MARKS_AN_EPOCH = range(1_000, 20_000), 8_000
_UNFINISHED_SHARE = 0.1


def main(checkpoint: Path) -> None:
    pictures, doodles = training_entries()
    labels = [str(entry.label) for entry in [*pictures, *doodles]] + [NOTHING] * len(_MARKS)
    categories, targets = np.unique(labels, return_inverse=True)
    drawings: list[Sketch | Floats] = [centreline(entry.sketch) for entry in pictures]
    drawings += [entry.sketch for entry in doodles]
    drawings += map(unknown_mark, _MARKS)
    network = train(_batches(drawings, targets, len(pictures)), len(categories) - 1, checkpoint)
    export(network, [entry.sketch for entry in calibration_entries()[::4]])


def _batches(
    drawings: Sequence[Sketch | Floats], targets: Ints, pictures: int
) -> Iterator[tuple[Pixels, Ints]]:
    """Each epoch has every drawing, half of TU-Berlin's again, and some of the unknown marks."""
    rng, known = np.random.default_rng(0), len(drawings) - len(_MARKS)
    while True:
        again = rng.choice(pictures, pictures // 2, replace=False)
        marks = known + rng.choice(len(_MARKS), _MARKS_AN_EPOCH, replace=False)
        order = rng.permutation(np.concatenate([np.arange(known), again, marks]))
        for rows in order[: len(order) // BATCH * BATCH].reshape(-1, BATCH):
            yield small_inks([_varied(drawings[row], rng) for row in rows]), targets[rows]


def _varied(drawing: Sketch | Floats, rng: np.random.Generator) -> Sketch:
    """Turned, stretched and perhaps mirrored or unfinished. Loose points become dots."""
    turn = rng.normal(0, 0.07) * np.array([[0, 1], [-1, 0]])
    matrix = np.eye(2) + turn + rng.normal(0, [[0.08, 0.04], [0.04, 0.08]])
    matrix[:, 0] *= rng.choice([-1, 1])
    if not isinstance(drawing, Sketch):
        return Sketch(drawing @ matrix, np.arange(1, len(drawing) + 1))
    ends = drawing.ends
    if rng.random() < _UNFINISHED_SHARE:
        ends = ends[: max(round(len(ends) * rng.uniform(0.3, 0.8)), 1)]
    return Sketch(drawing.points[: ends[-1]] @ matrix, ends)


def export(network: Network, typical: Sequence[Sketch]) -> None:
    """All in 8 bits, with ranges fixed by the typical sketches."""
    with tempfile.TemporaryDirectory() as folder:
        exact = Path(folder) / "float.onnx"
        torch.onnx.export(
            network.embedder.eval(),
            (torch.zeros(2, SMALL_SIZE, SMALL_SIZE),),
            exact,
            input_names=["ink"],
            dynamic_axes={"ink": {0: "batch"}},
            dynamo=False,
        )
        quantize_static(
            exact,
            FAST_FILE,
            _Inks(typical),
            per_channel=True,
            reduce_range=True,  # or sums overflow on processors without VNNI
            activation_type=QuantType.QUInt8,
            weight_type=QuantType.QInt8,
        )
    layer = torch.column_stack([network.head.weight * network.scale, network.head.bias])
    np.save(last_layer_file("fast"), layer.detach().half().numpy())


class _Inks:
    """What the quantiser reads its examples from."""

    def __init__(self, sketches: Sequence[Sketch]) -> None:
        self._batches = map(small_inks, batched(sketches, 64))

    def get_next(self) -> dict[str, Floats] | None:
        inks = next(self._batches, None)
        return None if inks is None else {"ink": inks.astype(np.float32)}


if __name__ == "__main__":
    main(Path(sys.argv[1]))
