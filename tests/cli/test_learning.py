import json

import pytest

from sketchstudio import cli


@pytest.fixture
def run(capsys, collection):
    """Returns the JSON lines, and what went to standard error."""

    def run(command, *arguments, status=0):
        assert cli.run([command, str(collection.path), *map(str, arguments), "--json"]) == status
        out, err = capsys.readouterr()
        return [json.loads(line) for line in out.splitlines()], err

    return run


def test_describe_stores_only_what_is_missing(run, home):
    (home / "cache").unlink()
    arguments = "describe", "--features", "layout"
    [some], _ = run(*arguments, "--where", "label=mug")
    [rest], _ = run(*arguments)
    assert some == {"features": "layout", "sketches": 12, "computed": 12}
    assert rest == {"features": "layout", "sketches": 48, "computed": 36}


def test_evaluate_under_each_protocol(run, collection, tmp_path):
    collection.edit.add_field("side", "text")
    collection.edit.set_value(range(1, 33), "side", "train")
    collection.edit.set_value(range(33, 49), "side", "test")
    quick = "--model", "knn", "--features", "layout"
    (grouped,), _ = run("evaluate", *quick, "--group", "side", "--where", "label=fish,mug")
    assert (grouped["folds"], grouped["sketches"], grouped["baseline_accuracy"]) == (2, 24, 0.5)
    run("train", *quick, "--where", "side=train", "--out", tmp_path / "m")
    (split, saved), said = run("evaluate", *quick, "--model", tmp_path / "m", "--split", "side")
    assert split["low"] < split["test_accuracy"] == saved["test_accuracy"] <= split["high"]
    assert "on the same 16: +0.0 points" in said
    (guesses,), _ = run("evaluate", "--predictions", "imported_label")
    assert (guesses["test_accuracy"], guesses["train_accuracy"]) == (1, None)
    assert "no field is called age" in run("evaluate", "--group", "age", status=1)[1]
    assert "no model is called svm" in run("evaluate", "--model", "svm", status=1)[1]


def test_similar_map_and_suggest(run, collection):
    found, said = run("similar", "mug/round-1", "--top", 3, "--features", "hog-bof")
    assert [each["name"][:9] for each in found if each["similarity"] < 1] == ["mug/round"] * 3
    assert said == "Ranked by cosine among 47 sketches, by hog-bof features.\n"
    placed, _ = run("map", "--features", "layout", "--where", "label=mug")
    assert len({(each["x"], each["y"]) for each in placed}) == 12
    collection.edit.label([1], None)
    (suggestion,), _ = run("suggest")
    assert [suggestion["name"], suggestion["label"]] == [collection.entry(1).name, "bicycle"]
    assert collection.entry(1).label is None
