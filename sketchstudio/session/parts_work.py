"""The drawings of one category that await their parts, and the suggestions for them."""

from typing import NamedTuple

from sketchstudio.collection import INCLUDED, WITH_STROKES, Collection, PartList
from sketchstudio.collection.part_table import with_names
from sketchstudio.progress import Progress
from sketchstudio.session.events import Event
from sketchstudio.session.queue import Queue
from sketchstudio.session.session import Session
from sketchstudio.tasks.reviewing import NOT_DONE, LearnedParts, awaiting_parts, learn_parts


class _Reading(NamedTuple):
    counts: dict[str, int]
    lists: dict[str, PartList]
    category: str
    ids: list[int]


class PartsWork:
    """Categories are named as in `Collection.part_lists`, with "" for the unlabelled."""

    def __init__(self, session: Session, queue: Queue) -> None:
        self.changed = Event[()]()
        self.category: str | None = None
        """None until there is one to choose."""
        self.counts: dict[str, int] = {}
        """How many drawings are waiting in each category."""
        self.lists: dict[str, PartList] = {}
        self.learned = LearnedParts()
        self.with_finished = False
        self.passed: set[int] = set()
        """With the finished on offer too, those that the user has been through."""
        self._session, self._queue = session, queue
        self._reading, self._learning = session.job_slot(), session.job_slot()
        self._ids: list[int] = []
        self._learn_again = self._has_order = False

    @property
    def is_learning(self) -> bool:
        return self._learning.is_busy

    def start(self, category: str | None) -> None:
        self._reading.cancel()
        self._learning.cancel()
        self.category, self.learned, self.passed = category, LearnedParts(), set()
        self._ids, self._learn_again, self._has_order = [], False, False
        self._queue.clear()

    def add_parts(self, category: str, names: list[str]) -> None:
        """Add parts, which have their keys at once, as the next thing typed may be one."""
        self._session.edit(lambda collection: collection.edit.add_parts(category, names))
        self.lists[category] = with_names(self.lists.get(category, []), names)

    def refresh(self) -> None:
        if not self._session.fields:  # not counted yet, so every category would seem to be gone
            return
        where = (*self._session.scope.conditions, *([] if self.with_finished else [NOT_DONE]))
        chosen, passed = self.category, len(self._queue.skipped) + len(self.passed)
        overview = self._session.overview
        if chosen not in overview.categories and not (chosen == "" and overview.unlabelled):
            chosen = None

        def read(collection: Collection, _: Progress) -> _Reading:
            found = collection.counts("label", [*where, WITH_STROKES, INCLUDED])
            counts = {label or "": number for label, number in found.items()}
            lists = collection.part_lists()
            category = chosen
            if category is None:  # one that has been begun, if there is any
                category = next((each for each in counts if each in lists), next(iter(counts), ""))
            ids = awaiting_parts(collection, where, category or None, passed)
            return _Reading(counts, lists, category, ids)

        self._reading.read(read, self._take)

    def _take(self, reading: _Reading) -> None:
        self.counts, self.lists = reading.counts, reading.lists
        if reading.category != self.category and reading.counts:
            self.start(reading.category)
        self._ids = [sketch_id for sketch_id in reading.ids if sketch_id not in self.passed]
        self._learn()
        self._offer(self._ids)

    def _learn(self) -> None:
        """One job at a time, and never cut short: a quick hand would starve it."""
        self._learn_again = self.is_learning
        if self._ids and not self.is_learning:
            category, earlier = self.category or None, self.learned
            ids, in_hand = self._ids, self._queue.current
            self._learning.run(
                lambda c, progress: learn_parts(c, category, ids, earlier, in_hand, progress),
                self._take_learned,
                title=None if earlier.model else "Learning parts",
                on_end=self._end_learning,
                after_edits=True,
            )

    def _take_learned(self, learned: LearnedParts) -> None:
        self.learned = learned

    def _end_learning(self) -> None:
        if self.is_learning:  # this was an earlier category's
            return
        waiting = self._queue.waiting if self._has_order else self._ids
        self._has_order = bool(self._ids) or self._has_order
        if self._learn_again:
            self._learn()
        self._offer(waiting)

    def _offer(self, ids: list[int]) -> None:
        """The first turn waits for the first suggestions, which decide the order."""
        ready = self._has_order or not self.is_learning
        self._queue.offer(self.learned.least_certain_first(ids) if ready else [])
        self.changed.emit()
