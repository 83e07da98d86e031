"""Scoring models on a collection: by folds or a fixed split, or already trained."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeAlias

import numpy as np
from sklearn.base import BaseEstimator, is_classifier

from sketchstudio.analysis.evaluation import evaluation_of_probabilities
from sketchstudio.arguments import AtLeast
from sketchstudio.collection import Collection, Filter
from sketchstudio.errors import StudioError
from sketchstudio.features.catalogue import PAPER_FEATURES
from sketchstudio.models.base import Classifier
from sketchstudio.models.catalogue import (
    MODELS,
    PAPER_MODELS,
    default_parameters,
    editable_parameters,
    make_model,
)
from sketchstudio.models.external import ExternalClassifier
from sketchstudio.models.recogniser import Recogniser, short_digests
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note
from sketchstudio.tasks.evaluating.experiments import Experiment, Protocol, prepare, scored_side
from sketchstudio.tasks.evaluating.predictions import Predictions, evaluate_predictions
from sketchstudio.tasks.evaluating.runs import IN_SAMPLE, Run, Runs, catalogue_title
from sketchstudio.tasks.task import Natural, task
from sketchstudio.tasks.training import SHIPPED, Dataset, load_recogniser, own_path
from sketchstudio.tasks.vectors import (
    FeaturesOption,
    default_features,
    features_option,
    is_own,
    own_scale,
    seen_by,
    vector_batches,
    why_default,
)
from sketchstudio.wording import count

Model: TypeAlias = str | Path | BaseEstimator


class _Untrained(NamedTuple):
    name: str
    title: str
    estimator: Classifier
    settings: dict[str, Any]


@task(model="models", set="settings")
def evaluate(
    collection: Collection,
    models: Model | Sequence[Model] | None = None,
    features: FeaturesOption = None,
    *,
    predictions: Predictions = None,
    where: Filter = None,
    folds: Annotated[int, AtLeast(2)] = 10,
    seed: Natural = 0,
    group: str | None = None,
    split: str | None = None,
    among_labels: bool = False,
    settings: Mapping[str, Any] | None = None,
    progress: Progress = SILENT,
) -> Runs:
    """Score models on sketches that they have not seen, and save the runs with the collection.

    models: names of kinds of model or scikit-learn classifiers, which are trained here, or shipped
        or saved recognisers, which are scored as they are. By default the paper's six.
    features: what models learn from: a feature set's name, or your own vectors. By default the
        best that has not learned these sketches; the paper's study is `hog-bof`.
    predictions: what another model or a person made of the sketches, or a list of several: see
        `evaluate_predictions`.
    where: which sketches.
    folds, seed: how many folds, and which deal of them.
    group: a field whose equal values share a fold: by default the participant, or "" for none.
    split: a field of `train` and `test`, in place of folds.
    among_labels: a trained model chooses only among the scope's categories.
    settings: parameters for every model that has them, as in {"k": 3}, or by model, as in
        {"knn": {"k": 3}}.
    progress: is also given each run after every fold.
    """
    asked = features_option(collection, features, where)
    protocol = Protocol.asked(collection, where, group, split, int(folds), int(seed))
    guessed = [] if predictions is None else [predictions]
    if isinstance(predictions, list | tuple):
        guessed = list(predictions)
    if models is None:
        models = () if guessed else PAPER_MODELS
    listed = [models] if isinstance(models, Model) else list(dict.fromkeys(models))
    by_model = _settings_by_model(listed, settings or {})
    chosen = [_resolve(collection, each, asked, by_model) for each in listed]
    scored: dict[str, Any] = {"where": where, "group": group, "split": split}
    runs = [evaluate_predictions(collection, each, **scored, progress=progress) for each in guessed]
    untrained = [(each.name, each.estimator) for each in chosen if isinstance(each, _Untrained)]
    if untrained:
        tested = scored_side(collection, protocol).ids
        features = asked or default_features(collection, worth_a_wait=True, tested=tested)
        experiments = prepare(collection, untrained, features, protocol, progress.part(0, 0.1))
        progress = progress.part(0.1, 1)
    for number, model in enumerate(chosen):
        step = progress.step(number, len(chosen))
        if isinstance(model, _Untrained):
            run = _train_and_test(collection, experiments.pop(0), model, asked, step)
        else:
            run = evaluate_model(
                collection, model, **scored, among_labels=among_labels, progress=step
            )
        runs.append(run)
    return Runs(runs)


@task()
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

    If it was trained on them all, they are all scored and the run is `in_sample`.

    model: a shipped model's name, or a model file.
    where, group, split, among_labels: as for `evaluate`.
    """
    recogniser = load_recogniser(str(model))
    protocol = Protocol.asked(collection, where, group, split)
    provenance, dataset = protocol.provenance(collection), scored_side(collection, protocol)
    dataset = dataset.described_by(recogniser.features)
    known = list(recogniser.knows(set(dataset.labels.tolist())))
    recogniser = recogniser.among(known) if among_labels else recogniser.spelled_like(known)
    seen = seen_by(recogniser, collection, dataset.ids, progress.part(0, 0.2))
    if not seen.all():
        dataset = dataset.without(seen, "that the model or its features learned from")
        dataset = _by_strangers(dataset, recogniser, protocol.group)
    dataset = dataset.with_copies_grouped(None, progress)
    categories = np.array(recogniser.categories)
    opening = f"Tested as it is, choosing among {count(len(categories), 'category')}, on {dataset}"
    started = time.perf_counter()
    batches = vector_batches(collection, dataset.ids, recogniser.features, progress.part(0.2, 1))
    probabilities = ((rows, recogniser.probabilities(vectors)) for rows, vectors in batches)
    result = evaluation_of_probabilities(dataset.labels, categories, probabilities, dataset.groups)
    report = replace(result.reports[0], seconds=time.perf_counter() - started)
    in_sample = bool(seen.all())
    run = Run(
        collection=collection,
        provenance=provenance,
        key=protocol.key("trained among labels" if among_labels else "trained", str(model)),
        name=Path(model).stem,
        model=str(model),
        title=f"{recogniser.title}, among the labels" if among_labels else recogniser.title,
        features=recogniser.features,
        method=protocol.method(opening),
        notes=dataset.noting_unknown(categories).notes + (IN_SAMPLE,) * in_sample,
        ids=dataset.ids,
        evaluation=replace(result, reports=(report,)),
        in_sample=in_sample,
        copies=dataset.copies,
        protocol=protocol.to_record(),
    ).save()
    progress.publish(run)
    return run


