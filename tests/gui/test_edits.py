"""An edit reaches only what the user sees, also while earlier ones are still being saved."""

import time

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from sketchstudio.collection import Collection, Where
from sketchstudio.errors import StudioError
from sketchstudio.figures.drawing.tracing import ink_square
from sketchstudio.session import Scope
from tests.gui.delays import edits_held

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def grid(user):
    return user.window.browse.grid


@pytest.fixture
def editor(user):
    return user.window.inspector.annotations


@pytest.fixture
def curator(launch, collection):
    """In Review, with the last sixteen sketches to label."""
    collection.edit.label(range(33, 49), None)
    user = launch(collection.path)
    user.press("Review")
    return user


def values(user, field, *ids):
    return user.collection.values(field, ids)


def test_a_sketch_selected_during_a_save_keeps_its_own_note(user, grid, editor):
    user.collection.edit.note([1], "first")
    user.collection.edit.note([2], "second")
    user.click_tile(grid, 0)
    with edits_held(user.session):
        user.keys("Right", "N", wait=False)
        assert (editor.note.toPlainText(), editor.label.text()) == ("", "")
        user.type("added")
    user.wait()
    assert values(user, "note", 1, 2) == ["first", "second\nadded"]
    assert editor.note.toPlainText() == "second\nadded"


def test_a_note_on_sketches_whose_notes_differ_adds_to_each(user, grid):
    user.collection.edit.note([1], "mine")
    user.keys("Right", "Shift+Right", "N")
    for part in ("bo", "th"):
        user.type(part)
        user.wait()
    assert values(user, "note", 1, 2) == ["mine\nboth", "both"]


def test_a_note_is_saved_during_steady_typing_and_undone_as_one(user, grid):
    user.keys("Right", "N")
    for _ in range(100):
        user.type("a")
        until = time.monotonic() + 0.1
        user.until(lambda until=until: time.monotonic() > until)
        if values(user, "note", 1) != [None]:
            break
    assert values(user, "note", 1) != [None]
    user.type("b")
    user.keys("Escape", "Ctrl+Z")
    assert values(user, "note", 1) == [None]


def test_a_note_that_cannot_be_saved_stays_and_is_saved_later(user, grid, editor, monkeypatch):
    def full(*_, **__):
        raise StudioError("the disk is full")

    with monkeypatch.context() as disk:
        disk.setattr(user.collection.edit, "note", full)
        user.keys("Right", "N")
        user.type("precious")
        user.wait()
        assert "full" in user.window.banner.message.text()
        user.click_tile(grid, 1)
        user.click_tile(grid, 0)
        assert editor.note.toPlainText() == "precious"
        with user.answering("Cancel"):
            user.keys("Ctrl+Q")
        assert user.window.isVisible()
    user.window.close()
    with Collection(user.collection.path) as reopened:
        assert reopened.values("note", [1, 2]) == ["precious", None]


def test_t_starts_a_new_tag_and_n_a_new_line(user):
    user.collection.edit.note([1], "old")
    user.keys("Right", "T")
    user.type("odd")
    user.keys("Return", "N")
    user.type("new")
    user.keys("Escape")
    entry = user.collection.entry(1)
    assert (entry.tags, entry.note) == (("odd", "synthetic"), "old\nnew")


@pytest.mark.parametrize(
    ("typed", "keys", "label"),
    [
        ("hou", ["Return"], "house"),
        ("HOUSE", ["Return"], "house"),
        ("hou", ["Down", "Return"], "hou"),
        ("use", ["Return"], "use"),
        ("hou", ["Escape", "Tab"], "bicycle"),
    ],
)
def test_a_category_is_made_only_by_choosing_it(user, typed, keys, label):
    user.keys("Right", "L")
    user.type(typed)
    lines = QApplication.activePopupWidget().model()
    assert f"New category “{typed}”" in [lines.index(i, 0).data() for i in range(lines.rowCount())]
    user.keys(*keys)
    assert values(user, "label", 1) == [label]


def test_a_label_is_refused_if_another_writer_got_there_first(user):
    user.keys("Right", "L")
    user.type("fish")
    with Collection(user.collection.path) as other:
        other.edit.label([1], "theirs")
    user.keys("Return")
    assert values(user, "label", 1) == ["theirs"]
    assert "theirs" in user.window.banner.message.text()


def test_sketches_that_leave_the_list_leave_the_selection(user, grid):
    user.click_row(user.window.browse.categories.table, "bicycle")
    listed = grid.ids[:3]
    for label, modifiers in (("fish", Qt.KeyboardModifier.NoModifier), ("mug", CONTROL)):
        user.click_tile(grid, 0, modifiers)
        user.keys("L")
        user.type(label)
        user.keys("Return")
    assert values(user, "label", *listed) == ["fish", "mug", "bicycle"]


def test_the_rest_of_a_word_goes_nowhere_when_the_selection_shrinks_under_it(user, grid):
    user.click_row(user.window.browse.categories.table, "bicycle")
    first, second = grid.ids[:2]
    user.click_tile(grid, 0)
    user.keys("Shift+Right", "N")
    user.type("bo")
    user.session.edit(lambda collection: collection.edit.label([first], "fish"))
    user.wait()
    user.type("x")
    user.keys("Escape")
    assert values(user, "note", first, second) == ["bo", "bo"]
    assert values(user, "excluded", first, second) == [False, False]


