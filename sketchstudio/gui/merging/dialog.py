"""File › Merge: what a colleague's copy would bring, shown before anything is saved."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from sketchstudio.collection import SUFFIX
from sketchstudio.collection.merging import MergeReport
from sketchstudio.errors import StudioError
from sketchstudio.gui.merging.conflicts import ConflictList
from sketchstudio.gui.merging.erasing import start_erasing
from sketchstudio.gui.widgets.controls import set_optional_text, text
from sketchstudio.gui.widgets.dialogs import PreviewDialog
from sketchstudio.gui.widgets.file_dialogs import ask_file
from sketchstudio.session import Session
from sketchstudio.tasks.team import merge
from sketchstudio.wording import count


class MergeDialog(PreviewDialog):
    def __init__(self, parent: QWidget, session: Session, path: Path) -> None:
        self.summary = text("Comparing…", "heading", wrap=True)
        self._about, self.conflicts = text(role="muted", wrap=True), ConflictList(session)
        content = (self.summary, self._about, (self.conflicts, 1))
        super().__init__(parent, session, f"Merge {path.name}", *content, action="Merge", width=520)
        self._about.hide()
        self.conflicts.hide()
        self._path = path
        self.preview()

    def preview(self) -> None:
        self.job.run(
            lambda c, progress: merge(c, self._path, preview=True, progress=progress),
            self._show,
            title="Comparing",
            on_error=self.fail,
            after_edits=True,
        )

    def fail(self, error: StudioError) -> None:
        self.summary.hide()
        super().fail(error)

    def _show(self, report: MergeReport) -> None:
        little = "only conflicts" if report.conflicts else "nothing new"
        self.summary.setText(f"It brings {report.summary if report.changes else little}.")
        about = "Your own edits stay, their file is only read, and Undo reverses the merge."
        if report.conflicts:
            about = (
                f"{count(len(report.conflicts), 'conflict')}: ours stands until you choose. {about}"
            )
            self.conflicts.offer(report.conflicts)
            self.conflicts.show()
            self.conflicts.table.setFocus()
            self._grow()
        set_optional_text(self._about, about)
        self.allow(
            bool(report.is_news or report.conflicts or report.to_erase), "\n".join(report.notes)
        )
        if not report.conflicts:  # Cancel took the focus, and so Enter, while Merge was disabled
            self.buttons.button(self.buttons.StandardButton.Ok).setFocus()

    def _grow(self) -> None:
        """About the screen's centre: about its own, it could grow over an edge."""
        room = self.screen().availableGeometry()
        self.resize(min(1040, room.width() - 40), min(660, room.height() * 4 // 5))
        self.move(self.pos() + room.center() - self.frameGeometry().center())


def merge_copy(window: QWidget, session: Session, path: Path | None = None) -> None:
    path = path or ask_file(window, "A colleague's copy", f"Collections (*{SUFFIX})")
    if path is None or not (dialog := MergeDialog(window, session, path)).ask():
        return
    choices = dict(dialog.conflicts.choices)

    def report(done: MergeReport) -> None:
        actions = {"Choose…": lambda: merge_copy(window, session, path)} if done.conflicts else {}
        if done.to_erase:
            looking = session.job_slot(window)
            actions["Erase…"] = lambda: start_erasing(window, session, looking, done.to_erase)
        holds = partial(session.can_undo, edit) if edit.step else None
        session.notify(" ".join([f"{path.name}: {done}.", *done.notes]), actions, holds=holds)

    edit = session.edit_with_progress(
        "Merging", lambda c, progress: merge(c, path, prefer=choices, progress=progress), report
    )
