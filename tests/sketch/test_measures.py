import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw

import sketchstudio as ss
from sketchstudio.formats.png import to_png
from sketchstudio.formats.svg import read_svg
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.measures import UNITS, measure
from sketchstudio.starter import starter_study
from tests.formats.support import only_entry
from tests.formats.test_pens import SUN, TREE

BOX = [(0, 0), (40, 0), (40, 20), (0, 20), (0, 0)]


def measured(*sketches):
    return [dict(zip(UNITS, row, strict=True)) for row in measure(sketches)]


def test_a_timed_drawing_is_measured_in_its_own_units():
    times = [[1000, 1100, 1200, 1300, 1400], [2000, 2500]]
    [box] = measured(Sketch.from_strokes([BOX, [(10, 10), (30, 10)]], times))
    assert {name: value for name, value in box.items() if not np.isnan(value)} == {
        "duration": 1.5,
        "pen_time": 0.9,
        "speed": pytest.approx(140 / 0.9, abs=1e-4),
        "pauses": 1,
        "pause_time": 0.6,
        "ink_length": 140,
        "ink_area": pytest.approx(100 * (94 + 17) / 1024, abs=0.1),
        "width": 40,
        "height": 20,
        "start_x": 0,
        "start_y": 0,
        "turning": 0.75,
    }


def test_what_a_file_cannot_tell_is_blank():
    untimed = Sketch.from_strokes([BOX[::-1]])
    backwards, picture, dot = measured(
        untimed, Sketch(picture=to_png(untimed)), Sketch.from_strokes([[(3, 3)]])
    )
    assert backwards["turning"] == -0.75
    assert np.isnan([backwards["duration"], picture["ink_length"], picture["start_x"]]).all()
    assert (picture["width"], picture["height"]) == pytest.approx((468, 236), abs=3)
    assert picture["ink_area"] == pytest.approx(backwards["ink_area"], abs=4)
    assert (dot["ink_length"], dot["start_x"], dot["turning"]) == (0, 0.5, 0)


def test_company_does_not_change_a_sketchs_measures(entries):
    sketches = [entry.sketch for entry in entries]
    alone = np.vstack([measure([sketch]) for sketch in sketches])
    np.testing.assert_array_equal(measure(sketches), alone)


def test_a_pause_is_half_a_second_with_the_pen_lifted_or_still():
    rests_on_paper = [(0, 0), (50, 0), (50, 0), (50, 0), (100, 0)], [0, 100, 400, 700, 800]
    after_a_short_lift = [(0, 9), (100, 9)], [1000, 3000]
    after_a_long_lift = [(0, 20), (9, 20)], [4000, 4100]
    strokes = rests_on_paper, after_a_short_lift, after_a_long_lift
    [found] = measured(Sketch.from_strokes(*zip(*strokes, strict=True)))
    assert (found["pauses"], found["pause_time"]) == (2, 1.6)


@pytest.mark.parametrize(
    ("columns", "pen_time"), [("start_time,end_time", 1.1), ("a,end_time", None)]
)
def test_times_of_whole_strokes_tell_no_speed_or_pauses(columns, pen_time):
    table = f"svg,{columns}\nM0 0L9 9L20 9,100,700\nM0 9L9 0L9 30,2000,2500\n"
    [found] = measured(
        only_entry(table.replace("\n", ",d\n").replace(",d", ",id", 1), "a.csv").sketch
    )
    assert found["duration"] > 0
    assert np.isnan([found["speed"], found["pauses"], found["pause_time"]]).all()
    assert found["pen_time"] == pen_time if pen_time else np.isnan(found["pen_time"])


PLACE = ("centre_x", "centre_y", "page_share", "width_mm", "height_mm")


def test_pens_and_page_give_place_size_and_colours():
    tree, sun = measured(read_svg(TREE, "").entry.sketch, read_svg(SUN, "").entry.sketch)
    assert [tree[name] for name in PLACE] == [0.45, 0.55, 49, 70, 35]
    assert (tree["colours"], sun["colours"]) == (3, 2)
    assert np.isnan(sun["width_mm"])


PENS = ["#202020", "#d02020", "#2050c0", "#20a040", "#f0c000"]


def rings(pens, paper, size=400, *, ruled=False):
    page = Image.new("RGB", (400, 400), paper)
    for y in range(10, 400 * ruled, 25):
        ImageDraw.Draw(page).line((0, y, 400, y), "#a0c0e8")
    for place, pen in enumerate(pens):
        ImageDraw.Draw(page).circle((200, 200), 170 - 30 * place, outline=pen, width=8)
    return page.resize((size, size), Image.Resampling.LANCZOS)


