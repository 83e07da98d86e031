"""The map of a collection: making it, keeping it, and adding new sketches to it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from sketchstudio.analysis.neighbours import principal_axes, projected
from sketchstudio.analysis.projection import Landmarks, lay_out
from sketchstudio.arrays import Floats, Ints, Rows, RowsOf
from sketchstudio.collection import Collection, Columns, Filter, Provenance, scope_words
from sketchstudio.collection.conditions import to_record
from sketchstudio.errors import StudioError
from sketchstudio.models.recogniser import short_digests
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Record, left_out
from sketchstudio.tasks.kept import Kept, built
from sketchstudio.tasks.task import task
from sketchstudio.tasks.vectors import (
    FeaturesOption,
    default_features,
    features_option,
    has_vector,
    lazy_vectors,
    recipe_of,
    why_no_vector,
)
from sketchstudio.wording import count

LANDMARKS = 150_000
"""t-SNE lays out at most this many sketches, and the rest are placed among them."""
_DIMENSIONS = 64
_AXES_FROM = 5_000
_PLACED_AT_ONCE = 100_000
_MOST_CHANGED = 0.2


@dataclass(frozen=True, eq=False, kw_only=True)
class SketchMap(Kept):
    """A position in the plane for each sketch."""

    kind = "map"

    ids: Ints
    positions: Floats
    contents: Ints
    """Each sketch's short digest when it was placed."""
    joined: int = 0
    """How many were placed after the layout was made."""

    def __str__(self) -> str:
        return f"Map of {count(len(self.ids), 'sketch')}"

    def records(self) -> Iterator[Record]:
        names = self.collection.values("name", self.ids)
        for name, (x, y) in zip(names, self.positions.tolist(), strict=True):
            yield {"name": name, "x": round(x, 6), "y": round(y, 6)}

    def columns(self) -> Columns:
        return Columns(self.ids, {"map_x": self.positions[:, 0], "map_y": self.positions[:, 1]})

    @classmethod
    def _from_record(cls, record: dict[str, Any]) -> Self:
        """Collection formats 1 and 2 had a `description`, and format 1 no `contents`."""
        earlier = {"method": f"{record.get('description')}.", "contents": 0 * record["ids"]}
        return built(cls, earlier | record)


@task()
def make_map(
    collection: Collection,
    features: FeaturesOption = None,
    *,
    where: Filter = None,
    anew: bool = False,
    progress: Progress = SILENT,
) -> SketchMap:
    """Lay sketches out with like near like, and fill the fields `map_x` and `map_y`.

    features: a feature set's name, or your own vectors.
    where: which sketches.
    anew: lay it out again. Otherwise a saved map of the same scope and features stays as it is and
        takes in the new sketches, for as long as they are few.
    """
    provenance, everything = collection.results.provenance(where), collection.ids(where)
    features = features_option(collection, features, where) or default_features(collection)
    ids = np.sort(everything[has_vector(collection, everything, features)])
    if not len(ids):
        raise StudioError("there are no sketches to map")
    vectors = lazy_vectors(collection, ids, features, progress.part(0, 0.6))
    contents = short_digests(collection.digests(ids))
    saved = None if anew else SketchMap.load(collection)
    positions, joined = np.full((len(ids), 2), np.nan, np.float32), 0
    if saved and _is_alike(saved, features, provenance):
        positions, joined = _kept(saved, ids, contents)
    _fill(positions, vectors, contents, progress.part(0.6, 0.95))

    method = f"t-SNE of {count(len(ids), 'sketch')}{scope_words(where)}, by {features} features"
    if len(ids) > LANDMARKS:
        method += f", through {LANDMARKS:,} landmarks"
    if joined:
        method += f"; {joined:,} joined later"
    lacking = len(everything) - len(ids)
    progress.report(0.95, "Saving the map")
    return SketchMap(
        collection=collection,
        provenance=provenance,
        features=features,
        method=f"{method}.",
        notes=(left_out(lacking, why_no_vector(features)),) if lacking else (),
        ids=ids,
        positions=positions,
        contents=contents,
        joined=joined,
    ).save()


def saved_map(collection: Collection) -> SketchMap | None:
    """The last map, less the sketches that have been removed since."""
    if (saved := SketchMap.load(collection)) is None:
        return None
    present = np.isin(saved.ids, collection.ids())
    return replace(saved, ids=saved.ids[present], positions=saved.positions[present])


def _is_alike(saved: SketchMap, features: str, provenance: Provenance) -> bool:
    """Whether the saved map has this scope and these very vectors."""
    scopes = [list(map(to_record, each.where)) for each in (saved.provenance, provenance)]
    return (saved.features, saved.recipe, scopes[0]) == (
        features,
        recipe_of(saved.collection, features),
        scopes[1],
    )


def _kept(saved: SketchMap, ids: Ints, contents: Ints) -> tuple[Floats, int]:
    """The positions that still hold, NaN for the others, and how many will have joined in all."""
    positions = np.full((len(ids), 2), np.nan, np.float32)
    _, now, then = np.intersect1d(ids, saved.ids, True, return_indices=True)
    same = contents[now] == saved.contents[then]
    joined = saved.joined + len(ids) - int(same.sum())
    gone = len(saved.ids) - int(same.sum())
    if max(joined, gone) > _MOST_CHANGED * len(ids):
        return positions, 0
    positions[now[same]] = saved.positions[then[same]]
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
