"""What painters need from the collection, read off the window's thread."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from sketchstudio.collection import Collection
from sketchstudio.session import Session

K = TypeVar("K")
V = TypeVar("V")


class PaintCache(QObject, Generic[K, V]):
    """Painters ask as they paint and repaint on `ready`, so only what is visible is ever read."""

    ready = Signal()

    def __init__(
        self,
        session: Session,
        read: Callable[[Collection, list[K]], dict[K, V]],
        size_of: Callable[[V], int],
        capacity: int,
    ) -> None:
        """`read` may return only some of the keys. Past `capacity`, the longest unused go."""
        super().__init__()
        self._read, self._size_of, self._capacity = read, size_of, capacity
        self._job, self._soon = session.job_slot(), QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._load)
        self._kept: OrderedDict[K, tuple[V, int]] = OrderedDict()
        """Each value, with the version of the collection that it was read from."""
        self._wanted: dict[K, None] = {}
        self._version = self.size = 0
        session.opened.connect(self.forget)

    def get(self, key: K, *, editable: bool) -> V | None:
        """None until it has been read. An `editable` value is read again after `invalidate`.

        The old one is given meanwhile, so that nothing flickers.
        """
        value, version = self._kept.get(key, (None, None))
        if value is not None:
            self._kept.move_to_end(key)
        if value is None or (editable and version != self._version):
            self._wanted[key] = None
            self._soon.start()
        return value

    def invalidate(self) -> None:
        self._version += 1
        self.ready.emit()

    def forget(self) -> None:
        self._job.cancel()
        self._kept.clear()
        self._wanted.clear()
        self.size = 0

    def _load(self) -> None:
        if self._wanted and not self._job.is_busy:
            keys, version, self._wanted = list(self._wanted), self._version, {}
            self._job.run(lambda c, _: self._read(c, keys), lambda got: self._store(got, version))

    def _store(self, found: dict[K, V], version: int) -> None:
        for key, value in found.items():
            if replaced := self._kept.pop(key, None):
                self.size -= self._size_of(replaced[0])
            self._kept[key] = value, version
            self.size += self._size_of(value)
        while self.size > self._capacity:
            _, (oldest, _) = self._kept.popitem(last=False)
            self.size -= self._size_of(oldest)
        self._wanted.clear()  # the repaint asks again for what is still in view
        self.ready.emit()
