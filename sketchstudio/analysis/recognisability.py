"""Each sketch's probability of its label, from a ridge regression that left its group out."""

import numpy as np

from sketchstudio.analysis.ridge import Ridge
from sketchstudio.arrays import Floats, Ints, Mask, Rows
from sketchstudio.models.calibration import best_inverse_temperature, probabilities
from sketchstudio.progress import SILENT, Progress

FEWEST_BY_OTHERS = 4
PENALTY = 0.01
"""As a share of the vectors' variance. It gave the best held-out likelihood on real studies."""
_SCORES_CALIBRATED = 2_000_000


def is_large_enough(labels: Ints, groups: Ints) -> Mask:
    """Whether a sketch's category keeps enough examples, whichever group is left out."""
    (categories, _), sizes = np.unique([labels, groups], axis=1, return_counts=True)
    largest = np.zeros(labels.max() + 1, np.int64)
    np.maximum.at(largest, categories, sizes)
    return np.asarray((np.bincount(labels) - largest >= FEWEST_BY_OTHERS)[labels])


def label_probabilities(
    vectors: Rows, labels: Ints, groups: Ints, copy_of: Ints, progress: Progress = SILENT
) -> Floats:
    """Every category weighs the same. A sketch's copies are left out with its group."""
    ridge = LeaveOut(vectors, labels, progress.part(0, 0.3))
    every = 1 + len(labels) * len(ridge.sizes) // _SCORES_CALIBRATED
    some = list(ridge.scores(groups, copy_of, progress.part(0.3, 0.6), every))
    rows, scores = (np.concatenate(parts) for parts in zip(*some, strict=True))
    sharpness = best_inverse_temperature(scores, labels[rows], ridge.weights[rows])
    found = np.empty(len(labels), np.float32)
    for rows, scores in (
        some if every == 1 else ridge.scores(groups, copy_of, progress.part(0.6, 1))
    ):
        found[rows] = probabilities(scores, sharpness)[np.arange(len(rows)), labels[rows]]
    return found


class LeaveOut(Ridge):
    """A weighted ridge regression onto 1 for a sketch's category and 0 for the others."""

    def __init__(self, vectors: Rows, labels: Ints, progress: Progress = SILENT) -> None:
        self.sizes = sizes = np.bincount(labels)

        def targets(rows: Ints) -> Floats:
            return np.equal(labels[rows, None], np.arange(len(sizes))).astype(float)

        super().__init__(vectors, targets, 1 / (sizes[labels] * len(sizes)), PENALTY, progress)

    def _reweighted(self, scores: Floats, left_out: Floats) -> Floats:
        """Give back the weight that a category lost, or small ones would always score low."""
        return np.asarray(scores * self.sizes / np.maximum(self.sizes - left_out, 1))
