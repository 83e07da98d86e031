"""Whether a model, or its features, learned from sketches: then a score on them proves nothing."""

from functools import partial

import numpy as np

from sketchstudio.analysis.neighbours import sample
from sketchstudio.arrays import Ints, Mask
from sketchstudio.collection import Collection
from sketchstudio.features.catalogue import feature_set
from sketchstudio.features.fingerprints import belongs_to
from sketchstudio.models.recogniser import Recogniser, short_digests
from sketchstudio.progress import Progress
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import ink
from sketchstudio.workers import batched, in_workers

_PROBES = 100
_HARMLESS_SHARE = 0.02
_BATCH = 64
_probed: dict[tuple[bytes, tuple[str, ...]], bool] = {}


def is_in_sample(collection: Collection, ids: Ints, data_sets: tuple[str, ...]) -> bool:
    """Whether enough of these are the data sets' training sketches to inflate a score on them."""
    if not data_sets:
        return False
    probes, seen = ids[sample(len(ids), _PROBES)], 0
    for sketch_id, digest in zip(probes, collection.digests(probes), strict=True):
        if (digest, data_sets) not in _probed:
            [_probed[digest, data_sets]] = _belong_to(data_sets, collection.sketches([sketch_id]))
        seen += _probed[digest, data_sets]
        if seen > _HARMLESS_SHARE * len(probes):
            return True
    return False


def data_sets_behind(recogniser: Recogniser) -> tuple[str, ...]:
    return tuple(sorted({*recogniser.trained_on, *feature_set(recogniser.features).trained_on}))


def seen_by(recogniser: Recogniser, collection: Collection, ids: Ints, progress: Progress) -> Mask:
    """(ids,) Inks are only compared one by one when a sample of them shows the need."""
    seen = np.isin(short_digests(collection.digests(ids)), recogniser.seen)
    data_sets, rest = data_sets_behind(recogniser), np.flatnonzero(~seen)
    if is_in_sample(collection, ids[rest], data_sets):
        batches = list(batched(rest.tolist(), _BATCH))
        sketches = (collection.sketches(ids[rows]) for rows in batches)
        found = in_workers(partial(_belong_to, data_sets), sketches, progress, local=4)
        tracked = progress.track(batches, "Looking for the model's training sketches")
        for rows, belong in zip(tracked, found, strict=True):
            seen[rows] = belong
    return seen


def _belong_to(data_sets: tuple[str, ...], sketches: list[Sketch]) -> list[bool]:
    return [belongs_to(ink(sketch), data_sets) for sketch in sketches]
