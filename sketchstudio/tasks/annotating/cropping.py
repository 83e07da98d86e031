"""Cutting off what no rule can tell from the drawing, such as a name in the corner."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from PIL import Image

from sketchstudio.arrays import Ints, Pixels
from sketchstudio.collection import Among, Collection, Filter, Ids, Step, Where, conditions
from sketchstudio.errors import StudioError
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note, Record, Result
from sketchstudio.sketch import Crop, Sketch
from sketchstudio.sketch.pictures.crops import WHOLE, crop_of
from sketchstudio.sketch.pictures.lines import is_blank
from sketchstudio.sketch.pictures.pixels import as_seen
from sketchstudio.tasks.task import task
from sketchstudio.wording import count, some_of
from sketchstudio.workers import batched, in_workers

_PICTURES = Where("strokes", "=", None)
_BATCH = 4
_MOST_OVERLAID = 12
_PAGE_SIZE = 900


@dataclass(frozen=True, repr=False)
class CropReport(Result):
    """How many pictures were cropped, and which were not."""

    cropped: int
    blank: list[str]
    """The names of the pictures that were left alone, as nothing of them lies in the box."""
    step: Step | None
    notes: Sequence[Note] = ()

    def records(self) -> list[Record]:
        return [{"cropped": self.cropped, "blank": self.blank}]

    def __str__(self) -> str:
        return f"Cropped {count(self.cropped, 'picture')}"


class Pages(NamedTuple):
    """What a box is chosen on."""

    ids: Ints
    image: Pixels
    """(height, width, 3) the first picture whole, with the next few showing through it."""
    overlaid: int
    crop: Crop | None
    """The first picture's."""


@task()
def crop(
    collection: Collection,
    box: Crop | None,
    *,
    turns: int = 0,
    where: Filter = None,
    progress: Progress = SILENT,
) -> CropReport:
    """Crop and turn pictures, in one undo step and in place of any earlier crop.

    The originals stay in the collection, so no box and no turns give them back.

    box: the left, top, right and bottom to keep, from 0 to 1, before turning. None keeps it all.
    turns: quarter turns clockwise.
    where: conditions that the pictures must meet.
    """
    ids = collection.ids(conditions(where, _PICTURES))
    kept, blank = (
        _drawn_in(collection, ids, box, progress) if box and tuple(box) != WHOLE else (ids, [])
    )
    left = f"Did not crop {count(len(blank), 'picture')} with nothing drawn in the box"
    notes = [Note("left_out", f"{left}: {some_of(blank)}.", len(blank))] if blank else []
    return CropReport(len(kept), blank, collection.edit.crop(kept, crop_of(box, int(turns))), notes)


def _drawn_in(
    collection: Collection, ids: Ints, box: Crop, progress: Progress
) -> tuple[Ints, list[str]]:
    """The pictures that have ink in the box, and the names of those that have none."""
    if len(box) != 4 or not (0 <= box[0] < box[2] <= 1 and 0 <= box[1] < box[3] <= 1):
        raise StudioError("a crop is left, top, right and bottom, each from 0 to 1")
    batches = list(batched(ids.tolist(), _BATCH))
    left, top, right, bottom = box
    check = partial(_are_blank, (left, top, right, bottom))
    results = in_workers(check, map(collection.sketches, batches), progress)
    checked = zip(progress.track(batches, "Checking the box"), results, strict=True)
    blank = np.array([each for _, batch in checked for each in batch], bool)
    return ids[~blank], collection.values("name", ids[blank])


def pages_of(collection: Collection, ids: Ids, progress: Progress = SILENT) -> Pages:
    """The pictures among these sketches, overlaid to choose a box on."""
    pictures = collection.ids([Among(ids), _PICTURES])
    if not len(pictures):
        raise StudioError("Only pictures can be cropped, and these sketches are strokes")
    shown = pictures[:: math.ceil(len(pictures) / _MOST_OVERLAID)]
    (first,) = collection.sketches(shown[:1])
    page = _page(first)
    page.thumbnail((_PAGE_SIZE, _PAGE_SIZE))
    image = np.asarray(page)
    for sketch_id in progress.track(shown[1:].tolist()):
        other = np.asarray(_page(*collection.sketches([sketch_id])).resize(page.size))
        image = np.minimum(image, 128 + other // 2)
    return Pages(pictures, image, len(shown), first.crop)


def _page(sketch: Sketch) -> Image.Image:
    assert sketch.picture is not None
    return as_seen(sketch.picture, at_least=_PAGE_SIZE).convert("RGB")


def _are_blank(box: Crop, sketches: list[Sketch]) -> list[bool]:
    return [sketch.picture is None or is_blank(sketch.picture, box) for sketch in sketches]
