"""Opening the window on a scope, from a program or from the command line."""

import subprocess
import sys

import numpy as np
import pytest

from sketchstudio import StudioError
from sketchstudio.collection import conditions
from sketchstudio.gui.link import Link
from sketchstudio.remote import CLOSE, SELECTION, show


def test_a_window_opens_on_a_scope(launch, collection):
    user = launch(collection.path)
    user.window.opener.open_paths([collection.path], conditions("Label=fish,mug", "strokes>=2"))
    user.wait()
    wanted = collection.ids(["label=fish,mug", "strokes>=2"])
    assert user.window.browse.grid.ids.tolist() == wanted.tolist()
    assert [chip.title for chip in user.window.scope_bar.chips] == [
        "label = fish, mug",
        "strokes ≥ 2",
    ]


def test_a_source_is_narrowed_once_its_fields_are_imported(user, tmp_path):
    source = tmp_path / "ages.ndjson"
    line = '{{"word": "cat", "age": {0}, "drawing": [[[0, 9, {0}], [0, 9, 30]]]}}\n'
    source.write_text("".join(map(line.format, (4, 6, 8))))
    user.window.opener.open_paths([source], conditions("age>=6"))
    user.wait()
    assert user.session.collection.values("age", user.window.browse.grid.ids) == [6, 8]


def test_the_selection_is_reported_and_outlasts_the_window(user, collection, tmp_path):
    link = Link(collection, tmp_path, user.window)

    def reported():
        link.attend()
        return np.load(tmp_path / SELECTION).tolist()

    assert reported() == []
    user.keys("Right")
    assert reported() == collection.ids()[:1].tolist()
    user.keys("Ctrl+A")
    user.window.close()
    assert reported() == collection.ids().tolist()


def test_another_collection_reports_no_selection(user, collection, tmp_path):
    link = Link(collection, tmp_path, user.window)
    user.window.opener.open_starter()
    user.wait()
    user.keys("Ctrl+A")
    assert len(user.session.selection)
    (tmp_path / CLOSE).touch()
    link.attend()
    assert user.window.isHidden()
    assert np.load(tmp_path / SELECTION).tolist() == []


def test_show_returns_with_the_window_open_and_can_close_it(collection):
    with pytest.raises(StudioError, match="no field is called age"):
        show(collection, "age=3")
    window = show(collection, "label=fish")
    try:
        assert repr(window) == "<Window on things.sketches: open, 0 selected>"
    finally:
        window.close()
    assert not window.is_open
    assert window.wait().tolist() == []


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_show_says_when_there_is_no_display(collection, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(StudioError, match="no display"):
        show(collection)


def test_a_bad_condition_opens_no_window(collection):
    command = [sys.executable, "-m", "sketchstudio", collection.path, "--where", "lable=fish"]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=60)
    assert (done.returncode, done.stderr) == (1, "no field is called lable; did you mean label?\n")
