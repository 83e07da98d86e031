"""For a long run: SKETCHSTUDIO_QUITS=50 pytest -s on this file."""

import os
import random
import subprocess
import sys
import time
from dataclasses import replace

import psutil
import pytest

from sketchstudio.collection import Collection

QUITS = int(os.environ.get("SKETCHSTUDIO_QUITS", 2))
# The real entry point, with a user who excludes a sketch, starts two long jobs and soon quits.
PROGRAM = """
import sys, time
from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMainWindow
from sketchstudio.__main__ import main

delay, jobs = int(sys.argv.pop()), sys.argv.pop().split()
loop = QApplication.exec

def run(application):
    [window] = (w for w in application.topLevelWidgets() if isinstance(w, QMainWindow))
    press = lambda keys: QTest.keySequence(application.focusWidget() or window, QKeySequence(keys))
    while not len(window.browse.grid.ids):
        QTest.qWait(10)
    press("Right")
    while window.inspector.sketch_id is None:
        QTest.qWait(10)
    press("X")
    for name in jobs:
        window.commands[name].trigger()

    def leave():
        print(sum(job.title is not None for job in window.session.jobs.running), flush=True)
        press("Ctrl+Q")

    QTimer.singleShot(delay, leave)
    return loop()

QApplication.exec = run
sys.exit(main())
"""


@pytest.fixture(scope="module")
def large(tmp_path_factory, entries):
    """No two alike, so that every one needs its features worked out."""
    path = tmp_path_factory.mktemp("large") / "large.sketches"
    with Collection(path, create=True) as collection:
        collection.add(
            replace(e, name=f"{n}/{e.name}", sketch=replace(e.sketch, points=e.sketch.points + n))
            for n in range(210)
            for e in entries
        )
    return path


@pytest.mark.parametrize("seed", range(QUITS))
def test_quitting_during_two_jobs_ends_every_process(seed, large, home, tmp_path):
    dice, path = random.Random(seed), tmp_path / "copy.sketches"
    path.write_bytes(large.read_bytes())
    (home / "cache").unlink()
    jobs = ["similar", dice.choice(["view-styles", "cluster-all", "audit", "compare"])]
    arguments = [path, " ".join(jobs), str(dice.randrange(4000))]
    pipe = subprocess.PIPE
    program = psutil.Popen([sys.executable, "-c", PROGRAM, *arguments], stdout=pipe, stderr=pipe)
    children = []
    try:
        running = int(program.stdout.readline())
        asked, children = time.monotonic(), program.children(recursive=True)
        # Its workers share the pipes, so these close only when all of them have ended too.
        _, errors = program.communicate(timeout=60)
    finally:
        for each in (program, *children):
            if each.is_running():
                each.kill()
    print(f"{jobs}: {running} running, ended in {time.monotonic() - asked:.2f} s")
    assert (program.returncode, b"Traceback" in errors) == (0, False), errors.decode()
    assert not (home / "data" / "errors.log").exists()
    with Collection(path) as collection:
        assert collection.values("excluded", [1, 2]) == [True, False]
