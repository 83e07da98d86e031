"""How long work reports on itself and learns that it should stop."""

import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TypeVar

from sketchstudio.wording import roughly

T = TypeVar("T")
_ESTIMATE_AFTER = 1.0  # seconds


class Cancelled(Exception):  # noqa: N818 - not an error: the user asked for it
    """Raised inside work whose progress has been cancelled."""


@dataclass(frozen=True)
class Progress:
    """A handle that long work calls as it goes. Every call may raise `Cancelled`.

    Listeners get the share done (None when unknown) with a message, and any partial results.
    """

    on_report: Callable[[float | None, str], None] | None = None
    on_partial: Callable[[object], None] | None = None
    stop: threading.Event = field(default_factory=threading.Event)
    start: float = 0.0
    end: float = 1.0

    def check(self) -> None:
        if self.stop.is_set():
            raise Cancelled

    def report(self, done: float | None, message: str = "") -> None:
        """Say that `done` (0 to 1) of this part is finished. No message keeps the last one."""
        self.check()
        if self.on_report:
            self.on_report(None if done is None else self._overall(done), message)

    def publish(self, partial: object) -> None:
        """Hand over a result that can be shown before the work ends."""
        self.check()
        if self.on_partial:
            self.on_partial(partial)

    def part(self, start: float, end: float) -> "Progress":
        """The progress of a step that fills this range of the whole."""
        return replace(self, start=self._overall(start), end=self._overall(end))

    def step(self, index: int, steps: int) -> "Progress":
        """The progress of one of several equal steps."""
        return self.part(index / steps, (index + 1) / steps)

    def track(self, items: Collection[T], message: str = "") -> Iterator[T]:
        return self.stream(items, len(items), message)

    def stream(self, items: Iterable[T], total: int, message: str = "") -> Iterator[T]:
        """`track` for items that are made as they are needed."""
        for done, item in enumerate(items):
            self.report(done / total, message)
            yield item

    def _overall(self, done: float) -> float:
        return self.start + done * (self.end - self.start)


class Tally:
    """Reports work on many items, as in "Describing: 512 of 6,900, about 20 s left"."""

    def __init__(self, progress: Progress, doing: str, total: int) -> None:
        self._progress, self._doing, self._total, self._done = progress, doing, total, 0
        self._first: tuple[float, int] | None = None
        """The pace is measured from the first items, whose time includes starting up."""
        self.add(0)

    def add(self, items: int) -> None:
        self._done += items
        message = f"{self._doing}: {self._done:,} of {self._total:,}"
        if self._first:
            seconds, since = time.monotonic() - self._first[0], self._done - self._first[1]
            if seconds >= _ESTIMATE_AFTER and since and self._done < self._total:
                message += f", about {roughly(seconds / since * (self._total - self._done))} left"
        elif items:
            self._first = time.monotonic(), self._done
        self._progress.report(self._done / self._total, message)


SILENT = Progress()
"""For callers that neither watch nor cancel."""
