"""The real entry point, with a user who draws before the window has loaded."""

import subprocess
import sys

import pytest

from sketchstudio.tasks.workspace import keep_drawing, kept_drawing

# Loading is held back until `early` has had the first window to itself.
PROGRAM = """
import gc, sys, threading
from PySide6.QtCore import QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMainWindow
from sketchstudio.__main__ import main
from sketchstudio.gui import starting

may_load, load, LEFT = threading.Event(), starting.import_module, Qt.MouseButton.LeftButton
starting.import_module = lambda name: may_load.wait() and load(name)

def shown(first, _):
    QTimer.singleShot(0, lambda: (early(first), may_load.set()))

def press(canvas, x):
    QTest.mousePress(canvas, LEFT, pos=QPoint(x, 20))
    QTest.mouseMove(canvas, QPoint(x, 90))

def until(done):
    while not done():
        QTest.qWait(10)

def run(_):
    [window] = (w for w in QApplication.topLevelWidgets() if w.isVisible())
    assert isinstance(window, QMainWindow)
    later(window)
    window.close()
    return 0

starting.FirstWindow.showEvent, QApplication.exec = shown, run
{}
sys.exit(main())
"""
DRAWING = """
def early(first):
    print(sorted({"sklearn", "scipy", "pandas", "onnxruntime"} & sys.modules.keys()))
    press(first.canvas, 20)
    QTest.mouseRelease(first.canvas, LEFT)
    press(first.canvas, 60)

    def lift():  # only once all has loaded, which must not cut the stroke short
        if threading.active_count() > 1 and not hasattr(sys.modules.get(last), "pg"):
            return QTimer.singleShot(20, lift)
        QTimer.singleShot(100, lambda: QTest.mouseRelease(first.canvas, LEFT))

    last = starting._SLOW_TO_LOAD[-1]
    lift()

def later(window):
    draw = window.draw
    until(lambda: draw.guesses.recognition)
    print(len(draw.canvas.sketch.strokes))
    for _ in range(3):
        draw.undo()
        print(draw.canvas.sketch and len(draw.canvas.sketch.strokes))
    gc.unfreeze()
    made = [each for each in gc.get_objects() if issubclass(type(each), QObject)]
    from shiboken6 import isValid
    print([each for each in made if isValid(each) and each.thread() is not window.thread()])
"""


def output_of(user):
    program = [sys.executable, "-c", PROGRAM.format(user)]
    done = subprocess.run(program, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout.splitlines()


@pytest.fixture
def last_drawing(entries):
    keep_drawing(entries[0].sketch)
    return entries[0].sketch


def test_ink_comes_before_the_slow_libraries_and_is_carried_into_draw(last_drawing):
    loaded, *strokes, on_other_threads = output_of(DRAWING)
    assert loaded == "[]"
    assert strokes == ["2", "1", "None", str(len(last_drawing.strokes))]
    assert on_other_threads == "[]"


def test_closing_the_first_window_quits(last_drawing):
    assert not output_of("early, later = lambda first: first.close(), print")
    assert kept_drawing().digest() == last_drawing.digest()
