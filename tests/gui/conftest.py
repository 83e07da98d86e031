import threading

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from sketchstudio.analysis import projection
from sketchstudio.gui.shell import quitting
from sketchstudio.gui.window import Window
from tests.gui.user import User


@pytest.fixture
def launch(qtbot, monkeypatch):
    """Starts the application on some paths. Afterwards no thread or window may be left."""
    users = []
    # A new process would take far longer to start than these small maps take to lay out.
    monkeypatch.setattr(projection, "in_own_process", lambda work, item, _: work(item))

    def launch(*paths):
        window = Window()
        window.resize(1280, 720)
        window.opener.open_paths(paths) if paths else window.opener.reopen_last()
        window.show()
        window.activateWindow()
        users.append(User(qtbot, window))
        users[-1].wait()
        return users[-1]

    yield launch
    monkeypatch.setattr(quitting, "confirm_loss", lambda *_: True)  # nobody is left to answer
    for user in users:
        user.window.close()
        user.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    # A window takes three times as long to build under the last one's style sheet.
    QApplication.instance().setStyleSheet("")
    assert not [w for w in QApplication.topLevelWidgets() if w.isVisible()]
    assert not [
        t for t in threading.enumerate() if t.name.startswith(("interactive", "bulk", "edits"))
    ]


@pytest.fixture
def user(launch, collection):
    return launch(collection.path)


@pytest.fixture
def pick_file(monkeypatch):
    """The system's file dialogs answer with this path."""

    def pick(path):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))
        return path

    return pick
