"""How far raters agree: Krippendorff's alpha, each answer's part in it, and the ICC."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sketchstudio.analysis import intervals
from sketchstudio.arrays import Floats, Ints

Level = Literal["nominal", "ordinal", "interval"]


class Disagreement(NamedTuple):
    """Each answer's disagreement.

    The mean of `relative` over any answers is one minus their alpha.
    """

    relative: Floats
    """Its mean distance from the other answers about its unit, over what chance would give."""
    same: Floats
    """The share of those other answers that equal it."""


def disagreement(units: Ints, answers: ArrayLike, level: Level) -> Disagreement:
    """Every unit must have two answers or more. `relative` is NaN if all answers are the same."""
    distinct, codes, counts = np.unique(answers, return_inverse=True, return_counts=True)
    units = np.unique(units, return_inverse=True)[1]
    everything = np.zeros_like(units)
    different = _share_different(units, codes)
    if level == "nominal":
        observed, expected = different, _share_different(everything, codes)
    else:
        # The ordinal distance is the squared difference of mean ranks.
        places = np.cumsum(counts) - counts / 2 if level == "ordinal" else distinct.astype(float)
        observed, expected = (_mean_square(each, places[codes]) for each in (units, everything))
    chance = expected.mean() if len(distinct) > 1 else np.nan
    return Disagreement(observed / chance, 1 - different)


def alpha_interval(
    units: Ints, answers: ArrayLike, level: Level, owners: Ints
) -> tuple[float, float]:
    """Alpha's 95% interval, or NaN. The units of one owner are left out together."""
    values = np.unique(answers, return_inverse=True)[1] if level == "nominal" else np.array(answers)
    block_of = intervals.blocks_of(owners)
    samples = (block_of != block for block in range(-1, block_of.max() + 1))
    whole, *without_each = (
        1 - float(disagreement(units[rows], values[rows], level).relative.mean())
        for rows in samples
        if rows.any()
    )
    return intervals.of_coefficient(whole, without_each)


class Intraclass(NamedTuple):
    """Shrout and Fleiss's ICC, for one rater and for their mean. NaN where it is undefined."""

    single: float
    mean: float
    form: int
    """2 if every rater rated every unit (absolute agreement), or else 1 (one-way)."""


def intraclass(units: Ints, raters: Ints, answers: Floats) -> Intraclass:
    """Units and raters are numbered from 0. Every unit must have two answers or more."""
    sizes, centred = np.bincount(units), answers - answers.mean()
    n, k = len(sizes), int(raters.max()) + 1
    form = 2 if len(answers) == n * k else 1
    if n < 2 or not np.ptp(answers):
        return Intraclass(np.nan, np.nan, form)
    of_units = (np.bincount(units, centred) ** 2 / sizes).sum()
    between, within = of_units / (n - 1), centred @ centred - of_units
    if form == 2:
        of_raters = (np.bincount(raters, centred) ** 2).sum() / n
        error, size = (within - of_raters) / ((n - 1) * (k - 1)), float(k)
        bias = (of_raters / (k - 1) - error) / n
    else:
        error, bias = within / (len(answers) - n), 0
        size = (len(answers) - sizes @ sizes / len(answers)) / (n - 1)  # k, where sizes are equal
    totals = between + (size - 1) * error + size * bias, between + bias
    single, mean = (float((between - error) / t) if t > 1e-12 * error else np.nan for t in totals)
    return Intraclass(single, mean, form)


def _share_different(units: Ints, codes: Ints) -> Floats:
    sizes = np.bincount(units)[units]
    pairs = units * (codes.max() + 1) + codes
    _, which, equal = np.unique(pairs, return_inverse=True, return_counts=True)
    return np.asarray((sizes - equal[which]) / (sizes - 1))


def _mean_square(units: Ints, values: Floats) -> Floats:
    """Of each value's differences from the others of its unit."""
    sizes = np.bincount(units)[units]
    squares = (values - np.bincount(units, values)[units] / sizes) ** 2
    return np.asarray((sizes * squares + np.bincount(units, squares)[units]) / (sizes - 1))
