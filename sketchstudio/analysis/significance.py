"""How far an accuracy, or the difference between two, could be chance.

Sketches of one group are right or wrong together, so errors are summed by group.
"""

import numpy as np
from scipy import stats

from sketchstudio.analysis.intervals import wilson
from sketchstudio.arrays import Floats, Ints, Mask


def share_interval(right: Mask, groups: Ints) -> tuple[float, float]:
    """Wilson's 95% interval, for the number of independent sketches that these are worth."""
    share, (error, critical) = float(right.mean()), _standard_error(right.astype(float), groups)
    worth = share * (1 - share) / error**2 if error > 1e-12 else len(np.unique(groups))
    low, high = wilson(share, min(worth, len(right)), critical)
    return float(low), float(high)


def paired_difference(first: Mask, second: Mask, groups: Ints) -> tuple[float, float, float, float]:
    """The first's accuracy less the second's, its 95% interval, and the p-value of no difference.

    The test is McNemar's exact one, or its normal form where a group differs in several sketches.
    """
    gains = first.astype(float) - second
    difference, (error, critical) = float(gains.mean()), _standard_error(gains, groups)
    by_group = np.bincount(groups, gains)
    if not by_group.any():
        p_value = 1.0
    elif len(np.unique(np.abs(by_group[by_group != 0]))) == 1:
        p_value = stats.binomtest(int((by_group > 0).sum()), int((by_group != 0).sum())).pvalue
    else:
        p_value = 2 * stats.norm.sf(abs(by_group.sum()) / np.linalg.norm(by_group))
    reach = critical * error
    return difference, max(difference - reach, -1), min(difference + reach, 1), float(p_value)


def _standard_error(values: Floats, groups: Ints) -> tuple[float, float]:
    """Of the mean, with the multiple of it that holds 95%."""
    count = len(np.unique(groups))
    freedom = max(count - 1, 1)
    residuals = np.bincount(groups, values - values.mean())
    error = np.linalg.norm(residuals) * np.sqrt(count / freedom) / len(values)
    return float(error), float(stats.t.ppf(0.975, freedom))
