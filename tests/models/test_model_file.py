import numpy as np
import pytest

from sketchstudio.errors import StudioError
from sketchstudio.models import model_file
from sketchstudio.models.catalogue import MODELS
from sketchstudio.models.model_file import load_model, save_model
from sketchstudio.starter import draw
from sketchstudio.tasks.training import train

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
