"""How the window feels with all of TU-Berlin open. Needs a display, such as xvfb-run's.

With the argument `replay`, only the large replay is measured.
"""

import sys
import time
from pathlib import Path

import numpy as np
import psutil
from harness import public_data, scratch_collection, tu_berlin_collection
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from window_watch import scroll, start_up, until_idle, watch

from sketchstudio.collection import Collection
from sketchstudio.gui.application import open_window
from sketchstudio.gui.stage.panel import MOST_AT_ONCE
from sketchstudio.gui.window import Window
from sketchstudio.sketch.ink import fit
from sketchstudio.starter import draw
from sketchstudio.tasks.importing import import_sources
from sketchstudio.tasks.training import SHIPPED, train
from sketchstudio.workers import stop_workers


def pen_to_guess(window: Window) -> str:
    """Draw a cat at a hundred points a second, timing each point until a guess includes it."""
    canvas, cat, left = window.draw.canvas, draw("cat", "face"), Qt.MouseButton.LeftButton
    strokes = cat.by_stroke(fit(cat.points) * 1.8 + 20)
    moves = [
        (QPoint(*map(int, p)), i == 0, i == len(s) - 1) for s in strokes for i, p in enumerate(s)
    ]
    unanswered, under_way, delays = [], [], []

    def move() -> None:
        point, first, last = moves.pop(0)
        idle = not window.draw.guesses.is_guessing
        (under_way if idle else unanswered).append(time.perf_counter())
        QTest.mousePress(canvas, left, pos=point) if first else QTest.mouseMove(canvas, point)
        if last:
            QTest.mouseRelease(canvas, left, pos=point)

    def answered() -> None:
        delays.extend(time.perf_counter() - moment for moment in under_way)
        under_way[:], unanswered[:] = unanswered, []

    window.draw.guesses.guessed.connect(answered)
    loop = watch(lambda: not moves, move)
    window.draw.guesses.guessed.disconnect(answered)
    window.draw.clear()
    median, slow = 1000 * np.percentile(delays, [50, 95])
    return f"median {median:.0f} ms, 95% within {slow:.0f} ms; {loop}"


def replay(window: Window, sketches: int, seconds: float = 5) -> str:
    """Loop some sketches on the stage, from the key that opens it, while guesses are being made."""
    stage, grid, frames = window.stage, window.browse.grid, []
    window.session.select(grid.ids[:sketches], source=grid)
    stage.player.moved.connect(frames.append)
    stage.player.loop.setChecked(True)
    stage.player.pause()
    frames.clear()
    started = time.perf_counter()
    window.commands["replay"].trigger()
    watch(lambda: stage.player.is_playing)
    opened, used = time.perf_counter(), time.thread_time()
    loop = watch(lambda: time.perf_counter() > opened + seconds)
    cost = 1000 * (time.thread_time() - used) / len(frames)
    stage.player.moved.disconnect(frames.append)
    stage.leave()
    return (
        f"playing after {1000 * (opened - started):.0f} ms, {len(frames) / seconds:.0f} frames a"
        f" second at {cost:.1f} ms of CPU each; {loop}"
    )


def replays(folder: Path) -> None:
    """On raw doodles, as TU-Berlin's pictures have no strokes."""
    with Collection(folder / "raw.sketches", create=True) as collection:
        import_sources(collection, [public_data.data_folder() / "quickdraw-raw.zip"], first=1)
    window = open_window([collection.path])
    window.resize(1920, 1080)
    until_idle(window)
    for sketches in (1, MOST_AT_ONCE):
        print(f"replay of {sketches}: {replay(window, sketches)}")
    window.close()


def main() -> None:
    application = QApplication([])
    with scratch_collection() as scratch:
        if sys.argv[1:] == ["replay"]:
            replays(scratch.path.parent)
            return
        path, other = scratch.path.with_name("copy.sketches"), scratch.path
        with tu_berlin_collection() as source:
            source.save_copy(path)
        print(start_up(path))
        window = open_window([path])
        until_idle(window)
        # Of this process alone: the workers that imported the collection linger for a while.
        print(f"scrolling: {scroll(window)}, {psutil.Process().memory_info().rss / 1e6:.0f} MB")
        window.show_view("draw")
        for model in SHIPPED:
            window.session.set_model(model)
            until_idle(window)
            print(f"pen to guess, {model}: {pen_to_guess(window)}")

        window.show_view("browse")
        window.session.start("Training", lambda c, p: train(c, "ova-svm", progress=p))
        print(f"training: {until_idle(window)}")
        window.show_view("styles")
        window.styles.cluster_all()
        print(f"clustering all: {until_idle(window)}")
        window.commands["map"].trigger()
        window.browse.map.make()
        print(f"the map: {until_idle(window)}")
        window.commands["map"].trigger()
        window.opener.open_paths([other])
        until_idle(window)
        window.opener.import_paths([public_data.data_folder() / "tu-berlin-png.zip"])
        print(f"importing: {until_idle(window)}")
        window.close()
        replays(scratch.path.parent)
    stop_workers()
    application.quit()


if __name__ == "__main__":
    main()
