"""A linear model whose errors allow for the sketches of one unit, such as a participant.

The estimates are those of least squares. The errors are Bell and McCaffrey's (CR2), with
Satterthwaite's degrees of freedom as Imbens and Kolesár find them. The usual clustered errors are
too small for ten participants who drew unequal numbers.

An outcome of 0 and 1 gets a score test and interval, as Wilson's is for one share. Its variance is
least near 0 and 1, so an error that is taken at the estimate shrinks just when chance parts the
groups. The error is therefore taken at the value that is being tested.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from sketchstudio.arrays import Floats, Ints, Mask
from sketchstudio.progress import SILENT, Progress

_LEVEL = 0.975
_TINY = 1e-9
_ROUNDING = 1e-7  # of an outcome's spread: a fit leaves less than this where nothing is left
# Leverage adds up to the number of columns, so past these many units the rest have next to none.
_MOST_CORRECTED = 1_000
_MOST_COUPLED = 200


class Terms(NamedTuple):
    """Each is (terms, outcomes). What the units cannot tell is NaN."""

    estimate: Floats
    error: Floats
    freedom: Floats
    r: Floats
    """The correlation with what the other columns leave of the outcome, if they leave any."""
    lean: Floats
    bend: Floats
    """At d from the estimate, the variance is 1 + lean·d - bend·d² times that at the estimate."""

    @property
    def interval(self) -> tuple[Floats, Floats]:
        """The values that the test would not reject."""
        squared_reach = (special.stdtrit(self.freedom, _LEVEL) * self.error) ** 2
        pull = squared_reach / (1 + squared_reach * self.bend)
        shift = pull * self.lean / 2
        reach = np.sqrt(pull + shift**2)
        return self.estimate + shift - reach, self.estimate + shift + reach

    @property
    def p(self) -> Floats:
        at_zero = 1 - self.lean * self.estimate - self.bend * self.estimate**2
        error = self.error * np.sqrt(at_zero.clip(_TINY))
        p: Floats = 2 * special.stdtr(self.freedom, -np.abs(self.estimate / error))
        return p


def number_column(values: Floats) -> sparse.csr_array:
    """Centred, or the dates of one day could not be told from the intercept."""
    return sparse.csr_array((values - values.mean() if np.ptp(values) else 0 * values)[:, None])


def group_columns(codes: Ints, baseline: int = 0) -> sparse.csr_array:
    """A column of 0 and 1 for each group but the baseline."""
    rows = np.flatnonzero(codes != baseline)
    places = rows, codes[rows] - (codes[rows] > baseline)
    return sparse.csr_array((np.ones(len(rows)), places), (len(codes), int(codes.max())))


def fit(
    outcomes: Floats,
    asked: sparse.csr_array,
    adjusters: Sequence[sparse.csr_array],
    unit_of: Ints,
    progress: Progress = SILENT,
) -> Terms:
    """Give a term for each column of `asked`. `outcomes` is (sketches, outcomes).

    A term that the adjusters explain away has no estimate. One that rests on a single unit, or
    about which the units do not differ at all, has no error.
    """
    order = np.argsort(unit_of, kind="stable")
    intercept = sparse.csr_array(np.ones((len(order), 1)))
    design = sparse.hstack([asked, intercept, *adjusters], format="csr")[order]
    model = _Model(design, _Units(unit_of[order]), asked.shape[1])
    outcomes = outcomes[order]
    centred = outcomes - outcomes.mean(axis=0)
    coefficients = model.inverse @ (design.T @ centred)
    residuals = centred - design @ coefficients
    estimate = np.where(model.is_estimable[:, None], coefficients[: model.terms], np.nan)
    found = [model.error(term, residuals) for term in progress.track(range(model.terms), "Fitting")]
    error, freedom = np.moveaxis(np.array(found), 1, 0)
    spread = np.sqrt(model.inverse.diagonal()[: model.terms, None])
    is_told = (error > _TINY * spread * outcomes.std(axis=0)) & ~model.rests_on_one[:, None]
    is_told &= np.isfinite(estimate)
    noise = _ROUNDING * spread * np.linalg.norm(centred, axis=0)
    estimate[np.abs(estimate) < noise] = 0
    left = np.hypot(estimate, spread * np.linalg.norm(residuals, axis=0))
    r = np.where(left > noise, _ratio(estimate, left), np.nan)
    error[~is_told] = freedom[~is_told] = np.nan
    curves = np.zeros((model.terms, 2, outcomes.shape[1]))
    if (is_share := np.isin(outcomes, (0, 1)).all(axis=0)).any():
        shares = outcomes[:, is_share], residuals[:, is_share]
        curves[..., is_share] = [model.variance_curve(term, *shares) for term in range(model.terms)]
    return Terms(estimate, error, freedom, r, lean=curves[:, 0], bend=curves[:, 1])


def holm(p: Floats) -> Floats:
    """Correct each p for the number of tests along the first axis. NaN is no test."""
    order = np.argsort(p, axis=0)
    remaining = np.isfinite(p).sum(axis=0) - np.argsort(order, axis=0)
    stepped = np.maximum.accumulate(np.take_along_axis(p * remaining, order, 0), axis=0)
    return np.take_along_axis(stepped, np.argsort(order, axis=0), 0).clip(None, 1)


class _Units:
    """Rows that come unit by unit."""

    def __init__(self, unit_of: Ints) -> None:
        self.starts = np.r_[0, np.flatnonzero(np.diff(unit_of)) + 1, len(unit_of)]
        self.sizes = np.diff(self.starts)
        self.sum = self.weighted(np.ones(len(unit_of)))

    def weighted(self, weights: Floats) -> sparse.csr_array:
        """(units, rows): multiplying by it gives each unit's weighted sum."""
        return sparse.csr_array((weights, np.arange(len(weights)), self.starts))

    def centred(self, values: Floats) -> Floats:
        means = ((self.sum @ values).T / self.sizes).T
        centred: Floats = values - np.repeat(means, self.sizes, axis=0)
        return centred


