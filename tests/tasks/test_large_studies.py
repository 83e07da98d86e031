"""Past a kernel matrix's size, which these tests shrink, and with too many categories."""

import numpy as np
import pytest
from sklearn.linear_model import RidgeClassifier

from sketchstudio import arrays, audit, evaluate, train
from sketchstudio.analysis import fold_scores
from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.models import neural_net
from sketchstudio.models.base import Classifier
from sketchstudio.models.catalogue import make_model
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.tasks.reviewing import label_checks
from sketchstudio.tasks.training import dataset


@pytest.fixture
def shrink(monkeypatch):
    def limits():
        for module in (fold_scores, dataset, label_checks):
            monkeypatch.setattr(module, "MAX_SKETCHES", 30)
        monkeypatch.setattr(Classifier, "most_sketches", 30)
        monkeypatch.setattr(neural_net, "_READ_AT_ONCE", 30)
        monkeypatch.setattr(neural_net, "_BATCH", 12)
        monkeypatch.setattr(neural_net, "_LEAST_STEPS", 1)
        monkeypatch.setattr(arrays, "_NUMBERS_AT_ONCE", 700)

    return limits


@pytest.mark.parametrize("split", [None, "side"])
def test_models_that_stream_use_every_sketch_and_score_as_in_memory(collection, shrink, split):
    sides = {i: "train" if i % 3 else "test" for i in collection.ids().tolist()}
    collection.edit.annotate("Split", {"side": sides})
    models = ["gda", "gda-per-category", "ridge"]
    in_memory = evaluate(collection, models, "layout", folds=3, split=split)
    shrink()
    *streamed, net, svm = evaluate(
        collection, [*models, "neural-net", "ova-svm"], "layout", folds=3, split=split
    )
    for before, after in zip(in_memory, streamed, strict=True):
        assert after.details == before.details == net.details
        assert np.array_equal(after.evaluation.guesses, before.evaluation.guesses)
        assert np.allclose(after.evaluation.confidence, before.evaluation.confidence, atol=0.01)
    assert net.evaluation.test_accuracy > 0.9
    assert "sample" not in net.details
    assert "a stratified sample of 30 of" in svm.details


def test_training_says_when_its_model_takes_a_sample(collection, shrink):
    shrink()
    assert "trained on 48 sketches" in train(collection, "ridge", "layout").description
    assert "sample of 30 of 48" in train(collection, "ova-svm", "layout").description


def test_ridge_by_batches_is_ridge_regression(shrink):
    shrink()
    rng = np.random.default_rng(0)
    vectors, labels = rng.normal(1, 1, (400, 20)), rng.choice(3, 400, p=[0.1, 0.2, 0.7])
    expected = RidgeClassifier(0.3).fit(vectors, labels).decision_function(vectors)
    assert np.allclose(
        make_model("ridge").fit(vectors, labels).scores(vectors), expected, atol=1e-4
    )


def test_the_audit_of_a_large_collection_judges_every_label(collection, shrink):
    shrink()
    collection.edit.label([1], "mug")
    found = audit(collection, "hog-bof")
    findings, method = found.findings, found.details
    assert (findings[0].id, findings[0].suggested) == (1, "bicycle")
    assert "one Gaussian per category" in method
    assert collection.count("audit.prediction=") == 0


def test_too_many_categories_are_refused_before_any_sketch_is_described(tmp_path, monkeypatch):
    strokes = np.random.default_rng(0).uniform(0, 255, (4002, 1, 3, 2))
    with Collection(tmp_path / "pairs.sketches", create=True) as pairs:
        pairs.add(
            Entry(str(n), Sketch.from_strokes(list(each)), str(n // 2))
            for n, each in enumerate(strokes)
        )
        monkeypatch.setattr(pairs, "packed", None)
        for task in (train, evaluate):
            with pytest.raises(StudioError, match=r"at most 2,000 categories.* 2,001; ridge"):
                task(pairs)
