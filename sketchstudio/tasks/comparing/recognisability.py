"""How recognisable each sketch is as what it is labelled, among the study's own categories."""

from typing import NamedTuple

import numpy as np

from sketchstudio.arrays import Floats, Ints
from sketchstudio.collection import Collection, Filter, conditions
from sketchstudio.models.catalogue import make_model
from sketchstudio.progress import SILENT, Progress
from sketchstudio.tasks.evaluating import out_of_fold_scores
from sketchstudio.tasks.training import Dataset, scope_words
from sketchstudio.tasks.vectors import (
    DIMENSIONS,
    compact_vectors,
    default_features,
    features_named,
    find_copies,
    is_in_sample,
)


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
    dataset = Dataset.testable(collection, where).grouped_by(unit).learnable(unit)
    model = make_model("ridge")
    dataset.check_categories("recognisability", model)
    features = features or default_features(collection, dataset.ids)
    dataset = dataset.described_by(features)
    points = compact_vectors(collection, dataset.ids, features, DIMENSIONS, progress.part(0, 0.6))
    copies = find_copies(collection, dataset.ids, points, progress.part(0.6, 0.7))
    dataset = dataset.with_copies(copies.groups(dataset.labels)).learnable(unit)
    progress.report(0.7, "Measuring recognisability")
    found = out_of_fold_scores(dataset, model, features, progress.part(0.7, 0.9))
    grouped = f" grouped by {unit}" if unit else ""
    notes = [
        f"The probability of the true label, for {dataset}{scope_words(where)}:"
        f" ridge regression on {features} features, in {found.scores.folds} folds{grouped}.",
        dataset.copies_note,
        *dataset.notes,
    ]
    if is_in_sample(collection, dataset.ids, features_named(features).trained_on):
        notes.append("In-sample: these features learned these labels, so it is inflated.")
    probability = np.empty(len(dataset), np.float32)
    for rows, _, calibrated in found.scores.calibrated(progress.part(0.9, 1)):
        probability[rows] = calibrated[np.arange(len(rows)), found.truth[rows]]
    return Recognisability(dataset.ids, probability, " ".join(filter(None, notes)))
