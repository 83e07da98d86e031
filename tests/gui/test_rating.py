import csv

import pytest
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QApplication, QWidget

from sketchstudio import Among, Collection, Question, Where
from sketchstudio.session import Scope
from sketchstudio.tasks.team import workload
from tests.gui.delays import edits_held
from tests.gui.user import LEFT


@pytest.fixture
def page(user):
    review = user.window.review
    user.window.show_view("review")
    user.click_tab(review.tabs.tabBar(), list(review.pages).index("Rate"))
    return review.pages["Rate"]


def ask(user, name, question):
    user.session.edit(lambda c: c.edit.add_question(name, question))
    user.wait()


def start(user, page, rater):
    user.click(page.rater)
    user.type(rater)
    user.keys("Return")


def words_in_sight(window):
    """Of every visible widget, and of every menu that can be opened."""
    found = [window.windowTitle()]
    found += [each.text() for each in window.menuBar().findChildren(QAction)]
    for widget in filter(QWidget.isVisible, window.findChildren(QWidget)):
        assert not isinstance(widget, QAbstractItemView)
        getters = ("text", "toolTip", "accessibleName", "placeholderText", "currentMessage")
        found += [getattr(widget, each)() for each in getters if hasattr(widget, each)]
    return " ".join(found)


def test_a_question_is_added_and_answered_from_the_keyboard(user, page):
    def fill(dialog):
        dialog.name.setText("neat")
        dialog.high.setValue(7)

    with user.answering("Add", fill):
        user.press("Add a question…")
    order = workload(user.collection, "neat", "Ann").waiting.tolist()
    start(user, page, "Ann")
    user.keys("7", "8", "Right", "2", "3", "Ctrl+Z")  # 8 is not on the scale
    assert page.answering.queue.current == order[3]
    user.keys("Left")
    assert page.answering.earlier.text() == "You answered 2."
    user.keys("4", "Ctrl+Z")
    assert page.answering.earlier.text() == "You answered 2."
    user.keys("Ctrl+Shift+Z", "Escape")
    assert user.collection.values("neat", order[:4]) == [7, None, 4, None]
    assert [tuple(row.values) for row in page.turnout.rows] == [("Ann", 2)]
    start(user, page, "aNN")
    assert page.answering.progress.text() == "Ann: 2 of 48 rated"


def test_nothing_known_about_a_sketch_is_in_sight_or_in_reach(user, page):
    session, window = user.session, user.window
    ask(user, "seen", Question("guess"))
    ids = user.collection.ids()
    session.edit(lambda c: c.edit.rate("seen", "Other", dict.fromkeys(ids, "secret guess")))
    session.edit(lambda c: c.edit.label(ids, "secret label"))
    session.set_scope(Scope((Where("label", "=", "secret label"),)))
    session.notify("secret news")
    user.wait()
    assert "secret" in window.scope_bar.chips[0].title
    start(user, page, "Ann")
    session.status_message.emit("secret status")
    session.notify("secret failure", alert=True)
    user.keys("Ctrl+Z", "Ctrl+F", "F2", "Ctrl+E")
    assert "failed" in page.answering.problem.text()
    user.type("Secret LABEL")
    user.keys("Return", "Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z")
    QTest.mouseDClick(page.answering.viewer, LEFT)
    session.command_requested.emit("replay")
    assert not window.stage.isVisible()
    told = ["secret", "synthetic", "Other", *user.collection.values("name", ids)]
    assert [each for each in told if each in words_in_sight(window)] == []
    assert session.current is None
    assert "things" not in window.windowTitle()
    assert page.answering.viewer.loaded.entry.label is None
    assert [each.answer for each in user.collection.ratings.to("seen", rater="Ann")] == [
        "secret label"
    ]
    assert set(user.collection.values("label", ids)) == {"secret label"}

    user.keys("Ctrl+2", "Ctrl+Tab")
    window.rail["browse"].click()
    user.click_tab(window.review.tabs.tabBar(), 0)
    session.browse_requested.emit(False)
    assert session.rating_session
    assert page.answering.isVisible()

    user.press("Stop")
    user.keys("Ctrl+2")
    assert window.browse.isVisible()
    assert all(each.isVisible() for each in (window.scope_bar, window.status))
    assert window.inspect.isEnabled()
    assert window.banner.message.text() == "secret failure"
    assert window.commands["export"].isEnabled()


def test_answers_given_while_the_disk_is_slow_reach_the_sketches_that_were_shown(user, page):
    ask(user, "mood", Question("choice", choices=("glad", "sad", "R&B")))
    start(user, page, "Ann")
    view, shown = page.answering, []
    with edits_held(user.session):
        for key in "1232":
            user.until(lambda: view.viewer.loaded)
            shown.append(view.queue.current)
            user.keys(key, wait=False)
        user.keys("Ctrl+Z", "Escape", wait=False)
    user.wait()
    assert user.collection.values("mood", shown) == ["glad", "sad", "R&B", None]


def test_a_wide_scale_is_typed_and_the_end_is_announced(user, page):
    ask(user, "share", Question("scale", low=0, high=100))
    user.session.set_scope(Scope((Among([5]),)))
    start(user, page, "Ann")
    user.type("101")
    user.keys("Return")
    assert "0 to 100" in page.answering.problem.text()
    user.keys("Backspace")
    user.type(",5")
    user.keys("Return")
    assert user.collection.values("share", [5]) == [10.5]
    assert "saved" in page.answering.pages.message.detail
    user.press("Stop")
    assert page.rater.isVisible()


def test_a_question_deleted_elsewhere_ends_the_rating_session(user, page):
    ask(user, "neat", Question("scale"))
    start(user, page, "Ann")
    with Collection(user.collection.path) as elsewhere:
        elsewhere.edit.delete_field("neat")
    user.keys("3")
    assert user.session.rating_session is None
    assert "neat" in user.window.banner.message.text()


def test_a_table_of_ratings_leads_to_agreement_and_goes_out_again(user, page, pick_file, tmp_path):
    names = user.collection.values("name", [1, 2, 3])
    rows = [
        f"{n},{who},{a}"
        for who in "ab"
        for n, a in zip(names, "13" + "51"[who == "b"], strict=True)
    ]
    pick_file(tmp_path / "in.csv").write_text("\n".join(["name,judge,neat", *rows]))

    def fill(dialog):
        user.wait()
        user.choose(dialog.rater, "judge")

    with user.answering("Apply", fill):
        user.press("Ratings from a table…")
    user.press("Agreement")
    panel = page.agreement
    assert (panel.alpha.text(), panel.grid.ids.tolist()) == ("Alpha 0.000", [3])
    user.choose(panel.level, "Nominal")
    assert panel.alpha.text() == "Alpha 0.545"
    user.press("Copy methods")
    assert QApplication.clipboard().text() == panel.found.methods
    assert "at the nominal level" in panel.found.methods
    user.click_tile(panel.grid, 0)
    assert panel.answers.text() == "1: b; 5: a"
    user.press("Show them in Browse")
    assert user.window.browse.grid.ids.tolist() == [3]

    def choose_ratings(dialog):
        dialog.kind.show_value("ratings")

    pick_file(tmp_path / "out.csv")
    with user.answering("Choose where…", choose_ratings):
        user.keys("Ctrl+E")
    written = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [(row["rater"], row["neat"]) for row in written] == [("a", "5"), ("b", "1")]
