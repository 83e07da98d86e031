import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from sketchstudio.collection import Collection
from sketchstudio.gui.cropping.box import CropBox
from tests.tasks.test_cropping import BOXED, SIGNED


@pytest.fixture
def user(launch, tmp_path):
    with Collection(tmp_path / "pages.sketches", create=True) as made:
        made.add([SIGNED, BOXED])
    user = launch(made.path)
    user.window.show_view("browse")
    user.wait()
    user.click_tile(user.window.browse.grid, 0)
    return user


def drag(user, dialog, *shares):
    box = dialog.findChild(CropBox)
    page = box.page_area()
    user.drag(box, [(page.x() + x * page.width(), page.y() + y * page.height()) for x, y in shares])
    return box


def crops(user):
    return [sketch.crop for sketch in user.collection.sketches([1, 2])]


def test_a_selection_is_cropped_shown_and_undone(user):
    grid, viewer = user.window.browse.grid, user.window.inspector.viewer
    user.keys("Ctrl+A")
    before = grid.grab().toImage()

    def choose(dialog):
        drag(user, dialog, (0.8, 0.5), (0.1, 0.2))  # drawn
        drag(user, dialog, (0.5, 0.3), (0.53, 0.3))  # moved
        box = drag(user, dialog, (0.83, 0.5), (0.87, 0.6))  # resized by a corner
        QTest.keyClick(box, Qt.Key.Key_Up)

    with user.answering("Apply", choose):
        user.keys("Shift+C")
    assert crops(user) == [pytest.approx((0.13, 0.19, 0.87, 0.6), abs=0.006)] * 2
    assert viewer.loaded.entry.sketch.crop == crops(user)[0]
    assert grid.grab().toImage() != before

    user.keys("Ctrl+Z")
    assert crops(user) == [None, None]
    assert viewer.loaded.entry.sketch.crop is None
    assert grid.grab().toImage() == before


def test_a_crop_can_be_taken_off_later(user):
    with user.answering("Apply", lambda dialog: drag(user, dialog, (0.5, 1), (0.5, 0.7))):
        user.keys("Shift+C")
    assert crops(user) == [pytest.approx((0, 0, 1, 0.7), abs=0.006), None]
    with user.answering("Apply", lambda dialog: user.button("Whole picture", dialog).click()):
        user.keys("Shift+C")
    assert crops(user) == [None, None]


def test_a_picture_is_turned_and_the_box_is_drawn_on_it_as_turned(user):
    def choose(dialog):
        dialog.activateWindow()
        user.until(dialog.isActiveWindow)
        user.keys("R", wait=False)
        user.until(lambda: dialog.findChild(CropBox).turns)
        drag(user, dialog, (0, 0.5), (0.3, 0.5))

    with user.answering("Apply", choose):
        user.keys("Shift+C")
    assert crops(user) == [pytest.approx((0, 0, 1, 0.7, 1), abs=0.006), None]
    with user.answering("Apply"):
        user.keys("Shift+C")
    assert crops(user) == [pytest.approx((0, 0, 1, 0.7, 1), abs=0.006), None]


def turn_right(user, dialog):
    dialog.activateWindow()
    user.until(dialog.isActiveWindow)
    user.keys("R", wait=False)
    user.until(lambda: dialog.findChild(CropBox).turns)


@pytest.mark.parametrize("cropped", [1, 2])
def test_turning_several_keeps_what_was_cut_off_each(user, cropped):
    user.collection.edit.crop([cropped], (0, 0, 1, 0.7))
    user.keys("Ctrl+A")
    with user.answering("Apply", lambda dialog: turn_right(user, dialog)):
        user.keys("Shift+C")
    assert crops(user) == [(0, 0, 1, 0.7 if each == cropped else 1, 1) for each in (1, 2)]


def test_a_box_for_several_lies_on_each_as_it_is_turned(user):
    with user.answering("Apply", lambda dialog: turn_right(user, dialog)):
        user.keys("Shift+C")
    user.click_tile(user.window.browse.grid, 0)
    user.keys("Ctrl+A")
    with user.answering("Apply", lambda dialog: drag(user, dialog, (0.5, 1), (0.5, 0.7))):
        user.keys("Shift+C")
    assert crops(user) == [
        pytest.approx((0, 0, 0.7, 1, 1), abs=0.006),
        pytest.approx((0, 0, 1, 0.7), abs=0.006),
    ]
