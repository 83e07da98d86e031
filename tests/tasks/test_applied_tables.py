"""Tables as R, survey tools, labelling tools and people write them."""

from pathlib import Path

import pandas as pd
import pytest

from sketchstudio import Question, Search, StudioError, agreement, annotate, table
from sketchstudio.cells import AmbiguousError
from sketchstudio.cli import run
from sketchstudio.formats.tables import read_table, write_table
from tests.tasks.test_annotating import apply, counts, dots

SAVED = Path(__file__).parent / "applied"
IDS = range(1, 7)


@pytest.fixture
def six(tmp_path):
    with dots(tmp_path / "class.sketches", [f"d{n}.svg" for n in IDS]) as made:
        yield made


@pytest.fixture(params=[".csv", ".xlsx"])
def saved(request, tmp_path):
    def path(name):
        if request.param == ".csv":
            return SAVED / f"{name}.csv"
        read = read_table(SAVED / f"{name}.csv")
        write_table(tmp_path / "t.xlsx", read.header, [row.cells for row in read.rows()])
        return tmp_path / "t.xlsx"

    return path


@pytest.mark.parametrize(
    ("name", "field", "values"),
    [
        ("r-na-label", "label", ["house", "fish", None, "house", "fish", None]),
        ("missing-marks", "age", [5, 10, None, 12, 9, 6]),
        ("upload-prefix", "choice", ["house", "fish", "umbrella"] * 2),
        ("polish", "label", ["żółw", "łódź", "księżyc", None, None, None]),
    ],
)
def test_values(name, field, values, six, saved):
    assert not annotate(six, saved(name)).problems
    assert six.values(field, IDS) == values


def test_local_dates_and_thousands_can_be_compared(six, saved):
    annotate(six, saved("local-dates"))
    annotate(six, SAVED / "thousands.csv")
    assert six.ids("tested>=2024-01-01").tolist() == [4, 5]
    assert six.values("ms", IDS) == [950, 1200, 15300, 870, 2400, 100500]
    assert annotate(six, saved("local-dates")).changed == 0


@pytest.mark.parametrize(
    ("name", "options", "answers", "alpha"),
    [
        ("missing-code", {"rater": "rater"}, 16, 0.766),
        ("scale-anchors", {"rater": "rater"}, 18, 0.796),
        ("scale-anchors", {"rater": "rater", "question": "neat"}, 18, 0.796),
        ("rater-columns", {"raters": "ra,rb,rc", "question": "neat"}, 18, 0.796),
        ("sketch-columns", {"rater": "rater", "question": "neat"}, 18, 0.796),
    ],
)
def test_ratings(name, options, answers, alpha, six, saved):
    report = annotate(six, saved(name), **options)
    question = six.fields()["neat"].question
    assert (counts(report), report.problems, six.fields().users) == ((6, 6), [], [])
    assert (len(six.ratings.to("neat")), question.low, question.high) == (answers, 1, 5)
    assert round(agreement(six, "neat").alpha, 3) == alpha
    assert any("-99" in note for note in report.notes) == (name == "missing-code")
    assert ("1 = not at all, 5 = very" in question.prompt) == (name == "scale-anchors")


@pytest.mark.parametrize("import_ids", ["", ",".join(['"{""ImportId"":""q""}"'] * 4) + "\n"])
def test_qualtrics_names_the_sketches_in_its_second_row(import_ids, six, tmp_path):
    titles = "Response ID,How neat? - d1.svg,How neat? - d2.svg,How old? - d1.svg\n"
    path = tmp_path / "survey.csv"
    path.write_text(f"ResponseId,Q1_1,Q1_2,Q2_1\n{titles}{import_ids}R_1,1,4,7\nR_2,2,5,7\n")
    assert annotate(six, path, rater="ResponseId", question="neat").problems == []
    assert six.values("neat", six.ids())[:2] == [1.5, 4.5]


def test_a_missing_code_beside_a_scale_around_zero(six, tmp_path):
    (path := tmp_path / "signed.csv").write_text("name,a,b\nd1,-3,-9\nd2,3,2\n")
    annotate(six, path, raters="a,b", question="mood")
    assert six.values("mood", six.ids())[:2] == [-3, 2.5]