def _settings_by_model(models: list[Model], given: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Share the settings out among the catalogue's models. One that none takes is refused."""
    names = [model for model in models if isinstance(model, str) and model in MODELS]
    by_model: dict[str, dict[str, Any]] = {name: {} for name in names}
    for key, value in given.items():
        if isinstance(value, Mapping):
            make_model(key, value)  # checked even if that model is not run
            by_model[key] = by_model.get(key, {}) | dict(value)
        elif takers := [name for name in names if key in default_parameters(name)]:
            for name in takers:
                by_model[name].setdefault(key, value)
        else:
            raise StudioError(f"none of these models has the parameter {key}")
    return by_model


def _resolve(
    collection: Collection, model: Model, features: str, settings: Mapping[str, Mapping[str, Any]]
) -> _Untrained | str:
    """A trained model is loaded now, so that a damaged one does not fail an hour's work later."""
    if not isinstance(model, str | Path):
        if not (isinstance(model, BaseEstimator) and is_classifier(model)):
            raise StudioError(f"{model!r} is not a scikit-learn classifier")
        title = " ".join(model.__repr__(N_CHAR_MAX=10_000).split())
        external = ExternalClassifier(model, own_scale(collection, features))
        return _Untrained(type(model).__name__, title, external, {})
    name = str(model)
    if name in MODELS:
        return _from_catalogue(name, features, settings.get(name, {}))
    if not (name in SHIPPED or Path(name).exists() or own_path(name).exists()):
        names = ", ".join(dict.fromkeys([*MODELS, *SHIPPED]))
        raise StudioError(f"no model is called {name}: give a model file, or one of {names}")
    load_recogniser(name)
    return name


def _from_catalogue(name: str, features: str, settings: Mapping[str, Any]) -> _Untrained:
    defaults = default_parameters(name)
    if is_own(features) and defaults.get("kernel") == "quadratic":
        settings = {"c": 1.0, **settings}  # (x·y)² alone cannot tell x from -x
    estimator = make_model(name, settings)
    changed = {k: v for k, v in editable_parameters(estimator).items() if v != defaults[k]}
    return _Untrained(name, catalogue_title(name, changed), estimator, changed)


def _train_and_test(
    collection: Collection,
    experiment: Experiment,
    model: _Untrained,
    asked: str,
    progress: Progress,
) -> Run:
    progress.report(0, model.title)
    features, from_catalogue = experiment.features, model.name in MODELS
    name = model.name if asked in ("", PAPER_FEATURES) else f"{model.name}-{Path(features).stem}"
    identity = model.name if from_catalogue else model.title
    notes = why_default(asked, features) + experiment.tested.notes
    alone = {"models": model.name, "settings": model.settings or None, "predictions": None}
    for result in experiment.results(model.estimator, progress):
        run = Run(
            collection=collection,
            provenance=experiment.provenance,
            key=experiment.protocol.key(identity, features, model.settings, result.folds),
            name=name,
            settled=alone | {"group": experiment.protocol.group or ""} if from_catalogue else None,
            model=model.name,
            title=model.title,
            features=features,
            method=experiment.method,
            notes=notes + (IN_SAMPLE,) * experiment.in_sample,
            ids=experiment.tested.ids,
            evaluation=result,
            settings=model.settings,
            from_catalogue=from_catalogue,
            in_sample=experiment.in_sample,
            copies=experiment.copies,
            protocol=experiment.protocol.to_record(),
        ).save()
        progress.publish(run)
    return run


def _by_strangers(dataset: Dataset, recogniser: Recogniser, group: str | None) -> Dataset:
    """Without the participants whose other sketches the model learned, unless that is everyone."""
    if group is None or not len(recogniser.seen):
        return dataset
    collection, ids = dataset.collection, dataset.collection.ids()
    learned = ids[np.isin(short_digests(collection.digests(ids)), recogniser.seen)]
    met = set(collection.values(group, learned)) - {None}
    is_met = np.array([value in met for value in collection.values(group, dataset.ids)])
    if not is_met.all():
        return dataset.without(is_met, f"with a {group} that the model learned from")
    text = f"The model learned from every {group} here, so it will score lower on new ones."
    return dataset.noting(Note("caution", text))
