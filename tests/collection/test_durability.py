import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from sketchstudio.collection import Collection, Columns
from sketchstudio.errors import FileLostError, StudioError
from sketchstudio.sketch import Entry, Sketch

BUSY_PROGRAM = """
import itertools, sys, threading
from sketchstudio.collection import Collection
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.tasks.importing.sources import import_entries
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


def check_whole(path, acknowledged):
    with Collection(path) as survivor:
        tags = set(survivor.values("tags", range(1, 41)))
        assert len(tags) == 1, "an edit reached only some of its sketches"
        assert set(acknowledged) <= set(tags.pop())
        dots = survivor.ids("label=dot")
        assert len(survivor.sketches(dots)) == len(dots)
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_two_processes_killed_at_random_lose_no_acknowledged_edit(collection, tmp_path):
    """After every other kill, a backup is restored over the file."""
    collection.close()
    moments, acknowledged, backed_up = random.Random(0), [], []
    for turn in range(4):
        programs = [start(collection.path, f"{turn}{which}") for which in "ab"]
        acknowledged += [program.stdout.readline().strip() for program in programs]
        for program in programs:
            time.sleep(moments.uniform(0, 0.4))
            program.kill()
            acknowledged += program.communicate()[0].split("\n")[:-1]
        if turn % 2:
            shutil.copyfile(tmp_path / "backup", collection.path)
            acknowledged = backed_up
        check_whole(collection.path, acknowledged)
        shutil.copyfile(collection.path, tmp_path / "backup")
        backed_up = list(acknowledged)


def test_a_file_moved_after_a_kill_in_mid_edit_has_every_finished_edit(collection, tmp_path):
    script = f"""
import os
from sketchstudio.collection import Collection
collection = Collection({str(collection.path)!r})
collection.edit.tag(range(1, 41), ["done"])
with collection.history.record("Unfinished") as edit:
    edit.set("note", "?", "1", "x" * 500_000)
    os.kill(os.getpid(), 9)
"""
    collection.close()
    assert subprocess.run([sys.executable, "-c", script]).returncode != 0
    check_whole(collection.path.rename(tmp_path / "moved"), ["done"])


def test_the_journal_of_a_kill_is_played_back_into_its_own_file_only(collection, tmp_path):
    collection.edit.tag(range(1, 41), ["old"])
    old = collection.path.read_bytes()
    collection.edit.tag(range(1, 41), ["new"])
    collection.add([Entry("dot", Sketch.from_strokes([[(0, 0)] * 50_000]), "dot")])
    collection.close()
    with closing(sqlite3.connect(collection.path, isolation_level=None)) as db:
        # Without syncs or a cache, the journal is as live as it is in the middle of a commit.
        db.executescript(
            "PRAGMA synchronous = OFF; PRAGMA cache_size = 1; BEGIN; PRAGMA user_version = 2;"
            "UPDATE sketch SET tags = '[]'; UPDATE drawing SET data = zeroblob(9999)"
        )
        torn, journal = (Path(f"{collection.path}{end}").read_bytes() for end in ("", "-journal"))
    for name, content, tags in [("torn", torn, ("new", "old")), ("restored", old, ("old",))]:
        (tmp_path / name).write_bytes(content)
        (tmp_path / f"{name}-journal").write_bytes(journal)
        check_whole(tmp_path / name, tags)
    assert (tmp_path / "restored").read_bytes() == old


def test_a_copy_made_while_it_is_open_has_every_edit(collection, tmp_path):
    collection.edit.tag(range(1, 41), ["done"])
    assert list(tmp_path.iterdir()) == [collection.path]
    check_whole(shutil.copy(collection.path, tmp_path / "copy"), ["done"])


@pytest.mark.parametrize("deleted", [False, True])
def test_a_file_that_is_moved_or_deleted_is_noticed_and_can_be_rescued(
    deleted, collection, tmp_path
):
    collection.edit.tag(range(1, 41), ["done"])
    collection.path.unlink() if deleted else collection.path.rename(tmp_path / "moved")
    for attempt in (collection.revision, lambda: collection.edit.label([1], "lost")):
        with pytest.raises(FileLostError, match="moved, renamed or deleted"):
            attempt()
    assert not collection.path.exists()
    collection.save_copy(tmp_path / "rescued")
    collection.close()
    check_whole(tmp_path / ("rescued" if deleted else "moved"), ["done"])


@pytest.mark.parametrize("put", [shutil.copyfile, os.replace])
def test_a_file_that_is_replaced_is_noticed_and_left_alone(put, collection, tmp_path):
    with Collection(shutil.copy(collection.path, tmp_path / "other")) as other:
        other.edit.tag(range(1, 41), ["theirs"])
    collection.edit.tag(range(1, 41), ["ours"])
    theirs = other.path.read_bytes()
    put(other.path, collection.path)
    with pytest.raises(FileLostError, match="replaced"):
        collection.edit.label([1], "lost")
    collection.close()
    assert collection.path.read_bytes() == theirs


def test_a_full_disk_gives_a_message_changes_nothing_and_leaves_it_readable(collection, full_disk):
    with full_disk():
        with pytest.raises(StudioError, match="full"):
            collection.edit.note(collection.ids(), "x" * 100_000)
        with Collection(collection.path) as again:
            assert again.counts("note") == {None: 48}
    assert collection.history.next_undo() is None


def test_a_read_only_file_can_be_studied_and_refuses_edits(collection, monkeypatch):
    collection.close()
    before = collection.path.read_bytes()
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not bind root
    with Collection(collection.path) as locked:
        with pytest.raises(StudioError, match="read-only"):
            locked.edit.label([1], "x")
        columns = Columns([2], {"score": [0.5]})
        locked.results.save("kind", "key", {}, {}, locked.results.provenance(), columns=columns)
        assert locked.ids("score>0").tolist() == [2]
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
        assert copy.history.undo().title == "Label 1 sketch “x”"
    assert collection.entry(1).label == "x"
