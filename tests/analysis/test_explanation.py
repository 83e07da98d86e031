import numpy as np
import pytest

from sketchstudio.analysis.explanation import guess_history, occlusion_map, stroke_importance
from sketchstudio.collection import Collection
from sketchstudio.formats.svg import read_svg
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.timeline import Timeline
from sketchstudio.tasks.training import train

FRAME = [(0, 0), (100, 0), (100, 100), (0, 100), (0, 0)]
MARKS = {"top left": [(15, 15), (30, 15), (15, 30), (30, 30)], "plain": [(70, 80), (71, 80)]}


def framed(label, seed=0):
    jitter = np.random.default_rng(seed).normal
    return Sketch.from_strokes([FRAME, MARKS[label] + jitter(size=2), [(60, 50), (75, 50)]])


@pytest.fixture
def recogniser(tmp_path):
    """Knows a frame with a zigzag in its top left corner from one without."""
    with Collection(tmp_path / "marks.sketches", create=True) as collection:
        collection.add(
            Entry(f"{name}{n}", framed(name, n), name) for name in MARKS for n in range(10)
        )
        return train(collection, "ova-svm", "layout")


def test_occlusion_finds_the_telling_place(recogniser):
    loss = occlusion_map(recogniser, framed("top left", 99), "top left")
    assert max(np.unravel_index(loss.argmax(), loss.shape)) <= 2
    assert loss.max() > 0.3


def test_importance_finds_the_telling_stroke(recogniser):
    importance = stroke_importance(recogniser, framed("top left", 99), "top left")
    assert importance[1] > 0.5 > abs(importance[2])


def test_the_history_marks_the_stroke_that_gave_it_away(recogniser):
    history = guess_history(recogniser, framed("top left", 99))
    assert history.recognised_at == 1
    assert next(iter(history.curves)) == "top left"


def test_the_history_of_a_filled_drawing_keeps_its_fills(recogniser):
    bars = ("M0 0h4v90h-4z", "M20 0h60v4H20z", "M20 50h60v4H20z")
    svg = "<svg>" + "".join(f'<path d="{bar}"/>' for bar in bars) + "</svg>"
    sketch = read_svg(svg.encode(), "filled", None).entry.sketch
    history = guess_history(recogniser, sketch)
    [guesses] = recogniser.guess([sketch.keep([0, 1])])
    after_two = np.searchsorted(history.moments, Timeline(sketch).stroke_ends[1])
    assert sketch.picture is not None
    assert {name: curve[after_two] for name, curve in history.curves.items()} == pytest.approx(
        dict(guesses), abs=1e-4
    )
