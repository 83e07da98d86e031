import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import sketchstudio as ss
from sketchstudio.gui.compare import view as compare_view
from sketchstudio.gui.settings import places_file
from sketchstudio.session import Scope
from tests.drawing_study import write_study
from tests.gui.user import LEFT


@pytest.fixture
def researcher(launch, tmp_path):
    with ss.Collection(tmp_path / "study.sketches", create=True) as study:
        ss.import_sources(study, [write_study(tmp_path / "drawings.csv")])
        ss.annotate(study, ss.table(study)[["name"]].assign(recognisability=range(48)))
    user = launch(study.path)
    user.press("Compare")
    return user


def pick(user, choice, title):
    """Two clicks: one to open the list, and one in it."""
    QTest.mouseClick(choice, LEFT)
    QTest.qWait(QApplication.doubleClickInterval() + 50)  # until then the list ignores a release
    listed, item = choice.view(), choice.model().index(choice.findText(title), 0)
    listed.scrollTo(item)
    QTest.mouseClick(listed.viewport(), LEFT, pos=listed.visualRect(item).center())
    user.leave_closed_popup()
    user.wait()


def from_saved_menu(user, title):
    menu = user.window.compare.saved.menu()
    menu.popup(user.window.pos())
    action = next(each for each in menu.actions() if each.text() == title)
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    user.leave_closed_popup()


@pytest.mark.parametrize("is_real", [False, True])
def test_from_a_csv_to_an_adjusted_effect_in_ten_clicks(
    launch, pick_file, tmp_path, request, monkeypatch, is_real
):
    table = write_study(tmp_path / "drawings.csv")
    if is_real:
        table = request.getfixturevalue("real_data") / "studies/children/drawings.csv"
    user, clicks, click = launch(), [], QTest.mouseClick
    monkeypatch.setattr(QTest, "mouseClick", lambda *a, **k: clicks.append(a) or click(*a, **k))
    pick_file(table)
    with user.answering("Import", lambda dialog: user.wait()):
        user.keys("Ctrl+Shift+O")
    user.press("Compare")
    view = user.window.compare
    pick(user, view.question.adjust, "label")
    figure = pick_file(tmp_path / "age.pdf")
    with user.answering("Export…"):
        user.press("Export…")
    user.press("Copy methods")

    assert len(clicks) + 3 <= 10  # with the shortcut and the two file dialogs
    assert figure.read_bytes().startswith(b"%PDF")
    expected = ss.effect(user.collection, "recognisability", by="age", adjust=["label"])
    assert view.answer.sentence.text() == f"{expected}."
    assert str(expected).startswith("recognisability rises with age, adjusted for label")
    assert QApplication.clipboard().text().startswith(expected.method)


def test_the_controls_ask_for_differences_that_python_repeats(researcher, capsys):
    view = researcher.window.compare
    researcher.choose(view.question.measure, "ink_area")
    researcher.choose(view.question.baseline, "6")
    researcher.click_tab(view.answer.tabs, 2)
    researcher.press("Copy as Python")
    exec(QApplication.clipboard().text(), names := {})
    names["c"].close()
    terms = names["found"].terms
    assert "p_uncorrected" in capsys.readouterr().out
    assert [row.values[:5] for row in view.answer.table.rows] == [list(t[:5]) for t in terms]
    assert [each.term for each in terms] == ["4", "9"]

    researcher.choose(view.question.bands, "2 wide")
    assert view.answer.found.groups.names == ["4 to 5", "6 to 7", "8 to 9"]
    researcher.choose(view.question.measure, "label")
    assert view.answer.plot.isVisible()
    assert not view.answer.sentence.isVisible()


def test_the_sentence_and_the_export_say_when_the_measure_is_out_of_date(
    researcher, pick_file, tmp_path
):
    view = researcher.window.compare
    with researcher.answering("Measure"):
        researcher.window.commands["similarity"].trigger()
    assert "Out of date" not in view.answer.sentence.text()
    researcher.session.edit(lambda c: c.edit.label([1], "other"))
    researcher.wait()
    assert view.answer.sentence.text().startswith("Out of date")
    figure = pick_file(tmp_path / "stale.svg")
    with researcher.answering("Export…"):
        researcher.press("Export…")
    assert "Out of date" in figure.read_text()


def test_the_window_reopens_on_its_view_scope_and_question(researcher, launch):
    researcher.choose(researcher.window.compare.question.measure, "ink_area")
    pick(researcher, researcher.window.compare.question.adjust, "label")
    researcher.session.set_scope(scope := Scope((ss.Where("hand", "=", "left"),), "age"))
    researcher.wait()
    sentence = researcher.window.compare.answer.sentence.text()
    researcher.window.close()
    again = launch()
    assert (again.session.view, again.session.scope) == ("compare", scope)
    assert again.window.compare.answer.sentence.text() == sentence

    again.window.close()
    with ss.Collection(again.collection.path) as study:
        study.edit.delete_field("hand")
    assert launch().session.scope == Scope()


def test_a_damaged_place_is_forgotten(researcher, launch):
    researcher.window.close()
    places_file().write_text('{"' + str(researcher.collection.path) + '": {"ids": 3}}')
    assert launch().session.overview.sketches == 48


def test_a_named_comparison_keeps_its_labels_and_runs_on_todays_data(
    researcher, pick_file, tmp_path
):
    view = researcher.window.compare
    researcher.choose(view.question.measure, "ink_area")
    researcher.session.set_scope(Scope((ss.Where("hand", "=", "left"),)))
    researcher.wait()

    def relabel(dialog):
        for name, words in (("Title", "Ink <b>"), ("Horizontal axis", "Age in years")):
            dialog.texts[name].selectAll()
            QTest.keyClicks(dialog.texts[name], words)

    figure = pick_file(tmp_path / "figure.svg")
    with researcher.answering("Export…", relabel):
        researcher.press("Export…")
    assert all(w in figure.read_text() for w in ("Ink &lt;b&gt;", "Age in years", "hand = left"))
    with researcher.answering("OK"):
        from_saved_menu(researcher, "Save this comparison…")

    researcher.choose(view.question.measure, "strokes")
    researcher.session.set_scope(Scope())
    researcher.session.edit(lambda c: c.edit.exclude(c.ids("hand=left")[:1], True))
    researcher.wait()
    assert view.answer.plot.figure.labels.title is None
    from_saved_menu(researcher, "ink_area by age")
    researcher.wait()
    assert (view.answer.found.name, view.answer.found.sizes.sum()) == ("ink_area by age", 23)
    assert view.answer.plot.figure.labels == ("Ink <b>", "Age in years", None)


def test_an_export_waits_for_its_own_examples(researcher, pick_file, tmp_path, monkeypatch):
    answer, go, real = researcher.window.compare.answer, threading.Event(), compare_view.portraits
    monkeypatch.setattr(compare_view, "portraits", lambda *given: go.wait(60) and real(*given))
    old = answer.plot.figure
    examples = [int(each) for portrait in old.portraits for each in portrait.typical]
    researcher.session.edit(lambda collection: collection.edit.exclude(examples, True))
    researcher.until(lambda: answer.plot.figure is not old)
    figure, seen = pick_file(tmp_path / "figure.pdf"), []
    with researcher.answering("Export…", lambda _: seen.extend(answer.plot.figure.portraits)):
        QTest.mouseClick(researcher.button("Export…"), Qt.MouseButton.LeftButton)
        go.set()
    assert len(seen) == 3
    assert not {int(each) for portrait in seen for each in portrait.typical} & set(examples)
    assert b"/Subtype /Image" in figure.read_bytes()
