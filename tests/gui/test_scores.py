"""From a sample and its ratings to scores for all, and similarity in Compare."""

import threading

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

import sketchstudio as ss
from sketchstudio.gui.compare import similarity
from tests.drawing_study import write_study
from tests.gui.test_rating import page, words_in_sight  # noqa: F401
from tests.gui.user import LEFT


def click_at(user, view, x, y):
    QTest.mouseClick(view, LEFT, pos=view.position(x, y).toPoint())
    user.wait()


def test_a_sample_goes_to_an_assistant_whose_copy_opens_blind(
    user,
    page,  # noqa: F811
    launch,
    pick_file,
    tmp_path,
):
    def fill(dialog):
        dialog.name.setText("good")
        dialog.prompt.setText("How good a {label} is this?")
        dialog.words.setPlainText("1 = poor\n5 superb")
        dialog.about.setCurrentIndex(1)
        dialog.sample_size.setValue(12)
        dialog.balance.show_value("label")

    with user.answering("Add", fill):
        user.press("Add a question…")
    copy = pick_file(tmp_path / "for Ann.sketches")
    with user.answering("OK", lambda dialog: dialog.findChild(QLineEdit).setText("Ann")):
        user.press("Save a copy for an assistant…")
    assistant = launch(copy)
    answering = assistant.window.review.pages["Rate"].answering
    [label] = assistant.collection.values("label", [answering.queue.current])
    assert answering.prompt.text() == f"How good a {label} is this?"
    assert answering.progress.text() == "Ann: 0 of 12 rated"
    seen = words_in_sight(assistant.window)
    assert "5    superb" in seen
    assert [each for each in assistant.session.overview.categories if each in seen] == [label]
    assistant.keys("4", "Escape")
    assert assistant.collection.count("good=4") == 1
    assert assistant.window.review.pages["Rate"].question.value == "good"


def test_one_button_scores_the_rest(user, page):  # noqa: F811
    ids = user.collection.ids()
    vectors = ss.vectors(user.collection)
    axis = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)[0][:, 0]
    answers = dict(
        zip(
            ids[::3].tolist() + ids[1::3].tolist(),
            np.r_[axis[::3], axis[1::3]].tolist(),
            strict=True,
        )
    )
    user.session.edit(lambda c: ss.ask(c, "good", scale=(-1, 1)))
    user.wait()
    user.press("Score the rest")
    assert "at least 10" in page.prediction.pages.message.detail
    user.press("Back")
    user.session.edit(lambda c: c.edit.rate("good", "Ann", answers))
    user.press("Score the rest")
    panel = page.prediction
    found = panel.dots.figure.found
    assert panel.sentence.text().startswith("Learned good from 32 sketches")
    assert user.collection.count("good.predicted!=") == 48
    assert "good.predicted" in user.session.fields
    assert list(panel.growth.figure.growth) == [16, 24, 32]
    # A click is on a whole pixel, so it takes a dot that stands apart.
    top = np.sort(np.abs(found.actual[:, None] - found.actual))[:, 1].argmax()
    click_at(user, panel.dots, found.actual[top], found.held_out[top])
    assert user.session.current == found.ids[top] == panel.grid.ids[0]
    user.session.edit(lambda c: c.edit.rate("good", "Ann", {int(ids[2]): 0}))
    user.wait()
    assert len(panel.dots.figure.found.ids) == 33


@pytest.fixture
def researcher(launch, tmp_path):
    with ss.Collection(tmp_path / "study.sketches", create=True) as study:
        ss.import_sources(study, [write_study(tmp_path / "drawings.csv")])
    return launch(study.path)


def test_the_similarity_dialog_ends_in_compare(researcher):
    def fill(dialog):
        dialog.kind.setCurrentIndex(dialog.kind.findData("some"))
        dialog.condition.setText("age=9")

    user, view = researcher, researcher.window.compare
    user.press("Compare")
    user.click_tab(view.answer.tabs, 3)
    matrix = view.answer.matrix.figure.found
    assert matrix.names == ["4", "6", "9"]
    assert matrix.pairs[0, 0] == 16 * 12 / 2
    with user.answering("Measure", fill):
        user.press("Similarity of each sketch…")
    assert view.answer.sentence.text().startswith("similarity rises with age")
    user.click_tab(view.answer.tabs, 3)
    click_at(user, view.answer.matrix, 0, 2)
    assert user.session.view == "browse"
    assert user.collection.counts("age", user.session.scope.conditions) == {4: 16, 9: 16}


def test_a_cancelled_matrix_can_be_tried_again(researcher, monkeypatch):
    answer, go, real = (
        researcher.window.compare.answer,
        threading.Event(),
        similarity.similarity_between,
    )
    monkeypatch.setattr(
        similarity, "similarity_between", lambda *a, **k: go.wait(60) and real(*a, **k)
    )
    researcher.press("Compare")
    QTest.mouseClick(answer.tabs, LEFT, pos=answer.tabs.tabRect(3).center())
    researcher.session.jobs.cancel_all()
    go.set()
    researcher.wait()
    assert answer.matrix.figure is None
    researcher.press("Try again")
    assert answer.matrix.isVisible()
    assert answer.matrix.figure.found.names == ["4", "6", "9"]


def test_the_selection_can_be_the_reference(user):
    user.press("Browse")
    user.session.select([1], source=None)
    with user.answering("Measure"):
        user.window.commands["similarity"].trigger()
    assert user.session.view == "compare"
    assert user.window.compare.answer.found.measure.name == "similarity"
    assert user.collection.count("similarity!=") == 47


def test_the_starters_repeated_stars_are_the_series_on_offer(launch):
    user = launch()
    with user.answering("Measure", lambda dialog: user.choose(dialog.kind, "The one before it")):
        user.window.commands["similarity"].trigger()
    assert user.collection.counts("label", "similarity!=") == {"star": 12}
    assert user.window.compare.answer.found.question.by == "repetition"


def test_a_series_is_one_participants_unless_unticked(researcher):
    def fill(dialog):
        researcher.wait()
        dialog.kind.setCurrentIndex(dialog.kind.findData("previous"))
        assert dialog.within.ticked == ["label", "session_id"]
        dialog.kind.setCurrentIndex(0)
        assert dialog.within.ticked == ["label"]

    with researcher.answering("Cancel", fill):
        researcher.window.commands["similarity"].trigger()
