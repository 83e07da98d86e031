import io
from datetime import datetime
from itertools import combinations

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtTest import QTest

from sketchstudio.collection import Among, Where
from sketchstudio.figures.colouring import Colouring, colouring_by, shades_apart
from sketchstudio.figures.drawing.canvas import Canvas
from sketchstudio.figures.drawing.colours import COLOURS, series
from sketchstudio.figures.drawing.page import Page
from sketchstudio.figures.drawing.page_worker import render_in_worker
from sketchstudio.figures.drawing.tracing import heat_image
from sketchstudio.figures.matrix import ConfusionMatrix
from sketchstudio.figures.scatter import SketchScatter
from sketchstudio.gui.inspector.figure import SketchFigure
from sketchstudio.gui.inspector.viewer import Appearance, LoadedSketch
from sketchstudio.gui.plots.view import FigureView
from sketchstudio.progress import SILENT
from sketchstudio.session import Scope
from sketchstudio.tasks.exploring import make_map


def colour_at(widget, point):
    return widget.grab().toImage().pixelColor(QPointF(point).toPoint())


def lasso_all(user, view):
    right, bottom = view.width() - 1, view.height() - 1
    user.drag(view, [(1, 1), (right, 1), (right, bottom), (1, bottom)])
    user.wait()


@pytest.fixture
def mapped(launch, collection):
    make_map(collection, "layout")
    user = launch(collection.path)
    user.keys("Ctrl+M")
    return user


def test_a_figure_follows_the_theme_and_exports_on_white(mapped, pick_file, tmp_path):
    view = mapped.window.browse.map.scatter
    mapped.session.command_requested.emit("theme-dark")
    mapped.wait()
    dark = colour_at(view, QPointF(6, view.height() / 2))
    assert dark.lightness() < 60
    pick_file(tmp_path / "map.png")
    with mapped.answering("Export…", lambda dialog: mapped.choose(dialog.preset, "One column")):
        mapped.press("Export the map")
    with Image.open(tmp_path / "map.png") as image:
        assert image.width == pytest.approx(85 / 25.4 * 300, abs=2)
        assert np.median(image.convert("L")) == 255
    assert COLOURS.surface == dark
    mapped.session.command_requested.emit("theme-light")
    mapped.wait()
    assert colour_at(view, QPointF(6, view.height() / 2)).name() == "#ffffff"


def test_a_worker_paints_the_part_in_view_as_this_process_would(
    mapped, pick_file, tmp_path, monkeypatch
):
    view = mapped.window.browse.map.scatter
    view.zoom_by(4, view.position(*view.figure.points[0]))
    exported = pick_file(tmp_path / "map.svg")
    with monkeypatch.context() as here:
        here.delattr(Canvas, "print_on")
        with mapped.answering("Export…", lambda dialog: dialog.texts["Title"].setText("A corner")):
            mapped.press("Export the map")
    page = Page(view.figure, view.figure.size, view.zoomed_view)
    expected = page.render(".svg", lambda wanted: wanted.image(mapped.collection.sketches))
    assert b"A corner" in expected
    assert b"<image" in expected
    assert exported.read_bytes() == expected


def test_a_cancelled_export_writes_nothing(mapped, pick_file, tmp_path):
    def cancel(dialog):
        dialog.accepted.connect(lambda: QTimer.singleShot(0, cancel_jobs))

    def cancel_jobs():
        for job in mapped.session.jobs.running:
            cancelled.append(job.title)
            job.cancel()

    exported, cancelled = pick_file(tmp_path / "map.pdf"), []
    with mapped.answering("Export…", cancel):
        mapped.press("Export the map")
    assert "Exporting the figure" in cancelled
    assert not exported.exists()


def test_a_sketchs_lines_heat_and_theme_colours_reach_the_worker(user, entries):
    appearance = Appearance([COLOURS.ink] * 99, heat=heat_image(np.eye(4)))
    page = Page(SketchFigure("One", LoadedSketch.of(entries[0]), appearance), (40, 40))
    user.session.command_requested.emit("theme-dark")
    sent = render_in_worker(page, ".png", user.collection.sketches, SILENT)
    there, here = (
        np.array(Image.open(io.BytesIO(x)), int) for x in (sent, page.render(".png", None))
    )
    assert np.abs(there - here).max() <= 2  # the heat's opacity is rounded on the way


def test_the_keyboard_zooms_and_pans(mapped):
    view = mapped.window.browse.map.scatter
    whole = view.canvas.view
    view.setFocus()
    mapped.keys("=", "=", "Right")
    assert view.canvas.view.width() == pytest.approx(whole.width() / 2.25)
    assert view.canvas.view.center().x() > whole.center().x()
    mapped.keys("0")
    assert view.zoomed_view is None


def test_a_lasso_narrows_the_scope_and_the_next_replaces_it(mapped):
    session, view = mapped.session, mapped.window.browse.map.scatter
    not_fish = Where("label", "!=", "fish")
    session.set_scope(Scope((not_fish,)))
    mapped.wait()
    x, y = view.position(*view.figure.points[view.figure.in_scope][0]).toTuple()
    mapped.drag(view, [(x - 5, y - 5), (x + 5, y - 5), (x + 5, y + 5), (x - 5, y + 5)])
    mapped.wait()
    assert 0 < len(session.selection) < 12
    lasso_all(mapped, view)
    kept, lasso = session.scope.conditions
    assert (kept, type(lasso)) == (not_fish, Among)
    assert session.selection.tolist() == mapped.collection.ids(not_fish).tolist()

    view.figure.thumbnails.clear()
    mapped.click(view, view.position(*view.figure.points[~view.figure.in_scope][0]))
    assert "fish" not in mapped.collection.values("label", session.selection)


