import csv
import io
import os
import subprocess
import sys
from base64 import b64decode
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import sketchstudio as ss
from sketchstudio import figure, gallery
from sketchstudio.formats.png import to_png

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture
def words(tmp_path):
    def words(plot):
        svg = ElementTree.parse(plot.save(tmp_path / "words.svg"))
        return {text.strip() for text in svg.getroot().itertext()}

    return words


@pytest.fixture
def rows(tmp_path):
    def rows(plot):
        with plot.save(tmp_path / "rows.csv").open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    return rows


def grey(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("L"))


def test_a_comparison_is_drawn_after_its_collection_has_closed(collection, words, rows, tmp_path):
    frame = ss.compare(collection, "strokes", by="label")
    collection.close()
    plot = figure(frame)
    assert {"strokes by label", "bicycle", "Typical"} <= words(plot)
    assert [float(row["mean strokes"]) for row in rows(plot)] == pytest.approx(
        frame["mean"].tolist()
    )
    with Image.open(plot.save(str(tmp_path / "sized.png"), (127, 50.8))) as image:
        assert image.size == (1500, 600)
    with pytest.raises(ss.StudioError, match="no option colour"):
        figure(frame, colour="label")
    with pytest.raises(ss.StudioError, match="as it was returned"):
        figure(frame[frame["group"] == "fish"])


def test_runs_are_drawn_together_or_alone(collection, words):
    runs = ss.evaluate(collection, ["knn", "gda"], "layout", folds=2)
    assert "Baseline" in words(figure(runs))
    assert "Baseline" in words(figure(ss.saved_runs(collection)))
    assert "True category" in words(figure(runs[0]))
    assert "True category" in words(figure(runs, plot="matrix"))
    assert "Groups left after joining" in words(figure(runs[1], plot="tree"))
    collection.edit.label(collection.ids()[:1], "mug")
    assert "Stale" in words(figure(ss.saved_runs(collection)))
    with pytest.raises(ss.StudioError, match="stale"):
        figure(ss.saved_runs(collection)[0])


def test_styles_are_drawn_together_or_alone(collection, rows):
    found = ss.styles(collection, features="layout")
    assert {row["category"] for row in rows(figure(found))} == set(found)
    assert {row["category"] for row in rows(figure(found["mug"]))} == {"mug"}


def test_a_map_is_coloured_by_any_field(collection, rows):
    layout = ss.make_map(collection, "layout")
    coloured = [int(row["strokes"]) for row in rows(figure(layout, colour="strokes"))]
    assert coloured == collection.values("strokes", layout.ids)
    with pytest.raises(ss.StudioError, match="no field is called age"):
        figure(layout, colour="age")


def test_a_gallery_shows_a_scope_with_captions(collection, words, rows, tmp_path):
    sheet = gallery(collection, "label=fish", caption=["strokes", "label"], order="strokes", most=5)
    title = "The first 5 of 12 sketches · label = fish · captions: strokes, label"
    assert {title, "fish"} <= words(sheet)
    assert (tmp_path / "words.svg").read_text().count("<image") == 5
    ids = collection.ids("label=fish", order="strokes")[:5]
    assert [row["name"] for row in rows(sheet)] == collection.values("name", ids)
    assert [int(row["strokes"]) for row in rows(sheet)] == collection.values("strokes", ids)
    assert "0 sketches · label = cat" in words(gallery(collection, "label=cat"))


def test_a_gallery_of_a_list_looks_like_that_of_the_collection(collection, words):
    ids = collection.ids()[::7]
    of_scope = gallery(collection, ss.Among(ids))._repr_png_()
    of_entries = gallery(collection.entries(ids))._repr_png_()
    below_title = np.s_[90:]
    assert np.array_equal(grey(of_scope)[below_title], grey(of_entries)[below_title])
    assert {"<b>a", "b & c"} <= words(
        gallery(collection.sketches(ids[:2]), caption=["<b>a", "b & c"])
    )


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda c: gallery(c, caption="lable"), "did you mean label"),
        (lambda c: gallery(c, most=0), "most must be"),
        (lambda c: gallery("things.sketches"), "collection must be"),
        (lambda c: gallery(c.ids()), "each a Sketch or an Entry"),
        (lambda c: gallery(c.sketches(c.ids()), "label=fish"), "apply to a collection"),
        (lambda c: gallery(c.sketches(c.ids()), caption=["one"]), "one caption for each"),
        (lambda c: gallery(c.sketches(c.ids()) * 20, most=900), "do not fit"),
        (lambda c: gallery(c).save("sheet.doc"), "must end in .pdf"),
        (lambda c: gallery(c).save("sheet.pdf", size=80), "such as 120x80"),
        (lambda c: gallery(c).save(None), "path"),
        (lambda c: figure(ss.table(c)), "DataFrame has no figure"),
        (lambda c: figure([]), "nothing to draw"),
        (lambda c: figure(None, plot="pie"), "models or matrix or tree"),
    ],
)
def test_a_bad_argument_is_named(collection, attempt, message):
    with pytest.raises(ss.StudioError, match=message):
        attempt(collection)


def test_a_figure_never_overwrites_a_source(tmp_path, entries):
    scan = tmp_path / "scans" / "one.png"
    scan.parent.mkdir()
    scan.write_bytes(original := to_png(entries[0].sketch))
    with ss.Collection(tmp_path / "scans.sketches", create=True) as scans:
        ss.import_sources(scans, [scan.parent])
        with pytest.raises(ss.StudioError, match="a source"):
            gallery(scans).save(scan)
    assert scan.read_bytes() == original


def test_a_sketch_displays_itself_briefly(entries):
    sketch = ss.Sketch.from_strokes([[(0, 0), (9, 0)], [(0, 9), (9, 9), (5, 5)]])
    assert repr(sketch) == "<Sketch: 2 strokes, 5 points>"
    scan = ss.Sketch(picture=to_png(entries[0].sketch))
    assert repr(scan) == "<Sketch: a picture>"
    for shown in map(grey, (sketch._repr_png_(), scan._repr_png_())):
        assert np.median(shown) > 240
        assert (shown < 100).mean() > 0.005
    entry = ss.Entry("<i>one", sketch, "a & b")
    assert len(repr(entry)) < 80
    assert "<b>a &amp; b</b> &lt;i&gt;one" in entry._repr_html_()
    assert b64decode(entry._repr_html_().split("base64,")[1].split('"')[0]) == sketch._repr_png_()


PROGRAM = """
import sys
from concurrent.futures import ThreadPoolExecutor
import sketchstudio as ss
from sketchstudio import gallery

c = ss.Collection(sys.argv[1])
assert "PySide6" not in sys.modules
sheet = gallery(c, most=3)
first = sheet._repr_png_()
assert sheet._repr_png_() == first
from PySide6.QtWidgets import QApplication

assert QApplication.instance() is None
theirs = QApplication(["theirs", "-platform", "offscreen"])
assert sheet._repr_png_() == first and QApplication.instance() is theirs
print(ThreadPoolExecutor().submit(sheet._repr_png_).exception())
"""


def test_a_figure_needs_no_display_and_leaves_qt_to_the_program(collection):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, "-c", PROGRAM, collection.path]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    assert "on the thread that runs" in done.stdout
