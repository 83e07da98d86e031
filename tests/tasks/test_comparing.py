import json
from dataclasses import replace

import numpy as np
import pytest

from sketchstudio import Collection, StudioError, compare, import_sources, table
from sketchstudio.cli import run
from sketchstudio.tasks.comparing import (
    Design,
    choices,
    compare_groups,
    portraits,
    recognisability,
)
from tests.drawing_study import write_study


@pytest.fixture
def study(tmp_path):
    with Collection(tmp_path / "study.sketches", create=True) as made:
        import_sources(made, [write_study(tmp_path / "drawings.csv")])
        yield made


@pytest.fixture
def with_fields(tmp_path, entries):
    with Collection(tmp_path / "fields.sketches", create=True) as made:

        def fill(**columns):
            rows = (
                dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
            )
            made.add(replace(e, tags=(), fields=row) for e, row in zip(entries, rows, strict=False))
            return made

        yield fill


@pytest.fixture
def measurings(monkeypatch):
    calls, real = [], recognisability.recognisability
    monkeypatch.setattr(
        recognisability, "recognisability", lambda *a, **k: calls.append(k) or real(*a, **k)
    )
    return calls


def test_means_are_those_of_the_table(study):
    found = compare(study, "strokes", by="age", unit="session_id", colour="hand", where="age>4")
    expected = table(study, "age>4").groupby(["age", "hand"]).strokes.agg(["size", "mean"])
    assert list(zip(found.group, found.colour, strict=True)) == list(expected.index)
    assert found.n.tolist() == expected["size"].tolist()
    assert found["mean"].tolist() == pytest.approx(expected["mean"].tolist())
    assert found.units.tolist() == [2] * 4
    assert (found.low <= found["mean"]).all()
    assert (found["mean"] <= found.high).all()


def test_blank_and_excluded_sketches_are_left_out_and_counted(with_fields):
    made = with_fields(score=[1, 3, "NA", 9, 100, 5], arm=["a", "a", "a", None, "b", "b"])
    made.edit.exclude(made.ids("score=100"), True)
    found = compare(made, "score", by="arm")
    assert found[["group", "n", "mean"]].to_numpy().tolist() == [["a", 2, 2], ["b", 1, 5]]
    assert found.low.isna().tolist() == [False, True]
    assert found.attrs["notes"] == [
        "Left out: 1 excluded, 1 with no score, 1 with no arm.",
        "No interval, with one sketch (arm = b).",
    ]


def test_sketches_with_no_unit_do_not_pass_for_many_people(with_fields):
    found = compare(with_fields(x=[1, 2, 3, 4], child=["a", None, None, None]), "x", unit="child")
    assert found[["n", "units"]].to_numpy().tolist() == [[4, 2]]
    assert "3 sketches with no child" in found.attrs["notes"][0]


def test_text_gives_shares_and_yes_no_gives_the_share_of_yes(with_fields):
    made = with_fields(pen=[*"rrrg", *"gg"], arm=[*"aaaa", *"bb"], ok=["TRUE"] * 5 + ["FALSE"])
    found = compare(made, "pen", by="arm")
    assert found[["group", "value", "count", "n", "mean"]].to_numpy().tolist() == [
        ["a", "g", 1, 4, 0.25],
        ["a", "r", 3, 4, 0.75],
        ["b", "g", 2, 2, 1],
        ["b", "r", 0, 2, 0],
    ]
    found = compare(made, "ok", by="arm")
    assert found["mean"].tolist() == [1, 0.5]
    assert 0 < found.low[0] < found.high[0] == 1
    with pytest.raises(StudioError, match="take the colours"):
        compare(made, "pen", by="arm", colour="ok")


def test_tags_can_be_the_groups_or_the_measure(with_fields):
    made = with_fields(x=[1, 2, 6, 7])
    first, second, *_ = made.ids().tolist()
    made.edit.annotate("Tag", {"tags": {first: "a, b", second: "b"}})
    assert compare(made, "x", by="tags")["mean"].tolist() == [1, 1.5]
    assert compare(made, "tags")["mean"].tolist() == [0.25, 0.5]


def test_no_interval_has_zero_width(with_fields):
    made = with_fields(
        right=[1] * 6 + [0, 1] * 3, score=[2.1] * 6 + [*range(6)], arm="a" * 6 + "b" * 6
    )
    found = compare(made, "right", by="arm")
    assert (found.low[0], found.high[0]) == pytest.approx((0.61, 1), abs=0.005)
    found = compare(made, "score", by="arm")
    assert found.low.isna().tolist() == [True, False]
    assert found.notes == ["No interval, as every sketch gave the same (arm = a)."]


