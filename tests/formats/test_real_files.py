from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.spatial import KDTree

from sketchstudio.formats import Unreadable, read_sources
from sketchstudio.formats.svg.values import view_box
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.centreline import along_strokes
from sketchstudio.sketch.ink import ink
from tests.formats.support import agreement, read


def test_conformance_cases_match_their_reference_pictures(real_data):
    """Every stroke lies on an edge of the reference, and every edge by a stroke."""
    cases = sorted((real_data / "svg-conformance").glob("*.svg"))
    assert cases
    for case in cases:
        (result,) = read(case.read_bytes(), case.name)
        alpha = np.asarray(Image.open(case.with_suffix(".png")).convert("RGBA"))[..., 3]
        if not alpha.any():
            assert result.reason == "nothing is drawn", case.name
            continue
        root = ElementTree.parse(case).getroot()
        view = view_box(root.get("viewBox"))
        height, width = alpha.shape
        aspect = root.get("preserveAspectRatio")
        scale = height / view.height if aspect == "xMaxYMax" else width / view.width
        points = along_strokes(result.sketch) * scale + [width - view.width * scale, 0]
        painted = np.pad(alpha > 0, 1)
        edges = np.argwhere(painted & ~ndimage.binary_erosion(painted))[:, ::-1] - 0.5
        widest_pen = max(float(element.get("stroke-width", 1)) for element in root.iter())
        reach = 2 + 0.75 * widest_pen * scale
        # Not quite all: a sliver's tip is too thin to show, and a mitre juts past its corner.
        assert np.mean(KDTree(edges).query(points)[0] < reach) > 0.99, case.name
        assert np.mean(KDTree(points).query(edges)[0] < reach) > 0.99, case.name


def test_files_from_the_wild_all_give_ink(real_data):
    results = list(read_sources([real_data / "wild"]))
    refused = [result.name for result in results if isinstance(result, Unreadable)]
    assert refused == ["excalidraw_text_only.svg"]
    sketches = {result.name: result.sketch for result in results if result.name not in refused}
    assert all((ink(sketch) > 127).mean() > 0.01 for sketch in sketches.values())
    assert sketches["kanjivg_0732b.svg"].stroke_count == 11
    assert sketches["ndjsontosvg_white_on_black_cat.svg"].stroke_count == 14
    assert sketches["vivus_hi_there.svg"].stroke_count == 19
    assert sketches["figma_doodle_water.svg"].picture


def test_tu_berlin_svgs_give_the_ink_of_their_png_twins(real_data):
    entries = list(read_sources([real_data / "tu-berlin-svg"]))
    assert len(entries) == 13
    with ZipFile(real_data / "tu-berlin-png.zip") as archive:
        for entry in entries:
            twin = Sketch(picture=archive.read(f"png/{entry.name.removesuffix('.svg')}.png"))
            assert entry.sketch.picture is None
            assert agreement(entry.sketch, twin, reach=2) > 0.98, entry.name
