"""The one way through sketches that await the user's answer: onwards, past, and back."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from sketchstudio.session.events import Event


class Turn(NamedTuple):
    """What is put to the user at once: one sketch, or a page of them."""

    ids: Sequence[int] = ()
    topic: Any = None
    """What a page has in common, such as the label suggested for it."""


def one_at_a_time(open_ids: list[int]) -> Turn:
    return Turn(open_ids[:1])


class Queue:
    """The turn on show stays until it is dealt with, however the rest is ordered meanwhile."""

    def __init__(
        self, deal: Callable[[list[int]], Turn] = one_at_a_time, *, revisits: bool = True
    ) -> None:
        """`deal` picks the next turn. Without `revisits`, going back passes over answered turns."""
        self.moved = Event[()]()
        """There is another turn, or none."""
        self.changed = Event[()]()
        self.waiting: list[int] = []
        self.skipped: set[int] = set()
        self.turn = Turn()
        self.is_held = False
        """The turn stays although it may have its answer, as after going back to it."""
        self._deal, self._revisits = deal, revisits
        self._past: list[Turn] = []

    @property
    def current(self) -> int | None:
        return next(iter(self.turn.ids), None)

    @property
    def open_ids(self) -> list[int]:
        return [i for i in self.waiting if i not in self.skipped]

    @property
    def can_go_back(self) -> bool:
        return any(map(self._can_return_to, self._past))

    def offer(self, ids: Iterable[int]) -> None:
        """Set what is waiting, in order. If an answer has been undone, its turn comes back."""
        self.waiting = list(ids)
        open_ids = set(self.open_ids)
        if undone := [turn for turn in self._past if not open_ids.isdisjoint(turn.ids)]:
            self._past = [turn for turn in self._past if open_ids.isdisjoint(turn.ids)]
            self.go_to(undone[0])
        elif not self.is_held and open_ids.isdisjoint(self.turn.ids):
            self.advance()
        else:
            self.changed.emit()

    def finish(self, ids: Sequence[int] | None = None) -> None:
        """The turn, or these of it, has its answer. If saving fails, `offer` brings it back."""
        done = list(self.turn.ids if ids is None else ids)
        self.drop(done)
        self._leave(done)

    def drop(self, ids: Iterable[int]) -> None:
        """Take answered sketches out of the turn. The rest of it stays."""
        gone = set(ids)
        self.waiting = [i for i in self.waiting if i not in gone]

    def skip(self, ids: Sequence[int] | None = None) -> None:
        passed = list(self.turn.ids if ids is None else ids)
        self.skipped |= set(passed).intersection(self.waiting)
        self._leave(passed)

    def back(self) -> None:
        if self.can_go_back:
            place = max(i for i, turn in enumerate(self._past) if self._can_return_to(turn))
            turn = self._past.pop(place)
            self.skipped -= set(turn.ids)
            self.go_to(turn, held=set(turn.ids).isdisjoint(self.waiting))

    def unskip(self) -> None:
        self._past = [turn for turn in self._past if self.skipped.isdisjoint(turn.ids)]
        self.skipped.clear()
        self.advance()

    def advance(self) -> None:
        open_ids = self.open_ids
        self.go_to(self._deal(open_ids) if open_ids else Turn())

    def go_to(self, turn: Turn, *, held: bool = False) -> None:
        is_another = turn != self.turn or held != self.is_held
        self.turn, self.is_held = turn, held
        if is_another:
            self.moved.emit()
        self.changed.emit()

    def clear(self) -> None:
        self.waiting, self.skipped = [], set()
        self.forget_turns()

    def forget_turns(self) -> None:
        """Nothing is on show until the next `offer`, and there is no way back."""
        self._past = []
        self.go_to(Turn())

    def _leave(self, ids: list[int]) -> None:
        if ids:
            self._past.append(self.turn._replace(ids=ids))
        self.advance()

    def _can_return_to(self, turn: Turn) -> bool:
        return self._revisits or not self.skipped.isdisjoint(turn.ids)
