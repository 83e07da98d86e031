"""Finding what is wrong with a collection: labels, copies and strays."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from sketchstudio.analysis.neighbours import strayness
from sketchstudio.arrays import Floats, Ints, Labels, Pixels
from sketchstudio.features.base import unit
from sketchstudio.progress import Progress
from sketchstudio.sketch.ink import shrink

SUSPECT_ODDS = 3.0
"""A label is suspect when another is at least this many times as likely."""
SAME_INK = 0.93
_CANDIDATE_DISTANCE = 0.4


def label_doubts(decisions: Floats, targets: Ints, inverse_temperature: float) -> dict[int, float]:
    """The suspect rows of (n, categories) out-of-fold SVM decision values, and how suspect.

    The own label counts twice: a hard sketch loses to a rival, but a wrong label is also rejected.
    """
    own = decisions[np.arange(len(targets)), targets]
    lead = decisions.max(axis=1) - own
    suspects = np.flatnonzero(inverse_temperature * lead >= np.log(SUSPECT_ODDS))
    return {int(row): float(lead[row] - own[row]) for row in suspects}


def stray_scores(points: Floats, labels: Labels, progress: Progress) -> Floats:
    """(n,) `strayness` within each sketch's own category."""
    names, targets = np.unique(labels, return_inverse=True)
    scores = np.zeros(len(points))
    for category in progress.track(range(len(names))):
        members = targets == category
        scores[members] = strayness(points[members])
    return scores


def close_pairs(points: Floats, progress: Progress) -> Iterator[tuple[int, int]]:
    """(later, earlier) for each sketch whose nearest earlier one is much nearer than is usual."""
    half_lengths = np.square(points).sum(axis=1) / 2
    nearest, distance = np.zeros(len(points), np.intp), np.full(len(points), np.inf)
    for start in progress.track(range(1, len(points), 256)):
        rows = np.arange(start, min(start + 256, len(points)))
        closeness = points[rows] @ points[: rows[-1]].T - half_lengths[: rows[-1]]
        closeness[:, start:][rows[:, None] <= np.arange(start, rows[-1])] = -np.inf
        nearest[rows] = closeness.argmax(axis=1)
        distance[rows] = np.linalg.norm(points[rows] - points[nearest[rows]], axis=1)
    apart = 2 * np.sqrt(half_lengths.mean())  # between two sketches taken at random
    for later in np.flatnonzero(distance <= _CANDIDATE_DISTANCE * apart + 1e-4):
        yield int(later), int(nearest[later])


def ink_likeness(first: Pixels, second: Pixels) -> float:
    """The cosine between two inks, blurred just enough to forgive a pixel's shift."""
    a, b = (
        ndimage.gaussian_filter(shrink(each, 128).astype(float), 0.7) for each in (first, second)
    )
    return float(unit(a.ravel()) @ unit(b.ravel()))
