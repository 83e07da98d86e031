import numpy as np
import pytest
from PIL import Image, ImageDraw

from benchmarks.picture_forms import saved
from sketchstudio.features.catalogue import feature_set
from sketchstudio.formats.png import to_png
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import ink, without_stray_strokes
from sketchstudio.sketch.pictures.files import decode
from tests.formats.support import HOUSE, agreement

BOX = [(0, 0), (100, 0), (100, 60), (0, 60), (0, 0)]


@pytest.mark.parametrize("features", ["fast", "hog-bof", "temporal"])
@pytest.mark.parametrize(
    "marks",
    [
        [[(200, 50)]],
        [[(-100, -100), (-96, -95)]],
        [[(50, 160)], [(52, 161)]],
        [[(200, 0)], [(-90, 50)], [(5000, 9000)]],
    ],
    ids=["dot", "slip", "double tap", "three apart"],
)
def test_stray_marks_change_no_vector(features, marks):
    marked = Sketch.from_strokes([marks[0], *HOUSE.strokes, *marks[1:]])
    assert np.array_equal(*feature_set(features).transformer.transform([marked, HOUSE]))


@pytest.mark.parametrize(
    "strokes",
    [
        [BOX, *([(x, y)] for x in (20, 50, 80) for y in (115, 140, 165))],
        [BOX, [(20, 115)], [(50, 120)], [(80, 115)]],
        [BOX, [(50, 90)], [(50, 130)], [(50, 170)]],
        [BOX, [(50, 30)]],
        [[(0, 0), (0, 50)], [(0, -45)]],
        [[(0, 0), (20, 15), (40, 0)], [(5, -40)], [(35, -40)]],
        [[(0, 0)], [(50, 50)], [(100, 100)]],
        [BOX, [(170, 0), (190, 0), (180, 20), (170, 0)]],
    ],
    ids=["rain", "three drops", "a trail", "die", "i", "smile", "only dots", "a small sun"],
)
def test_marks_that_belong_stay(strokes):
    sketch = Sketch.from_strokes(strokes)
    assert without_stray_strokes(sketch) is sketch
    assert agreement(Sketch(picture=to_png(sketch)), sketch, reach=4) > 0.9


@pytest.mark.parametrize("grain", [0, 4], ids=["clean", "scanned"])
def test_a_picture_loses_its_stray_dot(grain):
    page = Image.new("L", (1300, 800), 255)
    page.paste(decode(to_png(HOUSE)), (100, 150))
    ImageDraw.Draw(page).circle((1100, 300), 5, 0)
    noise = np.random.default_rng(0).normal(0, grain, (800, 1300))
    picture = saved(Image.fromarray((0.9 * np.asarray(page) + noise).clip(0).astype(np.uint8)))
    assert agreement(Sketch(picture=picture), HOUSE) > 0.97


def test_a_dot_beside_one_line_is_stray():
    line = [(0, 0), (20, 100)]
    assert without_stray_strokes(Sketch.from_strokes([line, [(120, 50)]])).stroke_count == 1


def test_the_stray_is_still_part_of_the_sketch():
    marked = Sketch.from_strokes([*HOUSE.strokes, [(200, 50)]])
    assert np.array_equal(ink(marked), ink(HOUSE))
    assert marked.stroke_count == 4
    assert marked.digest() != HOUSE.digest()
