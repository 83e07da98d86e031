"""Seeded, stratified ways to divide labelled sketches, for categories of any size."""

import numpy as np

from sketchstudio.arrays import Ints, Labels

_HELD_OUT_ONE_IN = 5


def fold_numbers(labels: Labels, folds: int, seed: int = 0) -> Ints:
    """(n,) each sketch's fold. Each category is dealt round the folds like cards."""
    order = _shuffled_by_category(labels, seed)
    numbers = np.empty(len(labels), np.intp)
    numbers[order] = np.arange(len(labels)) % folds
    return numbers


def hold_out(labels: Labels, seed: int = 0) -> tuple[Ints, Ints]:
    """Indices to train on and to check with: a fifth of each category, but never its only one."""
    held = _places_in_category(labels, seed) % _HELD_OUT_ONE_IN == 1
    return np.flatnonzero(~held), np.flatnonzero(held)


def stratified_sample(labels: Labels, size: int, seed: int = 0) -> Ints:
    """Sorted indices of at most `size` sketches in the categories' proportions.

    Every category's first two come before any third, so that small ones are not lost.
    """
    _, targets, counts = np.unique(labels, return_inverse=True, return_counts=True)
    places = _places_in_category(targets, seed)
    priority = np.where(places < 2, places - 2, places / counts[targets])
    return np.sort(np.argsort(priority, kind="stable")[:size])


def _shuffled_by_category(labels: Labels, seed: int) -> Ints:
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    return shuffled[np.argsort(labels[shuffled], kind="stable")]


def _places_in_category(labels: Labels, seed: int) -> Ints:
    order = _shuffled_by_category(labels, seed)
    places = np.empty(len(labels), np.intp)
    places[order] = np.arange(len(labels)) - np.searchsorted(labels[order], labels[order])
    return places
