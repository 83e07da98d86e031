"""Which sketches are like which: the index behind Find similar and search by words, and the map."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sketchstudio.analysis.neighbours import sample
from sketchstudio.analysis.projection import lay_out
from sketchstudio.arrays import Floats, Ints
from sketchstudio.collection import Collection, Columns, Filter, conditions
from sketchstudio.errors import StudioError
from sketchstudio.features.base import unit
from sketchstudio.features.semantic import embed_words
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.seen import default_features
from sketchstudio.tasks.study import scope_words
from sketchstudio.tasks.vectors import (
    compact_vectors,
    has_vector,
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


class Similar(NamedTuple):
    """Most similar first."""

    ids: Ints
    names: list[str]
    similarity: Floats
    """The cosine between the sketches' vectors."""
    method: str


class SketchMap(NamedTuple):
    ids: Ints
    positions: Floats
    description: str
    stale: bool


def similar(
    collection: Collection,
    name: str,
    top: int = 20,
    features: str | Path | None = None,
    *,
    where: Filter = None,
    progress: Progress = SILENT,
) -> Similar:
    """The other sketches of the scope that are most like the one with this name."""
    if (own_id := collection.ids_by_name([name]).get(name)) is None:
        raise StudioError(f"{collection.path.name}: no sketch is called {name}")
    index = build_index(collection, features, progress, where=where)
    others = index.ids != own_id
    if not others.any():
        return Similar(index.ids[:0], [], np.empty(0), "There are no other sketches.")
    [own] = vectors_of(collection, [own_id], index.features)
    cosines = (unit(index.vectors) @ unit(own))[others]
    best = np.argsort(-cosines, kind="stable")[:top]
    ids, method = index.ids[others][best], f"Among {index.scope}, by {index.features} features."
    return Similar(ids, collection.values("name", ids), cosines[best].clip(-1, 1), method)


def build_index(
    collection: Collection,
    features: str | Path | None = None,
    progress: Progress = SILENT,
    *,
    where: Filter = None,
) -> Index:
    features, ids, total = _described(collection, features, where, MOST_INDEXED)
    return Index(features, ids, vectors_of(collection, ids, features, progress), total)


def index_if_quick(collection: Collection, progress: Progress = SILENT) -> Index | None:
    """An index that takes seconds at most; a longer wait is the user's to ask for."""
    features, ids, total = _described(collection, None, None, MOST_INDEXED)
    if total <= _QUICK_TO_INDEX or is_cached(collection, ids, features):
        return build_index(collection, features, progress)
    return None


def make_map(
    collection: Collection,
    features: str | Path | None = None,
    progress: Progress = SILENT,
    *,
    where: Filter = None,
) -> SketchMap:
    """Lay the scope out with like near like. Positions become the fields `map_x` and `map_y`."""
    where = conditions(where)
    basis = collection.results.basis(where)
    features, ids, total = _described(collection, features, where, MOST_MAPPED)
    if not len(ids):
        raise StudioError("there are no sketches to map")
    points = compact_vectors(collection, ids, features, 40, progress)
    progress.report(None, "Laying out the map")
    positions = in_own_process(lay_out, points, progress)
    description = f"t-SNE of {sample_of(len(ids), total)}{scope_words(where)}, by {features}"
    arrays = {"ids": ids, "positions": positions}
    columns = Columns(ids, {"map_x": positions[:, 0], "map_y": positions[:, 1]})
    collection.results.save("map", "", {"description": description}, arrays, basis, columns=columns)
    return SketchMap(ids, positions, description, stale=False)


def saved_map(collection: Collection) -> SketchMap | None:
    saved = collection.results.load("map", "")
    if saved is None:
        return None
    ids, positions = saved.arrays["ids"], saved.arrays["positions"]
    present, stale = np.isin(ids, collection.ids()), collection.results.is_stale(saved.basis)
    return SketchMap(ids[present], positions[present], saved.summary["description"], stale)


def _described(
    collection: Collection, features: str | Path | None, where: Filter, most: int
) -> tuple[str, Ints, int]:
    """The features to use, at most so many sketches that have them, and how many are in scope."""
    everything = np.sort(collection.ids(where))
    features = str(features or default_features(collection, everything))
    ids = everything[has_vector(collection, everything, features)]
    return features, ids[sample(len(ids), most)], len(everything)
