import zipfile

import numpy as np
import pytest

from sketchstudio.formats import read_sources
from sketchstudio.locations import RESOURCES
from sketchstudio.sketch import Sketch
from sketchstudio.starter import starter_entries
from sketchstudio.tasks.library import SHIPPED, load_recogniser


@pytest.fixture(scope="module")
def pictures(real_data):
    with zipfile.ZipFile(real_data / "tu-berlin-png.zip") as archive:
        yield archive


@pytest.mark.parametrize(("name", "least"), [("ova-svm", 0.75), ("network", 0.95)])
def test_the_starter_sketches_are_recognisable(name, least):
    entries = starter_entries(1)
    guesses = load_recogniser(name).guess([entry.sketch for entry in entries])
    found = [entry.label in dict(top) for entry, top in zip(entries, guesses, strict=True)]
    assert np.mean(found) > least
    assert len(load_recogniser(name).categories) == 250


def test_the_network_is_within_its_size():
    files = ("embedding.onnx", "network.sketchmodel", "seen-tu-berlin.npy", "seen-quickdraw.npy")
    assert sum((RESOURCES / "models" / name).stat().st_size for name in files) < 15e6


@pytest.mark.parametrize(("name", "least"), [("ova-svm", 0.585), ("network", 0.79)])
def test_accuracy_on_a_quarter_of_the_test_tenth(name, least, pictures):
    """The same 500 every time, so a floor can be within two points of what they score."""
    names = [n for n in pictures.namelist() if n.endswith("1.png")][::4]
    guesses = load_recogniser(name).guess([Sketch(picture=pictures.read(n)) for n in names], 1)
    assert (
        np.mean([n.split("/")[1] == g[0].label for n, g in zip(names, guesses, strict=True)])
        > least
    )


@pytest.mark.parametrize("name", SHIPPED)
def test_an_svg_and_its_png_are_one_sketch(name, real_data, pictures):
    model, disagreements = load_recogniser(name), 0
    for entry in read_sources([real_data / "tu-berlin-svg"]):
        twin = Sketch(picture=pictures.read(f"png/{entry.name[:-3]}png"))
        first, second = model.guess([entry.sketch, twin], 1)
        disagreements += first[0].label != second[0].label
        in_training = not entry.name.endswith("1.svg")
        assert model.has_seen(entry.sketch) == model.has_seen(twin) == in_training
    assert disagreements <= 1