def test_the_selection_is_out_of_reach_from_another_view_and_back_on_return(user):
    user.keys("Right")
    user.press("Draw")
    user.keys("Del")
    assert user.session.overview.sketches == 48
    user.press("Browse")
    assert user.session.selection.tolist() == [1]


def test_a_near_miss_keeps_a_pages_misfits(curator):
    labelling = curator.window.review.labelling
    curator.choose(labelling.mode, "Grouped by suggestion")
    page = labelling.pages.grid
    misfit = int(page.ids[0])
    curator.click_tile(page, 0)
    curator.click(page, QPointF(page.width() - 20, page.height() - 5), CONTROL)
    curator.click(labelling.pages.accept_button)
    assert values(curator, "label", misfit) == [None]
    assert curator.session.overview.unlabelled < 16


def test_the_queue_does_not_bring_back_a_renamed_category(curator):
    queue = curator.window.review.labelling.one_by_one
    old = queue.bars.guesses[0].label
    with edits_held(curator.session):
        curator.session.edit(lambda c: c.edit.rename_categories({old: "renamed"}))
        curator.keys("1", wait=False)
    curator.wait()
    assert old not in curator.session.overview.categories
    assert "renamed" in dict(queue.bars.guesses)
    assert old not in dict(queue.bars.guesses)


def test_merging_into_a_half_typed_name_takes_the_listed_category(user):
    def fill(dialog):
        user.qtbot.keyClicks(dialog.findChild(QLineEdit), "hou")
        assert not user.button("OK", dialog).isEnabled()
        user.keys("Tab", wait=False)

    user.click_row(user.window.browse.categories.table, "mug")
    with user.answering("OK", fill):
        user.window.commands["merge-categories"].trigger()
    assert user.session.overview.categories == {"bicycle": 12, "fish": 12, "house": 24}


def test_part_names_go_to_the_marked_strokes_and_never_to_shortcuts(user, grid):
    inspector = user.window.inspector
    viewer = inspector.viewer

    def click_stroke(number):
        points = viewer.loaded.tracing.strokes[number]
        user.click(viewer, ink_square(viewer.square).map(QPointF(*points[len(points) // 2])))
        return tuple(viewer.appearance.marked)

    user.click_tile(grid, 0)
    user.choose(inspector.lens_choice, "Parts")
    user.click(viewer, QPointF(2, 2))
    user.type("leg")
    user.keys("Return")
    first = click_stroke(0)
    user.type("front")
    second = click_stroke(1)
    user.type("back")
    user.click_tile(grid, 1)
    entry = user.collection.entry(1)
    assert (entry.label, entry.parts) == ("bicycle", {"front": first, "back": second})
    assert not user.collection.entry(2).parts


def test_undo_reverses_only_the_step_that_it_names(user):
    user.keys("Right", "X")
    with Collection(user.collection.path) as other:
        other.edit.label([5], "theirs")
    assert "Exclude" in user.window.commands["undo"].text()
    user.keys("Ctrl+Z")
    assert values(user, "label", 5) == ["theirs"]
    assert "was not undone" in user.window.banner.message.text()
    assert "theirs" in user.window.commands["undo"].text()


def test_undo_follows_edits_that_are_still_waiting(user):
    user.keys("Right")
    with edits_held(user.session):
        user.keys("X", "Right", "X", "Ctrl+Z", "Right", "X", wait=False)
    user.wait()
    assert values(user, "excluded", 1, 2, 3) == [True, False, True]


def test_undo_in_draw_stops_at_the_drawing_in_hand(user):
    user.press("Draw")
    for y in (50, 150):
        user.drag(user.window.draw.canvas, [(50, y), (400, 2 * y)])
        user.press("Add to collection")
    assert user.window.commands["undo"].text() == "Undo: Add a sketch"
    user.keys(*["Ctrl+Z"] * 6)
    assert user.session.overview.sketches == 49


def test_in_the_audit_undo_goes_back_and_a_verdict_needs_its_sketch_on_show(launch, collection):
    collection.edit.label([1, 15], "mug")
    user = launch(collection.path)
    audit = user.window.review.audit
    user.window.commands["audit"].trigger()
    user.wait()
    [first] = [audit.findings[i] for i in audit.grid.chosen]
    user.keys("A")
    assert values(user, "label", first.id) == [first.suggested]
    user.keys("Ctrl+Z")
    assert (audit.grid.chosen, user.window.inspector.sketch_id) == ([first.id], first.id)
    user.click_tile(audit.evidence.strips[0], 1)
    user.keys("A")
    assert values(user, "label", 1, 15) == ["mug", "mug"]


def test_a_new_scope_does_not_take_the_field_away_while_its_sketch_loads(user, grid):
    QTest.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(40, 40))
    QTest.keyClick(grid, Qt.Key.Key_L)
    user.session.set_scope(Scope((Where("strokes", ">", 0),)))
    user.keys("Space", "Backspace")
    assert user.window.focusWidget() is user.window.inspector.annotations.label
    assert user.collection.count() == 48
