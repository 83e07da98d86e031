import json
from itertools import permutations

import numpy as np
import pytest

from sketchstudio import (
    Collection,
    Question,
    StudioError,
    agreement,
    annotate,
    evaluate_predictions,
    export,
    export_ratings,
    import_sources,
    merge,
    ratings,
)
from sketchstudio.analysis.agreement import disagreement
from sketchstudio.cli import run
from sketchstudio.starter import starter_study
from sketchstudio.tasks.team import workload

# Krippendorff (2011), “Computing Krippendorff's Alpha-Reliability”: 4 observers, 12 units.
WORKED = {"A": "123321412...", "B": "1233224125.3", "C": ".3332342251.", "D": "12332441251."}


def table(collection, tmp_path, header, rows):
    """Each row starts with a sketch's id, which is written as its name."""
    names = collection.values("name", [row[0] for row in rows])
    lines = [",".join(map(str, [name, *row[1:]])) for name, row in zip(names, rows, strict=True)]
    (tmp_path / "rated.csv").write_text("\n".join([header, *lines]))
    return tmp_path / "rated.csv"


@pytest.fixture
def worked(collection, tmp_path):
    rows = [(n, who, a) for who, answers in WORKED.items() for n, a in enumerate(answers, 1)]
    annotate(collection, table(collection, tmp_path, "name,who,score", rows), rater="who")
    return collection


@pytest.mark.parametrize(
    ("level", "alpha"), [("nominal", 0.743), ("ordinal", 0.815), ("interval", 0.849), (None, 0.849)]
)
def test_alpha_matches_the_published_example(worked, level, alpha):
    found = agreement(worked, "score", level=level)
    assert (round(found.alpha, 3), found.raters, found.sketches) == (alpha, 4, 11)
    assert [each.id for each in found.disputed][:1] == [6]
    assert found.disputed[0].tally == "1, 2, 3, 4"
    assert {each.id for each in found.disputed} == {2, 6, 8}


def test_each_answers_disagreement_is_its_mean_distance_over_chance():
    dice = np.random.default_rng(0)
    units, answers = np.repeat([3, 5, 9], [2, 5, 3]), dice.normal(size=10)
    chance = np.mean([(a - b) ** 2 for a, b in permutations(answers, 2)])
    others = (units[:, None] == units) & ~np.eye(10, dtype=bool)
    plainly = [np.mean((a - answers[row]) ** 2) for a, row in zip(answers, others, strict=True)]
    assert disagreement(units, answers, "interval").relative == pytest.approx(plainly / chance)


def test_agreement_that_cannot_be_measured_says_why(collection):
    collection.edit.add_question("ok", Question("choice", choices=("yes", "no")))
    collection.edit.rate("ok", "Ann", {1: "yes"})
    for field, level, cause in [
        ("label", None, "those are: ok"),
        ("ok", None, "two raters"),
        ("ok", "ordinal", "can be nominal"),
    ]:
        with pytest.raises(StudioError, match=cause):
            agreement(collection, field, level=level)
    collection.edit.rate("ok", "Bo", {1: "yes"})
    assert agreement(collection, "ok").alpha is None


def test_the_mean_and_the_majority_are_fields_and_follow_undo(collection):
    edit, labels = collection.edit, collection.values("label", [1, 2])
    edit.add_question("neat", Question("scale", low=1, high=7))
    edit.add_question("seen", Question("guess"))
    for rater, neat, seen in [("Cy", 7, "ant"), ("Bo", 2, "ant"), ("Ann", 3, labels[0])]:
        edit.rate("neat", rater, {1: neat})
        edit.rate("seen", rater, {1: seen, 2: None if rater == "Bo" else seen})
    assert collection.values("neat", [1, 2]) == [4, None]
    assert collection.values("seen", [1, 2]) == ["ant", labels[0]]  # Ann's, in a tie
    assert collection.columns(["seen.raters", "seen.share_correct"], [1]) == {
        "seen.raters": [3],
        "seen.share_correct": [pytest.approx(1 / 3)],
    }
    assert collection.ids("neat>=4").tolist() == [1]
    collection.history.undo()
    collection.history.undo()
    assert collection.values("neat", [1]) == [4.5]
    edit.rename_field("neat", "tidy")
    edit.delete_field("seen")
    assert list(collection.fields().questions) == ["tidy"]
    with pytest.raises(StudioError, match="from 1 to 7"):
        edit.rate("tidy", "Ann", {1: 8})
    with pytest.raises(StudioError, match="“7” is no answer"):
        edit.change_question("tidy", Question("scale"))


