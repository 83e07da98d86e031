"""A collection's feature vectors."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from sketchstudio.analysis.neighbours import principal_axes, sample
from sketchstudio.arrays import Floats, Ints, Mask
from sketchstudio.collection import Collection, Filter, Ids
from sketchstudio.errors import StudioError
from sketchstudio.features.catalogue import FeatureSet, feature_set
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.own_vectors import OwnVectors, is_own
from sketchstudio.tasks.vector_cache import VectorCache
from sketchstudio.wording import count
from sketchstudio.workers import batched, in_workers

STRONGEST_SHIPPED = "embedding"
_BATCH = 32
_PROBES = 100
_AXES_FROM = 3_000
_CHUNK = 5_000


def vectors(
    collection: Collection,
    features: str | Path = STRONGEST_SHIPPED,
    *,
    where: Filter = None,
    progress: Progress = SILENT,
) -> Floats:
    """(sketches, d) in the order of the table's rows."""
    return vectors_of(collection, collection.ids(where), str(features), progress)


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


def vectors_of(
    collection: Collection, ids: Ids, features: str, progress: Progress = SILENT
) -> Floats:
    """(ids, d) from the cache, computing and caching what it lacks."""
    if is_own(features):
        return OwnVectors(features).of(collection.values("name", ids))
    kind, cache = feature_set(features), VectorCache(features)
    if kind.needs_strokes and (pictures := collection.values("strokes", ids).count(None)):
        raise StudioError(
            f"{features} features need strokes, which {count(pictures, 'picture')} here lack"
        )
    wanted = defaultdict(list)
    for row, digest in enumerate(collection.digests(ids)):
        wanted[digest].append(row)
    found = np.empty((0, 0), np.float32)

    def fill(digest: bytes, vector: Floats) -> None:
        nonlocal found
        if not found.size:
            found = np.empty((len(ids), len(vector)), np.float32)
        found[wanted.pop(digest)] = vector

    for digest, vector in cache.get(list(wanted)):
        progress.check()
        fill(digest, vector)

    missing = list(batched([(digest, ids[rows[0]]) for digest, rows in wanted.items()], _BATCH))
    sketches = (collection.sketches([sketch_id for _, sketch_id in batch]) for batch in missing)
    work = partial(transform, features)
    computed = (
        map(work, sketches)
        if kind.too_large_for_workers
        else in_workers(work, sketches, progress, local=3)
    )
    for batch, results in zip(
        progress.track(missing, "Describing sketches"), computed, strict=True
    ):
        digests = [digest for digest, _ in batch]
        cache.put(digests, results)
        for digest, vector in zip(digests, results, strict=True):
            fill(digest, vector)
    return found


def vector_batches(
    collection: Collection, ids: Ints, features: str, progress: Progress = SILENT
) -> Iterator[tuple[slice, Floats]]:
    """Places in `ids` and their vectors, a few thousand at a time."""
    starts = range(0, len(ids), _CHUNK)
    for step, start in enumerate(starts):
        rows = slice(start, start + _CHUNK)
        yield rows, vectors_of(collection, ids[rows], features, progress.step(step, len(starts)))


def transform(features: str, sketches: list[Sketch]) -> Floats:
    return features_named(features).transformer.transform(sketches)


def compact_vectors(
    collection: Collection, ids: Ints, features: str, dimensions: int, progress: Progress = SILENT
) -> Floats:
    """(ids, at most `dimensions`) principal components, never holding all the full vectors."""
    some = ids[sample(len(ids), _AXES_FROM)]
    share = len(some) / (len(ids) + len(some) / 10)
    mean, axes = principal_axes(
        vectors_of(collection, some, features, progress.part(0, share)), dimensions
    )
    batches = vector_batches(collection, ids, features, progress.part(share, 1))
    return np.vstack([(batch - mean) @ axes for _, batch in batches])


def is_cached(collection: Collection, ids: Ints, features: str) -> bool:
    """Whether nearly all of these sketches' vectors are on disk, judging by a sample."""
    digests = set(collection.digests(ids[sample(len(ids), _PROBES)]))
    return sum(1 for _ in VectorCache(features).get(list(digests))) >= 0.95 * len(digests)
