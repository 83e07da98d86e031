"""How far an accuracy, or the difference between two, could be chance.

Sketches of one group are right or wrong together, so errors are summed by group.
"""

import numpy as np
from scipy import stats
from scipy.optimize import brentq

from sketchstudio.analysis.intervals import wilson
from sketchstudio.arrays import Floats, Ints, Mask, numbered

_TAIL = 0.025
_NODES = 1_000


def share_interval(right: Mask | Floats, groups: Ints) -> tuple[float, float]:
    """Wilson's 95% interval, for the number of independent sketches that these are worth."""
    share, (error, critical) = float(right.mean()), _standard_error(right.astype(float), groups)
    worth = share * (1 - share) / error**2 if error > 1e-12 else len(np.unique(groups))
    low, high = wilson(share, min(worth, len(right)), critical)
    return float(low), float(high)


def paired_difference(
    first: Mask | Floats, second: Mask | Floats, groups: Ints
) -> tuple[float, float, float, float]:
    """The first's accuracy less the second's, its 95% interval, and the p-value of no difference.

    The interval leaves out zero exactly when p is below 0.05. Both come from McNemar's exact test
    or, where groups differ by unequal amounts, from a t-test with errors summed by group.
    """
    gains = first.astype(float) - second
    difference, (error, critical) = float(gains.mean()), _standard_error(gains, groups)
    by_group = np.bincount(numbered(groups)[1], gains).round(9)
    sizes = np.abs(by_group[by_group != 0])
    if len(np.unique(sizes)) > 1 and error > 1e-12:
        low, high = difference - critical * error, difference + critical * error
        p_value = 2 * stats.t.sf(abs(difference) / error, len(by_group) - 1)
    else:
        wins, losses, count = int((by_group > 0).sum()), int((by_group < 0).sum()), len(by_group)
        scale = sizes.mean() * count / len(gains) if len(sizes) else 1
        low = scale * _melded_limit(wins, losses, count)
        high = -scale * _melded_limit(losses, wins, count)
        p_value = stats.binomtest(wins, wins + losses).pvalue if len(sizes) else 1
    return difference, float(max(low, -1)), float(min(high, 1)), float(p_value)


def _melded_limit(wins: int, losses: int, count: int) -> float:
    """The lower limit of (wins - losses) / count that agrees with McNemar's exact test.

    It is the share that differ, times the lead among those: Fay and Lumbard (2021).
    """
    differing, nodes = wins + losses, (np.arange(_NODES) + 0.5) / _NODES
    is_ahead = wins > 0 and stats.beta.cdf(0.5, wins, losses + 1) < _TAIL
    if is_ahead:
        shares = stats.beta.ppf(nodes, differing, count - differing + 1)
    else:
        shares = stats.beta.ppf(nodes, differing + 1, max(count - differing, 1e-9))
    if not wins:
        return -float(np.quantile(shares, 1 - _TAIL))

    def excess(limit: float) -> float:
        return float(stats.beta.cdf((1 + limit / shares) / 2, wins, losses + 1).mean()) - _TAIL

    return float(brentq(excess, 0, 1 if is_ahead else -1))


def _standard_error(values: Floats, groups: Ints) -> tuple[float, float]:
    """Of the mean, with the multiple of it that holds 95%."""
    count = len(np.unique(groups))
    freedom = max(count - 1, 1)
    residuals = np.bincount(groups, values - values.mean())
    error = np.linalg.norm(residuals) * np.sqrt(count / freedom) / len(values)
    return float(error), float(stats.t.ppf(0.975, freedom))
