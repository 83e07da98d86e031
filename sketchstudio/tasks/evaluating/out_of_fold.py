"""Every sketch of a dataset judged by a model that never saw it."""

from typing import NamedTuple

from sketchstudio.analysis.fold_scores import FoldScores
from sketchstudio.arrays import Ints, Labels, numbered
from sketchstudio.models.base import Classifier
from sketchstudio.models.splits import fold_numbers
from sketchstudio.progress import Progress
from sketchstudio.tasks.training import Dataset
from sketchstudio.tasks.vectors import lazy_vectors

_MANY_SKETCHES = 5_000
_MANY_CATEGORIES = 100


class OutOfFold(NamedTuple):
    categories: Labels
    truth: Ints
    scores: FoldScores


def out_of_fold_scores(
    dataset: Dataset, model: Classifier, features: str, progress: Progress
) -> OutOfFold:
    """Score a `learnable` dataset that the model can take, in 10 folds, or 5 if it is large."""
    categories, truth = numbered(dataset.labels)
    is_large = len(dataset) > _MANY_SKETCHES or len(categories) > _MANY_CATEGORIES
    fold_of = fold_numbers(truth, 5 if is_large else 10, groups=dataset.groups)
    data = dataset.pool(
        lazy_vectors(dataset.collection, dataset.ids, features, progress.part(0, 0))
    )
    scores = FoldScores(data, truth, fold_of)
    for _ in scores.learned(model, dataset.copy_of, progress):
        progress.check()
    return OutOfFold(categories, truth, scores)
