"""The models on offer. A new one is a module and a line here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sketchstudio.errors import StudioError
from sketchstudio.models.base import Classifier
from sketchstudio.models.gda import COVARIANCES, GaussianDiscriminant
from sketchstudio.models.hierarchical import ROUTINGS, TREES, HierarchicalSVM
from sketchstudio.models.kernels import KERNELS
from sketchstudio.models.knn import NearestNeighbours
from sketchstudio.models.linear import LinearScores
from sketchstudio.models.neural_net import OUTPUTS, NeuralNet
from sketchstudio.models.one_vs_all import OneVsAllSVM
from sketchstudio.models.one_vs_one import VOTINGS, OneVsOneSVM
from sketchstudio.models.whitened import WhitenedSVM


@dataclass(frozen=True)
class Parameter:
    """A setting that users may change: one of `choices`, a number within `limits`, or free."""

    title: str
    choices: tuple[str, ...] = ()
    limits: tuple[float, float] | None = None


@dataclass(frozen=True)
class ModelKind:
    title: str
    about: str
    estimator: type[Classifier]
    preset: Mapping[str, Any] = field(default_factory=dict)
    paper_accuracy: float | None = None
    """The test accuracy in the paper's Table 1, for the six that it lists."""


PARAMETERS = {
    "k": Parameter("Neighbours, K", limits=(1, 200)),
    "covariance": Parameter("Covariance", COVARIANCES),
    "shrinkage": Parameter("Shrinkage", limits=(0.001, 1)),
    "own_share": Parameter("Share of a category's own covariance", limits=(0.01, 0.99)),
    "kernel": Parameter("Kernel", KERNELS),
    "C": Parameter("Penalty, C", limits=(0.001, 1000)),
    "c": Parameter("Quadratic offset, c", limits=(0, 100)),
    "gamma": Parameter("RBF gamma", limits=(0.001, 100)),
    "negatives": Parameter("Share of negatives", limits=(0.001, 1)),
    "search": Parameter("Search for C and c"),
    "voting": Parameter("Voting", VOTINGS),
    "layers": Parameter("Hidden layers"),
    "output": Parameter("Output", OUTPUTS),
    "epochs": Parameter("Epochs", limits=(1, 1000)),
    "rate": Parameter("Learning rate", limits=(0.001, 1)),
    "tree": Parameter("Tree", tuple(TREES)),
    "ridge": Parameter("Ridge penalty", limits=(0.001, 100)),
    "routing": Parameter("Routing", ROUTINGS),
}

MODELS = {
    "knn": ModelKind(
        "Nearest neighbours",
        "The K most similar sketches vote, the nearer counting for more.",
        NearestNeighbours,
        paper_accuracy=0.4414,
    ),
    "gda": ModelKind(
        "Gaussian discriminant",
        "One Gaussian per category, all of one shape.",
        GaussianDiscriminant,
        paper_accuracy=0.4889,
    ),
    "ova-svm": ModelKind(
        "One-vs-all SVM",
        "An SVM for each category against the rest. The paper's best.",
        OneVsAllSVM,
        paper_accuracy=0.577,
    ),
    "ovo-svm": ModelKind(
        "One-vs-one SVM",
        "An SVM for each pair of categories, and a majority vote.",
        OneVsOneSVM,
        paper_accuracy=0.4615,
    ),
    "neural-net": ModelKind(
        "Neural network",
        "Two tanh layers on the features, and a softmax.",
        NeuralNet,
        paper_accuracy=0.4345,
    ),
    "hierarchical-svm": ModelKind(
        "Hierarchical SVM",
        "A tree of the most confused groups, with an SVM at each fork.",
        HierarchicalSVM,
        paper_accuracy=0.437,
    ),
    "balanced-svm": ModelKind(
        "Balanced tree SVM",
        "A tree with even branches, where every turn's probability counts.",
        HierarchicalSVM,
        {"tree": "balanced", "routing": "soft", "C": 3.0},
    ),
    "ovo-svm-weighted": ModelKind(
        "One-vs-one, weighted",
        "Each pair's vote is weighed by its confidence.",
        OneVsOneSVM,
        {"voting": "confidence"},
    ),
    "ova-svm-linear": ModelKind(
        "One-vs-all, linear",
        "Straight boundaries between categories.",
        OneVsAllSVM,
        {"kernel": "linear", "C": 3.0},
    ),
    "ova-svm-rbf": ModelKind(
        "One-vs-all, RBF", "Boundaries from a Gaussian kernel.", OneVsAllSVM, {"kernel": "rbf"}
    ),
    "ova-svm-whitened": ModelKind(
        "One-vs-all, whitened",
        "An RBF kernel that discounts how sketches vary within a category. Made for SigLIP 2.",
        WhitenedSVM,
    ),
    "gda-per-category": ModelKind(
        "Gaussian, per category",
        "Each category's Gaussian has partly its own shape.",
        GaussianDiscriminant,
        {"covariance": "per-category"},
    ),
    "neural-net-400": ModelKind(
        "Network of 400", "One hidden layer of 400 units.", NeuralNet, {"layers": "400"}
    ),
    "neural-net-600": ModelKind(
        "Network of 600", "One hidden layer of 600 units.", NeuralNet, {"layers": "600"}
    ),
    "neural-net-binary": ModelKind(
        "One network per category",
        "A small yes-or-no network for each category.",
        NeuralNet,
        {"layers": "32", "output": "binary"},
    ),
    "ridge": ModelKind(
        "Linear ridge",
        "Least squares with a penalty: quick, and good on learned features.",
        LinearScores,
    ),
}

PAPER_MODELS = tuple(name for name, kind in MODELS.items() if kind.paper_accuracy)
EVERYDAY_MODELS = (*PAPER_MODELS, "ridge")


def make_model(name: str, settings: Mapping[str, Any] | None = None) -> Classifier:
    """An unfitted model. `settings` override its preset, and may be given as text."""
    if name not in MODELS:
        raise StudioError(f"no model is called {name}: choose from {', '.join(MODELS)}")
    model = MODELS[name].estimator(**MODELS[name].preset)
    defaults = editable_parameters(model)
    for key, value in (settings or {}).items():
        if key not in defaults:
            raise StudioError(f"{name} has no parameter {key}: it has {', '.join(defaults)}")
        model.set_params(**{key: _checked(key, value, type(defaults[key]))})
    return model


def editable_parameters(model: Classifier) -> dict[str, Any]:
    values = model.get_params()
    return {key: values[key] for key in PARAMETERS if key in values}


def _checked(key: str, value: Any, kind: type) -> Any:
    parameter = PARAMETERS[key]
    try:
        value = {"true": True, "false": False}[str(value).lower()] if kind is bool else kind(value)
    except (KeyError, ValueError):
        raise StudioError(f"{key} cannot be {value}") from None
    if parameter.choices and value not in parameter.choices:
        raise StudioError(f"{key} is one of {', '.join(parameter.choices)}, not {value}")
    if parameter.limits and not parameter.limits[0] <= value <= parameter.limits[1]:
        raise StudioError("{} is from {:g} to {:g}".format(key, *parameter.limits))
    return value


def default_parameters(model: str) -> dict[str, Any]:
    return editable_parameters(make_model(model))
