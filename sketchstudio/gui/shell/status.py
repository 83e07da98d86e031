"""The status bar's running jobs, and the banner for news that must not be missed."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QStatusBar, QWidget

from sketchstudio.gui.jobs import Job, Jobs
from sketchstudio.gui.painting import RIGHT
from sketchstudio.gui.widgets.controls import Action, Line, button, panel, row, text, tool
from sketchstudio.gui.widgets.view import MARGIN

_MOST_SHOWN = 3


class JobRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.job: Job | None = None
        self.message, self.bar = Line(role="muted"), QProgressBar(textVisible=False)
        self.message.setFixedWidth(210)
        self.message.setAlignment(RIGHT)
        self.bar.setFixedWidth(90)
        self.bar.setAccessibleName("Progress")
        self.cancel = tool(
            "Cancel", "close-circle-outline", lambda: self.job.cancel() if self.job else None
        )
        self.cancel.setIconSize(QSize(16, 16))
        self.setLayout(row(self.message, self.bar, self.cancel, spacing=6))

    def follow(self, job: Job | None) -> None:
        self.job = job
        self.setVisible(job is not None)
        if job:
            waiting = job.message == "Waiting"
            self.message.setText(f"{job.title}: waiting" if waiting else job.message)
            self.bar.setMaximum(0 if job.done is None else 1000)
            self.bar.setValue(round(1000 * (job.done or 0)))


class StatusBar(QStatusBar):
    """Polls, so that a job can report as often as it likes."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(sizeGripEnabled=False)
        self.setFixedHeight(30)
        self._jobs = jobs
        self.summary = Line(role="muted")
        self.summary.setContentsMargins(10, 0, 0, 0)
        self.addWidget(self.summary, 1)
        self.rows = [JobRow() for _ in range(_MOST_SHOWN)]
        for each in self.rows:
            self.addPermanentWidget(each)
            each.hide()
        self._poll = QTimer(self, interval=120)
        self._poll.timeout.connect(self._show_jobs)
        self._poll.start()

    def tell(self, message: str) -> None:
        self.showMessage(f"  {message}", 6000)

    def _show_jobs(self) -> None:
        shown = [job for job in self._jobs.running if job.title and not job.cancelled]
        for each, job in zip(self.rows, [*shown, None, None, None], strict=False):
            each.follow(job)


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._action: Action | None = None
        self.message, self.button = text(wrap=True), button("", self._act)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._card = panel(
            row((self.message, 1), self.button, tool("Dismiss", "close", self.hide), margin=8)
        )
        layout = row(self._card)
        layout.setContentsMargins(MARGIN, 10, MARGIN, 0)
        self.setLayout(layout)
        self.hide()

    def announce(
        self, message: str, title: str = "", action: Action | None = None, *, alert: bool = False
    ) -> None:
        self._action = action
        self.message.setText(message[:600])
        self.button.setText(title)
        self.button.setVisible(action is not None)
        self._card.setProperty("role", "alert" if alert else "note")
        self.style().polish(self._card)
        self.show()

    def alert(self, message: str) -> None:
        self.announce(message, alert=True)

    def _act(self) -> None:
        self.hide()
        if self._action:
            self._action()
