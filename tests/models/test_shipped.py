import json
import zipfile
import zlib

import numpy as np
import pytest

from sketchstudio.errors import StudioError
from sketchstudio.formats import read_sources
from sketchstudio.locations import RESOURCES
from sketchstudio.models.model_file import load_model, save_model
from sketchstudio.sketch import Sketch
from sketchstudio.starter import draw, starter_entries
from sketchstudio.tasks.training import SHIPPED, load_recogniser

NETWORKS = ("network", "fast")
CORNERS = np.radians(144 * np.arange(6))
STAR = Sketch.from_strokes([np.column_stack([np.sin(CORNERS), -np.cos(CORNERS)])])
TRIANGLE = Sketch.from_strokes([[(0, 90), (52, 0), (100, 88), (0, 90)]])
SCRIBBLES = [
    Sketch.from_strokes([np.random.default_rng(seed).normal(size=(80, 2)).cumsum(axis=0)])
    for seed in range(20)
]


@pytest.fixture(scope="module")
def pictures(real_data):
    with zipfile.ZipFile(real_data / "tu-berlin-png.zip") as archive:
        yield archive


@pytest.fixture(scope="module")
def doodles(real_data):
    """Each with its word and its lot. Lots 1 and 21 are kept out of training."""
    with zipfile.ZipFile(real_data / "quickdraw-simplified.zip") as archive:
        lines = [
            line for name in archive.namelist() for line in archive.open(name).readlines()[:40]
        ]
    return [
        (
            Sketch.from_strokes(np.transpose(stroke) for stroke in each["drawing"]),
            each["word"],
            lot,
        )
        for each in map(json.loads, lines)
        if (lot := zlib.crc32(each["key_id"].encode()) % 40) in (1, 3, 21)
    ]


@pytest.mark.parametrize(
    ("name", "categories", "least"),
    [("ova-svm", 250, 0.75), ("network", 397, 0.95), ("fast", 397, 0.9)],
)
def test_the_starter_sketches_are_recognisable(name, categories, least):
    entries = starter_entries(1)
    guesses = load_recogniser(name).guess([entry.sketch for entry in entries])
    found = [entry.label in dict(top) for entry, top in zip(entries, guesses, strict=True)]
    assert np.mean(found) > least
    assert len(load_recogniser(name).categories) == categories


@pytest.mark.parametrize("name", NETWORKS)
def test_plain_shapes_are_known_and_scribbles_are_not(name):
    star, triangle, *scribbles = load_recogniser(name).recognise([STAR, TRIANGLE, *SCRIBBLES])
    assert (star.guesses[0].label, star.is_sure) == ("star", True)
    assert (triangle.guesses[0].label, triangle.is_sure) == ("triangle", True)
    assert not any(each.is_sure for each in scribbles)
    assert sum(each.is_unknown for each in scribbles) >= 15


def test_among_limits_the_guesses_and_keeps_the_users_spelling():
    model = load_recogniser().among(["Bear", "hot_dog", "HOUSE", "television", "tv"])
    house, star, scribble = model.recognise([draw("house", "front"), STAR, SCRIBBLES[0]], top=9)
    assert set(dict(house.guesses)) == {"Bear", "hot_dog", "HOUSE", "tv"}
    assert sum(dict(house.guesses).values()) == pytest.approx(1)
    assert (house.guesses[0].label, house.is_sure) == ("HOUSE", True)
    assert scribble.is_unknown
    assert len(star.guesses) == 4


@pytest.mark.parametrize(
    ("labels", "message"),
    [(["cat", "girafe"], "“girafe”; did you mean “giraffe”"), (["cat", "Cat"], "at least two")],
)
def test_among_refuses_what_it_cannot_choose_from(labels, message):
    with pytest.raises(StudioError, match=message):
        load_recogniser().among(labels)


def test_a_saved_network_still_knows_its_aliases_and_its_doubt(tmp_path):
    save_model(load_recogniser("fast"), tmp_path / "copy")
    original, copy = (
        model.among(["pants", "star"]).recognise([STAR, SCRIBBLES[0]])
        for model in (load_recogniser("fast"), load_model(tmp_path / "copy"))
    )
    assert original == copy


def test_fast_vectors_do_not_depend_on_their_batch():
    transform = load_recogniser("fast").transformer.transform
    assert np.array_equal(transform([*SCRIBBLES, STAR])[-1], transform([STAR])[0])


def test_the_networks_are_within_their_size():
    size = {path.name: path.stat().st_size for path in (RESOURCES / "models").iterdir()}
    assert size["fast.onnx"] + size["fast.sketchmodel"] < 3e6
    prefixes = ("embedding", "fast", "network", "seen")
    assert sum(each for name, each in size.items() if name.startswith(prefixes)) < 30e6


@pytest.mark.parametrize(("name", "least"), [("ova-svm", 0.585), ("network", 0.81), ("fast", 0.75)])
def test_accuracy_on_a_quarter_of_the_test_tenth(name, least, pictures):
    names = [n for n in pictures.namelist() if n.endswith("1.png")][::4]
    labels = [n.split("/")[1] for n in names]
    model = load_recogniser(name).among(labels)
    guesses = model.guess([Sketch(picture=pictures.read(n)) for n in names], 1)
    assert np.mean([g[0].label == label for g, label in zip(guesses, labels, strict=True)]) > least


@pytest.mark.parametrize(("name", "least"), [("network", 0.75), ("fast", 0.72)])
def test_accuracy_on_doodles_kept_out_of_training(name, least, doodles):
    sketches, words, _ = zip(*(each for each in doodles if each[2] != 3), strict=True)
    found = load_recogniser(name).spelled_like(set(words)).recognise(sketches)
    right = [each.guesses[0].label == word for each, word in zip(found, words, strict=True)]
    assert np.mean(right) > least
    assert np.mean([each.is_sure for each in found]) > 2 / 3


def test_training_doodles_are_told_from_the_rest(doodles):
    has_seen = load_recogniser().has_seen
    assert all(has_seen(sketch) for sketch, _, lot in doodles if lot == 3)
    assert np.mean([has_seen(sketch) for sketch, _, lot in doodles if lot != 3]) < 0.005
    assert not has_seen(Sketch.from_strokes([[(0, 0), (100, 3)]]))


@pytest.mark.parametrize("name", NETWORKS)
def test_handwritten_characters_are_seldom_taken_for_things(name, real_data):
    characters = [e.sketch for e in read_sources([real_data / "formats" / "omniglot.npz"])]
    found = load_recogniser(name).recognise(characters[:: len(characters) // 150])
    assert np.mean([each.is_sure for each in found]) <= 0.1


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
