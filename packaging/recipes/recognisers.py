"""Rebuild the recognisers `network` and `fast` from the two networks. Takes about ten minutes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from public_data import (
    NOTHING,
    calibration_entries,
    first_half,
    last_layer_file,
    training_entries,
    tu_berlin_names,
)
from scipy.optimize import minimize
from scipy.special import log_softmax, logit
from unknown_marks import unknown_mark

from sketchstudio.arrays import Floats, Ints, Labels, Mask
from sketchstudio.features.catalogue import PUBLIC_DATA
from sketchstudio.features.embedding import BothNetworks, NetworkEmbedding
from sketchstudio.models.linear import LinearScores
from sketchstudio.models.model_file import save_model
from sketchstudio.models.recogniser import Recogniser
from sketchstudio.sketch import Entry
from sketchstudio.sketch.ink import fit, stamp
from sketchstudio.tasks.library import shipped_path

_LARGE = 512  # the first numbers of a vector of both networks
_PULL_ON_NEW, _PULL_ON_OWN = 2e-6, 4e-5
_CALLED_NOTHING = 0.05


def main() -> None:
    pictures, doodles = training_entries()
    categories = np.unique([str(entry.label) for entry in [*pictures, *doodles]] + [NOTHING])
    in_tu_berlin = np.isin(categories, [entry.label for entry in pictures])
    large = widened_layer(*_examples(pictures, doodles, categories), in_tu_berlin)
    kept_back = _some_unfinished(calibration_entries(), every=2)
    vectors = BothNetworks().transform([entry.sketch for entry in kept_back])
    ship(categories, in_tu_berlin, large, vectors, kept_back)


def _examples(
    pictures: Sequence[Entry], doodles: Sequence[Entry], categories: Labels
) -> tuple[Floats, Ints]:
    """The large network's vectors of a part of the training data, as all would take too long."""
    entries = _some_unfinished([e for i, e in enumerate(doodles) if i % 64 < 12], every=6)
    entries += [e for i, e in enumerate(pictures) if i % 47 < 12]
    embedding = NetworkEmbedding()
    marks = [embedding.describe(stamp(fit(unknown_mark(4 * i)))) for i in range(7_500, 9_900)]
    labels = [str(entry.label) for entry in entries] + [NOTHING] * len(marks)
    vectors = np.vstack([embedding.transform([entry.sketch for entry in entries]), marks])
    return vectors, np.searchsorted(categories, labels)


def _some_unfinished(entries: Sequence[Entry], every: int) -> list[Entry]:
    return [
        first_half(entry) if index % every == 0 and entry.sketch.has_strokes else entry
        for index, entry in enumerate(entries)
    ]


def widened_layer(vectors: Floats, targets: Ints, in_tu_berlin: Mask) -> Floats:
    """(categories, 513) the large network's last layer for every category, pulled to its own."""
    own = np.zeros((len(in_tu_berlin), _LARGE + 1), np.float32)
    own[in_tu_berlin] = np.load(last_layer_file("embedding"))
    inputs = _with_ones(vectors)
    reach = np.where(in_tu_berlin, _PULL_ON_OWN, _PULL_ON_NEW)[:, None].astype(np.float32) ** -0.5

    def loss(flat: Floats) -> tuple[float, Floats]:
        change = reach * flat.reshape(own.shape).astype(np.float32)
        value, slopes = _cross_entropy(inputs @ (own + change).T, targets, np.ones(len(targets)))
        return value + float(flat @ flat), (reach * (slopes.T @ inputs)).ravel() + 2 * flat

    found = minimize(loss, np.zeros(own.size), jac=True, method="L-BFGS-B", options={"maxiter": 50})
    return np.asarray(own + reach * found.x.reshape(own.shape), np.float32)


def ship(
    categories: Labels,
    in_tu_berlin: Mask,
    large: Floats,
    vectors: Floats,
    kept_back: Sequence[Entry],
) -> None:
    """Weigh and calibrate the last layers on drawings that training never saw."""
    small = np.load(last_layer_file("fast")).astype(np.float32)
    parts = np.split(np.sqrt(2) * vectors, [_LARGE], axis=1)
    of_large, of_small = _with_ones(parts[0]) @ large.T, _with_ones(parts[1]) @ small.T
    targets = np.searchsorted(categories, [str(entry.label) for entry in kept_back])
    # There are few TU-Berlin sketches among these, so each counts for more.
    counts = np.array([1 if entry.sketch.has_strokes else 4 for entry in kept_back])
    prior = np.broadcast_to(in_tu_berlin, of_large.shape)

    a, b, shift = _best_mixture([of_large, of_small, prior], targets, counts)
    weights = np.sqrt(2) * np.hstack([a * large[:, :-1], b * small[:, :-1]])
    biases = a * large[:, -1] + b * small[:, -1] + shift * in_tu_berlin
    about = f"for the {len(categories) - 1} categories of TU-Berlin and Quick, Draw!"
    both = _recogniser("Network", "networks", f"Two networks {about}", categories, weights, biases)
    save_model(_with_doubt(both, vectors), shipped_path("network"))

    layer = _best_mixture([of_small], targets, counts) * small
    about = f"A small, quick network {about}"
    fast = _recogniser("Fast network", "fast", about, categories, layer[:, :-1], layer[:, -1])
    save_model(_with_doubt(fast, parts[1]), shipped_path("fast"))


def _best_mixture(scores: Sequence[Floats], targets: Ints, counts: Ints) -> Floats:
    known = np.array(scores, np.float32)[:, :, :-1]

    def loss(factors: Floats) -> tuple[float, Floats]:
        value, slopes = _cross_entropy(np.tensordot(factors, known, 1), targets, counts)
        return value, np.tensordot(known, slopes, 2).astype(np.float64)

    return np.asarray(minimize(loss, np.full(len(scores), 0.5), jac=True).x)


def _recogniser(
    title: str, features: str, about: str, categories: Labels, weights: Floats, biases: Floats
) -> Recogniser:
    weights, biases = weights.astype(np.float16).astype(np.float32), biases.astype(np.float32)
    return Recogniser(
        title,
        features,
        LinearScores.with_weights(categories[:-1], weights[:-1], biases[:-1]),
        about,
        PUBLIC_DATA,
        unknown_weights=np.append(weights[-1], biases[-1]),
        aliases={alias: own for alias, own in tu_berlin_names().items() if alias != own},
    )


def _with_doubt(recogniser: Recogniser, vectors: Floats) -> Recogniser:
    """Move the bias of "nothing I know" until it wins on a set share of these real drawings."""
    assert recogniser.unknown_weights is not None
    weights = recogniser.unknown_weights.copy()
    weights[-1] -= logit(np.quantile(recogniser.assess(vectors)[1], 1 - _CALLED_NOTHING))
    return replace(recogniser, unknown_weights=weights)


def _cross_entropy(scores: Floats, targets: Ints, counts: Floats | Ints) -> tuple[float, Floats]:
    """Its mean, and its slope for each score."""
    logs, rows, shares = log_softmax(scores, axis=1), np.arange(len(targets)), counts / counts.sum()
    slopes = np.exp(logs)
    slopes[rows, targets] -= 1
    return float(-logs[rows, targets] @ shares), slopes * shares[:, None].astype(np.float32)


def _with_ones(vectors: Floats) -> Floats:
    return np.column_stack([vectors, np.ones(len(vectors))]).astype(np.float32)


if __name__ == "__main__":
    main()