def test_a_column_headed_like_names_may_spell_them_from_fields(six, tmp_path):
    ids = six.ids().tolist()
    fields = {"toy": dict(zip(ids, "aabbcc", strict=True)), "game": {i: f"g{i % 2}" for i in ids}}
    six.edit.annotate("Fill", fields)
    (path := tmp_path / "marks.csv").write_text("sketchID,mark\na.g0,1\nb.g1,2\n")
    assert counts(annotate(six, path)) == (2, 2)


def test_wide_ratings_from_the_command_line(six, capsys):
    wide = ["--raters", "ra,rb,rc", "--question", "neat", "--json"]
    assert run(["annotate", str(six.path), str(SAVED / "rater-columns.csv"), *wide]) == 0
    assert capsys.readouterr().out == '{"matched": 6, "changed": 6, "unknown": 0}\n'


def test_a_forms_grid_names_sketches_in_its_headings(six):
    text = "Timestamp,who,Neat? [d1.svg],Neat? - d2,Fun? [d1]\n1/2/2024 9:00,Ann,very (5),1,3\n"
    report = apply(six, text, rater="who", question="neat")
    assert six.ratings.to("neat") == [(1, "Ann", 5), (2, "Ann", 1)]
    assert any("Timestamp, Fun? [d1]" in note for note in report.notes if note.kind == "left_out")


@pytest.mark.parametrize(
    ("given", "kept"),
    [([1, 5, 99], 2), ([10, 80, 99], 3), ([0, 100, 999], 2), ([0, 100, -9], 2), ([-9, 3, -4], 3)],
)
def test_a_code_is_no_answer_only_far_off_the_scale(given, kept, six):
    rows = "".join(f"d{n}.svg,a,{answer}\n" for n, answer in enumerate(given, 1))
    apply(six, f"name,who,neat\n{rows}", rater="who")
    assert [each.answer for each in six.ratings.to("neat")] == given[:kept]


def test_a_code_beside_a_scale_that_exists_is_no_problem(six):
    six.edit.add_question("neat", Question("scale"))
    assert not apply(six, "name,who,neat\nd1,a,-99\nd2,a,2\n", rater="who").problems


def test_an_ambiguous_column_is_asked_about_only_if_it_is_taken(six):
    text = "name;rater;day;ms\nd1;a;01/02/2024;1,200\nd2;a;03/04/2024;2,400\n"
    for said, option in [({}, "dates"), ({"dates": "day-first"}, "decimal")]:
        with pytest.raises(AmbiguousError, match="could be") as raised:
            apply(six, text, **said)
        assert f"--{option} " in raised.value.advice.as_flags()
        assert (raised.value.option, six.history.next_undo()) == (option, None)
    apply(six, text, rater="rater", question="ms", decimal="comma")
    six.history.undo()
    apply(six, text, dates="day-first", decimal="point")
    assert six.ids(["day=2024-04-03", "ms=2400"]).tolist() == [2]


def test_a_row_that_is_about_no_sketch_does_not_sway_a_columns_format(six):
    apply(six, 'name,ms,day\n,(ms),d.m.y\nd1,"1,200",14.03.2023\n')
    assert six.ids(["ms=1200", "day=2023-03-14"]).tolist() == [1]


def test_a_target_labels_sketches_as_in_an_import_but_replaces_no_label(six):
    apply(six, "Image ID,concept,target\nd1,animal,cat\nd2,animal,dog\n")
    assert six.columns(["label", "target"], [1]) == {"label": ["cat"], "target": ["cat"]}
    apply(six, "name,prompt\nd1,Draw a cat\nd3,Draw a cow\n")
    assert six.values("label", [1, 2, 3]) == ["cat", "dog", None]


