"""The paper's 500 numbers: how much a sketch uses each word of a vocabulary of line patterns."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from sklearn.cluster import MiniBatchKMeans
from sklearn.decomposition import PCA

from sketchstudio.arrays import Floats, Pixels
from sketchstudio.features.base import InkFeatures
from sketchstudio.features.gradients import local_patches, orientation_planes
from sketchstudio.locations import RESOURCES

VOCABULARY_FILE = RESOURCES / "models" / "hog-bof-vocabulary.npy"
BALANCE_FILE = RESOURCES / "models" / "hog-bof-balance.npz"
WORDS = 500
_BALANCED_AXES = 200
_ORIENTATIONS = 4
_PATCH_WIDTH = 90
_GRID = 28
_SOFTNESS = 0.15


class BagOfFeatures(InkFeatures):
    def describe(self, ink: Pixels) -> Floats:
        patches = patches_of(ink)
        if not len(patches):
            return np.zeros(WORDS, np.float32)
        # A softmax over the words. Unit vectors keep each exponent within float32's range.
        odds = np.column_stack([patches, np.ones(len(patches), np.float32)]) @ _log_odds()
        np.exp(odds, out=odds)
        shares = (1 / (odds @ np.ones(WORDS, np.float32))) @ odds / len(patches)
        # The square root stops a long straight line from drowning the rarer patterns.
        return np.asarray(np.sqrt(shares))


def patches_of(ink: Pixels) -> Floats:
    return local_patches(orientation_planes(ink, _ORIENTATIONS), _PATCH_WIDTH, _GRID)[0]


def learn_vocabulary(inks: Iterable[Pixels], seed: int = 0) -> Floats:
    """(500, 64) words, by k-means on a sample of each ink's patches. No label is involved."""
    rng = np.random.default_rng(seed)
    sample = np.concatenate([rng.permutation(patches_of(ink))[:60] for ink in inks])
    clustering = MiniBatchKMeans(WORDS, batch_size=8192, n_init=1, max_iter=30, random_state=seed)
    return np.asarray(clustering.fit(sample).cluster_centers_, np.float32)


def balanced(vectors: Floats) -> Floats:
    """(n, 200) from the average sketch, half whitened.

    A few directions, such as overall slant, vary most in every category and would decide every
    clustering. Whitening fully would raise the noise instead.
    """
    centre, axes = _balance()
    return vectors @ axes - centre @ axes


def learn_balance(vectors: Floats) -> dict[str, Floats]:
    """Learn what `balanced` applies, from sketches of all kinds. No label is involved."""
    pca = PCA(_BALANCED_AXES, svd_solver="full").fit(vectors)
    axes = pca.components_.T / pca.explained_variance_**0.25
    return {"centre": pca.mean_, "axes": axes.astype(np.float16)}


@cache
def _balance() -> tuple[Floats, Floats]:
    with np.load(BALANCE_FILE) as stored:
        return stored["centre"], stored["axes"].astype(np.float32)


@cache
def _log_odds() -> Floats:
    """(65, 500) from a patch and a final 1 to its closeness to each word, in softnesses."""
    words = np.load(VOCABULARY_FILE)
    return np.asarray(np.vstack([words.T, -np.square(words).sum(axis=1) / 2]) / _SOFTNESS**2)
