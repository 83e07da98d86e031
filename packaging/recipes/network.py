"""Rebuild the shipped network. Needs the `training` extra, and about an hour of two cores.

Stopped, it resumes from the checkpoint: python packaging/recipes/network.py CHECKPOINT
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from convnext import Embedder
from network_lessons import Lessons, unfinished
from network_training import fine_tune
from onnxruntime.quantization import QuantType, quantize_dynamic
from public_data import calibrates_network, doodle_role, doodles, in_test_tenth, tu_berlin

from sketchstudio.features.embedding import INPUT_SIZE, NETWORK_FILE, NetworkEmbedding
from sketchstudio.models.calibration import best_inverse_temperature
from sketchstudio.models.linear import LinearScores
from sketchstudio.models.model_file import save_model
from sketchstudio.models.recogniser import Recogniser
from sketchstudio.sketch import Entry
from sketchstudio.sketch.ink import ink, shrink
from sketchstudio.tasks.library import shipped_path


def main(checkpoint: Path) -> None:
    sketches, quick = [entry for entry in tu_berlin() if not in_test_tenth(entry)], doodles()
    kept_back = [entry for entry in sketches if calibrates_network(entry)]
    lessons = Lessons(
        [entry for entry in sketches if not calibrates_network(entry)],
        [entry for entry in quick if doodle_role(entry) == "training"],
    )
    embedder, head = fine_tune(lessons, kept_back, checkpoint)
    export(embedder)
    spare = [entry for entry in quick if doodle_role(entry) == "calibration"][::15]
    ship(embedder, head, lessons.categories, kept_back, spare)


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


def ship(
    embedder: Embedder,
    head: torch.nn.Linear,
    categories: list[str],
    sketches: list[Entry],
    quick: list[Entry],
) -> None:
    """Calibrate the last layer on sketches and doodles that training never saw, and save it."""
    with torch.no_grad():
        inks = np.stack([shrink(ink(entry.sketch), INPUT_SIZE) for entry in sketches[:32]])
        # The embedding is scaled to length 1, so the weights take over its usual length.
        length = embedder(torch.from_numpy(inks).float()).norm(dim=1).mean()
        weights, biases = (head.weight * length).numpy(), head.bias.detach().numpy()
    classifier = LinearScores.with_weights(np.array(categories), weights, biases)
    drawings = [entry.sketch for entry in sketches]
    drawings += [unfinished(e.sketch, 0.5) if i % 2 else e.sketch for i, e in enumerate(quick)]
    targets = np.searchsorted(categories, [str(entry.label) for entry in [*sketches, *quick]])
    classifier.inverse_temperature_ = best_inverse_temperature(
        classifier.scores(NetworkEmbedding().transform(drawings)), targets
    )
    about = "A ConvNeXt network for the 250 TU-Berlin categories, also taught Quick, Draw! doodles."
    shipped = Recogniser("Network", "embedding", classifier, about, ("tu-berlin", "quickdraw"))
    save_model(shipped, shipped_path("network"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
