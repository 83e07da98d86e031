from datetime import datetime

import pytest

from sketchstudio import Among, Search, StudioError, Where, table
from sketchstudio.collection import Columns


@pytest.fixture
def study(collection):
    collection.edit.annotate(
        "",
        {
            "age": {1: "10", 2: "9", 3: 6.5, 4: "NA"},
            "who": {1: "b", 2: "A", 3: "a, b", 4: "Été"},
            "left": {1: "yes", 2: False, 3: "TRUE"},
            "day": {
                1: "2024-03-01",
                2: "2024-03-01 23:10:07.26604 UTC",
                3: "2024-03-02T01:00+02:00",
            },
        },
    )
    collection.edit.tag([2], ["big, red"])
    collection.edit.note([3], "100% ÉTÉ")
    collection.edit.name_part(4, [0], "tail")
    collection.edit.remove(range(6, 49))
    return collection


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ("age>=9", [1, 2]),
        (["age>6", "age<10"], [2, 3]),
        ("AGE = 10, 6.5", [1, 3]),
        ("age!=9", [1, 3, 4, 5]),
        ("age=", [4, 5]),
        (Where("age", "between", 6.5, 9), [2, 3]),
        ('who="a, b",b', [1, 3]),
        ("who~a", [2, 3]),
        ("who=' OR 1 --", []),
        ("left=yes", [1, 3]),
        ("left=0", [2]),
        ("day=2024-03-01", [1, 2, 3]),
        ("day>2024-03-01 23:05", [2]),
        ("day>2024-03-01", []),
        ("tags=red", [2]),
        ("tags!=red", [1, 3, 4, 5]),
        ("parts=tail", [4]),
        ("parts=", [1, 2, 3, 5]),
        (Search("été"), [3, 4]),
        (Search("% été"), [3]),
        (Search("_"), []),
        (Search("["), []),
        ([Among([4, 9, 1, 2]), "who!=A"], [4, 1]),
    ],
    ids=str,
)
def test_conditions(where, ids, study):
    assert study.ids(where).tolist() == ids
    assert study.count(where) == study.overview(where).sketches == len(ids)


@pytest.mark.parametrize(
    ("where", "cause"),
    [("aeg>1", "did you mean age"), ("age>six", "takes a number"), ("age", "looks like age>=6")],
)
def test_a_condition_that_cannot_be_meant_is_refused(where, cause, study):
    with pytest.raises(StudioError, match=cause):
        study.ids(where)


@pytest.mark.parametrize("descending", [False, True])
def test_every_field_sorts_with_blanks_last(descending, study):
    for field in study.fields().values():
        ids = study.ids(order=field.name, descending=descending)
        values = [v.lower() if isinstance(v, str) else v for v in study.values(field.name, ids)]
        known = sorted((value for value in values if value is not None), reverse=descending)
        assert values == known + [None] * (5 - len(known)), field.name


def test_values_are_typed_and_an_unknown_id_is_an_error(study):
    assert study.columns(["age", "left", "day", "tags"], [2]) == {
        "age": [9],
        "left": [False],
        "day": [datetime(2024, 3, 1, 23, 10, 7, 266_000)],
        "tags": [("big", "red", "synthetic")],
    }
    assert study.counts("left") == {None: 2, True: 2, False: 1}
    with pytest.raises(KeyError, match="99"):
        study.values("age", [1, 99])


def test_the_table_has_a_typed_column_for_every_field(study):
    frame = table(study, "age>6")
    assert list(frame.columns) == list(study.fields())
    assert frame.index.tolist() == [1, 2, 3]
    assert [frame[name].dtype.kind for name in ("age", "strokes", "left", "day")] == list("fibM")
    assert frame.tags[2] == "big, red, synthetic"
    assert table(study, "age>60").shape == (0, len(frame.columns))


def test_each_results_fields_are_its_own_and_go_stale_by_one_rule(study):
    results = study.results
    for key, guess in [("one", "cat"), ("two", "dog"), ("one", "eel")]:
        provenance, columns = (
            results.provenance("age>6", ["label"]),
            Columns([1], {"prediction": [guess]}),
        )
        results.save("run", key, {}, {}, provenance, columns=columns, name="knn")
    assert study.columns(["knn.prediction", "knn-2.prediction"], [1, 2]) == {
        "knn.prediction": ["eel", None],
        "knn-2.prediction": ["dog", None],
    }
    study.edit.label([5], "outside its scope")
    study.edit.note([1], "a field that it did not read")
    assert not results.stale_fields()
    for edit in (
        lambda: study.edit.label([1], "other"),
        lambda: study.edit.set_value([5], "age", 7),
        lambda: study.edit.delete_field("age"),
    ):
        edit()
        assert results.is_stale(results.load("run", "one").provenance)
        study.history.undo()
        assert not results.is_stale(provenance)
    results.delete("run", "two")
    assert "knn-2.prediction" not in study.fields()


def test_text_is_compared_with_a_date_or_number_only_if_it_all_is_one(collection):
    days = {1: "14/03/2025", 2: "2023-05-01", 3: "2024-01-01 09:00", 4: "unknown"}
    collection.edit.annotate("Days", {"day": days})
    for condition in ("day<=2024-01-01", "day>5"):
        with pytest.raises(StudioError, match="day is text, and “14/03/2025” is not a"):
            collection.ids(condition)
    collection.edit.set_value([1, 4], "day", "n/a")
    assert collection.ids("day<=2024-01-01").tolist() == [2, 3]
    collection.edit.change_type("day", "date")
    assert collection.count("day=NA") == 46
    with pytest.raises(StudioError, match="contains no text"):
        collection.ids("day~2024")
    assert collection.ids("day>2024-01-01").tolist() == []


def test_accents_are_one_value_however_they_were_typed(collection):
    composed, decomposed = "Zo\xeb", "Zoe\u0308"
    collection.edit.annotate("Names", {"child": {1: composed, 2: decomposed}})
    assert collection.counts("child", f"child={decomposed}") == {composed: 2}
