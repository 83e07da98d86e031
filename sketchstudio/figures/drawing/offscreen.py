"""Rendering a figure in a program that may have no window, no display and no Qt of its own."""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from PySide6.QtCore import QEvent, QThread
from PySide6.QtWidgets import QApplication

from sketchstudio.collection import Ids
from sketchstudio.errors import StudioError
from sketchstudio.figures.drawing.base import Figure, Millimetres
from sketchstudio.figures.drawing.page import Page, load_inks, png_bytes
from sketchstudio.sketch import Sketch

_one_at_a_time = threading.Lock()


def rendered(
    figure: Figure, size: Millimetres, suffix: str, read: Callable[[Ids], list[Sketch]]
) -> bytes:
    """The contents of a .pdf, .svg or .png file. `read` gives the sketches for thumbnails."""
    with _one_at_a_time, _application(), closing(Page(figure, size)) as page:
        made = page.render(suffix, load_inks(read, page.wanted))
        return made if isinstance(made, bytes) else png_bytes(made)


@contextmanager
def _application() -> Iterator[None]:
    """The program's own Qt application, or else one that lasts only for this figure.

    An offscreen one that stayed would make the program's later windows invisible.
    """
    theirs = QApplication.instance()
    if theirs and theirs.thread() != QThread.currentThread():
        raise StudioError("draw the figure on the thread that runs this program's Qt application")
    ours = None if theirs else QApplication(["sketchstudio", "-platform", "offscreen"])
    try:
        yield
    finally:
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if ours:
            ours.shutdown()
