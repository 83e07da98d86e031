"""Knowing a drawing again that an earlier release read differently from the same file."""

from dataclasses import replace

import numpy as np

from sketchstudio.collection import Collection
from sketchstudio.sketch import Entry, Sketch

_TOLERANCE = 0.005  # of the drawing's size


def as_first_read(collection: Collection, entries: list[Entry]) -> list[Entry]:
    """The entries, with the stored drawing for each that only reads differently now.

    So it is not added twice.

    Format 1 recorded no sources, which is how its sketches are known.
    """
    ids = collection.origins.without_source([entry.name for entry in entries])
    stored = dict(zip(ids, collection.sketches(list(ids.values())), strict=True))
    return [
        replace(entry, sketch=_with_medium(old, entry.sketch))
        if (old := stored.get(entry.name)) and _is_reread(old, entry.sketch)
        else entry
        for entry in entries
    ]


def _with_medium(old: Sketch, new: Sketch) -> Sketch:
    """Pens carry over only where they can be matched to the strokes."""
    is_matched = len(new.medium.pens) == 1 or np.array_equal(old.ends, new.ends)
    return replace(old, medium=new.medium if is_matched else replace(new.medium, pens=()))


def _is_reread(old: Sketch, new: Sketch) -> bool:
    """Today's readers keep more exact times, join strokes and drop ink, but move no line."""
    if not (old.has_strokes and new.has_strokes):
        return False
    if np.array_equal(old.points, new.points):
        return True
    from scipy.spatial import KDTree  # slow to load, and most imports never come here

    from sketchstudio.sketch.centreline import along_strokes

    gaps, _ = KDTree(along_strokes(old)).query(along_strokes(new))
    return bool(gaps.max() <= _TOLERANCE * np.ptp(old.points, axis=0).max())
