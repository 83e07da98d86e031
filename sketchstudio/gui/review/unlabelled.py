"""What the ways of labelling share: they all work through the scope's unlabelled sketches."""

from PySide6.QtWidgets import QWidget

from sketchstudio.gui.review.queue_view import QueueView
from sketchstudio.gui.widgets.layouts import Item
from sketchstudio.gui.widgets.view import command_button
from sketchstudio.session import Session
from sketchstudio.session.backlog import LiveBacklog
from sketchstudio.session.queue import Queue
from sketchstudio.tasks.reviewing import unlabelled
from sketchstudio.wording import count


class UnlabelledView(QueueView):
    def __init__(self, session: Session, backlog: LiveBacklog, queue: Queue) -> None:
        super().__init__(session, queue)
        self.backlog = backlog
        self._waiting_job = session.job_slot(self)
        self._add = command_button(session, "Add sketches…", "add-folder")
        backlog.learned.connect(self.invalidate)

    def lay_out(self, body: Item, *buttons: QWidget, when_empty: tuple[QWidget, ...] = ()) -> None:
        super().lay_out(body, *buttons, when_empty=(*when_empty, self._add))

    def refresh(self) -> None:
        where = self.session.scope.conditions
        passed = len(self.queue.skipped) + len(self.backlog.rejected)
        self._waiting_job.read(lambda c, _: unlabelled(c, where, passed), self.take_waiting)

    def take_waiting(self, ids: list[int]) -> None:
        self.backlog.learn_if_due(ids)
        self.queue.offer([] if self.backlog.is_starting else self.backlog.least_certain_first(ids))

    def show_state(self) -> None:
        self._add.setVisible(not self.session.overview.unlabelled)
        super().show_state()

    def nothing_left(self) -> tuple[str, str]:
        if self.backlog.is_starting:
            return "Working out suggestions…", "Cancel in the status bar to do without."
        if (left := self.session.overview.unlabelled) and self.session.scope.conditions:
            whole = f"The whole collection has {count(left, 'sketch')} without a label."
            return "Nothing to label within the filters", whole
        return (
            "Nothing left to label",
            "Sketches without a label queue up here. The audit checks those that have one.",
        )
