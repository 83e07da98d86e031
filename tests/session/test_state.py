import numpy as np

from sketchstudio.collection import Where
from sketchstudio.session import Scope, commands
from sketchstudio.session.notes import NoteDrafts
from sketchstudio.session.rating_session import RatingSession
from sketchstudio.sketch import Question


def test_a_command_takes_the_selection_of_its_own_moment(loop, session, collection):
    session.select([3, 1], source="grid")
    commands.toggle_excluded(session)
    session.select([2], source="grid")
    loop.settle()
    assert collection.ids("excluded=yes").tolist() == [1, 3]


def test_only_its_own_widget_or_a_removal_narrows_the_selection(loop, session):
    session.select([1, 2, 3], source="grid")
    session.restrict_selection(np.array([1]), source="map")
    session.restrict_selection(np.array([2, 3, 4]), source="grid")
    assert session.selection.tolist() == [2, 3]
    session.edit(lambda c: c.edit.remove([2]))
    loop.settle()
    assert (session.selection.tolist(), session.current) == ([3], 3)


def test_the_scope_follows_a_renamed_field_and_drops_a_deleted_one(loop, session):
    session.edit(lambda c: c.edit.annotate("", {"mood": {1: "calm"}}))
    loop.settle()
    session.set_scope(Scope((Where("mood", "=", "calm"),), "mood"))
    session.edit(lambda c: c.edit.rename_field("mood", "tone"))
    loop.settle()
    assert session.scope == Scope((Where("tone", "=", "calm"),), "tone")
    session.edit(lambda c: c.edit.delete_field("tone"))
    loop.settle()
    assert session.scope == Scope()


def test_undo_never_reaches_a_step_of_another_program(loop, session, collection):
    notices = []
    session.notified.connect(notices.append)
    session.edit(lambda c: c.edit.label([1], "ours"))
    loop.settle()
    collection.edit.label([2], "theirs")
    session.undo()
    loop.settle()
    assert collection.values("label", [1, 2]) == ["ours", "theirs"]
    assert "changed elsewhere" in notices[0].message


def test_a_raters_undo_stops_at_their_first_answer(loop, session, collection):
    session.edit(lambda c: c.edit.add_question("what", Question("guess")))
    rating = RatingSession(session, "what", "first rater")
    rating.answer(1, "fish", is_correction=False)
    loop.settle()
    assert collection.values("what", [1]) == ["fish"]
    rating.undo()
    rating.undo()
    loop.settle()
    assert collection.values("what", [1]) == [None]


def test_typing_a_note_is_one_step(loop, session, collection):
    drafts = NoteDrafts(session)
    draft = drafts.draft_for(np.array([1]))
    for draft.text in ("a", "a fish"):
        drafts.save(draft)
        loop.settle()
    assert collection.values("note", [1]) == ["a fish"]
    session.undo()
    loop.settle()
    assert collection.values("note", [1]) == [None]
