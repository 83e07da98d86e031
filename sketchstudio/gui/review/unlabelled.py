"""What the ways of labelling share: they all work through the scope's unlabelled sketches."""

from sketchstudio.gui.review.queue_view import QueueView
from sketchstudio.gui.widgets.result_pages import Message, Offer
from sketchstudio.session import Session
from sketchstudio.session.backlog import LiveBacklog
from sketchstudio.session.queue import Queue
from sketchstudio.tasks.reviewing import unlabelled
from sketchstudio.wording import count

LEARNING = Message("Working out suggestions…", "Cancel in the status bar to do without.")


class UnlabelledView(QueueView):
    def __init__(self, session: Session, backlog: LiveBacklog, queue: Queue) -> None:
        super().__init__(session, queue)
        self.backlog = backlog
        self._waiting_job = session.job_slot(self)
        backlog.learned.connect(self.invalidate)

    def refresh(self) -> None:
        where = self.session.scope.conditions
        passed = len(self.queue.skipped) + len(self.backlog.rejected)
        self._waiting_job.read(lambda c, _: unlabelled(c, where, passed), self.take_waiting)

    def take_waiting(self, ids: list[int]) -> None:
        self.backlog.learn_if_due(ids)
        self.queue.offer([] if self.backlog.is_starting else self.backlog.least_certain_first(ids))

    def nothing_left(self) -> Message:
        if self.backlog.is_starting:
            return LEARNING
        left = self.session.overview.unlabelled
        if left and self.session.scope.conditions:
            whole = f"The whole collection has {count(left, 'sketch')} without a label."
            return Message("Nothing to label within the filters", whole)
        return Message(
            "Nothing left to label",
            "Sketches without a label queue up here. The audit checks those that have one.",
            [] if left else [Offer("Add sketches…", "add-folder", primary=False)],
        )
