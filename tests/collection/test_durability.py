import os
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from sketchstudio.collection import Collection, Query
from sketchstudio.errors import StudioError

BUSY_PROGRAM = """
import itertools, sys, threading
from sketchstudio.collection import Collection
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.tasks.importing import import_entries
from sketchstudio.progress import SILENT

collection, run = Collection(sys.argv[1]), sys.argv[2]
endless = (Entry(f"{run}/{n}", Sketch.from_strokes([[(0, n)]]), "dot") for n in itertools.count())
threading.Thread(target=import_entries, args=(collection, endless, SILENT), daemon=True).start()
for number in itertools.count():
    collection.edit.tag(range(1, 41), [f"{run}-{number}"])
    print(f"{run}-{number}", flush=True)
"""


def start(path, run):
    command = [sys.executable, "-c", BUSY_PROGRAM, path, str(run)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_two_processes_killed_at_random_lose_no_acknowledged_edit(collection):
    collection.close()
    moments, acknowledged = random.Random(0), []
    for turn in range(4):
        programs = [start(collection.path, f"{turn}{which}") for which in "ab"]
        acknowledged += [program.stdout.readline().strip() for program in programs]
        for program in programs:
            time.sleep(moments.uniform(0, 0.4))
            program.kill()
            acknowledged += program.communicate()[0].split("\n")[:-1]

    with Collection(collection.path) as survivor:
        tags = {entry.tags for entry in survivor.entries(range(1, 41))}
        assert len(tags) == 1, "an edit reached only some of its sketches"
        assert set(acknowledged) <= set(tags.pop())
        dots = survivor.ids(Query("dot"))
        assert len(survivor.sketches(dots)) == len(dots) > 0
    with closing(sqlite3.connect(collection.path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_full_disk_gives_a_message_and_changes_nothing(collection):
    with collection._database.reading() as db:
        db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(StudioError, match="disk is full"):
        collection.edit.note(collection.ids(), "x" * 100_000)
    assert collection.distinct("note", collection.ids()) == [""]
    assert collection.history.titles() == (None, None)


def test_a_read_only_file_can_be_read_and_refuses_edits(collection, monkeypatch):
    collection.close()
    before = collection.path.read_bytes()
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not bind root
    with Collection(collection.path) as locked:
        assert locked.overview().sketches == 48
        with pytest.raises(StudioError, match="read-only"):
            locked.edit.label([1], "x")
        locked.results.save("kind", "key", {"a": 1}, {})
        assert locked.results.summaries("kind") == {"key": {"a": 1}}
    assert collection.path.read_bytes() == before


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:8192] + bytes(20_000) + data[28_192:], "damaged"),
        (lambda data: data[:60] + (99).to_bytes(4) + data[64:], "newer version"),
        (lambda data: data[:68] + bytes(4) + data[72:], "not a Sketch Studio collection"),
        (lambda data: b"name,label\n" * 100, "not a Sketch Studio collection"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_and_left_alone(spoil, cause, collection):
    collection.close()
    spoiled = spoil(collection.path.read_bytes())
    collection.path.write_bytes(spoiled)
    with pytest.raises(StudioError, match=cause):
        Collection(collection.path, create=True)
    assert collection.path.read_bytes() == spoiled
    assert list(collection.path.parent.iterdir()) == [collection.path]


def test_a_copy_has_the_history_too(collection, tmp_path):
    collection.edit.label([1], "x")
    collection.save_copy(tmp_path / "copy.sketches")
    with Collection(tmp_path / "copy.sketches") as copy:
        assert copy.history.undo() == "Label 1 sketch “x”"
    assert collection.entry(1).label == "x"
