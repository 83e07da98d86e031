"""From trained networks to the files that ship: 8-bit ONNX, and a calibrated last layer."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from network_training import Network
from onnxruntime.quantization import QuantType, quantize_dynamic, quantize_static
from public_data import first_half, tu_berlin_names
from scipy.optimize import brentq
from scipy.special import logit

from sketchstudio.arrays import Floats, Ints, Labels
from sketchstudio.features.catalogue import PUBLIC_DATA, feature_set
from sketchstudio.features.embedding import INPUT_SIZE
from sketchstudio.models.calibration import probabilities
from sketchstudio.models.linear import LinearScores
from sketchstudio.models.model_file import save_model
from sketchstudio.models.recogniser import Recogniser
from sketchstudio.networks import network_file
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.small_ink import SMALL_SIZE, small_inks
from sketchstudio.tasks.training.library import shipped_path
from sketchstudio.workers import batched

# Without `reduce_range`, sums overflow on processors that lack VNNI.
_EIGHT_BITS = {"per_channel": True, "reduce_range": True, "weight_type": QuantType.QInt8}
_CALLED_NOTHING = 0.05


def export_large(network: Network) -> None:
    """With 8-bit weights in the matrix products, which hold nine tenths of them."""
    with _exact(network, INPUT_SIZE, any_batch=False) as exact:
        target = network_file("network")
        quantize_dynamic(exact, target, op_types_to_quantize=["MatMul"], **_EIGHT_BITS)


def export_small(network: Network, typical: Sequence[Sketch]) -> None:
    """All in 8 bits, with ranges fixed by the typical sketches."""
    with _exact(network, SMALL_SIZE, any_batch=True) as exact:
        target, inks = network_file("fast"), _Inks(typical)
        quantize_static(exact, target, inks, activation_type=QuantType.QUInt8, **_EIGHT_BITS)


def export_recogniser(
    name: str, about: str, network: Network, categories: Labels, kept_back: Sequence[Entry]
) -> None:
    """Calibrate the last layer on drawings that training never saw, half the doodles unfinished."""
    drawings = [
        first_half(entry).sketch if index % 2 and entry.sketch.has_strokes else entry.sketch
        for index, entry in enumerate(kept_back)
    ]
    vectors = feature_set(name).transformer.transform(drawings)
    targets = np.searchsorted(categories, [str(entry.label) for entry in kept_back])
    weights = (network.head.weight * network.scale).detach().half().float().numpy()
    biases = network.head.bias.detach().numpy()
    classifier = LinearScores.with_weights(categories, weights[:-1], biases[:-1])
    classifier.inverse_temperature_ = _inverse_temperature(classifier.scores(vectors), targets)
    recogniser = Recogniser(
        feature_set(name).title,
        name,
        classifier,
        f"{about} for the {len(categories)} categories of TU-Berlin and Quick, Draw!",
        PUBLIC_DATA,
        unknown_weights=np.append(weights[-1], biases[-1]),
        aliases={alias: own for alias, own in tu_berlin_names().items() if alias != own},
    )
    save_model(_with_doubt(recogniser, vectors), shipped_path(name))


def _inverse_temperature(scores: Floats, targets: Ints) -> float:
    """That makes it as confident as it is right. The likeliest one is too sure of half a doodle."""
    accuracy = np.mean(scores.argmax(axis=1) == targets)
    return float(brentq(lambda x: probabilities(scores, x).max(axis=1).mean() - accuracy, 0.1, 10))


def _with_doubt(recogniser: Recogniser, vectors: Floats) -> Recogniser:
    """Move the bias of "nothing I know" until it wins on a set share of these real drawings."""
    assert recogniser.unknown_weights is not None
    log_odds = logit(np.quantile(recogniser.assess(vectors)[1], 1 - _CALLED_NOTHING))
    weights = recogniser.unknown_weights.copy()
    weights[-1] -= log_odds / recogniser.classifier.inverse_temperature_
    return replace(recogniser, unknown_weights=weights)


@contextmanager
def _exact(network: Network, size: int, *, any_batch: bool) -> Iterator[Path]:
    embedder = type(network.embedder)()  # a new one, as compiled layers cannot be traced
    embedder.load_state_dict(network.embedder.state_dict())
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "float.onnx"
        torch.onnx.export(
            embedder.eval(),
            (torch.zeros(2, size, size),),
            path,
            input_names=["ink"],
            dynamic_axes={"ink": {0: "batch"}} if any_batch else None,
            dynamo=False,
        )
        yield path


class _Inks:
    """What the quantiser reads its examples from."""

    def __init__(self, sketches: Sequence[Sketch]) -> None:
        self._batches = map(small_inks, batched(sketches, 64))

    def get_next(self) -> dict[str, Floats] | None:
        inks = next(self._batches, None)
        return None if inks is None else {"ink": inks.astype(np.float32)}
