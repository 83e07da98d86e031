"""Starting and ending the application, and surviving the unexpected."""

import gc
import logging
import os
import signal
import sys
import traceback
from collections.abc import Callable
from importlib import import_module
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QDialog

from sketchstudio import __version__
from sketchstudio.gui.widgets.dialogs import show_text
from sketchstudio.gui.window import Window
from sketchstudio.locations import data_folder
from sketchstudio.workers import share_cores, stop_workers

Start = Callable[[Window], object]
_TITLE = "Something went wrong"
_PLOTS_DELAY = 20  # milliseconds, so that the first paint comes first


class FinderRequests(QObject):
    """The Finder sends the application an event for each file, instead of passing arguments."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._opener = window.opener

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._opener.open_paths([Path(event.file())])
            return True
        return False


def run(start: list[Path] | Start) -> int:
    application = QApplication(sys.argv[:1])
    window = open_window(start)
    if sys.platform == "darwin":  # it sees every event, which elsewhere would cost for nothing
        application.installEventFilter(FinderRequests(window))
    sys.excepthook = lambda kind, error, trace: report_error(window, error, trace)
    for name in (signal.SIGINT, signal.SIGTERM):
        signal.signal(name, lambda *_: application.closeAllWindows())
    status = application.exec()
    stop_workers()
    if not window.session.jobs.have_stopped:
        os._exit(status)  # all is saved, and Python would wait for a cancelled computation
    return status


def open_window(start: list[Path] | Start) -> Window:
    """`start` is the paths to open, or a function that opens something in the new window."""
    QApplication.setApplicationName("Sketch Studio")
    QApplication.setDesktopFileName("sketchstudio")
    # Painting takes the GIL back after every call into Qt, so it must not wait long for it.
    sys.setswitchinterval(0.0005)
    share_cores()
    window = Window()
    if callable(start):
        start(window)
    else:
        window.opener.open_paths(start) if start else window.opener.reopen_last()
    window.show()
    # Now, or the first figure would hold up the window while a job competes with it.
    QTimer.singleShot(_PLOTS_DELAY, lambda: import_module("sketchstudio.figures.drawing.canvas"))
    gc.freeze()  # or each full collection pauses the window to walk every imported module
    gc.enable()
    return window


def report_error(window: Window, error: BaseException, trace: TracebackType | None) -> None:
    details = f"Sketch Studio {__version__} on {sys.platform}\n"
    details += "".join(traceback.format_exception(type(error), error, trace))
    log = data_folder() / "errors.log"
    handler = RotatingFileHandler(
        log, maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True
    )
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    handler.emit(logging.makeLogRecord({"msg": details}))
    handler.close()
    # One at a time: an error in painting comes again with every frame.
    if not any(each.windowTitle() == _TITLE for each in window.findChildren(QDialog)):
        advice = f"You can carry on; edits that were saved are safe. The details are also in {log}."
        show_text(window, _TITLE, details, advice)
