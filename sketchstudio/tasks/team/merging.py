"""Bringing in the work that a colleague did on a copy of the collection."""

import json
from dataclasses import replace
from pathlib import Path

from sketchstudio.collection import Collection, Filter
from sketchstudio.collection.merging import Choices, Conflict, MergeReport
from sketchstudio.errors import StudioError
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Entry
from sketchstudio.sketch.parts import parts_from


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


def as_each_has_it(collection: Collection, conflict: Conflict) -> list[Entry]:
    """Our drawing and theirs, each with its own crop or parts if those are what differs."""
    if conflict.id is None:
        return []
    entry = replace(collection.entry(conflict.id), parts={})
    stored = (conflict.ours.stored, conflict.theirs.stored)
    if conflict.field == "crop":
        crops = (crop and tuple(json.loads(crop)) for crop in stored)
        return [replace(entry, sketch=replace(entry.sketch, crop=crop)) for crop in crops]
    if conflict.field == "parts":
        return [replace(entry, parts=parts_from(json.loads(parts))) for parts in stored]
    return [entry, entry]
