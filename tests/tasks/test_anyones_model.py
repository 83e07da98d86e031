"""A model from elsewhere: its probabilities, its vectors, and where it fails."""

import json
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import top_k_accuracy_score

import sketchstudio as ss
from sketchstudio import cli
from sketchstudio.tasks.vectors import own, own_names

CLASSES = np.array(["mug", "Fish", "boat", "house", "car", "bicycle", "cup"])


def probabilities(collection, wrong):
    """The rows that are `wrong` are taken for a boat, the later the more surely."""
    labels = np.array(collection.values("label", collection.ids()))
    scores = np.tile(np.arange(len(CLASSES)) / 1000, (len(labels), 1))
    scores += 5 * (labels[:, None] == np.char.lower(CLASSES))
    scores[wrong] = scores[wrong] % 5 + (2 + np.arange(len(scores))[wrong, None]) * (
        CLASSES == "boat"
    )
    return scores / scores.sum(axis=1, keepdims=True)


@pytest.fixture
def arrays(collection):
    names = collection.values("name", collection.ids())
    return {
        "names": names,
        "classes": CLASSES,
        "probabilities": probabilities(collection, slice(6)),
    }


def test_a_file_of_probabilities_is_scored_like_a_model_of_ours(
    collection, arrays, tmp_path, capsys
):
    np.savez(
        tmp_path / "mine.npz", **{k: v if k == "classes" else v[::-1] for k, v in arrays.items()}
    )
    arguments = ["evaluate", str(collection.path), "--predictions", str(tmp_path / "mine.npz")]
    assert cli.run([*arguments, "--json"]) == 0
    record, chances = json.loads(capsys.readouterr().out), arrays["probabilities"]
    labels = collection.values("label", collection.ids())
    truth = [np.char.lower(CLASSES).tolist().index(label) for label in labels]
    assert record["test_accuracy"] == 42 / 48
    assert record["top5_accuracy"] == top_k_accuracy_score(truth, chances, k=5, labels=range(7))
    gaps = chances.max(axis=1) - (np.arange(48) >= 6)
    assert record["calibration_error"] == pytest.approx(abs(gaps.mean()), abs=0.01)
    (run,) = ss.saved_runs(collection)
    assert run.mistakes.tolist() == [6, 5, 4, 3, 2, 1]
    assert ss.table(collection)["mine.prediction"][:6].tolist() == ["boat"] * 6


def test_probabilities_come_in_whatever_a_notebook_has(collection, arrays):
    frame = pd.DataFrame(arrays["probabilities"], arrays["names"], CLASSES)
    by_id = frame.set_axis(ss.table(collection).index).sample(frac=1, random_state=0)
    runs = ss.evaluate(collection, predictions=[arrays, frame, by_id])
    assert [run.evaluation.test_accuracy for run in runs] == [42 / 48] * 3
    bare = frame[["bicycle", "Fish", "house", "mug"]].to_numpy()
    run = ss.evaluate_predictions(collection, bare, name="resnet")
    assert (run.evaluation.right[6:].all(), "resnet.correct" in collection.fields()) == (True, True)
    (run,) = ss.evaluate(collection, predictions=frame.rename({frame.index[9]: "unheard of"}))
    assert ([note.kind for note in run.notes], run.sketches) == (["left_out"] * 2, 47)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"probabilities": np.full((48, 7), -1.9)}, "apply softmax"),
        ({"probabilities": np.full((48, 7), 14)}, "apply softmax"),
        ({"classes": CLASSES[1:]}, "each of its 7 columns"),
        ({"classes": ["mug"] * 7}, "a different one"),
        ({"classes": range(7)}, "none of the classes is a label"),
        ({"names": range(48)}, "none of its names"),
        ({"names": ["a"]}, "one row for each"),
    ],
)
def test_bad_probabilities_are_refused_with_the_cause(collection, arrays, change, cause):
    with pytest.raises(ss.StudioError, match=cause):
        ss.evaluate(collection, predictions=arrays | change)


def test_probabilities_for_the_training_side_are_scored_only_on_request(collection, arrays):
    ss.split(collection, 0.25, 0.25)
    (run,) = ss.evaluate(collection, predictions=arrays)
    assert run.ids.tolist() == collection.ids("split=test").tolist()
    assert "inflated" not in run.details
    (run,) = ss.evaluate(collection, predictions=arrays, split="")
    assert (run.sketches, "learned the 24" in run.details) == (48, True)
    assert not run.in_sample
    frame = pd.DataFrame(arrays["probabilities"], ss.table(collection).index, CLASSES)
    assert ss.evaluate_predictions(collection, frame.loc[collection.ids("split=valid")]).sketches
    run = ss.evaluate_predictions(collection, frame.loc[collection.ids("split=train")])
    assert (run.sketches, run.in_sample) == (24, True)


