"""The ways in which one category is drawn: k-means, with k chosen by silhouette."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from sklearn import config_context
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import euclidean_distances
from threadpoolctl import ThreadpoolController

from sketchstudio.analysis.neighbours import principal_axes, sample, strayness
from sketchstudio.analysis.separation import CLEAR_VALLEY, valley_depth
from sketchstudio.arrays import Floats, Ints
from sketchstudio.features.base import unit
from sketchstudio.progress import SILENT, Progress

OUTLIER = -1
FITTED_ON = 1_000
"""A larger category is clustered on a sample of this size, and the rest join the nearest style."""
_DIMENSIONS = 100
_RESTARTS = 4
_REFERENCES = 10
_TESTED_KS = (2, 3, 5)
_SIGNIFICANT = 3.5  # standard deviations above the references
_LUMPY = 1.0  # the mean valley depth over all k
_UNMISTAKABLE_VALLEY = 3.5
_SMALLEST_STYLE = 3
_RESAMPLES = 8
_RESAMPLED_SHARE = 0.8
_ALWAYS_RESAMPLED = 3  # every k up to this, and the best

Placing = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class Styles:
    """A clustering for every k that was tried. Row k - 1 of each array is for k styles."""

    best_k: int
    style_of: Ints
    """(ks, n) numbered from the largest style down, or `OUTLIER`."""
    oddness: Floats
    """(ks, n) the distance from the style's centre."""
    silhouettes: Floats
    """(ks, n) NaN for outliers, for sketches outside the sample, and for k = 1."""
    reference: Floats
    """(ks,) the mean silhouette of data with no structure, where it was measured."""
    positions: Floats
    """(n, 2) along the two main axes."""
    valleys: Floats
    """(ks,) the `valley_depth` between the styles, where it was measured."""
    stabilities: Floats
    """(ks,) the mean adjusted Rand index with clusterings of resamples, where it was measured."""

    @property
    def max_k(self) -> int:
        return len(self.style_of)

    @property
    def outliers(self) -> Ints:
        return np.flatnonzero(self.style_of[0] == OUTLIER)

    def silhouette(self, k: int) -> float | None:
        return None if k == 1 else float(np.nanmean(self.silhouettes[k - 1]))

    def stability(self, k: int) -> float | None:
        return None if np.isnan(value := self.stabilities[k - 1]) else float(value)

    def are_separate(self, k: int) -> bool:
        """False for one style, and for stretches of one range."""
        return bool(self.valleys[k - 1] >= CLEAR_VALLEY)

    def clusters(self, k: int) -> list[Ints]:
        """Each style's members, from typical to odd."""
        order = np.argsort(self.oddness[k - 1], kind="stable")
        return [order[self.style_of[k - 1, order] == style] for style in range(k)]


def find_styles(
    vectors: Floats,
    space: Placing | None = None,
    *,
    max_k: int = 10,
    progress: Progress = SILENT,
) -> Styles:
    """Cluster one category's (n, d) vectors by distance, or by their angles in another `space`."""
    with (
        _threads().limit(limits=1, user_api="openmp"),
        config_context(assume_finite=True, skip_parameter_validation=True),
    ):
        return _find_styles(np.asarray(vectors, np.float32), space, max_k, progress)


