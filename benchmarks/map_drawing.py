"""The map's longest pauses with a million points, against one pyqtgraph symbol per point."""

import time
from collections.abc import Callable

import harness  # noqa: F401  (keeps the benchmark out of the user's profile)
import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sketchstudio.figures.colouring import Colouring
from sketchstudio.figures.drawing.colours import set_colours
from sketchstudio.figures.scatter import SketchScatter
from sketchstudio.gui.plots.scatter_view import ScatterView
from sketchstudio.gui.widgets.lasso import Lasso
from sketchstudio.session import Session

POINTS = 1_000_000
CATEGORIES = 345


def pause(action: Callable[[], object]) -> float:
    """Milliseconds of the window's thread, up to the end of the repaint."""
    started = time.thread_time()
    action()
    QApplication.processEvents()
    return 1000 * (time.thread_time() - started)


def settling() -> float:
    time.sleep(0.1)
    return pause(QApplication.processEvents)


def lasso(view: ScatterView) -> None:
    turn = np.linspace(0, 2 * np.pi, 200)
    first, *rest = map(QPointF, 450 + 200 * np.cos(turn), 320 + 200 * np.sin(turn))
    view._lasso = Lasso(first)
    for point in rest:
        view._lasso.extend(point)
    QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=QPoint(650, 320))


def main() -> None:
    application, rng = QApplication([]), np.random.default_rng(0)
    set_colours("light")
    groups = rng.integers(0, CATEGORIES, POINTS)
    points = rng.normal(size=(CATEGORIES, 2))[groups] + rng.normal(0, 0.15, (POINTS, 2))
    colouring = Colouring("label", groups, [f"category {i}" for i in range(CATEGORIES)])
    figure = SketchScatter("Map", np.arange(POINTS), points, colouring, ("x", "y"))
    view = ScatterView(Session(lambda action: action()), "Map")
    view.resize(900, 640)
    view.show()
    print(
        f"first drawing, with pyqtgraph's import: {pause(lambda: view.show_figure(figure)):.0f} ms"
    )
    print(f"drawing again: {pause(view.redraw):.0f} ms")
    print(f"a lasso: {pause(lambda: lasso(view)):.0f} ms")
    for zoom in (1.5, 4, 10):
        view.zoom_by(zoom)
        step = max(pause(lambda: view.pan_by(QPointF(3, 2))) for _ in range(20))
        print(f"zoomed {zoom}× more: a step of a pan {step:.0f} ms, settling {settling():.0f} ms")
    half = np.arange(0, POINTS, 2)
    print(f"selecting half: {pause(lambda: view.show_selection(half, None)):.0f} ms")

    import pyqtgraph as pg

    plain = pg.PlotWidget()
    plain.resize(900, 640)
    plain.addItem(pg.ScatterPlotItem(*points.T, size=3, pen=None))
    plain.show()
    application.processEvents()
    step = max(pause(lambda: plain.getViewBox().translateBy(x=0.01)) for _ in range(3))
    print(f"one symbol per point, in one colour: a step of a pan {step:.0f} ms")


if __name__ == "__main__":
    main()
