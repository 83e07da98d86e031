"""Finding what is wrong with a collection: labels and strays."""

import numpy as np

from sketchstudio.analysis.neighbours import strayness
from sketchstudio.arrays import Floats, Ints, Labels, Rows, numbered, rows_by_group
from sketchstudio.models.recogniser import SURE
from sketchstudio.progress import Progress

SUSPECT_ODDS = 3.0
"""A label is suspect when the drawing makes another at least this many times as likely."""
FEWEST_JUDGED = 5
"""A model that has met fewer sketches of a category cannot say what is not one."""


def label_doubts(
    decisions: Floats, probabilities: Floats, targets: Ints, sizes: Ints
) -> dict[int, float]:
    """The suspect rows of (n, categories) out-of-fold decision values, and how suspect.

    A rival's odds are discounted by the categories' `sizes`, as rarity alone is no evidence.
    The own label counts twice: a hard sketch loses to a rival, but a wrong label is also rejected.
    """
    rows, rivals = np.arange(len(targets)), decisions.argmax(axis=1)
    needed = SUSPECT_ODDS * np.maximum(sizes[rivals] / sizes[targets], 1)
    outweighed = probabilities[rows, rivals] >= needed * probabilities[rows, targets]
    # A weak model outweighs many right labels: it must be sure, or find the label below chance.
    below_chance = probabilities[rows, targets] < 1 / probabilities.shape[1]
    outweighed &= below_chance | (probabilities[rows, rivals] >= SURE)
    doubts = decisions[rows, rivals] - 2 * decisions[rows, targets]
    suspects = np.flatnonzero(outweighed & (sizes[targets] >= FEWEST_JUDGED))
    return {int(row): float(doubts[row]) for row in suspects}


def stray_scores(points: Rows, labels: Labels, progress: Progress) -> Floats:
    """(n,) `strayness` within each sketch's own category."""
    scores, categories = np.zeros(len(points)), rows_by_group(numbered(labels)[1])
    for number, members in enumerate(categories):
        progress.report(number / len(categories))
        scores[members] = strayness(points[members], progress.step(number, len(categories)))
    return scores
