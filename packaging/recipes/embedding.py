"""Rebuild the large network. Needs the `training` extra, and about an hour of two cores.

Stopped, it resumes from the checkpoint: python packaging/recipes/embedding.py CHECKPOINT
Then run recognisers.py, and raise the versions of the feature sets that use this network.
"""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from convnext import Embedder
from embedding_batches import Lessons
from embedding_training import fine_tune
from onnxruntime.quantization import QuantType, quantize_dynamic
from public_data import calibration_entries, last_layer_file, teaches_embedding, training_entries

from sketchstudio.features.embedding import INPUT_SIZE, NETWORK_FILE
from sketchstudio.sketch import Entry
from sketchstudio.sketch.ink import ink, shrink


def main(checkpoint: Path) -> None:
    pictures, doodles = training_entries()
    kept_back = [entry for entry in calibration_entries() if not entry.sketch.has_strokes]
    lessons = Lessons(pictures, list(filter(teaches_embedding, doodles)))
    embedder, head = fine_tune(lessons, kept_back, checkpoint)
    export(embedder)
    save_last_layer(embedder, head, kept_back[:32])


def export(embedder: Embedder) -> None:
    """With 8-bit weights in the matrix products, which hold nine tenths of them."""
    with tempfile.TemporaryDirectory() as folder:
        exact = Path(folder) / "float.onnx"
        example = (torch.zeros(2, INPUT_SIZE, INPUT_SIZE),)
        torch.onnx.export(embedder.eval(), example, exact, input_names=["ink"], dynamo=False)
        quantize_dynamic(
            exact,
            NETWORK_FILE,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,  # or sums overflow on processors without VNNI
            weight_type=QuantType.QInt8,
        )


@torch.no_grad()
def save_last_layer(embedder: Embedder, head: torch.nn.Linear, typical: Sequence[Entry]) -> None:
    inks = np.stack([shrink(ink(entry.sketch), INPUT_SIZE) for entry in typical])
    # The embedding is scaled to length 1, so the weights take over its usual length.
    length = embedder(torch.from_numpy(inks).float()).norm(dim=1).mean()
    layer = torch.column_stack([head.weight * length, head.bias])
    np.save(last_layer_file("embedding"), layer.half().numpy())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
