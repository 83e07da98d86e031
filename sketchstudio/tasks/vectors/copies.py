"""Which sketches are copies of each other: they are reported by the audit, and share a fold."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sketchstudio.analysis import copies as checks
from sketchstudio.analysis.neighbours import principal_components
from sketchstudio.arrays import Floats, Ints, Labels, Rows
from sketchstudio.collection import Collection
from sketchstudio.models.recogniser import short_digests
from sketchstudio.progress import Progress
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import ink
from sketchstudio.workers import in_workers

DIMENSIONS = 128
_PAIRS_AT_ONCE = 32
_MISSES_TO_STOP = 256
_ALWAYS_CHECKED = 20_000
_RECENT_PAIRS = 2_000
_FEWEST_RECENT_COPIES = 200


class Copies(NamedTuple):
    pairs: Ints
    """(pairs, 2) a later and an earlier row. No row is the later one twice."""
    identical: Ints
    """(n,) equal for rows with the very same content."""
    likeness: Floats
    unchecked: int
    """How many more distant pairs were proposed, whose inks were not compared."""

    def groups(self, labels: Labels) -> Ints:
        """(n,) equal for the rows that must share a fold."""
        near = checks.linked(len(labels), checks.without_plain_shapes(self.pairs, labels))
        return checks.merged(self.identical, near)


def copy_groups(
    collection: Collection, ids: Ints, labels: Labels, vectors: Rows, progress: Progress
) -> Ints:
    """(ids,) equal for identical and near-identical sketches."""
    points = principal_components(vectors, DIMENSIONS, progress.part(0, 0.1))
    return find_copies(collection, ids, points, progress.part(0.1, 1)).groups(labels)


def identical_groups(collection: Collection, ids: Ints) -> Ints:
    """(ids,) the first row with the same content."""
    _, firsts, content_of = np.unique(short_digests(collection.digests(ids)), True, True)
    return firsts[content_of]


def find_copies(
    collection: Collection, ids: Ints, points: Floats, progress: Progress, *, thorough: bool = False
) -> Copies:
    """`points` are the sketches' principal components.

    Pairs are checked closest first, until they stop being copies. If `thorough`, that is not
    before 20,000 pairs.
    """
    progress.report(0, "Looking for copies")
    identical = identical_groups(collection, ids)
    distinct = np.flatnonzero(identical == np.arange(len(ids)))
    if len(distinct) < len(ids):
        points = points[distinct]
    close = distinct[checks.close_pairs(points, progress.part(0, 0.5))]
    starts = range(0, len(close), _PAIRS_AT_ONCE)
    packed = (collection.packed(ids[close[i : i + _PAIRS_AT_ONCE].ravel()]) for i in starts)
    measured = in_workers(_likenesses, packed, progress, local=8)
    likeness, checked = np.full(len(close), np.nan), 0
    for start, results in zip(progress.part(0.5, 1).track(starts), measured, strict=True):
        checked = start + len(results)
        likeness[start:checked] = results
        if _have_dried_up(likeness[:checked], thorough):
            break
    found = ~np.isnan(likeness)
    return Copies(close[found], identical, likeness[found], len(close) - checked)


def _have_dried_up(likeness: Floats, thorough: bool) -> bool:
    """Among a million doodles some pairs are alike at any distance, so a trickle also counts."""
    if len(likeness) >= _ALWAYS_CHECKED:
        return bool(np.isfinite(likeness[-_RECENT_PAIRS:]).sum() < _FEWEST_RECENT_COPIES)
    latest = likeness[-_MISSES_TO_STOP:]
    return not thorough and len(latest) == _MISSES_TO_STOP and bool(np.isnan(latest).all())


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


def _likenesses(packed: list[bytes]) -> list[float]:
    """Of the first and second sketch, and so on. NaN for a pair that is not even roughly alike."""
    inks = [ink(Sketch.from_bytes(each)) for each in packed]
    return [
        checks.ink_likeness(*pair) if checks.rough_likeness(*pair) >= checks.NEAR_INK else np.nan
        for pair in zip(inks[::2], inks[1::2], strict=True)
    ]
