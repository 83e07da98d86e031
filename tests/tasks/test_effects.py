import json
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.formula.api as smf

import sketchstudio as ss
from sketchstudio.cli import run
from sketchstudio.tasks.comparing import (
    Design,
    SavedComparison,
    calls_of,
    compare_groups,
    effect_in,
    saved_comparisons,
    script_of,
)


@pytest.fixture
def study(tmp_path, entries):
    """Twelve children, whose score rises by 2 a year and falls by 1 with each of four turns."""
    random = np.random.default_rng(0)
    level = random.normal(size=12)

    def fields(child, turn):
        age = 4 + child // 2
        score = 2 * age - turn + level[child] + random.normal() / 2
        own = {"child": f"c{child}", "age": age, "arm": "ab"[child % 2], "site": "xy"[child == 0]}
        sometimes = {"hand": [None, "l", "r"][(child + turn) % 3], "ok": bool(score > 12)}
        return own | sometimes | {"turn": f"{turn:02}", "score": score}

    with ss.Collection(tmp_path / "study.sketches", create=True) as made:
        rows = (fields(*place) for place in np.ndindex(12, 4))
        made.add(replace(entry, fields=row) for entry, row in zip(entries, rows, strict=False))
        yield made


def test_a_number_gives_a_slope_that_counts_participants(study):
    found = ss.effect(study, "score", by="AGE", adjust=["turn"])
    [slope] = found.terms
    assert (slope.term, slope.df < 11) == ("age", True)
    assert slope.low < 2 < slope.high
    assert str(found).startswith("score rises with age, adjusted for turn: +")
    assert "48 sketches from 12 participants (child)" in found.methods
    naive = ss.effect(study, "score", by="age", adjust="turn", unit="")
    assert naive.terms[0].se < slope.se
    assert "though child tells who drew it" in naive.notes[0]
    r = ss.table(study)[["score", "age"]].corr().iloc[0, 1]
    assert ss.effect(study, "score", by="age").r == pytest.approx(r)


def test_a_baseline_gives_corrected_differences(study):
    assert ss.effect(study, "score", by="turn").terms[0].estimate == pytest.approx(-1, abs=0.1)
    found = ss.effect(study, "score", by="turn", baseline=1)
    frame = found.to_frame()
    assert frame.term.tolist() == ["00", "02", "03"]
    assert frame.estimate.tolist() == pytest.approx([1, -1, -2], abs=0.4)
    assert frame.p.min() == pytest.approx(3 * frame.p_uncorrected.min())
    assert "differs from turn 01 in 3 of 3 groups: most for 03" in str(found)
    assert "percentage points" in str(ss.effect(study, "ok", by="age"))


@pytest.mark.parametrize(
    ("options", "start"),
    [
        ({"by": "arm"}, "No clear sign that score differs between arm b and a"),
        ({"by": "arm", "where": "age<6"}, "Too few participants to tell if score differs"),
        ({"by": "site"}, "Too few participants to tell"),
        ({"by": "turn", "where": "child=c3"}, "Too few participants to tell"),
    ],
)
def test_the_sentence_claims_no_more_than_is_known(study, options, start):
    assert str(ss.effect(study, "score", **options)).startswith(start)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measure": "arm"}, "needs a number"),
        ({"adjust": ["child"]}, "age cannot be told apart from child"),
        (
            {"measure": "age", "by": "score", "adjust": ["child"]},
            "age cannot be told apart from child",
        ),
        ({"adjust": ["score"]}, "score is the measure"),
        ({"adjust": ["trun"]}, "did you mean turn"),
        ({"by": "arm", "baseline": "c"}, "no group c here; it has a, b"),
        ({"where": "age=4"}, "all have the same age"),
        ({"width": 0}, "above 0"),
    ],
)
def test_what_has_no_answer_says_why(study, options, message):
    with pytest.raises(ss.StudioError, match=message):
        ss.effect(study, **{"measure": "score", "by": "age", **options})


def test_the_methods_say_who_rated_the_compared_sketches(study, tmp_path):
    names = ss.table(study).name
    rows = [f"{name},{who},{n % 3 + 1}" for n, name in enumerate(names) for who in ("Ann", "Bo")]
    (table := tmp_path / "ratings.csv").write_text("\n".join(["name,who,neat", *rows]))
    ss.annotate(study, table, rater="who")
    methods = ss.effect(study, "neat", by="age", where="arm=a").methods
    assert methods.startswith("The field neat is a sketch's mean answer to “neat” (a number from 1")
    assert "48 answers from 2 raters" in methods
    assert "number of answers" in ss.compare(study, "neat.raters", by="age").methods


def test_the_methods_define_the_features_and_count_blanks_once(study):
    ids = study.ids()
    study.edit.label(ids[:1], "lone")
    study.edit.label(ids[4:6], "rare")
    found = ss.effect(study, "recognisability", by="age")
    assert "The fast features are" in found.methods
    assert [note.sketches for note in found.notes if note.kind == "left_out"] == [3]
    assert "Recognisability is blank for 3 sketches of categories without" in found.methods
    assert ss.effect(study, "recognisability", by="age").methods == found.methods  # once stored
    assert "3 sketches" not in ss.effect(study, "recognisability", by="age", where="age>4").methods


