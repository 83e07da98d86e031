"""Runs a real window and times its event loop."""

import subprocess
import sys
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer

from sketchstudio.gui.starting import prepare_interpreter
from sketchstudio.gui.window import Window

prepare_interpreter()  # as the application does, or its pauses here are not those that users get

# The real entry point. It says when a canvas is first painted, and then when the grid is.
_STARTER = """
import time
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow
from sketchstudio.__main__ import main
from sketchstudio.gui.draw.canvas import DrawingPad

def painted(pad, event, paint=DrawingPad.paintEvent):
    paint(pad, event)
    if not ticks:
        ticks.append(time.perf_counter())
        print(0, flush=True)
        timer = QTimer(pad, interval=10)
        timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
        timer.start()

def run(_):
    [window] = (w for w in QApplication.topLevelWidgets() if isinstance(w, QMainWindow))
    while not len(window.browse.grid.ids):
        QApplication.processEvents()
    QApplication.processEvents()
    print(max(b - a for a, b in zip(ticks, ticks[1:])), flush=True)
    window.close()

ticks, DrawingPad.paintEvent, QApplication.exec = [], painted, run
main()
"""


def start_up(path: Path) -> str:
    """Timed from before Python starts."""
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", _STARTER, path], stdout=subprocess.PIPE
    ) as program:
        (ink, _), (grid, pause) = ((time.perf_counter() - started, x) for x in program.stdout)
    shown = f"collection shown in {grid:.1f} s, longest pause {1000 * float(pause):.0f} ms"
    return f"takes ink in {ink:.1f} s, {shown}"


def watch(done: Callable[[], bool], each_frame: Callable[[], object] = lambda: None) -> str:
    """Run the event loop until `done`, and say how long that took and its longest pause.

    The most CPU time that the window's thread used in one turn tells its own work from waiting
    for a core or for the GIL.
    """
    loop, ticks = QEventLoop(), [(time.perf_counter(), time.thread_time())]

    def tick() -> None:
        ticks.append((time.perf_counter(), time.thread_time()))
        each_frame()
        if done():
            loop.quit()

    timer = QTimer(interval=10, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    pause, own = 1000 * np.diff(ticks, axis=0).max(axis=0)
    seconds = ticks[-1][0] - ticks[0][0]
    return f"{seconds:.2f} s, longest pause {pause:.0f} ms, most CPU in a turn {own:.0f} ms"


def until_idle(window: Window) -> str:
    return watch(lambda: not window.session.jobs.running)


def scroll(window: Window, seconds: float = 8) -> str:
    """Smoothly, with a leap to somewhere else twice a second."""
    bar, end, frames = (
        window.browse.sketches.shown.verticalScrollBar(),
        time.perf_counter() + seconds,
        count(),
    )

    def move() -> None:
        leap = 0 if next(frames) % 40 else bar.maximum() // 7
        bar.setValue((bar.value() + 40 + leap) % bar.maximum())

    return watch(lambda: time.perf_counter() > end, move)
