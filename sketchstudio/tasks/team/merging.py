"""Bringing in the work that a colleague did on a copy of the collection."""

import json
from dataclasses import replace
from pathlib import Path

from sketchstudio.collection import Collection, Filter
from sketchstudio.collection.merging import Choices, Conflict, MergeReport
from sketchstudio.errors import StudioError
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Entry
from sketchstudio.sketch.originals import with_crop_of_original
from sketchstudio.sketch.parts import parts_from
from sketchstudio.tasks.task import task


@task(choices="prefer")
def merge(
    collection: Collection,
    other: Path | str | Collection,
    *,
    prefer: Choices = None,
    preview: bool = False,
    where: Filter = None,
    progress: Progress = SILENT,
) -> MergeReport:
    """Bring in the work that was done on another copy, as one undo step.

    other: the other copy, or its file, which is only read.
    prefer: "ours" or "theirs" settles every conflict. A dictionary gives one of those words for
        conflicts of an earlier report. In a conflict that stays open, our value stands.
    preview: report what would happen, and save nothing.
    where: which of the other copy's sketches to merge.
    """
    path = other.path if isinstance(other, Collection) else Path(other)
    if path.exists() and path.samefile(collection.path):
        raise StudioError(f"{path}: that is this collection; choose a colleague's copy")
    given = {prefer} if isinstance(prefer, str) else {*(prefer or {}).values()}
    if unknown := given - {"ours", "theirs"}:
        raise StudioError(f"a conflict is settled by ours or theirs, not {min(unknown)}")
    with Collection(path, read_only=True, progress=progress.part(0, 0.2)) as theirs:
        return collection.merge_from(
            theirs, where, prefer, preview=preview, progress=progress.part(0.2, 1)
        )


def as_each_has_it(collection: Collection, conflict: Conflict) -> list[Entry]:
    """Our drawing and theirs, each with its own crop or parts if those are what differs."""
    if conflict.id is None:
        return []
    entry = replace(collection.entry(conflict.id), parts={})
    stored = (conflict.ours.stored, conflict.theirs.stored)
    if conflict.field == "crop":
        crops = (crop and tuple(json.loads(crop)) for crop in stored)
        return [replace(entry, sketch=with_crop_of_original(entry.sketch, crop)) for crop in crops]
    if conflict.field == "parts":
        return [replace(entry, parts=parts_from(json.loads(parts))) for parts in stored]
    return [entry, entry]
