"""Makes jobs slow, so that the user's next action arrives while they run."""

import random
import threading
import time
from contextlib import contextmanager
from unittest.mock import patch

from sketchstudio.gui.inspector.viewer import LoadedSketch


def delay_jobs(jobs, seed, longest=0.04):
    """Each job from now on may dawdle before it starts, and again before it reports."""
    run, dice = jobs._run, random.Random(seed)

    def dawdle():
        if dice.random() < 0.4:
            time.sleep(dice.uniform(0, longest))

    def slowly(work, *rest):
        def slow_work(progress):
            dawdle()
            result = work(progress)
            dawdle()
            return result

        run(slow_work, *rest)

    jobs._run = slowly


@contextmanager
def edits_held(session):
    """No edit is saved until the block ends, as on a slow disk."""
    gate = threading.Event()
    session.store(lambda _: gate.wait(60))
    try:
        yield
    finally:
        gate.set()


@contextmanager
def sketches_held():
    """A sketch that has been read is not shown until the block ends. Yields those waiting."""
    gate, waiting, prepare = threading.Event(), [], LoadedSketch.of

    def slowly(entry, *size):
        waiting.append(entry)
        gate.wait(60)
        return prepare(entry, *size)

    with patch.object(LoadedSketch, "of", slowly):
        try:
            yield waiting
        finally:
            gate.set()
