import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from sketchstudio import Collection, Entry, Question, Sketch, StudioError, import_sources, merge
from sketchstudio.cli import run
from sketchstudio.collection.author import set_author
from sketchstudio.formats.png import to_png
from sketchstudio.formats.svg import to_svg
from sketchstudio.progress import Cancelled, Progress
from sketchstudio.sketch.ratings import Rated
from sketchstudio.starter import draw

FORMAT_1 = Path(__file__).parents[1] / "released" / "format-1" / "things.sketches"


@pytest.fixture
def ours(tmp_path, entries):
    with Collection(tmp_path / "ours.sketches", create=True) as made:
        made.add(entries[:6])
        made.add([Entry("scan", Sketch(picture=to_png(entries[0].sketch)))])
        yield made


@pytest.fixture
def theirs(ours, tmp_path):
    ours.save_copy(tmp_path / "theirs.sketches")
    with Collection(tmp_path / "theirs.sketches") as copy:
        yield copy


def everything(collection):
    """By name, with the drawing as its digest."""
    found = collection.entries(collection.ids())
    return {each.name: replace(each, sketch=each.sketch.digest()) for each in found}


def test_every_kind_of_work_comes_in_as_one_step_and_only_once(ours, theirs):
    theirs.edit.accept({1: "cat"})
    theirs.edit.tag([2], ["red"])
    theirs.edit.note([2], "faint")
    theirs.edit.exclude([3])
    theirs.edit.remove([4])
    theirs.edit.name_part(5, [0], "head")
    theirs.edit.crop([7], (0.1, 0.1, 0.9, 0.9))
    theirs.edit.rename_field("drawn_as", "look")
    theirs.edit.annotate("Ages", {"age": {1: 6}})
    theirs.edit.add_question("neat", Question("scale", "How neat?"))
    theirs.edit.add_category("emu")
    new = theirs.edit.add(Entry("sun", draw("sun", "rays"), "sun", parts={"disc": (0,)})).id
    theirs.edit.rate("neat", "Ann", {1: 4, new: 2})
    before, their_file = everything(ours), theirs.path.read_bytes()

    our_file = ours.path.read_bytes()
    previewed = merge(ours, theirs.path, preview=True)
    assert ours.path.read_bytes() == our_file
    report = merge(ours, theirs.path)
    assert report.changes == previewed.changes
    assert (report.changes["new sketch"], report.changes["rating"], report.conflicts) == (1, 2, [])
    assert everything(ours) == everything(theirs)
    assert ours.overview().categories == theirs.overview().categories
    about = ["parts", "ink_length", "strokes", "age", "neat"]
    assert ours.columns(about, ours.ids()) == theirs.columns(about, theirs.ids())
    assert theirs.path.read_bytes() == their_file

    our_file = ours.path.read_bytes()
    assert merge(ours, theirs.path).applied == 0
    assert ours.path.read_bytes() == our_file
    ours.history.undo()
    assert everything(ours) == before
    assert ours.edit.restore_removed() is None
    assert "age" not in ours.fields()
    assert merge(ours, theirs.path).changes == report.changes
    assert everything(ours) == everything(theirs)


def test_a_conflict_says_who_changed_what_and_ours_stands_until_chosen(ours, theirs):
    ours.edit.label([1, 2], "cat")
    set_author("Bo")
    theirs.edit.label([1, 2], "dog")
    first, second = merge(ours, theirs.path).conflicts
    assert (first.id, first.field, first.ours.text, first.theirs.text) == (1, "label", "cat", "dog")
    assert (first.ours.author, first.theirs.author) == (None, "Bo")
    assert first.ours.time <= first.theirs.time
    assert len(merge(theirs, ours.path).conflicts) == 2
    assert ours.values("label", [1, 2]) == ["cat", "cat"]

    ours.edit.label([2], "emu")  # so the choice made for it is about something else
    [still_open] = merge(ours, theirs.path, choices={first: "theirs", second: "theirs"}).conflicts
    assert ours.values("label", [1, 2]) == ["dog", "emu"]
    merge(ours, theirs.path, choices={still_open: "ours"})
    assert merge(theirs, ours.path).conflicts == []
    assert theirs.values("label", [1, 2]) == ["dog", "emu"]


