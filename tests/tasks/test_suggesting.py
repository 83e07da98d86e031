from types import SimpleNamespace

import numpy as np
import pytest

from sketchstudio.analysis.spreading import clusters, spread_labels
from sketchstudio.collection import Overview
from sketchstudio.models.recogniser import Guess
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.tasks.classifying import predict
from sketchstudio.tasks.reviewing import Backlog, suggest, suggest_for, suggesting
from sketchstudio.tasks.reviewing.suggesting import ACCEPTED_TRUST


def blobs(classes=6, each=60, spread=1.0):
    dice, truth = np.random.default_rng(0), np.repeat(range(classes), each)
    points = dice.normal(size=(classes, 24))[truth] + spread * dice.normal(size=(len(truth), 24))
    return points.astype(np.float32), truth


def test_suggestions_come_from_the_labels_so_far_and_change_none(collection):
    collection.edit.rename_categories({"fish": "glub"})
    hidden = collection.ids("label=glub")[:4].tolist()
    collection.edit.label(hidden, None)
    assert [best.label for best, *_ in suggest_for(collection, hidden).guesses.values()] == [
        "glub"
    ] * 4
    assert list(suggest(collection, where="name~-1").guesses) == hidden[:2]
    assert collection.ids("suggestion.label=glub").tolist() == hidden[:2]
    assert collection.ids("label=").tolist() == hidden


def test_a_scribble_is_suggested_no_more_surely_than_the_inspector_guesses_it(collection):
    scribble = Sketch.from_strokes([np.random.default_rng(0).normal(size=(80, 2)).cumsum(axis=0)])
    collection.add([Entry("scribble", scribble)])
    ((best, *_),) = suggest(collection, "network").guesses.values()
    shown = predict("network", scribble).recognition
    assert shown.is_unknown
    assert best.probability == pytest.approx(shown.overall[0].probability, abs=0.005)


def test_sketches_beyond_those_learned_from_get_suggestions_too(collection, entries, monkeypatch):
    monkeypatch.setattr(suggesting, "_MOST_LABELLED", 8)
    monkeypatch.setattr(suggesting, "_MOST_UNLABELLED", 16)
    collection.edit.label(range(17, 49), None)
    found = suggest(collection)
    assert [best.label for best, *_ in found.guesses.values()] == [e.label for e in entries[16:]]
    assert "8 of 16 labels and 16 unlabelled" in found.details


def test_a_category_with_many_labels_does_not_snowball():
    points, truth = blobs()
    known = np.arange(len(truth)) % 60 < np.where(truth == 0, 30, 2)
    model = spread_labels(points, np.where(known, truth, -1), np.ones(len(truth)))
    probabilities = model.probabilities(points[~known])
    right = (probabilities.argmax(axis=1) == truth[~known]).mean()
    assert right > 0.9
    assert (probabilities.argmax(axis=1) == 0).sum() < 1.4 * 30
    assert probabilities.max(axis=1).mean() == pytest.approx(right, abs=0.1)


def test_a_category_with_no_labels_is_not_surely_suggested_as_another(collection):
    unknown, known = collection.ids("label=fish"), collection.ids("label=house")[2:]
    collection.edit.label([*unknown, *known], None)
    guesses = suggest(collection).guesses
    assert max(guesses[i][0].probability for i in unknown) < 0.3
    assert min(guesses[i][0].probability for i in known) > 0.7


def test_accepted_labels_count_for_less():
    points, truth = blobs(classes=3)
    targets = np.where(np.arange(len(truth)) % 60 < 3, truth, -1)
    targets[10:14] = 1  # wrongly

    def belief(trust):
        model = spread_labels(points, targets, np.where(targets == truth, 1, trust))
        return (model.probabilities(points[:60]).argmax(axis=1) == 0).mean()

    assert belief(ACCEPTED_TRUST) > belief(1)


def test_clusters_are_pure_and_identical_sketches_make_none():
    points, truth = blobs(spread=0.7)
    found = [set(truth[rows]) for rows in clusters(points)]
    assert {len(each) for each in found} == {1}
    assert set().union(*found) == set(truth)
    assert clusters(np.ones((40, 8), np.float32)) == []


def test_categories_take_turns_and_a_cancelled_lesson_is_not_restarted():
    backlog, ids = Backlog(), list(range(10))
    assert [backlog.is_due(ids, Overview()) for _ in range(2)] == [True, False]
    guesses = {i: [Guess("cat" if i else "dog", 0.5 + i / 100)] for i in ids}
    backlog.add_suggestions(SimpleNamespace(guesses=guesses, details=""))
    groups, turns = backlog.groups(ids), []
    for _ in range(4):
        turns.append(backlog.next_label(groups))
        backlog.end_page(turns[-1])
    assert (turns, groups["cat"]) == (["cat", "dog", "cat", "dog"], ids[:0:-1])