def test_each_rater_has_an_order_of_their_own_that_lasts(collection):
    collection.edit.add_question("neat", Question("scale"))
    first, second = (workload(collection, "neat", who).waiting.tolist() for who in ("Ann", "Bo"))
    assert sorted(first) == sorted(second) != first != second
    collection.edit.rate("neat", "Ann", {first[0]: 3})
    collection.edit.exclude([first[1]])
    assert workload(collection, "neat", "Ann").waiting.tolist() == first[2:]


def test_columns_that_are_no_ratings_are_passed_over(collection, tmp_path):
    labels = collection.values("label", range(1, 21))
    cells = [(n, who) for n in range(1, 21) for who in range(3)]
    rows = [
        (
            n,
            line,
            f"r{who}",
            30 + who,
            "wrong",
            f"s{n // 5}",
            n * who % 5,
            labels[n - 1] if who else "ant",
        )
        for line, (n, who) in enumerate(cells)
    ]
    path = table(collection, tmp_path, "name,line,who,who_age,category,session,neat,label", rows)
    report = annotate(collection, path, rater="WHO")
    kinds = {name: each.question.kind for name, each in collection.fields().questions.items()}
    assert kinds == {"neat": "scale", "label_2": "guess"}
    assert sum(note.startswith("Passed over") for note in report.notes) == 3
    assert collection.values("label", range(1, 21)) == labels
    assert agreement(collection, "label").field == "label_2"
    assert evaluate_predictions(collection, "label_2").evaluation.test_accuracy == 2 / 3
    assert (report.changed, annotate(collection, path, rater="who").changed) == (20, 0)
    collection.history.undo()
    assert not collection.fields().questions


def test_raters_who_always_agree_still_give_ratings(collection, tmp_path):
    rows = [(n, who, n % 3) for n in range(1, 41) for who in "ab"]
    annotate(collection, table(collection, tmp_path, "name,who,neat", rows), rater="who")
    assert agreement(collection, "neat").alpha == 1


def test_rows_that_cannot_be_ratings_are_named_and_the_rest_are_taken(collection, tmp_path):
    collection.edit.add_question("neat", Question("scale", "How neat?"))
    rows = [(1, "a", 2), (1, "a", 2), (1, "a", 3), (1, "", 4), (2, "a", 9), (2, "b", "NA")]
    path = table(collection, tmp_path, "name,who,neat", rows)
    problems = [line.split(": ", 1)[1] for line in annotate(collection, path, rater="who").problems]
    assert problems == [
        "line 5: the who is empty",
        "line 4: a has already given it the neat “2”",
        "line 6: neat takes a number from 1 to 5, not “9”",
    ]
    assert collection.ratings.to("neat") == [(1, "a", 2)]
    with pytest.raises(StudioError, match="which column names the rater"):
        annotate(collection, path)


