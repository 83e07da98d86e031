import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.metrics import f1_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

from sketchstudio.analysis.confusions import hierarchy, most_confused, precision_and_recall
from sketchstudio.analysis.evaluation import evaluation_of_guesses
from sketchstudio.errors import StudioError
from sketchstudio.models.model_file import save_model
from sketchstudio.progress import Cancelled, Progress
from sketchstudio.tasks.comparing.recognisability import recognisability
from sketchstudio.tasks.evaluating import (
    compare_runs,
    evaluate,
    evaluate_model,
    evaluate_predictions,
    saved_runs,
)
from sketchstudio.tasks.training import train
from sketchstudio.tasks.vectors import vectors


def fill(collection, field, values):
    if field not in collection.fields():
        collection.edit.add_field(field, "text")
    collection.edit.annotate(field, {field: dict(zip(range(1, 49), values, strict=True))})


def test_results_are_seeded_saved_and_go_stale_with_the_labels(collection):
    (first,), (again,) = (evaluate(collection, ["knn"], folds=4) for _ in range(2))
    (saved,) = saved_runs(collection)
    assert np.array_equal(first.evaluation.confidence, again.evaluation.confidence)
    assert np.array_equal(first.evaluation.guesses, saved.evaluation.guesses)
    assert not saved.stale
    collection.edit.label([1], "fish")
    assert saved_runs(collection)[0].stale
    collection.history.undo()
    assert not saved_runs(collection)[0].stale
    (other,) = evaluate(collection, "knn", folds=4, seed=1)
    assert not np.array_equal(first.evaluation.fold_of, other.evaluation.fold_of)
    assert len(saved_runs(collection)) == 2


def test_each_run_has_fields_of_its_own(collection):
    collection.edit.label([1], "mug")
    knn, gda = evaluate(collection, ["knn", "gda"], folds=3)
    for run in (knn, gda):
        result = run.evaluation
        assert collection.values(f"{run.model}.prediction", [1]) == ["bicycle"]
        assert collection.values(f"{run.model}.fold", run.ids) == list(result.fold_of + 1)
        for name in ("confidence", "true_probability"):
            stored = collection.values(f"{run.model}.{name}", run.ids)
            assert stored == pytest.approx(getattr(result, name), abs=1e-5)
    assert set(collection.ids("knn.correct=no")) == set(knn.mistakes)
    assert knn.mistake_captions([1, 99]) == [
        f"mug → bicycle {knn.evaluation.confidence[0]:.0%}",
        "",
    ]
    collection.results.delete(knn.kind, knn.key)
    assert "knn.fold" not in collection.fields()
    assert "gda.fold" in collection.fields()


def test_a_scope_is_evaluated_alone_and_only_edits_in_it_make_it_stale(collection):
    (run,) = evaluate(collection, "knn", "layout", where="label=fish,mug", folds=2)
    assert "24 sketches in 2 categories, where label = fish, mug" in run.details
    collection.edit.label([1], "house")
    assert not saved_runs(collection)[0].stale


def test_cancelling_keeps_the_finished_folds(collection):
    progress = Progress(
        on_partial=lambda run: len(run.evaluation.reports) == 2 and progress.stop.set()
    )
    with pytest.raises(Cancelled):
        evaluate(collection, ["gda"], "layout", folds=4, progress=progress)
    result = saved_runs(collection)[0].evaluation
    assert (result.is_complete, result.confusion.sum()) == (False, 24)


def test_unlabelled_excluded_and_tiny_categories(collection):
    collection.edit.label([1], None)
    collection.edit.label([2], "alone")
    collection.edit.label([3, 11], "pair")
    collection.edit.exclude([4])
    for run in evaluate(collection, ["ova-svm", "hierarchical-svm"], "layout"):
        assert len(run.ids) == 45
        assert "one sketch each: alone" in run.details


def test_one_category_gets_a_reason(collection):
    collection.edit.label(collection.ids(), "same")
    with pytest.raises(StudioError, match="at least two categories"):
        evaluate(collection)