def test_a_preview_lists_the_changes_and_makes_none(six):
    apply(six, "name,label,age\nd1,cat,5\nd2,dog,6\n")
    text, revision = "name,label,age\nd1,cat,5.0\nd2,cow,about 6\nd9,ant,1\n", six.revision()
    preview = apply(six, text, preview=True)
    assert (counts(preview), len(preview.problems), six.revision()) == ((2, 1), 1, revision)
    assert preview.changes == [
        (2, "d2.svg", "label", "dog", "cow"),
        (2, "d2.svg", "age", "6", "about 6"),
    ]
    assert "age becomes text, not a number field, because of “about 6”" in preview.notes
    applied = apply(six, text)
    assert (applied.changes, applied.notes) == (preview.changes, preview.notes)
    assert applied.to_frame().to_dict("records") == [{"matched": 2, "changed": 1, "unknown": 1}]
    assert not any("--" in note for note in applied.notes)


def test_the_collections_own_frame_changes_only_what_was_edited(collection):
    values = {"ok": {1: "yes"}, "day": {1: "2024-03-01T10:00:00+02:00"}, "n": {1: "1.50", 2: "NA"}}
    collection.edit.annotate("", values | {"code": {1: "007", 2: "NA"}})
    collection.edit.tag([1], ["a", "b"])
    fields, frame = list(collection.fields()), table(collection)
    for form in (frame, frame.reset_index(), frame.set_index("name"), frame.drop(columns="name")):
        assert counts(annotate(collection, form, clear_blank=True)) == (48, 0)
    assert list(collection.fields()) == fields
    frame.loc[3, "label"], frame["long"] = "cod", frame.strokes > 3
    annotate(collection, frame[["label", "long", "strokes"]].iloc[::-1])
    assert collection.values("label", [3]) == ["cod"]
    assert collection.ids("long=yes").tolist() == collection.ids("strokes>3").tolist()
    assert "strokes_2" not in collection.fields()


@pytest.mark.parametrize("fields", [None, ["label", "note"]])
def test_a_frame_keeps_the_edits_made_since_it_was_read(collection, fields):
    frame = table(collection, fields=fields)
    first = frame.label[2]
    collection.edit.label([1], "newer")
    frame.loc[2, "label"] = "cod"
    report = annotate(collection, frame.sort_values("label").assign(score=1))
    assert collection.values("label", [1, 2]) == ["newer", "cod"]
    assert "label: kept 1 value newer than the table, for " in report.details
    assert "checksums" not in collection.fields()
    frame.loc[2, "label"] = first
    annotate(collection, frame)
    assert collection.values("label", [1, 2]) == ["newer", first]


@pytest.mark.parametrize("way", ["saved", "narrowed", "pickled", "joined", "merged", "keyed"])
def test_a_frame_that_lost_its_checksums_undoes_no_edit_unasked(way, collection, tmp_path):
    collection.edit.annotate("", {"age": {1: 5, 2: 6}})
    frame, fields = table(collection), ["label", "age", "excluded", "note"]
    frame.loc[3, "label"] = "cod"
    scores = pd.DataFrame({"name": frame.name, "score": 1})
    frame.to_csv(tmp_path / "saved.csv")
    frame[["name", *fields]].to_csv(tmp_path / "narrowed.csv", index=False)
    frame.to_pickle(tmp_path / "frame.pickle")
    given = {
        "pickled": pd.read_pickle(tmp_path / "frame.pickle"),
        "joined": frame.join(scores.score),
        "merged": frame.merge(scores, on="name"),
        "keyed": frame,
    }.get(way, tmp_path / f"{way}.csv")
    key = "name" if way == "keyed" else None
    collection.edit.label([1], "new")
    edits = {"label": {1: "newer"}, "age": {1: 9, 2: None}, "excluded": {1: True}, "note": {2: "x"}}
    collection.edit.annotate("", edits)
    edited, revision = collection.columns(fields, [1, 2]), collection.revision()
    with pytest.raises(AmbiguousError, match="label changed from “bicycle” to “newer”"):
        annotate(collection, given, key=key)
    assert collection.revision() == revision
    annotate(collection, given, key=key, newer="keep")
    assert collection.columns(fields, [1, 2]) == edited
    assert collection.values("label", [3]) == ["cod"]
    annotate(collection, given, key=key, newer="replace")
    assert collection.columns(["label", "age"], [1]) == {"label": ["bicycle"], "age": [5]}


