import numpy as np
import pytest

from sketchstudio.analysis.confusions import hierarchy, most_confused, precision_and_recall
from sketchstudio.collection import Query
from sketchstudio.errors import StudioError
from sketchstudio.formats import read_sources
from sketchstudio.models.tree import average_confusion_tree
from sketchstudio.progress import Cancelled, Progress
from sketchstudio.tasks.evaluating import evaluate, saved_runs
from sketchstudio.tasks.training import training_set
from sketchstudio.tasks.vector_cache import VectorCache, clear_cache
from sketchstudio.tasks.vectors import default_features, vectors_of


def test_results_are_seeded_saved_and_go_stale_with_the_labels(collection):
    (first,), (again,) = (evaluate(collection, ["knn"], folds=4) for _ in range(2))
    (saved,) = saved_runs(collection)
    assert np.array_equal(first.evaluation.guesses, again.evaluation.guesses)
    assert np.array_equal(first.evaluation.guesses, saved.evaluation.guesses)
    assert len(collection.ids(Query(min_confidence=0))) == 48
    collection.edit.label([1], "fish")
    assert training_set(collection).stamp != saved.stamp
    collection.history.undo()
    assert training_set(collection).stamp == saved.stamp


def test_cancelling_keeps_the_finished_folds(collection):
    progress = Progress(
        on_partial=lambda run: len(run.evaluation.reports) == 2 and progress.stop.set()
    )
    with pytest.raises(Cancelled):
        list(evaluate(collection, ["gda"], "layout", folds=4, progress=progress))
    result = saved_runs(collection)[0].evaluation
    assert (result.is_complete, result.confusion.sum()) == (False, 24)


def test_unlabelled_excluded_and_tiny_categories(collection):
    collection.edit.label([1], None)
    collection.edit.label([2], "alone")
    collection.edit.label([3, 11], "pair")
    collection.edit.exclude([4])
    for run in evaluate(collection, ["ova-svm", "hierarchical-svm"], "layout"):
        assert len(run.ids) == 45
        assert "one sketch each: alone" in run.method


def test_one_category_gets_a_reason(collection):
    collection.edit.label(collection.ids(), "same")
    with pytest.raises(StudioError, match="at least two categories"):
        list(evaluate(collection))


def test_past_the_limit_a_stratified_sample_is_stated(collection):
    training = training_set(collection, limit=20)
    assert str(training) == "a stratified sample of 20 of 48 sketches in 4 categories"
    assert np.unique(training.labels, return_counts=True)[1].tolist() == [5] * 4


def test_merging_two_halves_of_a_category_recovers_the_accuracy(collection):
    collection.edit.label(collection.ids(Query("fish"))[:6], "trout")
    (run,) = evaluate(collection, ["ova-svm"], folds=3)
    result, names = run.evaluation, run.evaluation.categories
    assert set(names[list(most_confused(result.confusion)[0][:2])]) == {"fish", "trout"}
    assert precision_and_recall(result.confusion)[1][0] == 1
    found = hierarchy(result, average_confusion_tree)
    assert found.merged_accuracy[0] == result.test_accuracy < 0.95
    assert found.merged_accuracy[1] == found.held_out_accuracy[1] == 1


def test_the_networks_features_are_not_the_default_on_what_it_saw(collection, real_data):
    assert default_features(collection) == "embedding"
    collection.add(read_sources([real_data / "tu-berlin-svg"]))
    assert default_features(collection) == "hog-bof"
    (run,) = evaluate(collection, ["knn"], "embedding", folds=2)
    assert run.in_sample
    assert collection.results.guess(1) is None


def test_the_cache_changes_nothing_whether_full_cleared_or_damaged(collection, home):
    (home / "cache").unlink()
    fresh = vectors_of(collection, [3, 1, 3], "layout")
    assert np.array_equal(vectors_of(collection, [3, 1, 3], "layout"), fresh)
    VectorCache("layout")._path.write_bytes(b"rubbish" * 1000)
    assert np.array_equal(vectors_of(collection, [3, 1, 3], "layout"), fresh)
    clear_cache()
    assert np.array_equal(vectors_of(collection, [1], "layout"), fresh[1:2])
