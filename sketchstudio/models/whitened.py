"""An SVM for learned features, whose sketches all crowd round one direction."""

from sketchstudio.arrays import Floats, Ints
from sketchstudio.features.base import unit
from sketchstudio.models.gda import GaussianDiscriminant
from sketchstudio.models.one_vs_all import OneVsAllSVM
from sketchstudio.models.pool import VectorPool
from sketchstudio.progress import Progress


class WhitenedSVM(OneVsAllSVM):
    """One-vs-all RBF SVMs on centred unit vectors, with variation within categories damped.

    The whitening depends on the labels, so this model cannot share a study's kernel matrix.
    """

    def __init__(self, C: float = 1.0, gamma: float = 1.0, shrinkage: float = 0.8) -> None:
        super().__init__("rbf", C, gamma=gamma)
        self.shrinkage = shrinkage

    def chosen_parameters(self) -> dict[str, object]:
        return {}

    def _learn(self, data: VectorPool, targets: Ints, progress: Progress) -> None:
        self.centre_ = data.vectors.mean(axis=0)
        gaussians = GaussianDiscriminant(shrinkage=self.shrinkage).learn(data, targets)
        self.whitening_ = gaussians.whitening_
        super()._learn(self._whitened(data), targets, progress)

    def _score(self, batch: VectorPool) -> Floats:
        return super()._score(self._whitened(batch))

    def _whitened(self, data: VectorPool) -> VectorPool:
        return VectorPool.of(unit((data.vectors - self.centre_) @ self.whitening_), data.groups)
