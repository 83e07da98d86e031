"""Finding the sketches that are most like a sketch, a drawing or some words."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from sketchstudio.analysis.cosines import QuantisedVectors
from sketchstudio.arrays import Floats, Ints, Rows
from sketchstudio.collection import Collection, Filter
from sketchstudio.errors import StudioError
from sketchstudio.features.base import unit
from sketchstudio.features.semantic import embed_words
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.vectors import (
    FAST,
    StoredVectors,
    has_vector,
    lazy_vectors,
    learned_features,
    transform,
    vectors_of,
)
from sketchstudio.wording import count

_QUICK_TO_DESCRIBE = 500
_QUICK_IF_FAST = 10_000
_SPARE = 100


@dataclass(frozen=True, eq=False)
class Index:
    """Every sketch's vector at 8 bits, in memory. Its shortlist is ranked by the full vectors."""

    features: str
    ids: Ints
    vectors: Rows
    quantised: QuantisedVectors
    searched: Ints
    """The rows that a search may find."""

    @property
    def scope(self) -> str:
        return f"{count(len(self.searched), 'sketch')}, by {self.features} features"

    def within(self, ids: Ints) -> Self:
        return replace(self, searched=np.flatnonzero(np.isin(self.ids, ids)))

    def like(self, sketch: Sketch, most: int) -> Ints:
        return self.nearest(transform(self.features, [sketch])[0], most)[0]

    def matching(self, words: str, most: int) -> Ints:
        """Needs an index of `siglip` features."""
        return self.nearest(embed_words([words])[0], most)[0]

    def nearest(self, vector: Floats, most: int) -> tuple[Ints, Floats]:
        """Ids and cosines, most similar first."""
        rows, vector = self.searched, unit(vector)
        if not len(rows):
            return self.ids[:0], np.empty(0, np.float32)
        if len(rows) > (shortlisted := 2 * most + _SPARE):
            rough = self.quantised.cosines(vector)[rows]
            rows = np.sort(rows[np.argpartition(-rough, shortlisted)[:shortlisted]])
        cosines = unit(self.vectors[rows]) @ vector
        best = np.argsort(-cosines, kind="stable")[:most]
        return self.ids[rows[best]], cosines[best].clip(-1, 1)


class Similar(NamedTuple):
    """Most similar first."""

    ids: Ints
    names: list[str]
    similarity: Floats
    """The cosine between the sketches' vectors."""
    method: str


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
    others = index.within(index.ids[index.ids != own_id])
    if not len(others.searched):
        return Similar(index.ids[:0], [], np.empty(0), "There are no other sketches.")
    ids, cosines = others.nearest(vectors_of(collection, [own_id], index.features)[0], top)
    return Similar(ids, collection.values("name", ids), cosines, f"Among {index.scope}.")


def search(
    collection: Collection,
    words: str,
    top: int = 20,
    *,
    where: Filter = None,
    progress: Progress = SILENT,
) -> Similar:
    """The sketches of the scope that best match some words, by SigLIP 2."""
    if not words.strip():
        raise StudioError("give some words to search for")
    index = build_index(collection, "siglip", progress, where=where)
    ids, cosines = index.nearest(embed_words([words])[0], top)
    return Similar(ids, collection.values("name", ids), cosines, f"Among {index.scope}.")


def build_index(
    collection: Collection,
    features: str | Path | None = None,
    progress: Progress = SILENT,
    *,
    where: Filter = None,
) -> Index:
    """Of every sketch in the scope. Only those with no stored vector have to be described."""
    features, ids = str(features or learned_features(collection)), np.sort(collection.ids(where))
    ids = ids[has_vector(collection, ids, features)]
    vectors = lazy_vectors(collection, ids, features, progress.part(0, 0.9))
    return _index(features, ids, vectors, progress.part(0.9, 1))


def index_if_quick(collection: Collection, progress: Progress = SILENT) -> Index | None:
    """An index that takes seconds at most; a longer wait is the user's to ask for."""
    features, ids = learned_features(collection), collection.ids()
    vectors = StoredVectors(collection, ids, features)
    if vectors.missing > (_QUICK_IF_FAST if features == FAST else _QUICK_TO_DESCRIBE):
        return None
    vectors.describe(progress.part(0, 0.9))
    return _index(features, ids, vectors, progress.part(0.9, 1))


def _index(features: str, ids: Ints, vectors: Rows, progress: Progress) -> Index:
    return Index(features, ids, vectors, QuantisedVectors(vectors, progress), np.arange(len(ids)))
