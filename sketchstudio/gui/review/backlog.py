"""The unlabelled sketches, their suggestions, and the order in which to take them."""

from collections import defaultdict
from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from sketchstudio.collection import Collection, Query
from sketchstudio.models.recogniser import Guess
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.tasks.suggesting import OWN_LABELS, Suggestions, suggest

_AT_A_TIME = 2_000
_TO_START_WITH = 200
_RELEARN_AFTER_GROWTH = 0.05


class Backlog(QObject):
    changed = Signal()
    withdrawn = Signal()
    """The suggestions so far no longer hold, not even those on screen."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting_job = session.job_slot(self)
        self._suggest_job = session.job_slot(self)
        self._session = session
        self.source: str | Sequence[str] = OWN_LABELS
        self.reset()

    def reset(self) -> None:
        self._suggest_job.cancel()
        self.waiting: list[int] = []
        self.guesses: dict[int, list[Guess]] = {}
        self.skipped: dict[int, None] = {}
        self.method = ""
        self._learned_from: tuple[int, list[str]] | None = None

    @property
    def is_learning(self) -> bool:
        return self._suggest_job.is_busy

    @property
    def is_starting(self) -> bool:
        """There is no order to go by until the first suggestions are in."""
        return self.is_learning and not self.guesses

    @property
    def next_up(self) -> list[int]:
        """Least certain first. Those with no suggestion yet come last."""
        open_ids = [i for i in self.waiting if i not in self.skipped]
        return sorted(
            open_ids, key=lambda i: self.guesses[i][0].probability if i in self.guesses else 2
        )

    @property
    def groups(self) -> dict[str, list[int]]:
        """By suggested label, the largest group first, and within each the surest first."""
        grouped = defaultdict(list)
        for sketch_id in reversed(self.next_up):
            if sketch_id in self.guesses:
                grouped[self.guesses[sketch_id][0].label].append(sketch_id)
        return dict(sorted(grouped.items(), key=lambda item: (-len(item[1]), item[0])))

    def use(self, source: str | Sequence[str]) -> None:
        self._suggest_job.cancel()
        self.source, self.guesses, self.method, self._learned_from = source, {}, "", None
        self.withdrawn.emit()
        self.refresh()

    def refresh(self) -> None:
        skipped = len(self.skipped)

        def waiting(collection: Collection, _: Progress) -> list[int]:
            ids = collection.ids(Query(states=("unlabelled", "included")))
            return [int(sketch_id) for sketch_id in ids[: _AT_A_TIME + skipped]]

        self._waiting_job.run(waiting, self._show_waiting)

    def drop(self, ids: Sequence[int]) -> None:
        """These are being labelled. If that fails, the next refresh brings them back."""
        gone = set(ids)
        self.waiting = [i for i in self.waiting if i not in gone]

    def _show_waiting(self, ids: list[int]) -> None:
        if not self._session.jobs.is_editing:
            self.waiting = ids
            self._learn_if_due()
            self.changed.emit()

    def _learn_if_due(self) -> None:
        overview = self._session.overview
        now = (
            overview.sketches - overview.unlabelled,
            [n for n, size in overview.categories.items() if size],
        )
        then, open_ids = self._learned_from, self.next_up
        outgrown = then is None or (
            self.source == OWN_LABELS
            and (now[1] != then[1] or abs(now[0] - then[0]) > _RELEARN_AFTER_GROWTH * then[0])
        )
        unsuggested = sum(i not in self.guesses for i in open_ids)
        if open_ids and not self.is_learning and (outgrown or 2 * unsuggested > len(open_ids)):
            self._learned_from, source = now, self.source
            wanted = open_ids if self.guesses else open_ids[:_TO_START_WITH]
            self._suggest_job.run(
                lambda collection, progress: suggest(collection, wanted, source, progress),
                self._show_suggestions,
                title="Suggesting labels",
                on_end=self.changed.emit,
            )

    def _show_suggestions(self, found: Suggestions) -> None:
        self.guesses, self.method = self.guesses | found.guesses, found.method
        self._learn_if_due()
