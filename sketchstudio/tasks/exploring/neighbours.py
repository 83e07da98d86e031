"""Finding the sketches that are most like a sketch, a drawing or some words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from sketchstudio.analysis.cosines import QuantisedVectors
from sketchstudio.arrays import Floats, Ints, Rows
from sketchstudio.collection import Among, Collection, Filter, Where
from sketchstudio.errors import StudioError
from sketchstudio.features.base import unit
from sketchstudio.features.catalogue import FAST
from sketchstudio.features.semantic import embed_words
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Record, Result
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.ink import NO_LINES, has_ink
from sketchstudio.tasks.exploring.mapping import SketchMap
from sketchstudio.tasks.importing import sketch_from_file
from sketchstudio.tasks.task import Positive, task
from sketchstudio.tasks.vectors import (
    FeaturesOption,
    StoredVectors,
    default_features,
    features_option,
    has_vector,
    is_own,
    lazy_vectors,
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

    def like(self, sketch: Sketch, most: int) -> tuple[Ints, Floats]:
        return self.nearest(_vector(self.features, sketch), most)

    def matching(self, words: str, most: int) -> tuple[Ints, Floats]:
        """Needs an index of `siglip` features."""
        return self.nearest(embed_words([words])[0], most)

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


@dataclass(frozen=True, eq=False)
class Similar(Result):
    """Some sketches, the most similar first."""

    ids: Ints
    names: list[str]
    labels: list[str | None]
    similarity: Floats
    """The cosine between the vectors."""
    method: str = ""

    def __str__(self) -> str:
        return f"The {count(len(self.ids), 'most similar sketch')}"

    def records(self) -> Iterator[Record]:
        for name, label, cosine in zip(self.names, self.labels, self.similarity, strict=True):
            yield {"name": name, "label": label, "similarity": round(float(cosine), 6)}


@task()
def similar(
    collection: Collection,
    name: str | int | Sketch | Entry | Path,
    top: Positive = 20,
    features: FeaturesOption = None,
    *,
    where: Filter = None,
    progress: Progress = SILENT,
) -> Similar:
    """List the sketches that are most like one sketch.

    name: the name or id of a sketch in the collection, which is not listed itself. Or any
        drawing, as a `Sketch` or a file's `Path`.
    top: how many to list.
    features: a feature set's name, or your own vectors. By default the map's.
    where: which sketches to search.
    """
    features = features_option(collection, features, where) or likeness_features(collection)
    name = sketch_from_file(name) if isinstance(name, Path) else name
    if isinstance(name, Sketch | Entry):
        own, vector = [], _vector(features, name.sketch if isinstance(name, Entry) else name)
    else:
        by_name = isinstance(name, str) and Where("name", "=", name)
        if not (own := collection.ids(by_name or Among([int(name)])).tolist()):
            missing = f"is called {name}" if by_name else f"has the id {name}"
            raise StudioError(f"{collection.path.name}: no sketch {missing}")
        if not (is_own(features) or has_vector(collection, np.array(own), features).all()):
            raise StudioError(f"{name}: {NO_LINES}")
        vector = vectors_of(collection, own, features)[0]
    index = build_index(collection, features, progress, where=where)
    return _nearest(collection, index.within(np.setdiff1d(index.ids, own)), vector, top)


@task()
def search(
    collection: Collection,
    words: str,
    top: Positive = 20,
    *,
    where: Filter = None,
    progress: Progress = SILENT,
) -> Similar:
    """List the sketches that best match some words. It needs SigLIP 2.

    words: such as "bear standing up".
    top: how many to list.
    where: which sketches to search.
    """
    if not words.strip():
        raise StudioError("give some words to search for")
    index = build_index(collection, "siglip", progress, where=where)
    return _nearest(collection, index, embed_words([words])[0], top)


def _vector(features: str, sketch: Sketch) -> Floats:
    if not has_ink(sketch):
        raise StudioError(NO_LINES)
    return np.asarray(transform(features, [sketch])[0])


def _nearest(collection: Collection, index: Index, vector: Floats, top: int) -> Similar:
    ids, cosines = index.nearest(vector, top)
    names, labels = collection.columns(["name", "label"], ids).values()
    method = f"Ranked by cosine among {index.scope}."
    return Similar(
        ids, names, labels, cosines, method if len(ids) else "There are no other sketches."
    )


def likeness_features(collection: Collection) -> str:
    """The map's features, so that neighbours agree with it, if they can describe any drawing."""
    saved = collection.results.listed(SketchMap.kind).get("")
    features = saved.summary.get("features") if saved else None
    return features if features and not is_own(features) else default_features(collection)


def build_index(
    collection: Collection,
    features: str | Path | None = None,
    progress: Progress = SILENT,
    *,
    where: Filter = None,
) -> Index:
    """Index the scope's sketches. Only those with no stored vector have to be described."""
    features, ids = str(features or likeness_features(collection)), np.sort(collection.ids(where))
    ids = ids[has_vector(collection, ids, features)]
    vectors = lazy_vectors(collection, ids, features, progress.part(0, 0.9))
    quantised = QuantisedVectors(vectors, progress.part(0.9, 1))
    return Index(features, ids, vectors, quantised, np.arange(len(ids)))


def index_if_quick(collection: Collection, progress: Progress = SILENT) -> Index | None:
    """An index that takes seconds at most; a longer wait is the user's to ask for."""
    features, ids = likeness_features(collection), collection.ids()
    ids = ids[has_vector(collection, ids, features)]
    missing = StoredVectors(collection, ids, features).missing
    is_quick = missing <= (_QUICK_IF_FAST if features == FAST else _QUICK_TO_DESCRIBE)
    return build_index(collection, features, progress) if is_quick else None
