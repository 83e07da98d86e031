import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchstudio.collection import Collection
from sketchstudio.errors import ConflictError, StudioError
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.parts import Piece, assigned, pieces_of
from sketchstudio.tasks.exporting import export
from sketchstudio.tasks.importing import import_sources

LINES = Sketch.from_strokes([[(0, 0), (60, 0)], [(0, 10), (30, 10)], [(0, 20), (10, 20)]])


@pytest.fixture
def animals(tmp_path):
    with Collection(tmp_path / "animals.sketches", create=True) as made:
        made.add(Entry(str(n), LINES, label) for n, label in enumerate(["cat", "cat", "dog"]))
        yield made


@given(
    st.lists(
        st.tuples(
            st.integers(0, 1),
            st.sets(st.integers(0, 8), min_size=2, max_size=2).map(sorted),
            st.sampled_from(["ear", "tail", None]),
        )
    )
)
def test_pieces_always_cover_the_drawing_and_have_the_name_last_given(paints):
    parts, eighths = {}, [[None] * 8, [None] * 8]
    for stroke, (start, end), name in paints:
        parts = assigned(parts, {Piece(stroke, start / 8, end / 8): name})
        eighths[stroke][start:end] = [name] * (end - start)
    found = [[], []]
    for (stroke, start, end), name in pieces_of(parts, 2).items():
        found[stroke] += [name] * round(8 * (end - start))
    assert found == eighths


def test_a_cut_changes_neither_the_drawing_nor_its_stroke_count(animals):
    halves = {Piece(0, 0, 0.25): None, Piece(0, 0.25, 1): None}
    animals.edit.name_pieces("Cut", {1: halves})
    entry = animals.entry(1)
    assert list(pieces_of(entry.parts, 3)) == [*halves, Piece(1), Piece(2)]
    assert (entry.sketch.digest(), animals.values("strokes", [1])) == (LINES.digest(), [3])
    assert animals.count("parts=") == 3
    with pytest.raises(StudioError):
        animals.edit.name_part(1, [3], "tail")


def test_parts_are_filters_and_measures_that_follow_undo(animals):
    assert "part_count" not in list(animals.fields())
    animals.edit.name_pieces("Paint", {1: {Piece(0, 0, 0.5): "it's", Piece(2): "tail"}})
    animals.edit.name_part(2, [0, 1, 2], "it's")
    names = ["tail.count", "tail.ink_share", "tail.order", "it's.ink_share", "part_count"]
    assert list(animals.columns(names, [1, 2, 3]).values()) == [
        [1, 0, None],
        [pytest.approx(10), 0, None],
        [2, None, None],
        [pytest.approx(30), pytest.approx(100), None],
        [2, 1, None],
    ]
    assert animals.ids("parts_done=no").tolist() == [1, 3]
    assert animals.ids("parts=tail").tolist() == [1]
    animals.history.undo()
    assert animals.ids("parts_done=no").tolist() == [1, 2, 3]
    with pytest.raises(StudioError, match="no field"):
        animals.ids("tial.count>0")
    animals.edit.measure_part("tail")
    animals.edit.rename_part("tail", "rear")
    assert [name for name in animals.fields() if "." in name] == [
        f"rear.{what}" for what in ("count", "ink_share", "order")
    ]


def test_keys_stay_put_through_deleting_and_renaming(animals):
    for stroke, name in enumerate(["tail", "ear", "body"]):
        animals.edit.name_part(1, [stroke], name)
    animals.edit.name_part(3, [0], "tail")
    animals.edit.delete_part("cat", "ear")
    animals.edit.rename_part("tail", "rear")
    animals.edit.rename_categories({"cat": "lynx"})
    assert animals.part_lists() == {"lynx": ["rear", None, "body"], "dog": ["rear"]}
    assert animals.values("parts", [1, 3]) == [("body", "rear"), ("rear",)]
    animals.edit.add_parts("lynx", ["paw"])
    animals.edit.rename_part("rear", "body", only="lynx")
    assert animals.part_lists() == {"lynx": [None, "paw", "body"], "dog": ["rear"]}
    assert animals.entry(1).parts == {"body": (0, 2)}
    for _ in range(5):
        animals.history.undo()
    assert animals.part_lists() == {"cat": ["tail", "ear", "body"], "dog": ["tail"]}


def test_accepted_parts_are_the_models_and_never_overwrite(animals):
    animals.edit.name_part(1, [0], "tail")
    with pytest.raises(ConflictError):
        animals.edit.accept_parts(1, {Piece(0): "ear"})
    animals.edit.accept_parts(1, {Piece(1): "ear", Piece(2): "ear"})
    animals.edit.name_part(1, [1], "leg")
    assert animals.values("parts_source", [1, 2]) == ["model", None]
    animals.edit.name_part(1, [0, 1, 2], "leg")
    assert animals.values("parts_source", [1]) == ["user"]


@pytest.mark.parametrize("file", ["out.ndjson", "out.zip"])
def test_cuts_and_model_labelled_parts_survive_export(animals, tmp_path, file):
    animals.edit.name_pieces("Cut", {1: {Piece(0, 0, 0.3): "ear", Piece(0, 0.3, 1): None}})
    animals.edit.accept_parts(1, {Piece(1): "tail"})
    export(animals, tmp_path / file)
    with Collection(tmp_path / "back.sketches", create=True) as back:
        import_sources(back, [tmp_path / file])
        [entry] = back.entries(back.ids("parts=ear"))
    assert (entry.parts, entry.parts_source) == (animals.entry(1).parts, "model")


def test_a_list_beside_the_drawings_names_their_part_numbers(animals, tmp_path):
    folder = tmp_path / "spg"
    folder.mkdir()
    (folder / "ant.txt").write_text("head\r\nlegs\r\n")
    (folder / "notes.txt").write_text("something else")
    strokes = [[[0, 5, 9], [0, 5, number], [number] * 3] for number in (1, 0, 2)]
    (folder / "ant_valid.ndjson").write_text(f'{{"key_id": "a", "drawing": {strokes}}}')
    report = import_sources(animals, [folder])
    entry = animals.entry(4)
    assert (entry.label, entry.fields, report.skipped) == ("ant", {"split": "valid"}, 1)
    assert entry.parts == {"legs": (0,), "head": (1,), "2": (2,)}