class _Model:
    """What follows from the design alone. Its first `terms` columns are those asked about."""

    def __init__(self, design: sparse.csr_array, units: _Units, terms: int) -> None:
        self.design, self.units, self.terms = design, units, terms
        products = (design.T @ design).toarray()
        scale = np.sqrt(products.diagonal()) + (products.diagonal() == 0)
        roots, axes = _principal(products / np.outer(scale, scale))
        whitening = axes / roots / scale[:, None]
        self.inverse: Floats = whitening @ whitening.T
        self.is_estimable: Mask = (axes[:terms] ** 2).sum(axis=1) > 1 - 1e-6
        self._correct_for_leverage()

    def error(self, term: int, residuals: Floats) -> tuple[Floats, Floats]:
        """The term's standard error and degrees of freedom, for each outcome."""
        weights = self._corrected_design @ self._corrected_inverse[:, term]
        error = np.linalg.norm(self.units.weighted(weights) @ residuals, axis=0)
        within = self.units.centred(self.design @ self.inverse[:, term])
        traces, products = self._moments(weights, within)
        variances = self._variances(residuals, within)
        squared = np.einsum("io,ij,jo->o", variances, products, variances)
        return error, _ratio((traces @ variances) ** 2, squared).clip(1)

    def variance_curve(self, term: int, outcomes: Floats, residuals: Floats) -> Floats:
        """The term's `lean` and `bend`, from the variance m(1 - m) of each fitted share m."""
        weights = self.design @ self.inverse[:, term]
        moves = _ratio(weights, weights @ weights)  # of the shares, if the term were 1 more
        variance = weights**2 @ residuals**2
        lean = (weights**2 * moves) @ (1 - 2 * (outcomes - residuals))
        bend = np.full_like(lean, weights**2 @ moves**2)
        return _ratio(np.array([lean, bend]), variance)

    def _correct_for_leverage(self) -> None:
        """Each sketch's weight in a term, enlarged by as much as the fit shrinks its residual.

        That is (I - H)^-½ for each unit's block H of the hat matrix. It is kept as the product of
        two matrices, in which a corrected unit has columns of its own.
        """
        design, units, asked = self.design, self.units, self.inverse[:, : self.terms]
        leverage = _quadratic_forms(design, self.inverse)
        lost = ((design[leverage > 1 - _TINY] @ asked) ** 2).sum(axis=0)
        corrected = design.copy()
        corrected.data *= np.repeat(_inverse_root(1 - leverage), np.diff(design.indptr))
        blocks, width = [asked], len(asked)
        several = np.flatnonzero(units.sizes > 1)
        for unit in several[np.argsort(-(units.sum @ leverage)[several])[:_MOST_CORRECTED]]:
            first, last = units.starts[unit : unit + 2]
            rows, entries = design[first:last], slice(*design.indptr[[first, last]])
            used, places = np.unique(rows.indices, return_inverse=True)
            rows = sparse.csr_array((rows.data, places, rows.indptr))
            products = (rows.T @ rows).toarray()
            scale = np.sqrt(products.diagonal())[:, None]
            roots, axes = _principal(products / scale / scale.T)
            root = axes * roots * scale
            leverages, turn = np.linalg.eigh(root.T @ self.inverse[np.ix_(used, used)] @ root)
            weights = turn.T @ root.T @ asked[used]
            lost += (weights[leverages > 1 - _TINY] ** 2).sum(axis=0)
            blocks.append((axes / roots / scale) @ (turn * _inverse_root(1 - leverages)) @ weights)
            corrected.data[entries], corrected.indices[entries] = rows.data, width + places
            width += len(used)
        parts = corrected.data, corrected.indices, corrected.indptr
        self._corrected_design = sparse.csr_array(parts, (design.shape[0], width))
        self._corrected_inverse = np.vstack(blocks)
        self.rests_on_one: Mask = lost > 1e-6 * asked.diagonal()

    def _variances(self, residuals: Floats, within: Floats) -> Floats:
        """(3, outcomes): of the sketches, of the units' levels, and of the units' own effects."""
        units, rows = self.units, len(residuals)
        total = (residuals**2).sum(axis=0)
        shared = ((units.sum @ residuals) ** 2).sum(axis=0) - total
        level = _ratio(shared, (units.sizes**2).sum() - rows).clip(0, total / rows)
        noise = _ratio((units.centred(residuals) ** 2).sum(axis=0), rows - len(units.sizes))
        spans = units.sum @ within**2
        along = ((units.weighted(within) @ residuals) ** 2).sum(axis=0) - noise * spans.sum()
        return np.array([total / rows * 1.001 - level, level, _ratio(along, spans @ spans).clip(0)])

    def _moments(self, weights: Floats, within: Floats) -> tuple[Floats, Floats]:
        """Of the covariances of the units' weighted residuals under each of `_variances` alone:
        their traces, and the traces of their products.
        """
        units, own = self.units, self.units.sum @ weights**2
        top = np.argsort(-own)[:_MOST_COUPLED]
        totals = (units.weighted(weights)[top] @ self.design).toarray()
        pulls = totals @ self.inverse
        diagonals, couplings = [own], [-pulls @ totals.T]
        for pattern in (np.ones(len(weights)), within):
            sums, columns = units.sum @ (weights * pattern), units.weighted(pattern) @ self.design
            crossed = sums[top, None] * (columns[top] @ pulls.T)
            diagonals.append(sums**2)
            couplings.append(pulls @ ((columns.T @ columns) @ pulls.T) - crossed - crossed.T)
        rest, coupled = np.array(diagonals), np.array(couplings)
        coupled[:, range(len(top)), range(len(top))] += rest[:, top]
        rest[:, top] = 0
        traces = rest.sum(axis=1) + np.einsum("cii->c", coupled)
        return traces, rest @ rest.T + np.einsum("cij,dij->cd", coupled, coupled)


def _principal(products: Floats) -> tuple[Floats, Floats]:
    """The roots of a symmetric matrix's eigenvalues that are not zero, and their vectors."""
    values, axes = np.linalg.eigh(products)
    return np.sqrt(values[values > _TINY]), axes[:, values > _TINY]


def _quadratic_forms(rows: sparse.csr_array, matrix: Floats) -> Floats:
    """Each row x's x'Mx, from its few entries. Every row has one."""
    starts, ends = rows.indptr[:-1], rows.indptr[1:]
    places = [starts + nth for nth in range((ends - starts).max())]
    entries = [
        (rows.indices.take(at, mode="clip"), rows.data.take(at, mode="clip") * (at < ends))
        for at in places
    ]
    return sum((a * b * matrix[i, j] for i, a in entries for j, b in entries), np.zeros(len(ends)))


def _inverse_root(values: Floats) -> Floats:
    return np.where(values > _TINY, values.clip(_TINY) ** -0.5, 0)


def _ratio(above: Floats, below: Floats | float) -> Floats:
    """0 where there is nothing to divide by."""
    ratio: Floats = np.divide(above, below, out=np.zeros_like(above), where=np.greater(below, 0))
    return ratio
