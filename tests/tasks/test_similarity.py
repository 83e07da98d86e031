import numpy as np
import pytest

from sketchstudio.errors import StudioError
from sketchstudio.features.spatial import Layout
from sketchstudio.sketch import Entry
from sketchstudio.starter import draw, starter_entries
from sketchstudio.tasks.exploring import (
    build_index,
    index_if_quick,
    make_map,
    mapping,
    saved_map,
    similar,
)
from sketchstudio.tasks.vectors import vectors


def test_similar_sketches_are_of_the_scope_and_never_the_sketch_itself(collection):
    like, _ = build_index(collection, "hog-bof").like(draw("mug", "round", 99), 5)
    assert set(collection.values("label", like)) == {"mug"}
    found = similar(collection, "mug/round-1", 5, "hog-bof")
    assert sorted(found.names) == [f"mug/round-{n}" for n in range(2, 7)]
    assert found.similarity.tolist() == sorted(found.similarity, reverse=True)
    fish = similar(collection, "mug/round-1", 20, "hog-bof", where="label=fish")
    assert collection.values("label", fish.ids) == ["fish"] * 12
    assert found.details == "Ranked by cosine among 47 sketches, by hog-bof features."
    with pytest.raises(StudioError, match="no sketch is called cup"):
        similar(collection, "cup")


def test_the_map_puts_like_with_like_and_its_positions_are_fields(collection):
    layout = make_map(collection, "hog-bof", where="label!=mug")
    nearest = abs(layout.positions[1:] - layout.positions[0]).sum(axis=1).argmin() + 1
    assert collection.values("label", layout.ids[[0, nearest]]) == ["bicycle"] * 2
    assert collection.values("map_y", layout.ids) == pytest.approx(layout.positions[:, 1], abs=1e-5)
    assert (collection.count("map_x="), saved_map(collection).stale) == (12, False)
    collection.edit.remove([1])
    assert saved_map(collection).stale
    assert saved_map(collection).positions == pytest.approx(layout.positions[1:])


def test_similar_sketches_use_the_maps_vectors_unless_those_cannot_describe_a_drawing(collection):
    usual = build_index(collection).features
    make_map(collection, "layout")
    assert "by layout features" in similar(collection, "mug/round-1").details
    assert index_if_quick(collection).features == "layout"
    make_map(collection, np.random.default_rng(0).normal(size=(48, 4)))
    assert build_index(collection).features == usual


def test_vectors_are_in_the_tables_order(collection, entries):
    fish = [entry.sketch for entry in entries if entry.label == "fish"]
    assert np.array_equal(
        vectors(collection, "layout", where="label=fish"), Layout().transform(fish)
    )


def test_the_shortlist_holds_the_truly_most_similar(collection):
    collection.add(starter_entries(8))
    everything, ids = vectors(collection, "layout"), collection.ids()
    cosines = everything @ everything[0] / np.linalg.norm(everything, axis=1)
    found = similar(collection, collection.entry(1).name, 10, "layout")
    assert len(ids) > 200
    assert found.ids.tolist() == ids[np.argsort(-cosines)[1:11]].tolist()


def nearest_labels(collection, layout, rows, among):
    gaps = np.linalg.norm(layout.positions[rows, None] - layout.positions[among], axis=2)
    gaps[np.equal.outer(rows, among)] = np.inf
    return collection.values("label", layout.ids[among][gaps.argmin(axis=1)])


def test_sketches_that_are_not_landmarks_are_placed_with_their_like(collection, monkeypatch):
    monkeypatch.setattr(mapping, "LANDMARKS", 32)
    layout, rows = make_map(collection, "hog-bof"), np.arange(48)
    assert layout.method == "t-SNE of 48 sketches, by hog-bof features, through 32 landmarks."
    assert len(np.unique(layout.positions, axis=0)) == 48
    assert nearest_labels(collection, layout, rows, rows) == collection.values("label", layout.ids)


def test_a_few_new_sketches_join_the_map_and_many_get_a_new_one(collection):
    first = make_map(collection, "hog-bof")
    collection.add([Entry("new", draw("mug", "round", 99))])
    second = make_map(collection, "hog-bof")
    assert np.array_equal(second.positions[:48], first.positions)
    assert nearest_labels(collection, second, np.array([48]), np.arange(48)) == ["mug"]
    assert second.method.endswith("1 joined later.")
    assert not saved_map(collection).stale
    collection.add(Entry(f"sun {n}", draw("sun", "rays", n)) for n in range(20))
    assert "joined" not in make_map(collection, "hog-bof").method
