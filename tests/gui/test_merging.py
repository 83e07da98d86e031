import pytest
from PySide6.QtWidgets import QCheckBox, QLineEdit

from sketchstudio import Among, Collection, Where, erase, merge
from sketchstudio.gui.settings import flush_settings, places_file
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.session.scope import Scope
from tests.gui.delays import edits_held


@pytest.fixture
def theirs(user, tmp_path, pick_file):
    user.window.show_view("browse")
    user.collection.save_copy(pick_file(tmp_path / "theirs.sketches"))
    with Collection(tmp_path / "theirs.sketches") as copy:
        yield copy


def test_conflicts_are_chosen_from_the_keyboard_and_the_rest_wait(user, theirs):
    theirs.edit.label([1, 2, 3, 4], "dog")
    with user.answering("Save", lambda dialog: dialog.findChild(QLineEdit).setText("Ann")):
        user.window.commands["author"].trigger()
    user.session.edit(lambda c: c.edit.label([1, 2, 3], "cat"))

    def choose(dialog):
        user.wait()
        assert dialog.summary.text() == "It brings 1 label."
        assert dialog.conflicts.ours.origin.text().startswith("Ann, ")
        assert dialog.conflicts.theirs.viewer.loaded
        assert user.collection.values("label", [4]) != ["dog"]
        dialog.activateWindow()
        user.wait()
        user.keys("2", "1")

    with user.answering("Merge", choose):
        user.window.commands["merge"].trigger()
    assert user.collection.values("label", [1, 2, 3, 4]) == ["dog", "cat", "cat", "dog"]
    assert "1 open conflict" in user.window.banner.message.text()

    def look(dialog):
        user.wait()
        assert [row.key.id for row in dialog.conflicts.table.rows] == [3]

    with user.answering("Cancel", look):
        user.press("Choose…")
    user.keys("Ctrl+Z")
    assert user.collection.values("label", [1]) == ["cat"]
    assert len(merge(user.collection, theirs.path, preview=True).conflicts) == 3


def test_disputed_parts_are_shown_in_each_sides_colours(user, theirs):
    theirs.edit.name_part(1, [0], "wheel")
    user.session.edit(lambda c: c.edit.name_part(1, [0], "frame"))

    def look(dialog):
        user.wait()
        cards = (dialog.conflicts.ours, dialog.conflicts.theirs)
        assert [card.value.text() for card in cards] == ["frame: 1", "wheel: 1"]
        first, second = (card.viewer.appearance.colours for card in cards)
        assert first[0] != second[0]
        assert first[1:] == second[1:]

    with user.answering("Cancel", look):
        user.window.commands["merge"].trigger()


def test_closing_the_preview_while_it_waits_changes_nothing(user, theirs):
    theirs.edit.label([1], "dog")
    with edits_held(user.session), user.answering("Cancel", wait=False):
        user.window.commands["merge"].trigger()
    user.wait()
    assert user.collection.history.next_undo() is None


def test_a_choice_does_not_reach_a_value_that_changed_after_the_preview(user, theirs):
    theirs.edit.label([1], "dog")
    user.session.edit(lambda c: c.edit.label([1], "cat"))

    def choose(dialog):
        user.wait()
        user.click(dialog.conflicts.theirs.button)
        theirs.edit.label([1], "emu")

    with user.answering("Merge", choose):
        user.window.commands["merge"].trigger()
    assert user.collection.values("label", [1]) == ["cat"]


def test_a_file_that_is_no_collection_is_named_in_the_preview(user, tmp_path, pick_file):
    pick_file(tmp_path / "odd.sketches").write_text("just some words " * 20)

    def look(dialog):
        user.wait()
        assert "odd.sketches: not a Sketch Studio collection" in dialog.problem.text()
        assert not user.button("Merge", dialog).isEnabled()

    with user.answering("Cancel", look):
        user.window.commands["merge"].trigger()


def test_a_copy_to_share_is_saved_without_the_history(user, tmp_path, pick_file):
    for note in ("first thoughts", "final"):
        user.session.edit(lambda c, note=note: c.edit.note([1], note))
    path = pick_file(tmp_path / "shared.sketches")
    user.window.commands["share"].trigger()
    user.wait()
    assert "Saved 48 sketches to share" in user.window.banner.message.text()
    assert (b"final" in path.read_bytes(), b"first thoughts" in path.read_bytes()) == (True, False)


def test_each_merge_offers_to_erase_what_they_erased_until_that_is_done(user, theirs):
    erase(theirs, Among([1, 2]), yes=True)
    for _ in range(2):
        with user.answering("Merge", lambda _: user.wait()):
            user.window.commands["merge"].trigger()
        assert "Erase them here too" in user.window.banner.message.text()
    with user.answering("Erase"):
        user.press("Erase…")
    assert len(user.collection.ids_with_removed(None)) == 46
    assert not merge(user.collection, theirs.path).notes


def test_the_dialog_grows_to_show_a_long_warning(user):
    dialog = Dialog(user.window, "Merge", "It brings 3 removals.", action="Merge")
    dialog.present()
    dialog.allow(True, "Erase them here too. " * 30)
    user.wait()
    assert dialog.problem.height() >= dialog.problem.heightForWidth(dialog.problem.width())
    dialog.close()


def test_no_remembered_filter_names_someone_who_was_erased(user, home):
    user.window.show_view("browse")
    user.session.edit(lambda c: c.edit.annotate("Who", {"child": {1: "withdrawn", 2: "b"}}))
    user.wait()
    user.session.set_scope(Scope((Where("child", "=", "withdrawn"),)))
    user.wait()
    user.click_tile(user.window.views["browse"].sketches.grid, 0)
    with user.answering("Erase"):
        user.window.commands["erase-sketches"].trigger()
    flush_settings()
    files = [path for path in (*home.rglob("*"), places_file()) if path.is_file()]
    assert not [path for path in files if b"withdrawn" in path.read_bytes()]


def test_erasing_asks_first_and_takes_the_removed_sketches_of_the_filter_too(user):
    user.window.show_view("browse")
    fish = user.collection.ids("label=fish")
    user.session.edit(lambda c: c.edit.label([1], "cat"))
    user.session.edit(lambda c: c.edit.remove(fish[:2]))
    user.session.set_scope(Scope((Where("label", "=", "fish"),)))
    user.wait()
    user.click_tile(user.window.views["browse"].sketches.grid, 0)
    user.keys("Ctrl+A")
    assert len(user.session.selection) == 10

    def check_default(dialog):
        assert dialog.findChild(QCheckBox).text().startswith("Also erase 2 removed sketches")
        assert user.button("Cancel", dialog).isDefault()

    with user.answering("Cancel", check_default):
        user.window.commands["erase-sketches"].trigger()
    assert user.collection.count() == 46
    with user.answering("Erase"):
        user.window.commands["erase-sketches"].trigger()
    assert "Erased 12 sketches" in user.window.banner.message.text()
    assert (len(user.session.selection), user.session.overview.sketches) == (0, 36)
    assert user.session.undo_title == "Label 1 sketch “cat”"
    user.keys("Ctrl+Z")
    for view in user.window.views:
        user.window.show_view(view)
        user.wait()
    assert user.collection.count() == 36


def test_without_conflicts_the_focus_is_on_merge(user, theirs):
    theirs.edit.label([1], "dog")

    def look(dialog):
        user.wait()
        assert dialog.focusWidget().text() == "Merge"

    with user.answering("Merge", look):
        user.window.commands["merge"].trigger()
    assert user.collection.values("label", [1]) == ["dog"]
