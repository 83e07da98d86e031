"""Seeded, stratified ways to divide labelled sketches, for categories of any size.

Sketches with the same number in `groups` always end up on the same side.
"""

import numpy as np

from sketchstudio.arrays import Floats, Ints, Labels, Mask, numbered, rows_by_group

_HELD_OUT_ONE_IN = 5


def fold_numbers(labels: Labels, folds: int, seed: int = 0, groups: Ints | None = None) -> Ints:
    """(n,) each sketch's fold. There are fewer folds only when there are fewer groups.

    Groups are placed first, and the other sketches of each category are then dealt round the folds
    like cards. scikit-learn's `StratifiedGroupKFold` is too slow for 20,000 groups of one.
    """
    targets, folds = numbered(labels)[1], min(folds, max(len(labels), 2))
    totals = np.bincount(targets)
    numbers = np.full(len(labels), -1)
    shares, sizes = np.zeros((len(totals), folds)), np.zeros(folds)
    for members in _largest_first(groups, seed):
        own = targets[members]
        fold = np.lexsort([sizes, shares[own].sum(axis=0).round(9)])[0]
        numbers[members] = fold
        np.add.at(shares[:, fold], own, 1 / totals[own])
        sizes[fold] += len(members)
    order = _by_category(targets, _shuffled(len(labels), seed))
    order = order[numbers[order] < 0]
    numbers[order] = np.resize(np.argsort(sizes, kind="stable"), len(order))
    return numbers


def side_numbers(labels: Labels, shares: Floats, seed: int, groups: Ints, keys: Ints) -> Ints:
    """(n,) each sketch's side, where the sides are to have these `shares` of every category.

    Each group goes to the side that is owed most. The other sketches then make up what is owed,
    in an order that their random `keys` fix, so that few change sides when others come or go.
    """
    targets = numbered(labels)[1]
    numbers, owed = np.full(len(labels), -1), np.zeros((targets.max() + 1, len(shares)))
    for members in _largest_first(groups, seed):
        own = targets[members]
        np.add.at(owed, own, shares)
        claims = np.where(shares > 0, owed[own].mean(axis=0) + owed.sum(axis=0), -np.inf)
        numbers[members] = side = claims.argmax()
        np.add.at(owed[:, side], own, -1)
    odd = 2 * np.random.default_rng(seed).integers(2**62) + 1
    order = np.argsort(keys * odd, kind="stable")  # the product wraps, which shuffles them by seed
    order, carried = order[numbers[order] < 0], np.zeros(len(shares))
    for category, rows in enumerate(rows_by_group(targets[order], len(owed))):
        if len(rows):
            carried += owed[category] + len(rows) * shares
            wanted = np.cumsum(carried.clip(0) + 1e-9 * shares)
            sizes = np.diff(np.round(wanted / wanted[-1] * len(rows)).astype(int), prepend=0)
            numbers[order[rows]] = np.repeat(np.arange(len(shares)), sizes)
            carried -= sizes
    return numbers


def training_rows(tested: Mask, *kinships: Ints) -> Ints:
    """The rows that share a number with no tested row, in any of these numberings."""
    related = [np.isin(numbers, numbers[tested]) for numbers in kinships]
    return np.flatnonzero(~np.any([tested, *related], axis=0))


def hold_out(labels: Labels, seed: int = 0, groups: Ints | None = None) -> tuple[Ints, Ints]:
    """Indices to train on and to check with: about a fifth of each category, but never all."""
    labels = numbered(labels)[1]
    if groups is None or len(np.unique(groups)) == len(groups):
        held = _places_in_category(labels, _shuffled(len(labels), seed)) % _HELD_OUT_ONE_IN == 1
    else:
        held = fold_numbers(labels, _HELD_OUT_ONE_IN, seed, groups) == 1
        unlearned = ~np.isin(labels, labels[~held])
        held &= ~np.isin(groups, groups[unlearned])
    return np.flatnonzero(~held), np.flatnonzero(held)


def stratified_sample(labels: Labels, size: int, order: Ints | None = None) -> Ints:
    """Sorted indices of at most `size` sketches in the categories' proportions.

    Every category's first two come before any third, so that small ones are not lost. Within a
    category they are taken in `order`, which by default is a seeded shuffle.
    """
    targets = numbered(labels)[1]
    counts = np.bincount(targets)
    places = _places_in_category(targets, _shuffled(len(labels), 0) if order is None else order)
    priority = np.where(places < 2, places - 2, places / counts[targets])
    return np.sort(np.argsort(priority, kind="stable")[:size])


def _largest_first(groups: Ints | None, seed: int) -> list[Ints]:
    """The members of each group of two or more, with groups of one size in a seeded order."""
    if groups is None:
        return []
    _, sizes = np.unique(groups, return_counts=True)
    members, ends = np.argsort(groups, kind="stable"), np.cumsum(sizes)
    shuffled = np.random.default_rng(seed).permutation(np.flatnonzero(sizes > 1))
    order = shuffled[np.argsort(-sizes[shuffled], kind="stable")]
    return [members[ends[group] - sizes[group] : ends[group]] for group in order]


def _shuffled(count: int, seed: int) -> Ints:
    return np.random.default_rng(seed).permutation(count)


def _by_category(labels: Labels, order: Ints) -> Ints:
    return order[np.argsort(labels[order], kind="stable")]


def _places_in_category(labels: Labels, order: Ints) -> Ints:
    order = _by_category(labels, order)
    places = np.empty(len(labels), np.intp)
    places[order] = np.arange(len(labels)) - np.searchsorted(labels[order], labels[order])
    return places
