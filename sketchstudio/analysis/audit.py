"""Finding what is wrong with a collection: scribbles, labels, overlapping categories, strays."""

from collections import Counter

import numpy as np

from sketchstudio.analysis.neighbours import strayness
from sketchstudio.arrays import Floats, Ints, Labels, Mask, Rows, numbered, rows_by_group
from sketchstudio.models.recogniser import SURE
from sketchstudio.progress import Progress

SUSPECT_ODDS = 3.0
"""A label is suspect when the drawing makes another at least this many times as likely."""
FEWEST_JUDGED = 5
"""A model that has met fewer sketches of a category cannot say what is not one."""
_BACKED, _SURE_ALONE = 0.15, 2 / 3
_FAINT, _UNRIVALLED = 0.01, 0.8
_WRONG_ODDS = 10.0
_OVERLAP_SHARE, _FEWEST_CONFUSED, _FEWEST_EACH_WAY = 0.1, 5, 2
_SCRIBBLE, _HINT_OF_LABEL = 0.6, 0.1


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


def sure_doubts(confidence: Floats, own: Floats) -> Floats:
    """(n,) the log odds against each label, or zero unless one judge alone is sure of another."""
    odds = confidence / own.clip(1e-12)
    return np.where((confidence >= _SURE_ALONE) & (odds >= _WRONG_ODDS), np.log(odds.clip(1)), 0)


def second_opinions(probabilities: Floats, opinions: Floats, targets: Ints) -> tuple[Ints, Mask]:
    """Each row's category by two judges together, and whether it is clearly not the own label.

    Both arrays are (n, categories). The second judge's is NaN for categories that it does not know.
    """
    rows, is_known = np.arange(len(targets)), ~np.isnan(opinions)
    among_these = np.nansum(opinions, axis=1)
    opinions = np.where(is_known, opinions, probabilities)
    best = (probabilities * opinions).argmax(axis=1)
    backing = opinions[rows, best]
    is_clear = backing >= np.where(is_known[rows, best], _BACKED, _SURE_ALONE)
    # The second judge may have given its probability to a synonym, such as coffee cup for mug.
    is_unrivalled = backing >= np.maximum(_UNRIVALLED * among_these, _FAINT)
    is_clear |= is_unrivalled & (probabilities[rows, best] >= _SURE_ALONE)
    odds = np.where(is_known[rows, targets], _WRONG_ODDS, SUSPECT_ODDS)
    return best, is_clear & (backing >= odds * opinions[rows, targets])


def overlaps(targets: Ints, guesses: Ints) -> dict[tuple[int, int], float]:
    """The categories that are often taken for each other, with the share of both that is."""
    wrong, sizes = targets != guesses, Counter(targets.tolist())
    confused = Counter(zip(targets[wrong].tolist(), guesses[wrong].tolist(), strict=True))
    found = {}
    for (own, other), forth in confused.items():
        back = confused[other, own]
        share = (forth + back) / (sizes[own] + sizes[other])
        is_mutual = min(forth, back) >= _FEWEST_EACH_WAY and forth + back >= _FEWEST_CONFUSED
        if is_mutual and share >= _OVERLAP_SHARE:
            found[own, other] = share
    return found


def scribble_scores(nothing: Floats, own: Floats, categories: Ints) -> Floats:
    """(n,) zero unless a sketch shows nothing, in a category whose usual sketch shows something.

    `own` is the probability of its label supposing that it shows something, or NaN.
    """
    scores = np.zeros(len(nothing))
    for members in rows_by_group(categories):
        if len(members) and np.median(nothing[members]) < SURE:
            scores[members] = nothing[members] * (1 - nothing[members].mean())
    return np.where((nothing >= _SCRIBBLE) & ~(own > _HINT_OF_LABEL), scores, 0)


def stray_scores(points: Rows, labels: Labels, progress: Progress) -> Floats:
    """(n,) `strayness` within each sketch's own category."""
    scores, categories = np.zeros(len(points)), rows_by_group(numbered(labels)[1])
    for number, members in enumerate(categories):
        progress.report(number / len(categories))
        scores[members] = strayness(points[members], progress.step(number, len(categories)))
    return scores
