import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sketchstudio.formats.tables import write_table
from sketchstudio.gui.widgets.table import Table
from tests.formats.table_support import PATHS, SVG
from tests.formats.test_sources import write


def listed(dialog, heading):
    table = dialog.drawings
    titles = [table.horizontalHeaderItem(i).text() for i in range(table.columnCount())]
    return [table.item(row, titles.index(heading)).text() for row in range(table.rowCount())]


def values(user, field):
    return user.collection.values(field, user.collection.ids())


@pytest.fixture
def log(tmp_path):
    """One stroke per row, with nothing to say that `kid` is the key."""
    rows = [
        [kid, thing, path] for kid, thing in [("007", "château"), ("b", "<b>clé")] for path in PATHS
    ]
    write_table(tmp_path / "log.csv", ["kid", "thing", "d"], rows)
    text = (tmp_path / "log.csv").read_text("utf-8-sig")
    (tmp_path / "log.csv").write_bytes(text.encode("mac-roman"))
    return tmp_path / "log.csv"


@pytest.fixture
def flat(tmp_path):
    names = ["cat_age4_1.svg", "cat_age5_2.svg", "dog_age4_3.svg", "notes.txt"]
    return write(tmp_path / "flat", dict.fromkeys(names, SVG.encode()))


def choose_roles(user, dialog):
    user.wait()
    assert "not clear which rows" in dialog.problem.text()
    assert not user.button("Import", dialog).isEnabled()
    assert dialog.roles.choices["d"].currentText() == "Strokes"
    user.choose(dialog.roles.choices["kid"], "Name")
    assert (listed(dialog, "Name"), listed(dialog, "Strokes")) == (["007", "b"], ["3", "3"])
    assert listed(dialog, "thing") != ["château", "<b>clé"]
    user.choose(dialog.encoding, "Western (Mac)")
    user.choose(dialog.roles.choices["thing"], "Label")  # by way of Name
    assert listed(dialog, "Label") == ["château", "<b>clé"]
    assert not dialog.problem.isVisible()


def test_roles_and_encoding_are_shown_imported_and_remembered(user, log):
    with user.answering("Import", lambda dialog: choose_roles(user, dialog)):
        user.window.opener.open_paths([log])
    assert (values(user, "name"), values(user, "label")) == (["007", "b"], ["château", "<b>clé"])

    user.window.opener.open_starter()
    user.wait()
    with log.open("ab") as file:
        file.write(f'c,cl\x8e,"{PATHS[0]}"\n'.encode("latin-1"))
    user.window.opener.open_paths([log])  # and no question
    user.wait()
    assert values(user, "label") == ["château", "<b>clé", "clé"]


def test_a_flat_folder_gets_a_pattern_that_can_be_changed(user, flat):
    def fill(dialog):
        user.wait()
        assert dialog.pattern.text() == "{label}_age{age}_{part3}"
        assert (listed(dialog, "Label"), listed(dialog, "age")) == (["cat", "cat", "dog"], [*"454"])
        assert not dialog.roles.isVisible()
        dialog.pattern.selectAll()
        QTest.keyClicks(dialog.pattern, "{animal}_age{ag")
        user.wait()
        assert "needs names in braces" in dialog.problem.text()
        QTest.keyClicks(dialog.pattern, "e}_{}")
        QTest.keyClick(dialog.pattern, Qt.Key.Key_Return)  # before its effect has been shown
        assert dialog.isVisible()
        user.wait()
        assert listed(dialog, "animal") == ["cat", "cat", "dog"]

    with user.answering("Import", fill):
        user.window.opener.open_paths([flat])
    assert (values(user, "age"), values(user, "label")) == ([4, 5, 4], [None] * 3)


def test_cancelling_while_it_reads_leaves_the_open_collection(user, log, home):
    before = user.collection.path
    with user.answering("Cancel"):
        user.window.opener.open_paths([log])
    assert user.collection.path == before
    assert not list(home.rglob("log.sketches"))


def test_cancelling_at_start_up_opens_the_last_collection(launch, user, log):
    last = user.collection.path
    user.window.close()
    timer = QTimer(interval=10)
    timer.timeout.connect(
        lambda: (
            (dialog := QApplication.activeModalWidget())
            and QTest.keyClick(dialog, Qt.Key.Key_Escape)
        )
    )
    timer.start()
    try:
        assert launch(log).collection.path == last
    finally:
        timer.stop()


@pytest.mark.parametrize(
    "names", [["IMG_0001", "IMG_0002"], ["cat/a_x_1", "dog/b_y_2"], ["1", "2"]]
)
def test_ordinary_folders_open_with_no_question_and_name_what_is_skipped(names, launch, tmp_path):
    files = [*(f"{name}.svg" for name in names), "a.docx", "b.docx"]
    user = launch(write(tmp_path / "in", dict.fromkeys(files, SVG.encode())))
    assert user.collection.count() == 2
    user.press("Show them")
    (details,) = [
        t for t in user.window.findChildren(Table) if t.accessibleName() == "Import details"
    ]
    assert [row.values[:2] for row in details.rows] == [
        ("a.docx", "Skipped"),
        ("b.docx", "Skipped"),
    ]


def test_columns_by_place_y_up_and_the_unit_of_time(user, tmp_path):
    (tmp_path / "pad.txt").write_text("0 0 5 0\n4 3 5 10\n9 9 0 20\n5 5 7 30\n6 7 7 40\n")

    def fill(dialog):
        user.wait()
        assert "no header" in dialog.problem.text()
        assert "--" not in dialog.problem.text()
        roles = {"3": "Point's stroke", "4": "Point time", "2": "Point y", "1": "Point x"}
        for place, role in roles.items():
            user.choose(dialog.roles.choices[place], role)
        assert dialog.time_unit.currentText() == "Automatic: milliseconds"
        user.choose(dialog.time_unit, "Seconds")
        QTest.keyClick(dialog.y_up, Qt.Key.Key_Space)
        user.wait()

    with user.answering("Import", fill):
        user.window.opener.open_paths([tmp_path / "pad.txt"])
    [sketch] = user.collection.sketches(user.collection.ids())
    assert (sketch.points[:, 1].tolist(), sketch.times[-1]) == ([0, -3, -5, -7], 40_000)


def test_adding_with_one_label_for_all_needs_that_label(user, tmp_path, pick_file):
    def fill(dialog):
        user.choose(dialog.labelling, "One label for all")
        assert not user.button("Add", dialog).isEnabled()
        dialog.one_label.setText("mug")

    pick_file(write(tmp_path / "in", {"1.svg": SVG.encode()}))
    with user.answering("Add", fill):
        user.keys("Ctrl+I")
    assert values(user, "label")[48:] == ["mug"]
