"""Running and ending the application, and surviving the unexpected."""

import gc
import logging
import os
import sys
import traceback
from collections.abc import Callable
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtWidgets import QApplication, QDialog

from sketchstudio import __version__
from sketchstudio.gui.widgets.dialogs import show_text
from sketchstudio.gui.window import Window
from sketchstudio.locations import data_folder
from sketchstudio.workers import share_cores, stop_workers

Start = list[Path] | Callable[[Window], object]
"""The paths to open, or a function that opens something in the new window."""
_TITLE = "Something went wrong"


def new_window() -> Window:
    share_cores()
    window = Window()
    gc.freeze()  # or each full collection pauses the window to walk every imported module
    gc.enable()
    return window


def open_window(start: Start, window: Window | None = None) -> Window:
    window = window or new_window()
    if callable(start):
        start(window)
    elif start:
        window.opener.open_paths(start)
    else:  # someone who is already drawing is not taken to the view that they last used
        window.opener.reopen_last(resumes=not window.draw.can_undo_and_redo[0])
    window.show()
    return window


def run_window(application: QApplication, window: Window) -> int:
    sys.excepthook = lambda kind, error, trace: report_error(window, error, trace)
    status = application.exec()
    stop_workers()
    if not window.session.jobs.have_stopped:
        os._exit(status)  # all is saved, and Python would wait for a cancelled computation
    return status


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
