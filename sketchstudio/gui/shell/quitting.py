"""Leaving a collection: finish what is being written, and ask only before a real loss."""

from collections.abc import Callable

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QDialogButtonBox, QWidget

from sketchstudio.errors import FileLostError, StudioError
from sketchstudio.gui.shell.status import JobRow
from sketchstudio.gui.widgets.controls import text
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.session import Job, Session

_QUIETLY_MS = 500


def may_quit(window: QWidget, session: Session) -> bool:
    jobs, failures = session.jobs, list[str]()

    def note_failure(error: StudioError) -> None:
        if not (isinstance(error, FileLostError) and session.file_is_lost):  # already at risk
            failures.append(str(error))

    def agreed() -> bool:
        losses = dict.fromkeys([*failures, *session.at_risk.values()])
        failures.clear()
        return not losses or confirm_loss(window, list(losses), "Quit anyway")

    def unfinished() -> list[Job]:
        return [job for job in jobs.running if job.must_finish and not job.cancelled]

    jobs.write_failed.connect(note_failure)
    try:
        session.closing.emit()
        _wait_until(lambda: not jobs.is_editing)
        if not agreed():
            return False
        jobs.cancel_all()
        if not _wait_until(lambda: not unfinished(), _QUIETLY_MS) and not _wait_in_sight(
            window, unfinished
        ):
            return False
        return not failures or agreed()
    finally:
        jobs.write_failed.disconnect(note_failure)


def confirm_loss(window: QWidget, losses: list[str], action: str) -> bool:
    message = text("\n\n".join(loss[:600] for loss in losses[:5]), wrap=True)
    message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    dialog = Dialog(window, "Not everything is saved", message, action=action)
    stay = dialog.buttons.button(QDialogButtonBox.StandardButton.Cancel)
    stay.setDefault(True)
    stay.setFocus()
    return dialog.ask()


def _wait_until(done: Callable[[], bool], most_ms: int | None = None) -> bool:
    """Jobs report back meanwhile, but the user's keys and clicks are held."""
    loop = QEventLoop()
    poll = QTimer(loop, interval=5)
    poll.timeout.connect(lambda: loop.quit() if done() else None)
    poll.start()
    if most_ms is not None:
        QTimer.singleShot(most_ms, loop, loop.quit)
    if not done():
        loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    poll.stop()
    return done()


def _wait_in_sight(window: QWidget, unfinished: Callable[[], list[Job]]) -> bool:
    """False if the user would rather stay."""
    progress = JobRow()
    about = text("Sketch Studio will quit as soon as this is written.")
    dialog = Dialog(window, "Finishing", about, progress)
    dialog.buttons.button(QDialogButtonBox.StandardButton.Close).setText("Stay")
    poll = QTimer(dialog, interval=50)
    poll.timeout.connect(
        lambda: progress.follow(unfinished()[0]) if unfinished() else dialog.accept()
    )
    poll.start()
    return dialog.ask()
