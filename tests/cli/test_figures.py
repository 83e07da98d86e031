import csv
import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from sketchstudio.cli import run


def words_in(svg):
    return {text.strip() for text in ElementTree.parse(svg).getroot().itertext()}


def hidden_by_clips(svg):
    """Lines and images whose first point lies outside the clip of their group."""
    root, name = ElementTree.parse(svg).getroot(), "{http://www.w3.org/2000/svg}"

    def numbers(text):
        return np.array(re.findall(r"-?[\d.]+(?:e-?\d+)?", text), float).reshape(-1, 2)

    clips = {f"url(#{c.get('id')})": numbers(c[0].get("d")) for c in root.iter(f"{name}clipPath")}
    hidden = []
    for clipped in root.iterfind(f".//{name}g[@clip-path]"):
        corners = clips[clipped.get("clip-path")]
        for group in clipped:
            matrix = numbers(group.get("transform"))
            for shape in (*group.iter(f"{name}polyline"), *group.iter(f"{name}image")):
                first = numbers(shape.get("points") or f"{shape.get('x')} {shape.get('y')}")[0]
                point = first @ matrix[:2] + matrix[2]
                if (point < corners.min(axis=0) - 2).any() or (
                    point > corners.max(axis=0) + 2
                ).any():
                    hidden.append(shape.tag)
    return hidden


def test_a_figure_needs_no_display(collection, tmp_path):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    out = tmp_path / "styles.png"
    arguments = ["styles", collection.path, "--category", "house", "--figure", out]
    command = [sys.executable, "-m", "sketchstudio", *arguments, "--figure-size", "127x50.8"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (0, f"Wrote {out}")
    with Image.open(out) as image:
        assert image.size == (1500, 600)
        assert image.info["dpi"] == pytest.approx((300, 300), abs=0.1)
        grey = np.asarray(image.convert("L"))
    assert np.median(grey) == 255
    assert (grey[450:, :1100] < 100).mean() > 0.01  # the second style's thumbnails


@pytest.mark.usefixtures("qapp")
def test_evaluate_draws_the_models_the_matrix_or_the_tree(collection, tmp_path):
    def draw(name, *options):
        arguments = ["evaluate", str(collection.path), "--folds", "2", "--model", "knn", *options]
        assert run([*arguments, "--figure", str(tmp_path / name)]) == 0
        return tmp_path / name

    collection.edit.rename_categories({"mug": "<b>mug & co"})
    assert {"True category", "<b>mug & co", "100%"} <= words_in(draw("matrix.svg"))
    assert hidden_by_clips(tmp_path / "matrix.svg") == []
    chart = words_in(draw("chart.svg", "--model", "gda"))
    assert {"Test accuracy, with its 95% interval", "Baseline"} <= chart
    assert draw("tree.svg", "--plot", "tree").read_text().count("<image") == 4
    assert draw("tree.pdf", "--plot", "tree").read_bytes().count(b"/Type /Page\n") == 1


@pytest.mark.usefixtures("qapp")
def test_the_table_behind_the_map_names_each_sketch(collection, tmp_path):
    out = tmp_path / "map.csv"
    options = ["--features", "layout", "--colour", "strokes", "--figure", str(out)]
    assert run(["map", str(collection.path), *options]) == 0
    rows, ids = list(csv.DictReader(out.open())), collection.ids()
    assert [row["name"] for row in rows] == collection.values("name", ids)
    assert [int(row["strokes"]) for row in rows] == collection.values("strokes", ids)
    assert [float(row["x"]) for row in rows] == pytest.approx(
        collection.values("map_x", ids), abs=1e-4
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--figure", "x.doc"], "must end in .pdf"), (["--figure-size", "9x9"], "such as 120x80")],
)
def test_a_bad_figure_is_refused_before_the_work(collection, capsys, options, message):
    assert run(["styles", str(collection.path), *options]) == 1
    assert message in capsys.readouterr().err
    assert not collection.results.listed("styles")
