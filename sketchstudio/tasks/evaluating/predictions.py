"""Scoring what a model or a person elsewhere made of the sketches."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from sketchstudio.analysis.evaluation import evaluation_of_guesses, evaluation_of_probabilities
from sketchstudio.arrays import Labels, row_batches
from sketchstudio.collection import Among, Collection, Filter, conditions
from sketchstudio.errors import StudioError
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note
from sketchstudio.tasks.evaluating.experiments import Protocol, scored_side
from sketchstudio.tasks.evaluating.runs import Run
from sketchstudio.tasks.task import task
from sketchstudio.tasks.vectors import read_given
from sketchstudio.wording import count

Predictions: TypeAlias = Any
"""A field's name, an `.npz` file, a dictionary like that file, a DataFrame or an array."""
_ROUNDED_SUM = 1.02


@task(field="predictions")
def evaluate_predictions(
    collection: Collection,
    predictions: Predictions,
    *,
    name: str | None = None,
    where: Filter = None,
    group: str | None = None,
    split: str | None = None,
    progress: Progress = SILENT,
) -> Run:
    """Score the guesses or probabilities of any model or person against the labels.

    predictions: a field with a category for each sketch; a question, of which every answer is
        scored; or probabilities. Those are an `.npz` file or a dictionary with `names`, `classes`
        and `probabilities`, a DataFrame with a column for each class that is indexed by ids or
        names, or an array with the rows of `table` and the categories in sorted order.
    name: what to call a run of probabilities; by default the file's name.
    where, group, split: as for `evaluate`. If probabilities cover both sides of the field `split`,
        only its test side is scored, unless `split` is "".
    """
    protocol = Protocol.asked(collection, where, group, split)
    if isinstance(predictions, str) and not predictions.lower().endswith(".npz"):
        run = _of_guesses(collection, predictions, protocol, progress).save()
    else:
        run = _of_probabilities(collection, predictions, name, protocol, progress).save()
    progress.publish(run)
    return run


def _of_probabilities(
    collection: Collection,
    given: Predictions,
    name: str | None,
    protocol: Protocol,
    progress: Progress,
) -> Run:
    found = read_given(collection, given, "probabilities", protocol.where)
    sides = _sides(collection, conditions(protocol.where, Among(found.ids)))
    if protocol.split is None and {"train", "test"} <= sides:
        protocol = replace(protocol, split="split")
    provenance, dataset = protocol.provenance(collection), scored_side(collection, protocol)
    path = Path(given) if isinstance(given, str | Path) else None
    source, classes, width = path or "probabilities", found.classes, found.rows.shape[1]
    if classes is None and not (path or isinstance(given, Mapping)):
        classes = np.array(sorted(collection.overview(protocol.where).categories))
    if classes is None or classes.shape != (width,) or len(set(classes)) < width:
        raise StudioError(
            f"{source}: needs classes, a different one for each of its {width} columns"
        )
    if found.rows.min() < 0 or found.rows.sum(axis=1).max() > _ROUNDED_SUM:
        raise StudioError(f"{source}: a row is negative or sums to over 1; apply softmax to logits")
    classes = _spelled_like(dataset.labels, classes)
    if not np.isin(classes, dataset.labels).any():
        raise dataset.error(f"none of the classes is a label: they are such as {classes[0]}")
    dataset = dataset.without(~np.isin(dataset.ids, found.ids), "with no probabilities")
    if not len(dataset):
        raise dataset.error("there are no probabilities for these labelled sketches")
    dataset = dataset.with_copies_grouped(None, progress).noting_unknown(classes)
    if found.strangers:
        text = f"Left out: {count(found.strangers, 'row')} whose name is no sketch's."
        dataset = dataset.noting(Note("left_out", text))
    if "train" in sides and (trained := int(sum(np.char.lower(dataset.texts("split")) == "train"))):
        text = f"The score is inflated if the model learned the {trained:,} whose split is train."
        dataset = dataset.noting(Note("caution", text, trained))
    rows = np.searchsorted(found.ids, dataset.ids)
    batches = ((some, found.rows[rows[some]]) for some in row_batches(len(rows), width))
    model = name or (path.name if path else f"array-{found.digest}")
    return Run(
        collection=collection,
        provenance=provenance,
        key=protocol.key("probabilities", name or str(path or model)),
        name=name or (path.stem if path else "predictions"),
        model=model,
        title=model,
        method=protocol.method(
            f"Scored the probabilities of {count(width, 'category')} on {dataset}"
        ),
        notes=dataset.notes,
        ids=dataset.ids,
        evaluation=evaluation_of_probabilities(dataset.labels, classes, batches, dataset.groups),
        copies=dataset.copies,
        protocol=protocol.to_record(),
    )


def _sides(collection: Collection, where: Filter) -> set[str]:
    """The values of the field `split` among these sketches."""
    if not collection.fields().find("split"):
        return set()
    return {str(side).lower() for side in collection.values("split", collection.ids(where))}


def _of_guesses(collection: Collection, field: str, protocol: Protocol, progress: Progress) -> Run:
    target = collection.fields().named(field)
    field = target.name
    about_raters = (f"{field}.raters", f"{field}.share_correct") if target.question else ()
    read = [field, *(name for name in about_raters if name in collection.fields())]
    provenance, dataset = protocol.provenance(collection, *read), scored_side(collection, protocol)
    guessed = dataset.texts(field)
    if (blank := guessed == "").all():
        raise dataset.error(f"{field} is blank for every labelled sketch")
    dataset = dataset.without(blank, f"with a blank {field}").with_copies_grouped(None, progress)
    guessed, copies = guessed[~blank], dataset.copies
    opening = f"Compared {field} with the labels of {dataset}"
    if target.question:
        answers = collection.ratings.to(field, Among(dataset.ids))
        dataset = dataset.take(np.searchsorted(dataset.ids, [each.id for each in answers]))
        guessed = np.array([str(each.answer).strip() for each in answers])
        opening += f", scoring each of {count(len(answers), 'guess')}"
    guessed = _spelled_like(dataset.labels, guessed)
    if not np.isin(guessed, dataset.labels).any():
        raise dataset.error(f"no value of {field} is a label: it has values such as {guessed[0]}")
    return Run(
        collection=collection,
        provenance=provenance,
        key=protocol.key("predictions", field),
        name=field,
        model=field,
        title=f"The guesses in {field}",
        method=protocol.method(opening),
        notes=dataset.notes,
        ids=dataset.ids,
        evaluation=evaluation_of_guesses(dataset.labels, guessed[:, None], dataset.groups),
        copies=copies,
        protocol=protocol.to_record(),
    )


def _spelled_like(labels: Labels, names: Labels) -> Labels:
    """A name that differs from a label only in case stands for that label."""
    exact = set(labels.tolist())
    folded = {label.casefold(): label for label in sorted(exact)}
    return np.array([n if n in exact else folded.get(n.casefold(), n) for n in names.tolist()])
