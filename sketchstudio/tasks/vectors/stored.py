"""Some sketches' vectors as an array that stays on disk, and the describing that fills it."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from sketchstudio.arrays import Floats, Ints
from sketchstudio.collection import Collection, Ids
from sketchstudio.errors import StudioError
from sketchstudio.features.catalogue import feature_set
from sketchstudio.progress import SILENT, Progress, Tally
from sketchstudio.sketch.sketch import Sketch, digest_of
from sketchstudio.tasks.vectors.claims import Claims
from sketchstudio.tasks.vectors.dask import on_dask
from sketchstudio.tasks.vectors.store import Keys, VectorStore, full_recipe, keys_for
from sketchstudio.wording import count
from sketchstudio.workers import in_workers

_PICTURES_AT_ONCE = 32
_PAUSE = 0.05  # seconds between looks at what another job is describing


class StoredVectors:
    """(ids, d), read with `[rows]`. A vector that turns out lost or damaged is computed again.

    Identical sketches share one *content*, which is described once.
    """

    def __init__(self, collection: Collection, ids: Ids, features: str) -> None:
        self._collection, self._features = collection, features
        self._store, self._claims = VectorStore(features), Claims(features)
        keys = keys_for(collection.digests(ids))
        _, firsts, self._content_of = np.unique(keys["digest"][:, 0], True, True)
        self._ids = np.asarray(ids, np.int64)[firsts]
        self._keys = self._store.locate(keys[firsts])
        self._in_memory: dict[int, Floats] = {}

    def __len__(self) -> int:
        return len(self._content_of)

    def __getitem__(self, rows: Ints | slice) -> Floats:
        contents = self._content_of[rows]
        vectors, right = self._store.read(self._keys[contents])
        if not right.all():
            lost = contents[~right].tolist()
            self._compute(np.array(list(set(lost).difference(self._in_memory)), int), keep=True)
            vectors[~right] = [self._in_memory[content] for content in lost]
        return vectors.astype(np.float32)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self._store.dimensions

    @property
    def missing(self) -> int:
        """How many different drawings have no vector on disk."""
        return int(np.count_nonzero(self._keys["row"] < 0))

    def describe(self, progress: Progress = SILENT, dask: str | None = None) -> None:
        """Compute what is missing. Each batch is stored as it arrives, so no work is done twice."""
        self._compute(np.flatnonzero(self._keys["row"] < 0), progress, dask)

    def _compute(
        self,
        contents: Ints,
        progress: Progress = SILENT,
        dask: str | None = None,
        *,
        keep: bool = False,
    ) -> None:
        if not len(contents):
            return
        kind, contents = feature_set(self._features), contents[np.argsort(self._ids[contents])]
        pictures = self._collection.values("strokes", self._ids[contents]).count(None)
        if pictures and kind.needs_strokes:
            lacking = count(pictures, "picture")
            raise StudioError(f"{self._features} features need strokes, which {lacking} here lack")
        size = _PICTURES_AT_ONCE if pictures > len(contents) / _PICTURES_AT_ONCE else kind.batch
        tally = Tally(progress, "Describing sketches", len(contents))
        while len(contents):
            batches = (contents[start : start + size] for start in range(0, len(contents), size))
            taken: list[Ints] = []
            ours = batches if keep else self._claimed(batches, taken, tally)
            try:
                for batch, keys, vectors in self._results(ours, progress, dask):
                    self._keys[batch] = stored = self._store.add(keys, vectors)
                    self._claims.finish_batch()
                    if keep or stored["row"][0] < 0:
                        self._in_memory.update(zip(batch.tolist(), vectors, strict=True))
                    tally.add(len(batch))
            finally:
                self._claims.release()
            if len(contents := np.concatenate([contents[:0], *taken])):
                time.sleep(_PAUSE)

    def _claimed(self, batches: Iterable[Ints], taken: list[Ints], tally: Tally) -> Iterator[Ints]:
        """What is still missing of each batch. What another job is describing goes to `taken`."""
        for batch in batches:
            with self._claims.lock:
                if self._claims.others_have_stored:
                    self._store = VectorStore(self._features)
                    self._keys[batch] = self._store.locate(self._keys[batch])
                missing = batch[self._keys["row"][batch] < 0]
                is_ours = self._claims.claim(self._keys["digest"][missing, 0])
            tally.add(len(batch) - len(missing))
            taken.append(missing[~is_ours])
            if is_ours.any():
                yield missing[is_ours]

    def _results(
        self, batches: Iterable[Ints], progress: Progress, dask: str | None
    ) -> Iterator[tuple[Ints, Keys, Floats]]:
        sent: deque[Ints] = deque()

        def packed() -> Iterator[list[bytes]]:
            for batch in batches:
                sent.append(batch)
                yield self._collection.packed(self._ids[batch])

        for keys, vectors in self._described(packed(), progress, dask):
            yield sent.popleft(), keys, vectors

    def _described(
        self, packed: Iterator[list[bytes]], progress: Progress, dask: str | None
    ) -> Iterator[tuple[Keys, Floats]]:
        if dask:
            recipe = self._features, full_recipe(self._features)
            return on_dask(dask, _describe_by_recipe, recipe, packed, progress)
        work = partial(_describe, self._features)
        if feature_set(self._features).too_large_for_workers:
            return map(work, packed)
        return in_workers(work, packed, progress, local=3)


def _describe(features: str, packed: list[bytes]) -> tuple[Keys, Floats]:
    """The keys are of what was really described, which an edit may have changed meanwhile."""
    vectors = feature_set(features).transformer.transform(list(map(Sketch.from_bytes, packed)))
    return keys_for(list(map(digest_of, packed))), vectors.astype(np.float16)


def _describe_by_recipe(work: tuple[tuple[str, str], list[bytes]]) -> tuple[Keys, Floats]:
    (features, recipe), packed = work
    if recipe != full_recipe(features):
        raise StudioError(f"the cluster's Sketch Studio has other {features} features than this")
    return _describe(features, packed)
