"""Distances between sketches' vectors: who is near, who is alone, and fewer dimensions."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from sklearn.decomposition import PCA

from sketchstudio.arrays import Floats, Ints, Rows, row_batches, rows_by_group, take_highest
from sketchstudio.progress import SILENT, Progress
from sketchstudio.workers import on_threads

_AXES_FROM = 3_000
_PROBES = 4
_POINTS_PER_CENTRE = 50
_ROUNDS = 5
_QUERIES_AT_ONCE = 512
_POINTS_AT_ONCE = 2_048
_COMPANIONS = 3
_STRAY_DEVIATIONS = 3.0
_STRAY_RATIO = 1.2


def sample(count: int, size: int, seed: int = 0) -> Ints:
    """Sorted indices of `size` things out of `count`, or of all of them."""
    return np.sort(np.random.default_rng(seed).choice(count, min(size, count), replace=False))


def principal_axes(vectors: Floats, dimensions: int) -> tuple[Floats, Floats]:
    """The mean, and (d, at most `dimensions`) axes along which (n, d) vectors vary most."""
    dimensions = min(dimensions, *vectors.shape)
    solver = "full" if len(vectors) <= 300 else "randomized"
    with np.errstate(invalid="ignore", divide="ignore"):  # identical vectors have no variance
        pca = PCA(dimensions, svd_solver=solver, iterated_power=2, random_state=0).fit(vectors)
    return pca.mean_, pca.components_.T


def principal_components(vectors: Rows, dimensions: int, progress: Progress = SILENT) -> Floats:
    """(n, at most `dimensions`) every vector along the main axes of a few thousand of them."""
    mean, axes = principal_axes(vectors[sample(len(vectors), _AXES_FROM)], dimensions)
    return projected(vectors, mean, axes, progress)


def projected(vectors: Rows, mean: Floats, axes: Floats, progress: Progress) -> Floats:
    points = np.empty((len(vectors), axes.shape[1]), np.float32)
    for rows in progress.track(row_batches(*vectors.shape)):
        points[rows] = (vectors[rows] - mean) @ axes
    return points


class Neighbours(NamedTuple):
    rows: Ints
    """(queries, k) nearest first, as are the Euclidean `distances`."""
    distances: Floats


class NeighbourIndex:
    """Finds the nearest of (n, d) points.

    More than `exact_up_to` points are divided into about √n cells by k-means, and a query is
    compared with those of its nearest few cells. That finds nearly all true neighbours.
    """

    def __init__(
        self, points: Floats, progress: Progress = SILENT, *, exact_up_to: int = 30_000
    ) -> None:
        self._points = np.asarray(points, np.float32)
        self._centres: Floats | None = None
        self._members: list[Ints] = [np.arange(len(points))]
        if len(points) > exact_up_to:
            self._centres = _cell_centres(self._points, progress)
            homes = _exactly(self._points, self._centres, 1, progress).rows[:, 0]
            self._members = rows_by_group(homes, len(self._centres))

    def search(self, queries: Floats, k: int, progress: Progress = SILENT) -> Neighbours:
        """Find each query's `k` nearest points, or all of them if there are fewer."""
        return self._search(np.asarray(queries, np.float32), min(k, len(self._points)), progress)

    def among_themselves(self, k: int, progress: Progress = SILENT) -> Neighbours:
        """Each point's nearest others."""
        return self._search(self._points, min(k, len(self._points) - 1), progress, np.equal)

    def nearest_earlier(self, progress: Progress = SILENT) -> Neighbours:
        """Each point's nearest among the rows before it. With none, the distance is infinite."""
        return self._search(self._points, 1, progress, np.less_equal, complete=False)

    def _search(
        self,
        queries: Floats,
        k: int,
        progress: Progress,
        barred: np.ufunc | None = None,
        *,
        complete: bool = True,
    ) -> Neighbours:
        """`barred(query's row, point's row)` says which pairs do not count."""
        search = _Search(queries, self._points, k, barred)
        everyone = np.arange(len(self._points))
        if self._centres is None:
            search.compare([(np.arange(len(queries)), everyone)], progress)
            return search.result()
        probed = _exactly(queries, self._centres, _PROBES, progress.part(0, 0.2)).rows
        for turn, cells in enumerate(probed.T):
            pairs = zip(rows_by_group(cells, len(self._members)), self._members, strict=True)
            search.compare(pairs, progress.part(0.2, 1).step(turn, _PROBES))
        if complete:
            search.compare([(search.start_again_if_short(), everyone)], progress.part(1, 1))
        return search.result()


