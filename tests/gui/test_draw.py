import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sketchstudio.analysis.explanation import guess_history
from sketchstudio.formats import read_sources
from sketchstudio.formats.png import to_png
from sketchstudio.sketch import Sketch
from sketchstudio.starter import draw
from sketchstudio.tasks.training import load_recogniser
from tests.gui.user import LEFT, PLAIN

BICYCLE = draw("bicycle", "diamond", 50)


@pytest.fixture
def view(user):
    user.press("Draw")
    return user.window.draw


def test_no_move_is_merged_away_while_the_pointer_is_over_the_canvas(user, view):
    def merges_over(widget):
        QTest.mouseMove(user.window.windowHandle(), widget.mapTo(user.window, QPoint(9, 9)))
        return QApplication.testAttribute(Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents)

    merges_over(view.guesses)
    assert [merges_over(view.canvas), merges_over(view.guesses)] == [False, True]


@pytest.mark.parametrize("model", ["Network", "The paper's SVM"])
def test_a_drawing_is_guessed_wherever_and_however_large(model, user, view):
    user.choose(view.guesses.model, model)
    for scale, offset in ((2, (10, 10)), (0.8, (350, 300))):
        user.draw(BICYCLE, scale, offset)
        assert view.guesses.bars.guesses[0].label == "bicycle"
        assert len(view.guesses.bars.guesses) == 5
        user.press("Clear")
        assert not view.guesses.bars.guesses


def test_a_drawing_stays_clear_of_the_edge_when_the_inspector_narrows_the_canvas(user, view):
    canvas, wide = view.canvas, view.canvas.width()
    user.drag(canvas, [(50, 100), (wide - 10, 100)])
    user.keys("F9")
    assert canvas.width() < wide - 10
    shown = canvas.grab().toImage()

    def has_ink(x):
        return any(shown.pixelColor(x, y).lightness() < 100 for y in range(20, 110))

    assert has_ink(canvas.width() // 2)
    assert not has_ink(canvas.width() - 8)


def test_guesses_come_while_the_pen_is_still_down(user, view):
    user.drag(view.canvas, [(50, 50), (200, 60), (210, 200)], release=False)
    user.wait()
    assert view.guesses.bars.guesses
    user.qtbot.mouseRelease(view.canvas, LEFT)


def test_a_stroke_whose_release_was_lost_does_not_join_the_next(user, view):
    user.drag(view.canvas, [(50, 50), (200, 60)], release=False)
    user.drag(view.canvas, [(50, 150), (200, 160)])
    assert view.canvas.sketch.stroke_count == 2


def test_undo_redo_and_the_eraser(user, view):
    for y in (100, 200, 300):
        user.drag(view.canvas, [(50, y), (400, y)])
    user.keys("Ctrl+Z")
    assert view.canvas.sketch.stroke_count == 2
    user.keys("Ctrl+Shift+Z", "E")
    user.drag(view.canvas, [(200, 170), (200, 230)])
    assert [stroke[0, 1] for stroke in view.canvas.sketch.strokes] == [100, 300]
    user.keys("C", "Ctrl+Z", "Ctrl+Z")
    assert view.canvas.sketch.stroke_count == 3


def test_adding_to_the_collection_is_undone_in_turn(user, view):
    user.drag(view.canvas, [(50, 50), (400, 90)])
    user.click(view.label)
    user.type("slope")
    user.keys("Return")
    assert user.session.overview.categories["slope"] == 1
    assert view.canvas.sketch is None
    user.press("Undo")
    assert "slope" not in user.session.overview.categories
    assert view.canvas.sketch.stroke_count == 1


@pytest.fixture
def house_listed(user, view):
    user.drag(view.canvas, [(50, 50), (400, 90)])
    user.click(view.label)
    user.type("ho")


def test_the_add_button_names_the_label_that_enter_gives(user, view, house_listed):
    assert view.add.text() == "Add as “house”"
    user.keys("Return")
    assert user.session.overview.categories["house"] == 13


def test_one_click_adds_while_the_list_is_open(user, view, house_listed):
    window = user.window.windowHandle()
    at = view.add.mapTo(user.window, QPoint(view.add.width() - 8, 4))
    QTest.mouseClick(window, Qt.MouseButton.LeftButton, pos=at)
    user.wait()
    assert user.session.overview.categories["house"] == 13


def test_a_label_typed_before_drawing_is_not_completed(user, view):
    user.click(view.label)
    user.type("bi")
    at = view.canvas.mapTo(user.window, QPoint(50, 50))
    QTest.mouseClick(user.window.windowHandle(), Qt.MouseButton.LeftButton, pos=at)
    assert view.add.text() == "Add as new category “bi”"
    user.leave_closed_popup()
    user.keys("Ctrl+Return")
    assert user.session.overview.categories["bi"] == 1


def test_adding_by_the_shortcut_shuts_the_list(user, view, house_listed):
    user.keys("Ctrl+Return")
    assert (QApplication.activePopupWidget(), view.label.text()) == (None, "house")
    assert user.session.overview.categories["house"] == 13


def test_a_saved_drawing_opens_again(user, view, pick_file, tmp_path):
    user.draw(BICYCLE)
    pick_file(tmp_path / "mine.svg")
    user.keys("Ctrl+S", "C")
    assert next(read_sources([tmp_path / "mine.svg"])).sketch.stroke_count == BICYCLE.stroke_count
    user.press("Open a file to guess at")
    assert view.guesses.bars.guesses[0].label == "bicycle"


def test_a_pasted_picture_and_a_dropped_file_are_guessed(user, view, tmp_path):
    QGuiApplication.clipboard().setImage(QImage.fromData(to_png(BICYCLE)))
    user.keys("Ctrl+V")
    QGuiApplication.clipboard().clear()
    assert view.guesses.bars.guesses[0].label == "bicycle"
    (tmp_path / "sun.png").write_bytes(to_png(draw("sun", "rays")))
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "sun.png")])
    user.window.dropEvent(
        QDropEvent(QPointF(300, 300), Qt.DropAction.CopyAction, data, LEFT, PLAIN)
    )
    QApplication.processEvents()
    user.wait()
    assert view.guesses.bars.guesses[0].label == "sun"


