import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchstudio.collection import Collection, Query
from sketchstudio.collection.query import ORDERS, STATES
from sketchstudio.sketch import Entry, Sketch

ids = st.lists(st.integers(1, 8), min_size=1, max_size=5)
words = st.sampled_from(["a", "b", "c", "<b>x</b>", "'; DROP TABLE sketch --", "=1+1", "猫"])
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
    st.tuples(st.sampled_from(["undo", "redo"])),
)


def dash(number, label):
    return Entry(str(number), Sketch.from_strokes([[(0, 0), (number, 1)], [(1, 1)]]), label)


def state(collection):
    entries = [replace(e, sketch=e.sketch.digest()) for e in collection.entries(collection.ids())]
    return entries, collection.overview(), [collection.facts(kind) for kind in ("a", "b", "猫")]


@given(st.lists(edits, max_size=12))
def test_undoing_any_edits_restores_the_start_and_redoing_the_end(script):
    with tempfile.TemporaryDirectory() as folder:
        with Collection(Path(folder) / "c", create=True) as collection:
            collection.add(dash(n, "ab"[n % 2]) for n in range(1, 9))
            start = state(collection)
            for name, *arguments in script:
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
    assert collection.history.undo() == "Label 48 sketches “thing”"
    assert collection.history.undo() is None


def test_changes_can_be_listed_and_reverted(collection):
    collection.edit.label([1], "trike")
    collection.edit.label([2], "scooter", source="model")
    assert collection.ids(Query(states=("changed",))).tolist() == [1, 2]
    assert collection.ids(Query(states=("model-labelled",))).tolist() == [2]
    collection.edit.revert_labels([1, 2])
    assert collection.column("label", [1, 2]) == ["bicycle", "bicycle"]


def test_categories_can_swap_names_and_merge(collection):
    fish = collection.ids(Query("fish")).tolist()
    collection.edit.rename_categories({"fish": "mug", "mug": "fish"})
    assert collection.ids(Query("mug")).tolist() == fish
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
    assert len(set(collection.column("name", collection.ids()))) == 51


def test_search_is_literal_and_ignores_case(collection):
    collection.edit.note([3], "100% ÉTÉ")
    collection.edit.tag([4], ["big, red"])
    assert collection.ids(Query(text="% été")).tolist() == [3]
    assert collection.ids(Query(text="_")).tolist() == []
    assert collection.ids(Query(tag="red")).tolist() == [4]


@pytest.mark.parametrize("order", ORDERS)
def test_every_order_keeps_every_sketch(order, collection):
    assert sorted(collection.ids(Query(order=order, descending=True))) == list(range(1, 49))


def test_filters_on_guesses_and_strokes(collection):
    collection.results.save_guesses([(1, "fish", 0.9), (2, "bicycle", 0.3)], "a model")
    assert collection.ids(Query(states=("misclassified",))).tolist() == [1]
    assert collection.ids(Query(max_confidence=0.5)).tolist() == [2]
    assert collection.ids(Query(order="confidence"))[:2].tolist() == [2, 1]
    assert min(collection.column("strokes", collection.ids(Query(min_strokes=12)))) >= 12
    assert len(collection.ids(Query(states=tuple(STATES)))) == 0
