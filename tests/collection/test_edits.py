import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchstudio import Among, Search, import_sources, table
from sketchstudio.collection import TYPES, Collection
from sketchstudio.collection.results import Columns
from sketchstudio.errors import ConflictError, StudioError
from sketchstudio.sketch import Entry, Sketch

ids = st.lists(st.integers(1, 8), min_size=1, max_size=5)
words = st.sampled_from(["a", "b", "c", "<b>x</b>", "'; DROP TABLE sketch --", "=1+1", "猫"])
values = st.sampled_from([None, "x", "007", 1, 2.5, True, "2024-03-01"])
edits = st.one_of(
    st.tuples(st.just("label"), ids, st.none() | words),
    st.tuples(st.just("accept"), st.dictionaries(st.integers(1, 8), words)),
    st.tuples(st.just("revert_labels"), ids),
    st.tuples(st.just("tag"), ids, st.lists(words), st.lists(words)),
    st.tuples(st.just("note"), ids, words),
    st.tuples(st.just("exclude"), ids, st.booleans()),
    st.tuples(st.just("remove"), ids),
    st.tuples(
        st.just("add"), st.builds(lambda n, label: dash(n, label), st.integers(5, 12), words)
    ),
    st.tuples(
        st.just("name_part"), st.integers(1, 8), st.sets(st.integers(0, 1)), st.none() | words
    ),
    st.tuples(st.just("add_category"), words),
    st.tuples(st.just("rename_categories"), st.dictionaries(words, words)),
    st.tuples(st.just("delete_categories"), st.lists(words)),
    st.tuples(st.just("decide"), words, words, st.dictionaries(words, st.none() | words)),
    st.tuples(st.just("add_field"), words, st.sampled_from(TYPES)),
    st.tuples(st.just("rename_field"), words, words),
    st.tuples(st.just("delete_field"), words),
    st.tuples(st.just("change_type"), words, st.sampled_from(TYPES)),
    st.tuples(st.just("set_value"), ids, words, values),
    st.tuples(
        st.just("annotate"),
        words,
        st.dictionaries(words, st.dictionaries(st.integers(1, 8), values)),
    ),
    st.tuples(st.sampled_from(["undo", "redo"])),
)


def dash(number, label):
    return Entry(str(number), Sketch.from_strokes([[(0, 0), (number, 1)], [(1, 1)]]), label)


def state(collection):
    entries = [replace(e, sketch=e.sketch.digest()) for e in collection.entries(collection.ids())]
    facts = [collection.facts(kind) for kind in ("a", "b", "猫")]
    return entries, collection.overview(), facts, list(collection.fields().values())


@given(st.lists(edits, max_size=12))
def test_undoing_any_edits_restores_the_start_and_redoing_the_end(script):
    with tempfile.TemporaryDirectory() as folder:
        with Collection(Path(folder) / "c", create=True) as collection:
            collection.add(dash(n, "ab"[n % 2]) for n in range(1, 9))
            start = state(collection)
            for name, *arguments in script:
                with suppress(StudioError):  # such as for a field that is not there
                    getattr(collection.edit if arguments else collection.history, name)(*arguments)
            end = state(collection)
        with Collection(Path(folder) / "c") as reopened:
            steps = len(list(iter(reopened.history.undo, None)))
            assert state(reopened) == start
            for _ in range(steps):
                reopened.history.redo()
            assert state(reopened) == end


def test_a_bulk_edit_is_one_step_and_an_empty_one_is_none(collection):
    collection.edit.label(collection.ids(), "thing")
    collection.edit.label(collection.ids(), " thing ")
    assert collection.history.undo().title == "Label 48 sketches “thing”"
    assert collection.history.undo() is None


def test_changes_can_be_listed_and_reverted(collection):
    collection.edit.label([1], "trike")
    collection.edit.label([2], "scooter", source="model")
    assert collection.ids("relabelled=yes").tolist() == [1, 2]
    assert collection.ids("label_source=model").tolist() == [2]
    collection.edit.revert_labels([1, 2])
    assert collection.values("label", [1, 2]) == ["bicycle", "bicycle"]


def test_categories_can_swap_names_and_merge(collection):
    fish = collection.ids("label=fish").tolist()
    collection.edit.rename_categories({"fish": "mug", "mug": "fish"})
    assert collection.ids("label=mug").tolist() == fish
    collection.edit.rename_categories({"mug": "house"})
    collection.edit.delete_categories(["bicycle"])
    collection.edit.add_category("new")
    assert collection.overview().categories == {"fish": 12, "house": 24, "new": 0}
    assert collection.overview().unlabelled == 12


def test_names_and_content_decide_what_is_the_same_sketch(collection):
    first, other = dash(1, "a"), dash(2, "a")
    clash, copy = replace(other, name="1"), replace(first, name="copy")
    assert collection.add([first, first, clash, copy]) == 3
    assert collection.add([first, clash, copy]) == 0
    assert len(set(collection.values("name", collection.ids()))) == 51


def test_importing_again_fills_only_what_was_never_said(collection):
    collection.add([dash(1, None), replace(dash(2, "a"), fields={"age": "5", "who": "x"})])
    collection.edit.set_value([50], "age", None)
    collection.edit.rename_field("who", "child")
    collection.add(replace(dash(n, "b"), fields={"age": "7", "who": "y"}) for n in (1, 2))
    assert collection.columns(["label", "age", "child"], [49, 50]) == {
        "label": ["b", "a"],
        "age": [7, None],
        "child": ["y", "x"],
    }


