import subprocess
import sys

import numpy as np
import pytest

import sketchstudio as ss
from sketchstudio.sketch.ink import ink, shrink
from sketchstudio.sketch.rendering import Sheet
from sketchstudio.starter import OBJECTS, draw, starter_entries, starter_study
from sketchstudio.starter.hand import CANVAS_SIZE


@pytest.fixture(scope="module")
def entries():
    return starter_entries()


@pytest.fixture(scope="module")
def study():
    return starter_study()


def test_entries_are_named_labelled_and_marked_synthetic(entries):
    by_name = {entry.name: entry for entry in entries}
    assert len(by_name) == len(entries) == 8 * sum(map(len, OBJECTS.values()))
    house = by_name["house/front-3"]
    assert (house.label, house.fields["drawn_as"]) == ("house", "front")
    assert house.sketch.digest() == draw("house", "front", 3).digest()
    assert all(entry.tags == ("synthetic",) and entry.fields["synthetic"] for entry in entries)


def test_the_made_up_ages_show_in_the_drawings(study):
    ages = [entry.fields["age"] for entry in study]
    assert np.corrcoef(ages, [entry.sketch.times[-1] for entry in study])[0, 1] < -0.2
    assert np.corrcoef(ages, [len(entry.sketch.ends) for entry in study])[0, 1] > 0.15
    people = {(entry.fields["participant"], entry.fields["age"]) for entry in study}
    assert len(people) == len(dict(people)) == 40
    assert all(name.startswith("synthetic") for name, _ in people)


def test_the_study_is_drawn_in_colour_on_a_page_with_long_pauses(study):
    for sketch in (entry.sketch for entry in study):
        assert sketch.medium.checked(sketch.stroke_count).page
        assert not Sheet(sketch).is_plain
        waits = np.diff(sketch.times)
        assert waits.min() > 0
        assert sketch.stroke_count == 1 or waits[sketch.ends[:-1] - 1].max() > 1000


def test_the_study_leaves_sketches_to_score_and_scribbles_to_find(study, tmp_path):
    with ss.Collection(tmp_path / "starter.sketches", create=True) as starter:
        starter.add(study)
        found = ss.predict(starter, "synthetic_neatness")
        assert found.learned
        assert found.scored - len(found.ids) > 100
        scribbles = [each.id for each in ss.audit(starter).findings if each.kind == "scribble"]
        assert len(scribbles) >= 5
        assert max(starter.values("age", scribbles)) <= 3


def test_another_process_draws_the_same():
    code = "from sketchstudio.starter import draw; print(draw('cat', 'face', 5).digest().hex())"
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.strip() == draw("cat", "face", 5).digest().hex()


def test_no_two_drawings_are_near_duplicates(entries):
    likeness = np.corrcoef([shrink(ink(entry.sketch), 48).ravel() for entry in entries])
    assert np.triu(likeness, 1).max() < 0.9


def test_drawings_stay_on_the_canvas(entries):
    points = np.concatenate([entry.sketch.points for entry in entries])
    assert 0 < points.min() < points.max() < CANVAS_SIZE


def test_times_start_at_zero_increase_and_pause_between_strokes(entries):
    for entry in entries:
        times = entry.sketch.times
        waits = np.diff(times)
        assert times[0] == 0
        assert 4000 <= times[-1] <= 15000, entry.name
        assert waits.min() > 0
        assert waits[entry.sketch.ends[:-1] - 1].min() > 5 * np.median(waits)


@pytest.mark.parametrize("category", OBJECTS)
def test_a_style_looks_more_like_itself_than_like_the_others(category):
    styles = OBJECTS[category]
    assert len(styles) >= 2
    thumbnails = [shrink(ink(draw(category, s, seed)), 12) for s in styles for seed in range(4)]
    likeness = np.corrcoef([thumbnail.ravel() for thumbnail in thumbnails])
    style = np.arange(len(thumbnails)) // 4
    same = style[:, None] == style
    assert likeness[np.triu(same, 1)].mean() > likeness[~same].mean()
