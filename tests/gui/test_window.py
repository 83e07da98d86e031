import os
import shutil
import subprocess
import sys
import threading
import time

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QCheckBox,
    QComboBox,
    QDialog,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSlider,
    QTabBar,
    QTableView,
)

from sketchstudio.collection import Collection
from sketchstudio.features import semantic
from sketchstudio.gui.application import report_error
from sketchstudio.gui.window import VIEWS
from sketchstudio.session.jobs import Job


def endless(progress):
    while True:
        progress.report(0.5, "Working")
        time.sleep(0.002)


def test_a_newer_job_replaces_the_older_and_neither_waits_for_bulk_work(user):
    jobs, results, gate = user.session.jobs, [], threading.Event()
    for _ in range(3):
        jobs.start(endless, Job("Bulk", results.append))
    slot = user.session.job_slot()
    slot.compute(lambda _: gate.wait(30), results.append)
    slot.compute(lambda _: "newer", results.append)
    user.session.edit(lambda collection: collection.edit.label([1], "edited"))
    user.until(lambda: results and "edited" in user.session.overview.categories)
    gate.set()
    user.until(lambda: all(row.isVisible() for row in user.window.status.rows))
    for row in reversed(user.window.status.rows):
        user.qtbot.mouseClick(row.cancel, Qt.MouseButton.LeftButton)
    user.wait()
    assert results == ["newer"]


def test_closing_mid_run_ends_jobs_and_finishes_edits(user, collection):
    user.session.jobs.start(endless, Job("Bulk", None))
    user.keys("Ctrl+5", wait=False)
    user.window.styles.cluster_all()
    for number in range(20):
        user.session.edit(lambda c, number=number: c.edit.tag([1], [str(number)]))
    user.window.close()
    assert len(collection.entry(1).tags) == 21


def test_every_view_of_an_empty_collection_offers_a_next_step(launch, tmp_path):
    Collection(tmp_path / "empty.sketches", create=True).close()
    user = launch(tmp_path / "empty.sketches")
    offers = {
        "Browse": "Add a folder…",
        "Styles": "Label some sketches",
        "Review": "Add sketches…",
        "Models": "Compare models",
    }
    for view, offer in offers.items():
        user.press(view)
        assert user.button(offer).isEnabled()
    user.press("Compare models")
    assert "no labelled sketches" in user.window.banner.message.text()


def test_a_damaged_last_collection_falls_back_to_the_starter(user, launch, collection):
    user.window.close()
    collection.close()
    collection.path.write_bytes(collection.path.read_bytes()[:9000])
    again = launch()
    assert "damaged" in again.window.banner.message.text()
    assert again.collection.path.stem == "Starter"


def test_every_view_fits_a_small_screen_and_every_control_has_a_name(user):
    for name in VIEWS:
        user.press(name.capitalize())
        assert user.window.minimumSizeHint().width() <= 1280
        assert user.window.minimumSizeHint().height() <= 680
    for kind in (QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QSlider):
        for control in user.window.centralWidget().findChildren(kind):
            qts_own = isinstance(
                control.parent(), (QLineEdit, QAbstractSpinBox, QTableView, QTabBar)
            )
            named = control.accessibleName() or isinstance(control, QPushButton | QCheckBox)
            assert qts_own or named, control
    keys = [k.toString() for action in user.window.commands.values() for k in action.shortcuts()]
    assert len(set(keys)) == len(keys)


def test_users_text_is_never_markup(user):
    user.session.edit(lambda collection: collection.edit.label(collection.ids(), "<b>x</b>"))
    user.press("Styles")
    showing = [label for label in user.window.findChildren(QLabel) if "<b>" in label.text()]
    assert {label.textFormat() for label in showing} == {Qt.TextFormat.PlainText}


def test_the_palette_runs_a_command_and_the_theme_is_remembered(user, launch):
    with user.answering("Run", lambda dialog: user.qtbot.keyClicks(dialog.search, "dark th")):
        user.keys("Ctrl+K")
    user.window.close()
    window = launch().window
    assert window.grab().toImage().pixelColor(30, 600).lightness() < 60
    window.use_theme("light")


def test_an_unexpected_error_is_shown_once_and_logged(user, home):
    for _ in range(2):
        report_error(user.window, ZeroDivisionError("oops"), None)
    (dialog,) = user.window.findChildren(QDialog)
    assert "ZeroDivisionError: oops" in dialog.findChild(QPlainTextEdit).toPlainText()
    assert (home / "data" / "errors.log").read_text().count("oops") == 2


def test_the_cache_can_be_seen_and_cleared(user, home):
    (home / "cache").unlink()
    user.press("Styles")
    assert any(path.is_file() for path in (home / "cache").rglob("*"))
    user.window.commands["storage"].trigger()
    user.press("Clear the cache")
    assert not any(path.is_file() for path in (home / "cache").rglob("*"))
    assert "The cache holds 0.0 MB." in [label.text() for label in user.window.findChildren(QLabel)]


def test_search_by_words_says_what_it_needs(user):
    with_extra = semantic.what_is_missing() == semantic.HOW_TO_DOWNLOAD
    told = []

    def read(dialog):
        told.append(dialog.findChild(QLabel).text())

    if with_extra:
        with user.answering("Cancel", read):
            user.press("Search by words, with SigLIP 2")
    else:
        user.press("Search by words, with SigLIP 2")
        read(user.window.findChild(QDialog))
    assert ("1.5 GB" if with_extra else "pip install") in told[0]


@pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)
def test_drawing_on_a_real_x_server(home):
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x720x24"],
        stdout=subprocess.PIPE,
        text=True,
    )
    environment = os.environ | {
        "DISPLAY": f":{server.stdout.readline().strip()}",
        "QT_QPA_PLATFORM": "xcb",
    }
    program = subprocess.Popen([sys.executable, "-m", "sketchstudio"], env=environment)
    starter = home / "data" / "collections" / "Starter.sketches"

    def xdotool(commands):
        subprocess.run(["xdotool", *commands.split()], env=environment, check=True, timeout=60)

    def drawn():
        with Collection(starter) as collection:
            return collection.count("name~drawn/")

    try:
        xdotool("search --sync --onlyvisible --name Sketch.Studio$ windowfocus --sync")
        stroke = "mousemove 300 300 mousedown 1 mousemove 400 350 mouseup 1"
        for _ in range(60):
            xdotool(f"{stroke} key ctrl+Return sleep 0.5")
            if starter.exists() and drawn():
                break
        assert drawn()
        xdotool("key ctrl+q")
        assert program.wait(60) == 0
        assert not (home / "data" / "errors.log").exists()
    finally:
        program.kill()
        server.terminate()
        server.communicate()