def test_past_the_limit_a_stratified_sample_is_stated(collection):
    trained = train(collection, "knn", "layout", limit=20)
    assert "a stratified sample of 20 of 48 sketches in 4 categories" in trained.description
    assert np.bincount(trained.classifier.targets_).tolist() == [5] * 4
    collection.edit.exclude([1])
    assert np.isin(train(collection, "knn", "layout", limit=20).seen, trained.seen).sum() >= 19


def test_merging_two_halves_of_a_category_recovers_the_accuracy(collection):
    collection.edit.label(collection.ids("label=fish")[:6], "trout")
    (run,) = evaluate(collection, ["ova-svm"], folds=3)
    result, names = run.evaluation, run.evaluation.categories
    assert set(names[list(most_confused(result.confusion)[0][:2])]) == {"fish", "trout"}
    assert precision_and_recall(result.confusion)[1][0] == 1
    assert result.macro_f1 == pytest.approx(
        f1_score(result.truth, result.guesses[:, 0], average="macro")
    )
    found = hierarchy(result, "Tight groups")
    assert found.accuracy[0] == result.test_accuracy < 0.95
    assert found.accuracy[1] == 1


def test_merging_by_chance_mistakes_gains_no_more_than_chance():
    labels, guessed = np.random.default_rng(0).integers(40, size=(2, 300)).astype(str)
    found = hierarchy(evaluation_of_guesses(labels, guessed, np.arange(300)), "Balanced")
    assert found.accuracy[20] < 0.09  # 20 pairs are right in 5%


def test_a_group_stays_in_one_fold(collection):
    children = [f"c{number // 8}" for number in range(48)]
    fill(collection, "child", children)
    (run,) = evaluate(collection, "knn", "layout", group="child")
    assert len(set(zip(children, run.evaluation.fold_of, strict=True))) == 6
    assert "6-fold cross-validation on 48 sketches in 4 categories, grouped by child" in run.details
    with pytest.raises(StudioError, match="two values of label"):
        evaluate(collection, "knn", "layout", group="label")
    with pytest.raises(StudioError, match="two different labelled sketches each"):
        evaluate(collection, "knn", "layout", group="name", where="label=house")


def test_recognisability_comes_from_a_model_that_never_met_the_child(collection):
    fill(collection, "child", [f"c{number // 8}" for number in range(48)])
    collection.edit.label([1], "mug")
    found = recognisability(collection, unit="child", features="hog-bof")
    ids, probability, method = (
        found.values.ids,
        found.values.values["recognisability"],
        found.method,
    )
    assert ids.tolist() == list(range(1, 49))
    assert probability[0] < 0.1 < 0.8 < np.median(probability)
    assert "each child left out in turn" in method


def test_a_split_trains_on_one_side_and_tests_on_the_other(collection):
    fill(collection, "part", ["train"] * 24 + ["valid"] * 8 + ["Test"] * 16)
    collection.edit.label([48], "unmet")
    (run,) = evaluate(collection, "ova-svm", split="part")
    assert (run.ids.tolist(), run.mistakes.tolist()) == (list(range(33, 49)), [48])
    assert "tested on 16 sketches in 5 categories" in run.details
    assert "1 sketch of categories that the model does not know (unmet)" in run.details
    assert len(run.exemplars()) == len(run.evaluation.categories) == 5
    with pytest.raises(StudioError, match="has label = test, only bicycle"):
        evaluate(collection, "knn", split="label")


@pytest.mark.parametrize("model", [LogisticRegression(), SVC(), Perceptron()], ids=repr)
def test_any_scikit_learn_classifier_gives_its_own_answers(model, collection):
    collection.edit.label(range(1, 49, 5), "other")
    (run,) = evaluate(collection, [model], "layout", folds=3)
    result, labels = run.evaluation, collection.values("label", run.ids)
    folds = PredefinedSplit(result.fold_of)
    expected = cross_val_predict(model, vectors(collection, "layout"), labels, cv=folds)
    assert result.categories[result.guesses[:, 0]].tolist() == expected.tolist()
    assert (saved_runs(collection)[0].title, run.can_train) == (repr(model), False)


