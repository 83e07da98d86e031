"""Doing something later, and waiting without freezing the window."""

from collections.abc import Callable

from PySide6.QtCore import QEventLoop, QObject, QTimer


def delayed(owner: QObject, milliseconds: int, action: Callable[[], object]) -> QTimer:
    """A timer that acts once, so long after it was last started."""
    timer = QTimer(owner, singleShot=True, interval=milliseconds)
    timer.timeout.connect(action)
    return timer


def repeated(owner: QObject, milliseconds: int, action: Callable[[], object]) -> QTimer:
    """A timer that is already running."""
    timer = QTimer(owner, interval=milliseconds)
    timer.timeout.connect(action)
    timer.start()
    return timer


def wait_until(done: Callable[[], bool], *, takes_input: bool = False) -> None:
    """Jobs report back meanwhile. The user's keys and clicks are held, unless it `takes_input`."""
    flags, loop = QEventLoop.ProcessEventsFlag, QEventLoop()
    poll = repeated(loop, 10, lambda: loop.quit() if done() else None)
    if takes_input or not done():
        loop.exec(flags.AllEvents if takes_input else flags.ExcludeUserInputEvents)
    poll.stop()
