"""Labelling by the page and by clusters, and the audit's pages."""

import threading
from collections import Counter

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sketchstudio import Question
from sketchstudio.collection import Where
from sketchstudio.session import Scope, backlog
from sketchstudio.sketch import Entry
from sketchstudio.starter import draw
from tests.gui.delays import edits_held
from tests.gui.user import LEFT, PLAIN


@pytest.fixture
def truth(entries):
    return {number: entry.label for number, entry in enumerate(entries, 1)}


@pytest.fixture
def curator(launch, collection):
    """In Review, with two of each thing labelled."""
    collection.edit.label(range(9, 49), None)
    user = launch(collection.path)
    user.press("Review")
    return user


def test_pages_take_turns_go_from_sure_to_doubtful_and_take_one_key(curator, truth):
    pages, seen = curator.window.review.labelling.pages, []
    while pages.grid.isVisible():
        shown = [int(pages.grid.captions[i].strip("<%")) for i in pages.grid.ids]
        assert shown == sorted(shown, reverse=True)
        assert pages.grid.tile_area(len(shown) - 1).bottom() <= pages.grid.height()
        seen.append(pages.label)
        curator.keys("Return")
    assert sorted(seen[:4]) == ["bicycle", "fish", "house", "mug"]
    assert curator.collection.values("label", list(truth)) == list(truth.values())
    assert curator.collection.count("label_source=model") == 40


def test_a_crossed_out_sketch_comes_back_under_another_label(curator):
    pages = curator.window.review.labelling.pages
    label, (kept, crossed, by_key) = pages.label, pages.grid.ids[:3].tolist()
    curator.click_tile(pages.grid, 2)
    curator.keys("D")
    assert by_key not in pages.grid.ids
    for index in (0, 1, 0):
        curator.click_tile(pages.grid, index)
    curator.keys("Return")
    assert curator.collection.values("label", [kept, crossed, by_key]) == [label, None, None]
    groups = pages.backlog.groups(pages.queue.open_ids)
    [other] = [name for name, ids in groups.items() if crossed in ids]
    assert other != label


def test_undo_and_back_return_to_a_page_and_a_held_key_accepts_nothing(curator):
    pages = curator.window.review.labelling.pages
    first = pages.grid.ids.tolist()
    curator.keys("Return", "Ctrl+Z")
    assert pages.grid.ids.tolist() == first
    curator.keys("PgDown", "PgUp")
    assert pages.grid.ids.tolist() == first
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Return, Qt.KeyboardModifier(0), "\r", True)
    QApplication.sendEvent(pages.grid, held)
    curator.wait()
    assert curator.session.overview.unlabelled == 40


def click_quickly(user, widget, times, at=None):
    """Through the window, so that Qt itself decides what is a double click."""
    point = widget.mapTo(user.window, at or widget.rect().center())
    for click in range(times):
        for send, delay in ((QTest.mousePress, 50 if click else 1000), (QTest.mouseRelease, 10)):
            send(user.window.windowHandle(), LEFT, PLAIN, point, delay)
        user.wait()


@pytest.mark.parametrize("times", [2, 3])
def test_a_double_click_answers_only_for_what_was_on_show(curator, times):
    labelling = curator.window.review.labelling
    left = 40 - len(labelling.pages.grid.ids)
    click_quickly(curator, labelling.pages.accept_button, times)
    assert curator.session.overview.unlabelled == left
    curator.choose(labelling.mode, "Least certain first")
    click_quickly(curator, labelling.one_by_one.bars, times, QPoint(40, 10))
    click_quickly(curator, labelling.one_by_one.accept_button, times)
    assert curator.session.overview.unlabelled == left - 2


def test_a_held_delete_key_removes_one_sketch(curator):
    labelling = curator.window.review.labelling
    curator.choose(labelling.mode, "Least certain first")
    labelling.one_by_one.accept_button.setFocus()
    for is_repeat in (False, True, True):
        press = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Delete, PLAIN, "", is_repeat)
        QApplication.sendEvent(labelling.one_by_one.accept_button, press)
        curator.wait()
    assert curator.session.overview.sketches == 47


def test_a_page_stays_as_it_is_while_suggestions_are_learned_again(curator, monkeypatch):
    pages, gate, suggest = (
        curator.window.review.labelling.pages,
        threading.Event(),
        backlog.suggest_for,
    )
    monkeypatch.setattr(backlog, "suggest_for", lambda *given: gate.wait(60) and suggest(*given))
    accepted = {}
    with edits_held(curator.session):
        for _ in range(2):
            accepted |= dict.fromkeys(pages.grid.ids.tolist(), pages.label)
            curator.keys("Return", wait=False)
    curator.until(lambda: pages.backlog.is_learning)
    curator.qtbot.mouseClick(
        pages.grid.viewport(),
        Qt.MouseButton.LeftButton,
        pos=pages.grid.tile_area(0).center().toPoint(),
    )
    shown = pages.grid.ids.tolist(), pages.grid.chosen, dict(pages.grid.captions)
    gate.set()
    curator.wait()
    assert (pages.grid.ids.tolist(), pages.grid.chosen, pages.grid.captions) == shown
    assert curator.collection.values("label", list(accepted)) == list(accepted.values())


