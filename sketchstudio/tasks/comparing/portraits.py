"""What each group of a comparison looks like: typical sketches, average ink, where pens start."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter

from sketchstudio.analysis.traits import average_ink
from sketchstudio.arrays import Floats, Ints, Pixels, rows_by_group
from sketchstudio.collection import Collection
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch.ink import INK_SIZE, fit, ink, shrink
from sketchstudio.tasks.comparing.comparison import Comparison

MOST_PORTRAITS = 400
_TYPICAL = 3
_IN_ALL = 4_000
_PER_GROUP = (16, 200)
_SIZE = 96
_COARSE = 24


class Portrait(NamedTuple):
    typical: Ints
    """Ids, the most typical first."""
    captions: list[str]
    """Each one's label or, where that would tell nothing, its value."""
    average_ink: Pixels
    first_starts: Floats
    """(n, 2) where each sketch's first stroke starts, as shares of the ink's square."""
    later_starts: Floats
    sketches: int
    """How many went into it: an even sample of a large group."""


def portraits(
    collection: Collection, found: Comparison, progress: Progress = SILENT
) -> list[Portrait]:
    """One for each group, or none if there are more groups than a figure could show them for."""
    groups = len(found.groups.values)
    if groups > MOST_PORTRAITS:
        return []
    most = int(np.clip(_IN_ALL // groups, *_PER_GROUP))
    members = rows_by_group(found.group_of, groups)
    return [
        _portrait(collection, found, rows, most, progress)
        for rows in progress.track(members, "Finding typical sketches")
    ]


def _portrait(
    collection: Collection, found: Comparison, rows: Ints, most: int, progress: Progress
) -> Portrait:
    if not len(rows):
        nowhere = np.empty((0, 2))
        return Portrait(rows, [], np.zeros((_SIZE, _SIZE), np.uint8), nowhere, nowhere, 0)
    if found.values is None:
        oddness = -np.bincount(found.series_of[rows])[found.series_of[rows]].astype(float)
    else:
        oddness = np.abs(found.values[rows] - np.median(found.values[rows]))
    ids, once = np.unique(found.ids[rows], return_index=True)
    some = np.sort(np.random.default_rng(0).permutation(len(ids))[:most])
    ids, oddness = ids[some], oddness[once][some]

    inks, firsts, later = [], [np.empty((0, 2))], [np.empty((0, 2))]
    for sketch in collection.sketches(ids):
        progress.check()
        inks.append(ink(sketch))
        if sketch.has_strokes:
            starts = fit(sketch.points)[sketch.starts] / INK_SIZE
            firsts.append(starts[:1])
            later.append(starts[1:])
    average = average_ink([shrink(each, _SIZE) for each in inks])
    labels = collection.values("label", ids)
    chosen = _typical(inks, oddness, labels)
    captions = [labels[each] or "" for each in chosen]
    if found.question.by == "label" or not any(labels):
        captions = [_value_words(found, row) for row in rows[once][some][chosen]]
    return Portrait(ids[chosen], captions, average, np.vstack(firsts), np.vstack(later), len(ids))


def _value_words(found: Comparison, row: int) -> str:
    if found.values is None:
        return found.series.name(found.series_of[row])
    if found.measure.type == "yes/no":
        return "yes" if found.values[row] else "no"
    return f"{found.values[row]:,.{'0f' if abs(found.values[row]) >= 100 else '3g'}}"


def _typical(inks: list[Pixels], oddness: Floats, labels: list[str | None]) -> Ints:
    """Of the third nearest the group's middle in the measure, those most like its average ink.

    A category is repeated only when there is no other, or round things would stand for every group.
    """
    shapes = gaussian_filter(np.array([shrink(each, _COARSE) for each in inks], float), (0, 1, 1))
    shapes = shapes.reshape(len(inks), -1)
    amount = np.log1p(shapes.sum(axis=1))
    shapes -= shapes.mean(axis=1, keepdims=True)
    shapes /= np.linalg.norm(shapes, axis=1, keepdims=True).clip(1e-9)
    # A filled scribble resembles any average, so the amount of ink has to be usual too.
    unlikeness = _ranks(-shapes @ shapes.mean(axis=0)) + _ranks(abs(amount - np.median(amount)))
    limit = np.sort(oddness)[min(max(len(inks) // 3, _TYPICAL), len(inks)) - 1]
    middling = np.flatnonzero(oddness <= limit)
    ranked = middling[np.argsort(unlikeness[middling], kind="stable")]
    named = [labels[row] for row in ranked]
    repeats = [named[:place].count(label) for place, label in enumerate(named)]
    return ranked[np.argsort(repeats, kind="stable")[:_TYPICAL]]


def _ranks(values: Floats) -> Ints:
    return np.argsort(np.argsort(values, kind="stable"))
