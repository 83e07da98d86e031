"""The map of a collection: making it, keeping it, and adding new sketches to it."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sketchstudio.analysis.neighbours import principal_axes, projected
from sketchstudio.analysis.projection import Landmarks, lay_out
from sketchstudio.arrays import Floats, Ints, Rows, RowsOf
from sketchstudio.collection import Collection, Columns, Filter, conditions
from sketchstudio.collection.conditions import to_record
from sketchstudio.collection.results import Saved
from sketchstudio.errors import StudioError
from sketchstudio.models.recogniser import short_digests
from sketchstudio.progress import SILENT, Progress
from sketchstudio.tasks.training import scope_words
from sketchstudio.tasks.vectors import (
    full_recipe,
    has_vector,
    is_own,
    lazy_vectors,
    learned_features,
)
from sketchstudio.wording import count

LANDMARKS = 150_000
"""t-SNE lays out at most this many sketches, and the rest are placed among them."""
_DIMENSIONS = 64
_AXES_FROM = 5_000
_PLACED_AT_ONCE = 100_000
_MOST_CHANGED = 0.2
_SAVED = "map"


class SketchMap(NamedTuple):
    ids: Ints
    positions: Floats
    description: str
    stale: bool


def make_map(
    collection: Collection,
    features: str | Path | None = None,
    progress: Progress = SILENT,
    *,
    where: Filter = None,
    anew: bool = False,
) -> SketchMap:
    """Lay the scope out with like near like. Positions become the fields `map_x` and `map_y`.

    Unless `anew`, a saved map of the same scope and features stays as it is and takes in the new
    sketches, for as long as they are few.
    """
    where = conditions(where)
    provenance = collection.results.provenance(where)
    features, everything = str(features or learned_features(collection)), collection.ids(where)
    ids = np.sort(everything[has_vector(collection, everything, features)])
    if not len(ids):
        raise StudioError("there are no sketches to map")
    vectors = lazy_vectors(collection, ids, features, progress.part(0, 0.6))
    contents = short_digests(collection.digests(ids))
    summary = {
        # A file of vectors may have been rewritten, so nothing is added to its map.
        "recipe": None if is_own(features) else full_recipe(features),
        "scope": json.dumps([to_record(condition) for condition in where]),
    }
    saved = collection.results.load(_SAVED, "")
    positions, joined = np.full((len(ids), 2), np.nan, np.float32), 0
    if saved and not anew and summary["recipe"] and summary.items() <= saved.summary.items():
        positions, joined = _kept(saved, ids, contents)
    _fill(positions, vectors, contents, progress.part(0.6, 0.95))

    description = f"t-SNE of {count(len(ids), 'sketch')}{scope_words(where)}, by {features}"
    if len(ids) > LANDMARKS:
        description += f", through {LANDMARKS:,} landmarks"
    if joined:
        description += f"; {joined:,} joined later"
    progress.report(0.95, "Saving the map")
    collection.results.save(
        _SAVED,
        "",
        {**summary, "description": description, "joined": joined},
        {"ids": ids, "positions": positions, "contents": contents},
        provenance,
        columns=Columns(ids, {"map_x": positions[:, 0], "map_y": positions[:, 1]}),
    )
    return SketchMap(ids, positions, description, stale=False)


def saved_map(collection: Collection) -> SketchMap | None:
    saved = collection.results.load(_SAVED, "")
    if saved is None:
        return None
    ids, positions = saved.arrays["ids"], saved.arrays["positions"]
    present, stale = np.isin(ids, collection.ids()), collection.results.is_stale(saved.provenance)
    return SketchMap(ids[present], positions[present], saved.summary["description"], stale)


def _kept(saved: Saved, ids: Ints, contents: Ints) -> tuple[Floats, int]:
    """The positions that still hold, NaN for the others, and how many will have joined in all."""
    positions = np.full((len(ids), 2), np.nan, np.float32)
    _, now, then = np.intersect1d(ids, saved.arrays["ids"], True, return_indices=True)
    same = contents[now] == saved.arrays["contents"][then]
    joined = saved.summary["joined"] + len(ids) - int(same.sum())
    gone = len(saved.arrays["ids"]) - int(same.sum())
    if max(joined, gone) > _MOST_CHANGED * len(ids):
        return positions, 0
    positions[now[same]] = saved.arrays["positions"][then[same]]
    return positions, joined


def _fill(positions: Floats, vectors: Rows, contents: Ints, progress: Progress) -> None:
    """Give a position to every row that has NaN."""
    blank = np.isnan(positions[:, 0])
    if not blank.any():
        return
    # By content, so that the landmarks stay much the same when sketches are added.
    candidates = np.flatnonzero(blank if blank.all() else ~blank)
    firsts = np.unique(contents[candidates], return_index=True)[1]
    landmarks = np.sort(candidates[firsts[:LANDMARKS]])
    axes = principal_axes(vectors[candidates[firsts[:_AXES_FROM]]], _DIMENSIONS)
    points = projected(RowsOf(vectors, landmarks), *axes, progress.part(0, 0.1))
    if blank.all():
        progress.report(0.1, "Finding each sketch's neighbours")
        positions[landmarks], blank[landmarks] = lay_out(points, progress.part(0.1, 0.3)), False
    if not blank.any():
        return
    placer = Landmarks(points, positions[landmarks], progress.part(0.3, 0.3))
    batches = np.array_split(np.flatnonzero(blank), blank.sum() // _PLACED_AT_ONCE + 1)
    for number, rows in enumerate(batches):
        step = progress.part(0.3, 1).step(number, len(batches))
        step.report(0, "Placing sketches on the map")
        others = projected(RowsOf(vectors, rows), *axes, step.part(0, 0.2))
        positions[rows] = placer.place(others, step.part(0.2, 1))
