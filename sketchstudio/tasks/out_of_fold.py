"""Every sketch judged by a model that never saw it, even where training has to take a sample."""

from typing import NamedTuple

import numpy as np

from sketchstudio.analysis.validation import calibrate_folds, learn_fold, widened
from sketchstudio.arrays import Floats, Ints, Labels
from sketchstudio.models.base import Classifier
from sketchstudio.models.kernels import MAX_SKETCHES
from sketchstudio.models.pool import VectorPool
from sketchstudio.models.splits import fold_numbers, training_rows
from sketchstudio.progress import Progress
from sketchstudio.tasks.study import Study
from sketchstudio.tasks.vectors import vector_batches, vectors_of

_MANY = 5_000


class OutOfFold(NamedTuple):
    categories: Labels
    truth: Ints
    scores: Floats
    """(n, categories), as are the calibrated `probabilities`."""
    probabilities: Floats
    folds: int
    note: str
    """Says so if the models learned from a sample."""


def judge(study: Study, model: Classifier, features: str, progress: Progress) -> OutOfFold:
    """Of a `learnable` study, in 10 folds, or 5 if it is large."""
    collection, ids = study.collection, study.ids
    categories, truth = np.unique(study.labels, return_inverse=True)
    fold_of = fold_numbers(truth, 10 if len(study) <= _MANY else 5, groups=study.groups)
    folds = int(fold_of.max()) + 1
    pooled = np.flatnonzero(np.isin(ids, study.sampled(MAX_SKETCHES).ids))
    vectors = vectors_of(collection, ids[pooled], features, progress.part(0, 0))
    data = VectorPool.of(vectors, study.groups[pooled])
    scores = np.empty((len(study), len(categories)), np.float32)
    for fold in range(folds):
        step = progress.step(fold, folds)
        train = np.flatnonzero(np.isin(pooled, training_rows(fold_of == fold, study.copy_of)))
        fitted = learn_fold(model, data.take(train), truth[pooled][train], step.part(0, 0.9))
        judged = np.flatnonzero(fold_of == fold)
        for rows, some in vector_batches(collection, ids[judged], features, step.part(0.9, 1)):
            scores[judged[rows]] = widened(fitted.scores(some), fitted.classes_, len(categories))
    calibrated = calibrate_folds(scores, truth, fold_of, progress.part(1, 1))
    note = ""
    if len(pooled) < len(study):
        note = f"The folds' models learned from a stratified sample of {len(pooled):,}."
    return OutOfFold(categories, truth, scores, calibrated, folds, note)
