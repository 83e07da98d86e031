"""Ways in which a score could look better than the model is."""

import numpy as np
import pytest

from sketchstudio.collection import Among, Collection
from sketchstudio.formats import read_sources
from sketchstudio.formats.png import to_png
from sketchstudio.models import neural_net
from sketchstudio.models.catalogue import MODELS
from sketchstudio.models.model_file import load_model
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.tasks.comparing.recognisability import recognisability
from sketchstudio.tasks.evaluating import evaluate, evaluate_model
from sketchstudio.tasks.reviewing import audit
from sketchstudio.tasks.training import train

rng = np.random.default_rng(0)
SCRIBBLES = [Sketch.from_strokes(list(rng.uniform(0, 255, (2, 4, 2)))) for _ in range(120)]
LABELS = rng.choice(["a", "b", "c", "d"], 120).tolist()
FORMS = [
    lambda sketch: sketch,
    lambda sketch: Sketch.from_strokes([0.3 * stroke + 7 for stroke in sketch.strokes[::-1]]),
    lambda sketch: Sketch.from_strokes([s + rng.normal(0, 0.7, s.shape) for s in sketch.strokes]),
    lambda sketch: Sketch(picture=to_png(sketch)),
]


@pytest.fixture(scope="module")
def doubled_entries():
    """Random labels on scribbles that are each there twice: exactly, or in another form."""
    entries = []
    for number, (sketch, label) in enumerate(zip(SCRIBBLES, LABELS, strict=True)):
        copy, side = FORMS[number % 4](sketch), "test" if number < 40 else "train"
        entries.append(Entry(f"{number}", sketch, label, fields={"side": "train"}))
        entries.append(Entry(f"{number} again", copy, label, fields={"side": side}))
    return entries


@pytest.fixture
def doubled(doubled_entries, tmp_path):
    with Collection(tmp_path / "doubled.sketches", create=True) as collection:
        collection.add(doubled_entries)
        yield collection


def test_random_labels_on_sketches_present_twice_score_at_chance(doubled, monkeypatch):
    monkeypatch.setattr(neural_net, "_LEAST_STEPS", 40)
    for run in evaluate(doubled, list(MODELS), "layout", folds=3):
        result = run.evaluation
        assert result.test_accuracy == pytest.approx(0.25, abs=0.11), run.model
        assert result.confidence.mean() < 0.4, run.model
        assert np.array_equal(result.fold_of[::2], result.fold_of[1::2])
    assert run.copies == 120
    assert "share a fold (120 copies)" in run.details


def test_copies_fool_no_inner_hold_out_audit_or_measure(doubled):
    unseen = Sketch.from_strokes([np.array([[0, 0], [200, 30], [90, 250]])])
    assert train(doubled, "knn", "layout").guess([unseen])[0][0].probability < 0.4
    assert recognisability(doubled, features="layout").values.values["recognisability"].mean() < 0.3
    assert "(120 copies)" in audit(doubled, "layout").details
    guessed = np.array(doubled.values("audit.prediction", doubled.ids()))
    assert np.mean(guessed == np.repeat(LABELS, 2)) < 0.36


def test_copies_in_different_groups_neither_leak_nor_chain_the_groups(doubled):
    doubled.edit.add_field("child", "number")
    doubled.edit.annotate("Children", {"child": {i: i % 6 for i in range(1, 241)}})
    (run,) = evaluate(doubled, "knn", "layout", group="child")
    assert (run.evaluation.folds, run.copies) == (6, 120)
    assert run.evaluation.test_accuracy < 0.36
    assert (
        recognisability(doubled, unit="child", features="layout")
        .values.values["recognisability"]
        .mean()
        < 0.3
    )


def test_a_split_does_not_train_on_copies_of_its_test_sketches(doubled):
    (run,) = evaluate(doubled, "knn", "layout", split="side")
    assert run.evaluation.test_accuracy < 0.45
    assert "Left out: 40 sketches of the training side" in run.details


def test_plain_shapes_that_everyone_draws_alike_are_not_copies(tmp_path):
    shapes = {
        "box": [[0, 0], [0, 99], [99, 99], [99, 0], [0, 0]],
        "vee": [[0, 0], [50, 99], [99, 0]],
    }
    with Collection(tmp_path / "plain.sketches", create=True) as collection:
        collection.add(
            Entry(f"{label}{n}", Sketch.from_strokes([rng.normal(points, 0.3)]), label)
            for label, points in shapes.items()
            for n in range(10)
        )
        (run,) = evaluate(collection, "knn", "layout", folds=2)
    assert (run.evaluation.test_accuracy, run.copies) == (1, 0)


def test_labels_accepted_from_a_model_are_never_tested_on(collection):
    collection.edit.label(range(1, 9), None)
    collection.edit.accept(dict.fromkeys(range(1, 9), "fish"))
    for run in (*evaluate(collection, "knn", "layout"), evaluate_model(collection, "ova-svm")):
        assert run.ids.tolist() == list(range(9, 49))
        assert "Left out: 8 sketches with a label accepted from a model" in run.details


@pytest.mark.parametrize("form", FORMS[1:])
def test_a_trained_model_knows_its_training_sketches_in_another_form(collection, form, tmp_path):
    learned, path = collection.ids()[::2], tmp_path / "half.sketchmodel"
    train(collection, "knn", "layout", where=Among(learned), out=path)
    with Collection(tmp_path / "other.sketches", create=True) as other:
        other.add(
            Entry(each.name, form(each.sketch), each.label)
            for each in collection.entries(collection.ids())
        )
        assert evaluate_model(other, path).ids.tolist() == other.ids()[1::2].tolist()
        assert list(map(load_model(path).has_seen, other.sketches([1, 2]))) == [True, False]


def test_a_model_with_a_sample_of_fingerprints_still_notices_them(
    collection, tmp_path, monkeypatch
):
    monkeypatch.setattr("sketchstudio.tasks.vectors.leakage._MOST_FINGERPRINTED", 8)
    learned, path = collection.ids()[::2], tmp_path / "half.sketchmodel"
    train(collection, "knn", "layout", where=Among(learned), out=path)
    assert load_model(path).fingerprints.shape == (4, 8)
    assert evaluate_model(collection, path).ids.tolist() == collection.ids()[1::2].tolist()
    with Collection(tmp_path / "other.sketches", create=True) as other:
        other.add(
            Entry(each.name, FORMS[1](each.sketch), each.label)
            for each in collection.entries(collection.ids())
        )
        assert evaluate_model(other, path).in_sample


def test_the_baseline_is_always_guessing_the_commonest_label(collection):
    collection.edit.label(collection.ids("label=bicycle,house"), "fish")
    (run,) = evaluate(collection, "knn", "layout", folds=2)
    assert run.evaluation.baseline_accuracy == 0.75


def test_unlabelled_sketches_do_not_hide_that_the_network_saw_the_labelled(tmp_path, real_data):
    seen = [e for e in read_sources([real_data / "tu-berlin-svg"]) if not e.name.endswith("1.svg")]
    with Collection(tmp_path / "mixed.sketches", create=True) as collection:
        collection.add(Entry(e.name, e.sketch, "ab"[n % 2]) for n, e in enumerate(seen))
        collection.add(Entry(f"{n}", SCRIBBLES[n % 120]) for n in range(3000))
        (run,) = evaluate(collection, "knn", "network", folds=2)
        assert run.in_sample
        assert not [each for each in collection.fields().values() if each.kind == "result"]
        assert train(collection, "knn").features == "hog-bof"
