"""Remake the manual's screenshots and animation, from the starter in an empty profile."""

import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sketchstudio.gui.application import open_window
from sketchstudio.gui.widgets.grid import SketchGrid
from sketchstudio.gui.window import Window
from sketchstudio.sketch.ink import fit
from sketchstudio.starter import draw

FOLDER = Path(__file__).parents[2] / "docs" / "images"


def settle(window: Window, seconds: float = 0.6) -> None:
    quiet_since = time.monotonic()
    while time.monotonic() - quiet_since < seconds:
        QApplication.processEvents()
        time.sleep(0.01)
        if window.session.jobs.running:
            quiet_since = time.monotonic()


def grab(window: Window) -> Image.Image:
    return ImageQt.fromqpixmap(window.grab()).convert("RGB")


def shoot(window: Window, name: str) -> None:
    settle(window)
    grab(window).save(FOLDER / f"{name}.png", optimize=True)


def draw_a_cat(window: Window) -> Iterator[None]:
    """Draw with the mouse, and yield wherever an animation should take a frame."""
    canvas, cat, left = window.draw.canvas, draw("cat", "sitting", 21), Qt.MouseButton.LeftButton
    scale = 0.9 * canvas.height() / 256
    corner = np.array([canvas.width(), canvas.height()]) / 2 - 128 * scale
    for stroke in cat.by_stroke(fit(cat.points) * scale + corner):
        first, *rest = (QPoint(*point) for point in stroke.round().astype(int).tolist())
        QTest.mousePress(canvas, left, pos=first, delay=150)
        for number, point in enumerate(rest, 1):
            QTest.mouseMove(canvas, point, 12)
            if number % 12 == 0:
                yield
        QTest.mouseRelease(canvas, left, pos=[first, *rest][-1])
        yield


def replay(window: Window, frames: int) -> Iterator[None]:
    window.commands["replay"].trigger()
    settle(window)
    for moment in np.linspace(0, window.stage.player.duration, frames + 1)[1:]:
        window.stage.player.seek(moment)
        yield


def replay_the_cats(window: Window) -> Iterator[None]:
    window.stage.leave()
    window.show_view("browse")
    settle(window)
    cats = window.session.collection.ids("label=cat")
    window.session.select(cats[:12], source=window.browse.grid)
    window.stage.together.setChecked(True)
    yield from replay(window, 24)


def animate(window: Window) -> None:
    frames, milliseconds = [], []
    for scene in (draw_a_cat(window), replay(window, 20), replay_the_cats(window)):
        for _ in scene:
            settle(window, 0.1)
            frames.append(grab(window))
            milliseconds.append(110)
        settle(window)
        frames[-1], milliseconds[-1] = grab(window), 1600
    # With one palette and no dither, a frame stores only the pixels that change.
    samples = np.vstack(frames[::10])
    palette = Image.fromarray(samples).quantize(255)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(
        FOLDER / "tour.gif", save_all=True, append_images=rest, duration=milliseconds, loop=0
    )


def inspect(window: Window, grid: SketchGrid, place: int, lens: str) -> None:
    settle(window)
    window.inspector.presence.open()
    settle(window)
    window.session.select(grid.ids[place : place + 1], source=grid)
    settle(window)
    window.inspector.lens_choice.setCurrentText(lens)


def show_analyses(window: Window) -> None:
    window.show_view("compare")
    shoot(window, "compare")

    window.show_view("styles")
    window.styles.cluster_all()
    settle(window)
    window.styles.choose("tree")
    settle(window)
    inspect(window, window.styles.detail.rows[0].members, 0, "Starts and direction")
    shoot(window, "styles")

    window.show_view("models")
    window.models.compare()
    settle(window)
    window.models.tabs.setCurrentWidget(window.models.confusions)
    inspect(window, window.models.confusions.behind.sketches, 0, "Occlusion map")
    shoot(window, "models")


def show_review(window: Window) -> None:
    window.inspector.lens_choice.setCurrentText("As drawn")
    for command, name in (("parts", "parts"), ("agreement", "rate"), ("audit", "audit")):
        window.commands[command].trigger()
        shoot(window, name)


def show_replay(window: Window) -> None:
    window.show_view("browse")
    settle(window)
    window.browse.grid.walk_to(int(window.browse.grid.ids[7]))
    window.commands["replay"].trigger()
    settle(window)
    window.stage.player.seek(0.8 * window.stage.player.duration)
    shoot(window, "replay")


def tour(window: Window) -> None:
    list(draw_a_cat(window))
    shoot(window, "draw")

    show_replay(window)
    show_analyses(window)
    show_review(window)

    window.commands["map"].trigger()
    window.browse.map.make()
    inspect(window, window.browse.grid, 2, "Stroke order")
    shoot(window, "browse")


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    application = QApplication(["pictures", "-platform", "offscreen"])
    for record, size in ((animate, (1200, 640)), (tour, (1366, 728))):
        with tempfile.TemporaryDirectory() as os.environ["SKETCHSTUDIO_HOME"]:
            window = open_window([])
            window.resize(*size)
            settle(window)
            record(window)
            window.close()
    application.quit()


if __name__ == "__main__":
    main()
