"""Keeps the labelling backlog in step with the collection."""

from collections.abc import Sequence

from sketchstudio.session.events import Event
from sketchstudio.session.session import Change, Session
from sketchstudio.tasks.reviewing import OWN_LABELS, Backlog, suggest_for


class LiveBacklog(Backlog):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.learned = Event[()]()
        """Learning has ended, with or without new suggestions."""
        self.withdrawn = Event[()]()
        """The suggestions so far no longer hold, not even those on screen."""
        self._session = session
        self._job = session.job_slot()
        session.opened.connect(self._start_over)
        session.data_changed.connect(self._withdraw_lost_categories)

    @property
    def is_learning(self) -> bool:
        return self._job.is_busy

    @property
    def is_starting(self) -> bool:
        """Whether the first suggestions, which give the order, are still to come."""
        return self.is_learning and not self.guesses

    def use(self, source: str | Sequence[str]) -> None:
        self.source = source
        self.withdraw()

    def withdraw(self) -> None:
        self._job.cancel()
        self.forget_suggestions()
        self.withdrawn.emit()

    def learn_if_due(self, ids: Sequence[int]) -> None:
        source = self.source
        if not self.is_learning and self.is_due(ids, self._session.overview):
            self._job.run(
                lambda collection, progress: suggest_for(collection, ids, source, progress),
                self.add_suggestions,
                title="Suggesting labels",
                on_end=self.learned.emit,
                after_edits=True,
            )

    def _start_over(self) -> None:
        self.rejected.clear()
        self.withdraw()

    def _withdraw_lost_categories(self, change: Change) -> None:
        if change.lost_categories and self.source == OWN_LABELS:
            self.withdraw()
