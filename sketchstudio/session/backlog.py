"""Keeps the labelling backlog in step with the collection."""

from collections.abc import Sequence

from sketchstudio.session.events import Event
from sketchstudio.session.session import Change, Session
from sketchstudio.tasks.labelling import Backlog, unlabelled
from sketchstudio.tasks.suggesting import OWN_LABELS, Suggestions, suggest


class LiveBacklog(Backlog):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.changed = Event[()]()
        self.withdrawn = Event[()]()
        """The suggestions so far no longer hold, not even those on screen."""
        self._session = session
        self._waiting_job, self._suggest_job = session.job_slot(), session.job_slot()
        session.opened.connect(self._start_over)
        session.data_changed.connect(self._withdraw_lost_categories)

    @property
    def is_learning(self) -> bool:
        return self._suggest_job.is_busy

    @property
    def is_starting(self) -> bool:
        """There is no order to go by until the first suggestions are in."""
        return self.is_learning and not self.guesses

    def use(self, source: str | Sequence[str]) -> None:
        self.source = source
        self._withdraw()
        self.refresh()

    def refresh(self) -> None:
        where, skipped = self._session.scope.conditions, len(self.skipped)
        self._waiting_job.read(lambda c, _: unlabelled(c, where, skipped), self._show_waiting)

    def _start_over(self) -> None:
        self.waiting, self.skipped = [], {}
        self._withdraw()

    def _withdraw(self) -> None:
        self._suggest_job.cancel()
        self.forget_suggestions()
        self.withdrawn.emit()

    def _withdraw_lost_categories(self, change: Change) -> None:
        if change.lost_categories and self.source == OWN_LABELS:
            self._withdraw()

    def _show_waiting(self, ids: list[int]) -> None:
        self.waiting = ids
        self._learn_if_due()
        self.changed.emit()

    def _learn_if_due(self) -> None:
        source = self.source
        if not self.is_learning and (ids := self.next_batch(self._session.overview)):
            self._suggest_job.run(
                lambda collection, progress: suggest(collection, ids, source, progress),
                self._show_suggestions,
                title="Suggesting labels",
                on_end=self.changed.emit,
                after_edits=True,
            )

    def _show_suggestions(self, found: Suggestions) -> None:
        self.add_suggestions(found)
        self._learn_if_due()
