"""Files as people save them give the drawing that their author saw.

Those in `drawings/` are made from the starter collection.
"""

import base64
import io
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps
from scipy import ndimage

from benchmarks.picture_forms import image_of, saved, scanned
from sketchstudio.formats import read_sources, svg
from sketchstudio.formats.png import to_png
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.ink import ink
from sketchstudio.sketch.pictures.files import decode
from sketchstudio.tasks.exporting import convert
from sketchstudio.tasks.training import load_recogniser
from tests.formats.support import HOUSE, agreement, as_lists, only_entry, read, refusal

DRAWINGS = Path(__file__).with_name("drawings")
LINES = "".join(
    f'<polyline points="{" ".join(map(str, (s + 50).ravel()))}"/>' for s in HOUSE.strokes
)
SHOWN = [[(x + 50, y + 50) for x, y in stroke] for stroke in as_lists(HOUSE)]
PAGE = decode(to_png(HOUSE))
LINK, MIRRORED = (
    "data:image/png;base64," + base64.b64encode(saved(page)).decode()
    for page in (PAGE, ImageOps.mirror(PAGE))
)


def sketches_in(name):
    return [entry.sketch for entry in read_sources([DRAWINGS / name])]


def document(body):
    return f'<svg viewBox="0 0 200 200" stroke="black" stroke-width="2" fill="none">{body}</svg>'


def sketch_of(body):
    return only_entry(document(body), "a.svg").sketch


@pytest.fixture(scope="module")
def guess():
    recogniser = load_recogniser("network")
    return lambda sketch: (
        recogniser.guess([sketch], 1)[0][0]
        .label.replace("teacup", "mug")
        .replace("coffee cup", "mug")
    )


@pytest.mark.parametrize(
    ("name", "label", "strokes"),
    [
        ("erased-white.svg", "fish", 8),
        ("erased-mask.svg", "fish", 8),
        ("erased-fill.svg", "umbrella", 6),
        ("ruled.svg", "house", 8),
        ("dotted.svg", "sailboat", 6),
        ("highlighter.svg", "envelope", 4),
        ("white-and-colour.svg", "house", 8),
        ("css-colour.svg", "fish", 8),
        ("segment-paths.svg", "fish", 8),
        ("loose-markup.svg", "house", 8),
        ("undeclared-xlink.svg", "mug", 9),
        ("embedded-picture.svg", "house", 0),
        ("picture-only.svg", "umbrella", 0),
        ("crayon.jpg", "envelope", 0),
        ("heic.HEIC", "house", 0),
        ("wrong-suffix.heic", "umbrella", 0),
    ],
)
def test_the_drawing_is_found(guess, name, label, strokes):
    (sketch,) = sketches_in(name)
    assert sketch.stroke_count == strokes
    assert guess(sketch) == label


@pytest.mark.parametrize(
    ("name", "twin"),
    [
        ("ruled-scan.jpg", "erased-white.svg"),
        ("worksheet.png", "erased-white.svg"),
        ("white-and-colour.png", "ruled.svg"),
    ],
)
def test_a_picture_gives_the_ink_of_its_strokes(name, twin):
    assert agreement(*sketches_in(name), *sketches_in(twin)) > 0.97


def test_crayon_that_stops_short_gives_no_more_than_its_edge():
    assert agreement(*sketches_in("crayon.jpg"), *sketches_in("highlighter.svg")) > 0.85


def test_cropping_takes_off_a_name():
    (page,) = sketches_in("margin-marks.png")
    assert agreement(replace(page, crop=(0, 0, 1, 0.8)), *sketches_in("erased-white.svg")) > 0.97


def test_every_page_is_a_sketch(guess):
    pages = list(read_sources([DRAWINGS / "pages.tif"]))
    assert [page.name for page in pages] == ["pages.tif", "pages.tif#1", "pages.tif#2"]
    assert [guess(page.sketch) for page in pages] == ["house", "fish", "umbrella"]
    assert pages[0].sketch.picture == (DRAWINGS / "pages.tif").read_bytes()  # as it always was
    assert [guess(page) for page in sketches_in("scan.pdf")] == ["house", "fish"]


