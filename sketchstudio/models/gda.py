"""Gaussian discriminant analysis."""

import numpy as np
from sklearn.utils.extmath import randomized_svd

from sketchstudio.arrays import Floats, Ints, rows_by_group
from sketchstudio.models.base import Classifier
from sketchstudio.models.moments import category_means, scatter
from sketchstudio.models.pool import VectorPool
from sketchstudio.progress import Progress

COVARIANCES = ("shared", "per-category")
_MAX_DIMENSIONS = 800
_MAX_RANK = 80


class GaussianDiscriminant(Classifier):
    """One Gaussian per category.

    The shared covariance is shrunk towards a sphere by `shrinkage`. Eighty sketches cannot fix
    500 dimensions, so a `per-category` covariance is the category's own, along its 80 main axes,
    mixed into the shared one with the weight `own_share`. Vectors of more than 800 dimensions are
    first projected on their principal components.
    """

    most_sketches = None

    def __init__(
        self, covariance: str = "shared", shrinkage: float = 0.2, own_share: float = 0.2
    ) -> None:
        self.covariance = covariance
        self.shrinkage = shrinkage
        self.own_share = own_share

    def _learn(self, data: VectorPool, targets: Ints, progress: Progress) -> None:
        basis = None
        if data.dimensions > _MAX_DIMENSIONS:
            some = data.take(slice(None, None, len(data) // 4000 + 1)).vectors
            basis = randomized_svd(some, _MAX_DIMENSIONS, n_iter=1, random_state=0)[2].T
        means = category_means(data, targets, progress.part(0, 0.2))
        within = scatter(data, means, targets, progress.part(0.2, 0.6), basis)
        whitening = self._whitening(within / len(data))
        self.whitening_ = whitening if basis is None else basis @ whitening
        self.means_ = means @ self.whitening_
        self.offsets_ = np.log(np.bincount(targets) / len(targets)).astype(np.float32)
        if self.covariance == "per-category":
            self._learn_own_axes(data, targets, progress.part(0.6, 1))

    def _whitening(self, covariance: Floats) -> Floats:
        variances, axes = np.linalg.eigh(covariance)
        shrunk = (1 - self.shrinkage) * variances.clip(0) + self.shrinkage * variances.mean()
        return np.asarray(axes / np.sqrt(shrunk + 1e-9), np.float32)

    def _learn_own_axes(self, data: VectorPool, targets: Ints, progress: Progress) -> None:
        """Invert I + own covariance by the Woodbury identity, which needs only the main axes."""
        odds = self.own_share / (1 - self.own_share)
        dimensions = self.whitening_.shape[1]
        self.axes_ = np.zeros((len(self.classes_), _MAX_RANK, dimensions), np.float32)
        for category, rows in enumerate(rows_by_group(targets)):
            own = np.empty((0, dimensions), np.float32)
            for _, vectors in data.take(rows).batches(progress.step(category, len(self.classes_))):
                own = np.vstack([own, vectors @ self.whitening_ - self.means_[category]])
                if len(own) > dimensions:  # the triangle has the same axes and lengths
                    own = np.asarray(np.linalg.qr(own, mode="r"))
            _, lengths, axes = np.linalg.svd(own, full_matrices=False)
            extra = odds * lengths[:_MAX_RANK] ** 2 / len(rows)
            self.axes_[category, : len(extra)] = (
                axes[:_MAX_RANK].T * (1 + 1 / extra.clip(1e-12)) ** -0.5
            ).T
            self.offsets_[category] -= (1 - self.own_share) * np.log1p(extra).sum() / 2

    def _score(self, batch: VectorPool) -> Floats:
        white = batch.vectors @ self.whitening_
        scores = white @ self.means_.T - np.square(self.means_).sum(axis=1) / 2 + self.offsets_
        if self.covariance == "per-category":
            along = self.axes_ @ white.T - self.axes_ @ self.means_[:, :, None]
            scores += np.square(along).sum(axis=1).T / 2
        return np.asarray(scores)
