"""Training a recogniser on a collection's labelled sketches."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from sketchstudio.collection import Collection, Filter, conditions, scope_words
from sketchstudio.errors import StudioError
from sketchstudio.models.catalogue import MODELS, make_model
from sketchstudio.models.model_file import read_header, save_model
from sketchstudio.models.recogniser import Recogniser, short_digests
from sketchstudio.progress import SILENT, Progress
from sketchstudio.tasks.participants import grouping_field
from sketchstudio.tasks.task import Positive, task
from sketchstudio.tasks.training.dataset import Dataset
from sketchstudio.tasks.training.library import own_path
from sketchstudio.tasks.vectors import (
    FAST,
    default_features,
    features_option,
    is_own,
    lazy_vectors,
    training_fingerprints,
    why_default,
)
from sketchstudio.wording import numbered_names


@task(set="settings")
def train(
    collection: Collection,
    model: str = "ova-svm",
    features: str | Path | None = None,
    *,
    where: Filter = None,
    settings: Mapping[str, Any] | None = None,
    limit: Positive | None = None,
    out: Path | str | None = None,
    progress: Progress = SILENT,
) -> Recogniser:
    """Train a recogniser on the labelled sketches that are not excluded.

    What it holds out to calibrate and tune itself is whole participants.

    model: the name of a kind of model.
    features: a feature set's name; by default the best that has not learned these sketches.
    where: which sketches.
    settings: the model's parameters, as in {"C": 3}.
    limit: learn from a stratified sample of at most so many sketches.
    out: a model file to write.
    """
    if out:
        check_replaceable(Path(out))
    if is_own(features_option(collection, features)):
        raise StudioError(f"{features}: a model of your own vectors could not guess a new drawing")
    classifier, where = make_model(model, settings), conditions(where)
    dataset = Dataset.labelled(collection, where).described_by(FAST)
    dataset = dataset.grouped_by(grouping_field(collection, None, where))
    dataset.check_categories(model, classifier)
    dataset = dataset.sampled(min(filter(None, [limit, classifier.most_sketches]), default=None))
    if len(np.unique(dataset.labels)) < 2:
        raise dataset.error("training needs labelled sketches in at least two categories")
    asked = features
    features = str(asked or default_features(collection, worth_a_wait=True, tested=dataset.ids))
    vectors = lazy_vectors(collection, dataset.ids, features, progress.part(0, 0.5))
    fingerprints = training_fingerprints(collection, dataset.ids, progress.part(0.5, 0.55))
    dataset = dataset.with_copies_grouped(vectors, progress.part(0.55, 0.6))
    progress.report(0.6, f"Training on {dataset}")
    classifier.learn_calibrated(dataset.pool(vectors), dataset.labels, progress.part(0.6, 1))
    recogniser = Recogniser(
        f"{collection.path.stem[:30]} · {model}",
        features,
        classifier,
        f"{MODELS[model].title} on {features} features, trained on {dataset}{scope_words(where)}.",
        seen=short_digests(collection.digests(dataset.ids)),
        fingerprints=fingerprints,
        model=model,
        notes=why_default(asked, features) + dataset.notes,
    )
    if out:
        save_model(recogniser, out)
    return recogniser


def check_replaceable(path: Path) -> None:
    """A model may be written over an older one, but a slip must not cost any other file."""
    if path.is_file() and not path.stat().st_size:
        return
    if path.exists():
        try:
            read_header(path)
        except StudioError as error:
            raise StudioError(f"{error}, so it is not replaced") from error


def keep_in_library(recogniser: Recogniser) -> Path:
    """Save it where Draw finds it, beside and never over an earlier model of that title."""
    titles = numbered_names(recogniser.title, "{} ({})")
    title = next(title for title in titles if not own_path(title).exists())
    save_model(replace(recogniser, title=title), own_path(title))
    return own_path(title)
