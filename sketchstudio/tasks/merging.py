"""Bringing in the work that a colleague did on a copy of the collection."""

import json
from dataclasses import replace
from pathlib import Path

from sketchstudio.collection import Collection, Filter
from sketchstudio.collection.merging import Choices, Conflict, MergeReport
from sketchstudio.collection.merging.values import strokes_named_apart
from sketchstudio.errors import StudioError
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Entry


def merge(
    collection: Collection,
    other: Path | str,
    *,
    choices: Choices = None,
    preview: bool = False,
    where: Filter = None,
    progress: Progress = SILENT,
) -> MergeReport:
    """One undo step. `other` is only read, and `where` chooses among its sketches.

    In a conflict our value stands. `choices` settles all of them, as "ours" or "theirs", or maps
    conflicts of an earlier report to those words. A `preview` reports and saves nothing.
    """
    path = Path(other)
    if path.exists() and path.samefile(collection.path):
        raise StudioError(f"{path}: that is this collection; choose a colleague's copy")
    given = {choices} if isinstance(choices, str) else {*(choices or {}).values()}
    if unknown := given - {"ours", "theirs"}:
        raise StudioError(f"a conflict is settled by ours or theirs, not {min(unknown)}")
    with Collection(path, read_only=True, progress=progress.part(0, 0.2)) as theirs:
        return collection.merge_from(
            theirs, where, choices, preview=preview, progress=progress.part(0.2, 1)
        )


def as_each_has_it(
    collection: Collection, conflict: Conflict
) -> tuple[list[Entry], frozenset[int]]:
    """Our drawing and theirs, each with its own crop, and the strokes that are named apart."""
    if conflict.id is None:
        return [], frozenset()
    entry, stored = collection.entry(conflict.id), (conflict.ours.stored, conflict.theirs.stored)
    if conflict.field == "crop":
        crops = (crop and tuple(json.loads(crop)) for crop in stored)
        return [replace(entry, sketch=replace(entry.sketch, crop=c)) for c in crops], frozenset()
    return [entry, entry], strokes_named_apart(
        *stored
    ) if conflict.field == "parts" else frozenset()
