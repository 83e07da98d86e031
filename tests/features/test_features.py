import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from sketchstudio.errors import BadSketchError
from sketchstudio.features.catalogue import FEATURES
from sketchstudio.formats.png import to_png
from sketchstudio.models.catalogue import make_model
from sketchstudio.sketch import Sketch
from sketchstudio.starter import draw

SHIPPED = [name for name in FEATURES if name != "siglip"]
CAT = draw("cat", "side")


@pytest.mark.parametrize("name", SHIPPED)
def test_features_tell_things_apart_in_a_scikit_learn_pipeline(name, entries):
    pipeline = make_pipeline(FEATURES[name].transformer, make_model("ova-svm"))
    sketches, labels = zip(*((e.sketch, e.label) for e in entries[:32]), strict=True)
    assert cross_val_score(pipeline, sketches, np.array(labels), cv=2).mean() > 0.85


@pytest.mark.parametrize("name", SHIPPED)
def test_a_line_has_a_unit_vector_and_a_dot_a_finite_one(name):
    odd = [Sketch.from_strokes(strokes) for strokes in ([[(1, 1)]], [[(0, 0), (0, 9)]])]
    dot, line = FEATURES[name].transformer.transform(odd)
    assert np.isfinite(dot).all()
    assert np.linalg.norm(line) == pytest.approx(1, abs=0.01)


def test_the_papers_features_are_500_numbers():
    assert FEATURES["hog-bof"].transformer.transform([CAT]).shape == (1, 500)


def test_only_temporal_features_see_the_order():
    backwards = Sketch.from_strokes([stroke[::-1] for stroke in CAT.strokes[::-1]])
    likeness = {
        name: np.dot(*FEATURES[name].transformer.transform([CAT, backwards]))
        for name in ("hog-bof", "temporal")
    }
    assert likeness["hog-bof"] > 0.995
    assert likeness["temporal"] < 0.8


@pytest.mark.parametrize("name", ["fisher", "network"])
def test_facing_the_other_way_changes_little(name):
    mirrored = Sketch.from_strokes([stroke * (-1, 1) for stroke in CAT.strokes])
    assert np.dot(*FEATURES[name].transformer.transform([CAT, mirrored])) > 0.98


def test_temporal_features_refuse_a_picture():
    with pytest.raises(BadSketchError, match="no stroke order"):
        FEATURES["temporal"].transformer.transform([Sketch(picture=to_png(CAT))])
