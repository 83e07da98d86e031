import csv
import threading
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from sketchstudio import Collection, Where, compare, import_sources
from sketchstudio.session import Scope
from sketchstudio.tasks.comparing import Design, recognisability
from tests.drawing_study import write_study


@pytest.fixture
def researcher(launch, tmp_path):
    with Collection(tmp_path / "study.sketches", create=True) as study:
        import_sources(study, [write_study(tmp_path / "drawings.csv")])
    return launch(study.path)


@pytest.fixture
def view(researcher):
    researcher.press("Compare")
    return researcher.window.compare


@pytest.fixture
def slow(researcher, monkeypatch):
    """Compare is open, and measuring recognisability until `go` is set."""
    gate, real = (
        SimpleNamespace(go=threading.Event(), calls=0),
        recognisability.recognisability,
    )

    def held(*arguments, progress, **options):
        gate.calls += 1
        while not gate.go.wait(0.01):
            progress.check()
        return real(*arguments, progress=progress, **options)

    monkeypatch.setattr(recognisability, "recognisability", held)
    QTest.mouseClick(researcher.window.rail["compare"], Qt.MouseButton.LeftButton)
    researcher.until(lambda: gate.calls)
    return gate


def shown(view):
    assert view.answer.isVisible()
    found = view.answer.found
    return [dict(zip(found.header, row, strict=True)) for row in found.rows()]


def test_from_an_empty_profile_to_a_pdf_of_recognisability_by_age(launch, pick_file, tmp_path):
    user = launch()
    pick_file(write_study(tmp_path / "drawings.csv"))
    with user.answering("Import", lambda dialog: user.wait()):
        user.keys("Ctrl+Shift+O")
    user.press("Compare")
    figure = pick_file(tmp_path / "figure.pdf")
    with user.answering("Export…"):
        user.press("Export…")

    assert figure.read_bytes().startswith(b"%PDF")
    assert b"/Subtype /Image" in figure.read_bytes()
    view = user.window.compare
    assert view.answer.found.question == Design("recognisability", "age", "session_id")
    young, _, old = shown(view)
    assert young["mean"] + 0.2 < old["mean"]
    assert (young["n"], young["units"]) == (16, 4)
    assert "recognisability" in user.session.fields

    numbers = pick_file(tmp_path / "figure.csv")
    with user.answering("Export…"):
        user.press("Export…")
    rows = list(csv.DictReader(numbers.read_text("utf-8-sig").splitlines()))
    assert [row["age"] for row in rows] == ["4", "6", "9"]
    assert "mean recognisability" in rows[0]
    assert [float(row["high"]) for row in rows] == [row["high"] for row in shown(view)]


def test_the_controls_ask_what_the_api_answers(researcher, view):
    researcher.choose(view.question.measure, "ink_area")
    researcher.choose(view.question.colour, "hand")
    researcher.choose(view.question.participant.choice, "None")
    expected = compare(researcher.collection, "ink_area", "age", colour="hand", unit="")
    assert shown(view) == expected.to_dict("records")

    researcher.choose(view.question.measure, "label")
    assert not view.question.colour.isEnabled()
    assert [row["mean"] for row in shown(view)] == [0.25] * 12

    researcher.choose(view.question.by, "ink_length")
    assert len(view.answer.found.sizes) <= 11
    researcher.choose(view.question.bands, "Each value")
    assert len(view.answer.found.sizes) == 48


def test_a_click_leads_to_the_sketches_and_coming_back_shows_every_group(researcher, view):
    researcher.choose(view.question.colour, "hand")
    plot, mean = view.answer.plot, shown(view)[3]["mean"]
    researcher.click(plot, plot.position(6.3, mean))
    assert researcher.window.browse.isVisible()
    assert str(researcher.session.scope.picked) == "age = 6, hand = right"
    wanted = researcher.collection.ids(["age=6", "hand=right"])
    assert researcher.window.browse.grid.ids.tolist() == wanted.tolist()
    researcher.press("Compare")
    assert len(shown(view)) == 6


def test_a_typical_sketch_is_selected_and_opens_large(researcher, view):
    plot = view.answer.plot
    [square, *_], _ = plot.figure.strip(plot.canvas).squares(2)
    researcher.click(plot, square.center())
    assert researcher.session.current == plot.figure.portraits[2].typical[0]
    assert researcher.collection.values("age", researcher.session.selection) == [9]
    assert view.isVisible()
    QTest.mouseDClick(plot, Qt.MouseButton.LeftButton, pos=square.center().toPoint())
    assert researcher.window.stage.ids.tolist() == [researcher.session.current]


