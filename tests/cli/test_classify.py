import json

import numpy as np
import pytest

from sketchstudio import cli


@pytest.fixture
def classify(capsys):
    def classify(*arguments):
        status = cli.run(["classify", *map(str, arguments), "--json"])
        out, err = capsys.readouterr()
        return err if status else [json.loads(line) for line in out.splitlines()]

    return classify


@pytest.fixture
def scribble(tmp_path):
    stroke = np.random.default_rng(0).normal(size=(2, 80)).cumsum(axis=1)
    (tmp_path / "scribble.ndjson").write_text(json.dumps({"drawing": [stroke.tolist()]}))
    return tmp_path / "scribble.ndjson"


def test_a_collection_is_classified_within_its_scope(classify, collection):
    found = classify(collection.path, "--where", "label=fish", "--among", "Fish, mug,house")
    assert [each["name"] for each in found] == collection.values(
        "name", collection.ids("label=fish")
    )
    for each in found:
        assert (each["predictions"][0]["label"], each["sure"]) == ("Fish", True)
        assert len(each["predictions"]) == 3


def test_files_and_collections_come_in_the_order_given(classify, collection, scribble):
    first, *middle, last = classify(scribble, collection.path, scribble, "--model", "fast")
    assert first["name"] == last["name"] != middle[0]["name"]
    assert (first["sure"], first["unknown"] > 0.5) == (False, True)
    assert [each["name"] for each in middle] == collection.values("name", collection.ids())


def test_mistakes_are_named(classify, scribble, tmp_path):
    assert "does not know “unicorn”" in classify(scribble, "--among", "cat,unicorn")
    assert "at least two" in classify(scribble, "--among", "")
    assert "only a collection" in classify(scribble, "--where", "label=cat")
    assert "absent.sketches" in classify(tmp_path / "absent.sketches")
