"""From a model's scores to probabilities that mean what they say.

Targets are softened as in Platt scaling, so a few easy sketches cannot prove certainty.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_softmax, softmax

from sketchstudio.arrays import Floats, Ints

_SCORES_FITTED = 1_000_000
_PRIOR_SKETCHES = 10


def probabilities(scores: Floats, inverse_temperature: float) -> Floats:
    return np.asarray(softmax(inverse_temperature * scores.astype(np.float64), axis=1))


def fitted_rows(count: int, categories: int) -> Ints:
    """Choose as many of `count` rows as it takes to fit a calibration's few numbers."""
    return np.random.default_rng(0).permutation(count)[: _SCORES_FITTED // categories]


def best_inverse_temperature(scores: Floats, targets: Ints, weights: Floats | None = None) -> float:
    """The factor on (n, categories) unseen scores that makes their softmax fit best."""
    wanted = _softened(targets, scores.shape[1])
    spread = float(scores.std(axis=1).mean()) or 1.0

    def loss(exponent: float) -> float:
        logs = log_softmax(scores * (np.exp(exponent) / spread), axis=1)
        return float(-np.average((wanted * logs).sum(axis=1), weights=weights))

    return float(np.exp(minimize_scalar(loss, bounds=(-5, 5), method="bounded").x) / spread)


@dataclass(frozen=True)
class Calibration:
    """A softmax of -exp(a + b · best score) · gap ^ exp(c), where a gap is from the best score.

    It fits better than a temperature alone, which is `a`, and also keeps each sketch's ranking.
    """

    usual_gap: float
    usual_best: float
    coefficients: tuple[float, ...] = (1.0, 0.0, 0.0)

    @classmethod
    def fitted(cls, scores: Floats, targets: Ints) -> Self:
        """Fit a calibration to (n, categories) scores of sketches that their model had not seen."""
        wanted = _softened(targets, scores.shape[1])
        best = scores.max(axis=1)
        start = cls(float(best.mean() - scores.mean()) or 1.0, float(best.mean()))
        log_gaps, height = start._inputs(scores)
        # With few sketches the last two coefficients stay near zero, leaving a plain temperature.
        prior = np.array([0, 1, 1]) * _PRIOR_SKETCHES / len(scores)

        def loss(x: Floats) -> tuple[float, Floats]:
            logits = _logits(log_gaps, height, tuple(x.tolist()))
            logs = log_softmax(logits, axis=1)
            slopes = (np.exp(logs.clip(-40)) - wanted) * logits
            terms = slopes, slopes * height, slopes * log_gaps * float(np.exp(x[2]))
            gradient = np.array([_mean_sum(term) for term in terms])
            return prior @ x**2 - _mean_sum(wanted * logs), gradient + 2 * prior * x

        bounds = [(-6, 6), (-3, 3), (-2, 1)]
        found = minimize(loss, start.coefficients, jac=True, bounds=bounds, tol=1e-5).x
        return cls(start.usual_gap, start.usual_best, tuple(found.tolist()))

    def __call__(self, scores: Floats) -> Floats:
        return np.asarray(softmax(_logits(*self._inputs(scores), self.coefficients), axis=1))

    def _inputs(self, scores: Floats) -> tuple[Floats, Floats]:
        best = scores.max(axis=1, keepdims=True)
        log_gaps = np.log((best - scores) / self.usual_gap + 1e-30)
        return log_gaps, np.tanh((best - self.usual_best) / self.usual_gap)


def _logits(log_gaps: Floats, height: Floats, coefficients: tuple[float, ...]) -> Floats:
    a, b, c = coefficients
    return np.asarray(-np.exp(a + b * height + float(np.exp(c)) * log_gaps))


def _mean_sum(values: Floats) -> float:
    return float(values.sum(axis=1).mean(dtype=np.float64))


def _softened(targets: Ints, categories: int) -> Floats:
    doubt = 1 / (len(targets) + 2)
    wanted = np.full((len(targets), categories), doubt / categories, np.float32)
    wanted[np.arange(len(targets)), targets] += 1 - doubt
    return wanted