@pytest.mark.parametrize("kind", ["TIFF", "PDF"])
def test_a_blank_page_is_named_and_the_rest_go_on(kind):
    file = io.BytesIO()
    PAGE.save(file, kind, save_all=True, append_images=[Image.new("L", (99, 99), 255), PAGE])
    first, blank, last = read(file.getvalue(), f"a.{kind}")
    assert blank.reason == "page 2: the picture is blank"
    assert min(agreement(page.sketch, HOUSE) for page in (first, last)) > 0.97


def test_a_damaged_pdf_is_refused():
    assert "damaged" in refusal(b"%PDF-1.7 and no more", "a.pdf")


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "GIF", "AVIF"])
def test_an_animation_gives_its_finished_drawing_whatever_its_suffix(kind):
    file = io.BytesIO()
    Image.new("L", PAGE.size, 255).save(file, kind, save_all=True, append_images=[PAGE])
    assert agreement(only_entry(file.getvalue(), "a.jpg").sketch, HOUSE) > 0.97


SCRIBBLE = '<path d="M20 20L40 30L20 40"/>'
GRID = "".join(f"M0 {at}H200M{at} 0V200" for at in range(10, 200, 20))
ZIGZAG = "M65 105" + "l70 2l-70 2" * 10


@pytest.mark.parametrize(
    "before",
    [
        SCRIBBLE + '<path d="M20 20L40 30L20 40" stroke="#fefefe"/>',
        SCRIBBLE + '<circle cx="28" cy="30" r="18" fill="white" stroke="none"/>',
        '<mask id="m"><rect width="200" height="200" fill="white"/><circle r="70" fill="black"/>'
        f'</mask><g mask="url(#m)">{SCRIBBLE}</g>',
        '<mask id="m" style="mask-type:alpha"><circle cx="99" cy="99" r="9" fill="black"/></mask>'
        f'<g mask="url(#m)">{SCRIBBLE}</g>',
        f'<path d="{GRID}" stroke="#ccc"/><path d="M25 0V200" stroke="red"/>',
        "".join(
            f'<rect y="{y}" width="200" height=".5" fill="#acf" stroke="none"/>'
            for y in range(20, 200, 15)
        ),
        '<rect x="10" y="10" width="180" height="180" stroke-width="1"/>',
        f'<path d="{ZIGZAG}" stroke="red" stroke-width="3"/>',
        '<path d="M60 120h80" stroke="yellow" stroke-width="12" style="mix-blend-mode:multiply"/>',
        '<rect width="200" height="200" fill="var(--page)" stroke="none"/>',
        f'<image width="200" height="200" opacity=".2" href="{LINK}"/>',
    ],
    ids=range(11),
)
def test_only_the_house_is_left(before):
    sketch = sketch_of(before + LINES)
    assert (as_lists(sketch), sketch.picture) == (SHOWN, None)


@pytest.mark.parametrize(
    "part",
    [
        '<path d="M70 120h60" stroke="red" stroke-width="8"/>',
        '<path d="M70 120h60" stroke="color(display-p3 1 .59 0)"/>',
        '<path d="M70 120h60" stroke="oklch(0.97 0.2 110)"/>',
        '<style>:root{--Pen:red}</style><path d="M70 120h60" stroke="var(--Pen, white)"/>',
        '<path d="M0 150H200" stroke="green"/>',
        '<rect x="10" y="10" width="180" height="180"/>',
        '<path d="M70 108h60" stroke-width="9"/><path d="M70 108h60" stroke="white"/>',
    ],
    ids=range(7),
)
def test_what_was_drawn_stays(part):
    assert sketch_of(LINES + part).stroke_count == 4


def test_wide_gamut_orange_is_ink():
    assert sketches_in("p3-colour.svg")[0].stroke_count == 2


def test_an_eraser_cuts_a_line_in_two():
    sketch = sketch_of(
        '<path d="M0 50H200"/><path d="M100 0V99" stroke="white" stroke-width="40"/>'
    )
    assert np.allclose(sketch.points[:, 0], [0, 80, 120, 200], atol=1.5)
    assert sketch.stroke_count == 2


def test_a_white_eraser_in_a_red_drawing_is_not_a_pen():
    eraser = '<path d="M20 20L40 30L20 40" stroke="white" stroke-width="4"/>'
    assert as_lists(sketch_of(f'<g stroke="red">{SCRIBBLE}{eraser}{LINES}</g>')) == SHOWN


