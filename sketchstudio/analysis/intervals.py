"""Groups' means with 95% intervals that resample a unit, such as the participant.

The resampling is the jackknife: each unit is left out in turn. A percentile bootstrap is far too
narrow for a group of five participants, and takes a thousand times the work.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse, special

from sketchstudio.analysis.grouping import one_hot
from sketchstudio.arrays import Floats, Ints

_LEVEL = 0.975
_LARGEST_SKEWED_MULTIPLE = 3
_ROUNDING = 1e-13
_MOST_BLOCKS = 50


class Estimates(NamedTuple):
    """Each is (groups, columns). An interval is NaN with one unit, or with no spread."""

    n: Ints
    units: Ints
    mean: Floats
    low: Floats
    high: Floats

    def map(self, change: Callable[[Any], Any]) -> "Estimates":
        return Estimates(*map(change, self))


def means(values: Floats, group_of: Ints, unit_of: Ints, groups: int) -> Estimates:
    """One column. The interval is longer on the side to which the units are skewed."""
    tally = _Tally(group_of, unit_of, groups)
    mean = tally.per_sketch(np.bincount(group_of, values, groups))
    shifts = np.bincount(tally.cell_of, values - mean[group_of]) * tally.leverage
    squares, cubes = tally.by_group @ shifts**2, tally.by_group @ shifts**3
    skew = np.divide(cubes, squares**1.5, out=np.zeros(groups), where=squares**1.5 > 0)
    multiple, error = tally.multiple(), np.sqrt(tally.variance_factor * squares)
    error[error <= _ROUNDING * np.abs(values).max()] = np.nan  # a few equal values prove nothing
    # The first term of the Edgeworth expansion of Student's t.
    lean = skew * (2 * np.minimum(multiple, _LARGEST_SKEWED_MULTIPLE) ** 2 + 1) / 6
    low = mean - (multiple - lean.clip(None, 0)) * error
    high = mean + (multiple + lean.clip(0, None)) * error
    return Estimates(tally.n, tally.units, mean, low, high).map(lambda each: each[:, None])


def shares(has: sparse.csr_array, group_of: Ints, unit_of: Ints, groups: int) -> Estimates:
    """`has` is (sketches, columns) of 0 and 1.

    The interval is Wilson's, for the number of independent sketches that the group is worth.
    """
    tally = _Tally(group_of, unit_of, groups)
    totals = one_hot(tally.cell_of).T @ has
    share = tally.per_sketch((tally.by_group @ totals).toarray().T).T
    # The sum of (leverage * (total - size * share))², multiplied out to stay sparse.
    weighted = tally.by_group @ sparse.diags_array(tally.leverage**2)
    squares = (
        (weighted @ totals.power(2)).toarray()
        - 2 * share * (weighted @ sparse.diags_array(tally.sizes) @ totals).toarray()
        + share**2 * (weighted @ tally.sizes**2)[:, None]
    )
    n, units = (np.broadcast_to(each[:, None], share.shape) for each in (tally.n, tally.units))
    variance, spread = tally.variance_factor[:, None] * squares, share * (1 - share)
    worth = np.where(spread > 0, spread / variance.clip(1e-30), units).clip(1, n.clip(1))
    # Where each sketch is its own unit, nothing about the spread has to be estimated.
    independent = (n == units) & (n > 1)
    multiple = np.where(independent, special.ndtri(_LEVEL), tally.multiple()[:, None])
    return Estimates(n, units, share, *wilson(share, np.where(independent, n, worth), multiple))


def blocks_of(unit_of: Ints) -> Ints:
    """What a jackknife of a coefficient leaves out in turn: each unit, or blocks of many."""
    return np.unique(unit_of, return_inverse=True)[1] % _MOST_BLOCKS


def of_coefficient(whole: float, without_each: Sequence[float]) -> tuple[float, float]:
    """The jackknife interval of a coefficient such as r, on Fisher's scale. NaN if it has none."""
    if (blocks := len(without_each)) < 3 or not abs(whole) < 1 - 1e-9:
        return np.nan, np.nan
    error = np.std(without_each) * np.sqrt(blocks - 1)
    reach = special.stdtrit(blocks - 1, _LEVEL) * error / (1 - whole**2)
    low, high = np.tanh(np.arctanh(whole) + np.array([-reach, reach])).tolist()
    return low, high


def wilson(
    share: Floats | float, size: Floats | float, critical: Floats | float
) -> tuple[Any, Any]:
    """The score interval of a share of `size` independent trials."""
    pull = critical**2 / size
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = ((share + pull / 2 + side * half) / (1 + pull) for side in (-1, 1))
    return np.clip(low, 0, share), np.clip(high, share, 1)


def sizes(group_of: Ints, unit_of: Ints, groups: int) -> tuple[Ints, Ints]:
    """How many sketches, and how many units, each group has."""
    tally = _Tally(group_of, unit_of, groups)
    return tally.n, tally.units


class _Tally:
    """A cell is one unit's sketches in one group."""

    def __init__(self, group_of: Ints, unit_of: Ints, groups: int) -> None:
        span = int(unit_of.max()) + 1
        cells, self.cell_of = np.unique(group_of * np.int64(span) + unit_of, return_inverse=True)
        owner = cells // span
        self.by_group = one_hot(owner, groups).T
        self.sizes = np.bincount(self.cell_of).astype(float)
        self.n, self.units = (np.bincount(each, minlength=groups) for each in (group_of, owner))
        self.leverage = 1 / (self.n[owner] - self.sizes).clip(1)
        """Times a cell's summed residuals, how far the mean moves when it is left out."""
        self.variance_factor = (self.units - 1).clip(0) / self.units.clip(1)

    def per_sketch(self, totals: Floats | Ints) -> Floats:
        return np.where(self.n > 0, totals / self.n.clip(1), np.nan)

    def multiple(self) -> Floats:
        """Student's, with fewer degrees of freedom where a few units drew most of the sketches."""
        effective_units = self.n**2 / (self.by_group @ self.sizes**2).clip(1)
        freedom = (self.variance_factor * effective_units).clip(1)
        return np.where(self.units > 1, special.stdtrit(freedom, _LEVEL), np.nan)
