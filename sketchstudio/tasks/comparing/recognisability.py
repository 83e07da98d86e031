"""How recognisable each sketch is as what it is labelled, among the study's own categories."""

from typing import NamedTuple

import numpy as np

from sketchstudio.arrays import Floats, Ints
from sketchstudio.collection import Collection, Filter, conditions
from sketchstudio.models.catalogue import make_model
from sketchstudio.progress import SILENT, Progress
from sketchstudio.tasks.copies import DIMENSIONS, find_copies
from sketchstudio.tasks.out_of_fold import judge
from sketchstudio.tasks.seen import default_features, is_in_sample
from sketchstudio.tasks.study import Study, scope_words
from sketchstudio.tasks.vectors import compact_vectors, features_named


class Recognisability(NamedTuple):
    ids: Ints
    """Of the sketches that could be judged. `method` says which were left out."""
    probability: Floats
    method: str


def recognisability(
    collection: Collection,
    *,
    where: Filter = None,
    unit: str | None = None,
    features: str | None = None,
    progress: Progress = SILENT,
) -> Recognisability:
    """The calibrated probability of each sketch's label.

    It comes from a model that saw neither that sketch, nor a copy, nor any with the same `unit`.
    """
    where = conditions(where)
    study = Study.testable(collection, where).grouped_by(unit).learnable(unit)
    model = make_model("ridge")
    study.check_categories("recognisability", model)
    features = features or default_features(collection, study.ids)
    study = study.described_by(features)
    points = compact_vectors(collection, study.ids, features, DIMENSIONS, progress.part(0, 0.6))
    copies = find_copies(collection, study.ids, points, progress.part(0.6, 0.7))
    study = study.with_copies(copies.groups(study.labels)).learnable(unit)
    progress.report(0.7, "Measuring recognisability")
    found = judge(study, model, features, progress.part(0.7, 0.9))
    grouped = f" grouped by {unit}" if unit else ""
    notes = [
        f"The probability of the true label, for {study}{scope_words(where)}:"
        f" ridge regression on {features} features, in {found.scores.folds} folds{grouped}.",
        study.copies_note,
        *study.notes,
    ]
    if is_in_sample(collection, study.ids, features_named(features).trained_on):
        notes.append("In-sample: these features learned these labels, so it is inflated.")
    probability = np.empty(len(study), np.float32)
    for rows, _, calibrated in found.scores.calibrated(progress.part(0.9, 1)):
        probability[rows] = calibrated[np.arange(len(rows)), found.truth[rows]]
    return Recognisability(study.ids, probability, " ".join(filter(None, notes)))
