import numpy as np
import pytest

from sketchstudio.errors import StudioError
from sketchstudio.features.spatial import Layout
from sketchstudio.starter import draw
from sketchstudio.tasks import similarity
from sketchstudio.tasks.similarity import build_index, make_map, saved_map, similar
from sketchstudio.tasks.vector_cache import VectorCache, clear_cache
from sketchstudio.tasks.vectors import vectors, vectors_of


def test_similar_sketches_are_of_the_scope_and_never_the_sketch_itself(collection, monkeypatch):
    like = build_index(collection, "hog-bof").like(draw("mug", "round", 99), 5)
    assert set(collection.values("label", like)) == {"mug"}
    found = similar(collection, "mug/round-1", 5, "hog-bof")
    assert sorted(found.names) == [f"mug/round-{n}" for n in range(2, 7)]
    assert found.similarity.tolist() == sorted(found.similarity, reverse=True)
    fish = similar(collection, "mug/round-1", 20, "hog-bof", where="label=fish")
    assert collection.values("label", fish.ids) == ["fish"] * 12
    monkeypatch.setattr(similarity, "MOST_INDEXED", 10)
    assert "a sample of 10 of 48" in similar(collection, "mug/round-1", 5, "hog-bof").method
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


def test_vectors_are_in_the_tables_order(collection, entries):
    fish = [entry.sketch for entry in entries if entry.label == "fish"]
    assert np.array_equal(
        vectors(collection, "layout", where="label=fish"), Layout().transform(fish)
    )


def test_the_cache_changes_nothing_whether_full_cleared_or_damaged(collection, home):
    (home / "cache").unlink()
    fresh = vectors_of(collection, [3, 1, 3], "layout")
    assert np.array_equal(vectors_of(collection, [3, 1, 3], "layout"), fresh)
    VectorCache("layout")._path.write_bytes(b"rubbish" * 1000)
    assert np.array_equal(vectors_of(collection, [3, 1, 3], "layout"), fresh)
    clear_cache()
    assert np.array_equal(vectors_of(collection, [1], "layout"), fresh[1:2])
