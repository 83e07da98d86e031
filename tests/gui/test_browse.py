import hashlib

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QListWidget

from sketchstudio.collection import Among
from sketchstudio.gui.widgets.table import Table
from sketchstudio.tasks.evaluating import evaluate
from sketchstudio.tasks.exporting import export
from sketchstudio.tasks.importing import downloads


def test_the_first_launch_opens_on_draw_with_the_starter(launch):
    user = launch()
    assert user.window.draw.isVisible()
    assert len(user.session.overview.categories) >= 12
    assert user.collection.counts("synthetic") == {True: user.session.overview.sketches}
    assert user.session.fields["age"].type == "number"
    assert user.session.fields["synthetic_neatness"].question
    assert user.session.overview.unlabelled
    assert user.collection.copies()


def test_a_folder_opens_lists_its_bad_files_and_reopens(launch, collection, tmp_path):
    export(collection, tmp_path / "in")
    for name in ("a.svg", "b.png"):
        (tmp_path / "in" / "mug" / name).write_text("rubbish")
    user = launch(tmp_path / "in")
    assert len(user.window.browse.grid.ids) == 48
    user.press("Show them")
    listed = next(
        t for t in user.window.findChildren(Table) if t.accessibleName() == "Unreadable files"
    )
    assert [row.values[0] for row in listed.rows] == ["mug/a.svg", "mug/b.png"]
    user.window.close()
    assert launch().collection.path == user.collection.path
    assert launch(tmp_path / "in").session.overview.sketches == 48


def test_the_keyboard_moves_selects_and_labels(user):
    grid = user.window.browse.grid
    user.keys("Right", "Down", "Shift+Right", "Shift+Right")
    chosen = grid.ids[grid.columns : grid.columns + 3].tolist()
    assert user.session.selection.tolist() == chosen
    user.keys("L")
    user.type("ho")
    user.keys("Tab", "Return", "X", "End")
    assert {(e.label, e.excluded) for e in user.collection.entries(chosen)} == {("house", True)}
    assert user.session.current == 48
    assert grid.tile_area(47).bottom() <= grid.height()
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert not len(user.collection.ids("relabelled=yes"))


def test_search_filter_sort_and_zoom(user):
    view = user.window.browse
    user.click_row(view.categories.table, "fish")
    user.keys("Ctrl+F")
    user.type("TROP")
    user.wait()
    assert user.window.scope_bar.total.text() == "6 of 48"
    user.click_tile(view.grid, 0)
    user.click_tile(view.grid, 2, Qt.KeyboardModifier.ControlModifier)
    user.keys("X")
    user.press("Filter")
    user.type("excl")
    user.keys("Return", "End", "Space", "Escape")
    assert view.grid.ids.tolist() == user.session.selection.tolist()
    user.press("Reverse the order")
    assert view.grid.ids.tolist() == user.session.selection.tolist()[::-1]
    columns = view.grid.columns
    user.keys("Ctrl+-", "Ctrl+-")
    assert view.grid.columns > columns


def test_keys_never_reach_a_sketch_that_is_out_of_sight(user):
    user.click_tile(user.window.browse.grid, 0)
    user.click_row(user.window.browse.categories.table, "mug")
    user.keys("Del")
    assert user.session.overview.sketches == 48


def test_a_removed_sketch_stays_removed_until_it_is_restored(user, entries):
    user.keys("Right", "Del")
    assert user.collection.add(entries) == 0
    assert user.session.overview.sketches == 47
    user.window.commands["restore"].trigger()
    user.wait()
    assert user.session.overview.sketches == 48


def test_renaming_a_category(user):
    user.click_row(user.window.browse.categories.table, "mug")
    with user.answering("OK", lambda dialog: dialog.findChild(QLineEdit).setText("<b>cup</b>")):
        user.keys("F2")
    assert user.session.overview.categories["<b>cup</b>"] == len(user.window.browse.grid.ids) == 12


def test_the_lasso_selects_in_the_grid_and_find_similar_ranks(user):
    view = user.window.browse
    user.keys("Ctrl+M")
    user.press("Make the map")
    scatter = view.map.scatter
    points = np.array([scatter.position(*point).toTuple() for point in scatter.figure.points])
    edge = np.sort(points[:, 0])[np.diff(np.sort(points[:, 0])).argmax()] + 3
    user.drag(scatter, [(1, 1), (edge, 1), (edge, scatter.height()), (1, scatter.height())])
    user.wait()
    assert (
        view.grid.ids.tolist()
        == user.session.selection.tolist()
        == sorted(scatter.figure.ids[points[:, 0] < edge])
    )
    user.click_tile(view.grid, 1)
    chosen = user.collection.entry(user.session.current)
    user.keys("S")
    assert user.collection.values("label", view.grid.ids[:6]) == [chosen.label] * 6


