"""Learning a number from vectors, tested on groups that were left out."""

import numpy as np
from threadpoolctl import threadpool_limits

from sketchstudio.analysis import intervals
from sketchstudio.analysis.ridge import Ridge
from sketchstudio.arrays import Floats, Ints, Mask, Rows, RowsOf
from sketchstudio.progress import SILENT, Progress

PENALTY = 1.0
"""Times the vectors' variance: the prior that they explain about half of the number's."""
FEWEST_RATED = 10
_CURVE_SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4)
_CURVE_DRAWS = 5


def predicted(
    vectors: Rows, values: Floats, groups: Ints, copy_of: Ints, progress: Progress = SILENT
) -> Floats:
    """A value for every row. NaN in `values` is unknown.

    `groups` and `copy_of` are those of the rows that have a value. Such a row is predicted without
    its group, and without that group's copies.
    """
    known, unknown = np.flatnonzero(~np.isnan(values)), np.flatnonzero(np.isnan(values))
    ridge = _fitted(RowsOf(vectors, known), values[known, None])
    found = np.empty(len(values))
    with threadpool_limits(1, "blas"):
        for rows, scores in ridge.scores(groups, copy_of, progress):
            found[known[rows]] = scores[:, 0]
    if len(unknown):
        found[unknown] = ridge.predict(RowsOf(vectors, unknown))[:, 0]
    return found


def r_interval(
    vectors: Rows, values: Floats, held_out: Floats, groups: Ints, copy_of: Ints
) -> tuple[float, float]:
    """The 95% interval of r, from leaving groups out of both the learning and the test.

    Leaving them out of the test alone would miss half of the variance under chance. A ridge
    regression learns nothing from a value that it predicts, so one fit serves for all.
    """
    block_of = intervals.blocks_of(groups)
    is_kept = block_of[:, None] != np.arange(block_of.max() + 1)
    found = np.where(is_kept, values[:, None], held_out[:, None])
    ridge = _fitted(vectors, found.copy())
    with threadpool_limits(1, "blas"):  # threads only wait for each other on such small matrices
        for rows, scores in ridge.scores(groups, copy_of):
            found[rows] = scores
    without_each = [
        correlation(p, values, kept) for p, kept in zip(found.T, is_kept.T, strict=True)
    ]
    return intervals.of_coefficient(correlation(held_out, values), without_each)


def _fitted(vectors: Rows, targets: Floats) -> Ridge:
    n = len(targets)
    return Ridge(vectors, targets.__getitem__, np.full(n, 1 / n), PENALTY / n)


def correlation(first: Floats, second: Floats, rows: Mask | slice = slice(None)) -> float:
    """Pearson's r over some rows, or 0 if either side does not vary."""
    pair = np.array([first[rows], second[rows]])
    varies = np.ptp(pair, axis=1) > 1e-12 * np.abs(pair).max(axis=1)
    return float(np.corrcoef(pair)[0, 1]) if varies.all() else 0.0


def learning_curve(
    vectors: Rows, values: Floats, groups: Ints, copy_of: Ints, progress: Progress = SILENT
) -> dict[int, float]:
    """The mean r over all rows, by how many rows were learned from. Whole groups are drawn."""
    random, curve = np.random.default_rng(0), {}
    sizes = (round(share * len(values)) for share in _CURVE_SHARES)
    for size in progress.track([each for each in sizes if each >= FEWEST_RATED]):
        found = []
        for _ in range(_CURVE_DRAWS):
            order = np.argsort(random.random(groups.max() + 1)[groups], kind="stable")
            some = values.copy()
            some[order[size:]] = np.nan
            taught = ~np.isnan(some)
            # The rest of the group that was cut in two is no test, nor is a copy of a taught row.
            is_met = np.isin(groups, groups[taught]) | np.isin(copy_of, copy_of[taught])
            if len(np.unique(groups[taught])) > 2:
                scores = predicted(vectors, some, groups[taught], copy_of[taught])
                found.append(correlation(scores, values, taught | ~is_met))
        if found:
            curve[size] = float(np.mean(found))
    return curve
