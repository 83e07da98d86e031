"""The status bar's running jobs, and the banner for news that must not be missed."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFrame, QProgressBar, QPushButton, QStatusBar, QWidget

from sketchstudio.figures.drawing.painting import RIGHT
from sketchstudio.gui.widgets.controls import Action, ElidedLabel, button, selectable, text, tool
from sketchstudio.gui.widgets.layouts import panel, row
from sketchstudio.gui.widgets.timing import repeated
from sketchstudio.gui.widgets.view import MARGIN
from sketchstudio.session import Notice
from sketchstudio.session.jobs import Job, Jobs

_MOST_SHOWN = 3
_NARROW, _WIDE = 210, 440


class JobRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.job: Job | None = None
        self.message, self.bar = ElidedLabel(role="muted"), QProgressBar(textVisible=False)
        self.message.setAlignment(RIGHT)
        self.bar.setFixedWidth(90)
        self.bar.setAccessibleName("Progress")
        self.cancel = tool(
            "Cancel", "close-circle-outline", lambda: self.job.cancel() if self.job else None
        )
        self.cancel.setIconSize(QSize(16, 16))
        self.setLayout(row(self.message, self.bar, self.cancel, spacing=6))

    def follow(self, job: Job | None, width: int = _NARROW) -> None:
        self.job = job
        self.message.setFixedWidth(width)
        self.setVisible(job is not None)
        if job:
            self.message.setText(job.message or f"{job.title}: waiting")
            self.bar.setMaximum(0 if job.done is None else 1000)
            self.bar.setValue(round(1000 * (job.done or 0)))


class StatusBar(QStatusBar):
    """Polls, so that a job can report as often as it likes."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(sizeGripEnabled=False)
        self.setFixedHeight(30)
        self._jobs = jobs
        self.summary = ElidedLabel(role="muted")
        self.summary.setContentsMargins(10, 0, 0, 0)
        self.addWidget(self.summary, 1)
        self.rows = [JobRow() for _ in range(_MOST_SHOWN)]
        for each in self.rows:
            self.addPermanentWidget(each)
            each.hide()
        repeated(self, 120, self._show_jobs)

    def show_message(self, message: str) -> None:
        self.showMessage(f"  {message}", 6000)

    def _show_jobs(self) -> None:
        shown = [job for job in self._jobs.running if job.title and not job.cancelled]
        for each, job in zip(self.rows, [*shown, None, None, None], strict=False):
            each.follow(job, _NARROW if len(shown) > 1 else _WIDE)


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.message, self._actions = selectable(text(wrap=True)), row()
        self._buttons: list[QPushButton] = []
        self._card = panel(
            row((self.message, 1), self._actions, tool("Dismiss", "close", self.hide), margin=8)
        )
        layout = row(self._card)
        layout.setContentsMargins(MARGIN, 10, MARGIN, 0)
        self.setLayout(layout)
        self.hide()
        self._notice = Notice("", {}, alert=False, holds=None)
        repeated(self, 150, self._leave_if_untrue)

    def show_notice(self, notice: Notice) -> None:
        self._notice = notice
        self.message.setText(notice.message[:600])
        for old in self._buttons:
            old.hide()
            old.deleteLater()
        self._buttons = [
            button(title, partial(self._act, action)) for title, action in notice.actions.items()
        ]
        for each in self._buttons:
            self._actions.addWidget(each)
        self._card.setProperty("role", "alert" if notice.alert else "note")
        self.style().polish(self._card)
        self.show()

    def drop_news(self) -> None:
        """The user has moved on. An alert stays, and so does what is known to be still true."""
        if not (self._notice.alert or self._notice.holds):
            self.hide()

    def _act(self, action: Action) -> None:
        if self._notice.holds is None:
            self.hide()
        action()

    def _leave_if_untrue(self) -> None:
        if not self.isHidden() and self._notice.holds and not self._notice.holds():
            self.hide()
