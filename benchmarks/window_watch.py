"""Runs a real window and times its event loop."""

import subprocess
import sys
import time
from collections.abc import Callable
from itertools import count, pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer

from sketchstudio.gui.window import Window

# The real entry point, with an event loop that says when the window and then the grid are drawn.
_STARTER = """
from PySide6.QtWidgets import QApplication, QMainWindow
from sketchstudio.__main__ import main

def run(application):
    [window] = (w for w in application.topLevelWidgets() if isinstance(w, QMainWindow))
    application.processEvents()
    print(flush=True)
    while not len(window.browse.grid.ids):
        application.processEvents()
    application.processEvents()
    print(flush=True)
    window.close()

QApplication.exec = run
main()
"""


def start_up(path: Path) -> str:
    """Timed from before Python starts."""
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", _STARTER, path], stdout=subprocess.PIPE
    ) as program:
        window, grid = (time.perf_counter() - started for _ in program.stdout)
    return f"window up in {window:.1f} s, collection shown in {grid:.1f} s"


def watch(done: Callable[[], bool], each_frame: Callable[[], object] = lambda: None) -> str:
    """Run the event loop until `done`, and say how long that took and its longest pause."""
    loop, ticks = QEventLoop(), [time.perf_counter()]

    def tick() -> None:
        ticks.append(time.perf_counter())
        each_frame()
        if done():
            loop.quit()

    timer = QTimer(interval=10, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    pause = max(later - earlier for earlier, later in pairwise(ticks))
    return f"{ticks[-1] - ticks[0]:.1f} s, longest pause {1000 * pause:.0f} ms"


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
