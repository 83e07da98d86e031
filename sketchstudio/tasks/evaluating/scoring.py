"""Scoring models on a collection: by folds or a fixed split, already trained, or as guesses."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from sklearn.base import BaseEstimator, is_classifier

from sketchstudio.analysis.evaluation import evaluation_of_guesses, evaluation_of_probabilities
from sketchstudio.arrays import Labels
from sketchstudio.collection import Collection, Filter, conditions
from sketchstudio.errors import StudioError
from sketchstudio.features.catalogue import PAPER_FEATURES
from sketchstudio.models.base import Classifier
from sketchstudio.models.catalogue import MODELS, PAPER_MODELS, editable_parameters, make_model
from sketchstudio.models.external import ExternalClassifier
from sketchstudio.progress import SILENT, Progress
from sketchstudio.tasks.evaluating.experiments import Experiment, Protocol, prepare
from sketchstudio.tasks.evaluating.runs import (
    Run,
    catalogue_title,
    save_run,
)
from sketchstudio.tasks.training import SHIPPED, Dataset, load_recogniser, own_path
from sketchstudio.tasks.vectors import is_own, seen_by, vector_batches
from sketchstudio.wording import count

Model: TypeAlias = str | Path | BaseEstimator


class _Untrained(NamedTuple):
    name: str
    title: str
    estimator: Classifier
    settings: dict[str, Any]


def evaluate(
    collection: Collection,
    models: Model | Sequence[Model] = PAPER_MODELS,
    features: str | Path = PAPER_FEATURES,
    *,
    where: Filter = None,
    folds: int = 10,
    seed: int = 0,
    group: str | None = None,
    split: str | None = None,
    among_labels: bool = False,
    settings: Mapping[str, Mapping[str, Any]] | None = None,
    progress: Progress = SILENT,
) -> list[Run]:
    """Score each model on sketches that it has not seen, and save the runs with the collection.

    A model is a name in the catalogue or any scikit-learn classifier, which are trained on
    `features`, or a shipped or saved recogniser, which goes to `evaluate_model`. `group` is a field
    whose equal values share a fold. `split` is a field of `train` and `test`, and replaces the
    folds. Each run is also published to `progress` after every fold.
    """
    where, features = conditions(where), str(features)
    protocol = Protocol(where, group, split, folds, seed)
    listed = models if isinstance(models, list | tuple) else [models]
    chosen = [_resolve(each, features, settings or {}) for each in listed]
    untrained = [(each.name, each.estimator) for each in chosen if isinstance(each, _Untrained)]
    if untrained:
        experiments = prepare(collection, untrained, features, protocol, progress.part(0, 0.1))
        progress = progress.part(0.1, 1)
    runs = []
    for number, model in enumerate(chosen):
        step = progress.step(number, len(chosen))
        if isinstance(model, _Untrained):
            run = _train_and_test(collection, experiments.pop(0), model, step)
        else:
            run = evaluate_model(
                collection,
                model,
                where=where,
                group=group,
                split=split,
                among_labels=among_labels,
                progress=step,
            )
        runs.append(run)
    return runs


def evaluate_model(
    collection: Collection,
    model: str | Path,
    *,
    where: Filter = None,
    group: str | None = None,
    split: str | None = None,
    among_labels: bool = False,
    progress: Progress = SILENT,
) -> Run:
    """Score a shipped or saved recogniser on the labelled sketches that it was not trained on.

    If it was trained on them all, they are all scored and the run is `in_sample`. With
    `among_labels` it chooses only among the scope's categories, as a model trained here does.
    """
    recogniser, protocol = load_recogniser(str(model)), Protocol(conditions(where), group, split)
    provenance, dataset = protocol.provenance(collection), _test_side(collection, protocol)
    known = list(recogniser.knows(set(dataset.labels.tolist())))
    recogniser = recogniser.among(known) if among_labels else recogniser.spelled_like(known)
    seen = seen_by(recogniser, collection, dataset.ids, progress.part(0, 0.2))
    if not seen.all():
        dataset = dataset.without(seen, "that the model or its features learned from")
    dataset = dataset.with_copies_grouped(None, progress)
    categories = np.array(recogniser.categories)
    opening = f"Tested as it is, choosing among {count(len(categories), 'category')}, on {dataset}"
    started = time.perf_counter()
    batches = vector_batches(collection, dataset.ids, recogniser.features, progress.part(0.2, 1))
    probabilities = ((rows, recogniser.probabilities(vectors)) for rows, vectors in batches)
    result = evaluation_of_probabilities(dataset.labels, categories, probabilities, dataset.groups)
    report = replace(result.reports[0], seconds=time.perf_counter() - started)
    run = Run(
        protocol.key("trained among labels" if among_labels else "trained", str(model)),
        str(model),
        f"{recogniser.title}, among the labels" if among_labels else recogniser.title,
        recogniser.features,
        protocol.describe(opening, dataset.noting_unknown(categories)),
        dataset.ids,
        replace(result, reports=(report,)),
        in_sample=bool(seen.all()),
        copies=dataset.copies,
        name=Path(model).stem,
        tested_by=protocol,
    )
    run = save_run(collection, run, provenance)
    progress.publish(run)
    return run


def evaluate_predictions(
    collection: Collection,
    field: str,
    *,
    where: Filter = None,
    group: str | None = None,
    split: str | None = None,
    progress: Progress = SILENT,
) -> Run:
    """Score a field of guesses, made by any model or person, against the labels."""
    field = collection.fields().named(field).name
    protocol = Protocol(conditions(where), group, split)
    provenance, dataset = protocol.provenance(collection, field), _test_side(collection, protocol)
    guessed = dataset.texts(field)
    if (blank := guessed == "").all():
        raise dataset.error(f"{field} is blank for every labelled sketch")
    dataset = dataset.without(blank, f"with a blank {field}").with_copies_grouped(None, progress)
    guessed = _spelled_like(dataset.labels, guessed[~blank])
    if not np.isin(guessed, dataset.labels).any():
        raise dataset.error(f"no value of {field} is a label: it has values such as {guessed[0]}")
    run = Run(
        protocol.key("predictions", field),
        field,
        f"The guesses in {field}",
        "",
        protocol.describe(f"Compared {field} with the labels of {dataset}", dataset),
        dataset.ids,
        evaluation_of_guesses(dataset.labels, guessed[:, None], dataset.groups),
        copies=dataset.copies,
        name=field,
        tested_by=protocol,
    )
    run = save_run(collection, run, provenance)
    progress.publish(run)
    return run


def _resolve(
    model: Model, features: str, settings: Mapping[str, Mapping[str, Any]]
) -> _Untrained | str:
    """A trained model is loaded now, so that a damaged one does not fail an hour's work later."""
    if not isinstance(model, str | Path):
        if not (isinstance(model, BaseEstimator) and is_classifier(model)):
            raise StudioError(f"{model!r} is not a scikit-learn classifier")
        title = " ".join(model.__repr__(N_CHAR_MAX=10_000).split())
        return _Untrained(type(model).__name__, title, ExternalClassifier(model), {})
    name = str(model)
    if name in MODELS:
        return _from_catalogue(name, features, settings.get(name, {}))
    if not (name in SHIPPED or Path(name).exists() or own_path(name).exists()):
        names = ", ".join(dict.fromkeys([*MODELS, *SHIPPED]))
        raise StudioError(f"no model is called {name}: give a model file, or one of {names}")
    load_recogniser(name)
    return name