def test_the_copied_calls_give_the_same_numbers(study):
    question = Design("score", "age", colour="hand", width=2, adjust=("turn",), baseline="4 to 5")
    found = compare_groups(study, question, "arm=a")
    effect = effect_in(found)
    again = (eval(each.as_python(), {"ss": ss, "c": study}) for each in calls_of(found, effect))
    assert [list(each.records()) for each in again] == [[*found.records()], [*effect.records()]]


@pytest.mark.parametrize(
    ("question", "where"),
    [
        (Design("similarity", "arm"), None),
        (Design("score", "arm"), "similarity>0"),
        (Design("knn.correct", "arm"), None),
        (Design("recognisability", "arm", "turn"), None),
    ],
)
def test_the_copied_program_first_makes_the_results_that_it_reads(study, tmp_path, question, where):
    study.edit.annotate("Kind", {"kind": ss.table(study)["label"].map(len)})
    study.save_copy(scratch := tmp_path / "scratch.sketches")
    assert ss.predict(study, "kind", features="layout").learned
    ss.similarity(study, to="kind.predicted>4", features="layout")
    ss.evaluate(study, ["ridge", "knn"], folds=2, settings={"k": 1})
    found = compare_groups(study, question, where)
    with ss.Collection(scratch) as other:
        ss.participant(other, "arm")  # the steps name the one that they were made with
    exec(script_of(scratch, found.sample.steps, calls_of(found, None)), names := {})
    names["c"].close()
    assert list(names["means"].records()) == list(found.records())


def test_a_saved_comparison_follows_renamed_fields(study):
    saved = SavedComparison(Design("score", "age", adjust=("arm",)), (ss.Where("arm", "=", "a"),))
    saved.save(study, "Main")
    study.edit.rename_field("arm", "group")
    with ss.Collection(study.path) as again:
        question, scope, _ = saved_comparisons(again)["Main"]
    assert (question.adjust, scope) == (("group",), (ss.Where("group", "=", "a"),))


def test_the_command_prints_terms_and_draws_the_line(study, tmp_path, capsys, qapp):
    asked = ["effect", str(study.path), "--measure", "score", "--json", "--by"]
    assert run([*asked, "age", "--adjust", "arm", "--figure", str(tmp_path / "age.svg")]) == 0
    assert run([*asked, "site"]) == 0
    slope, lone = map(json.loads, capsys.readouterr().out.splitlines())
    assert slope["low"] < slope["estimate"] < slope["high"]
    assert (lone["term"], lone["low"], lone["p"]) == ("y", None, None)
    assert f"partial r = {slope['r']:.2f}" in (tmp_path / "age.svg").read_text()


def test_uneven_numbers_stand_at_their_values(study, qapp):
    from sketchstudio.figures.group_axis import GroupAxis

    axis = GroupAxis(compare_groups(study, Design("score", "age"), "age=4,5,9"))
    assert (axis.places.tolist(), axis.is_aligned) == ([4, 5, 9], False)


def test_effects_in_real_studies_agree_with_statsmodels(real_data, tmp_path):
    def check(made, formula, participant, **options):
        found = ss.effect(made, formula.split()[0], **options).to_frame()
        frame = ss.table(made, options.get("where"))
        groups = {"groups": frame[participant].factorize()[0]}
        theirs = smf.ols(formula, frame).fit(cov_type="cluster", cov_kwds=groups)
        own = theirs.params.index.str.contains(options["by"])
        assert found.estimate.tolist() == pytest.approx(theirs.params[own].tolist())
        # Theirs are the plain clustered errors, which leverage makes a little smaller or larger.
        assert found.se.tolist() == pytest.approx(theirs.bse[own].tolist(), rel=0.03)
        print(formula, (found.se / theirs.bse[own].to_numpy()).round(4).tolist())
        return found

    with ss.Collection(tmp_path / "children.sketches", create=True) as children:
        ss.import_sources(children, [real_data / "studies/children/drawings.csv"])
        check(children, "strokes ~ age", "session_id", by="age")
        check(children, "draw_duration ~ age + label", "session_id", by="age", adjust=["label"])
    with ss.Collection(tmp_path / "chairs.sketches", create=True) as chairs:
        source = real_data / "studies/chairs/svg.zip"
        ss.import_sources(chairs, [source], pattern="{game}_{label}_{repetition}")
        options = {"by": "repetition", "baseline": 0, "adjust": ["label"]}
        check(chairs, "strokes ~ repetition + label", "game", **options)
        options = {"by": "repetition", "baseline": 1, "where": "repetition=01,06"}
        paired = check(chairs, "strokes ~ repetition", "game", **options)
        assert paired.loc[0, "estimate":"high"].tolist() == pytest.approx(
            [-1.14, -1.68, -0.6], abs=0.005
        )
