"""Training a recogniser on a collection's labelled sketches."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count as numbered
from pathlib import Path
from typing import Any

import numpy as np

from sketchstudio.arrays import Ints, Labels
from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.models.catalogue import MODELS, make_model
from sketchstudio.models.kernels import MAX_SKETCHES
from sketchstudio.models.model_file import read_header, save_model
from sketchstudio.models.pool import VectorPool
from sketchstudio.models.recogniser import Recogniser, short_digests
from sketchstudio.models.splits import stratified_sample
from sketchstudio.progress import SILENT, Progress
from sketchstudio.tasks.library import own_path
from sketchstudio.tasks.vectors import default_features, vectors_of
from sketchstudio.wording import count, sample_of


@dataclass(frozen=True, eq=False)
class TrainingSet:
    ids: Ints
    labels: Labels
    available: int
    stamp: str
    """Changes whenever a label, or which sketches may be trained on, does."""

    def __str__(self) -> str:
        size = sample_of(len(self.ids), self.available, "stratified sample")
        return f"{size} in {count(len(set(self.labels)), 'category')}"


def training_set(collection: Collection, limit: int = MAX_SKETCHES) -> TrainingSet:
    """The labelled sketches that are not excluded, or past `limit` a sample of them."""
    ids, labels = collection.labelled()
    numbers = {name: number for number, name in enumerate(sorted(set(labels)))}
    targets = np.fromiter((numbers[label] for label in labels), np.int64, len(labels))
    stamp = hashlib.sha256(ids.tobytes() + targets.tobytes() + repr(list(numbers)).encode())
    chosen = stratified_sample(targets, limit)
    return TrainingSet(ids[chosen], labels[chosen].astype(str), len(ids), stamp.hexdigest())


def train(
    collection: Collection,
    model: str = "ova-svm",
    features: str | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    limit: int = MAX_SKETCHES,
    progress: Progress = SILENT,
) -> Recogniser:
    classifier = make_model(model, settings)
    training = training_set(collection, limit)
    if len(set(training.labels)) < 2:
        raise StudioError(
            f"{collection.path.name}: training needs labelled sketches in at least two categories"
        )
    features = features or default_features(collection)
    vectors = vectors_of(collection, training.ids, features, progress.part(0, 0.6))
    progress.report(0.6, f"Training on {training}")
    classifier.learn_calibrated(VectorPool.of(vectors), training.labels, progress.part(0.6, 1))
    return Recogniser(
        f"{collection.path.stem[:30]} · {model}",
        features,
        classifier,
        f"{MODELS[model].title} on {features} features, trained on {training}.",
        seen=short_digests(collection.column("digest", training.ids)),
    )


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
    titles = (f"{recogniser.title} ({n})" if n > 1 else recogniser.title for n in numbered(1))
    title = next(title for title in titles if not own_path(title).exists())
    save_model(replace(recogniser, title=title), own_path(title))
    return own_path(title)
