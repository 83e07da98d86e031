"""The program as a process: what it sends, how it ends, and what it leaves behind."""

import os
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

from sketchstudio import export
from sketchstudio.locations import cache_folder, write_file
from sketchstudio.tasks.vectors import transform, vectors_of

PROGRAM = [sys.executable, "-m", "sketchstudio"]
# A connection would fail in the empty namespace anyway: this shows that none is even tried.
WATCHER = """
import sys
def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        print("network:", event, arguments, file=sys.stderr)
sys.addaudithook(watch)
"""


@pytest.fixture
def many(collection, tmp_path):
    export(collection, path := tmp_path / "many.ndjson")
    path.write_bytes(path.read_bytes() * 40)
    return path


def test_nothing_is_sent_or_queued_to_be_sent(collection, tmp_path):
    isolated = ["unshare", "--map-root-user", "--net"]
    if not shutil.which("unshare") or subprocess.run([*isolated, "true"]).returncode:
        pytest.skip("needs a network namespace")
    export(collection, source := tmp_path / "some.ndjson")
    (home := tmp_path / "empty").mkdir()
    (tmp_path / "sitecustomize.py").write_text(WATCHER)
    paths = os.pathsep.join([str(tmp_path), *sys.path])
    environment = {"HOME": str(home), "PYTHONPATH": paths, "PATH": os.defpath}
    done = subprocess.run(
        [*isolated, *PROGRAM, "classify", *[source] * 3], env=environment, capture_output=True
    )
    assert (done.returncode, done.stderr, len(done.stdout.splitlines())) == (0, b"", 144)
    assert [path for path in home.rglob("*") if path.is_file()] == []


def busy(source):
    """A command, once its first worker has been started."""
    program = psutil.Popen(
        [*PROGRAM, "classify", source],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell may ignore it
    )
    while not (workers := [c for c in program.children() if "LokyProcess" in str(c.cmdline())]):
        assert program.poll() is None
        time.sleep(0.02)
    return program, workers


@pytest.mark.skipif(os.name != "posix", reason="signals")
@pytest.mark.parametrize("ending", ["interrupt", "worker killed", "program killed"])
def test_however_it_is_ended_there_is_no_traceback_and_no_process_is_left(ending, many):
    program, workers = busy(many)
    if ending == "interrupt":
        os.killpg(program.pid, signal.SIGINT)
    elif ending == "worker killed":
        workers[0].kill()
    else:
        program.stderr.close()
        time.sleep(1)
        program.kill()
    assert program.wait(60) != 0
    if ending != "program killed":
        said = program.stderr.read()
        assert "Traceback" not in said
        assert ("a worker process was ended" in said) == (ending == "worker killed")
    alive = psutil.wait_procs(workers, 10)[1]
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in alive)


@pytest.mark.skipif(os.name != "posix", reason="signals")
def test_the_first_worker_is_safe_from_an_interrupt_while_it_loads():
    script = """
from signal import SIG_BLOCK, SIGINT, pthread_sigmask
from sketchstudio import workers
assert SIGINT in workers._shared_workers.submit(pthread_sigmask, SIG_BLOCK, []).result()
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)


def test_what_a_kill_left_half_written_is_cleared_by_the_next_write(tmp_path):
    script = f"""
import os, pathlib
from sketchstudio.locations import atomically
with atomically(pathlib.Path({str(tmp_path / "out")!r})) as staged:
    staged.write_text("half")
    os._exit(1)
"""
    subprocess.run([sys.executable, "-c", script])
    assert len(list(tmp_path.glob(".partial-*/out"))) == 1
    write_file(tmp_path / "other", b"whole")
    assert list(tmp_path.iterdir()) == [tmp_path / "other"]


@pytest.mark.parametrize("start", [0, 0.4, 0.9])
def test_a_damaged_cache_gives_the_right_vectors_and_mends(start, collection, home, monkeypatch):
    (home / "cache").unlink()
    ids = collection.ids()
    right = transform("layout", collection.sketches(ids))
    vectors_of(collection, ids, "layout")
    for path in filter(os.path.isfile, cache_folder().rglob("*")):
        data = bytearray(path.read_bytes())
        place = int(start * len(data))
        data[place : place + 600] = np.random.default_rng(0).bytes(600)
        path.write_bytes(data)
    for _ in range(2):
        assert (vectors_of(collection, ids, "layout") == right).all()
    monkeypatch.setattr(collection, "packed", None)  # so that nothing can be computed
    assert (vectors_of(collection, ids, "layout") == right).all()


def test_workers_stop_quietly_with_work_still_waiting():
    script = """
import time
from sketchstudio import workers
for _ in range(500):
    workers._shared_workers.submit(time.sleep, 0)
workers.stop_workers()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")


def test_commands_that_learn_nothing_start_without_scikit_learn():
    script = """
import sys
from sketchstudio.cli import application
application(["import", "info", "convert", "annotate", "export", "merge", "agreement"])
sys.exit("sklearn" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
