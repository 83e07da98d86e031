"""The lines that models see in photographs and scans."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from benchmarks.photos import marks, photos
from benchmarks.picture_forms import image_of, saved
from sketchstudio.formats import Unreadable, read_sources
from sketchstudio.formats.png import to_png
from sketchstudio.locations import cache_folder
from sketchstudio.networks import network_file
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.measures import UNITS, measure
from sketchstudio.sketch.pictures import lines, network
from sketchstudio.sketch.pictures.files import decode
from sketchstudio.tasks.training import load_recogniser
from tests.formats.support import HOUSE, agreement

DRAWINGS = Path(__file__).parents[1] / "formats" / "drawings"


def photograph(sketch, size, place, page, seed=0):
    drawing = Image.new("L", page, 255)
    drawing.paste(decode(to_png(sketch)).resize((size, size)), place)
    light = np.linspace(0.6, 0.8, page[0]) * (0.25 + np.asarray(drawing) / 340)
    noise = np.random.default_rng(seed).normal(0, 0.01, light.shape)
    return saved(image_of(light + noise), "JPEG")


@pytest.fixture
def runs(monkeypatch):
    """The calls of the network."""
    calls, run = [], network.run_network
    monkeypatch.setattr(network, "run_network", lambda *a, **k: calls.append(a) or run(*a, **k))
    return calls


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("one-crayon.jpg", "umbrella"),
        ("pale-marker.jpg", "star"),
        ("solid-colour.jpg", "fish"),
        ("pencil-and-colour.jpg", "house"),
        ("scanner-footer.pdf", "fish"),
        ("dashed-frame.png", "fish"),
        ("stray-dot.svg", "fish"),
    ],
)
def test_the_drawing_is_guessed_surely(name, label):
    (entry,) = read_sources([DRAWINGS / name])
    (found,) = load_recogniser("network").recognise([entry.sketch])
    assert (found.guesses[0].label, found.is_sure) == (label, True)


def test_a_back_page_that_shows_the_front_through_is_blank():
    pages = list(read_sources([DRAWINGS / "duplex.pdf"]))
    assert [isinstance(page, Unreadable) for page in pages] == [False, True, False, True]
    assert pages[1].reason == "page 2: the picture is blank"


def test_a_clean_picture_does_not_need_the_network(runs):
    assert lines.find_lines(to_png(HOUSE))
    assert not runs


def test_lines_are_found_once(runs):
    one, other = (photograph(HOUSE, 500, (40, 60), (640, 640), seed) for seed in (1, 2))
    first = lines.find_lines(one)
    lines.find_lines(other)
    assert runs
    runs.clear()
    again = lines.find_lines(one)
    assert not runs
    assert np.array_equal(first.coverage, again.coverage)
    assert first.box == again.box

    for file in cache_folder().glob("lines*/*"):
        file.write_bytes(file.read_bytes()[:200])
    lines.find_lines(other)
    assert np.array_equal(lines.find_lines(one).coverage, first.coverage)


@pytest.mark.parametrize(("size", "is_kept"), [(300, True), (28, False)])
def test_plain_pictures_are_kept_too_unless_tiny(size, is_kept, monkeypatch):
    picture = saved(decode(to_png(HOUSE)).resize((size, size)))
    first = lines.find_lines(picture)
    lines.find_lines(to_png(HOUSE))
    decoded, as_seen = [], lines.as_seen
    monkeypatch.setattr(lines, "as_seen", lambda *a: decoded.append(a) or as_seen(*a))
    again = lines.find_lines(picture)
    assert np.array_equal(first.coverage, again.coverage)
    assert (first.box, first.colours, not decoded) == (again.box, again.colours, is_kept)


def test_a_small_drawing_in_a_large_photograph_keeps_its_detail_and_size():
    bars = [[(55 + x, 60), (55 + x, 85)] for x in range(0, 30, 5)]
    house = Sketch.from_strokes([*HOUSE.strokes, *bars])
    sketch = Sketch(picture=photograph(house, 1024, (2500, 400), (4000, 3000)))
    assert agreement(sketch, house) > 0.97
    measured = dict(zip(UNITS, measure([sketch])[0], strict=True))
    assert measured["width"] == pytest.approx(944, rel=0.03)


def test_the_network_is_small():
    assert network_file("lines").stat().st_size < 3_000_000


def test_real_photographs_are_guessed(real_data):
    among_kinds, *_ = np.mean(marks(load_recogniser("network"), photos()[::3]), axis=0)
    assert among_kinds > 0.85


def test_dust_on_a_clean_page_is_no_part_of_the_drawing():
    page = Image.new("L", (850, 550), 255)
    page.paste(decode(to_png(HOUSE)).resize((200, 200)), (400, 150))
    clean = Sketch(picture=saved(page))
    for place in (213, 94), (709, 102), (209, 302), (0, 421), (302, 460), (800, 500):
        page.putpixel(place, 130)
    dusty = Sketch(picture=saved(page))
    np.testing.assert_array_equal(*measure([clean, dusty]))
    assert agreement(clean, dusty) > 0.99