def _from_catalogue(name: str, features: str, settings: Mapping[str, Any]) -> _Untrained:
    defaults = editable_parameters(make_model(name))
    if is_own(features) and defaults.get("kernel") == "quadratic":
        settings = {"c": 1.0, **settings}  # (x·y)² alone cannot tell x from -x
    estimator = make_model(name, settings)
    changed = {k: v for k, v in editable_parameters(estimator).items() if v != defaults[k]}
    return _Untrained(name, catalogue_title(name, changed), estimator, changed)


def _train_and_test(
    collection: Collection, experiment: Experiment, model: _Untrained, progress: Progress
) -> Run:
    progress.report(0, model.title)
    features, from_catalogue = experiment.features, model.name in MODELS
    name = model.name if features == PAPER_FEATURES else f"{model.name}-{Path(features).stem}"
    identity = model.name if from_catalogue else model.title
    for result in experiment.results(model.estimator, progress):
        run = Run(
            experiment.protocol.key(identity, features, model.settings, result.folds),
            model.name,
            model.title,
            features,
            experiment.description,
            experiment.tested.ids,
            result,
            model.settings,
            from_catalogue,
            experiment.in_sample,
            experiment.copies,
            name=name,
            tested_by=experiment.protocol,
        )
        run = save_run(collection, run, experiment.provenance)
        progress.publish(run)
    return run


def _test_side(collection: Collection, protocol: Protocol) -> Dataset:
    dataset = Dataset.testable(collection, protocol.where)
    if not len(dataset):
        raise dataset.error("there are no labelled sketches to test on")
    if protocol.split:
        dataset = dataset.on_side(protocol.split, "test")
        dataset = dataset.noting(f"Only those whose {protocol.split} is test were scored.")
    return dataset.grouped_by(protocol.group)


def _spelled_like(labels: Labels, names: Labels) -> Labels:
    """A name that differs from a label only in case stands for that label."""
    exact = set(labels.tolist())
    folded = {label.casefold(): label for label in sorted(exact)}
    return np.array([n if n in exact else folded.get(n.casefold(), n) for n in names.tolist()])