def _find_styles(vectors: Floats, space: Placing | None, max_k: int, progress: Progress) -> Styles:
    strays = strayness(vectors) > 0
    fitted = np.flatnonzero(~strays)
    if len(fitted) > FITTED_ON:  # by content, so that adding a sketch hardly changes the sample
        keys = np.array([zlib.crc32(vectors[row].tobytes()) for row in fitted])
        fitted = np.sort(fitted[np.argsort(keys, kind="stable")[:FITTED_ON]])
    vectors = space(vectors) if space else vectors
    mean, axes = principal_axes(vectors[fitted], _DIMENSIONS)
    offsets = vectors @ axes - mean @ axes
    place = _as_directions(mean, axes) if space else np.asarray
    points = place(offsets)
    known, distances = points[fitted], euclidean_distances(points[fitted])
    distinct = len(np.unique(vectors[fitted], axis=0))
    ks = range(1, max(min(max_k, len(fitted) // _SMALLEST_STYLE, distinct), 1) + 1)

    style_of = np.empty((len(ks), len(points)), np.int8)
    oddness = np.empty(style_of.shape, np.float32)
    silhouettes = np.full(style_of.shape, np.nan, np.float32)
    valleys, stabilities, reference = np.full((3, len(ks)), np.nan)
    for k in progress.part(0, 0.2).track(ks):
        to_centres = euclidean_distances(points, _centres(known, k))
        style_of[k - 1], oddness[k - 1] = to_centres.argmin(axis=1), to_centres.min(axis=1)
        if k > 1:
            silhouettes[k - 1, fitted] = _silhouettes(distances, style_of[k - 1, fitted])
            valleys[k - 1] = valley_depth(known, style_of[k - 1, fitted])
    style_of[:, strays] = OUTLIER

    scores = {k: float(silhouettes[k - 1, fitted].mean()) for k in ks[1:]}
    sound = [k for k in scores if np.bincount(style_of[k - 1, fitted]).min() >= _SMALLEST_STYLE]
    best_k = 1
    if sound:
        best_k = max(sound, key=scores.__getitem__)
        tested = sorted({best_k, *(k for k in _TESTED_KS if k in scores)})
        chance = _silhouettes_by_chance(offsets[fitted], place, tested, progress.part(0.2, 0.7))
        reference[np.subtract(tested, 1)] = chance.mean(axis=0)
        overall = chance.mean(axis=1)
        bar = overall.mean() + _SIGNIFICANT * overall.std()
        above_chance = np.mean([scores[k] for k in tested]) > bar
        # Skewed and uniform data beat a Gaussian cloud too, but have no valleys.
        lumpy = valleys[best_k - 1] >= CLEAR_VALLEY or np.nanmean(valleys) >= _LUMPY
        if not (above_chance and lumpy) and valleys[best_k - 1] < _UNMISTAKABLE_VALLEY:
            best_k = 1
    resampled = [k for k in scores if k <= _ALWAYS_RESAMPLED or k == best_k]
    for k in progress.part(0.7, 1).track(resampled):
        stabilities[k - 1] = _stability(known, style_of[k - 1, fitted], k)
    positions = np.pad(offsets[:, :2], ((0, 0), (0, max(2 - offsets.shape[1], 0))))
    return Styles(
        best_k, style_of, oddness, silhouettes, reference, positions, valleys, stabilities
    )


def _as_directions(mean: Floats, axes: Floats) -> Placing:
    """From offsets along the axes to unit vectors, with a coordinate for the rest of the mean."""
    along = mean @ axes
    centre = np.append(along, np.linalg.norm(mean - axes @ along))
    return lambda offsets: unit(np.pad(offsets, ((0, 0), (0, 1))) + centre)


def _centres(points: Floats, k: int, seed: int = 0) -> Floats:
    """(k, d) the best of several restarts, the largest cluster's first."""
    if k == 1:
        return np.asarray(points.mean(axis=0, keepdims=True))
    fitted = KMeans(k, n_init=_RESTARTS, random_state=seed).fit(points)
    sizes = np.bincount(fitted.labels_, minlength=k)
    return np.asarray(fitted.cluster_centers_[np.argsort(-sizes, kind="stable")])


def _stability(points: Floats, style_of: Ints, k: int) -> float:
    """How far the styles found in part of the points agree, on all of them, with these."""
    agreements = []
    for resample in range(_RESAMPLES):
        part = points[sample(len(points), round(_RESAMPLED_SHARE * len(points)), resample)]
        if len(np.unique(part, axis=0)) < k:
            return np.nan
        again = euclidean_distances(points, _centres(part, k, resample)).argmin(axis=1)
        agreements.append(adjusted_rand_score(style_of, again))
    return float(np.mean(agreements))


def _silhouettes(distances: Floats, style_of: Ints) -> Floats:
    """Rousseeuw's (b - a) / max(a, b). scikit-learn's checks would outlast the clustering."""
    members = style_of[:, None] == np.unique(style_of)
    others = members.sum(axis=0) - members
    mean_distance = distances @ members.astype(np.float32) / np.maximum(others, 1)
    own, nearest = mean_distance[members], np.where(members, np.inf, mean_distance).min(axis=1)
    with np.errstate(invalid="ignore"):
        values = np.nan_to_num((nearest - own) / np.maximum(own, nearest))
    return np.where(others[members] > 0, values, 0)


def _silhouettes_by_chance(
    offsets: Floats, place: Placing, ks: list[int], progress: Progress
) -> Floats:
    """(references, ks) for Gaussian clouds with exactly the offsets' spread along each axis."""
    rng = np.random.default_rng(0)
    scores = np.empty((_REFERENCES, len(ks)))
    spread = np.linalg.norm(offsets, axis=0)
    for reference in progress.track(range(_REFERENCES)):
        noise = rng.standard_normal(offsets.shape, np.float32)
        cloud = place(np.linalg.qr(noise - noise.mean(axis=0))[0] * spread)
        distances = euclidean_distances(cloud)
        for column, k in enumerate(ks):
            style_of = KMeans(k, n_init=_RESTARTS, random_state=0).fit(cloud).labels_
            scores[reference, column] = _silhouettes(distances, style_of).mean()
    return scores


@cache
def _threads() -> ThreadpoolController:
    """On so few points, k-means spends longer waking threads than working."""
    return ThreadpoolController()
