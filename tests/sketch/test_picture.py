import io
import struct
import zlib
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given, settings
from PIL import Image, ImageDraw

from benchmarks.picture_forms import FORMS, image_of, saved
from sketchstudio.errors import BadSketchError
from sketchstudio.formats.png import picture_sketch, to_png
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.pictures.files import decode
from sketchstudio.sketch.pictures.lines import coverage
from tests.formats.support import HOUSE, agreement, byte_strokes

PNG = to_png(HOUSE)
INK = 1 - np.asarray(decode(PNG)) / 255


def shows_the_house(picture, reach=3):
    return agreement(Sketch(picture=picture), HOUSE, reach) > 0.97


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_ink(form):
    assert shows_the_house(form(INK, np.random.default_rng(0)))


@settings(max_examples=15)
@given(byte_strokes)
def test_a_written_png_gives_the_ink_of_its_strokes(strokes):
    sketch = Sketch.from_strokes([*strokes, [(0, 0), (255, 0), (255, 255)]])
    assert agreement(Sketch(picture=to_png(sketch)), sketch) > 0.95


def test_a_picture_is_written_with_its_own_pixels():
    jpeg = saved(image_of(1 - INK), "JPEG")
    assert to_png(Sketch(picture=PNG)) == PNG
    assert np.array_equal(decode(to_png(Sketch(picture=jpeg))), decode(jpeg))


def test_chalk_on_an_unevenly_lit_board():
    board = np.linspace(0.1, 0.4, len(INK)) + np.random.default_rng(0).normal(0, 0.02, INK.shape)
    assert shows_the_house(saved(image_of(board + 0.4 * INK)))


def test_a_page_photographed_on_a_dark_table():
    photo = np.pad(0.85 - 0.6 * np.pad(INK, 60), 120, constant_values=0.2)
    photo += np.random.default_rng(0).normal(0, 0.015, photo.shape)
    assert shows_the_house(saved(image_of(photo), "JPEG"))


def test_colouring_in_is_not_ink():
    coloured = image_of(1 - INK).point(lambda level: 255 * (level > 127))
    ImageDraw.floodfill(coloured, (160, 420), 130)
    assert shows_the_house(saved(coloured))


def test_a_pale_pen_beside_a_dark_one():
    pens = np.where(np.arange(len(INK))[:, None] < 256, [1, 1, 1], [0, 0.27, 0.27])
    assert shows_the_house(saved(image_of(1 - INK[..., None] * pens)), reach=2)


def test_a_small_bitmap():
    page = Image.new("L", (280, 280))
    for stroke in HOUSE.strokes:
        ImageDraw.Draw(page).line((stroke * 2.4 + 20).ravel().tolist(), 255, 15)
    assert shows_the_house(saved(page.reduce(10)), reach=8)


@pytest.mark.parametrize("size", [(1, 2), (2, 1), (3, 3), (1, 300), (3000, 2)])
def test_a_mark_on_a_page_of_any_shape(size):
    page = Image.new("L", size, 255)
    page.putpixel((0, 0), 0)
    assert coverage(saved(page)).max() == 255


def claiming_size(picture, width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + picture[24:29]
    return picture[:12] + header + struct.pack(">I", zlib.crc32(header)) + picture[33:]


@pytest.mark.parametrize(
    ("picture", "cause"),
    [
        (saved(Image.new("L", (99, 99), 255)), "blank"),
        (saved(Image.new("RGBA", (99, 99))), "blank"),
        (saved(image_of(np.random.default_rng(0).normal(0.8, 0.02, (400, 400)))), "blank"),
        (saved(image_of(np.tile(np.linspace(0.5, 1, 400), (400, 1))), "JPEG"), "blank"),
        (PNG[: len(PNG) // 2], "cut short"),
        (b"plain text", "not a picture"),
        (claiming_size(PNG, 12_000, 12_000), "120 million pixels"),
        (claiming_size(PNG, 90_000, 90_000), "120 million pixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_refusals(picture, cause):
    with pytest.raises(BadSketchError, match=cause):
        picture_sketch(picture)


def test_clean_up_leaves_the_training_pictures_alone(real_data):
    with ZipFile(real_data / "tu-berlin-png.zip") as archive:
        for name in [name for name in archive.namelist() if name.endswith(".png")][::100]:
            picture = archive.read(name)
            expected = 255 - np.asarray(Image.open(io.BytesIO(picture)))
            assert np.array_equal(coverage(picture), expected), name
