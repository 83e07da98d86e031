"""Which sketches are copies of each other: they are reported by the audit, and share a fold."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sketchstudio.analysis import copies as checks
from sketchstudio.analysis.neighbours import principal_axes, sample
from sketchstudio.arrays import Floats, Ints, Labels
from sketchstudio.collection import Collection
from sketchstudio.progress import Progress
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import ink
from sketchstudio.workers import batched, in_workers

DIMENSIONS = 128
_AXES_FROM = 3_000
_PAIRS_AT_ONCE = 32
_MISSES_TO_STOP = 256


class Copies(NamedTuple):
    pairs: Ints
    """(pairs, 2) a later and an earlier row. No row is the later one twice."""
    identical: Ints
    """(n,) equal for rows with the very same content."""
    likeness: Floats

    def groups(self, labels: Labels) -> Ints:
        """(n,) equal for the rows that must share a fold."""
        near = checks.linked(len(labels), checks.without_plain_shapes(self.pairs, labels))
        return checks.merged(self.identical, near)


def copy_groups(
    collection: Collection, ids: Ints, labels: Labels, vectors: Floats, progress: Progress
) -> Ints:
    """(ids,) equal for identical and near-identical sketches."""
    mean, axes = principal_axes(vectors[sample(len(ids), _AXES_FROM)], DIMENSIONS)
    return find_copies(collection, ids, vectors @ axes - mean @ axes, progress).groups(labels)


def identical_groups(collection: Collection, ids: Ints) -> Ints:
    """(ids,) the first row with the same content."""
    first: dict[bytes, int] = {}
    digests = collection.digests(ids)
    return np.array([first.setdefault(each, row) for row, each in enumerate(digests)], np.intp)


def find_copies(
    collection: Collection, ids: Ints, points: Floats, progress: Progress, *, thorough: bool = False
) -> Copies:
    """`points` are the sketches' principal components.

    Pairs are checked closest first and, unless `thorough`, only until they stop being copies.
    """
    progress.report(0, "Looking for copies")
    identical = identical_groups(collection, ids)
    distinct = np.unique(identical)
    close = distinct[checks.close_pairs(points[distinct], progress.part(0, 0.3))]
    batches = list(batched(close.tolist(), _PAIRS_AT_ONCE))
    sketches = ([collection.sketches(ids[pair]) for pair in batch] for batch in batches)
    measured = in_workers(_likenesses, sketches, progress, local=8)
    pairs, likeness, misses = [], [], 0
    for batch, results in zip(progress.part(0.3, 1).track(batches), measured, strict=True):
        for pair, result in zip(batch, results, strict=True):
            if result is None:
                misses += 1
            else:
                pairs.append(pair)
                likeness.append(result)
                misses = 0
        if misses >= _MISSES_TO_STOP and not thorough:
            break
    return Copies(np.array(pairs, np.intp).reshape(-1, 2), identical, np.array(likeness))


def best_first(collection: Collection, pairs: Sequence[tuple[int, int]]) -> list[list[int]]:
    """The sets of ids that the pairs link, each from the most worth keeping to the least.

    A label counts most, then that no model gave it, then the other annotations, then age.
    """
    ids, rows = np.unique(np.array(pairs, np.int64), return_inverse=True)
    others = ["tags", "note", "parts", *(each.name for each in collection.fields().users)]
    annotations = zip(*collection.columns(["label_source", *others], ids).values(), strict=True)
    ranks = [(source is None, source == "model", rest.count(None)) for source, *rest in annotations]
    set_of, sets = checks.linked(len(ids), rows.reshape(-1, 2)), defaultdict(list)
    for row in sorted(range(len(ids)), key=ranks.__getitem__):
        sets[set_of[row]].append(int(ids[row]))
    return list(sets.values())


def _likenesses(pairs: list[list[Sketch]]) -> list[float | None]:
    """None for a pair that is not even roughly alike."""
    inks = ([ink(sketch) for sketch in pair] for pair in pairs)
    return [
        checks.ink_likeness(*pair) if checks.rough_likeness(*pair) >= checks.NEAR_INK else None
        for pair in inks
    ]