@pytest.mark.parametrize(
    "between",
    [
        lambda c: None,
        lambda c: c.history.undo(),
        lambda c: c.edit.delete_field("split"),
        lambda c: c.edit.rename_field("split", "first"),
    ],
)
def test_what_an_earlier_split_trained_on_is_scored_only_on_request(collection, arrays, between):
    ss.split(collection, 0.5)
    learned = set(collection.ids("split=train").tolist())
    between(collection)
    ss.split(collection, 0.5, seed=1)
    tested = set(collection.ids("split=test").tolist())
    collection.edit.annotate("Guess", {"guess": ss.table(collection)["label"]})
    for given in (arrays, "guess"):
        run = ss.evaluate_predictions(collection, given)
        assert set(run.ids.tolist()) == tested - learned != tested
        [advice] = [note.advice for note in run.notes if note.advice]
        run = ss.evaluate_predictions(collection, given, **advice.choices[0])
        assert set(run.ids.tolist()) == tested
        assert [n.sketches for n in run.notes if n.kind == "in_sample"] == [len(tested & learned)]


def test_deleting_the_split_does_not_bring_back_what_it_trained_on(collection, arrays):
    ss.split(collection, 0.5)
    tested = collection.ids("split=test")
    collection.edit.delete_field("split")
    assert ss.evaluate_predictions(collection, arrays).ids.tolist() == tested.tolist()


def test_a_test_side_that_was_all_trained_on_before_is_asked_about(collection, arrays):
    for sides in (["train", "test"], ["test", "train"]):
        collection.edit.annotate("Split", {"split": dict(enumerate(sides * 24, 1))})
    with pytest.raises(ss.StudioError, match="earlier split"):
        ss.evaluate_predictions(collection, arrays)


def test_an_audit_of_every_side_leaves_no_inflated_run(collection, arrays):
    ss.split(collection, 0.25, 0.25)
    assert "learned the 24" in ss.audit(collection, "layout", predictions=arrays).details
    assert ss.saved_runs(collection) == []


def test_row_numbers_are_not_taken_for_ids(collection, arrays):
    with pytest.raises(ss.StudioError, match="may be row numbers"):
        ss.evaluate_predictions(
            collection, pd.DataFrame(arrays["probabilities"], None, CLASSES)[1:]
        )


def test_names_that_pandas_read_as_numbers_are_still_names(collection, entries):
    collection.add(ss.Entry(str(n), entries[n].sketch, "mug") for n in (1, 2))
    frame = pd.DataFrame({"mug": [1, 1]}, pd.Index([1, 2], name="name"))
    assert ss.evaluate_predictions(collection, frame).ids.tolist() == [49, 50]


def test_classes_may_be_spelled_like_folders(collection, arrays):
    collection.edit.label(collection.ids("label=mug"), "Coffee mug")
    run = ss.evaluate_predictions(collection, arrays | {"classes": ["coffee_mug", *CLASSES[1:]]})
    assert run.evaluation.test_accuracy == 42 / 48


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ((4, 48), r"each of 48 sketches, but has the shape \(4, 48\)"),
        ((48,), "needs two dimensions"),
        ((48, 3), "3 columns for 4 categories"),
    ],
)
def test_an_array_of_the_wrong_shape_is_told_so(collection, shape, cause):
    with pytest.raises(ss.StudioError, match=cause):
        ss.evaluate_predictions(collection, np.zeros(shape))


def test_guesses_in_a_field_are_not_scored_on_the_training_side(collection):
    ss.split(collection, 0.25, 0.25)
    ids, labels = collection.labelled()
    collection.edit.annotate("Guess", {"guess": dict(zip(ids.tolist(), labels, strict=True))})
    for where, side in ((None, "split=test"), ("split!=test", "split=valid")):
        run = ss.evaluate_predictions(collection, "guess", where=where)
        assert run.ids.tolist() == collection.ids(side).tolist()
    run = ss.evaluate_predictions(collection, "guess", split="")
    assert (run.sketches, "learned the 24" in run.details) == (48, True)


def test_an_audit_lists_the_labels_that_a_model_is_sure_are_wrong(collection, arrays):
    mugs = collection.ids("label=mug")
    collection.edit.label(mugs[-2:], "house")
    collection.edit.label(mugs[-4:-2], "teapot")  # which it does not know
    found = ss.audit(collection, "layout", predictions=arrays)
    doubts = [(each.id, each.suggested) for each in found.findings if each.kind == "label"]
    assert sorted(doubts) == [(each, "mug") for each in mugs[-2:]]
    assert "not checked for 2" in found.details
    ss.evaluate_predictions(collection, arrays)
    assert ss.audit(collection, "layout", predictions="predictions").findings == found.findings
    with pytest.raises(ss.StudioError, match="needs probabilities"):
        ss.audit(collection, predictions=ss.evaluate_predictions(collection, "imported_label"))


