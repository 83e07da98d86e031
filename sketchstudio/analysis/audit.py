"""Finding what is wrong with a collection: labels and strays."""

import numpy as np

from sketchstudio.analysis.neighbours import strayness
from sketchstudio.arrays import Floats, Ints, Labels
from sketchstudio.progress import Progress

SUSPECT_ODDS = 3.0
"""A label is suspect when the drawing makes another at least this many times as likely."""
FEWEST_JUDGED = 5
"""A model that has met fewer sketches of a category cannot say what is not one."""


def label_doubts(decisions: Floats, probabilities: Floats, targets: Ints) -> dict[int, float]:
    """The suspect rows of (n, categories) out-of-fold SVM decision values, and how suspect.

    A rival's odds are discounted by how much commoner it is, as rarity alone is no evidence.
    The own label counts twice: a hard sketch loses to a rival, but a wrong label is also rejected.
    """
    rows, rivals, sizes = np.arange(len(targets)), decisions.argmax(axis=1), np.bincount(targets)
    needed = SUSPECT_ODDS * np.maximum(sizes[rivals] / sizes[targets], 1)
    outweighed = probabilities[rows, rivals] >= needed * probabilities[rows, targets]
    doubts = decisions[rows, rivals] - 2 * decisions[rows, targets]
    suspects = np.flatnonzero(outweighed & (sizes[targets] >= FEWEST_JUDGED))
    return {int(row): float(doubts[row]) for row in suspects}


def stray_scores(points: Floats, labels: Labels, progress: Progress) -> Floats:
    """(n,) `strayness` within each sketch's own category."""
    names, targets = np.unique(labels, return_inverse=True)
    scores = np.zeros(len(points))
    for category in progress.track(range(len(names))):
        members = targets == category
        scores[members] = strayness(points[members])
    return scores
