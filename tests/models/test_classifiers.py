import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from sketchstudio.errors import StudioError
from sketchstudio.features.base import unit
from sketchstudio.models import binary_svm, one_vs_one
from sketchstudio.models.catalogue import MODELS, make_model
from sketchstudio.models.pool import VectorPool
from sketchstudio.models.splits import fold_numbers, hold_out, stratified_sample
from sketchstudio.models.tree import balanced_tree, most_confused_tree
from sketchstudio.progress import Cancelled, Progress

STOCK_KERNELS = {
    "quadratic": {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 0.5},
    "linear": {"kernel": "linear"},
    "rbf": {"kernel": "rbf", "gamma": 1},
}


def blobs(count, categories, spread=6.0):
    vectors, labels = make_blobs(count, 20, centers=categories, cluster_std=spread, random_state=0)
    return unit(vectors + 6).astype(np.float32), labels


@pytest.mark.parametrize("categories", [2, 5])
@pytest.mark.parametrize("name", MODELS)
def test_every_model_learns(name, categories):
    vectors, labels = blobs(200, categories, spread=3)
    model = make_model(name).fit(vectors[:150], labels[:150])
    assert model.score(vectors[150:], labels[150:]) > 0.9
    assert model.scores(vectors).shape == (200, categories)


@pytest.mark.parametrize("few", [1000, 10], ids=["working set", "pairs"])
@pytest.mark.parametrize("kernel", STOCK_KERNELS)
def test_one_vs_all_has_the_stock_svms_decision_values(kernel, few, monkeypatch):
    monkeypatch.setattr(binary_svm, "_FEW", few)
    monkeypatch.setattr(binary_svm, "_FIRST_RIVALS", np.linspace(0, 1, 20))
    monkeypatch.setattr(binary_svm, "_AT_ONCE", 0)
    vectors, labels = blobs(700, 6, spread=9)
    ours = make_model("ova-svm", {"kernel": kernel, "c": 0.5, "C": 10}).fit(
        vectors[:600], labels[:600]
    )
    stock = OneVsRestClassifier(SVC(C=10, **STOCK_KERNELS[kernel])).fit(vectors[:600], labels[:600])
    unseen = vectors[600:]
    assert ours.decision_function(unseen) == pytest.approx(
        stock.decision_function(unseen), abs=0.02
    )


def test_a_warm_start_brings_nothing_of_the_rows_that_it_learned(monkeypatch):
    monkeypatch.setattr(binary_svm, "_AT_ONCE", 0)
    vectors, labels = blobs(700, 6, spread=9)
    pool, train, test = VectorPool.of(vectors), slice(600), slice(600, None)
    cold = make_model("ova-svm").learn(pool.afresh().take(train), labels[train])
    make_model("ova-svm").learn(pool.take(slice(100, None)), labels[100:])
    assert all(start.support.max() >= 600 for start in pool.starts.values())
    warm = make_model("ova-svm").learn(pool.take(train), labels[train])
    assert [start.support.max() < 600 for start in pool.starts.values()] == [True] * 6
    assert warm.scores(vectors[test]) == pytest.approx(cold.scores(vectors[test]), abs=0.01)


@pytest.mark.parametrize("group", [1200, 100, 20])
def test_one_vs_one_has_the_stock_svms_decision_values(group, monkeypatch):
    monkeypatch.setattr(one_vs_one, "_BLOCK_SKETCHES", group)
    vectors, labels = blobs(400, 6, spread=9)
    ours = make_model("ovo-svm", {"c": 0.5, "C": 10}).fit(vectors[:300], labels[:300])
    stock = SVC(C=10, decision_function_shape="ovo", **STOCK_KERNELS["quadratic"])
    expected = stock.fit(vectors[:300], labels[:300]).decision_function(vectors[300:])
    assert ours.pair_values(VectorPool.of(vectors[300:]))[
        :, *np.triu_indices(6, 1)
    ] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("name", ["ova-svm", "ovo-svm-weighted", "balanced-svm"])