def test_a_planted_slice_is_found_in_a_field_of_any_type(collection, arrays):
    ids, wrong = collection.ids(), np.arange(48) % 4 == 1
    run = ss.evaluate_predictions(
        collection, arrays | {"probabilities": probabilities(collection, wrong)}
    )
    assert ss.slices(collection).slices == []
    days = [str(date(2024, 1, 1) + timedelta(int(n))) for n in np.where(wrong, 60, ids)]
    planted = {
        "pen = thick": np.where(wrong, "thick", "thin"),
        "age ≤ 4": np.where(wrong, 3 + ids // 25, 5 + ids % 3),
        "day = 2024-03-01": days,
        "mood = blank": np.where(wrong, None, "good"),
        "tags = odd": np.where(wrong, "odd, seen", "seen"),
    }
    for title, values in planted.items():
        collection.edit.annotate("Plant", {title.split()[0]: dict(zip(ids, values, strict=True))})
        (found,) = ss.slices(collection, run.name).slices
        assert (str(found), found.accuracy, found.rest) == (title, 0, 1)
        assert found.ids.tolist() == ids[wrong][::-1].tolist()
        assert collection.ids(found.where).tolist() == ids[wrong].tolist()
        assert found.low == 0 < found.high < 0.3
        collection.history.undo()
    collection.edit.label(ids[:1], "mug")
    with pytest.raises(ss.StudioError, match="is stale"):
        ss.slices(collection, run)


@pytest.fixture
def mine(collection):
    labels = np.unique(collection.values("label", collection.ids()), return_inverse=True)[1]
    return np.eye(4)[labels] + np.random.default_rng(0).normal(0, 0.01, (48, 4))


def test_own_vectors_outlive_their_file_and_the_program(collection, mine, tmp_path, monkeypatch):
    monkeypatch.setattr(own, "_PART_BYTES", 70)
    np.savez(tmp_path / "mine.npz", names=collection.values("name", collection.ids()), vectors=mine)
    ss.evaluate(collection, "knn", tmp_path / "mine.npz", folds=2)
    ss.describe(collection, mine[:12], name="some", where=ss.Among(range(1, 13)))
    (tmp_path / "mine.npz").unlink()
    with ss.Collection(collection.path) as again:
        assert ss.vectors(again, "mine") == pytest.approx(mine, abs=0.01)
        assert np.isnan(ss.vectors(again, "some")[:, 0]).tolist() == [False] * 12 + [True] * 36
        assert [run.stale for run in ss.saved_runs(again)] == [False]
        with pytest.raises(ss.StudioError, match=r"no features are called mien: .*, some"):
            ss.audit(again, "mien")


def test_own_vectors_come_back_and_reach_an_own_classifier_as_given(collection, mine, tmp_path):
    given = (40 * mine).astype(np.float32)
    ss.describe(collection, given, name="clip")
    ss.export(collection, tmp_path / "out.npz", features="clip")
    assert np.array_equal(ss.vectors(collection, "clip"), given)
    assert np.array_equal(np.load(tmp_path / "out.npz")["vectors"], given)
    collection.edit.label(collection.ids("label=mug")[:8], "fish")
    collection.edit.label(collection.ids("label=house")[:8], None)
    ss.split(collection, 0.25)
    table, model = ss.table(collection), LogisticRegression(C=0.01)  # its guesses vary with scale
    (run,) = ss.evaluate(collection, model, "clip", split="split")
    train = (table["split"].eq("train") & table["label"].notna()).to_numpy()
    expected = model.fit(given[train], table["label"][train]).predict(given[run.ids - 1])
    assert collection.values(f"{run.name}.prediction", run.ids) == expected.tolist()


def test_other_vectors_under_the_same_name_make_results_stale(collection, mine):
    ss.describe(collection, mine, name="clip")
    ss.evaluate(collection, "knn", "clip", folds=2)
    ss.describe(collection, mine, name="clip")
    assert not ss.saved_runs(collection)[0].stale
    ss.describe(collection, -mine, name="clip")
    assert ss.saved_runs(collection)[0].stale
    assert ss.vectors(collection, "clip").max() < 0.1
    ss.describe(collection, "clip", forget=True)
    assert own_names(collection) == []


@pytest.mark.parametrize("part_bytes", [70, 10**6])
def test_own_vectors_are_not_shared_and_erasing_takes_only_its_rows(
    collection, mine, tmp_path, monkeypatch, part_bytes
):
    monkeypatch.setattr(own, "_PART_BYTES", part_bytes)
    ss.describe(collection, mine, name="clip")
    ss.describe(collection, mine[:1], name="theirs", where=ss.Among([1]))
    before = ss.vectors(collection, "clip")
    row = before[0].tobytes()
    assert row in collection.path.read_bytes()
    ss.share(collection, tmp_path / "copy.sketches")
    ss.erase(collection, ss.Among([1, 20, 21, 48]), yes=True)
    for path in (collection.path, tmp_path / "copy.sketches"):
        assert row not in path.read_bytes()
    assert np.array_equal(ss.vectors(collection, "clip"), np.delete(before, [0, 19, 20, 47], 0))
    assert own_names(collection) == ["clip"]