def colours_of(page, kind="PNG", crop=None):
    page.save(file := io.BytesIO(), kind)
    return measured(Sketch(picture=file.getvalue(), crop=crop))[0]["colours"]


@pytest.mark.parametrize("pens", [PENS[:1], ["#808080"], PENS[1:2], PENS[:2], PENS])
def test_a_picture_tells_its_colours_on_ruled_paper_in_any_light(pens):
    assert colours_of(rings(pens, "white")) == len(pens)
    shade = np.where(np.arange(400) < 150, 0.6, 0.9)[:, None]
    lit = np.asarray(rings(pens, "white", ruled=True)) * shade * (1, 0.9, 0.7)
    lit += np.random.default_rng(0).normal(0, 2, lit.shape)
    assert colours_of(Image.fromarray(lit.clip(0, 255).astype(np.uint8)), "JPEG") == len(pens)


def test_colours_are_counted_on_black_in_a_bitmap_and_as_cropped():
    assert colours_of(rings(["white", "#ff5050", "#50a0ff"], "black")) == 3
    assert colours_of(rings(PENS[:3], "white", size=60)) == 3
    page = Image.new("RGB", (800, 400), "white")
    page.paste(rings(PENS[:2], "white"))
    page.paste(rings(PENS[2:], "white"), (400, 0))
    crops = [None, (0, 0, 0.5, 1), (0.5, 0, 1, 1, 1), None]  # the last is read from the cache
    assert [colours_of(page, crop=crop) for crop in crops] == [5, 2, 3, 5]
    assert np.isnan(colours_of(Image.new("RGB", (200, 200), "red")))


def test_a_picture_of_strokes_has_as_many_colours_as_they():
    drawn = [entry.sketch for entry in starter_study() if entry.sketch.medium.pens][::40]
    counts = measure(drawn, ["colours"])
    assert {*counts.flat} == {1, 2}
    assert (measure([Sketch(picture=to_png(each)) for each in drawn], ["colours"]) == counts).all()


def test_a_scan_tells_millimetres_and_a_photograph_does_not():
    def saved(**options):
        page = Image.new("L", (600, 400), 255)
        ImageDraw.Draw(page).ellipse((60, 100, 359, 299), outline=0, width=3)
        page.save(file := io.BytesIO(), "JPEG", quality=100, **options)
        return Sketch(picture=file.getvalue())

    camera = Image.Exif()
    camera.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.ExposureTime] = 0.01
    scan = saved(dpi=(254, 254))
    turned = replace(scan, crop=(0, 0, 0.75, 1, 1))
    found = measured(scan, turned, saved(dpi=(72, 72)), saved(dpi=(300, 300), exif=camera))
    assert [found[0][name] for name in PLACE] == pytest.approx([0.35, 0.5, 25, 30, 20], rel=0.03)
    assert [found[1][name] for name in PLACE] == pytest.approx([0.5, 0.467, 33.3, 20, 30], rel=0.03)
    assert np.isnan([found[2]["width_mm"], found[3]["width_mm"]]).all()


@pytest.mark.parametrize("suffix", ["pdf", "tif", "jpg"])
@pytest.mark.parametrize("target", ["out", "out.ndjson"])
def test_every_page_of_a_scan_has_millimetres_even_once_exported(tmp_path, suffix, target):
    first, second = (Image.new("L", (1000, 1200), 255) for _ in range(2))
    ImageDraw.Draw(first).ellipse((300, 300, 699, 600), outline=0, width=5)
    ImageDraw.Draw(second).ellipse((300, 400, 699, 900), outline=0, width=5)
    more = {} if suffix == "jpg" else {"save_all": True, "append_images": [second]}
    first.save(tmp_path / f"scan.{suffix}", dpi=(200, 200), **more)
    with ss.Collection(tmp_path / "a.sketches", create=True) as collection:
        ss.import_sources(collection, [tmp_path / f"scan.{suffix}"])
        ss.crop(collection, (0.1, 0.1, 0.9, 0.9), where=ss.Among([1]))
        ss.export(collection, tmp_path / target)
        widths = ss.table(collection).width_mm.tolist()
    with ss.Collection(tmp_path / "b.sketches", create=True) as copy:
        ss.import_sources(copy, [tmp_path / target])
        widths += ss.table(copy).width_mm.tolist()
    assert widths == pytest.approx([50.8] * (4 if more else 2), abs=0.6)
