"""One policy chooses every task's features, and no sketch is described twice."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import sketchstudio as ss
from sketchstudio import progress as progress_module
from sketchstudio.progress import Cancelled, Progress, Tally
from sketchstudio.sketch import Entry
from sketchstudio.starter import draw
from sketchstudio.tasks.exploring.neighbours import index_if_quick
from sketchstudio.tasks.vectors import defaults, stored, vectors_of


def learning(collection):
    return [ss.evaluate(collection, "knn", folds=2)[0], ss.train(collection), ss.audit(collection)]


def looking(collection):
    houses = ss.styles(collection, "house")["house"]
    return [ss.make_map(collection), index_if_quick(collection), houses]


@pytest.mark.parametrize(("small", "expected"), [(48, "network"), (47, "fast")])
def test_the_large_network_is_worth_a_wait_from_few(collection, monkeypatch, small, expected):
    monkeypatch.setattr(defaults, "SMALL_COLLECTION", small)
    assert {each.features for each in learning(collection)} == {expected}
    assert {each.features for each in looking(collection)} == {"fast"}
    assert "knn.correct" in collection.fields()


def test_labels_are_never_tested_by_features_that_learned_them(collection, monkeypatch):
    monkeypatch.setattr(defaults, "is_in_sample", lambda *_: True)
    for result in learning(collection):
        assert result.features == "hog-bof"
        assert "The networks learned from these sketches" in result.details
    assert {each.features for each in looking(collection)} == {"fast"}
    assert "networks" not in ss.evaluate(collection, "knn", "hog-bof", folds=2)[0].details


@pytest.mark.parametrize("gives_up", [False, True])
def test_two_jobs_share_out_the_describing(collection, monkeypatch, gives_up):
    seeds = range(7_000 + 100 * gives_up, 7_080 + 100 * gives_up)
    collection.add(Entry(str(seed), draw("sun", "rays", seed)) for seed in seeds)
    ids, described, describe = collection.ids()[48:], Counter(), stored._describe
    started, is_waiting = threading.Event(), threading.Event()

    def slowly(features, packed):
        if not started.is_set():
            started.set()
            assert is_waiting.wait(20)
            if gives_up:
                raise Cancelled
        described.update(packed)
        return describe(features, packed)

    monkeypatch.setattr(stored, "_describe", slowly)
    monkeypatch.setattr(stored.time, "sleep", lambda _: is_waiting.set())
    with ThreadPoolExecutor() as threads:
        first = threads.submit(vectors_of, collection, ids[:50], "layout")
        assert started.wait(20)
        second = vectors_of(collection, ids, "layout")
    assert (len(described), set(described.values())) == (80, {1})
    assert gives_up or np.array_equal(first.result(), second[:50])


def test_a_wait_shows_a_count_and_then_an_estimate(monkeypatch):
    messages, now = [], 0
    monkeypatch.setattr(progress_module.time, "monotonic", lambda: now)
    tally = Tally(Progress(lambda _, message: messages.append(message)), "Describing", 6_900)
    now = 30  # starting up does not count
    tally.add(500)
    now = 32
    tally.add(500)
    assert messages == [
        "Describing: 0 of 6,900",
        "Describing: 500 of 6,900",
        "Describing: 1,000 of 6,900, about 25 s left",
    ]
