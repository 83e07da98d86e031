"""The start: a canvas takes ink while the window, and the libraries behind it, load."""

import signal
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from sketchstudio.gui.first_window import NAME, FirstWindow

if TYPE_CHECKING:
    from sketchstudio.gui.application import Start

_SLOW_TO_LOAD = ("sketchstudio.gui.application", "sketchstudio.figures.drawing.canvas")


def prepare_interpreter() -> None:
    """Load what is slow to import, and let the window's thread in ahead of long jobs."""
    # Painting takes the GIL back after every call into Qt, so it must not wait long for it.
    sys.setswitchinterval(0.0005)
    for name in _SLOW_TO_LOAD:
        import_module(name)


class FinderRequests(QObject):
    """The Finder sends the application an event for each file, instead of passing arguments."""

    def __init__(self, parent: QObject, open_paths: Callable[[list[Path]], object]) -> None:
        super().__init__(parent)
        self.open_paths = open_paths

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.open_paths([Path(event.file())])
            return True
        return False


def run(start: "Start") -> int:
    application = QApplication(sys.argv[:1])
    application.setApplicationName(NAME)
    application.setDesktopFileName("sketchstudio")
    for name in (signal.SIGINT, signal.SIGTERM):
        signal.signal(name, lambda *_: application.closeAllWindows())
    from_finder: list[Path] = []
    finder = FinderRequests(application, from_finder.extend)
    if sys.platform == "darwin":  # it sees every event, which elsewhere would cost for nothing
        application.installEventFilter(finder)
    first = FirstWindow()
    first.show()
    with ThreadPoolExecutor(1) as thread:
        loading = thread.submit(prepare_interpreter)
        if not first.wait(loading.done):
            return 0
    loading.result()
    from sketchstudio.gui.application import new_window, open_window, run_window

    window = new_window()
    if not first.wait():  # for a stroke that began while the window was being built
        window.session.close()
        return 0
    window.draw.continue_from(first.canvas, first.steps)
    window.restoreGeometry(first.saveGeometry())
    open_window(from_finder or start, window)
    first.close()
    finder.open_paths = window.opener.open_paths
    return run_window(application, window)
