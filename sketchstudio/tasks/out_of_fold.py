"""Every sketch of a study judged by a model that never saw it."""

from typing import NamedTuple

from sketchstudio.analysis.fold_scores import FoldScores
from sketchstudio.analysis.validation import learn_fold
from sketchstudio.arrays import Ints, Labels, numbered
from sketchstudio.models.base import Classifier
from sketchstudio.models.splits import fold_numbers, training_rows
from sketchstudio.progress import Progress
from sketchstudio.tasks.study import Study
from sketchstudio.tasks.vectors import described

_MANY_SKETCHES = 5_000
_MANY_CATEGORIES = 100


class OutOfFold(NamedTuple):
    categories: Labels
    truth: Ints
    scores: FoldScores
    folds: int


def judge(study: Study, model: Classifier, features: str, progress: Progress) -> OutOfFold:
    """Of a `learnable` study that the model can take, in 10 folds, or 5 if it is large."""
    categories, truth = numbered(study.labels)
    is_large = len(study) > _MANY_SKETCHES or len(categories) > _MANY_CATEGORIES
    fold_of = fold_numbers(truth, 5 if is_large else 10, groups=study.groups)
    folds = int(fold_of.max()) + 1
    data = study.pool(described(study.collection, study.ids, features, progress.part(0, 0)))
    scores = FoldScores(data, truth, fold_of)
    for fold in range(folds):
        step, train = progress.step(fold, folds), training_rows(fold_of == fold, study.copy_of)
        fitted = learn_fold(model, data.take(train), truth[train], step.part(0, 0.9))
        scores.add(fold, fitted, step.part(0.9, 1))
    return OutOfFold(categories, truth, scores, folds)
