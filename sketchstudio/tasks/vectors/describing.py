"""A collection's feature vectors."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from sketchstudio.analysis.neighbours import principal_components
from sketchstudio.arrays import Floats, Ints, Mask, Rows, row_batches
from sketchstudio.collection import Collection, Filter, Ids, Where
from sketchstudio.errors import StudioError
from sketchstudio.features.catalogue import FeatureSet, feature_set
from sketchstudio.locations import cache_folder
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Record, Result
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.task import task
from sketchstudio.tasks.vectors.defaults import default_features
from sketchstudio.tasks.vectors.own import OwnVectors, is_own, name_array
from sketchstudio.tasks.vectors.store import full_recipe
from sketchstudio.tasks.vectors.stored import StoredVectors
from sketchstudio.wording import count

if TYPE_CHECKING:
    import pandas as pd

_NO_INK = Where("ink_area", "=", 0)

FeaturesOption: TypeAlias = "str | Path | Floats | pd.DataFrame | None"
"""A feature set's name, or the user's own vectors: see `features_option`."""


@dataclass(frozen=True)
class Described(Result):
    features: str
    sketches: int
    computed: int
    """How many different drawings had no stored vector before."""

    def __str__(self) -> str:
        stored = f"{count(self.sketches, 'sketch')} with {self.features} vectors"
        return f"{stored}, {self.computed:,} new"

    def records(self) -> list[Record]:
        return [asdict(self)]


@task()
def vectors(
    collection: Collection,
    features: str | Path | None = None,
    *,
    where: Filter = None,
    progress: Progress = SILENT,
) -> Floats:
    """Give the sketches' feature vectors, as an array whose rows are in the order of `table`.

    A picture in which no lines were found has a row of NaN.

    features: a feature set's name; by default the one that models would learn from.
    where: which sketches.
    """
    ids = collection.ids(where)
    features = str(features or default_features(collection, worth_a_wait=True))
    found = vectors_of(collection, ids, features, progress)
    found[~has_vector(collection, ids, features)] = np.nan
    return found


@task()
def describe(
    collection: Collection,
    features: str | None = None,
    *,
    where: Filter = None,
    dask: str | None = None,
    progress: Progress = SILENT,
) -> Described:
    """Store the sketches' vectors ahead of any analysis, going on where an earlier call stopped.

    features: a feature set's name; by default the one that models would learn from.
    where: which sketches.
    dask: the address of a Dask scheduler to compute on.
    """
    features = features or default_features(collection, worth_a_wait=True)
    if is_own(features):
        raise StudioError(f"{features}: a file of vectors has nothing left to compute")
    stored = StoredVectors(collection, collection.ids(where), features)
    missing = stored.missing
    stored.describe(progress, dask)
    if stored.missing:
        raise StudioError(f"{cache_folder()}: cannot take the vectors; is the disk full?")
    return Described(features, len(stored), missing)


def features_option(collection: Collection, given: FeaturesOption, where: Filter = None) -> str:
    """The name of the feature set that a user has given, or "" for none.

    An array has a row for each sketch of the scope or of the collection, in the order of `table`.
    A DataFrame is indexed by the sketches' ids or names.
    """
    if given is None or isinstance(given, str | Path):
        if given:
            features_named(str(given))
        return str(given or "")
    if isinstance(given, np.ndarray):
        scopes = [collection.ids(where), collection.ids()]
        if (ids := next((ids for ids in scopes if given.shape[:1] == ids.shape), None)) is None:
            raise StudioError(
                f"features must have a row for each of the {len(scopes[0]):,} sketches"
            )
        return name_array(collection.values("name", ids), given)
    if not hasattr(given, "columns"):
        raise StudioError("features must be a name, an .npz file, an array or a DataFrame")
    keys = given.index.tolist()
    if given.index.dtype.kind not in "iu":
        return name_array(keys, given)
    if len(strangers := np.setdiff1d(keys, collection.ids())):
        raise StudioError(f"features: its index holds ids, but no sketch has the id {strangers[0]}")
    return name_array(collection.values("name", keys), given)


def recipe_of(features: str) -> str | None:
    """Differs whenever a sketch would get another vector. None if their file is not there."""
    if not is_own(features):
        return full_recipe(features)
    return str(Path(features).stat().st_mtime_ns) if Path(features).is_file() else None


def features_named(features: str) -> FeatureSet:
    """One in the catalogue, or the path of an `.npz` file of the user's own vectors."""
    if is_own(features):
        return FeatureSet(Path(features).name, OwnVectors(features))
    return feature_set(features)


def has_vector(collection: Collection, ids: Ints, features: str) -> Mask:
    """(ids,) A picture with no lines has none, and a file of vectors may cover only some."""
    if is_own(features):
        return OwnVectors(features).covers(collection.values("name", ids))
    return ~np.isin(ids, collection.ids(_NO_INK))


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