def test_sketches_whose_parts_are_not_coded_do_not_lack_them(collection):
    for sketch_id in collection.ids("label=house")[:3].tolist():
        collection.edit.name_part(sketch_id, [0], "wall")
    found = compare(collection, "parts")
    assert found[["value", "n", "mean"]].to_numpy().tolist() == [["wall", 3, 1]]
    assert [note.sketches for note in found.notes] == [len(collection.ids()) - 3, 3]


def test_padded_numbers_keep_their_order_and_bands_take_a_width(with_fields):
    turns = [f"{turn:02}" for turn in range(16)]
    made = with_fields(turn=turns, x=range(16), age=[3 + turn / 4 for turn in range(16)])
    assert compare(made, "x", by="turn").group.tolist() == turns
    assert compare(made, "x", by="turn", width=8).group.tolist() == ["0 to 7", "8 to 15"]
    assert compare(made, "x", by="age").n.tolist() == [2] * 8
    assert compare(made, "x", by="age", width=3).group.tolist() == ["3 to <6", "6 to <9"]


def test_numbers_are_binned_unless_they_name_people(with_fields):
    made = with_fields(months=range(40, 88), participant=range(48))
    assert compare(made, "strokes", by="months").group[0] == "40 to 44"
    assert len(compare(made, "strokes", by="months", binned=False)) == 48
    ranked = compare(made, "months", by="participant")
    assert ranked.group.tolist() == list(range(47, -1, -1))
    assert ranked["mean"].tolist() == list(range(87, 39, -1))


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"measure": "strokse"}, "did you mean strokes"),
        ({"measure": "recognisability", "by": "agee"}, "did you mean age"),
        ({"measure": "strokes", "where": "age>90"}, "none matches"),
        ({"measure": "duration"}, "duration is blank for all"),
    ],
)
def test_what_cannot_be_compared_says_why(study, measurings, question, message):
    with pytest.raises(StudioError, match=message):
        compare(study, **question)
    assert not measurings


def test_recognisability_rises_with_age_and_is_measured_once(study, measurings):
    def by_age(**options):
        return compare(study, "recognisability", by="age", **options)

    found = by_age(unit="session_id")
    assert found["mean"][0] < found["mean"][2] - 0.2
    assert table(study).groupby("age").recognisability.mean().tolist() == pytest.approx(
        found["mean"].tolist()
    )
    study.edit.note(study.ids()[:1], "irrelevant")
    assert by_age(unit="session_id", where="age=9")["mean"][0] == found["mean"][2]
    assert by_age(unit="session_id", where=["label=sun", "recognisability>=0"]).n.sum() == 12
    assert len(measurings) == 1
    assert by_age().equals(found)
    study.edit.label(study.ids()[:1], "mug")
    by_age()
    assert [call["unit"] for call in measurings] == ["session_id"] * 2


def test_a_large_collection_is_measured_only_in_scope(study, measurings, monkeypatch):
    monkeypatch.setattr(recognisability, "_MEASURED_WHOLE", 10)
    compare(study, "recognisability", where="age>4")
    compare(study, "recognisability", where="age=9")
    assert (len(measurings), study.count("recognisability>=0")) == (1, 32)
    assert compare(study, "recognisability").n[0] == 48


def test_the_users_own_recognisability_is_not_replaced(with_fields, measurings):
    assert compare(with_fields(Recognisability=[2, 4]), "recognisability")["mean"][0] == 3
    assert not measurings


def test_the_first_question_suits_the_study(study, collection):
    assert choices(study, study.overview()).suggested == Design("recognisability", "age")
    assert choices(collection, collection.overview()).suggested == Design(
        "recognisability", "label"
    )


def test_a_portrait_shows_middling_members_of_its_group(study):
    found = compare_groups(study, Design("ink_area", "label"))
    for group, portrait in enumerate(portraits(study, found)):
        areas = study.values("ink_area", found.members(group))
        typical = study.values("ink_area", portrait.typical)
        assert set(study.values("label", portrait.typical)) == {found.groups.name(group)}
        assert min(areas) < min(typical) <= max(typical) < max(areas)
        assert len(portrait.first_starts) == portrait.sketches == 12
        assert np.ptp(portrait.average_ink) == 255


def test_the_command_prints_rows_and_draws_them(study, tmp_path, capsys, qapp):
    asked = ["compare", str(study.path), "--measure", "strokes", "--by", "age", "--json"]
    figure = tmp_path / "figure.svg"
    narrowed = ["--where", "session_id=c0,c1,c4", "--unit", "session_id", "--figure", str(figure)]
    assert run(asked + narrowed) == 0
    output = capsys.readouterr()
    young, older = map(json.loads, output.out.splitlines())
    assert young == {"group": 4, "n": 4, "units": 1, "mean": 2, "low": None, "high": None}
    assert older["low"] <= older["mean"] <= older["high"]
    assert "No interval, with one session_id (age = 4)" in output.err
    assert "strokes by age, where session_id = c0, c1, c4" in figure.read_text()