def test_the_map_fills_the_view(mapped):
    browse = mapped.window.browse
    view, narrow = browse.map.scatter, browse.map.width()
    assert view.figure.thumbnails
    mapped.press("Fill the view")
    assert browse.map.width() > narrow
    assert not browse.grid.isVisible()
    mapped.keys("Ctrl+M")
    assert browse.grid.isVisible()


def test_a_dense_map_is_an_image_whose_colours_lie_where_its_points_do(mapped):
    view, groups = mapped.window.browse.map.scatter, np.arange(200_000) % 2
    points = np.random.default_rng(0).uniform(size=(len(groups), 2)) + 2 * groups[:, None]
    colouring = Colouring("half", groups, ["low", "high"])
    figure = SketchScatter("Map", np.arange(len(groups)), points, colouring, ("x", "y"))
    figure.with_names = False
    view.show_figure(figure)
    figure.thumbnails.clear()
    for group in (0, 1):
        shown = colour_at(view, view.position(2 * group + 0.5, 2 * group + 0.5))
        assert shown.hue() == pytest.approx(series(group).hue(), abs=8)
    assert colour_at(view, view.position(0.5, 2.5)) == COLOURS.surface
    before = view.position(0.5, 0.5)
    view.zoom_by(2, before)
    mapped.drag(view, [(200, 200), (180, 200)], Qt.MouseButton.RightButton)
    assert (view.position(0.5, 0.5) - before).toTuple() == pytest.approx((-20, 0), abs=0.01)


def clusters(groups=100, each=15):
    """On a square lattice, listed so that cycling through the colours would pair neighbours."""
    codes = np.repeat(np.arange(groups), each)
    centres = np.column_stack(np.divmod(codes, 10)).astype(float)
    points = centres + np.random.default_rng(0).normal(0, 0.08, centres.shape)
    return points, codes, [f"group {n}" for n in range(groups)]


def test_neighbouring_clusters_differ_in_colour():
    points, codes, names = clusters()
    shades = shades_apart(points, codes, len(names))
    places = np.column_stack(np.divmod(np.arange(len(names)), 10))
    touching = np.abs(places[:, None] - places).max(axis=2) == 1
    assert not (shades[:, None] == shades)[touching].any()


def test_a_name_is_written_only_on_its_own_cluster(mapped):
    points, codes, names = clusters(4, 60)
    codes[:60:4] = 4  # a quarter of the first cluster, and nowhere else
    colouring, view = Colouring("label", codes, [*names, "stray"]), mapped.window.browse.map.scatter
    view.show_figure(SketchScatter("Map", np.ones(240, int), points, colouring, ("x", "y")))
    mapped.wait()
    assert {name for name, *_ in view.figure._names} == set(names)


def test_zooming_in_shows_the_sketches_themselves_and_one_opens_large(mapped):
    view = mapped.window.browse.map.scatter
    figure = view.figure
    view.zoom_by(4, view.position(*figure.points[0]))
    mapped.wait()
    in_view = [view.canvas.view.contains(*map(float, point)) for point in figure.points]
    assert len(figure.thumbnails) >= 0.9 * sum(in_view) > 5
    areas = [figure.thumbnail_area(view.canvas, *each) for each in figure.thumbnails]
    assert not any(first.intersects(second) for first, second in combinations(areas, 2))
    mapped.click(view, areas[0].center())
    QTest.mouseDClick(view, Qt.MouseButton.LeftButton, pos=areas[0].center().toPoint())
    assert mapped.window.stage.ids.tolist() == [figure.ids[figure.thumbnails[0][0]]]


def test_any_field_colours_the_map(collection):
    ids = collection.ids()
    collection.edit.add_field("day", "date")
    collection.edit.set_value(ids[:2], "day", datetime(2020, 1, 1))
    collection.edit.set_value(ids[2:4], "day", datetime(2021, 1, 1))
    days = colouring_by(collection, "day", ids)
    assert days.codes[:5].tolist() == [0, 0, 63, 63, -1]
    assert days.scale.ticks[-1][1] == "2021-01-01"
    collection.edit.exclude(ids[:1])
    excluded = colouring_by(collection, "excluded", ids)
    assert [excluded.names[code] for code in excluded.codes[:2]] == ["yes", "no"]
    for name in collection.fields():
        assert len(colouring_by(collection, name, ids).codes) == len(ids)


def test_categories_that_were_only_guessed_have_no_row_and_the_rare_share_a_column():
    counts = np.zeros((60, 60), int)
    counts[:10, 10:] = 1
    counts[:10, 50:53] = 2, 3, 6
    matrix = ConfusionMatrix(counts, [f"{i:02}" for i in range(60)])
    assert matrix._levels.shape == (10, 19)
    assert [matrix.categories_at(x, 9) for x in (9, 10)] == [(9, [9]), (9, [52])]
    assert matrix.tip(18, 0).startswith("00 taken for 42 others: 42 of 58")
    assert [sum(row[1:]) for row in matrix.table().rows] == [58] * 10


def test_a_rare_mistake_is_not_shown_as_an_empty_cell():
    counts = np.array([[100_000, 1], [0, 5]])
    assert (ConfusionMatrix(counts, ["a", "b"])._levels > 0).tolist() == (counts > 0).tolist()


def test_a_large_matrix_shows_its_blocks(user):
    block_of = np.arange(250) // 10
    counts = 3 * (block_of[:, None] == block_of) + 50 * np.eye(250, dtype=int)
    view = FigureView(user.session, "Matrix")
    user.qtbot.addWidget(view)
    view.resize(500, 420)
    view.show_figure(ConfusionMatrix(counts, [f"{i:03}" for i in range(250)]))
    inside, outside = (colour_at(view, view.position(x, 102)) for x in (107, 150))
    assert abs(inside.lightness() - outside.lightness()) > 100
