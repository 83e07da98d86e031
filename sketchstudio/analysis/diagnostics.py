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

MOST_NEIGHBOURS = 30
_FEWEST_FOR_NORMALITY = 20


def diagnose(
    model: Classifier,
    train: VectorPool,
    labels: Labels,
    unseen: VectorPool,
    truth: Labels,
    scores: Floats,
) -> dict[str, Any]:
    """JSON values about a fitted model, given its training part and its scores on the test part."""
    match model:
        case NearestNeighbours():
            return {"accuracy_by_k": _accuracy_by_k(model, unseen.vectors, truth).tolist()}
        case GaussianDiscriminant():
            share = non_normal_share(train, labels)
            return {} if share is None else {"non_normal": share}
        case OneVsAllSVM():
            searched = {"C": model.C_, "c": model.c_} if model.search else {}
            return {"rejected": float(np.mean(scores.max(axis=1) < 0)), **searched}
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


def _accuracy_by_k(model: NearestNeighbours, unseen: Floats, truth: Labels) -> Floats:
    guesses = [
        model.votes_by_k(unseen[start : start + 256], MOST_NEIGHBOURS).argmax(axis=2)
        for start in range(0, len(unseen), 256)
    ]
    return np.asarray((model.classes_[np.hstack(guesses)] == truth).mean(axis=1))