def test_a_field_keeps_its_values_through_a_change_of_type(collection):
    collection.edit.annotate("", {"child": {1: "007", 2: "12"}})
    collection.edit.change_type("child", "number")
    assert collection.values("child", [1, 2]) == [7, 12]
    with pytest.raises(StudioError, match="child takes a number, not “six”"):
        collection.edit.set_value([1], "child", "six")
    with pytest.raises(StudioError, match="not a date"):
        collection.edit.change_type("child", "date")
    collection.edit.change_type("child", "text")
    assert collection.values("child", [1, 2]) == ["007", "12"]


def test_an_edit_is_refused_if_its_target_is_not_as_the_user_saw_it(collection):
    with Collection(collection.path) as elsewhere:
        elsewhere.edit.note([1], "theirs")
    with pytest.raises(ConflictError, match="theirs"):
        collection.edit.note([1, 2], "mine", seen=[""])
    assert collection.values("note", [1, 2]) == ["theirs", None]


def test_undo_reverses_only_the_step_that_it_names(collection):
    mine = collection.edit.label([1], "mine")
    with Collection(collection.path) as elsewhere:
        elsewhere.history.undo()
        elsewhere.edit.label([2], "mine")
    with pytest.raises(ConflictError):
        collection.history.undo(mine)
    assert collection.values("label", [1, 2]) == ["bicycle", "mine"]


def test_a_note_saved_as_it_is_typed_is_one_step(collection):
    step = None
    for text in ("a", "a n", "a note"):
        step = collection.edit.note([1], text, extend=step)
    collection.history.undo(step)
    assert (collection.entry(1).note, collection.history.next_undo()) == ("", None)


def test_a_models_label_stays_the_models_when_it_fills_a_blank(tmp_path, entries):
    unlabelled = replace(entries[0], label=None)
    with Collection(tmp_path / "a.sketches", create=True) as collection:
        collection.add([unlabelled])
        collection.add([replace(unlabelled, label="fish", label_source="model")])
        found = collection.entry(1)
    assert (found.label, found.label_source, found.imported_label) == ("fish", "model", None)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda c: c.edit.label(c.ids() > 5, "a mask"),
        lambda c: c.edit.remove(["1", "2"]),
        lambda c: c.edit.tag(1, ["one id"]),
        lambda c: c.edit.label([1], 5),
        lambda c: c.edit.note([1], None),
        lambda c: c.edit.annotate("A list", {"age": [4, 5]}),
        lambda c: c.ids(Among(c.ids() > 5)),
        lambda c: c.ids(Search(5)),
        lambda c: c.sketches(1),
        lambda c: c.add(c.sketches([1])),
        lambda c: Sketch.from_strokes([[1, 2, 3]]),
        lambda c: import_sources(c, table(c)),
    ],
)
def test_a_bad_argument_is_refused_and_changes_nothing(collection, mistake):
    revision = collection.revision()
    with pytest.raises(StudioError):
        mistake(collection)
    assert collection.revision() == revision


def test_a_stale_result_neither_sorts_nor_is_counted(collection):
    provenance = collection.results.provenance(fields=["label"])
    collection.results.save("test", "", {}, {}, provenance, columns=Columns([1], {"score": [1]}))
    assert collection.counts("score")[1] == 1
    collection.edit.label([1], "other")
    for read in (collection.counts, lambda name: collection.ids(order=name)):
        with pytest.raises(StudioError, match="score is stale"):
            read("score")


@pytest.mark.parametrize(
    "use",
    [
        lambda c, ids: c.edit.label(ids, "cat"),
        lambda c, ids: c.edit.accept(dict.fromkeys(ids, "cat")),
        lambda c, ids: c.edit.revert_labels(ids),
        lambda c, ids: c.edit.tag(ids, ["red"]),
        lambda c, ids: c.edit.tag_groups([("red", ids)]),
        lambda c, ids: c.edit.note(ids, "odd"),
        lambda c, ids: c.edit.set_value(ids, "age", 3),
        lambda c, ids: c.edit.exclude(ids),
        lambda c, ids: c.edit.remove(ids),
        lambda c, ids: c.edit.crop(ids, None),
        lambda c, ids: c.edit.name_part(ids[-1], [0], "door"),
        lambda c, ids: c.edit.annotate("Ages", {"age": dict.fromkeys(ids, 3)}),
        lambda c, ids: c.values("label", ids),
        lambda c, ids: c.sketches(ids),
    ],
)
def test_an_id_that_no_sketch_has_is_refused(collection, use):
    before = collection.edit.add_field("age", "number")
    with pytest.raises(StudioError, match=r"^no sketch has the id 999$"):
        use(collection, [1, 999])
    assert collection.history.next_undo() == before


def test_an_edit_passes_over_sketches_that_were_erased_since_they_were_chosen(collection):
    collection.edit.remove([2])
    collection.erase([3])
    collection.edit.label([1, 2, 3], "cat")
    assert collection.values("label", [1, 2]) == ["cat", "cat"]
    with pytest.raises(StudioError, match="id 999"):
        collection.edit.label([3, 999], "cat")
