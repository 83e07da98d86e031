"""Whether a model, or its features, learned from sketches: then a score on them proves nothing."""

from collections.abc import Callable
from functools import partial

import numpy as np

from sketchstudio.analysis.neighbours import sample
from sketchstudio.arrays import Ints, Mask
from sketchstudio.collection import Collection
from sketchstudio.features.fingerprints import belongs_to, fingerprint, is_among
from sketchstudio.models.recogniser import Recogniser, short_digests
from sketchstudio.progress import Progress
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import ink
from sketchstudio.workers import batched, in_workers

_PROBES = 100
_HARMLESS_SHARE = 0.02
_BATCH = 64
_MOST_FINGERPRINTED = 1_000  # tracing every picture again would take as long as training
_probed: dict[bytes, Ints] = {}


def is_in_sample(collection: Collection, ids: Ints, data_sets: tuple[str, ...]) -> bool:
    """Whether enough of these are the data sets' training sketches to inflate a score on them."""
    return bool(data_sets) and _are_many(collection, ids, partial(belongs_to, data_sets=data_sets))


def seen_by(recogniser: Recogniser, collection: Collection, ids: Ints, progress: Progress) -> Mask:
    """(ids,) Inks are only compared one by one when a sample of them shows the need.

    If they show that a model learned many, and it cannot tell which, all count as learned.
    """
    seen = np.isin(short_digests(collection.digests(ids)), recogniser.seen)
    if len(recogniser.seen) > _MOST_FINGERPRINTED and _are_many(
        collection, ids[~seen], lambda bits: is_among(bits, recogniser.fingerprints)
    ):
        seen[:] = True
    elif _are_many(collection, ids[~seen], recogniser.has_seen_ink):
        inks = _fingerprints_of(collection, ids[~seen], progress.part(0, 0.8))
        seen[~seen] = [recogniser.has_seen_ink(bits) for bits in progress.part(0.8, 1).track(inks)]
    return seen


def training_fingerprints(collection: Collection, ids: Ints, progress: Progress) -> Ints:
    """(4, n) for a model to keep: those of its sketches, or of a sample of many."""
    inks = _fingerprints_of(collection, ids[sample(len(ids), _MOST_FINGERPRINTED)], progress)
    return np.unique(inks, axis=0).T.copy()


def _fingerprints_of(collection: Collection, ids: Ints, progress: Progress) -> list[Ints]:
    batches = list(batched(ids.tolist(), _BATCH))
    found = in_workers(_fingerprints, map(collection.packed, batches), progress, local=4)
    tracked = progress.track(batches, "Taking the sketches' fingerprints")
    return [bits for _, batch in zip(tracked, found, strict=True) for bits in batch]


def _are_many(collection: Collection, ids: Ints, is_known: Callable[[Ints], bool]) -> bool:
    """Whether more than a harmless share of a sample have a fingerprint that is known."""
    probes, known = ids[sample(len(ids), _PROBES)], 0
    for sketch_id, digest in zip(probes, collection.digests(probes), strict=True):
        if digest not in _probed:
            _probed[digest] = fingerprint(ink(*collection.sketches([sketch_id])))
        known += is_known(_probed[digest])
        if known > _HARMLESS_SHARE * len(probes):
            return True
    return False


def _fingerprints(packed: list[bytes]) -> list[Ints]:
    return [fingerprint(ink(Sketch.from_bytes(each))) for each in packed]
