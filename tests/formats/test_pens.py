"""Pens and pages: reading them, showing them, and writing them out again."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw
from PySide6.QtGui import QColor, QImage

import sketchstudio as ss
from sketchstudio.figures.drawing.painting import draw_line, painting, polygon
from sketchstudio.formats import read_sources
from sketchstudio.formats.gif import to_gif
from sketchstudio.formats.ndjson import from_line, to_line
from sketchstudio.formats.svg import read_svg, to_svg
from sketchstudio.sketch import Entry, Medium, Pen, Sketch
from sketchstudio.sketch.medium import Box
from sketchstudio.sketch.pictures.files import encode
from sketchstudio.sketch.rendering import on_white, render
from tests.formats.support import HOUSE, line, refusal

TREE = b"""<svg xmlns="http://www.w3.org/2000/svg"
width="100mm" height="50mm" viewBox="0 0 200 100">
<g fill="none"><path d="M20 90V40" stroke="brown" stroke-width="8"/>
<path d="M10 20H60" stroke="#0a0" stroke-width="2" transform="scale(2)"/>
<path d="M140 20H160" stroke="gold" stroke-opacity="0.5" stroke-width="6"/></g></svg>"""
SUN = b"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">
<circle cx="50" cy="50" r="30" fill="#ff0" stroke="black"/></svg>"""


def test_an_svg_keeps_its_pens_and_its_page():
    sketch = read_svg(TREE, "tree").entry.sketch
    assert sketch.pens == (Pen("#a52a2a", 8), Pen("#00aa00", 4), Pen("#ffd70080", 6))
    assert sketch.medium.page == pytest.approx((0, 0, 200, 100))
    assert sketch.medium.millimetres == pytest.approx(0.5)
    assert sketch.digest() == Sketch(sketch.points, sketch.ends).digest()
    assert sketch.keep([2, 0]).pens == (sketch.pens[2], sketch.pens[0])


def test_strokes_show_and_replay_in_their_pens_on_their_page():
    sketch = read_svg(TREE, "tree").entry.sketch
    replay = Image.open(io.BytesIO(to_gif(sketch)))
    replay.seek(replay.n_frames - 1)
    for shown in (render(sketch, 400)[..., :3], np.asarray(replay.convert("RGB"))):
        assert shown.shape == (200, 400, 3)
        found = shown[[140, 80, 40, 150], [46, 120, 300, 300]]
        expected = [(165, 42, 42), (0, 170, 0), (255, 235, 127), (255, 255, 255)]
        np.testing.assert_allclose(found, expected, atol=3)


def test_fills_are_shown():
    assert render(read_svg(SUN, "sun").entry.sketch, 100)[50, 50].tolist() == [255, 255, 0, 255]


def test_only_black_on_white_follows_the_theme():
    def picture(paper, pen):
        image = Image.new("RGB", (200, 100), paper)
        ImageDraw.Draw(image).ellipse((20, 20, 80, 80), outline=pen, width=3)
        return Sketch(picture=encode(image))

    assert render(HOUSE, 64).ndim == render(picture("white", "black"), 64).ndim == 2
    assert render(picture("white", "navy"), 200)[50, 21].tolist() == [0, 0, 128, 255]
    cropped = replace(picture("tan", "black"), crop=(0.5, 0, 1, 1))
    assert (render(cropped, 50) == (210, 180, 140, 255)).all()


@pytest.mark.parametrize(
    "sketch",
    [
        read_svg(TREE, "tree").entry.sketch,
        read_svg(SUN, "sun").entry.sketch,
        HOUSE,
        replace(
            HOUSE, medium=Medium((Pen("#ffffff", 30), Pen(), Pen("#ff000040")), timing="strokes")
        ),
        replace(HOUSE, medium=Medium((Pen("#ffffff"),), paper="#000000")),
    ],
)
def test_our_files_bring_the_medium_back(sketch):
    entry = Entry("one", sketch)
    for back in (from_line(to_line(entry), "one"), read_svg(to_svg(entry), "one").entry):
        assert (back.sketch.digest(), back.sketch.medium) == (sketch.digest(), sketch.medium)
        assert not back.fields


def test_other_programs_find_the_pens_in_our_svg():
    entry = read_svg(TREE, "tree").entry
    medium = read_svg(to_svg(entry).replace(b"data-sketch-", b"data-"), "tree").entry.sketch.medium
    assert medium.pens == entry.sketch.pens
    assert medium.millimetres == pytest.approx(0.5)


@pytest.mark.parametrize(
    "medium", [{"pens": [["red", 1]]}, {"pens": [1]}, {"page": [0, 0, 0, 1]}, {"x": 1}, "oil", [1]]
)
def test_invalid_pens_are_refused_by_name(medium):
    assert "pens or its page" in refusal(line(pens_and_page=medium), "a.ndjson")


@pytest.mark.parametrize("width", [1e-30, 1e30])
@pytest.mark.parametrize("side", [1e-30, 100, 1e30])
def test_absurd_sizes_are_still_shown(width, side):
    medium = Medium((Pen("#ff000080", width),), Box(0, 0, side, side)).checked(3)
    for on_page in (True, False):
        assert max(render(replace(HOUSE, medium=medium), 64, on_page=on_page).shape[:2]) == 64


@pytest.mark.parametrize("size", [40, 600])
def test_a_black_fill_keeps_its_white_paper_in_any_theme(size):
    page = Image.new("L", (400, 400), 255)
    ImageDraw.Draw(page).ellipse((50, 50, 350, 350), outline=0, width=6)
    assert render(Sketch(picture=encode(page)), size).ndim == 2
    ImageDraw.Draw(page).chord((50, 50, 350, 350), 190, 350, fill=0)
    shown = render(Sketch(picture=encode(page)), size)
    assert shown[size // 4, size // 2].tolist() == [0, 0, 0, 255]
    assert shown[0, 0].tolist() == [255] * 4
    assert on_white(shown).mode == "L"


def test_a_sheer_pen_is_no_darker_where_it_starts(qapp):
    image = QImage(100, 40, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with painting(image) as painter:
        for points in [(20, 20), (50, 20)], [(80, 20)], [(95, 20), (95, 20)]:
            draw_line(painter, polygon(np.array(points, float)), QColor(255, 255, 0, 128), 10)
    assert [image.pixelColor(x, 20).alpha() for x in (20, 35, 80, 95)] == [128] * 4


@pytest.mark.parametrize(("last", "width"), [("age", 8), ("height", None)])
def test_a_width_beside_a_colour_is_the_pens_unless_there_is_a_height(tmp_path, last, width):
    rows = [f"name,stroke,x,y,color,width,{last}", "a,0,1,1,red,8,5", "a,0,90,40,red,8,5"]
    (tmp_path / "a.csv").write_text("\n".join(rows))
    [entry] = read_sources([tmp_path / "a.csv"])
    assert entry.sketch.pens == (Pen("#ff0000", width),)


def test_a_pressure_pens_strokes_survive_an_exported_folder(tmp_path):
    (tmp_path / "a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0H100V3H3V100H0Z"/></svg>'
    )
    with ss.Collection(tmp_path / "a.sketches", create=True) as collection:
        ss.import_sources(collection, [tmp_path / "a.svg"])
        ss.export(collection, tmp_path / "out")
        [before] = collection.sketches([1])
    [after] = read_sources([tmp_path / "out" / "a.svg"])
    assert before.picture
    np.testing.assert_array_equal(after.sketch.points, before.points)
    assert after.sketch.medium == before.medium
