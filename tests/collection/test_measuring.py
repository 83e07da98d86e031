"""A measure that is newer than the file."""

import queue
from dataclasses import replace

import numpy as np
import pytest

from sketchstudio import Collection, merge
from sketchstudio.collection import fields, measuring
from sketchstudio.progress import Cancelled, Progress
from sketchstudio.session import Session
from sketchstudio.sketch.measures import MEASURES, Measure


@pytest.fixture
def points(collection, entries, monkeypatch):
    """The program gains a measure after the collection was made. Gives its true values."""
    count = Measure(lambda batch: batch.total(np.ones(len(batch.points))), "", 0)
    monkeypatch.setitem(MEASURES, "points", count)
    last = fields.MEASURES[-1]
    field = replace(last, name="points", sql=last.sql.replace(last.name, "points"))
    monkeypatch.setattr(fields, "MEASURES", (*fields.MEASURES, field))
    return [len(entry.sketch.points) for entry in entries]


@pytest.mark.parametrize("read_only", [False, True])
def test_it_is_right_from_the_first_query(collection, points, read_only):
    before = collection.path.read_bytes()
    with Collection(collection.path, read_only=read_only) as later:
        assert later.values("points", [3, 1]) == [points[2], points[0]]
        assert later.backlog.names() == ["points"]
        provenance = later.results.provenance("points>100")
        assert later.count("points>100") == sum(each > 100 for each in points)
        assert later.values("points", later.ids(order="points")) == sorted(points)
        assert not later.results.is_stale(provenance)
        assert (later.backlog.names(), later.history.next_undo()) == ([], None)
    assert (collection.path.read_bytes() == before) == read_only


def test_filling_carries_on_after_a_cancellation(collection, points, monkeypatch):
    monkeypatch.setattr(measuring, "_AT_ONCE", 10)
    monkeypatch.setattr(measuring, "_SECONDS_A_TRANSACTION", 0)
    progress = Progress(lambda *_: progress.stop.set())
    with Collection(collection.path) as later:
        with pytest.raises(Cancelled):
            later.backlog.fill(progress)
        assert later.backlog.names() == ["points"]
    with Collection(collection.path) as later:
        assert later.counts("points").keys() == set(points)


def test_the_window_fills_it_in_unasked_and_off_its_thread(collection, points):
    actions = queue.SimpleQueue()
    session = Session(actions.put)
    session.open(Collection(collection.path))
    assert session.collection.backlog.names() == ["points"]
    while session.jobs.running:
        actions.get(timeout=60)()
    assert session.collection.backlog.names() == []
    session.close()


def test_sketches_from_a_copy_that_lacks_it_are_measured(collection, points, tmp_path):
    with Collection(tmp_path / "new.sketches", create=True) as new:
        assert new.backlog.names() == []
        merge(new, collection.path)
        assert new.values("points", new.ids()) == points
