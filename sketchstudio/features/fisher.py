"""Fisher vectors: how a sketch's patches differ from a Gaussian mixture of all sketches'."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture

from sketchstudio.arrays import Floats, Pixels
from sketchstudio.features.base import InkFeatures, unit
from sketchstudio.features.gradients import local_patches, mirrored, orientation_planes
from sketchstudio.features.spatial import pyramid
from sketchstudio.locations import RESOURCES

MIXTURE_FILE = RESOURCES / "models" / "fisher-mixture.npz"
_PATCHES = ((40, 32), (80, 24))  # width, grid
_COMPONENTS = 38
_GAUSSIANS = 80


class Mixture(NamedTuple):
    centre: Floats
    projection: Floats
    weights: Floats
    means: Floats
    variances: Floats


class FisherVectors(InkFeatures):
    """Fisher vectors of an ink's patches, with the orientation pyramid.

    They are pooled with the mirror image's: a dog faces either way.
    """

    def describe(self, ink: Pixels) -> Floats:
        planes, mixture = orientation_planes(ink, 8), _mixture()
        sides = [planes, mirrored(planes)]
        points = np.concatenate([_project(*_patches(side), *mixture[:2]) for side in sides])
        outline = unit(pyramid(sides[0]) + pyramid(sides[1]))
        return unit(np.concatenate([_encode(points, mixture), 0.6 * outline]))


def learn_mixture(inks: Iterable[Pixels], seed: int = 0) -> Mixture:
    """Fit the projection and the Gaussians to a sample of each ink's patches, without labels."""
    rng = np.random.default_rng(seed)
    described = (np.hstack(_patches(orientation_planes(ink, 8))) for ink in inks)
    sample = np.concatenate([rng.permutation(rows)[:40] for rows in described])
    patches, positions = sample[:, :-2], sample[:, -2:]
    pca = PCA(_COMPONENTS, random_state=seed).fit(patches)
    fitted = GaussianMixture(
        _GAUSSIANS, covariance_type="diag", reg_covar=1e-4, max_iter=40, tol=0.02, random_state=seed
    ).fit(_project(patches, positions, pca.mean_, pca.components_.T))
    parts = pca.mean_, pca.components_.T, fitted.weights_, fitted.means_, fitted.covariances_
    return Mixture(*(np.asarray(part, np.float32) for part in parts))


def _patches(planes: Floats) -> tuple[Floats, Floats]:
    patches, positions = zip(*(local_patches(planes, *size) for size in _PATCHES), strict=True)
    return np.concatenate(patches), np.concatenate(positions)


def _project(patches: Floats, positions: Floats, centre: Floats, projection: Floats) -> Floats:
    return np.hstack([(patches - centre) @ projection, positions])


def _encode(points: Floats, mixture: Mixture) -> Floats:
    _, _, weights, means, variances = mixture
    squares = np.square(points)
    constant = np.log(weights) - (np.log(variances) + means**2 / variances).sum(axis=1) / 2
    shares = _soft_assignment(
        points @ (means / variances).T - squares @ (0.5 / variances).T + constant
    )
    mass, first, second = shares.sum(axis=0)[:, None], shares.T @ points, shares.T @ squares
    shift = (first - mass * means) / np.sqrt(variances)
    spread = ((second - 2 * means * first + mass * means**2) / variances - mass) / 2**0.5
    gradient = (np.hstack([shift, spread]) / np.sqrt(weights)[:, None]).ravel()
    return unit(np.sign(gradient) * np.sqrt(np.abs(gradient)))


@cache
def _mixture() -> Mixture:
    with np.load(MIXTURE_FILE) as stored:
        return Mixture(**stored)


def _soft_assignment(log_odds: Floats) -> Floats:
    """A softmax by rows, floored because arithmetic on subnormal numbers is many times slower."""
    odds = np.exp(np.maximum(log_odds - log_odds.max(axis=1, keepdims=True), -40))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
