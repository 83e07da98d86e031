"""Cutting off what no rule can tell from the drawing, such as a name in the corner."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
from PIL import Image

from sketchstudio.arrays import Ints, Pixels
from sketchstudio.collection import Among, Collection, Filter, Ids, Step, Where, conditions
from sketchstudio.errors import StudioError
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note, Record, Result
from sketchstudio.sketch import Crop, Sketch
from sketchstudio.sketch.pictures.crops import WHOLE, box_of, crop_of, turned_box, turns_of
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
    """(height, width, 3) the first picture whole and as turned, with a few showing through."""
    overlaid: int
    box: Crop
    """On the image: the one that all the pictures have, or else the whole."""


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
    if box and (len(box) != 4 or not (0 <= box[0] < box[2] <= 1 and 0 <= box[1] < box[3] <= 1)):
        raise StudioError("a crop is left, top, right and bottom, each from 0 to 1")
    ids = collection.ids(conditions(where, _PICTURES))
    crops = dict.fromkeys(ids.tolist(), crop_of(box, int(turns)))
    return _store(collection, crops, box, int(turns), progress)


def adjust_crops(
    collection: Collection, ids: Ints, box: Crop | None, turns: int, progress: Progress = SILENT
) -> CropReport:
    """Turn pictures on from how each is turned now, and give them a box drawn on their `Pages`.

    Without a box each keeps its own, so that turning several brings back nothing that was cut off.
    """
    crops = {}
    for sketch_id, old in _crops(collection, ids, progress.part(0, 0.2)).items():
        own_box = turned_box(box, -turns_of(old)) if box else box_of(old)
        crops[sketch_id] = crop_of([round(edge, 6) for edge in own_box], turns_of(old) + turns)
    return _store(collection, crops, box, turns, progress.part(0.2, 1))


def _store(
    collection: Collection,
    crops: Mapping[int, Crop | None],
    box: Crop | None,
    turns: int,
    progress: Progress,
) -> CropReport:
    cuts = bool(box and tuple(box) != WHOLE)
    blank = _blank(collection, crops, progress) if cuts else set()
    kept = {sketch_id: crop for sketch_id, crop in crops.items() if sketch_id not in blank}
    step = collection.edit.crop_each(kept, "Crop" if cuts else "Turn" if turns % 4 else "Uncrop")
    names = collection.values("name", sorted(blank))
    left = f"Did not crop {count(len(names), 'picture')} with nothing drawn in the box"
    notes = [Note("left_out", f"{left}: {some_of(names)}.", len(names))] if names else []
    return CropReport(len(kept), names, step, notes)


def _blank(
    collection: Collection, crops: Mapping[int, Crop | None], progress: Progress
) -> set[int]:
    """The pictures that would have no ink in their box."""
    batches = list(batched(crops, _BATCH))
    work = ((collection.sketches(ids), [box_of(crops[each]) for each in ids]) for ids in batches)
    results = in_workers(_are_blank, work, progress)
    checked = zip(progress.track(batches, "Checking the box"), results, strict=True)
    return {each for ids, are_blank in checked for each in compress(ids, are_blank)}


def _crops(collection: Collection, ids: Ints, progress: Progress) -> dict[int, Crop | None]:
    return {each: collection.sketches([each])[0].crop for each in progress.track(ids.tolist())}


def pages_of(collection: Collection, ids: Ids, progress: Progress = SILENT) -> Pages:
    """The pictures among these sketches, overlaid to choose a box on."""
    pictures = collection.ids([Among(ids), _PICTURES])
    if not len(pictures):
        raise StudioError("Only pictures can be cropped, and these sketches are strokes")
    shown = pictures[:: math.ceil(len(pictures) / _MOST_OVERLAID)]
    page = _page(*collection.sketches(shown[:1]))
    page.thumbnail((_PAGE_SIZE, _PAGE_SIZE))
    image = np.asarray(page)
    for sketch_id in progress.part(0, 0.8).track(shown[1:].tolist()):
        other = np.asarray(_page(*collection.sketches([sketch_id])).resize(page.size))
        image = np.minimum(image, 128 + other // 2)
    crops = _crops(collection, pictures, progress.part(0.8, 1)).values()
    boxes = {tuple(np.round(turned_box(box_of(c), turns_of(c)), 6).tolist()) for c in crops}
    return Pages(pictures, image, len(shown), boxes.pop() if len(boxes) == 1 else WHOLE)


def _page(sketch: Sketch) -> Image.Image:
    assert sketch.picture is not None
    turned = crop_of(None, turns_of(sketch.crop))
    return as_seen(sketch.picture, turned, _PAGE_SIZE).convert("RGB")


def _are_blank(work: tuple[list[Sketch], list[Crop]]) -> list[bool]:
    return [s.picture is None or is_blank(s.picture, box) for s, box in zip(*work, strict=True)]
