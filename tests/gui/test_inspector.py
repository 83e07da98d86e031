import pytest
from PIL import Image
from PySide6.QtCore import QPointF

from sketchstudio.figures.drawing.tracing import ink_square
from sketchstudio.formats.png import to_png
from sketchstudio.sketch import Entry, Sketch

ROWS = [[(0, y), (100, y)] for y in (100, 0, 50)]  # bottom, top, middle


@pytest.fixture
def show(user):
    def show(sketch):
        user.collection.add([Entry("shown", sketch, "lines")])
        user.session.refresh()
        user.wait()
        user.click_row(user.window.browse.categories.table, "lines")
        user.click_tile(user.window.browse.grid, 0)
        return user.window.inspector

    return show


def middle_of(viewer, stroke):
    return ink_square(viewer.square).map(
        QPointF(*viewer.loaded.tracing.strokes[stroke].mean(axis=0))
    )


def test_a_picture_says_that_it_has_no_order(show):
    inspector = show(Sketch(picture=to_png(Sketch.from_strokes(ROWS))))
    assert "no stroke order" in inspector.about.text()
    assert inspector.lens_choice.findText("Stroke order") == -1


def test_the_replay_is_saved_as_a_gif(user, show, pick_file, tmp_path):
    show(Sketch.from_strokes(ROWS))
    pick_file(tmp_path / "replay.gif")
    user.session.command_requested.emit("save-sketch")
    user.wait()
    with Image.open(tmp_path / "replay.gif") as gif:
        assert gif.n_frames > 10


def test_parts_by_click_and_by_lasso(user, show):
    inspector = show(Sketch.from_strokes(ROWS))
    viewer = inspector.viewer
    user.choose(inspector.lens_choice, "Parts")
    user.click(viewer, middle_of(viewer, 0))
    user.type("floor")
    user.keys("Return")
    below = middle_of(viewer, 2).y() + 20
    user.drag(viewer, [(1, 1), (viewer.width() - 1, 1), (viewer.width() - 1, below), (1, below)])
    user.type("<i>shelves")
    user.keys("Return")
    assert user.collection.entry(49).parts == {"floor": (0,), "<i>shelves": (1, 2)}
    assert (
        viewer.appearance.colours[0] != viewer.appearance.colours[1] == viewer.appearance.colours[2]
    )


def test_nothing_of_the_last_collection_stays_on_show(user):
    user.click_tile(user.window.browse.grid, 0)
    user.window.commands["open-starter"].trigger()
    user.wait()
    assert not user.window.inspector.viewer.isVisible()


def test_explanations(user):
    inspector = user.window.inspector
    user.click_tile(user.window.browse.grid, 0)
    user.choose(inspector.lens_choice, "Occlusion map")
    assert inspector.viewer.appearance.heat is not None
    user.choose(inspector.lens_choice, "Stroke importance")
    start = QPointF(*inspector.viewer.loaded.tracing.strokes[0][5])
    user.click(inspector.viewer, ink_square(inspector.viewer.square).map(start))
    assert inspector.lens.note.text().startswith("With 1 off: ")
    user.click_tab(inspector.tabs, 1)
    assert inspector.prediction.bars.guesses[0].label == "bicycle"
    assert not inspector.prediction.warning.isVisible()


def test_half_typed_edits_go_to_the_sketch_they_were_meant_for(user, launch):
    grid = user.window.browse.grid
    user.click_tile(grid, 0)
    user.keys("N")
    user.type("wobbly")
    user.click_tile(grid, 1)
    user.keys("T")
    user.type(", odd")
    user.window.close()
    first, second = launch().collection.entries([1, 2])
    assert (first.note, first.tags) == ("wobbly", ("synthetic",))
    assert (second.note, second.tags) == ("", ("odd", "synthetic"))


def test_a_failed_edit_is_reported_and_not_shown_as_saved(user):
    user.collection._database.close()
    user.collection._database.read_only = True
    user.click_tile(user.window.browse.grid, 0)
    user.keys("L")
    user.type("trike")
    user.keys("Return")
    assert "read-only" in user.window.banner.message.text()
    assert user.window.inspector.annotations.label.text() == "bicycle"
