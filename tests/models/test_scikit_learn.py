import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from sketchstudio.features.spatial import Layout
from sketchstudio.models import neural_net
from sketchstudio.models.catalogue import MODELS, make_model

ONE_OF_EACH_CLASS = list({kind.estimator: name for name, kind in reversed(MODELS.items())}.values())
SINGLE_PRECISION = "asks for 7 equal digits, and the models compute in single precision"
EXCUSED = {
    "check_methods_subset_invariance": SINGLE_PRECISION,
    "check_methods_sample_order_invariance": SINGLE_PRECISION,
}


@pytest.fixture(autouse=True)
def _shortest_training(monkeypatch):
    monkeypatch.setattr(neural_net, "_LEAST_STEPS", 1)


@parametrize_with_checks(
    [make_model(name) for name in ONE_OF_EACH_CLASS], expected_failed_checks=lambda _: EXCUSED
)
def test_estimators_follow_scikit_learns_rules(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", ONE_OF_EACH_CLASS)
def test_the_excused_checks_hold_to_single_precision(name):
    training, vectors = np.random.default_rng(0).random((2, 30, 4))
    model = make_model(name).fit(training, np.arange(30) % 3)
    together = model.predict_proba(vectors[::-1])[::-1]
    alone = np.vstack([model.predict_proba([vector]) for vector in vectors])
    assert alone == pytest.approx(together, abs=1e-4)


def test_features_and_a_model_compose_in_a_pipeline(entries):
    sketches, labels = [each.sketch for each in entries], [each.label for each in entries]
    pipeline = make_pipeline(Layout(), make_model("ova-svm")).fit(sketches[::3], labels[::3])
    assert pipeline.score(sketches[1::3], labels[1::3]) > 0.9