def test_the_keyboard_leads_to_the_sketches_from_the_figure_and_the_table(researcher, view):
    view.answer.plot.setFocus()
    researcher.keys("Right", "Right", "Return")
    assert str(researcher.session.scope.picked) == "age = 6"
    researcher.press("Compare")
    researcher.click_tab(view.answer.tabs, 1)
    researcher.click_row(view.answer.table, "9")
    researcher.keys("Return")
    assert researcher.window.browse.grid.ids.tolist() == researcher.collection.ids("age=9").tolist()


def test_it_follows_the_scope_and_an_empty_one_has_a_way_out(researcher, view):
    researcher.session.set_scope(Scope((Where("age", ">", 4),)))
    researcher.wait()
    assert [row["group"] for row in shown(view)] == [6, 9]
    researcher.session.set_scope(Scope((Where("age", ">", 40),)))
    researcher.wait()
    assert "No sketch passes the filters" in view.pages.message.detail
    researcher.press("Remove the filters")
    assert len(shown(view)) == 3


def test_the_question_follows_a_renamed_field_and_outlives_a_deleted_one(researcher, view):
    researcher.session.edit(lambda collection: collection.edit.rename_field("session_id", "who"))
    researcher.wait()
    assert view.answer.found.question == Design("recognisability", "age", "who")
    researcher.session.edit(lambda collection: collection.edit.delete_field("age"))
    researcher.wait()
    assert view.answer.found.question == Design("recognisability", "label", "who")


def test_zooming_in_on_many_groups_brings_their_sketches(researcher, view):
    researcher.press("Inspect")  # which leaves no room for a picture under each group
    researcher.choose(view.question.by, "ink_length")
    researcher.choose(view.question.bands, "Each value")
    plot = view.answer.plot
    tall = plot.canvas.frame.height()
    plot.setFocus()
    researcher.keys(*"++++")
    assert plot.canvas.frame.height() < tall - 40
    [square, *_], _ = plot.figure.strip(plot.canvas).squares(24)
    researcher.click(plot, square.center())
    assert researcher.session.current == view.answer.found.members(24)[0]


def test_an_empty_collection_offers_to_open_a_table(launch, pick_file, tmp_path):
    Collection(tmp_path / "empty.sketches", create=True).close()
    user = launch(tmp_path / "empty.sketches")
    user.press("Compare")
    pick_file(write_study(tmp_path / "drawings.csv"))
    with user.answering("Import", lambda dialog: user.wait()):
        user.press("Open a table or files…")
    user.press("Compare")
    assert len(shown(user.window.compare)) == 3


def test_without_labels_it_offers_another_measure(researcher, view):
    researcher.choose(view.question.measure, "strokes")
    researcher.session.edit(lambda collection: collection.edit.label(collection.ids(), None))
    researcher.wait()
    researcher.choose(view.question.measure, "recognisability")
    assert researcher.button("Label some sketches")
    researcher.press("Compare ink area")
    assert sum(row["n"] for row in shown(view)) == 48


def test_an_edit_during_the_measuring_is_in_the_answer(researcher, slow):
    first, changes = researcher.collection.ids()[:1], []
    researcher.session.data_changed.connect(changes.append)
    researcher.session.edit(lambda collection: collection.edit.exclude(first, True))
    researcher.until(lambda: changes and len(researcher.session.jobs.running) == 1)
    assert slow.calls == 1
    slow.go.set()
    researcher.wait()
    assert shown(researcher.window.compare)[0]["n"] == 15
    assert "1 excluded" in researcher.window.compare.answer.notes.text()


def test_another_question_during_the_measuring_wins(researcher, slow):
    view = researcher.window.compare
    researcher.choose(view.question.measure, "strokes")
    slow.go.set()
    researcher.wait()
    assert shown(view)[0]["mean"] == 2
    assert "recognisability" not in researcher.collection.fields()


def test_what_was_cancelled_waits_to_be_asked_again(researcher, slow):
    researcher.session.jobs.cancel_all()
    researcher.wait()
    researcher.session.refresh()
    researcher.wait()
    assert slow.calls == 1
    slow.go.set()
    researcher.press("Try again")
    assert len(shown(researcher.window.compare)) == 3


def test_another_collection_during_the_measuring_gets_its_own_question(
    researcher, slow, collection
):
    researcher.window.opener.open_paths([collection.path])
    researcher.until(lambda: researcher.collection.path == collection.path)
    slow.go.set()
    researcher.wait()
    researcher.press("Compare")
    groups = [row["group"] for row in shown(researcher.window.compare)]
    assert groups == ["bicycle", "fish", "house", "mug"]
