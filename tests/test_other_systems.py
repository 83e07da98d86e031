"""What Windows and macOS do differently, simulated."""

import multiprocessing
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest

import sketchstudio
from sketchstudio.__main__ import with_wildcards
from sketchstudio.collection.database import uri_of


def test_redirected_output_holds_any_script(collection):
    collection.edit.annotate("", {"猫": {1: "x"}})
    command = [sys.executable, "-m", "sketchstudio", "info", collection.path]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True
    )
    assert "猫" in done.stdout.decode()


def test_wildcards_are_expanded_where_they_match(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b[1].svg", "a.svg", "c.png"):
        Path(name).touch()
    assert with_wildcards(["*.svg", "b[1].*", "--where", "note~why?"]) == [
        *("a.svg", "b[1].svg", "b[1].svg"),
        *("--where", "note~why?"),
    ]


@pytest.mark.parametrize(
    ("path", "address"),
    [(r"\\server\share\a b", "file:////server/share/a%20b"), (r"C:\a#", "file:///C:/a%23")],
)
def test_sqlite_is_given_no_host(path, address):
    class WindowsPath(PureWindowsPath):
        def absolute(self):
            return self

    assert uri_of(WindowsPath(path), "rw") == f"{address}?mode=rw"


def test_a_bundles_worker_is_not_taken_for_one_of_multiprocessings(monkeypatch):
    module, started = "joblib.externals.loky.backend.popen_loky_win32", []
    monkeypatch.setattr(sys, "argv", ["sketchstudio", "--multiprocessing-fork", "412"])
    monkeypatch.setattr(multiprocessing, "freeze_support", lambda: started.append("wrong"))
    monkeypatch.setitem(sys.modules, module, type(sys)(module))
    sys.modules[module].main = lambda pipe_handle, parent_pid: started.append(pipe_handle)
    runpy.run_path(Path(__file__).parents[1] / "packaging" / "launcher.py", run_name="__main__")
    assert started == [412]


def test_no_statement_needs_more_than_sqlite_3_34():
    """Which Red Hat Enterprise Linux 9 has."""
    newer = re.compile(
        r"\bRETURNING\b|DROP COLUMN|MATERIALIZED|\) STRICT|->>|(RIGHT|FULL) JOIN"
        r"|ON CONFLICT DO UPDATE"
    )
    sources = Path(sketchstudio.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if newer.search(path.read_text("utf-8"))] == []


def test_a_collection_is_created_where_empty_files_have_no_inode(tmp_path, entries, monkeypatch):
    """As on exFAT under macOS."""
    stat = Path.stat

    def with_placeholder(path, **options):
        real = stat(path, **options)
        return real if real.st_size else os.stat_result((real.st_mode, 999_999_999, *real[2:]))

    monkeypatch.setattr(Path, "stat", with_placeholder)
    with sketchstudio.Collection(tmp_path / "stick.sketches", create=True) as collection:
        assert collection.add(entries[:2]) == collection.count() == 2