def test_no_name_is_saved_unless_it_was_set(ours, monkeypatch):
    for variable in ("USER", "LOGNAME", "USERNAME"):
        monkeypatch.setenv(variable, "private-login")
    ours.edit.label([1], "cat")
    assert b"private-login" not in ours.path.read_bytes()
    monkeypatch.setenv("SKETCHSTUDIO_AUTHOR", "public-name")
    ours.edit.label([1], "dog")
    assert b"public-name" in ours.path.read_bytes()


def test_undoing_an_edit_that_was_shared_is_an_edit_too(ours, theirs):
    original = ours.values("label", [1])
    theirs.edit.label([1], "cat")
    merge(ours, theirs.path)
    theirs.history.undo()
    theirs.edit.note([2], "so that it cannot be redone")
    assert merge(theirs, ours.path).applied == 0
    assert merge(ours, theirs.path).conflicts == []
    assert ours.columns(["label", "label_source"], [1]) == {
        "label": original,
        "label_source": ["import"],
    }


def test_a_merge_comes_back_after_it_was_edited_on_and_undone(ours, theirs):
    theirs.edit.label([1], "cat")
    merge(ours, theirs.path)
    ours.edit.label([1], "dog")
    ours.history.undo()
    ours.history.undo()
    assert merge(ours, theirs.path).conflicts == []
    assert ours.values("label", [1]) == ["cat"]


@pytest.mark.parametrize("choice", ["ours", "theirs"])
@pytest.mark.parametrize("we_remove", [True, False])
def test_removing_what_the_other_has_edited_is_a_conflict(ours, theirs, we_remove, choice):
    remover, editor = (ours, theirs) if we_remove else (theirs, ours)
    remover.edit.remove([1])
    remover.edit.delete_field("drawn_as")
    editor.edit.label([1], "cat")
    editor.edit.set_value([2], "drawn_as", "odd")
    for first, second in [(ours, theirs), (theirs, ours), (ours, theirs)]:
        found = merge(first, second.path).conflicts
        assert [each.field for each in found] == ["drawn_as (field deletion)", "removed"]
    merge(ours, theirs.path, choices=choice)
    assert merge(theirs, ours.path).conflicts == []
    assert everything(ours) == everything(theirs)
    if we_remove == (choice == "ours"):
        assert 1 not in ours.ids()
        assert "drawn_as" not in ours.fields()
    else:
        assert (ours.entry(1).label, ours.entry(2).fields["drawn_as"]) == ("cat", "odd")


def test_fields_added_under_one_name_stay_one_field_and_hold_both_sides_values(ours, theirs):
    ours.edit.annotate("Ages", {"age": {1: 6}})
    theirs.edit.annotate("Ages", {"age": {1: "6", 2: "about 7"}})
    assert merge(ours, theirs.path).conflicts == []
    theirs.edit.rename_field("age", "years")
    merge(ours, theirs.path)
    assert "age" not in ours.fields()
    assert ours.values("years", [1, 2]) == ["6", "about 7"]


def test_new_sketches_with_one_name_are_both_kept_with_what_was_said_of_them(ours, theirs):
    ours.edit.add(Entry("new", draw("sun", "rays")))
    number = theirs.edit.add(Entry("new", draw("cat", "face"))).id
    theirs.edit.decide("Dismiss", "dismissed", {json.dumps(["label", number, "cat"]): "dismissed"})
    merge(ours, theirs.path)
    merge(theirs, ours.path)
    theirs.edit.label([number], "cat")
    assert merge(ours, theirs.path).changes == {"label": 1}
    assert ours.values("label", ours.ids()[-2:]) == [None, "cat"]
    assert list(ours.facts("dismissed")) == [json.dumps(["label", number + 1, "cat"])]


def test_a_sketch_that_followed_its_renamed_file_is_still_the_same(ours, tmp_path, entries):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.svg").write_bytes(to_svg(Entry("a", draw("sun", "rays"))))
    import_sources(ours, tmp_path / "in")
    ours.save_copy(tmp_path / "copy.sketches")
    (tmp_path / "in/a.svg").rename(tmp_path / "in/b.svg")
    assert import_sources(ours, tmp_path / "in").moved == 1
    assert merge(ours, tmp_path / "copy.sketches").applied == 0


