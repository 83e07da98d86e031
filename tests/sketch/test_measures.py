import numpy as np
import pytest

from sketchstudio.formats.png import to_png
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.measures import UNITS, measure

BOX = [(0, 0), (40, 0), (40, 20), (0, 20), (0, 0)]


def measured(*sketches):
    return [dict(zip(UNITS, row, strict=True)) for row in measure(sketches)]


def test_a_timed_drawing_is_measured_in_its_own_units():
    times = [[1000, 1100, 1200, 1300, 1400], [2000, 2500]]
    [box] = measured(Sketch.from_strokes([BOX, [(10, 10), (30, 10)]], times))
    assert box == {
        "duration": 1.5,
        "pen_time": 0.9,
        "ink_length": 140,
        "ink_area": pytest.approx(100 * (94 + 17) / 1024, abs=0.1),
        "width": 40,
        "height": 20,
        "start_x": 0,
        "start_y": 0,
        "turning": 0.75,
    }


def test_what_a_file_cannot_tell_is_blank():
    untimed = Sketch.from_strokes([BOX[::-1]])
    backwards, picture, dot = measured(
        untimed, Sketch(picture=to_png(untimed)), Sketch.from_strokes([[(3, 3)]])
    )
    assert backwards["turning"] == -0.75
    assert np.isnan([backwards["duration"], picture["ink_length"], picture["start_x"]]).all()
    assert (picture["width"], picture["height"]) == pytest.approx((475, 239), abs=3)
    assert picture["ink_area"] == pytest.approx(backwards["ink_area"], abs=4)
    assert (dot["ink_length"], dot["start_x"], dot["turning"]) == (0, 0.5, 0)


def test_company_does_not_change_a_sketchs_measures(entries):
    sketches = [entry.sketch for entry in entries]
    alone = np.vstack([measure([sketch]) for sketch in sketches])
    np.testing.assert_array_equal(measure(sketches), alone)
