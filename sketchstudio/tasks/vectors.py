"""A collection's feature vectors, and which features to use when the user has not said."""

from collections import defaultdict
from functools import partial

import numpy as np

from sketchstudio.analysis.neighbours import principal_axes, sample
from sketchstudio.arrays import Floats, Ints
from sketchstudio.collection import Collection, Ids
from sketchstudio.errors import StudioError
from sketchstudio.features.catalogue import PAPER_FEATURES, feature_set
from sketchstudio.features.fingerprints import belongs_to
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import ink
from sketchstudio.tasks.vector_cache import VectorCache
from sketchstudio.wording import count
from sketchstudio.workers import batched, in_workers

STRONGEST_SHIPPED = "embedding"
_BATCH = 32
_PROBES = 100
_HARMLESS_SHARE = 0.02
_AXES_FROM = 3_000
_CHUNK = 5_000
_seen: dict[tuple[bytes, tuple[str, ...]], bool] = {}


def vectors_of(
    collection: Collection, ids: Ids, features: str, progress: Progress = SILENT
) -> Floats:
    """(ids, d) from the cache, computing and caching what it lacks."""
    kind, cache = feature_set(features), VectorCache(features)
    if kind.needs_strokes and (pictures := collection.column("strokes", ids).count(0)):
        raise StudioError(
            f"{features} features need strokes, which {count(pictures, 'picture')} here lack"
        )
    wanted = defaultdict(list)
    for row, digest in enumerate(collection.column("digest", ids)):
        wanted[digest].append(row)
    vectors = np.empty((0, 0), np.float32)

    def fill(digest: bytes, vector: Floats) -> None:
        nonlocal vectors
        if not vectors.size:
            vectors = np.empty((len(ids), len(vector)), np.float32)
        vectors[wanted.pop(digest)] = vector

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
    return vectors


def transform(features: str, sketches: list[Sketch]) -> Floats:
    return feature_set(features).transformer.transform(sketches)


def compact_vectors(
    collection: Collection, ids: Ints, features: str, dimensions: int, progress: Progress = SILENT
) -> Floats:
    """(ids, at most `dimensions`) principal components, never holding all the full vectors."""
    some = ids[sample(len(ids), _AXES_FROM)]
    share = len(some) / (len(ids) + len(some) / 10)
    mean, axes = principal_axes(
        vectors_of(collection, some, features, progress.part(0, share)), dimensions
    )
    chunks = np.array_split(ids, -(-len(ids) // _CHUNK))
    rest = progress.part(share, 1)
    return np.vstack(
        [
            (vectors_of(collection, chunk, features, rest.step(step, len(chunks))) - mean) @ axes
            for step, chunk in enumerate(chunks)
        ]
    )


def is_cached(collection: Collection, ids: Ints, features: str) -> bool:
    """Whether nearly all of these sketches' vectors are on disk, judging by a sample."""
    digests = set(collection.column("digest", ids[sample(len(ids), _PROBES)]))
    return sum(1 for _ in VectorCache(features).get(list(digests))) >= 0.95 * len(digests)


def is_in_sample(collection: Collection, data_sets: tuple[str, ...]) -> bool:
    """Whether enough of the collection is these data sets' training sketches to inflate a score."""
    if not data_sets:
        return False
    ids = collection.ids()
    probes = ids[sample(len(ids), _PROBES)]
    keys = [(digest, data_sets) for digest in collection.column("digest", probes)]
    seen = 0
    for sketch_id, key in zip(probes, keys, strict=True):
        if key not in _seen:
            _seen[key] = belongs_to(ink(collection.sketches([sketch_id])[0]), data_sets)
        seen += _seen[key]
        if seen > _HARMLESS_SHARE * len(probes):
            return True
    return False


def default_features(collection: Collection) -> str:
    """The network's embedding, unless the network learned these very sketches' labels."""
    inflated = is_in_sample(collection, feature_set(STRONGEST_SHIPPED).trained_on)
    return PAPER_FEATURES if inflated else STRONGEST_SHIPPED