def test_an_eraser_reaches_lines_that_are_thin_fills():
    bars = '<g fill="black" stroke="none"><path d="M0 50h200v4H0z"/><path d="M0 99h200v4H0z"/></g>'
    sketch = sketch_of(bars + '<path d="M100 20V55" stroke="white" stroke-width="80"/>')
    left = [[(0, 52), (60, 52)], [(140, 52), (200, 52)], [(0, 101), (200, 101)]]
    assert agreement(sketch, Sketch.from_strokes(left)) > 0.97


def test_our_own_strokes_are_not_joined():
    stairs = Sketch.from_strokes([[(n, n * n), (n + 1, (n + 1) ** 2)] for n in range(9)])
    assert only_entry(svg.to_svg(Entry("a", stairs)), "a.svg").sketch.digest() == stairs.digest()


@pytest.mark.parametrize(
    "body",
    [
        f'<image transform="matrix(-1 0 0 1 200 0)" width="200" height="200" href="{MIRRORED}"/>',
        '<pattern id="p" patternContentUnits="objectBoundingBox" width="1" height="1">'
        f'<image transform="scale(.001953)" width="512" height="512" href="{LINK}"/></pattern>'
        '<rect x="9" width="150" height="150" fill="url(#p)" stroke="none"/>',
    ],
    ids=["mirrored", "as a fill"],
)
def test_an_embedded_picture_lies_as_it_is_shown(body):
    assert agreement(sketch_of(body), HOUSE) > 0.97


def test_a_linked_picture_is_not_read_and_that_is_said():
    link = f'<image width="99" height="99" href="{(DRAWINGS / "worksheet.png").as_uri()}"/>'
    entry, notes = svg.read_svg(document(link + LINES).encode(), "a")
    assert as_lists(entry.sketch) == SHOWN
    assert notes == ["left out a picture: it is linked, not embedded"]


@pytest.mark.parametrize(
    "text",
    [
        document(LINES).removesuffix("</svg>"),
        document(LINES).replace("/>", ">").replace('"black"', "black"),
        document(f"<title>R&D&nbsp;</title><g inkscape:label='a'>{LINES}") + "<!-- -- -->\0",
    ],
    ids=range(3),
)
def test_loose_markup_is_mended(text):
    entry, (note,) = svg.read_svg(text.encode(), "a")
    assert as_lists(entry.sketch) == SHOWN
    assert note.startswith("mended the markup")


