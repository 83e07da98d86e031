"""Applying a table in the window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialogButtonBox

from sketchstudio import export
from sketchstudio.formats.tables import read_table
from tests.tasks.test_annotating import rewrite


def listed(table):
    columns = range(table.columnCount())
    return [[table.item(row, each).text() for each in columns] for row in range(table.rowCount())]


def can_apply(dialog):
    return dialog.buttons.button(QDialogButtonBox.StandardButton.Ok).isEnabled()


@pytest.fixture
def apply(user, pick_file, tmp_path):
    def applied(text, fill, encoding="utf-8"):
        pick_file(tmp_path / "t.csv").write_text(text, encoding)
        with user.answering("Apply", lambda dialog: (user.wait(), fill(dialog), user.wait())):
            user.window.commands["annotate"].trigger()

    return applied


def test_a_table_is_applied_by_any_number_of_keys_and_the_chosen_encoding(user, apply):
    def fill(dialog):
        user.choose(dialog.encoding, "Cyrillic")
        assert (listed(dialog.first_rows)[0][1], can_apply(dialog)) == ("младший", False)
        user.choose(dialog.keys[0].column, "years")
        user.choose(dialog.keys[0].field, "age")
        user.choose(dialog.keys[1].column, "label")
        user.choose(dialog.keys[2].column, "synthetic")
        assert [row[1:] for row in listed(dialog.changes)] == [["stage", "", "младший"]] * 5
        assert "1 row cannot be applied" in dialog.problem.text()

    ages = dict.fromkeys(user.collection.ids("label=mug").tolist()[:5], 3)
    user.session.edit(lambda collection: collection.edit.annotate("", {"age": ages}))
    user.wait()
    notices = []
    user.session.notified.connect(notices.append)
    apply("years;stage;label;synthetic\n3;младший;mug;yes\n3;x;fish;yes\n", fill, "cp1251")
    assert user.collection.counts("stage") == {None: 43, "младший": 5}
    assert "changed 5" in notices[0].message
    assert "1 row could not be applied" in notices[0].message


def test_the_export_is_a_workbook_whose_edits_are_shown_first(user, pick_file, tmp_path):
    path, first = pick_file(tmp_path / "out"), user.collection.entry(1)
    with user.answering("Choose where…"):
        user.keys("Ctrl+E")
    path = pick_file(path.with_suffix(".xlsx"))
    assert read_table(path).unit == "row"
    rewrite(path, lambda rows: rows[0].update(label="cod"))

    def look(dialog):
        user.wait()
        assert listed(dialog.changes) == [[first.name, "label", first.label, "cod"]]

    for answer, label in [("Cancel", first.label), ("Apply", "cod")]:
        with user.answering(answer, look):
            user.window.commands["annotate"].trigger()
        assert user.collection.entry(1).label == label


@pytest.mark.parametrize(
    ("answer", "label"), [(None, "here"), ("Replace them with the table's", "cod")]
)
def test_a_cell_that_was_edited_in_both_is_shown(answer, label, user, pick_file, tmp_path):
    export(user.collection, path := pick_file(tmp_path / "t.csv"))
    rewrite(path, lambda rows: rows[0].update(label="cod"))
    user.session.edit(lambda collection: collection.edit.label([1], "here"))
    user.wait()

    def look(dialog):
        user.wait()
        assert listed(dialog.changes)[0][1:] == ["label", "here", "cod", "Stays as it is now"]
        assert "Kept 1 value edited both here and in the table" in dialog.problem.text()
        assert dialog.doubts["newer"].isVisible()
        if answer:
            user.choose(dialog.doubts["newer"], answer)
            user.wait()

    with user.answering("Apply", look):
        user.window.commands["annotate"].trigger()
    assert user.collection.entry(1).label == label


def test_it_asks_which_way_round_dates_are(user, apply):
    def fill(dialog):
        assert "could be two dates" in dialog.problem.text()
        assert (dialog.doubts["dates"].isVisible(), can_apply(dialog)) == (True, False)
        user.choose(dialog.doubts["dates"], "Day first: 31/12")

    apply(f"name,day\n{user.collection.entry(1).name},01/02/2024\n", fill)
    assert user.collection.ids("day=2024-02-01").tolist() == [1]


def test_it_asks_about_newer_values_and_how_strokes_are_counted(user, apply):
    def answering(option, answer):
        def fill(dialog):
            assert (dialog.doubts[option].isVisible(), can_apply(dialog)) == (True, False)
            user.choose(dialog.doubts[option], answer)

        return fill

    first = user.collection.entry(1)
    user.session.edit(lambda collection: collection.edit.label([1], "cod"))
    user.wait()
    apply(f"name,label,note\n{first.name},{first.label},hm\n", answering("newer", "Keep them"))
    apply(f"name,stroke,part\n{first.name},1,fin\n", answering("first_stroke", "0"))
    now = user.collection.entry(1)
    assert (now.label, now.note, now.parts["fin"]) == ("cod", "hm", (1,))


def test_wide_ratings(user, apply):
    def by_rater(dialog):
        user.choose(dialog.shape, "Ratings, with a column for each rater")
        assert not can_apply(dialog)
        for row in (1, 2):
            dialog.raters.setCurrentRow(row)
            QTest.keyClick(dialog.raters, Qt.Key.Key_Space)
        QTest.keyClicks(dialog.question, "neat")

    def by_sketch(dialog):
        user.choose(dialog.shape, "Ratings, with a column for each sketch")
        QTest.keyClicks(dialog.question, "neat")

    name = user.collection.entry(1).name
    apply(f"name,ann,bo\n{name},1,5\n", by_rater)
    apply(f"rater,{name}\ncy,3\n", by_sketch)
    assert user.collection.ratings.to("neat") == [(1, "ann", 1), (1, "bo", 5), (1, "cy", 3)]
