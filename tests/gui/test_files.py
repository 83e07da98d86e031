"""Save as, a file that goes missing, quitting, and starting again."""

import csv
import shutil
import threading

import pytest
from PySide6.QtCore import QTimer

from sketchstudio.collection import Collection
from sketchstudio.gui.settings import flush_settings
from sketchstudio.gui.shell import exporting
from sketchstudio.tasks.importing.sources import import_entries
from tests.gui.delays import edits_held


def stored(path, field, *ids):
    with Collection(path) as collection:
        return collection.values(field, ids)


def notices_the_loss(user):
    user.until(lambda: "can no longer be saved" in user.window.banner.message.text())
    user.wait()


def test_save_as_waits_for_an_import(launch, entries, pick_file, tmp_path):
    Collection(tmp_path / "empty.sketches", create=True).close()
    user, gate = launch(tmp_path / "empty.sketches"), threading.Event()

    def slow_import(collection, progress):
        collection.add(entries[:1])
        gate.wait(60)
        import_entries(collection, iter(entries), progress)

    user.session.start("Importing", slow_import)
    copy = pick_file(tmp_path / "copy.sketches")
    user.keys("Ctrl+Shift+S", wait=False)
    assert "will be saved" in user.window.banner.message.text()
    gate.set()
    user.wait()
    assert (user.collection.path, user.session.overview.sketches) == (copy, 48)


def test_an_edit_made_during_save_as_is_in_the_new_file(user, collection, pick_file, tmp_path):
    copy = pick_file(tmp_path / "copy.sketches")
    user.keys("Right")
    with edits_held(user.session):
        user.keys("X", "Ctrl+Shift+S", "Right", "X", wait=False)
    user.wait()
    assert stored(copy, "excluded", 1, 2) == [True, True]
    assert collection.values("excluded", [1, 2]) == [True, False]


def test_a_moved_file_is_noticed_and_located_with_the_unsaved_note(user, pick_file, tmp_path):
    user.keys("Right", "X", "N")
    moved = user.collection.path.rename(tmp_path / "moved.sketches")
    notices_the_loss(user)
    user.type("kept")
    user.wait()
    Collection(pick_file(tmp_path / "another.sketches"), create=True).close()
    user.press("Locate it…")
    assert "not the same collection" in user.window.banner.message.text()
    pick_file(moved)
    user.press("Locate it…")
    assert user.collection.path == moved
    assert stored(moved, "excluded", 1) + stored(moved, "note", 1) == [True, "kept"]


@pytest.mark.parametrize("replaced", [False, True])
def test_a_deleted_or_replaced_file_can_be_saved_again(user, pick_file, tmp_path, replaced):
    path = user.collection.path
    backup = shutil.copy(path, tmp_path / "backup")
    user.keys("Right", "X")
    backup.replace(path) if replaced else path.unlink()
    notices_the_loss(user)
    defaults = []
    with user.answering("Cancel", lambda d: defaults.append(user.button("Cancel", d).isDefault())):
        user.keys("Ctrl+Q")
    assert defaults == [True]
    rescued = pick_file(tmp_path / "rescued.sketches")
    user.press("Save a copy…")
    user.click_tile(user.window.browse.grid, 1)
    user.keys("X")
    assert stored(rescued, "excluded", 1, 2, 3) == [True, True, False]
    assert user.window.close()


def test_a_file_that_comes_back_is_used_again(user, tmp_path):
    path = user.collection.path
    away = path.rename(tmp_path / "away")
    notices_the_loss(user)
    away.rename(path)
    user.until(lambda: not user.session.at_risk)
    user.keys("Right", "X")
    assert stored(path, "excluded", 1) == [True]


def test_the_drawing_is_there_after_a_restart_unless_it_was_cleared(launch, collection):
    user = launch(collection.path)
    user.drag(user.window.draw.canvas, [(50, 50), (400, 90)])
    drawn = user.window.draw.canvas.sketch
    assert user.window.close()
    user = launch()
    assert user.window.draw.canvas.sketch.digest() == drawn.digest()
    assert user.session.view == "browse"
    user.press("Draw")
    user.press("Clear")
    user.window.close()
    assert launch().window.draw.canvas.sketch is None


def test_quitting_finishes_an_export(user, pick_file, tmp_path, monkeypatch):
    gate, export = threading.Event(), exporting.export
    monkeypatch.setattr(exporting, "export", lambda *a, **k: gate.wait(60) and export(*a, **k))
    table = pick_file(tmp_path / "all.csv")
    with user.answering("Choose where…", lambda d: d.kind.show_value(".csv"), wait=False):
        user.keys("Ctrl+E", wait=False)
    QTimer.singleShot(700, gate.set)
    assert user.window.close()
    with table.open(encoding="utf-8-sig") as file:
        assert len(list(csv.DictReader(file))) == 48


@pytest.mark.parametrize(
    "value",
    ["[", "[1, null]", '"{}"', "7", "-1", "1e999", "9" * 5000, "@ByteArray(\\0x)", "\xff\0"],
)
def test_damaged_settings_do_not_stop_a_launch(launch, home, value):
    names = ("recent", "zoom", "theme", "model", "geometry", "inspector")
    (home / "data").mkdir(exist_ok=True)
    lines = ["[General]", *(f"{name}={value}" for name in names)]
    (home / "data" / "settings.ini").write_bytes("\n".join(lines).encode("latin-1"))
    flush_settings()
    user = launch()
    assert user.collection.path.stem == "Starter"
    assert user.window.draw.guesses.model.value == user.session.model
