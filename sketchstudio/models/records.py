"""What a model file holds for each kind of model.

The names on the left are the file format, and never change. Classes and their attributes, on the
right, may be renamed freely.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from sketchstudio.models.base import Classifier
from sketchstudio.models.gda import GaussianDiscriminant
from sketchstudio.models.hierarchical import HierarchicalSVM
from sketchstudio.models.knn import NearestNeighbours
from sketchstudio.models.linear import LinearScores
from sketchstudio.models.neural_net import NeuralNet
from sketchstudio.models.one_vs_all import OneVsAllSVM
from sketchstudio.models.one_vs_one import OneVsOneSVM
from sketchstudio.models.whitened import WhitenedSVM


@dataclass(frozen=True)
class Record:
    estimator: type[Classifier]
    parameters: tuple[str, ...]
    """By the names that users give to `--set`."""
    arrays: Mapping[str, str]
    """A list of arrays is stored as `name.0`, `name.1` and so on."""
    dimensions: Callable[[Any], int]
    """The length of the vectors that a restored model takes."""
    is_sound: Callable[[Any], bool] = lambda _: True
    """Checks the indices that scoring one vector would not reach."""


def _boundaries_are_sound(model: Any) -> bool:
    model.boundary_weights().check_format(full_check=True)
    return True


_KERNEL = ("kernel", "C", "c", "gamma")
_BOUNDARIES = {
    "support_vectors_": "support_vectors_",
    "weights_": "weights_",
    "columns_": "columns_",
    "starts_": "starts_",
    "biases_": "biases_",
}
_ONE_VS_ALL = {**_BOUNDARIES, "C_": "C_", "c_": "c_"}

RECORDS = {
    "NearestNeighbours": Record(
        NearestNeighbours,
        ("k",),
        {"vectors_": "vectors_", "squared_lengths_": "squared_lengths_", "targets_": "targets_"},
        lambda model: model.vectors_.shape[1],
        lambda model: np.array_equal(np.unique(model.targets_), np.arange(len(model.classes_))),
    ),
    "GaussianDiscriminant": Record(
        GaussianDiscriminant,
        ("covariance", "shrinkage", "own_share"),
        {"whitening_": "whitening_", "means_": "means_", "offsets_": "offsets_", "axes_": "axes_"},
        lambda model: len(model.whitening_),
    ),
    "OneVsAllSVM": Record(
        OneVsAllSVM,
        (*_KERNEL, "negatives", "search", "seed"),
        _ONE_VS_ALL,
        lambda model: model.support_vectors_.shape[1],
        _boundaries_are_sound,
    ),
    "WhitenedSVM": Record(
        WhitenedSVM,
        ("C", "gamma", "shrinkage"),
        {**_ONE_VS_ALL, "centre_": "centre_", "whitening_": "whitening_"},
        lambda model: len(model.centre_),
        _boundaries_are_sound,
    ),
    "OneVsOneSVM": Record(
        OneVsOneSVM,
        (*_KERNEL, "voting"),
        {
            "support_vectors_": "support_vectors_",
            "starts_": "starts_",
            "alphas_": "alphas_",
            "biases_": "biases_",
        },
        lambda model: model.support_vectors_.shape[1],
    ),
    "HierarchicalSVM": Record(
        HierarchicalSVM,
        (*_KERNEL, "tree", "routing", "seed"),
        {**_BOUNDARIES, "joins_": "joins_", "sides_": "sides_"},
        lambda model: model.support_vectors_.shape[1],
        lambda model: (
            _boundaries_are_sound(model) and np.array_equal(model.category_tree.sides, model.sides_)
        ),
    ),
    "NeuralNet": Record(
        NeuralNet,
        ("layers", "output", "epochs", "rate", "seed"),
        {"mean_": "mean_", "scale_": "scale_", "weights_": "weights_", "biases_": "biases_"},
        lambda model: len(model.mean_),
    ),
    "LinearScores": Record(
        LinearScores,
        ("ridge",),
        {"weights_": "weights_", "biases_": "biases_"},
        lambda model: model.weights_.shape[1],
    ),
}
