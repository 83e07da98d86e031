from pathlib import Path

import pytest

from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.formats import read_sources
from sketchstudio.sketch import Entry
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
    assert pages.entry(2).sketch.crop is None


def test_a_box_in_pixels_is_refused(pages):
    with pytest.raises(StudioError, match="from 0 to 1"):
        crop(pages, (0, 0, 600, 400))
