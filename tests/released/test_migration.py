"""What format 1 held, and the ways in which updating it can be interrupted."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from sketchstudio import Collection, table

RELEASED = Path(__file__).parent / "format-1" / "things.sketches"
HIDDEN = {"countrycode": "NA", "recognized": False, "timestamp": "2017-03-08 21:12:07.26604 UTC"}
HIDDEN |= {"width": 800, "child": "007", "more": {"pens": [1, 2]}}


@pytest.fixture
def old(tmp_path):
    path = Path(shutil.copy(RELEASED, tmp_path))
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE drawing SET meta = ? WHERE id = 13", [json.dumps(HIDDEN)])
    return path


def check_whole(collection):
    assert collection.entry(13).fields == HIDDEN
    assert collection.ids(["countrycode=NA", "timestamp=2017-03-08", "width_2>5"]).tolist() == [13]
    assert table(collection).duration[1] > 0
    assert table(collection, stale=True)["knn.prediction"][3] == "house"
    assert collection.values("earlier.confidence", [1]) == [pytest.approx(0.8591, abs=1e-4)]
    assert collection.history.next_undo().title == "Label 1 sketch “cod”"


def test_results_stay_as_current_or_stale_as_they_were(old):
    with Collection(old) as collection:
        check_whole(collection)
        results = collection.results
        stale = {
            kind: [results.is_stale(saved.provenance) for saved in results.listed(kind).values()]
            for kind in ("evaluation", "styles", "map", "audit")
        }
        assert stale == {"evaluation": [True], "styles": [False], "map": [True], "audit": [False]}
        assert len(list(iter(collection.history.undo, None))) == 7
        assert collection.entry(1).note == ""
    assert list(old.parent.iterdir()) == [old]


def test_edits_that_format_1_left_in_its_log_are_kept(old, tmp_path):
    with closing(sqlite3.connect(old)) as db:
        with db:
            db.execute("UPDATE sketch SET note = 'logged' WHERE id = 3")
        for side in ("", "-wal"):
            shutil.copy(f"{old}{side}", tmp_path / f"killed{side}")
    with Collection(tmp_path / "killed") as collection:
        assert collection.entry(3).note == "logged"


def test_a_kill_during_migration_loses_nothing(old):
    script = f"""
import os
from sketchstudio.collection import Collection, migration
migration._carry_guesses = lambda db: os.kill(os.getpid(), 9)
Collection({str(old)!r})
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode != 0
    with closing(sqlite3.connect(old)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (1,)
    with Collection(old) as collection:
        check_whole(collection)


def test_a_read_only_file_opens_and_is_left_as_it_is(old, monkeypatch):
    before = old.read_bytes()
    monkeypatch.setattr(os, "access", lambda path, _: not str(path).startswith(str(old.parent)))
    with Collection(old) as collection:
        check_whole(collection)
    assert old.read_bytes() == before
    assert list(old.parent.iterdir()) == [old]