def test_collections_made_apart_fill_each_others_blanks_and_overwrite_nothing(
    ours, entries, tmp_path
):
    with Collection(tmp_path / "apart.sketches", create=True) as apart:
        apart.add([entries[10], replace(entries[1], label="emu"), replace(entries[0], note="torn")])
        report = merge(ours, apart.path)
        assert (report.shared, report.changes) == (2, {"new sketch": 1, "note": 1})
        assert [(each.id, each.theirs.text) for each in report.conflicts] == [(2, "emu")]


def test_copies_of_a_format_1_file_merge_and_theirs_is_not_updated(tmp_path):
    mine, old = (shutil.copy(FORMAT_1, tmp_path / name) for name in ("a.sketches", "b.sketches"))
    with closing(sqlite3.connect(old)) as db, db:  # as version 0.1 labels two sketches
        step = db.execute("INSERT INTO step (title) VALUES ('Label')").lastrowid
        ids = [i for (i,) in db.execute("SELECT id FROM sketch WHERE NOT removed LIMIT 2")]
        for number in ids:
            sql = "INSERT INTO change SELECT ?, 'label', id, label, 'emu' FROM sketch WHERE id = ?"
            db.execute(sql, [step, number])
            db.execute("UPDATE sketch SET label = 'emu' WHERE id = ?", [number])
    untouched = {path: path.read_bytes() for path in tmp_path.glob("b.*")}
    with Collection(mine) as ours:
        ours.history.undo()  # a step that both have
        ours.edit.label(ids[1:], "yak")
        before = everything(ours)
        report = merge(ours, old)
        assert (report.changes, [each.id for each in report.conflicts]) == ({"label": 1}, ids[1:])
        assert [name for name, each in everything(ours).items() if each != before[name]] == (
            ours.values("name", ids[:1])
        )
        assert merge(ours, old).step is None
    assert {path: path.read_bytes() for path in tmp_path.glob("b.*")} == untouched


def test_a_cancelled_merge_leaves_nothing(ours, theirs):
    theirs.edit.add(Entry("new", draw("cat", "face")))
    before = ours.path.read_bytes()
    progress = Progress(lambda _, message: progress.stop.set() if message == "Merging" else None)
    with pytest.raises(Cancelled):
        merge(ours, theirs.path, progress=progress)
    assert ours.path.read_bytes() == before


def test_what_cannot_be_merged_is_refused_by_name(ours, tmp_path):
    (tmp_path / "text.sketches").write_text("not a collection, but long enough to look at" * 9)
    for name, cause in [("ours", "this collection"), ("gone", "no such"), ("text", "not a Sketch")]:
        with pytest.raises(StudioError, match=cause):
            merge(ours, tmp_path / f"{name}.sketches")


def test_the_command_previews_counts_and_settles(ours, theirs, capsys):
    ours.edit.label([1], "cat")
    theirs.edit.label([1, 2, 3], "dog")
    theirs.edit.tag([1, 2], ["ready"])

    def command(*options):
        assert run(["merge", str(ours.path), str(theirs.path), "--json", *options]) == 0
        record = json.loads(capsys.readouterr().out)
        return record["applied"], record["conflicts"]

    assert command("--preview") == (4, 1)
    assert command("--where", "tags=ready") == (3, 1)
    assert command() == (1, 1)
    assert command() == (0, 1)
    assert command("--prefer", "theirs") == (1, 0)
    assert ours.values("label", [1, 2, 3]) == ["dog"] * 3


@pytest.mark.parametrize(("party", "second"), [("ours", "ear"), ("theirs", "eye")])
def test_a_choice_settles_only_the_stroke_that_both_named(ours, theirs, party, second):
    lines = Sketch.from_strokes([[(0, n), (9, n)] for n in range(3)])
    ours.add([Entry("face", lines)])
    merge(theirs, ours.path)
    for copy, names in ((ours, {0: "head", 1: "ear"}), (theirs, {1: "eye", 2: "nose"})):
        for stroke, name in names.items():
            copy.edit.name_part(8, [stroke], name)
    [conflict] = merge(ours, theirs.path).conflicts
    assert (conflict.ours.text, conflict.theirs.text) == ("ear: 2", "eye: 2")
    merge(ours, theirs.path, choices=party)
    assert merge(theirs, ours.path).conflicts == []
    for copy in (ours, theirs):
        assert copy.entry(8).parts == {"head": (0,), second: (1,), "nose": (2,)}


