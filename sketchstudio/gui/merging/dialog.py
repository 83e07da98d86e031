"""What a merge would bring, shown before anything is saved."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from sketchstudio.collection.merging import MergeReport
from sketchstudio.errors import StudioError
from sketchstudio.gui.merging.conflicts import ConflictList
from sketchstudio.gui.widgets.controls import set_optional_text, text
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.session import Session
from sketchstudio.tasks.team import merge
from sketchstudio.wording import count


class MergeDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, path: Path) -> None:
        self.summary = text("Comparing…", "heading", wrap=True)
        self.problem, self._about = text(role="warning", wrap=True), text(role="muted", wrap=True)
        self.conflicts = ConflictList(session)
        content = (self.summary, self.problem, self._about, (self.conflicts, 1))
        super().__init__(parent, f"Merge {path.name}", *content, action="Merge")
        self.setMinimumWidth(520)
        for widget in (self.problem, self._about, self.conflicts):
            widget.hide()
        self.allow(False)
        self._job = session.job_slot(self)
        self.finished.connect(lambda _: self._job.cancel())
        self._job.run(
            lambda c, progress: merge(c, path, preview=True, progress=progress),
            self._show,
            title="Comparing",
            on_error=self._fail,
            after_edits=True,
        )

    def _show(self, report: MergeReport) -> None:
        brings = f"It brings {report.summary}." if report.changes else "It brings nothing new."
        self.summary.setText(brings)
        set_optional_text(self.problem, "\n".join(report.notes))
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
        self.allow(report.is_news or bool(report.conflicts))

    def _grow(self) -> None:
        """About the screen's centre: about its own, it could grow over an edge."""
        room = self.screen().availableGeometry()
        self.resize(min(1040, room.width() - 40), min(660, room.height() * 4 // 5))
        self.move(self.pos() + room.center() - self.frameGeometry().center())

    def _fail(self, error: StudioError) -> None:
        self.summary.hide()
        set_optional_text(self.problem, str(error))
