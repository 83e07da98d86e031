"""What takes room in the window, and what the window remembers and says about itself."""

import numpy as np
from PySide6.QtWidgets import QFileDialog

from sketchstudio.gui.widgets.file_dialogs import ask_file, ask_save
from sketchstudio.session import Scope


def test_the_inspector_opens_and_closes_only_on_request_and_each_view_has_its_own(user):
    window, grid = user.window, user.window.browse.grid
    narrow = grid.width()
    user.keys("F9", *["Ctrl++"] * 5, "End")
    assert grid.width() > narrow
    assert not window.inspect.isChecked()
    user.keys("F")
    assert (grid.width(), window.inspect.isChecked()) == (narrow, True)
    assert 0 <= grid.tile_area(47).top() < grid.tile_area(47).bottom() <= grid.height()
    user.keys("Del", "Escape")
    assert window.inspector.isVisible()
    user.press("Models")
    assert not window.inspector.isVisible()
    user.press("Browse")
    assert window.inspector.isVisible()


def test_a_drawing_is_replayed_and_inspected_only_in_draw(user):
    stage, inspector = user.window.stage, user.window.inspector
    user.session.set_model("fast")
    user.press("Draw")
    user.drag(user.window.draw.canvas, [(50, 50), (200, 90)])
    user.wait()
    user.press("Replay")
    assert (stage.title.text(), inspector.isVisible()) == ("Your drawing", False)
    user.press("Inspect")
    assert inspector.viewer.isVisible()
    user.press("Browse")
    assert (stage.isVisible(), inspector.viewer.loaded) == (False, None)


def test_parts_are_shown_only_for_a_sketch_that_has_them(user):
    user.session.edit(lambda collection: collection.edit.name_part(1, [0], "wheel"))
    user.wait()
    lenses = []
    for _ in range(2):
        user.keys("Right")
        lenses.append(user.window.inspector.lens.title)
    assert lenses == ["Parts", "As drawn"]


def test_panes_thumbnails_and_a_closed_inspector_are_remembered(user, launch):
    def drag_handle(side, by):
        handle = side.parent().handle(1)
        start = handle.rect().center().toTuple()
        user.drag(handle, [start, (start[0] + by, start[1])])
        user.wait()

    browse, inspector = user.window.browse, user.window.inspector
    user.keys("Right", "Ctrl+-")
    drag_handle(inspector, -20)
    drag_handle(browse.categories, 40)
    assert (browse.categories.width(), inspector.width()) == (240, 312)
    zoom, tile = browse.sketches.zoom.value(), browse.grid.tile_area(0).height()
    user.keys("F9")
    user.window.close()

    again = launch(user.collection.path)
    browse, inspector = again.window.browse, again.window.inspector
    again.keys("Right")
    assert not inspector.isVisible()
    again.keys("F9")
    assert (browse.categories.width(), inspector.width()) == (240, 312)
    assert (browse.sketches.zoom.value(), browse.grid.tile_area(0).height()) == (zoom, tile)


def test_a_taller_window_shows_more_similar_sketches(user):
    similar = user.window.draw.similar_panel.similar
    user.press("Draw")
    similar.show_ids(user.collection.ids())
    few = len(similar.ids)
    user.window.resize(1280, 1100)
    user.wait()
    assert len(similar.ids) > few
    assert similar.tile_area(len(similar.ids) - 1).bottom() <= similar.height()


def test_the_title_names_the_collection_and_the_sort_box_names_the_order(user):
    order = user.window.browse.sketches.order
    assert user.window.windowTitle() == "things – Sketch Studio"
    user.session.set_scope(Scope(order="strokes"))
    assert order.currentText() == "strokes"
    user.session.browse(np.array([3, 1, 2]), "ranked")
    user.wait()
    assert (order.currentText(), user.window.browse.grid.ids.tolist()) == ("As found", [3, 1, 2])


def test_banners_leave_when_they_stop_being_true(user, pick_file, tmp_path):
    banner = user.window.banner
    pick_file(tmp_path / "ages.csv").write_text(f"name,age\n{user.collection.entry(1).name},7\n")
    with user.answering("Apply", lambda _: user.wait()):
        user.window.commands["annotate"].trigger()
    assert "Undo reverses it" in banner.message.text()
    assert banner.isVisible()
    user.session.edit(lambda collection: collection.edit.label([1], "mug"))
    user.until(banner.isHidden)

    with user.answering("Train", lambda dialog: dialog.features.show_value("layout")):
        user.keys("Ctrl+T")
    assert user.button("Try it")
    user.press("Draw")
    user.until(banner.isHidden)

    for alert in (False, True):
        user.session.notify("News", alert=alert)
        user.press("Draw" if alert else "Browse")
        assert banner.isVisible() == alert


def test_the_news_of_a_failure_leaves_when_the_work_is_tried_again(user):
    user.session.start("Reading", lambda collection, _: (collection.path / "none").read_text())
    user.wait()
    assert user.window.banner.isVisible()
    user.session.start("Reading", lambda *_: None)
    user.until(user.window.banner.isHidden)


def test_file_dialogs_start_in_the_last_folder(qapp, pick_file, monkeypatch, tmp_path):
    pick_file(tmp_path / "table.csv")
    ask_file(None, "Open")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda _, __, start, ___: (start, ""))
    assert ask_save(None, "Save", "out", {".csv": "CSV"}) == tmp_path / "out.csv"
