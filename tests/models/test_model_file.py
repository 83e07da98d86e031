import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from sketchstudio.errors import StudioError
from sketchstudio.models import model_file
from sketchstudio.models.catalogue import MODELS
from sketchstudio.models.model_file import load_model, save_model
from sketchstudio.starter import draw
from sketchstudio.tasks.training import train

RELEASED = Path(__file__).parents[1] / "released" / "format-1"
UNSEEN = [draw("house", "front", 99), draw("fish", "simple", 99)]


@pytest.fixture
def saved(collection, tmp_path):
    save_model(train(collection, "knn", "layout"), tmp_path / "model")
    return tmp_path / "model"


@pytest.mark.parametrize("name", MODELS)
def test_a_saved_model_guesses_as_before(name, collection, entries, tmp_path):
    trained = train(collection, name, "layout")
    save_model(trained, tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    for before, after in zip(trained.guess(UNSEEN), loaded.guess(UNSEEN), strict=True):
        assert dict(after) == pytest.approx(dict(before), abs=1e-4)
    assert [guesses[0].label for guesses in loaded.guess(UNSEEN)] == ["house", "fish"]
    assert loaded.has_seen(entries[0].sketch)
    assert not loaded.has_seen(UNSEEN[0])


def test_a_pickle_inside_is_refused(saved):
    with np.load(saved) as stored:
        arrays = dict(stored) | {"vectors_": np.array([print], object)}
    with saved.open("wb") as file:
        np.savez(file, **arrays)
    with pytest.raises(StudioError, match="damaged"):
        load_model(saved)


def test_a_cut_file_is_refused(saved):
    saved.write_bytes(saved.read_bytes()[:2000])
    with pytest.raises(StudioError, match="not a Sketch Studio model"):
        load_model(saved)


def test_a_newer_format_is_refused(saved, monkeypatch):
    monkeypatch.setattr(model_file, "FORMAT", 0)
    with pytest.raises(StudioError, match="newer version"):
        load_model(saved)


def damaged_versions(arrays):
    header = json.loads(str(arrays["header"]))
    for key in header:
        yield arrays | {"header": json.dumps(header | {key: None})}
    yield arrays | {"header": json.dumps(header | {"parameters": {}})}
    yield arrays | {"header": json.dumps(header | {"sharpness": float("nan")})}
    for key, value in arrays.items():
        if key in ("header", "C_"):  # C is only reported
            continue
        yield {k: v for k, v in arrays.items() if k != key}
        if key not in ("seen", "classes_"):
            yield arrays | {key: np.full(value.shape, "x")}
            yield arrays | {key: np.full(value.shape, np.nan)}
        if key in ("classes_", "support_vectors_", "biases_"):
            yield arrays | {key: value[:-1]}
        if key in ("columns_", "targets_", "joins_"):
            yield arrays | {key: value + 10**6}


@pytest.mark.parametrize(
    "name", ["knn", "gda-per-category", "ova-svm", "ovo-svm", "balanced-svm", "neural-net", "ridge"]
)
def test_any_damaged_part_is_refused_in_one_line(name, tmp_path):
    with np.load(RELEASED / f"{name}.sketchmodel") as stored:
        arrays = dict(stored)
    for damaged in damaged_versions(arrays):
        np.savez(tmp_path / "model.npz", **damaged)
        with pytest.raises(StudioError, match=r"model.npz: (.* is damaged|not a Sketch.*)$"):
            load_model(tmp_path / "model.npz")


def test_a_changed_byte_is_refused_or_harmless(saved):
    whole, vectors = saved.read_bytes(), np.eye(100)[:3]
    expected = load_model(saved).probabilities(vectors)
    for place in [*range(0, 200, 3), *range(len(whole) - 400, len(whole), 2)]:
        saved.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        with suppress(StudioError):
            assert np.array_equal(load_model(saved).probabilities(vectors), expected)


def test_weights_for_other_features_are_refused(saved):
    with pytest.raises(StudioError, match="does not fit its hog-bof features"):
        replace(load_model(saved), features="hog-bof").guess(UNSEEN)
