"""A collection's feature vectors."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from sketchstudio.analysis.neighbours import principal_components
from sketchstudio.arrays import Floats, Ints, Mask, Rows, row_batches
from sketchstudio.collection import Collection, Filter, Ids, Where
from sketchstudio.errors import StudioError
from sketchstudio.features.base import Features
from sketchstudio.features.catalogue import FeatureSet, feature_set
from sketchstudio.locations import cache_folder
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Record, Result
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.task import task
from sketchstudio.tasks.vectors.defaults import default_features
from sketchstudio.tasks.vectors.own import (
    covered,
    forget_own,
    is_own,
    keep,
    own_recipe,
    own_scale,
    own_vectors,
)
from sketchstudio.tasks.vectors.store import full_recipe
from sketchstudio.tasks.vectors.stored import StoredVectors
from sketchstudio.wording import count

if TYPE_CHECKING:
    import pandas as pd

_NO_INK = Where("ink_area", "=", 0)

FeaturesOption: TypeAlias = "str | Path | Floats | pd.DataFrame | None"
"""A feature set's name, or the user's own vectors: see `read_given`."""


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

    A sketch that has none, such as a picture in which no lines were found, has a row of NaN.

    features: a feature set's name; by default the one that models would learn from.
    where: which sketches.
    """
    ids = collection.ids(where)
    name = best_features(collection, features)
    known = has_vector(collection, ids, name)
    if is_own(name):  # as they were given, and not as our models get them
        some = own_vectors(collection, ids[known], name)
    else:
        some = vectors_of(collection, ids[known], name, progress)
    if known.all():
        return some
    found = np.full((len(ids), some.shape[1]), np.nan, np.float32)
    found[known] = some
    return found


@task()
def describe(
    collection: Collection,
    features: FeaturesOption = None,
    *,
    name: str | None = None,
    forget: bool = False,
    where: Filter = None,
    dask: str | None = None,
    progress: Progress = SILENT,
) -> Described:
    """Store the sketches' vectors ahead of any analysis, going on where an earlier call stopped.

    features: a feature set's name; by default the one that models would learn from. Your own
        vectors are kept in the collection.
    name: what to call your own vectors.
    forget: take your own vectors out of the collection.
    where: which sketches.
    dask: the address of a Dask scheduler to compute on.
    """
    features = features_option(collection, features, where, name)
    if is_own(features):
        if forget:
            forget_own(collection, features)
        kept = 0 if forget else int(covered(collection, collection.ids(where), features).sum())
        return Described(features, kept, 0)
    if name or forget:
        raise StudioError("only your own vectors can be named or forgotten")
    features = features or default_features(collection, worth_a_wait=True)
    stored = StoredVectors(collection, collection.ids(where), features)
    missing = stored.missing
    stored.describe(progress, dask)
    if stored.missing:
        raise StudioError(f"{cache_folder()}: cannot take the vectors; is the disk full?")
    return Described(features, len(stored), missing)


def features_option(
    collection: Collection, given: FeaturesOption, where: Filter = None, name: str | None = None
) -> str:
    """The name of the feature set that a user has given, or "" for none. Their own are kept."""
    if given is None or (isinstance(given, str) and not is_own(given)):
        return given or ""
    return keep(collection, given, where, name)


def best_features(collection: Collection, given: FeaturesOption, where: Filter = None) -> str:
    """Those that the user has given, or else the best that are worth the wait."""
    name = features_option(collection, given, where)
    return name or default_features(collection, worth_a_wait=True)


def recipe_of(collection: Collection, features: str) -> str | None:
    """Differs whenever a sketch would get another vector. None for own vectors that are gone."""
    return own_recipe(collection, features) if is_own(features) else full_recipe(features)


def features_named(features: str) -> FeatureSet:
    """One in the catalogue, or the user's own vectors."""
    return FeatureSet(features, _Undescribing()) if is_own(features) else feature_set(features)


class _Undescribing(Features):
    def transform(self, X: Sequence[Sketch]) -> Floats:
        raise StudioError("your own vectors cannot describe a new drawing")

    def transform_covered(self, sketch: Sketch, covers: Sequence[Mask]) -> Floats:
        return self.transform([sketch])


def has_vector(collection: Collection, ids: Ints, features: str) -> Mask:
    """(ids,) A picture with no lines has none, and own vectors may cover only some."""
    if is_own(features):
        return covered(collection, ids, features)
    return ~np.isin(ids, collection.ids(_NO_INK))


def why_no_vector(features: str) -> str:
    """The words for those that `has_vector` leaves out."""
    return "with no vector" if is_own(features) else "with no lines"


def lazy_vectors(
    collection: Collection, ids: Ids, features: str, progress: Progress = SILENT
) -> Rows:
    """(ids, d) vectors that stay on disk until rows are read. What is missing is computed now."""
    if is_own(features):
        return own_vectors(collection, ids, features) / own_scale(collection, features)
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
