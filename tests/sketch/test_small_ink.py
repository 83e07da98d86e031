import numpy as np
from scipy import ndimage

from sketchstudio.formats.png import to_png
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import ink, shrink
from sketchstudio.sketch.small_ink import small_inks
from sketchstudio.starter import draw

CAT = draw("cat", "side")


def likeness(first, second):
    blurred = (ndimage.gaussian_filter(each.astype(float), 1).ravel() for each in (first, second))
    return np.corrcoef(*blurred)[0, 1]


def test_it_is_the_ink_in_small_from_strokes_and_from_a_picture():
    for small in small_inks([CAT, Sketch(picture=to_png(CAT))]):
        assert likeness(small, shrink(ink(CAT), 64)) > 0.95


def test_a_sketch_is_drawn_the_same_in_any_company():
    far_and_huge = Sketch.from_strokes([[(-1e30, 0), (1e30, 5e29)], [(3, 4)]])
    tangle = Sketch.from_strokes([np.random.default_rng(0).uniform(size=(20_000, 2))])
    sketches = [Sketch.from_strokes([[(7, 7)]]), far_and_huge, CAT, tangle, draw("sun", "rays")]
    together = small_inks(sketches)
    assert all(each.any() for each in together)
    assert np.array_equal(together, [small_inks([sketch])[0] for sketch in sketches])


def test_the_pen_lifts_between_strokes():
    (bars,) = small_inks([Sketch.from_strokes([[(0, 0), (0, 9)], [(9, 0), (9, 9)]])])
    assert ndimage.label(bars)[1] == 2
