"""Which sketches are like which: the index behind Find similar and search by words, and the map."""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sketchstudio.analysis.neighbours import sample
from sketchstudio.analysis.projection import lay_out
from sketchstudio.arrays import Floats, Ints
from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.features.semantic import embed_words
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.vectors import (
    compact_vectors,
    default_features,
    is_cached,
    transform,
    vectors_of,
)
from sketchstudio.wording import sample_of
from sketchstudio.workers import in_own_process

MOST_INDEXED = 60_000
MOST_MAPPED = 20_000
_QUICK_TO_INDEX = 500


@dataclass(frozen=True, eq=False)
class Index:
    features: str
    ids: Ints
    vectors: Floats
    total: int

    @property
    def scope(self) -> str:
        return sample_of(len(self.ids), self.total)

    def within(self, ids: Ints) -> "Index":
        kept = np.isin(self.ids, ids)
        return Index(self.features, self.ids[kept], self.vectors[kept], len(ids))

    def like(self, sketch: Sketch, most: int) -> Ints:
        return self._nearest(transform(self.features, [sketch])[0], most)

    def matching(self, words: str, most: int) -> Ints:
        """Needs an index of `siglip` features."""
        return self._nearest(embed_words([words])[0], most)

    def _nearest(self, vector: Floats, most: int) -> Ints:
        if not len(self.ids):
            return self.ids
        return self.ids[np.argsort(-(self.vectors @ vector), kind="stable")[:most]]


class SketchMap(NamedTuple):
    ids: Ints
    positions: Floats
    description: str
    stale: bool


def build_index(
    collection: Collection, features: str | None = None, progress: Progress = SILENT
) -> Index:
    everything = collection.ids()
    ids = everything[sample(len(everything), MOST_INDEXED)]
    features = features or default_features(collection)
    return Index(features, ids, vectors_of(collection, ids, features, progress), len(everything))


def index_if_quick(collection: Collection, progress: Progress = SILENT) -> Index | None:
    """An index that takes seconds at most; a longer wait is the user's to ask for."""
    ids, features = collection.ids(), default_features(collection)
    wanted = ids[sample(len(ids), MOST_INDEXED)]
    if len(ids) <= _QUICK_TO_INDEX or is_cached(collection, wanted, features):
        return build_index(collection, features, progress)
    return None


def make_map(
    collection: Collection, features: str | None = None, progress: Progress = SILENT
) -> SketchMap:
    everything = collection.ids()
    if not len(everything):
        raise StudioError("there are no sketches to map")
    ids = everything[sample(len(everything), MOST_MAPPED)]
    features = features or default_features(collection)
    points = compact_vectors(collection, ids, features, 40, progress)
    progress.report(None, "Laying out the map")
    positions = in_own_process(lay_out, points, progress)
    description = f"t-SNE of {sample_of(len(ids), len(everything))}, by {features}"
    summary = {"description": description, "stamp": _stamp(everything)}
    collection.results.save("map", "", summary, {"ids": ids, "positions": positions})
    return SketchMap(ids, positions, description, stale=False)


def saved_map(collection: Collection) -> SketchMap | None:
    saved = collection.results.load("map", "")
    if saved is None:
        return None
    everything, ids = collection.ids(), saved.arrays["ids"]
    present, stale = np.isin(ids, everything), saved.summary["stamp"] != _stamp(everything)
    positions = saved.arrays["positions"][present]
    return SketchMap(ids[present], positions, saved.summary["description"], stale)


def _stamp(ids: Ints) -> str:
    return hashlib.sha256(ids.tobytes()).hexdigest()
