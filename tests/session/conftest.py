"""A session with no Qt: the test's thread stands in for the window's."""

import queue

import pytest

from sketchstudio.collection import Collection
from sketchstudio.session import Session


class Loop:
    """Callbacks wait here until the test lets them run."""

    def __init__(self):
        self._actions = queue.SimpleQueue()
        self.session = Session(self._actions.put)

    def settle(self):
        while self.session.jobs.running:
            self._actions.get(timeout=60)()


@pytest.fixture
def loop(collection):
    made = Loop()
    made.session.open(Collection(collection.path))
    made.settle()
    yield made
    made.session.close()


@pytest.fixture
def session(loop):
    return loop.session