def test_a_shared_kernel_matrix_changes_no_score(name):
    vectors, labels = blobs(200, 4)
    pool = VectorPool.of(vectors)
    shared = make_model(name).learn(pool.take(slice(50, None)), labels[50:])
    alone = make_model(name).fit(vectors[50:], labels[50:])
    assert shared.scores(pool.take(slice(50))) == pytest.approx(
        alone.scores(vectors[:50]), abs=0.02
    )


def test_knn_weighs_votes_by_distance():
    vectors, labels = blobs(400, 5, spread=14)
    stock = KNeighborsClassifier(8, weights="distance").fit(vectors[:300], labels[:300])
    ours = make_model("knn").fit(vectors[:300], labels[:300])
    assert np.array_equal(ours.predict(vectors[300:]), stock.predict(vectors[300:]))


def test_a_search_and_fewer_negatives_still_learn():
    vectors, labels = blobs(300, 5)
    everything = make_model("ova-svm").fit(vectors[:200], labels[:200])
    model = make_model("ova-svm", {"search": True, "negatives": 0.3}).fit(
        vectors[:200], labels[:200]
    )
    assert model.score(vectors[200:], labels[200:]) > 0.85
    assert model.chosen_parameters()["search"] is False
    assert model.biases_.mean() != everything.biases_.mean()


def test_hard_routing_answers_with_the_first_leaf_reached():
    vectors, labels = blobs(400, 7, spread=12)
    model = make_model("hierarchical-svm").fit(vectors[:300], labels[:300])
    for values, answer in zip(
        model._decide(VectorPool.of(vectors[300:])), model.predict(vectors[300:]), strict=True
    ):
        node = 12
        while node >= 7:
            node = model.joins_[node - 7][int(values[node - 7] < 0)]
        assert node == answer


def test_the_papers_tree_joins_the_most_confused_first_and_grows_lopsided():
    confusion = np.random.default_rng(0).poisson(1, (64, 64))
    confusion[5, 9] = 50
    assert sorted(most_confused_tree(confusion).joins[0]) == [5, 9]
    assert most_confused_tree(confusion).depth > 20
    assert balanced_tree(confusion).depth == 6


def test_probabilities_are_calibrated():
    vectors, labels = blobs(2400, 6, spread=13)
    chances = make_model("ova-svm").fit(vectors[:1200], labels[:1200]).predict_proba(vectors[1200:])
    assert chances.max(axis=1).mean() == pytest.approx(
        np.mean(chances.argmax(axis=1) == labels[1200:]), abs=0.06
    )


@pytest.mark.parametrize("name", ["ova-svm", "ovo-svm", "neural-net", "balanced-svm"])
def test_training_can_be_cancelled(name):
    progress = Progress(lambda *_: progress.stop.set())
    vectors, labels = blobs(200, 5)
    with pytest.raises(Cancelled):
        make_model(name).learn(VectorPool.of(vectors), labels, progress)


@pytest.mark.parametrize("settings", [{"C": -1}, {"C": "x"}, {"kernel": "cubic"}, {"k": 3}])
def test_a_bad_parameter_is_named(settings):
    with pytest.raises(StudioError, match=next(iter(settings))):
        make_model("ova-svm", settings)


def test_splits_are_stratified_and_keep_small_categories():
    labels = np.repeat(["big", "small", "one"], [1000, 3, 1])
    assert np.bincount(fold_numbers(labels, 10)[:1000]).tolist() == [100] * 10
    assert set(labels[hold_out(labels)[0]]) == {"big", "small", "one"}
    sample = labels[stratified_sample(labels, 50)]
    assert (len(sample), set(sample)) == (50, {"big", "small", "one"})


@pytest.mark.parametrize("size", [2, 3, 40])
def test_no_split_parts_a_group(size):
    rng = np.random.default_rng(0)
    groups = np.r_[np.arange(600) // size, np.arange(1000, 1100)]
    labels = rng.integers(5, size=700)
    folds = fold_numbers(labels, 5, groups=groups)
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    assert np.bincount(labels * 5 + folds) == pytest.approx(
        np.bincount(labels).repeat(5) / 5, abs=8
    )
    assert not np.array_equal(folds, fold_numbers(labels, 5, 1, groups))
    inner, held = hold_out(labels, groups=groups)
    assert set(groups[inner]).isdisjoint(groups[held])
    assert len(held) == pytest.approx(140, abs=10)
