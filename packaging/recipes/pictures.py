"""Remake the manual's screenshots, from the starter collection in an empty profile."""

import os
import tempfile
import time
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sketchstudio.gui.application import open_window
from sketchstudio.gui.widgets.grid import SketchGrid
from sketchstudio.gui.window import Window
from sketchstudio.sketch.ink import fit
from sketchstudio.starter import draw

FOLDER = Path(__file__).parents[2] / "docs" / "images"


def settle(window: Window) -> None:
    quiet_since = time.monotonic()
    while time.monotonic() - quiet_since < 0.6:
        QApplication.processEvents()
        time.sleep(0.01)
        if window.session.jobs.running:
            quiet_since = time.monotonic()


def shoot(window: Window, name: str) -> None:
    settle(window)
    path = FOLDER / f"{name}.png"
    window.grab().save(str(path))
    Image.open(path).convert("RGB").save(path, optimize=True)


def draw_a_cat(window: Window) -> None:
    canvas, cat, left = window.draw.canvas, draw("cat", "sitting", 21), Qt.MouseButton.LeftButton
    for stroke in cat.by_stroke(fit(cat.points) * 2 + (50, 25)):
        first, *rest = (QPoint(*point) for point in stroke.round().astype(int).tolist())
        QTest.mousePress(canvas, left, pos=first, delay=150)
        for point in rest:
            QTest.mouseMove(canvas, point, 12)
        QTest.mouseRelease(canvas, left, pos=[first, *rest][-1])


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
    settle(window)
    draw_a_cat(window)
    shoot(window, "draw")

    show_replay(window)
    show_analyses(window)
    show_review(window)

    window.use_theme("dark")
    window.commands["map"].trigger()
    window.browse.map.make()
    inspect(window, window.browse.grid, 2, "Stroke order")
    shoot(window, "browse")


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as os.environ["SKETCHSTUDIO_HOME"]:
        application = QApplication(["pictures", "-platform", "offscreen"])
        window = open_window([])
        window.resize(1366, 728)
        tour(window)
        window.close()
        application.quit()


if __name__ == "__main__":
    main()
