"""Finding the groups of sketches on which a model does worse than chance would explain."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from sketchstudio.arrays import Floats, Ints, Mask, numbered
from sketchstudio.progress import Progress

LEVEL = 0.01
"""The chance of reporting anything, where mistakes have nothing to do with any field."""
MOST = 20
_FEWEST = 5
_QUANTILES = (0.05, *np.arange(1, 10) / 10, 0.95)


class Candidate(NamedTuple):
    key: Any
    rows: Ints
    """A view, as the ranges of one field share its sorted rows."""


def ranges(values: Floats) -> Iterator[Candidate]:
    """Each run of neighbouring bins, keyed by (above, at most), with None for an open end."""
    order = np.argsort(values, kind="stable")[: np.isfinite(values).sum()]
    known = values[order]
    cuts, counts = np.unique(known, return_counts=True)
    if len(cuts) > len(_QUANTILES) + 2:
        below_common = cuts[:-1][counts[1:] >= _QUANTILES[0] * len(known)]
        cuts = np.quantile(known, _QUANTILES, method="lower")
        if (known % 1).any() and (spread := cuts[-1] - cuts[0]):
            cuts = cuts.round(2 - int(np.ceil(np.log10(spread))))
        cuts = np.union1d(cuts, below_common)  # so that a common value has a bin to itself
    places, firsts = np.unique(np.searchsorted(known, cuts, "right"), return_index=True)
    inner = (places > 0) & (places < len(known))
    bounds, ends = [None, *cuts[firsts][inner].tolist(), None], [0, *places[inner], len(known)]
    for low, high in zip(*np.triu_indices(len(ends), 1), strict=True):
        if high - low < len(ends) - 1:
            yield Candidate((bounds[low], bounds[high]), order[ends[low] : ends[high]])


def weak_slices(
    right: Floats, groups: Ints, candidates: Iterable[Candidate], progress: Progress
) -> tuple[list[tuple[Candidate, float]], int]:
    """The weak candidates with their corrected p-values, clearest first, and how many were tried.

    One is dropped if it is no longer weak without the sketches of those before it, as many fields
    say much the same. Sketches of one of the `groups` count for less, as far as they fail together.
    """
    wrong, groups = 1 - right, numbered(groups)[1]
    test, tried, promising = _Test(wrong, groups), 0, []
    for each in candidates:
        if _FEWEST <= len(each.rows) <= len(wrong) - _FEWEST:
            tried += 1
            if (least := test.log_p(each.rows, independent=True)) < np.log(LEVEL / tried):
                promising.append((each, least))
    limit = np.log(LEVEL / max(tried, 1))
    promising = [(each, least) for each, least in promising if least < limit]
    scored = [(each, test.log_p(each.rows)) for each, _ in progress.track(promising)]
    weak = sorted((pair for pair in scored if pair[1] < limit), key=lambda pair: pair[1])
    found: list[tuple[Candidate, float]] = []
    for each, log_p in weak:
        if len(found) < MOST and test.log_p(each.rows) < np.log(LEVEL / len(weak)):
            found.append((each, float(np.exp(log_p) * tried)))
            test.set_aside(each.rows)
    return found, tried


class _Test:
    """Whether some rows have more mistakes than the others that have not been set aside."""

    def __init__(self, wrong: Floats, groups: Ints) -> None:
        self._wrong, self._groups = wrong, groups
        self._left: Mask = np.ones(len(wrong), bool)
        self._correlation = _correlation_within(wrong, groups)
        self.set_aside(np.empty(0, np.intp))

    def set_aside(self, rows: Ints) -> None:
        self._left[rows] = False
        self._sizes = np.bincount(self._groups, self._left)
        self._size, self._mistakes = self._left.sum(), self._wrong[self._left].sum()

    def log_p(self, rows: Ints, *, independent: bool = False) -> float:
        """One-sided, from the likelihood ratio of the 2-by-2 table with a continuity correction."""
        rows = rows[self._left[rows]]
        if not 0 < len(rows) < self._size:
            return 0
        share, inflation = len(rows) / self._size, 1.0
        if self._correlation and not independent:
            inside = np.bincount(self._groups[rows], minlength=len(self._sizes))
            lumpiness = ((inside - share * self._sizes) ** 2).sum() / (len(rows) * (1 - share))
            inflation += self._correlation * max(lumpiness - 1, 0)
        totals = np.array([self._mistakes, self._size - self._mistakes]) / inflation
        expected = np.outer([share, 1 - share], totals)
        excess = self._wrong[rows].sum() / inflation - expected[0, 0] - 0.5
        if excess <= 0:
            return 0
        observed = expected + excess * np.array([[1, -1], [-1, 1]])
        return float(special.log_ndtr(-np.sqrt(2 * special.kl_div(observed, expected).sum())))


def _correlation_within(values: Floats, groups: Ints) -> float:
    """The intraclass correlation, by one-way analysis of variance."""
    sizes = np.bincount(groups)
    if not 1 < len(sizes) < len(values) or not values.var():
        return 0
    means = np.bincount(groups, values) / sizes
    between = sizes @ (means - values.mean()) ** 2 / (len(sizes) - 1)
    within = ((values - means[groups]) ** 2).sum() / (len(values) - len(sizes))
    usual = (len(values) - sizes @ sizes / len(values)) / (len(sizes) - 1)
    return max(float((between - within) / (between + (usual - 1) * within)), 0)
