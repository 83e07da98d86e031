from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QFileOpenEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from sketchstudio.gui.starting import FinderRequests


def test_a_trackpads_many_small_turns_zoom_by_one_notch(user):
    user.window.show_view("browse")
    sketches, at = user.window.browse.sketches, QPointF(20, 20)
    before = sketches.zoom.value()
    for _ in range(16):
        buttons = Qt.MouseButton.NoButton, Qt.KeyboardModifier.ControlModifier
        turn = QWheelEvent(
            at, at, QPoint(), QPoint(0, -8), *buttons, Qt.ScrollPhase.ScrollUpdate, False
        )
        QApplication.sendEvent(sketches.grid.viewport(), turn)
    assert sketches.zoom.value() == before - 1


def test_backspace_removes_the_selection(user):
    user.window.show_view("browse")
    user.wait()
    user.click_tile(user.window.browse.grid, 0)
    user.keys("Backspace")
    assert user.collection.count() == 47


def test_a_file_opened_from_the_finder_is_opened(launch, collection):
    user = launch()
    user.window.installEventFilter(FinderRequests(user.window, user.window.opener.open_paths))
    QApplication.sendEvent(user.window, QFileOpenEvent(str(collection.path)))
    user.wait()
    assert user.collection.path == collection.path
