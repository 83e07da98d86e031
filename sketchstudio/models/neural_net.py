"""The paper's networks: tanh layers trained by stochastic gradient descent."""

import numpy as np
from sklearn.neural_network import MLPClassifier

from sketchstudio.arrays import Floats, Ints, Mask
from sketchstudio.errors import StudioError
from sketchstudio.models.base import Classifier
from sketchstudio.models.moments import category_means
from sketchstudio.models.pool import VectorPool
from sketchstudio.progress import Progress

OUTPUTS = ("softmax", "binary")
_BATCH = 128
_READ_AT_ONCE = 24_000
_MOST_NETWORKS = 1_000
_LEAST_STEPS = 200  # a small collection needs more passes to take enough steps
_NEGATIVES_EACH_POSITIVE = 15


class NeuralNet(Classifier):
    """`layers` gives the hidden widths, as in "400-300".

    The `softmax` output is one network for all categories. `binary` is one network per category,
    each shown its own sketches and, every epoch, a fresh sample of the others.
    """

    most_sketches = None

    def __init__(
        self,
        layers: str = "400-300",
        output: str = "softmax",
        epochs: int = 12,
        rate: float = 0.05,
        seed: int = 0,
    ) -> None:
        self.layers = layers
        self.output = output
        self.epochs = epochs
        self.rate = rate
        self.seed = seed

    @property
    def most_categories(self) -> int:
        return _MOST_NETWORKS if self.output == "binary" else super().most_categories

    def _learn(self, data: VectorPool, targets: Ints, progress: Progress) -> None:
        [self.mean_] = category_means(data, np.zeros_like(targets), progress.part(0, 0))
        centred = (vectors - self.mean_ for _, vectors in data.batches(progress.part(0, 0)))
        variance = sum(float(np.vdot(each, each)) for each in centred) / len(data)
        self.scale_ = float(np.sqrt(variance)) / 12 or 1
        if self.output == "softmax":
            networks = [self._train(data, targets, None, progress)]
        else:
            count = len(self.classes_)
            owns = (targets == category for category in range(count))
            networks = [
                self._train(data, own.astype(int), own, progress.step(step, count))
                for step, own in enumerate(owns)
            ]
        self.weights_ = [np.stack(w) for w in zip(*(n.coefs_ for n in networks), strict=True)]
        self.biases_ = [np.stack(b) for b in zip(*(n.intercepts_ for n in networks), strict=True)]

    def _train(
        self, data: VectorPool, targets: Ints, own: Mask | None, progress: Progress
    ) -> MLPClassifier:
        rng = np.random.default_rng(self.seed)
        rows = np.arange(len(targets)) if own is None else _with_some_negatives(own, rng)
        network = MLPClassifier(
            self._widths(),
            activation="tanh",
            solver="sgd",
            alpha=0.05,
            batch_size=min(_BATCH, len(rows)),
            learning_rate_init=self.rate,
            nesterovs_momentum=False,
            random_state=np.random.RandomState(self.seed),
        )
        epochs = max(self.epochs, _LEAST_STEPS // -(-len(rows) // _BATCH))
        classes = np.unique(targets)
        for epoch in range(epochs):
            if own is not None:
                rows = _with_some_negatives(own, rng)
            parts = [rows]
            if len(rows) > _READ_AT_ONCE:
                parts = np.array_split(rng.permutation(rows), len(rows) // _READ_AT_ONCE + 1)
            for some in progress.step(epoch, epochs).track(parts):
                vectors = data.take(some).vectors
                vectors -= self.mean_
                vectors /= self.scale_
                network.partial_fit(vectors, targets[some], classes=classes)
        return network

    def _widths(self) -> list[int]:
        widths = self.layers.split("-")
        if not all(width.strip().isdecimal() and 0 < int(width) <= 4096 for width in widths):
            raise StudioError(f'layers are widths up to 4096, like "400-300", not "{self.layers}"')
        return [int(width) for width in widths]

    def _score(self, batch: VectorPool) -> Floats:
        signal = (batch.vectors - self.mean_) / self.scale_
        for depth, (weights, biases) in enumerate(zip(self.weights_, self.biases_, strict=True)):
            signal = (np.tanh(signal) if depth else signal) @ weights + biases[:, None]
        scores = np.concatenate(list(signal), axis=1)
        # Between two categories scikit-learn's softmax has a single output.
        return scores if scores.shape[1] > 1 else np.hstack([-scores, scores]) / 2


def _with_some_negatives(own: Mask, rng: np.random.Generator) -> Ints:
    others = rng.permutation(np.flatnonzero(~own))[: _NEGATIVES_EACH_POSITIVE * own.sum()]
    return np.concatenate([np.flatnonzero(own), others])
