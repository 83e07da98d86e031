import subprocess
import sys
import threading

from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError


def test_the_session_loads_no_qt():
    code = "import sys, sketchstudio.session.commands; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_slots_replaced_job_never_reports(loop, session):
    slot, arrived, gate = session.job_slot(), [], threading.Event()
    slot.run(lambda *_: gate.wait() and "first", arrived.append)
    slot.run(lambda *_: "second", arrived.append)
    gate.set()
    loop.settle()
    assert arrived == ["second"]


def test_a_read_includes_an_edit_that_was_made_while_it_ran(loop, session):
    arrived, has_read = [], threading.Event()

    def read(collection, _):
        label = collection.values("label", [1])
        has_read.set()
        return label

    session.job_slot().read(read, arrived.append)
    has_read.wait()
    session.edit(lambda c: c.edit.label([1], "later"))
    loop.settle()
    assert arrived == [["later"]]


def test_edits_run_in_order_and_are_finished_by_closing(session, collection):
    gate = threading.Event()
    session.edit(lambda _: gate.wait())
    for note in "abc":
        session.edit(lambda c, note=note: c.edit.note([1], note))
    gate.set()
    session.close()
    assert collection.values("note", [1]) == ["c"]


def test_a_cancelled_job_ends_without_a_result(loop, session):
    events = []

    def work(_, progress):
        progress.stop.wait()
        progress.check()

    session.start("Long", work, events.append, on_end=lambda: events.append("ended"))
    session.jobs.cancel_all()
    loop.settle()
    assert events == ["ended"]


def test_a_failure_is_news_until_the_job_is_tried_again(loop, session):
    def fail(*_):
        raise StudioError("no room")

    notices = []
    session.notified.connect(notices.append)
    session.start("Exporting", fail)
    loop.settle()
    [notice] = notices
    assert (notice.message, notice.alert, notice.holds()) == ("no room", True, True)
    session.start("Exporting", lambda *_: None)
    assert not notice.holds()


def test_a_result_for_the_last_collection_never_reaches_the_next(loop, session, tmp_path):
    arrived, gate = [], threading.Event()
    session.job_slot().run(lambda *_: gate.wait(), arrived.append)
    session.start("Long", lambda *_: gate.wait(), arrived.append)
    session.open(Collection(tmp_path / "other.sketches", create=True))
    gate.set()
    loop.settle()
    assert (arrived, session.overview.sketches) == ([], 0)
