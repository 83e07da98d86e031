"""The real SigLIP 2 runs only where SKETCHSTUDIO_SIGLIP names a copy and the extra is installed."""

import os
from pathlib import Path

import pytest

from sketchstudio import search
from sketchstudio.errors import StudioError
from sketchstudio.features import semantic
from sketchstudio.starter import draw
from sketchstudio.tasks.reviewing import suggest
from sketchstudio.tasks.training import recogniser_of_words


@pytest.fixture
def _siglip():
    folder = os.environ.get("SKETCHSTUDIO_SIGLIP")
    if not folder or semantic.what_is_missing() == semantic.HOW_TO_INSTALL:
        pytest.skip("needs the semantic extra, and SKETCHSTUDIO_SIGLIP")
    semantic.use_folder(Path(folder))


@pytest.mark.usefixtures("_siglip")
def test_any_labels_can_be_told_apart_with_no_training():
    recogniser = recogniser_of_words(["bike", "kitten", "coffee cup", "rocket"])
    sketches = [draw("cat", "sitting"), draw("bicycle", "city"), draw("mug", "round")]
    assert [best.label for best, *_ in recogniser.guess(sketches)] == [
        "kitten",
        "bike",
        "coffee cup",
    ]


@pytest.mark.usefixtures("_siglip")
def test_search_by_words(collection):
    collection.edit.remove(collection.ids()[16:])
    found = search(collection, "animal that swims", 4).ids
    assert set(collection.values("label", found)) == {"fish"}


@pytest.mark.usefixtures("_siglip")
def test_listed_words_take_the_spelling_of_a_category(collection):
    guesses = suggest(collection, [1], ["Fish", " FISH", "rocket"]).guesses[1]
    assert {guess.label for guess in guesses} == {"fish", "rocket"}


@pytest.mark.usefixtures("_siglip")
def test_a_half_copied_model_is_named_and_forgotten(tmp_path):
    for name in semantic.FILES:
        with (semantic.model_folder() / name).open("rb") as whole:
            (tmp_path / name).write_bytes(whole.read(100_000))
    semantic.use_folder(tmp_path)
    with pytest.raises(StudioError, match="may be incomplete"):
        recogniser_of_words(["cat", "dog"])
    assert semantic.what_is_missing() == semantic.HOW_TO_DOWNLOAD


def test_without_the_model_the_error_says_how_to_get_it():
    with pytest.raises(StudioError, match=r"pip install|sketchstudio get siglip"):
        recogniser_of_words(["cat", "dog"])


def test_a_folder_with_another_model_is_refused(tmp_path):
    for name in semantic.FILES:
        (tmp_path / name).write_text("{}")
    with pytest.raises(StudioError, match="another model"):
        semantic.use_folder(tmp_path)
