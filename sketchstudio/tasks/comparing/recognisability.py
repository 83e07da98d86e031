"""How recognisable each sketch is as what it is labelled, among the study's own categories."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sketchstudio.collection import (
    INCLUDED,
    LABELLED,
    Collection,
    Columns,
    Condition,
    Filter,
    Where,
    conditions,
)
from sketchstudio.models.catalogue import make_model
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note
from sketchstudio.tasks.comparing.design import RECOGNISABILITY, Design
from sketchstudio.tasks.evaluating import out_of_fold_scores
from sketchstudio.tasks.kept import FIELDS_ONLY, Kept
from sketchstudio.tasks.training import Dataset, scope_words
from sketchstudio.tasks.vectors import (
    DIMENSIONS,
    compact_vectors,
    default_features,
    features_named,
    find_copies,
    is_in_sample,
)

_MEASURED_WHOLE = 25_000
_SPELLINGS = (RECOGNISABILITY, "recognizability")


@dataclass(frozen=True, eq=False, kw_only=True)
class Recognisability(Kept):
    kind = RECOGNISABILITY

    unit: str | None
    asked: str | None
    """The features that the user named, if any."""
    values: Columns | None = field(default=None, metadata=FIELDS_ONLY)
    """None in a result that was loaded."""

    def __str__(self) -> str:
        return "Recognisability"

    def columns(self) -> Columns | None:
        return self.values


def ensure_recognisability(
    collection: Collection,
    design: Design,
    scope: tuple[Condition, ...],
    features: str | None,
    progress: Progress,
) -> tuple[Design, Recognisability | None]:
    """Measure it if the design needs it. A field of the user's by that name is used as it is.

    Returns the design in the field's own spelling.
    """
    fields = collection.fields()
    own = {each.name.casefold() for each in fields.users}

    def is_ours(name: str | None) -> bool:
        return name is not None and name.casefold() in set(_SPELLINGS) - own

    parts = [part for part in ("measure", "by", "colour") if is_ours(getattr(design, part))]
    if not parts:
        return design, None
    for name in (design.measure, design.by, design.unit, design.colour):
        if name and not is_ours(name):
            fields.named(name)  # a misspelling should not wait for the long work
    scope = tuple(c for c in scope if not (isinstance(c, Where) and is_ours(c.field)))
    unit = fields.named(design.unit).name if design.unit else None
    respelt: dict[str, Any] = dict.fromkeys(parts, RECOGNISABILITY)
    wanted, found = conditions(scope, LABELLED, INCLUDED), Recognisability.load(collection)
    if not (
        found
        and not found.stale
        and (found.unit, found.asked) == (unit, features)
        and collection.count(conditions(wanted, found.provenance.where)) == collection.count(wanted)
    ):
        # On the whole collection unless that is large, so that no filter changes a sketch's value.
        where = () if collection.count([LABELLED, INCLUDED]) <= _MEASURED_WHOLE else scope
        found = recognisability(
            collection, where=where, unit=unit, features=features, progress=progress
        )
        progress.check()
        found = found.save()
    return design._replace(**respelt), found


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
    where, asked = conditions(where), features
    read = ["label", "label_source", *([unit] if unit else [])]
    provenance = collection.results.provenance(conditions(where, LABELLED, INCLUDED), read)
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
    notes = dataset.noting_copies().notes
    if is_in_sample(collection, dataset.ids, features_named(features).trained_on):
        inflated = "In-sample: these features learned these labels, so it is inflated."
        notes += (Note("in_sample", inflated),)
    probability = np.empty(len(dataset), np.float32)
    for rows, _, calibrated in found.scores.calibrated(progress.part(0.9, 1)):
        probability[rows] = calibrated[np.arange(len(rows)), found.truth[rows]]
    return Recognisability(
        collection=collection,
        provenance=provenance,
        features=features,
        method=f"Recognisability is the probability of the true label, for {dataset}"
        f"{scope_words(where)}: ridge regression on {features} features, in"
        f" {found.scores.folds} folds{grouped}.",
        notes=notes,
        unit=unit,
        asked=asked,
        values=Columns(dataset.ids, {RECOGNISABILITY: probability}),
    )
