"""From a model's scores to probabilities that mean what they say."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.base import clone

from sketchstudio.arrays import Floats, Ints, Labels
from sketchstudio.models.base import Classifier
from sketchstudio.models.gram import Gram
from sketchstudio.models.splits import hold_out
from sketchstudio.progress import SILENT, Progress


def probabilities(scores: Floats, sharpness: float) -> Floats:
    return np.asarray(softmax(sharpness * scores.astype(np.float64), axis=1))


def best_sharpness(scores: Floats, targets: Ints) -> float:
    """The factor on (n, categories) unseen scores that makes their softmax fit best.

    Targets are softened as in Platt scaling, so a few easy sketches cannot prove certainty.
    """
    doubt = 1 / (len(targets) + 2)
    spread = float(scores.std(axis=1).mean()) or 1.0

    def loss(exponent: float) -> float:
        logs = log_softmax(scores * (np.exp(exponent) / spread), axis=1)
        return float(
            -(1 - doubt) * logs[np.arange(len(targets)), targets].mean() - doubt * logs.mean()
        )

    return float(np.exp(minimize_scalar(loss, bounds=(-5, 5), method="bounded").x) / spread)


def fit_calibrated(
    model: Classifier,
    data: Gram,
    labels: Labels,
    progress: Progress = SILENT,
    *,
    at_most: int | None = None,
) -> float:
    """Fit `model` on all the data. Returns its sharpness, found on an inner hold-out.

    `at_most` limits that inner fit to about so many sketches, from whole categories.
    """
    rows = np.arange(len(labels)) if at_most is None else _some_categories(labels, at_most)
    inner, held = (rows[part] for part in hold_out(labels[rows]))
    share = len(inner) / (len(inner) + len(labels))
    model.fit(data, labels, progress.part(0, 1 - share))
    if not len(held):
        return 1 / (float(model.scores(data).std(axis=1).mean()) or 1)
    trial = clone(model).set_params(**model.chosen_parameters())
    trial.fit(data.take(inner), labels[inner], progress.part(1 - share, 1))
    targets = np.searchsorted(trial.classes_, labels[held])
    return best_sharpness(trial.scores(data.take(held)), targets)


def _some_categories(labels: Labels, sketches: int) -> Ints:
    names, counts = np.unique(labels, return_counts=True)
    order = np.random.default_rng(0).permutation(len(names))
    enough = max(int(np.searchsorted(np.cumsum(counts[order]), sketches)) + 1, 20)
    return np.flatnonzero(np.isin(labels, names[order[:enough]]))
