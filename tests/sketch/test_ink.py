from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchstudio.analysis.copies import ink_likeness
from sketchstudio.errors import BadSketchError
from sketchstudio.formats.png import to_png
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import DRAWING_SIZE, ink
from sketchstudio.sketch.medium import Medium
from sketchstudio.sketch.timeline import Timeline
from sketchstudio.starter import draw

HOUSE = draw("house", "front")


@given(st.floats(0.01, 100), st.floats(-1000, 1000), st.floats(-1000, 1000))
def test_place_and_size_do_not_change_the_ink(scale, x, y):
    moved = Sketch.from_strokes([(stroke + np.array([x, y])) * scale for stroke in HOUSE.strokes])
    assert ink_likeness(ink(moved), ink(HOUSE)) > 0.999


def test_a_picture_of_strokes_gets_their_ink():
    assert ink_likeness(ink(Sketch(picture=to_png(HOUSE))), ink(HOUSE)) > 0.97


def test_ink_is_centred_and_keeps_its_proportions():
    rows, columns = np.nonzero(ink(Sketch.from_strokes([[(0, 0), (100, 0), (100, 50)]])) > 127)
    assert np.ptp(columns) == pytest.approx(DRAWING_SIZE, abs=4)
    assert np.ptp(rows) == pytest.approx(DRAWING_SIZE / 2, abs=4)
    assert (rows.min() + rows.max()) / 2 == pytest.approx(127.5, abs=1)


def test_a_dot_has_ink():
    assert ink(Sketch.from_strokes([[(3, 3)]]))[127, 127] > 200


def test_stored_bytes_give_the_sketch_back():
    back = Sketch.from_bytes(HOUSE.to_bytes())
    assert np.array_equal(back.points, HOUSE.points)
    assert np.array_equal(back.times, HOUSE.times)
    assert back.digest() == HOUSE.digest() != HOUSE.keep([0]).digest()


def test_replay_follows_the_pens_own_times():
    sketch = Sketch.from_strokes([[(0, 0), (10, 0)], [(0, 5), (0, 9)]], [[0, 100], [900, 1000]])
    timeline = Timeline(sketch)
    assert timeline.is_real
    assert [stroke.tolist() for stroke in timeline.drawn_at(50)] == [[[0, 0], [5, 0]]]
    assert len(timeline.drawn_at(800)) == 1
    assert len(timeline.drawn_at(950)) == 2


def test_a_first_stroke_with_no_recorded_start_replays_at_the_pace_of_the_others():
    sketch = Sketch.from_strokes([[(0, 0), (20, 0)], [(0, 5), (10, 5)]], [[0, 0], [1, 500]])
    sketch = replace(sketch, medium=Medium(timing="stroke ends"))
    assert Timeline(sketch).stroke_ends.tolist() == [1000, 1500]
    assert Timeline(sketch, lead_in=False).stroke_ends.tolist() == [0, 500]


def test_time_never_runs_backwards():
    timeline = Timeline(Sketch.from_strokes([[(0, 0), (1, 0), (2, 0)]], [[0, 500, 200]]))
    assert timeline.times.tolist() == [0, 500, 500]


def test_without_times_the_speed_is_constant():
    timeline = Timeline(Sketch.from_strokes([[(0, 0), (10, 0), (40, 0)]]))
    assert not timeline.is_real
    assert timeline.times[1] == pytest.approx(timeline.duration / 4)


def test_a_picture_is_given_no_order():
    with pytest.raises(BadSketchError, match="no stroke order"):
        Timeline(Sketch(picture=to_png(HOUSE)))
