import pytest

from sketchstudio.session.queue import Queue, Turn


@pytest.fixture
def queue():
    made = Queue()
    made.offer([1, 2, 3])
    return made


def test_the_turn_stays_when_the_rest_is_reordered(queue):
    queue.offer([3, 2, 1])
    assert queue.current == 1
    queue.finish()
    assert queue.current == 3


def test_an_undone_answer_brings_its_turn_back(queue):
    queue.finish()
    queue.offer([2, 3])
    queue.offer([2, 3, 1])
    assert (queue.current, queue.can_go_back) == (1, False)


def test_an_answered_turn_is_held_when_gone_back_to(queue):
    queue.finish()
    queue.back()
    queue.offer([2, 3])
    assert (queue.current, queue.is_held) == (1, True)


def test_the_skipped_wait_until_they_are_asked_for(queue):
    queue.skip()
    queue.finish()
    queue.finish()
    assert queue.current is None
    queue.unskip()
    assert queue.current == 1


def test_without_revisits_going_back_passes_over_answered_pages():
    queue = Queue(lambda ids: Turn(ids[:2]), revisits=False)
    queue.offer(range(1, 7))
    queue.skip()
    queue.finish()
    queue.back()
    assert queue.turn.ids == [1, 2]
