"""What the paper asks of particular models, beyond their accuracy."""

import warnings
from typing import Any

import numpy as np
from scipy.stats import normaltest

from sketchstudio.arrays import Floats, Labels
from sketchstudio.models.base import Classifier
from sketchstudio.models.gda import GaussianDiscriminant
from sketchstudio.models.hierarchical import HierarchicalSVM
from sketchstudio.models.knn import NearestNeighbours
from sketchstudio.models.one_vs_all import OneVsAllSVM
from sketchstudio.models.pool import VectorPool
from sketchstudio.models.splits import stratified_sample

MOST_NEIGHBOURS = 30
_FEWEST_FOR_NORMALITY = 20
_MOST_FOR_NORMALITY = 24_000  # with more, the slightest departure fails the test


def diagnose(
    model: Classifier,
    train: VectorPool,
    labels: Labels,
    unseen: VectorPool,
    truth: Labels,
    best_scores: Floats,
) -> dict[str, Any]:
    """JSON values about a model, given its training part and each test sketch's top score."""
    match model:
        case NearestNeighbours():
            return {"accuracy_by_k": _accuracy_by_k(model, unseen, truth).tolist()}
        case GaussianDiscriminant():
            some = stratified_sample(labels, _MOST_FOR_NORMALITY)
            share = non_normal_share(train.take(some), labels[some])
            return {} if share is None else {"non_normal": share}
        case OneVsAllSVM():
            searched = {"C": model.C_, "c": model.c_} if model.search else {}
            return {"rejected": float(np.mean(best_scores < 0)), **searched}
        case HierarchicalSVM():
            return {"depth": model.category_tree.depth}
    return {}


def non_normal_share(data: VectorPool, labels: Labels) -> float | None:
    """The share of features, within a category, that fail D'Agostino and Pearson's test at 5%."""
    shares, targets = [], np.unique(labels, return_inverse=True)[1]
    for category in np.flatnonzero(np.bincount(targets) >= _FEWEST_FOR_NORMALITY):
        own = data.take(np.flatnonzero(targets == category)).vectors.astype(np.float64)
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            shares.append(np.mean(~(normaltest(own).pvalue >= 0.05)))  # a constant fails too
    return float(np.mean(shares)) if shares else None


def _accuracy_by_k(model: NearestNeighbours, unseen: VectorPool, truth: Labels) -> Floats:
    guesses = [
        model.votes_by_k(unseen.take(rows).vectors, MOST_NEIGHBOURS).argmax(axis=2)
        for rows in (slice(start, start + 256) for start in range(0, len(unseen), 256))
    ]
    return np.asarray((model.classes_[np.hstack(guesses)] == truth).mean(axis=1))