@pytest.mark.parametrize("target", ["out.ndjson", "folder", "out.zip"])
def test_ratings_and_their_questions_survive_an_export(collection, tmp_path, target):
    question = Question("choice", "Done?", ("1", "naïve, “maybe”", "no"))
    collection.edit.add_question("done", question)
    collection.edit.add_question("neat", Question("scale", low=0, high=100))
    collection.edit.rate("done", "Zoë", {1: "1", 2: "naïve, “maybe”"})
    collection.edit.rate("neat", "007", {1: 12.5})
    export(collection, tmp_path / target, "drawn_as=diamond,city")
    with Collection(tmp_path / "back.sketches", create=True) as back:
        assert not import_sources(back, tmp_path / target).problems
        assert back.fields()["done"].question == question
        assert {each.name for each in back.fields().users} == {"synthetic", "drawn_as"}
        rows = [
            sorted(ratings(each).to_csv(index=False).splitlines()) for each in (back, collection)
        ]
        assert rows[0] == rows[1]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_the_table_of_ratings_can_be_applied_elsewhere(worked, entries, tmp_path, suffix):
    assert export_ratings(worked, tmp_path / f"out{suffix}") == 12
    with Collection(tmp_path / "other.sketches", create=True) as other:
        other.add(entries)
        annotate(other, tmp_path / f"out{suffix}", rater="rater")
        assert ratings(other).equals(ratings(worked))


def test_the_commands(worked, tmp_path, capsys):
    file, out = str(worked.path), str(tmp_path / "out.csv")
    assert run(["export", file, out, "--ratings"]) == 0
    assert run(["annotate", file, out, "--rater", "rater"]) == 0
    assert run(["agreement", file, "score"]) == 0
    assert "alpha 0.849 (interval), from 4 raters" in capsys.readouterr().out
    assert run(["agreement", file, "score", "--level", "ordinal", "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert (round(record["alpha"], 3), record["raters"], record["sketches"]) == (0.815, 4, 11)


def test_the_starters_ratings_say_that_they_are_synthetic(tmp_path):
    with Collection(tmp_path / "starter.sketches", create=True) as starter:
        starter.add(starter_study())
        assert all("synthetic" in name for name in starter.ratings.raters())
        for name in ("synthetic_neatness", "synthetic_guess"):
            assert agreement(starter, name).by_rater[0].name == "synthetic-rater-3"


def test_the_adults_guesses_join_the_childrens_drawings(real_data, tmp_path):
    study = real_data / "studies" / "children"
    with Collection(tmp_path / "children.sketches", create=True) as children:
        import_sources(children, study / "drawings.csv")
        for key in ("imNameShort=filename", None):
            report = annotate(children, study / "guesses.csv", key=key, rater="workerid")
            assert (report.matched, report.changed, report.problems) == (286, 286, [])
            assert list(children.fields().questions) == ["rating", "correct"]
            found = agreement(children, "rating")
            assert (found.raters, found.sketches) == (14, 286)
            assert found.alpha == pytest.approx(
                0.5764252329, abs=1e-9
            )  # the krippendorff package's
            children.history.undo()


def test_a_slip_a_number_off_the_scale_and_a_second_answer_are_listed(collection, tmp_path):
    def problems(*rows):
        path = table(collection, tmp_path, "name,who,neat", rows)
        return [line.split(": ", 2)[2] for line in annotate(collection, path, rater="who").problems]

    assert problems((1, "a", 1), (1, "b", 5), (2, "a", '"3,5"')) == [
        "neat takes a number from 1 to 5, not “3,5”"
    ]
    assert problems((1, "a", 2), (1, "b", 5), (2, "a", 7), (2, "b", 3)) == [
        "a has already given it the neat “1”",
        "neat takes a number from 1 to 5, not “7”",
    ]
    assert collection.ratings.to("neat") == [(1, "a", 1), (1, "b", 5), (2, "b", 3)]


def test_a_rater_is_one_person_in_any_case(collection, tmp_path):
    collection.edit.add_question("neat", Question("scale"))
    collection.save_copy(tmp_path / "theirs.sketches")
    path = table(
        collection, tmp_path, "name,who,neat", [(1, "bob", 1), (2, "Bob", 2), (1, "Bob", 3)]
    )
    assert len(annotate(collection, path, rater="who").problems) == 1
    collection.edit.rate("neat", "BOB", {3: 3})
    with Collection(tmp_path / "theirs.sketches") as theirs:
        theirs.edit.rate("neat", "Bob", {4: 4})
    merge(collection, tmp_path / "theirs.sketches")
    assert collection.ratings.to("neat", rater="boB") == [(n, "bob", n) for n in (1, 2, 3, 4)]
