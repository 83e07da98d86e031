"""Predictions and similarity, each against a plain computation."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import sketchstudio as ss
from sketchstudio.analysis import prediction
from sketchstudio.cli import run
from sketchstudio.figures.matrix import SimilarityMatrix
from sketchstudio.tasks.scores import Similarity, growth_of

ROWS = np.arange(48)
PEOPLE, TURNS, SETS = ROWS // 6, ROWS % 3, ROWS // 3 % 2
VECTORS = np.random.default_rng(0).normal(0.5, size=(48, 5))
UNIT = VECTORS / np.linalg.norm(VECTORS, axis=1, keepdims=True)
QUALITY = VECTORS @ [1, -1, 0.5, 0, 0]


def give(collection, **columns):
    names = collection.values("name", collection.ids())
    ss.annotate(collection, pd.DataFrame({"name": names, **columns}))


@pytest.fixture
def study(collection):
    rated = np.where(ROWS % 4 > 0, QUALITY, np.nan)
    give(collection, who=[f"p{each}" for each in PEOPLE], turn=TURNS, set=SETS, quality=rated)
    ss.participant(collection, "who")
    return collection


def cosine(row, others):
    mean = UNIT[others].mean(axis=0)
    return UNIT[row] @ mean / np.linalg.norm(mean)


def test_rated_sketches_are_predicted_without_their_participant(study):
    found, rated = ss.predict(study, "quality", features=VECTORS), ROWS % 4 > 0
    table = ss.table(study)
    for row in ROWS:
        kept = rated & ((PEOPLE[row] != PEOPLE) | ~rated[row])
        ridge = Ridge(VECTORS[rated].var(axis=0).sum()).fit(VECTORS[kept], QUALITY[kept])
        expected = ridge.predict(VECTORS[[row]])[0]
        assert table["quality.predicted"].iloc[row] == pytest.approx(expected, abs=1e-4)
    assert table["quality"].count() == 36
    assert found.r == pytest.approx(table["quality"].corr(table["quality.predicted"]), abs=1e-5)
    assert found.learned
    assert found.baseline_r < found.low < found.r < found.high
    growth = growth_of(found)
    assert list(growth) == [18, 27, 36]
    assert growth[18] < growth[36] == found.r


def test_a_near_copy_is_no_help_in_predicting(collection):
    random = np.random.default_rng(0)
    twins = (
        ss.Entry(f"twin {n}", ss.Sketch.from_strokes([s + 0.01 * s[:, ::-1] for s in strokes]))
        for n, sketch in enumerate(collection.sketches(collection.ids()))
        for strokes in [sketch.by_stroke(sketch.points)]
    )
    collection.add(list(twins))
    vectors = np.tile(random.normal(size=(48, 200)), (2, 1)) + random.normal(0, 0.01, (96, 200))
    give(collection, noise=np.tile(random.normal(size=48), 2))
    found = ss.predict(collection, "noise", features=vectors)
    assert not found.learned
    assert max(growth_of(found).values()) < 0.3


def test_a_stored_similarity_can_be_run_again(study):
    made = ss.similarity(study, to=ss.Where("turn", "=", 2), features=VECTORS)
    call = Similarity.load(study, made.key).call
    assert call.run(study).values == pytest.approx(made.values)


def test_a_changed_rating_makes_the_predictions_stale(study):
    ss.predict(study, "quality", features=VECTORS)
    study.edit.set_value([1], "quality", 3)
    assert ss.table(study)["quality.predicted"].isna().all()


def test_predictions_never_take_a_users_field(study):
    give(study, **{"quality.predicted": ROWS})
    for _ in range(2):
        assert ss.predict(study, "quality", features=VECTORS).key == "quality.predicted_2"
    assert study.values("quality.predicted", [2]) == [1]


def test_what_is_not_learned_is_not_stored(study):
    area = ss.table(study)["ink_area"].to_numpy()
    give(study, noise=np.random.default_rng(1).normal(size=48), inky=np.log(area))
    assert "better than chance" in str(ss.predict(study, "noise", features=VECTORS))
    noisy = np.log(area)[:, None] + np.random.default_rng(1).normal(0, np.log(area).std(), (48, 2))
    assert "better than simple measures" in str(ss.predict(study, "inky", features=noisy))
    assert not [name for name in study.fields() if "predicted" in name]


@pytest.mark.parametrize("each", [1, 3])
def test_chance_is_seldom_beaten_even_by_knowing_a_participants_style(each):
    random, people, passed = np.random.default_rng(0), np.arange(90) // each, 0
    for _ in range(100):
        vectors = random.normal(size=(90, 60))[people] + random.normal(0, 0.3, (90, 60))
        ages, alone = random.normal(size=90)[people], np.arange(90)
        found = prediction.predicted(vectors, ages, people, alone)
        passed += prediction.r_interval(vectors, ages, found, people, alone)[0] > 0
    assert passed <= 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda c: ss.predict(c, "label"), "only a number"),
        (lambda c: ss.predict(c, "quality", where="who=p1"), "at least 10"),
        (lambda c: ss.predict(c, "quality", where="who=p1,p2,p3"), "5 different values of who"),
        (lambda c: ss.predict(c, "quality", where="who=nobody"), "at least 10"),
        (lambda c: ss.predict(c, "turn", where="turn=1"), "the same for all"),
        (lambda c: ss.similarity(c, to="turn=1", previous="turn"), "not both"),
        (lambda c: ss.similarity(c, to="turn=9"), "no sketch to compare with"),
        (lambda c: ss.similarity(c, where="turn=9"), "no sketch to measure"),
        (lambda c: ss.similarity(c, within="who", features=VECTORS), "no sketch has another"),
        (lambda c: ss.similarity_between(c, "turn", within="who", features=VECTORS), "no two"),
    ],
)
def test_what_has_no_answer_is_refused(study, call, message):
    with pytest.raises(ss.StudioError, match=message):
        call(study)


def test_similarity_to_references_leaves_out_the_own_participant(study):
    ss.similarity(study, to="turn=2", within="set", features=VECTORS)
    expected = [cosine(i, (TURNS == 2) & (SETS[i] == SETS) & (PEOPLE[i] != PEOPLE)) for i in ROWS]
    assert ss.table(study)["similarity"].tolist() == pytest.approx(expected, abs=1e-5)
    some = ss.similarity(study, to="turn=2", within="set", where="turn=0", features=VECTORS)
    assert some.values == pytest.approx(expected[::3], abs=1e-5)
    assert ss.table(study)["similarity"].count() == 16


def test_similarity_to_one_sketch(study):
    found = ss.similarity(study, to=ss.Among([1]), features=VECTORS)
    assert found.values == pytest.approx(UNIT[6:] @ UNIT[0], abs=1e-5)
    assert [(note.kind, note.sketches) for note in found.notes] == [("left_out", 6)]


@pytest.mark.parametrize("within", [["set"], ["set", "who"]])
def test_the_previous_sketch_is_the_participants_own(study, within):
    found = ss.similarity(study, previous="turn", within=within, features=VECTORS)
    later = ROWS[TURNS > 0]
    assert (found.ids - 1).tolist() == later.tolist()
    assert found.values == pytest.approx([cosine(i, [i - 1]) for i in later], abs=1e-5)
    assert "same set and who" in found.method


def test_a_chain_of_participants_is_followed_and_ties_are_averaged(study):
    found = ss.similarity(study, previous="who", within="turn", features=VECTORS)
    expected = [cosine(i, (PEOPLE[i] - 1 == PEOPLE) & (TURNS[i] == TURNS)) for i in ROWS[6:]]
    assert found.values == pytest.approx(expected, abs=1e-5)
    assert "caution" in [note.kind for note in found.notes]


def test_the_matrix_is_the_mean_over_pairs_of_participants(study):
    pairs = {}
    for i, j in combinations(ROWS, 2):
        if PEOPLE[i] != PEOPLE[j] and SETS[i] == SETS[j]:
            pairs.setdefault(tuple(sorted(map(str, TURNS[[i, j]]))), []).append(UNIT[i] @ UNIT[j])
    rows = list(ss.similarity_between(study, "turn", within="set", features=VECTORS).records())
    assert len(rows) == 6
    for row in rows:
        cosines = pairs[row["group"], row["other"]]
        assert row["similarity"] == pytest.approx(np.mean(cosines), abs=1e-5)
        assert row["pairs"] == len(cosines)


def test_groups_that_are_nearly_alike_get_nearly_one_colour(study):
    found = ss.similarity_between(study, "turn", features=VECTORS)
    found.means[:] = 0.12 + np.eye(3) / 100
    assert SimilarityMatrix(found)._levels.min() > 0.9 * SimilarityMatrix(found)._levels.max()


def test_the_commands_print_their_keys_and_draw(study, capsys, tmp_path, qapp):
    def lines(command, *options):
        assert run([command, str(study.path), *options, "--features", "layout", "--json"]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    [found] = lines("predict", "quality", "--figure", str(tmp_path / "dots.png"))
    assert {"r", "low", "high", "baseline_r", "learned"} <= found.keys()
    assert list(lines("similarity", "--to", "turn=0")[0]) == ["name", "similarity"]
    assert len(lines("similarity", "--previous", "turn", "--within", "set")) == 32
    assert len(lines("between", "--by", "set", "--figure", str(tmp_path / "cells.png"))) == 3
    assert len(list(tmp_path.glob("*.png"))) == 2


def test_a_comparison_says_how_its_measure_was_made(study):
    made = ss.similarity(study, to="turn=2", features=VECTORS)
    assert made.method in ss.compare(study, "similarity", by="turn").methods
    assert made.method in ss.effect(study, "similarity", by="turn").methods


def test_similar_takes_a_file(study, tmp_path):
    ss.export(study, tmp_path / "out", ss.Among([7]))
    [path] = (tmp_path / "out").rglob("*.svg")
    assert ss.similar(study, path, features="layout").ids[0] == 7