@pytest.mark.parametrize("hiding", ["question", "rated sketch", "coded sketch"])
def test_their_deletion_does_not_hide_work_that_only_we_have(ours, theirs, hiding):
    ours.edit.add_question("neat", Question("scale"))
    merge(theirs, ours.path)
    ours.edit.rate("neat", "Ann", {1: 4})
    ours.edit.annotate("Code", {"mood": {2: "calm"}})
    if hiding == "question":
        theirs.edit.delete_field("neat")
    else:
        theirs.edit.remove([1 if hiding == "rated sketch" else 2])
    before = everything(ours)
    assert len(merge(ours, theirs.path).conflicts) == 1
    assert len(merge(theirs, ours.path).conflicts) == 1
    assert everything(ours) == before


def test_ratings_that_an_import_brought_are_work_too(ours, theirs):
    ours.add([replace(ours.entry(1), ratings={"neat": Rated(Question("scale"), {"Ann": 4})})])
    theirs.edit.remove([1])
    assert len(merge(ours, theirs.path).conflicts) == len(merge(theirs, ours.path).conflicts) == 1


@pytest.mark.parametrize("from_tables", [False, True])
def test_questions_of_one_name_and_different_scales_stay_apart(ours, theirs, from_tables):
    for copy, low, high in ((ours, 1, 5), (theirs, 0, 100)):
        question = Question("scale", low=low, high=high)
        if from_tables:
            copy.edit.add_ratings("Table", {"neat": (question, [])})
        else:
            copy.edit.add_question("neat", question)
        copy.edit.rate("neat", copy.path.stem, {1: high})
    for first, second in [(ours, theirs), (theirs, ours), (ours, theirs)]:
        assert merge(first, second.path).conflicts == []
        means = first.columns(list(first.fields().questions), [1])
        assert means == {"neat_1_to_5": [5], "neat_0_to_100": [100]}


def test_scales_from_tables_are_pooled_only_once_they_are_made_the_same(ours, theirs):
    for copy, high in ((ours, 5), (theirs, 7)):
        copy.edit.add_ratings("Table", {"neat": (Question("scale", high=high), [])})
        copy.edit.rate("neat", copy.path.stem, {1: high})
    assert "give yours their scale" in merge(ours, theirs).notes[-1]
    assert sorted(ours.fields().questions) == ["neat_1_to_5", "neat_1_to_7"]
    ours.history.undo()
    ours.edit.change_question("neat", Question("scale", high=7))
    assert merge(ours, theirs).conflicts == []
    assert ours.columns(list(ours.fields().questions), [1]) == {"neat": [6]}


def test_answers_wait_while_their_question_has_been_rescaled(ours, theirs):
    ours.edit.add_question("neat", Question("scale"))
    merge(theirs, ours.path)
    ours.edit.rate("neat", "Ann", {1: 5})
    theirs.edit.change_question("neat", Question("scale", low=0, high=100))
    theirs.edit.rate("neat", "Bo", {1: 90})
    for first, second, mean in [(ours, theirs, 5), (theirs, ours, 90)]:
        assert [each.field for each in merge(first, second.path).conflicts] == ["neat (question)"]
        assert first.values("neat", [1]) == [mean]


def test_a_name_that_two_drawings_claim_means_neither_in_any_copy(ours, theirs, tmp_path):
    for copy, thing in ((ours, ("sun", "rays")), (theirs, ("cat", "face"))):
        (tmp_path / copy.path.stem).mkdir()
        (tmp_path / copy.path.stem / "p7.svg").write_bytes(to_svg(Entry("", draw(*thing))))
        import_sources(copy, tmp_path / copy.path.stem)
    merge(ours, theirs.path)
    assert ours.ids_by_name(["p7.svg"]) == {}
    merge(theirs, ours.path)
    assert everything(ours) == everything(theirs)
    assert import_sources(ours, tmp_path / "ours").added == 0
    assert ours.add([Entry("p7.svg", draw("sun", "rays"))]) == 0
    assert everything(ours) == everything(theirs)
    ours.history.undo()
    assert ours.ids_by_name(["p7.svg"]) == {"p7.svg": 8}