class _Search:
    """The best so far for each query. Closeness is x·y - |y|²/2, which orders like distance."""

    def __init__(self, queries: Floats, points: Floats, k: int, barred: np.ufunc | None) -> None:
        self._queries, self._points, self._barred = queries, points, barred
        self._rows = np.zeros((len(queries), k), np.intp)
        self._closeness = np.full((len(queries), k), -np.inf, np.float32)

    def compare(self, groups: Iterable[tuple[Ints, Ints]], progress: Progress) -> None:
        """Each group is some queries and the points to try. No query may be in two groups."""
        pieces = [
            (asking[start : start + _QUERIES_AT_ONCE], members)
            for asking, members in groups
            for start in range(0, len(asking), _QUERIES_AT_ONCE)
        ]
        if len(pieces) > 1:
            on_threads(self._compare, pieces, progress)
        elif pieces:
            self._compare(pieces[0])

    def start_again_if_short(self) -> Ints:
        """The queries that have not found k points yet."""
        short = np.flatnonzero(np.isinf(self._closeness).any(axis=1))
        self._closeness[short] = -np.inf
        return short

    def result(self) -> Neighbours:
        squared = _squared_lengths(self._queries)[:, None] - 2 * self._closeness
        return Neighbours(self._rows, np.sqrt(squared.clip(0)))

    def _compare(self, piece: tuple[Ints, Ints]) -> None:
        asking, members = piece
        queries, k = self._queries[asking], self._rows.shape[1]
        rows, best = self._rows[asking], self._closeness[asking]
        for start in range(0, len(members), _POINTS_AT_ONCE):
            some = members[start : start + _POINTS_AT_ONCE]
            points = self._points[some]
            closeness = queries @ points.T
            closeness -= _squared_lengths(points) / 2
            if self._barred:
                np.putmask(closeness, self._barred(asking[:, None], some), -np.inf)
            columns, values = take_highest(closeness, k)
            kept, best = take_highest(np.hstack([best, values]), k)
            rows = np.take_along_axis(np.hstack([rows, some[columns]]), kept, axis=1)
        self._rows[asking], self._closeness[asking] = rows, best


def _exactly(queries: Floats, points: Floats, k: int, progress: Progress) -> Neighbours:
    return NeighbourIndex(points, exact_up_to=len(points)).search(queries, k, progress)


def _cell_centres(points: Floats, progress: Progress) -> Floats:
    """A few rounds of k-means on a sample: cells only have to be compact, not the best."""
    cells = int(np.sqrt(len(points)))
    some = points[sample(len(points), _POINTS_PER_CENTRE * cells)]
    centres = some[sample(len(some), cells, seed=1)]
    for _ in range(_ROUNDS):
        homes = _exactly(some, centres, 1, progress.part(0, 0)).rows[:, 0]
        centres = np.array([some[own].mean(axis=0) for own in rows_by_group(homes) if len(own)])
    return centres


def _squared_lengths(points: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", points, points))


def strayness(vectors: Floats, progress: Progress = SILENT) -> Floats:
    """(n,) zero for a sketch in company, else how many deviations too far off its neighbours are.

    The distance is to the third nearest, so two strays cannot vouch for each other. It must be
    unusual for the whole group and also for those neighbours, so a loose style is not strays.
    """
    if len(vectors) < 2 * _COMPANIONS + 2:
        return np.zeros(len(vectors))
    companions, distances = NeighbourIndex(vectors, progress).among_themselves(
        _COMPANIONS, progress
    )
    reach = distances[:, -1].astype(np.float64)
    usual = np.median(reach)
    deviation = max(1.4826 * np.median(np.abs(reach - usual)), 0.05 * usual, 1e-3)
    scores = (reach - usual) / deviation
    alone = reach > _STRAY_RATIO * reach[companions].mean(axis=1)
    return np.where(alone & (scores > _STRAY_DEVIATIONS), scores, 0)
