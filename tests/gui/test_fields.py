"""Chips, the filter editor, the table, and fields in the inspector."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from sketchstudio.collection import Columns, Where
from sketchstudio.formats.tables import read_table
from sketchstudio.gui.cell_texts import CellTexts
from sketchstudio.gui.fields.stale import StaleFields
from sketchstudio.gui.inspector import field_values
from sketchstudio.gui.widgets.tick_list import TickList
from sketchstudio.session import Scope
from tests.gui.delays import edits_held

CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def row_of(user, name):
    return user.window.inspector.fields.rows[user.session.fields[name]]


@pytest.fixture
def user(launch, collection):
    """Sketch n is 3 + n % 8 years old, except the last, whose age is blank."""
    ages = {n: 3 + n % 8 for n in range(1, 48)}
    days = {n: f"2024-03-{n % 24 + 1:02} 10:00" for n in range(1, 49)}
    collection.edit.annotate("Study", {"age": ages, "day": days})
    return launch(collection.path)


def chips(user):
    return [chip.title for chip in user.window.scope_bar.chips]


def shown(user):
    return user.window.browse.sketches.shown.ids.tolist()


def open_filter(user, field):
    user.press("Filter")
    popup = QApplication.activePopupWidget()
    user.type(field)
    user.keys("Return")
    return popup.editor


def click_value(user, editor, value, modifiers=Qt.KeyboardModifier.NoModifier):
    row = [each for each, _ in editor.values.rows].index(value)
    user.click(editor.list, editor.list.visualRect(editor.values.index(row)).center(), modifiers)


def from_menu(user, field, title):
    user.press(f"The field {field}")
    menu = QApplication.activePopupWidget()
    action = next(each for each in menu.actions() if each.text() == title)
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    user.window.activateWindow()
    user.wait()


def quick_click(user, index):
    grid = user.window.browse.grid
    point = grid.tile_area(index).center().toPoint()
    QTest.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=point)


def test_categories_a_search_and_a_range_narrow_each_other(user):
    bar, table = user.window.scope_bar, user.window.browse.categories.table
    user.click_row(table, "fish")
    user.click(table, table.visualRect(table.model().index(4, 0)).center(), CONTROL)
    user.keys("Ctrl+F")
    user.type("TROP")
    user.wait()
    plot = open_filter(user, "age").plot
    assert sum(plot.histogram.counts) + plot.histogram.blanks == 6
    user.type("6")
    user.keys("Return", "Escape")
    assert chips(user) == ["label = fish, mug", "“TROP”", "age ≥ 6"]
    expected = user.collection.ids(["drawn_as=tropical", "age>=6"]).tolist()
    assert shown(user) == expected
    assert bar.total.text() == f"{len(expected)} of 48"
    assert dict(row.values for row in table.rows)["mug"] == 0

    user.click(bar.chips[1].cross)
    assert user.window.browse.search.text() == ""
    user.press("Models")
    assert bar.isVisible()
    user.press("Remove all filters")
    user.press("Browse")
    assert (bar.total.text(), len(shown(user))) == ("48 sketches", 48)
    user.press("Draw")
    assert not bar.isVisible()


def test_dragging_over_the_histogram_and_editing_the_chip(user):
    plot = open_filter(user, "age").plot
    user.drag(plot, [plot.bar_area(bar).center().toTuple() for bar in (2, 4)])
    user.keys("Escape")
    assert chips(user) == ["5 ≤ age ≤ 7"]
    assert set(user.collection.values("age", shown(user))) == {5, 6, 7}

    user.click(user.window.scope_bar.chips[0], QPoint(12, 12))
    editor = QApplication.activePopupWidget().editor
    assert editor.plot.lit == [False] * 2 + [True] * 3 + [False] * 3
    user.type("six")
    user.keys("Return")
    assert chips(user) == ["5 ≤ age ≤ 7"]
    user.choose(editor.kind, "Blank (1)")
    user.keys("Escape")
    assert shown(user) == [48]


def test_a_range_of_dates_includes_its_last_day(user):
    plot = open_filter(user, "day").plot
    user.drag(plot, [plot.bar_area(bar).center().toTuple() for bar in (1, 2)])
    user.keys("Escape")
    assert chips(user) == ["2024-03-02 ≤ day ≤ 2024-03-03"]
    assert shown(user) == [1, 2, 25, 26]


def test_values_are_ticked_pasted_and_negated(user):
    editor = open_filter(user, "label")
    click_value(user, editor, "bicycle")
    click_value(user, editor, "house", SHIFT)
    assert chips(user) == ["label = bicycle, fish, house"]
    assert len(user.window.browse.categories.table.selected_keys) == 3
    user.click(user.button("None", editor))
    editor.search.setFocus()
    user.type("mug, fish")
    user.keys("Return")
    user.choose(editor.operator, "is not")
    user.keys("Escape")
    assert set(user.collection.values("label", shown(user))) == {"bicycle", "house"}


def test_a_search_and_a_list_are_edited_from_their_chips(user):
    bar = user.window.scope_bar
    user.keys("Ctrl+F")
    user.type("mug")
    user.keys("Return")
    user.click(bar.chips[0], QPoint(12, 12))
    user.type("fish")
    user.keys("Return")
    assert user.window.browse.search.text() == "fish"
    user.session.browse(np.arange(1, 9), "The first eight")
    user.wait()
    assert (chips(user), shown(user)) == (["“fish”", "The first eight"], [3, 4])
    user.click(bar.chips[1], QPoint(12, 12))
    user.click(user.button("Remove", QApplication.activePopupWidget()))
    assert len(shown(user)) == 12


def test_a_large_selection_is_summarised_on_request(user, monkeypatch):
    monkeypatch.setattr(field_values, "MOST_SUMMARISED_UNASKED", 10)
    user.keys("Ctrl+A", "F")
    spread = row_of(user, "age").spread
    assert not spread.isVisible()
    user.press("Summarise 48 sketches")
    assert spread.text() == "3 to 10, mean 6.574, 1 blank"


def test_a_field_becomes_the_label_until_it_is_undone(user):
    before = set(user.collection.overview().categories)
    user.keys("Right", "F")
    from_menu(user, "age", "Use as the label")
    assert {"3", "10"} <= set(user.collection.overview().categories)
    user.keys("Ctrl+Z")
    assert set(user.collection.overview().categories) == before


def test_a_chip_follows_a_rename_and_leaves_with_its_field(user):
    sketches = user.window.browse.sketches
    user.session.set_scope(Scope((Where("age", ">=", 9),), "age"))
    user.choose(sketches.caption, "age")
    user.keys("Right", "F")
    with user.answering("OK", lambda dialog: dialog.findChild(QLineEdit).setText("years")):
        from_menu(user, "age", "Rename…")
    assert chips(user) == ["years ≥ 9"]
    assert (sketches.order.value, sketches.caption.value, len(shown(user))) == (
        "years",
        "years",
        12,
    )
    from_menu(user, "years", "Make it text")
    assert (chips(user), len(shown(user))) == ([], 48)
    from_menu(user, "years", "Delete the field")
    assert (sketches.order.currentText(), sketches.caption.value) == ("As imported", "label")
    user.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert user.session.fields["age"].type == "number"
    assert not user.window.banner.isVisible()


def test_a_field_deleted_under_its_open_editor(user):
    open_filter(user, "age")
    user.type("5")
    user.session.edit(lambda collection: collection.edit.delete_field("age"))
    user.wait()
    assert QApplication.activePopupWidget() is None
    assert (chips(user), len(shown(user))) == ([], 48)


def test_a_result_is_marked_once_it_is_stale(user):
    results = user.collection.results
    scores = Columns(np.arange(1, 49), {"score": np.linspace(0, 1, 48)})
    results.save(
        "test", "a", {}, {}, results.provenance(None, ["label"]), columns=scores, name="run"
    )
    user.session.refresh()
    user.wait()
    open_filter(user, "run.score")
    user.type("0.5")
    user.keys("Escape")
    assert chips(user) == ["run.score ≥ 0.5"]
    user.session.edit(lambda collection: collection.edit.label([1], "mug"))
    user.until(lambda: chips(user) == ["run.score ≥ 0.5 (out of date)"])
    user.session.store(lambda collection: collection.results.delete("test", "a"))
    user.until(lambda: not user.session.shared(StaleFields).names)


def test_the_table_shares_the_selection_and_keys_and_sorts_by_its_header(user):
    sketches = user.window.browse.sketches
    table = sketches.table
    user.click_tile(sketches.grid, 2)
    user.keys("Ctrl+G", "Shift+Down", "X")
    assert user.collection.ids("excluded=yes").tolist() == user.session.selection.tolist() == [3, 4]
    with user.answering(
        "Show", lambda d: d.findChild(TickList).item(2).setCheckState(Qt.CheckState.Checked)
    ):
        user.press("Columns…")
    names = [field.name for field in table.fields]
    assert "tags" in names
    age = QPoint(table.header.sectionViewportPosition(names.index("age") + 1) + 20, 10)
    for _ in range(2):
        user.click(table.header, age)
    assert user.collection.values("age", shown(user)) == [
        *sorted((3 + n % 8 for n in range(1, 48)), reverse=True),
        None,
    ]
    assert sketches.order.value == "age"
    user.click_tile(table, 0)
    user.until(lambda: user.session.shared(CellTexts).text("age", shown(user)[0]) == "10")
    user.keys("End", "Ctrl+G")
    assert user.session.selection.tolist() == [48]
    assert sketches.grid.tile_area(47).bottom() <= sketches.grid.height()


def test_controls_show_the_real_state(user, launch):
    sketches = user.window.browse.sketches
    user.choose(sketches.order, "name")
    user.session.browse(np.array([7, 2, 5]), "Ranked")
    user.wait()
    assert (sketches.order.currentText(), shown(user)) == ("As found", [7, 2, 5])
    user.keys(*["Ctrl+-"] * 4)
    before = sketches.zoom.value(), sketches.grid.tile_area(0).height()
    user.window.close()
    sketches = launch().window.browse.sketches
    assert (sketches.zoom.value(), sketches.grid.tile_area(0).height()) == before


def test_editing_one_and_many_in_the_inspector(user):
    user.keys("Right", "F")
    assert row_of(user, "duration").value.text().endswith(" s")
    age = row_of(user, "age").value
    assert age.text() == "4"
    user.click(age)
    user.keys("Ctrl+A")
    user.type("old")
    user.keys("Return")
    assert user.window.banner.isVisible()
    assert age.text() == "4"
    user.keys("Shift+Right", "Shift+Right")
    assert (age.text(), row_of(user, "age").spread.text()) == ("", "4 to 6, mean 5")
    user.click(age)
    user.type("12")
    user.keys("Return")
    assert user.collection.ids("age=12").tolist() == [1, 2, 3]
    user.keys("Ctrl+Z")
    user.press("Erase age")
    assert user.collection.ids("age=").tolist() == [1, 2, 3, 48]


def test_an_edit_keeps_its_target_while_another_is_saving(user):
    user.keys("Right", "F")
    age = row_of(user, "age").value
    age.setFocus()
    with edits_held(user.session):
        age.selectAll()
        user.type("20")
        quick_click(user, 1)
        assert age.text() == ""
        age.setFocus()
        user.type("30")
        quick_click(user, 2)
    user.wait()
    assert user.collection.values("age", [1, 2, 3]) == [20, 30, 6]
    assert age.text() == "6"


def test_a_value_that_changed_while_typing_is_not_overwritten(user):
    user.keys("Right", "F")
    age = row_of(user, "age").value
    age.setFocus()
    user.type("1")
    user.session.edit(lambda c: c.edit.annotate("Table", {"age": {1: 9}, "site": {1: "x"}}))
    user.wait()
    assert age.hasFocus()
    user.keys("Return")
    assert user.collection.values("age", [1]) == [9]
    assert age.text() == "9"
    assert user.window.banner.isVisible()


def test_adding_a_field(user):
    def fill(dialog):
        QTest.keyClicks(dialog.name, "checked")
        QTest.keyClick(dialog.type, Qt.Key.Key_Y)

    user.keys("Ctrl+A", "F")
    with user.answering("Add", fill):
        user.press("Add a field")
    user.click(row_of(user, "checked").value)
    user.type("yes")
    user.keys("Return")
    assert user.collection.counts("checked") == {True: 48}


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".npz"])
def test_export_runs_on_the_scope(user, pick_file, tmp_path, suffix):
    user.click_row(user.window.browse.categories.table, "mug")
    target = pick_file(tmp_path / f"out{suffix}")
    with user.answering("Choose where…", lambda d: d.kind.setCurrentIndex(d.kind.findData(suffix))):
        user.keys("Ctrl+E")
    if suffix == ".npz":
        names = np.load(target)["names"]
    else:
        table = read_table(target)
        names = [row.cells[table.header.index("name")] for row in table.rows()]
    assert list(names) == user.collection.values("name", shown(user))


def test_f_leaves_letters_as_commands_and_shift_f_enters_the_fields(user):
    before = user.collection.values("age", user.collection.ids())
    user.keys("Right", "F", "X")
    chosen = user.session.selection.tolist()
    user.click_tile(user.window.browse.grid, 3)
    assert user.collection.ids("excluded=yes").tolist() == chosen
    assert user.collection.values("age", user.collection.ids()) == before
    user.keys("Shift+F")
    assert user.window.inspector.fields.isAncestorOf(QApplication.focusWidget())