def test_with_no_labels_clusters_are_named_and_suggestions_take_over(launch, collection, truth):
    collection.edit.label(list(truth), None)
    user = launch(collection.path)
    user.press("Review")
    labelling = user.window.review.labelling
    clusters, misfit = labelling.clusters, int(labelling.clusters.grid.ids[-1])
    user.click_tile(clusters.grid, len(clusters.grid.ids) - 1)
    user.type("slip")
    user.keys("Return", "Ctrl+Z")
    assert clusters.grid.chosen == [misfit]
    while clusters.grid.isVisible():
        [(name, _)] = Counter(truth[i] for i in clusters.grid.ids).most_common(1)
        user.type(f"x {name}")
        user.keys("Return")
    assert user.collection.values("label", [misfit]) == [None]
    assert user.collection.count("excluded=yes") == 0
    assert len(user.session.overview.categories) == 4
    clusters.take_focus()
    user.keys("Return")  # on “Go on with suggestions”
    assert labelling.pages.label.startswith("x ")


@pytest.mark.parametrize(
    ("mode", "page"), [("Clusters to name", "clusters"), ("Least certain first", "one_by_one")]
)
def test_the_button_names_the_label_that_it_and_enter_give(curator, mode, page):
    labelling = curator.window.review.labelling
    curator.choose(labelling.mode, mode)
    view = getattr(labelling, page)
    for typed, keys, said, by_key in [
        ("ho", [], "as “house”", True),
        ("fi", ["Escape"], "as new category “fi”", False),
        ("bi", ["Escape"], "as new category “bi”", True),
        ("mu", ["Down"], "as new category “mu”", True),
    ]:
        view.take_focus()
        curator.type(typed)
        curator.keys(*keys)
        curator.leave_closed_popup()
        assert view.accept_button.text().endswith(said)
        first = view.queue.turn.ids[0]
        curator.keys("Return") if by_key else curator.click(view.accept_button)
        assert said.endswith(f"“{curator.collection.values('label', [first])[0]}”")


def test_the_audit_shows_pages_and_examples_that_it_does_not_flag(launch, collection, truth):
    wrong = {1: "mug", 15: "bicycle", 19: "house", 30: "fish"}
    assert all(truth[i] != label for i, label in wrong.items())
    collection.edit.annotate("Slips", {"label": wrong})
    user = launch(collection.path)
    audit = user.window.review.audit
    user.window.commands["audit"].trigger()
    user.wait()
    assert audit.grid.captions == {i: f"{label} → {truth[i]}" for i, label in wrong.items()}
    for index in range(4):
        user.click_tile(audit.grid, index)
        examples = [set(strip.all_ids) for strip in audit.evidence.strips]
        assert all(some and some.isdisjoint(wrong) for some in examples)
    [dismissed] = audit.grid.chosen
    user.keys("Return")
    assert user.collection.values("label", list(wrong)) == list(wrong.values())
    user.keys("Ctrl+Z")
    user.click_tile(audit.grid, audit.grid.ids.tolist().index(dismissed))
    with edits_held(user.session):
        user.keys("D", "Ctrl+A", "A", "A", wait=False)
    user.wait()
    expected = [wrong[i] if i == dismissed else truth[i] for i in wrong]
    assert user.collection.values("label", list(wrong)) == expected
    user.keys("Ctrl+Z")
    assert len(audit.grid.ids) == 3
    user.session.set_scope(Scope((Where("label", "=", wrong[int(audit.grid.ids[0])]),)))
    user.wait()
    user.keys("Shift+D")
    assert user.session.undo_title == "Dismiss 1 finding"


def test_overlapping_categories_are_left_by_enter_and_merged_on_request(launch, collection):
    names = ("sun", "sonne")
    collection.add(Entry(f"s{n}", draw("sun", "rays", n), names[n % 2]) for n in range(40))
    user = launch(collection.path)
    audit = user.window.review.audit
    audit.features.setCurrentText("More…")
    user.wait()
    audit.features.hidePopup()
    assert audit.features.value is None
    audit.features.setCurrentText("Fast network")
    user.window.commands["audit"].trigger()
    user.wait()
    assert (audit.kind, audit.title.text()) == ("overlap", "sonne and sun")
    audit.take_focus()
    user.keys("Return")
    assert (user.collection.count("label=sun"), audit.findings) == (20, {})
    user.keys("Ctrl+Z")
    with user.answering("OK"):
        user.click(audit.merger)
    user.wait()
    assert (user.collection.count("label=sonne"), audit.findings) == (40, {})


def test_enter_goes_on_from_one_kind_of_finding_to_the_next(launch, collection, entries):
    collection.edit.label([1], "mug")
    collection.add([Entry("copy", entries[9].sketch, entries[9].label)])
    user = launch(collection.path)
    audit = user.window.review.audit
    user.window.commands["audit"].trigger()
    user.wait()
    assert audit.kind == "label"
    user.keys("Return", "Return")
    assert (audit.kind, len(audit.grid.ids)) == ("duplicate", 1)
    assert user.collection.count("excluded=yes") == 0


def test_review_reopens_on_its_tab_category_and_question(launch, collection):
    for name in ("neat", "odd"):
        collection.edit.add_question(name, Question("scale", "How?", low=1, high=5))
    user = launch(collection.path)
    user.press("Review")
    review = user.window.review
    user.click_tab(review.tabs.tabBar(), 2)
    user.choose(review.rating.question, "odd")
    user.click_tab(review.tabs.tabBar(), 1)
    user.choose(review.parts.category, "mug (12)")
    user.window.close()
    again = launch()
    review = again.window.review
    assert review.parts.canvas.isVisible()
    assert again.collection.values("label", [review.parts.queue.current]) == ["mug"]
    assert review.rating.question.value == "odd"
