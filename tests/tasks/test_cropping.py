from pathlib import Path

import numpy as np
import pytest

from sketchstudio import merge
from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.formats import read_sources
from sketchstudio.progress import SILENT
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.pictures.pixels import as_seen
from sketchstudio.tasks.annotating import crop
from tests.formats.support import HOUSE, agreement

DRAWINGS = Path(__file__).parents[1] / "formats" / "drawings"
FISH, SIGNED, BOXED = (
    next(read_sources([DRAWINGS / name]))
    for name in ("erased-white.svg", "margin-marks.png", "worksheet.png")
)


@pytest.fixture
def pages(tmp_path):
    with Collection(tmp_path / "pages.sketches", create=True) as made:
        made.add([SIGNED, BOXED, Entry("strokes", HOUSE)])
        yield made


def test_a_batch_is_cropped_in_one_step_and_the_originals_stay(pages):
    before = pages.digests(pages.ids())
    report = crop(pages, (0.13, 0.2, 0.88, 0.7))
    assert (report.cropped, report.blank) == (2, [])
    *pictures, strokes = pages.sketches(pages.ids())
    assert min(agreement(picture, FISH.sketch) for picture in pictures) > 0.97
    assert (pictures[0].picture, strokes.crop) == (SIGNED.sketch.picture, None)
    pages.history.undo(report.step)
    assert pages.digests(pages.ids()) == before
    pages.history.redo()
    crop(pages, None)
    assert pages.digests(pages.ids()) == before


def test_a_picture_with_nothing_in_the_box_is_left_alone(pages):
    report = crop(pages, (0.5, 0.9, 1, 1))
    assert (report.cropped, report.blank) == (1, ["worksheet.png"])
    assert [(note.kind, note.sketches) for note in report.notes] == [("left_out", 1)]
    assert pages.entry(2).sketch.crop is None


def test_a_box_in_pixels_is_refused(pages):
    with pytest.raises(StudioError, match="from 0 to 1"):
        crop(pages, (0, 0, 600, 400))


def test_a_turn_is_seen_exported_and_merged_back_from_a_shared_copy(tmp_path):
    def pixels(collection):
        return np.asarray(as_seen((sketch := collection.entry(1).sketch).picture, sketch.crop))

    with Collection(tmp_path / "ours.sketches", create=True) as ours:
        ours.add([SIGNED])
        crop(ours, (0, 0, 1, 0.75))
        upright = pixels(ours)
        crop(ours, (0, 0, 1, 0.75), turns=1)
        np.testing.assert_array_equal(pixels(ours), np.rot90(upright, -1))
        assert Sketch.from_bytes(ours.packed([1])[0]).crop == (0, 0, 1, 0.75, 1)
        ours.save_shared(tmp_path / "theirs.sketches", [1], SILENT)
        with Collection(tmp_path / "theirs.sketches") as theirs:
            np.testing.assert_array_equal(pixels(theirs), pixels(ours))
            crop(theirs, (0, 0, 1, 0.75), turns=2)
            assert not merge(ours, theirs.path).conflicts
            np.testing.assert_array_equal(pixels(ours), pixels(theirs))
