"""Scoring what a model or a person elsewhere made of the sketches."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from sketchstudio.advice import Advice
from sketchstudio.analysis.evaluation import evaluation_of_guesses, evaluation_of_probabilities
from sketchstudio.arrays import Labels, row_batches
from sketchstudio.collection import (
    INCLUDED,
    LABELLED,
    Among,
    Collection,
    Filter,
    Provenance,
    Where,
    conditions,
)
from sketchstudio.errors import StudioError
from sketchstudio.models.recogniser import plain_name
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note, left_out
from sketchstudio.tasks.evaluating.experiments import Protocol, scored_side
from sketchstudio.tasks.evaluating.runs import Run
from sketchstudio.tasks.task import task
from sketchstudio.tasks.training import Dataset
from sketchstudio.tasks.vectors import read_given
from sketchstudio.wording import count

Predictions: TypeAlias = Any
"""A field's name, an `.npz` file, a dictionary like that file, a DataFrame or an array."""
_ROUNDED_SUM = 1.02
_SPLIT = "split"
_FORMER = "that an earlier split had in train"
_OUT_OF_FOLD = Advice({"split": ""}, lead="For out-of-fold predictions, give")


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
    where, group, split: as for `evaluate`. A model may have learned the training side of the field
        `split`, so that is scored only if `split` is "". If nothing else was predicted, the run is
        `in_sample`. What an earlier split trained on is scored only if `split` is given.
    """
    protocol = Protocol.asked(collection, where, group, split)
    if isinstance(predictions, str) and not predictions.lower().endswith(".npz"):
        run = _of_guesses(collection, predictions, protocol, progress).save()
    else:
        run = run_of_probabilities(collection, predictions, name, protocol, progress).save()
    progress.publish(run)
    return run


def run_of_probabilities(
    collection: Collection,
    given: Predictions,
    name: str | None,
    protocol: Protocol,
    progress: Progress,
) -> Run:
    """The run is not saved."""
    found = read_given(collection, given, "probabilities", protocol.where)
    protocol, provenance, dataset = _unlearned(collection, protocol, Among(found.ids))
    path = Path(given) if isinstance(given, str | Path) else None
    source, classes, width = path or "probabilities", found.classes, found.rows.shape[1]
    if classes is None and not (path or isinstance(given, Mapping)):
        classes = np.array(sorted(collection.overview(protocol.where).categories))
        if len(classes) != width:
            raise StudioError(
                f"{source}: has {count(width, 'column')} for {count(len(classes), 'category')};"
                " give a DataFrame whose columns name the classes"
            )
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
        in_sample=_is_in_sample(protocol, dataset),
        copies=dataset.copies,
        protocol=protocol.to_record(),
    )


def _unlearned(
    collection: Collection, protocol: Protocol, predicted: Filter, *read: str
) -> tuple[Protocol, Provenance, Dataset]:
    """What to score a model on, which may have learned the sketches whose split is train."""
    ids = collection.ids(conditions(protocol.where, predicted, LABELLED, INCLUDED))
    values = collection.values(_SPLIT, ids) if collection.fields().find(_SPLIT) else []
    sides = np.array([str(side).strip().lower() for side in values], str)
    trained = ids[np.flatnonzero(sides == "train")]
    asked = protocol.split
    if asked is None and len(trained) and "test" in sides:
        protocol = replace(protocol, split=_SPLIT)
    is_divided = protocol.split is None and 0 < len(trained) < len(ids)
    provenance = protocol.provenance(collection, *read, *[_SPLIT] * is_divided)
    dataset = scored_side(collection, protocol)
    is_trained = np.isin(dataset.ids, trained)
    if is_divided:
        dataset = dataset.without(is_trained, "whose split is train")
    elif learned := int(is_trained.sum()):
        text = (
            f"If the model learned the {learned:,} whose split is train, its score is inflated and"
            " it hides their wrong labels."
        )
        advice = _OUT_OF_FOLD if protocol.split is None else None
        dataset = dataset.noting(Note("in_sample", text, learned, advice))

    # Nothing tells which split the model learned: arrays have no date, and copied files a new one.
    ever = collection.history.ever_had(asked or _SPLIT, "train") if asked != "" else []
    is_former = np.isin(dataset.ids, np.setdiff1d(np.intersect1d(ever, ids), trained))
    if former := int(is_former.sum()):
        if asked:
            text = f"If the model learned the {former:,} {_FORMER}, its score is inflated."
            return protocol, provenance, dataset.noting(Note("in_sample", text, former))
        options = {"split": protocol.split or ""} | (
            {"where": "split!=train"} if is_divided else {}
        )
        advice = Advice(options, lead="If the model did not learn them, give")
        dataset = dataset.take(~is_former).noting(left_out(former, _FORMER, advice))
        if not np.isin(dataset.ids, ids).any():
            raise StudioError(f"the only sketches to score are those {_FORMER}", advice=advice)
    return protocol, provenance, dataset


def _is_in_sample(protocol: Protocol, dataset: Dataset) -> bool:
    """The training side counts as learned, unless the user has said to ignore the split."""
    return protocol.split is None and any(note.kind == "in_sample" for note in dataset.notes)


def _of_guesses(collection: Collection, field: str, protocol: Protocol, progress: Progress) -> Run:
    target = collection.fields().named(field)
    field = target.name
    if target.question:  # people learned from no split
        about_raters = (f"{field}.raters", f"{field}.share_correct")
        read = [name for name in about_raters if name in collection.fields()]
        provenance = protocol.provenance(collection, field, *read)
        dataset = scored_side(collection, protocol)
    else:
        filled = Where(field, "!=", None)
        protocol, provenance, dataset = _unlearned(collection, protocol, filled, field)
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
        evaluation=evaluation_of_guesses(dataset.labels, guessed, dataset.groups),
        in_sample=_is_in_sample(protocol, dataset),
        copies=copies,
        protocol=protocol.to_record(),
    )


def _spelled_like(labels: Labels, names: Labels) -> Labels:
    """A name that differs from a label only in case, spaces, `_` or `-` stands for that label."""
    exact = set(labels.tolist())
    folded = {plain_name(label): label for label in sorted(exact)}
    return np.array([n if n in exact else folded.get(plain_name(n), n) for n in names.tolist()])