def test_models_side_by_side_with_similar_sketches_and_the_nearest_style(user, view):
    user.draw(draw("house", "perspective", 50))
    (compared,) = view.guesses.compared_models
    assert compared.model.value == "ova-svm"
    assert "house" in dict(compared.bars.guesses)
    assert compared.bars.guesses != view.guesses.bars.guesses[:3]
    assert set(user.collection.values("label", view.similar_panel.similar.ids)) == {"house"}
    similar = view.similar_panel.similar
    scores = [float(similar.captions[each].removeprefix("house ")) for each in similar.ids]
    assert 1 >= scores[0] > scores[-1] > 0
    styles = {
        e.fields["drawn_as"] for e in user.collection.entries(view.similar_panel.style_members.ids)
    }
    assert styles == {"perspective"}


def test_the_models_that_are_compared_are_remembered(user, view, launch):
    user.press("Compare another model")
    user.press("Stop comparing this model")
    user.window.close()
    [compared] = launch().window.draw.guesses.compared_models
    assert compared.model.value == "fast"


def test_a_compared_model_skips_the_pens_moves_but_guesses_the_last(user, view, monkeypatch):
    [compared], asked = view.guesses.compared_models, []
    monkeypatch.setattr(compared.bars, "follow", lambda _, sketch, __: asked.append(sketch))
    for sketch in (Sketch.from_strokes([[(0, 0), (9, 9)]]), BICYCLE):
        view.guesses.follow(sketch)
    user.wait()
    assert asked == [BICYCLE]


def test_a_scribble_is_nothing_it_knows(user, view):
    stroke = np.random.default_rng(0).normal(size=(80, 2)).cumsum(axis=0)
    user.draw(Sketch.from_strokes([stroke]))
    assert view.guesses.verdict.text() == "Nothing I know"
    assert view.guesses.bars.guesses[0].probability < 0.2
    assert not len(view.similar_panel.similar.ids)
    assert guess_history(load_recogniser(), view.canvas.sketch).recognised_at is None
    user.press("Search anyway")
    assert len(view.similar_panel.similar.ids)


def test_guesses_can_be_limited_to_the_collections_categories(user, view):
    user.draw(BICYCLE)
    user.click(view.guesses.only_own, QPoint(8, 10))
    own = set(user.session.overview.categories)
    assert set(dict(view.guesses.bars.guesses)) == own
    assert view.prompt.category.currentText() == f"{len(own)} categories"
    user.press("Suggest a category to try")
    assert view.prompt.category.value in own
    user.click(view.guesses.only_own, QPoint(8, 10))
    assert view.guesses.verdict.text() == "My guess: bicycle"


def test_a_category_is_picked_from_the_list_and_recognised(user, view):
    listed = view.prompt.category
    assert (listed.currentText(), listed.count()) == ("397 categories", 398)
    user.click(listed)
    user.qtbot.keyClicks(listed.view(), "bicy\r")
    user.leave_closed_popup()
    assert view.prompt.message.text() == "Try drawing: bicycle"
    user.draw(BICYCLE)
    assert view.prompt.message.text() == "Recognised: bicycle"
