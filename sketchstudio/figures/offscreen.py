"""The command line's one way into Qt: a command's figure, written without a display."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from sketchstudio.collection import Collection
from sketchstudio.figures import runs as models
from sketchstudio.figures.comparison import ComparisonFigure
from sketchstudio.figures.drawing.base import Figure, Millimetres
from sketchstudio.figures.drawing.page import Page, load_inks, write_figure_table, write_page
from sketchstudio.figures.scatter import map_figure
from sketchstudio.figures.styles import ContactSheet

FIGURES: dict[str, Callable[..., Figure]] = {
    "models": models.chart_of,
    "matrix": models.matrix_of,
    "tree": models.tree_of,
    "styles": ContactSheet,
    "map": map_figure,
    "comparison": ComparisonFigure,
}


def write_figure(
    kind: str,
    results: tuple[Any, ...],
    collection: Collection,
    path: Path,
    size: Millimetres | None,
) -> None:
    application = QApplication.instance() or QApplication(
        ["sketchstudio", "-platform", "offscreen"]
    )
    figure = FIGURES[kind](*results)
    if path.suffix.lower() == ".csv":
        write_figure_table(path, figure, collection)
        return
    page = Page(figure, size or figure.size)
    write_page(path, page.render(path.suffix, load_inks(collection, page.wanted)))
    page.close()
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
