"""How the jobs of one process share out describing, so that no sketch is described twice."""

import threading
from collections import Counter, defaultdict, deque

import numpy as np

from sketchstudio.arrays import Ints, Mask

_claimed: defaultdict[str, set[int]] = defaultdict(set)
_batches_stored: Counter[str] = Counter()


class Claims:
    """The sketches that one job is describing by one feature set, batch by batch."""

    lock = threading.RLock()

    def __init__(self, features: str) -> None:
        self._features, self._known = features, _batches_stored[features]
        self._batches: deque[list[int]] = deque()

    @property
    def others_have_stored(self) -> bool:
        """Whether the store has to be read again, which takes a while when it is large."""
        return _batches_stored[self._features] > self._known

    def claim(self, digests: Ints) -> Mask:
        """Claim those that no other job has, as one batch, and say which they are."""
        with self.lock:
            claimed = _claimed[self._features]
            is_free = np.array([each not in claimed for each in digests.tolist()], bool)
            if is_free.any():
                self._batches.append(digests[is_free].tolist())
                claimed.update(self._batches[-1])
        return is_free

    def finish_batch(self) -> None:
        """Record that the oldest batch is stored."""
        with self.lock:
            _batches_stored[self._features] += 1
            self._known += 1
            if self._batches:
                _claimed[self._features].difference_update(self._batches.popleft())

    def release(self) -> None:
        """Leave what is unfinished to other jobs."""
        with self.lock:
            while self._batches:
                _claimed[self._features].difference_update(self._batches.pop())
