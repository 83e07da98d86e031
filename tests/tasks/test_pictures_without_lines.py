"""A picture in which no lines are found is still the user's drawing."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

import sketchstudio as ss
from sketchstudio.errors import StudioError
from sketchstudio.formats import Unreadable
from sketchstudio.formats.png import to_png
from sketchstudio.sketch import Sketch
from sketchstudio.starter import draw
from sketchstudio.starter.catalogue import OBJECTS
from sketchstudio.tasks.classifying import predict


def painting():
    """Sky, grass and a house from edge to edge."""
    page = Image.new("RGB", (480, 360), (120, 180, 240))
    pen = ImageDraw.Draw(page)
    pen.rectangle((0, 260, 480, 360), (60, 160, 70))
    pen.rectangle((150, 150, 330, 290), (240, 200, 60))
    pen.polygon([(130, 150), (240, 60), (350, 150)], (200, 40, 40))
    return page


@pytest.fixture
def folder(tmp_path):
    for label in ("house", "fish"):
        (tmp_path / "class" / label).mkdir(parents=True)
        for seed in range(5):
            picture = to_png(draw(label, next(iter(OBJECTS[label])), seed))
            (tmp_path / "class" / label / f"{seed}.png").write_bytes(picture)
    painting().filter(ImageFilter.GaussianBlur(30)).save(tmp_path / "class/house/wash.png")
    return tmp_path / "class"


def test_a_page_coloured_from_edge_to_edge_is_imported(tmp_path):
    painting().save(tmp_path / "house.png")
    with ss.Collection(tmp_path / "a.sketches", create=True) as collection:
        ss.import_sources(collection, [tmp_path / "house.png"])
        assert collection.count() == 1


def test_it_is_imported_with_a_note_and_left_out_of_what_needs_ink(folder, tmp_path):
    with ss.Collection(tmp_path / "a.sketches", create=True) as collection:
        report = ss.import_sources(collection, [folder])
        assert collection.count() == 11
        assert "wash.png: no lines were found" in " ".join(map(str, report.notes))
        assert collection.values("name", collection.ids("ink_area=0")) == ["house/wash.png"]

        assert np.isnan(ss.vectors(collection, "fast")).any(axis=1).sum() == 1
        for result in ss.train(collection, "knn", "fast"), ss.evaluate(collection, "knn", "fast"):
            assert "Left out: 1 sketch with no lines." in result.notes
        refused = [item for item in ss.classify(collection, "fast") if isinstance(item, Unreadable)]
        assert [item.name for item in refused] == ["house/wash.png"]


def test_the_window_makes_no_guess(folder):
    with pytest.raises(StudioError, match="no lines"):
        predict("fast", Sketch(picture=(folder / "house/wash.png").read_bytes()))


def test_nothing_is_similar_to_it(folder, tmp_path):
    with ss.Collection(tmp_path / "a.sketches", create=True) as collection:
        ss.import_sources(collection, [folder])
        for query in "house/wash.png", folder / "house/wash.png":
            with pytest.raises(StudioError, match="no lines"):
                ss.similar(collection, query)
        assert "Left out: 1 sketch with no lines." in ss.audit(collection, "fast").notes
