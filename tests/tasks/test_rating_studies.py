"""What a real study needs of rating: a sample, an assistant's copy, and reliability."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

import sketchstudio as ss
from sketchstudio.cli import run
from sketchstudio.tasks.team import assignment_in, prompt_for, workload

# Shrout and Fleiss (1979), table 2: six targets, four judges.
JUDGED = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]


def agreement_on(collection, answers, *, shared_raters=True):
    ss.ask(collection, "q", scale=(0, 10))
    for column, given in enumerate(np.transpose(answers).tolist()):
        rated = {i: answer for i, answer in enumerate(given, 1) if answer == answer}
        if not shared_raters:
            collection.edit.rate("q", f"other{column}", {1: rated.pop(1)})
        collection.edit.rate("q", f"r{column}", rated)
    return ss.agreement(collection, "q")


@pytest.mark.parametrize(
    ("shared", "expected"), [(True, (0.29, 0.62, 2)), (False, (0.17, 0.44, 1))]
)
def test_the_iccs_are_those_of_shrout_and_fleiss(collection, shared, expected):
    found = agreement_on(collection, JUDGED, shared_raters=shared)
    assert (round(found.icc, 2), round(found.icc_mean, 2), found.icc_form) == expected
    assert ("one-way" in found.intraclass) != shared
    assert found.low < found.alpha < found.high
    assert found.disputed[0].who_said_what.startswith("2: ")


@pytest.mark.filterwarnings("ignore:::pingouin")
@pytest.mark.parametrize("shared", [True, False])
def test_the_iccs_are_pingouins(collection, shared):
    pingouin, random = pytest.importorskip("pingouin"), np.random.default_rng(0)
    answers = random.integers(0, 6, (40, 1)) + random.integers(0, 4, (40, 3)) + [0, 1, 2]
    long = pd.DataFrame(answers).melt(ignore_index=False).reset_index()
    theirs = pingouin.intraclass_corr(long, "index", "variable", "value")["ICC"]
    found = agreement_on(collection, answers, shared_raters=shared)
    assert [found.icc, found.icc_mean] == pytest.approx(theirs[[1, 4] if shared else [0, 3]].values)


def test_answers_that_never_differ_have_no_interval_and_no_icc(collection):
    [record] = agreement_on(collection, [[3, 3]] * 5).records()
    assert [record[key] for key in ("alpha", "low", "high", "icc", "icc_mean")] == [None] * 5


def test_a_sample_is_balanced_and_is_all_that_raters_get(collection):
    collection.edit.label(collection.ids()[:30], "house")
    sizes = collection.counts("label")
    asked = ss.ask(collection, "neat", scale=(1, 5), sample=3 * len(sizes), balance="label")
    waiting = workload(collection, "neat", "Ann").waiting
    assert Counter(collection.values("label", waiting)) == dict.fromkeys(sizes, 3)
    assert set(waiting) == set(collection.ids(f"tags={asked.tag}"))
    collection.history.undo()
    assert collection.count(f"tags={asked.tag}") == 0


def test_a_prompt_calls_an_unlabelled_sketch_a_drawing(collection):
    ss.ask(collection, "good", scale=(1, 5), prompt="How good a {label} is this?")
    collection.edit.label([1], None)
    question = collection.fields()["good"].question
    assert prompt_for(collection, "good", question, 1) == "How good a drawing is this?"


def test_an_assistants_copy_knows_its_work_and_merges_back(collection, tmp_path):
    ours, theirs = str(collection.path), tmp_path / "Ann.sketches"
    question = ["--prompt", "How good a {label} is this?", "--scale", "1", "5", "--words", "1=poor"]
    assert run(["ask", ours, "good", *question, "--sample", "10"]) == 0
    assert run(["share", ours, str(theirs), "--question", "good", "--rater", "Ann"]) == 0
    with ss.Collection(theirs) as copy:
        field, rater = assignment_in(copy)
        first, *_ = waiting = workload(copy, field.name, rater).waiting
        assert (len(copy), len(waiting), field.question.words) == (10, 10, ((1, "poor"),))
        [label] = copy.values("label", [first])
        assert prompt_for(copy, "good", field.question, first) == f"How good a {label} is this?"
        copy.edit.rate("good", rater, dict.fromkeys(waiting, 4))
    assert not ss.merge(collection, theirs).conflicts
    assert (len(collection), collection.count("good=4")) == (48, 10)
    assert assignment_in(collection) is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prompt": "A {lable}?"}, "did you mean label"),
        ({"scale": (1, 5), "words": ["7=superb"]}, "not on the scale"),
        ({"scale": (1, 5), "words": ["superb"]}, "not a point and its words"),
        ({"balance": "label"}, "only a sample"),
    ],
)
def test_a_question_that_cannot_be_put_is_refused(collection, options, message):
    with pytest.raises(ss.StudioError, match=message):
        ss.ask(collection, "q", **options)
