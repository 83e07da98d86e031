"""A collection's feature vectors."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sketchstudio.analysis.neighbours import principal_components
from sketchstudio.arrays import Floats, Ints, Mask, Rows, row_batches
from sketchstudio.collection import Collection, Filter, Ids
from sketchstudio.errors import StudioError
from sketchstudio.features.catalogue import FeatureSet, feature_set
from sketchstudio.locations import cache_folder
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.vectors.own import OwnVectors, is_own
from sketchstudio.tasks.vectors.stored import StoredVectors

STRONGEST_SHIPPED = "network"


class Described(NamedTuple):
    features: str
    sketches: int
    computed: int
    """How many different drawings had no stored vector before."""


def vectors(
    collection: Collection,
    features: str | Path = STRONGEST_SHIPPED,
    *,
    where: Filter = None,
    progress: Progress = SILENT,
) -> Floats:
    """(sketches, d) in the order of the table's rows."""
    return vectors_of(collection, collection.ids(where), str(features), progress)


def describe(
    collection: Collection,
    features: str,
    *,
    where: Filter = None,
    dask: str | None = None,
    progress: Progress = SILENT,
) -> Described:
    """Store the scope's vectors ahead of any analysis. It resumes where an earlier call stopped."""
    if is_own(features):
        raise StudioError(f"{features}: a file of vectors has nothing left to compute")
    stored = StoredVectors(collection, collection.ids(where), features)
    missing = stored.missing
    stored.describe(progress, dask)
    if stored.missing:
        raise StudioError(f"{cache_folder()}: cannot take the vectors; is the disk full?")
    return Described(features, len(stored), missing)


def features_named(features: str) -> FeatureSet:
    """One in the catalogue, or the path of an `.npz` file of the user's own vectors."""
    if is_own(features):
        return FeatureSet(Path(features).name, OwnVectors(features))
    return feature_set(features)


def has_vector(collection: Collection, ids: Ints, features: str) -> Mask:
    """(ids,) A file of vectors may cover only some of the sketches."""
    if is_own(features):
        return OwnVectors(features).covers(collection.values("name", ids))
    return np.ones(len(ids), bool)


def lazy_vectors(
    collection: Collection, ids: Ids, features: str, progress: Progress = SILENT
) -> Rows:
    """(ids, d) vectors that stay on disk until rows are read. What is missing is computed now."""
    if is_own(features):
        return OwnVectors(features).of(collection.values("name", ids))
    stored = StoredVectors(collection, ids, features)
    stored.describe(progress)
    return stored


def vectors_of(
    collection: Collection, ids: Ids, features: str, progress: Progress = SILENT
) -> Floats:
    """(ids, d) in memory."""
    return in_memory(lazy_vectors(collection, ids, features, progress), progress.part(1, 1))


def vector_batches(
    collection: Collection, ids: Ints, features: str, progress: Progress = SILENT
) -> Iterator[tuple[slice, Floats]]:
    """Places in `ids` and their vectors, a few thousand at a time."""
    found = lazy_vectors(collection, ids, features, progress.part(0, 0.8))
    for rows in progress.part(0.8, 1).track(row_batches(len(ids), max(found.shape[1], 256))):
        yield rows, found[rows]


def transform(features: str, sketches: list[Sketch]) -> Floats:
    return features_named(features).transformer.transform(sketches)


def compact_vectors(
    collection: Collection, ids: Ints, features: str, dimensions: int, progress: Progress = SILENT
) -> Floats:
    """(ids, at most `dimensions`) principal components, never holding all the full vectors."""
    found = lazy_vectors(collection, ids, features, progress.part(0, 0.9))
    return principal_components(found, dimensions, progress.part(0.9, 1))


def in_memory(found: Rows, progress: Progress = SILENT) -> Floats:
    array = np.empty(found.shape, np.float32)
    for rows in progress.track(row_batches(*found.shape)):
        array[rows] = found[rows]
    return array