def test_a_runs_fields_are_listed_only_once_they_are_asked_for(user):
    def listed():
        return [sketches.order.itemText(place) for place in range(sketches.order.count())]

    sketches, fields = user.window.browse.sketches, user.window.inspector.fields
    evaluate(user.collection, "knn", "layout", folds=2)
    user.session.refresh()
    user.keys("Right", "F")
    [correct] = (name for name in user.session.fields if name.endswith(".correct"))
    shown = [*listed(), *(each.name for each in [*sketches.table.fields, *fields.rows])]
    assert not [name for name in shown if name.startswith(correct.removesuffix("correct"))]
    QTest.keyClick(sketches.order, Qt.Key.Key_End)
    sketches.order.hidePopup()
    user.wait()
    assert correct in listed()
    assert correct in [each.name for each in fields.rows]
    assert (user.session.scope.order, sketches.order.value) == (None, None)


def test_filter_and_columns_keep_a_runs_fields_for_a_search_or_a_click(user):
    def lists_run(within):
        fields = within.findChild(QListWidget)
        items = (fields.item(row) for row in range(fields.count()))
        return any(item.text().endswith(".correct") and not item.isHidden() for item in items)

    def ask_for_them(dialog):
        assert not lists_run(dialog)
        QTest.mouseClick(user.button("Models' results…", dialog), Qt.MouseButton.LeftButton)
        assert lists_run(dialog)

    evaluate(user.collection, "knn", "layout", folds=2)
    user.session.refresh()
    user.keys("Ctrl+G", "Ctrl+Shift+L")
    popup = QApplication.activePopupWidget()
    assert not lists_run(popup)
    user.type("corr")
    assert lists_run(popup)
    popup.close()
    user.leave_closed_popup()
    with user.answering("Show", ask_for_them):
        user.press("Columns…")
    user.keys("Ctrl+Shift+L")
    assert lists_run(QApplication.activePopupWidget())


def test_the_map_takes_the_inspectors_room_until_that_is_asked_for(user):
    shown = []
    for key in ("Ctrl+M", "Ctrl+M", "Ctrl+M", "F9", "Ctrl+M", "Ctrl+M"):
        user.keys(key)
        shown.append(user.window.inspector.isVisible())
    assert shown == [False, True, False, True, True, True]


def test_the_starters_main_button_opens_ones_own_drawings(launch, collection, pick_file, tmp_path):
    export(collection, pick_file(tmp_path / "study"))
    user = launch()
    user.press("Browse")
    assert user.button("Open your drawings…").property("role") == "primary"
    user.press("Open your drawings…")
    assert (user.collection.path.stem, user.collection.count()) == ("study", 48)


def test_the_category_list_is_the_legend_of_the_map(user):
    view = user.window.browse
    user.collection.edit.add_category("A category with no sketches")
    user.session.refresh()
    user.keys("Ctrl+M")
    user.press("Make the map")
    scatter, table = view.map.scatter.figure, view.categories.table
    legend = {row.key.label: row.swatch for row in table.rows}
    labels = user.collection.values("label", scatter.ids)
    assert [scatter.colour_of(i) for i in range(len(labels))] == [legend[each] for each in labels]
    user.keys("Ctrl+M")
    assert all(row.swatch is None for row in table.rows)


def test_get_tu_berlin_downloads_or_lets_the_user_pick_the_file(
    launch, collection, server, monkeypatch, pick_file, home
):
    (home / "cache").unlink()
    monkeypatch.setattr(downloads, "TU_BERLIN_ADDRESSES", [f"{server.address}/sketches_svg.zip"])
    export(collection, pick_file(server.folder / "by hand.zip"), Among([1, 2]))
    user = launch()
    user.press("Browse")
    with user.answering("Choose the file…"):
        user.press("Get TU-Berlin")
    assert (user.collection.path.stem, user.session.overview.sketches) == ("TU-Berlin", 2)

    export(collection, archive := server.folder / "sketches_svg.zip")
    monkeypatch.setattr(downloads, "TU_BERLIN_MD5", hashlib.md5(archive.read_bytes()).hexdigest())
    user.window.commands["get-tu-berlin"].trigger()
    user.wait()
    assert len(user.window.browse.grid.ids) == 48


def test_get_quickdraw_takes_the_ticked_categories(user, server, monkeypatch):
    monkeypatch.setattr(downloads, "QUICKDRAW_ADDRESS", server.address)
    export(
        user.collection,
        server.folder / "simplified" / "fish.ndjson",
        "label=fish",
    )

    def tick(dialog):
        dialog.categories.findItems("fish", Qt.MatchFlag.MatchExactly)[0].setCheckState(
            Qt.CheckState.Checked
        )
        dialog.each.setValue(7)

    with user.answering("Get them", tick):
        user.window.commands["get-quickdraw"].trigger()
    assert user.session.overview.categories == {"fish": 7}


def test_an_arrow_goes_on_from_a_sketch_that_was_labelled_out_of_the_scope(launch, collection):
    ids = collection.ids()[:20]
    collection.edit.label(ids, None)
    user = launch(collection.path)
    browse = user.window.browse
    user.click_row(browse.categories.table, "Unlabelled")
    user.click_tile(browse.grid, 2)
    for following, arrow in ((ids[3], "Right"), (ids[4], "Down")):
        user.keys("L")
        user.type("mug")
        user.wait()
        user.keys("Return")
        user.keys("L", wait=False)
        assert user.window.status.currentMessage().strip() == "Select a sketch first"
        user.window.status.clearMessage()
        user.keys(arrow)
        assert user.session.selection.tolist() == [following]