def test_a_saved_frames_ids_are_not_taken_for_numbered_names(tmp_path):
    with dots(tmp_path / "c.sketches", ["0.png", "1.png", "2.png"]) as numbered:
        table(numbered, fields="label").assign(label=[*"abc"]).to_csv(path := tmp_path / "t.csv")
        with pytest.raises(StudioError, match="ids of a saved DataFrame"):
            annotate(numbered, path)
        apply(numbered, "id,label\n0,cat\n1,dog\n")
        apply(numbered, "id,label\n2,cow\n", key="id")
        assert numbered.values("label", [1, 2, 3]) == ["cat", "dog", "cow"]


def test_a_file_may_take_back_its_own_change_or_repeat_an_undone_one(six):
    for label in ("cat", "dog", "cat"):
        assert apply(six, f"name,label\nd1,{label}\n").changed == 1
    six.edit.label([2], "ant")
    six.edit.label([2], "bee")
    for _ in range(2):
        six.history.undo()
    assert apply(six, "name,label\nd2,ant\n").changed == 1
    six.edit.label([1], "cow")
    with pytest.raises(AmbiguousError, match="change it back"):
        apply(six, "name,label\nd1,cat\n")


def test_another_collections_ids_are_not_taken_for_ours(collection, six, tmp_path):
    with pytest.raises(StudioError, match="another collection's"):
        annotate(collection, table(six)[["label"]])
    table(six).to_pickle(tmp_path / "frame.pickle")
    assert b"sketchstudio" not in (tmp_path / "frame.pickle").read_bytes()


def test_frames_of_ones_own(six):
    days = pd.to_datetime(["2024-03-01", None])
    annotate(six, pd.DataFrame({"file": ["d1", "d2"], "age": [5, None], "day": days}))
    annotate(six, pd.Series({"d3.svg": "cat"}, name="label"))
    assert six.ids(["age=5", "day=2024-03-01"]).tolist() == [1]
    assert six.values("label", [3]) == ["cat"]
    unknown = annotate(six, pd.Series([1, 2], pd.Index([6, 99], name="id"), name="score"))
    assert (counts(unknown), unknown.problems) == ((1, 1), ["row 2: no sketch is called id 99"])
    with pytest.raises(StudioError, match="a file or a DataFrame, not list"):
        annotate(six, [1, 2])


def test_a_restored_value_that_is_no_number_is_never_read_as_one(six):
    apply(six, "name,age\nd1,5\nd2,approx 8\nd3,8 years\n")
    six.edit.remove([2, 3])
    six.edit.change_type("age", "number")
    assert six.values("age", [1, 2, 3]) == [5, None, None]
    six.edit.restore_removed()
    assert six.values("age", [1, 2, 3]) == ["5", "approx 8", "8 years"]
    six.history.undo()
    assert six.fields()["age"].type == "number"


def wide(prefix, columns):
    return pd.DataFrame({f"{prefix}{n}": [f"{prefix}-{n}"] for n in range(columns)}, ["d1.svg"])


def test_a_thousand_fields_can_be_searched_and_no_more_added(six):
    annotate(six, wide("a", 1000))
    assert six.ids(Search("a-999")).tolist() == [1]
    with pytest.raises(StudioError, match="at most 1,000 fields"):
        annotate(six, wide("b", 1))


def test_undone_fields_leave_room_and_deleted_ones_keep_their_values(six, monkeypatch):
    for module in ("fields", "edits.fields"):
        monkeypatch.setattr(f"sketchstudio.collection.{module}.MOST_FIELDS", 10)
        monkeypatch.setattr(f"sketchstudio.collection.{module}.MOST_COLUMNS", 19)
    annotate(six, wide("kept", 1))
    six.edit.delete_field("kept0")
    for prefix in "abcd":
        annotate(six, wide(prefix, 10))
        six.history.undo()
    six.history.redo()
    assert [six.ids(Search(text)).tolist() for text in ("d-9", "c-9", "a-0")] == [[1], [], []]
    six.history.undo()
    six.history.undo()
    assert six.columns([each.name for each in six.fields().users], [1]) == {"kept0": ["kept-0"]}
