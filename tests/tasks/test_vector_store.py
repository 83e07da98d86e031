"""Whatever happens to the stored vectors costs time, and never changes an answer."""

import subprocess
import sys

import numpy as np
import pytest

from sketchstudio.errors import StudioError
from sketchstudio.formats.png import to_png
from sketchstudio.locations import cache_folder, clear_cache
from sketchstudio.progress import Cancelled, Progress
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.tasks.vectors import describe, lazy_vectors, transform, vectors_of
from sketchstudio.tasks.vectors import store as vector_store
from sketchstudio.tasks.vectors.store import VectorStore, keys_for

WRITER = """
import sys, numpy as np
from sketchstudio.tasks.vectors.store import VectorStore, keys_for
store = VectorStore("layout")
print(flush=True), input()
for number in range(int(sys.argv[1]), 2000, 2):
    digests = [bytes([n, 1]) + number.to_bytes(14, "little") for n in range(30)]
    store.add(keys_for(digests), np.full((30, 101), number))
"""


@pytest.fixture(autouse=True)
def _own_cache(home):
    (home / "cache").unlink()


@pytest.fixture
def right(collection):
    return transform("layout", collection.sketches(collection.ids()))


def test_any_order_and_repeats_give_the_same_vectors_fresh_and_stored(collection, right):
    for _ in range(2):
        assert np.array_equal(vectors_of(collection, [3, 1, 3], "layout"), right[[2, 0, 2]])
    assert describe(collection, "layout").computed == 46


def test_describing_resumes_where_it_was_stopped(collection, right):
    def stop_halfway(done, _):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        describe(collection, "layout", progress=Progress(stop_halfway))
    assert [describe(collection, "layout").computed for _ in range(2)] == [16, 0]
    assert np.array_equal(vectors_of(collection, collection.ids(), "layout"), right)


@pytest.mark.parametrize("kind", ["keys", "rows"])
@pytest.mark.parametrize("kept", [0, 13, 500])
def test_a_file_cut_short_by_a_kill_is_added_to_again(collection, right, kind, kept):
    describe(collection, "layout")
    [path] = cache_folder().rglob(f"*.{kind}")
    path.write_bytes(path.read_bytes()[:kept])
    assert describe(collection, "layout").computed > 30
    assert np.array_equal(vectors_of(collection, collection.ids(), "layout"), right)
    store = VectorStore("layout")
    assert store.read(store.locate(keys_for(collection.digests(collection.ids()))))[1].all()


def test_clearing_the_cache_under_running_work_changes_nothing(collection, right):
    vectors = lazy_vectors(collection, collection.ids(), "layout")
    clear_cache()
    vectors_of(collection, collection.ids()[:20:-1], "layout")  # other vectors take the same rows
    assert np.array_equal(vectors[:], right)


@pytest.mark.parametrize("room", [0, 3000])
def test_a_full_disk_fails_only_the_command_whose_job_is_to_store(
    collection, right, full_disk, room
):
    with full_disk(room):
        assert np.array_equal(vectors_of(collection, collection.ids(), "layout"), right)
        with pytest.raises(StudioError, match="is the disk full"):
            describe(collection, "layout")
    assert describe(collection, "layout").computed == 48
    assert np.array_equal(vectors_of(collection, collection.ids(), "layout"), right)


def test_a_crop_or_a_new_clean_up_is_described_again(collection, entries, monkeypatch):
    collection.add([Entry("picture", Sketch(picture=to_png(entries[0].sketch)))])
    describe(collection, "layout")
    collection.edit.crop([49], (0, 0, 0.5, 1))
    assert describe(collection, "layout").computed == 1
    cropped = transform("layout", collection.sketches([49]))
    assert np.array_equal(vectors_of(collection, [49], "layout"), cropped)
    monkeypatch.setattr(vector_store, "CLEAN_UP_VERSION", 999)
    assert describe(collection, "layout").computed == 49


def test_two_processes_writing_at_once_lose_nothing():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, n], **pipes) for n in "01"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
    for writer in writers:
        writer.communicate()
    digests = [bytes([n, 1]) + m.to_bytes(14, "little") for m in range(2000) for n in range(30)]
    store = VectorStore("layout")
    vectors, whole = store.read(store.locate(keys_for(digests)))
    assert whole.all()
    assert (vectors == np.repeat(np.arange(2000), 30)[:, None]).all()


def test_a_cluster_describes_as_this_machine_does(collection, right):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert describe(collection, "layout", dask=cluster.scheduler_address).computed == 48
    assert np.array_equal(vectors_of(collection, collection.ids(), "layout"), right)