def test_a_saved_model_is_scored_on_what_it_has_not_seen(collection, tmp_path):
    save_model(train(collection, "ova-svm", "hog-bof", where="name~-1"), tmp_path / "some.model")
    (run,) = evaluate(collection, [str(tmp_path / "some.model")])
    assert (len(run.ids), run.in_sample, run.evaluation.train_accuracy) == (40, False, None)
    assert "Left out: 8 sketches that the model or its features learned from" in run.details
    assert run.evaluation.test_accuracy > 0.9
    assert collection.count("some.prediction!=") == 40
    assert evaluate_model(collection, tmp_path / "some.model", where="name~-1").in_sample


def test_a_trained_model_chooses_among_its_own_categories_or_the_labels(collection):
    collection.edit.label([1, 2], "gizmo")
    whole, limited = (evaluate_model(collection, "fast", among_labels=each) for each in (0, 1))
    assert "choosing among 397 categories" in whole.details
    assert "choosing among 4 categories" in limited.details
    assert set(limited.evaluation.categories) == {*collection.overview().categories}
    assert whole.evaluation.test_accuracy <= limited.evaluation.test_accuracy <= 46 / 48
    assert len(saved_runs(collection)) == 2


def test_two_columns_of_guesses_are_scored_and_compared(collection):
    labels = collection.values("label", range(1, 49))
    fill(collection, "mine", [None, "Cup", *(label.upper() for label in labels[2:])])
    fill(collection, "yours", labels[:38] + ["mug?"] * 10)
    mine, yours = (evaluate_predictions(collection, field) for field in ("mine", "yours"))
    assert (mine.evaluation.test_accuracy, mine.evaluation.top_accuracy(5)) == (46 / 47, None)
    assert mine.mistake_captions(mine.mistakes) == ["bicycle → Cup"]
    test = compare_runs(mine, yours)
    assert (test.only_first.tolist(), test.only_second.tolist()) == (list(range(39, 49)), [2])
    assert (test.sketches, test.p_value) == (47, pytest.approx(24 / 2**11))
    assert 0 < test.low < test.difference == pytest.approx(9 / 47)
    fill(collection, "mine", range(48))
    assert [run.stale for run in saved_runs(collection)] == [True, False]
    with pytest.raises(StudioError, match="no value of mine is a label"):
        evaluate_predictions(collection, "mine")


def test_a_file_of_vectors_is_a_feature_set(collection, tmp_path):
    ids = collection.ids("label=fish,mug")[::-1]
    sides = np.where(np.array(collection.values("label", ids)) == "fish", 50, -50)
    own = sides[:, None] + np.random.default_rng(0).normal(0, 5, (24, 3))
    np.savez(tmp_path / "own.npz", names=collection.values("name", ids), vectors=own)
    (run,) = evaluate(collection, "ova-svm", tmp_path / "own.npz", folds=3)
    assert (run.evaluation.test_accuracy, run.can_train) == (1, False)
    assert "Left out: 24 sketches with no vector" in run.details


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"vectors": np.eye(2)}, "needs the arrays names"),
        ({"names": np.array(["a", "b"], object), "vectors": np.eye(2)}, "not Python objects"),
        ({"names": ["a"], "vectors": np.eye(2)}, "one row for each"),
        ({"names": ["a", "a"], "vectors": np.eye(2)}, "more than one row for a"),
        ({"names": ["a", "b"], "vectors": [[1], [np.nan]]}, "row of b is not"),
        ({"names": ["a", "b"], "vectors": np.eye(2)}, "none of its names"),
    ],
)
def test_a_bad_file_of_vectors_is_refused_with_its_cause(arrays, cause, collection, tmp_path):
    np.savez(tmp_path / "own.npz", **arrays)
    with pytest.raises(StudioError, match=cause):
        evaluate(collection, "knn", tmp_path / "own.npz")
