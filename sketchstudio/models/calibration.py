"""From a model's scores to probabilities that mean what they say."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from sketchstudio.arrays import Floats, Ints


def probabilities(scores: Floats, inverse_temperature: float) -> Floats:
    return np.asarray(softmax(inverse_temperature * scores.astype(np.float64), axis=1))


def best_inverse_temperature(scores: Floats, targets: Ints) -> float:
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
