"""Leaving a collection: finish what is being written, and ask only before a real loss."""

import time
from collections.abc import Callable

from PySide6.QtWidgets import QDialogButtonBox, QWidget

from sketchstudio.errors import FileLostError, StudioError
from sketchstudio.gui.shell.status import JobRow
from sketchstudio.gui.widgets.controls import selectable, text
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.timing import repeated, wait_until
from sketchstudio.session import Job, Session

_QUIET_SECONDS = 0.5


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
        wait_until(lambda: not jobs.is_editing)
        if not agreed():
            return False
        jobs.cancel_all()
        patience = time.monotonic() + _QUIET_SECONDS
        wait_until(lambda: not unfinished() or time.monotonic() > patience)
        if unfinished() and not _wait_in_sight(window, unfinished):
            return False
        return not failures or agreed()
    finally:
        jobs.write_failed.disconnect(note_failure)


def confirm_loss(window: QWidget, losses: list[str], action: str) -> bool:
    message = selectable(text("\n\n".join(loss[:600] for loss in losses[:5]), wrap=True))
    return Dialog(window, "Not everything is saved", message, action=action, cautious=True).ask()


def _wait_in_sight(window: QWidget, unfinished: Callable[[], list[Job]]) -> bool:
    """False if the user would rather stay."""

    def follow() -> None:
        progress.follow(unfinished()[0]) if unfinished() else dialog.accept()

    progress, about = JobRow(), "Sketch Studio will quit as soon as this is written."
    dialog = Dialog(window, "Finishing", about, progress)
    dialog.buttons.button(QDialogButtonBox.StandardButton.Close).setText("Stay")
    repeated(dialog, 50, follow)
    return dialog.ask()
