"""A collection knows who drew each sketch, and scores allow for it."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import sketchstudio as ss
from sketchstudio.cli import run
from sketchstudio.models import base
from tests.drawing_study import write_study

N = 48
TWELVE, EACH = [f"p{i // 4}" for i in range(N)], [f"R_{i}" for i in range(N)]
VISIT = [1 + i % 2 for i in range(N)]


def fill(collection, **columns):
    ids = collection.ids().tolist()
    values = {name: dict(zip(ids, cells, strict=False)) for name, cells in columns.items()}
    collection.edit.annotate("Fill", values)


@pytest.mark.parametrize(
    "heading",
    ["subID", "subject_nr", "ppt", "ResponseId", "record_id", "PROLIFIC_PID", "Participant ID"],
)
def test_a_person_is_proposed_and_never_which_of_two_sessions(collection, heading):
    fill(collection, session=VISIT)
    assert collection.participant is None
    fill(collection, **{heading: TWELVE})
    assert collection.participant == heading


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"session_id": [f"s{i // 2}" for i in range(N)], "child": TWELVE}, "child"),
        ({"record_id": EACH, "session_id": TWELVE}, "session_id"),
        ({"ID": TWELVE}, "ID"),
        ({"ID": EACH}, None),
        ({"participant": EACH, "session": [i % 10 for i in range(N)]}, "participant"),
        ({"workerId": ["none"] * N, "gameID": TWELVE}, "gameID"),
        ({"participant": TWELVE[:12], "gameID": TWELVE}, "gameID"),
        ({"player": VISIT, "gameID": TWELVE}, "gameID"),
        ({"patient": [i % 2 for i in range(N)], "child": ["yes", "no"] * 24}, None),
        ({"session": ["baseline", "follow-up"] * 24, "age": VISIT}, None),
    ],
)
def test_the_proposal_is_checked_against_the_values(collection, columns, expected):
    fill(collection, **columns)
    assert collection.participant == expected


def test_a_subject_that_is_what_was_drawn_is_no_participant(collection):
    fill(collection, subject=[f"a {x}" for x in collection.values("label", collection.ids())])
    assert collection.participant is None


def test_an_import_and_a_table_say_what_they_propose(tmp_path):
    with ss.Collection(tmp_path / "s.sketches", create=True) as study:
        report = ss.import_sources(study, write_study(tmp_path / "study.csv"))
        assert "Took session_id to tell who drew" in " ".join(report.notes)
        table = ss.table(study, fields="name").assign(child=TWELVE)
        assert "Took child to tell who drew" in " ".join(ss.annotate(study, table).notes)
        assert "participant" not in " ".join(ss.annotate(study, table).notes)


def test_a_choice_outlasts_proposals_and_renames_and_can_be_undone(collection):
    fill(collection, who=TWELVE, child=TWELVE)
    collection.edit.rename_field("child", "code")
    assert collection.participant == "code"
    assert ss.participant(collection, "WHO").people == 12
    collection.edit.rename_field("who", "hand")
    assert collection.participant == "hand"
    assert ss.participant(collection, none=True).participant is None
    for expected in ("hand", "who", "code", "child"):
        collection.history.undo()
        assert collection.participant == expected
    with pytest.raises(ss.StudioError, match="not one of your own"):
        ss.participant(collection, "strokes")


def test_a_choice_goes_through_a_shared_copy_and_a_merge(collection, tmp_path):
    fill(collection, who=TWELVE)
    ss.participant(collection, "who")
    ss.share(collection, tmp_path / "copy.sketches")
    with ss.Collection(tmp_path / "copy.sketches") as copy:
        assert copy.participant == "who"
        fill(copy, family=VISIT)
        ss.participant(copy, "family")
    fill(collection, other=VISIT)  # so that the new field has another id here
    ss.merge(collection, tmp_path / "copy.sketches")
    assert collection.participant == "family"


def test_the_command_sets_it_and_info_tells_it(collection, capsys):
    fill(collection, who=TWELVE)
    for arguments, expected in ((["who"], "who"), ([], "who"), (["--none"], None)):
        assert run(["participant", str(collection.path), *arguments, "--json"]) == 0
        assert run(["info", str(collection.path), "--json"]) == 0
        lines = capsys.readouterr().out.splitlines()
        assert [json.loads(line)["participant"] for line in lines] == [expected] * 2


@pytest.fixture
def habits(tmp_path):
    """Each of 12 people has a scribble of their own for each label, and draws it 4 times."""
    rng = np.random.default_rng(0)
    entries = [
        ss.Entry(
            f"{person} {label} {i}",
            ss.Sketch.from_strokes(list(habit + rng.normal(0, 12, habit.shape))),
            label,
            fields={"ppt": f"p{person}", "side": "test" if person < 3 and i else "train", "i": i},
        )
        for person in range(12)
        for label, habit in zip("abc", rng.uniform(0, 255, (3, 2, 4, 2)), strict=True)
        for i in range(4)
    ]
    with ss.Collection(tmp_path / "habits.sketches", create=True) as made:
        made.add(entries)
        yield made


def accuracy(collection, **options):
    return ss.evaluate(collection, "ridge", "layout", folds=4, **options)[
        0
    ].evaluation.test_accuracy


def test_a_model_gets_no_credit_for_knowing_peoples_habits(habits):
    assert accuracy(habits) < 0.5 < 0.6 < accuracy(habits, group="")
    assert accuracy(habits, split="side") < accuracy(habits, split="side", group="")
    cautions = ["Not grouped by ppt" in run.details for run in ss.saved_runs(habits)]
    assert cautions == [False, True, False, True]
    assert accuracy(habits, where="ppt=p1") > 0.7  # there is nobody else to test on


def test_the_audit_and_training_hold_out_whole_participants(habits, monkeypatch):
    ss.audit(habits, "layout")
    table = ss.table(habits)
    assert (table["audit.prediction"] == table.label).mean() < 0.5
    sides, hold_out = [], base.hold_out
    monkeypatch.setattr(
        base, "hold_out", lambda *a, **k: sides.append(hold_out(*a, **k)) or sides[0]
    )
    ss.train(habits, "ridge", "layout")
    inner, held = (set(table.ppt.iloc[rows]) for rows in sides[0])
    assert held
    assert not held & inner


def test_a_trained_model_is_scored_on_people_that_it_has_not_met(habits, tmp_path):
    ss.train(habits, "ridge", "layout", where=["ppt=p0,p1,p2", "i=0"], out=tmp_path / "m")
    assert len(ss.evaluate_model(habits, tmp_path / "m", where="i>0").ids) == 9 * 9
    assert len(ss.evaluate_model(habits, tmp_path / "m", where="i>0", group="").ids) == 12 * 9


def test_recognisability_for_another_unit_leaves_the_participants_alone(habits):
    def mean(**unit):
        return ss.compare(habits, "recognisability", features="layout", **unit)["mean"][0]

    honest, stored = mean(unit="ppt"), ss.table(habits).recognisability
    assert honest < 0.4 < mean(unit="")
    pd.testing.assert_series_equal(ss.table(habits).recognisability, stored)
    assert "recognisability.ungrouped" in habits.fields()


def test_recognisability_is_blank_in_a_small_category_and_says_what_chance_is(habits, entries):
    habits.add(replace(e, label="rare", fields={"ppt": e.name}) for e in entries[:3])
    found = ss.compare(habits, "recognisability", unit="ppt", features="layout")
    assert "Chance is 0.33" in found.methods
    assert set(ss.table(habits).dropna(subset="recognisability").label) == {"a", "b", "c"}


@pytest.mark.parametrize("where", [None, "label=a,b"])
def test_accepted_relabels_are_tested_against_the_label_they_had(habits, where):
    habits.edit.label([1], "b")
    before = ss.evaluate(habits, "ridge", "layout", folds=4, where=where)[0]
    habits.edit.accept({1: "c", 2: "c", 9: "a", 5: "a"})
    habits.edit.accept({5: "c"})
    after = ss.evaluate(habits, "ridge", "layout", folds=4, where=where)[0]
    assert np.array_equal(after.ids, before.ids)
    assert np.array_equal(after.evaluation.truth, before.evaluation.truth)
    assert after.evaluation.test_accuracy == before.evaluation.test_accuracy
    habits.edit.rename_categories({"b": "bee"})
    assert habits.labels_before_models() == {1: "bee", 2: "a", 9: "c", 5: "bee"}


def test_every_guess_of_a_question_is_scored(collection):
    table = ss.table(collection, fields=["name", "label"])
    answers = {"ann": table.label, "bo": table.label, "cy": "mug"}
    rows = [table[["name"]].assign(rater=who, guess=said) for who, said in answers.items()]
    ss.annotate(collection, pd.concat(rows, ignore_index=True), rater="rater")
    people = ss.evaluate_predictions(collection, "guess")
    [record] = people.records()
    assert (record["test_accuracy"], record["sketches"], record["guesses"]) == (0.75, N, 3 * N)
    assert len(people.mistakes) == 36
    assert all("→ mug" in caption for caption in people.mistake_captions(people.mistakes))
    fill(collection, truth=table.label)
    test = ss.compare_runs(ss.evaluate_predictions(collection, "truth"), people)
    assert test.difference == pytest.approx(0.25)