@pytest.mark.parametrize("encoding", ["Shift_JIS", "GB2312", "EUC-KR", "UTF-16"])
def test_a_declared_encoding_is_followed(encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?>' + document(f"<title>家</title>{LINES}")
    entry, notes = svg.read_svg(text.encode(encoding), "a")
    assert (as_lists(entry.sketch), notes) == (SHOWN, [])


def test_a_view_box_written_as_a_list_cuts_no_stroke():
    text = document(LINES).replace("0 0 200 200", "[0, 0, 200, 140]")
    sketch = only_entry(text, "a.svg").sketch
    assert (sketch.stroke_count, sketch.points[:, 1].max()) == (3, 141)


def ruled_page(level, turn=0.0, tilt=0.0, first=20):
    page = np.ones((700, 560, 3))
    page[first::28] = page[first + 1 :: 28] = level
    page[90:602, 24:536] *= np.asarray(PAGE)[..., None] / 255 * 0.7 + 0.3
    view = [1, 0, 0, 0, 1, 0, tilt, 0]
    image = image_of(page).rotate(turn, Image.Resampling.BICUBIC, fillcolor="white")
    image = image.transform(image.size, Image.PERSPECTIVE, view, Image.BICUBIC, fillcolor="white")
    return saved(image, "JPEG", quality=90)


@pytest.mark.parametrize(
    "page",
    [ruled_page(0.7, turn=-1), ruled_page(0.1, turn=0.5, first=8), ruled_page(0.7, tilt=-5e-5)],
    ids=["askew", "darker than the pen", "in perspective"],
)
def test_ruling_is_paper(page):
    assert agreement(Sketch(picture=page), HOUSE, reach=6) > 0.95


@pytest.mark.parametrize(
    "printed",
    [
        lambda pen: pen.rounded_rectangle((30, 30, 770, 770), 40, outline=0, width=3),
        lambda pen: [pen.rectangle((a, a, 800 - a, 800 - a), outline=0, width=2) for a in (30, 42)],
        lambda pen: pen.rectangle((30, 30, 770, 590), outline=0, width=2),
        lambda pen: [
            pen.circle((x, y), 1.5, 170) for x, y in product(range(20, 800, 30), repeat=2)
        ],
    ],
    ids=["round corners", "double frame", "overrun frame", "dotted paper"],
)
def test_only_the_house_is_left_of_a_page(printed):
    page = Image.new("L", (800, 800), 255)
    printed(ImageDraw.Draw(page))
    page.paste(0, (144, 144), ImageOps.invert(PAGE))
    assert agreement(Sketch(picture=saved(page)), HOUSE) > 0.95


def test_shading_gives_no_more_than_its_edge():
    page = Image.new("L", (800, 800), 255)
    ImageDraw.Draw(page).line([(385 + y % 2 * 195, 410 + y) for y in range(0, 220, 3)], 170, 4)
    page.paste(0, (144, 144), ImageOps.invert(PAGE))
    assert agreement(Sketch(picture=saved(page)), HOUSE) > 0.85


def test_a_blank_ruled_page_is_refused_but_still_has_ink_if_it_was_stored():
    page = np.ones((600, 500))
    page[20::28] = 0.6
    assert "blank" in refusal(saved(image_of(page)), "a.png")
    assert ink(Sketch(picture=saved(image_of(page)))).any()


def test_a_small_drawing_by_the_frame_of_a_large_scan():
    page = Image.new("RGB", (1600, 1600), "white")
    page.paste(PAGE, (70, 70))
    ImageDraw.Draw(page).rectangle((50, 50, 1550, 1550), outline="black", width=6)
    scan = scanned(np.asarray(page) / 255, np.random.default_rng(0))
    assert agreement(Sketch(picture=scan), HOUSE, reach=6) > 0.95


@pytest.mark.parametrize(
    "details",
    [
        [[(90, 50), (95, 52), (90, 54)]],
        [[(10, 10), (80, 10), (80, 70), (10, 70), (10, 10)], [(88, 20), (92, 24)]],
        [[(20, 20), (50, 60), (70, 30)], [(30, -30), (50, 0), (70, -30)]],
        [[(0, 0), (50, 45), (100, 0)]],
    ],
    ids=["door", "screen", "aerial", "envelope"],
)
def test_a_box_drawn_with_a_ruler_is_not_a_frame(details):
    box = Sketch.from_strokes([[(0, 0), (100, 0), (100, 80), (0, 80), (0, 0)], *details])
    assert agreement(Sketch(picture=to_png(box)), box) > 0.97


def test_real_scans_lose_their_frame_and_dust(real_data):
    """The frame would set the ink's bounds on all four sides, and dust would be lone dots."""
    scans = list(read_sources([real_data / "studies" / "scans"]))
    assert len(scans) == 6
    for scan in scans:
        lines = ink(scan.sketch) > 127
        assert ndimage.label(lines, np.ones((3, 3)))[1] < 25, scan.name
        rims = lines[:24], lines[-24:], lines.T[:24], lines.T[-24:]
        assert max(rim.any(axis=0).mean() for rim in rims) < 0.8, scan.name


def test_convert_writes_the_ink_and_says_what_it_mended(tmp_path):
    done = convert(DRAWINGS / "loose-markup.svg", tmp_path / "a.png", ink=True)
    written = np.asarray(Image.open(tmp_path / "a.png"))
    assert np.array_equal(255 - written, ink(*sketches_in("loose-markup.svg")))
    assert "closing tags were missing" in str(*done.notes)


@pytest.mark.parametrize(
    "window",
    [
        '<rect width="60" height="200"/><rect x="140" width="60" height="200" fill="none"/>',
        '<path d="M0 0H60V150H140V0H200V200H0Z"/>',
        '<path clip-rule="evenodd" d="M0 0H200V200H0ZM60 50H140V150H60Z"/>',
    ],
)
@pytest.mark.parametrize("width", [2, 20])
def test_a_clip_path_of_any_shape_hides_what_lies_outside_it(window, width):
    line = f'<path clip-path="url(#c)" stroke-width="{width}" d="M10 100H190"/>'
    strokes = sketch_of(f'<clipPath id="c">{window}</clipPath>{line}').strokes
    ends = np.concatenate([stroke[[0, -1], 0] for stroke in strokes])
    assert ends == pytest.approx([10, 60, 140, 190], abs=width / 2 + 1)
