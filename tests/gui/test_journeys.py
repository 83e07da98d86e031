"""Each kind of user, from an empty profile to what they came for."""

import csv
from dataclasses import replace
from xml.etree import ElementTree

from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit

from sketchstudio.starter import draw
from sketchstudio.tasks.evaluating import Protocol
from sketchstudio.tasks.exporting import export


def trigger(user, title):
    """An entry of one of the view's drop-down menus."""
    next(action for action in user.window.findChildren(QAction) if action.text() == title).trigger()
    user.wait()


def test_someone_curious_draws_a_cat_and_watches_the_guesses_change(user):
    cat = draw("cat", "face", 40)
    user.press("Draw")
    bars, seen = user.window.draw.guesses.bars, []
    user.window.draw.guesses.guessed.connect(lambda: seen.append(tuple(bars.guesses)))
    user.drag(user.window.draw.canvas, [(100, 100), (300, 120)])
    user.wait()
    assert seen
    assert "cat" not in user.window.draw.guesses.verdict.text()
    user.keys("C")
    user.draw(cat)
    assert len(set(seen)) > 2
    assert user.window.draw.guesses.verdict.text() == "My guess: cat"
    user.keys("P", wait=False)
    user.until(lambda: user.window.stage.player.is_playing)


def test_a_researcher_compares_models_explores_a_confusion_and_exports(
    launch, collection, pick_file, tmp_path
):
    collection.edit.label(collection.ids("label=fish")[:6], "trout")
    user = launch(collection.path)
    view = user.window.models
    user.press("Models")
    view.protocol = Protocol(folds=2)
    user.press("Compare models")
    assert len(view.results.table.rows) == 6
    user.click_row(view.results.table, "One-vs-all SVM")
    assert "no category's SVM said yes" in view.results.findings.text()

    user.click_tab(view.tabs.tabBar(), 1)
    matrix, tree = view.confusions.matrix, view.confusions.tree
    figure = matrix.figure
    row, column = (figure.order.tolist().index(figure.names.index(n)) for n in ("fish", "trout"))
    user.click(matrix, matrix.position(column, row))
    behind = view.confusions.behind.sketches.ids
    assert set(user.collection.values("label", behind)) == {"fish"}
    assert {figure.names[leaf] for leaf in tree.plot.figure.marked} == {"fish", "trout"}
    user.click_tile(view.confusions.behind.sketches, 0)
    user.click(tree.tracer)
    assert "picks fish" in tree.outcome.text()
    user.click(tree.plot, tree.plot.position(*tree.plot.figure.places[5]))
    assert len(view.confusions.behind.sketches.all_ids) == 12

    for name, title in (("m.svg", "The matrix…"), ("t.png", "The tree…"), ("m.csv", "The matrix…")):
        pick_file(tmp_path / name)
        with user.answering("Export…", lambda dialog: dialog.sides[0].setValue(127)):
            trigger(user, title)
    assert "trout" in "".join(ElementTree.parse(tmp_path / "m.svg").getroot().itertext())
    assert Image.open(tmp_path / "t.png").width == 5 * 300
    assert "bicycle,12,0,0,0,0" in (tmp_path / "m.csv").read_text().splitlines()

    tree.cut.setFocus()
    user.keys("Right")
    assert tree.outcome.text().startswith("4 categories: 100.0% right")
    with user.answering("Merge"):
        user.press("Merge…")
    assert user.session.overview.categories["fish + trout"] == 12
    user.keys("Right")
    assert view.confusions.warning.isVisible()
    assert "Out of date" in view.confusions.warning.text()
    assert not tree.merge.isEnabled()
    assert all("stale" in row.values[-1] for row in view.results.table.rows)


def test_a_researcher_picks_the_models_and_is_shown_the_best(user):
    def tick_only_the_first_two(dialog):
        for row in range(2, 6):
            area = dialog.models.visualItemRect(dialog.models.item(row))
            user.click(dialog.models, QPointF(area.left() + 14, area.center().y()))

    view = user.window.models
    user.press("Models")
    with user.answering("Compare", tick_only_the_first_two):
        user.press("Choose models…")
    accuracies = {run.model: run.evaluation.test_accuracy for run in view.runs.values()}
    assert list(accuracies) == ["knn", "gda"]
    assert accuracies[view.run.model] == max(accuracies.values())


def test_a_researcher_browses_how_people_draw_a_fish(user, pick_file, tmp_path):
    view, detail = user.window.styles, user.window.styles.detail
    user.press("Styles")
    user.keys("Down", "Down", "Up", wait=False)
    user.wait()
    assert (detail.found.category, len(detail.rows)) == ("fish", 2)
    assert detail.rows[0].words.text()
    user.press("Cluster all")
    assert all(row.values[1] for row in view.overview.rows)
    ranked = [row.values[2] or 0 for row in view.overview.rows]
    assert ranked == sorted(ranked, reverse=True)

    user.click(detail.rows[0].name)
    user.type("cottage")
    user.keys("Return")
    trigger(user, "Tag sketches with their style's name")
    assert set(user.collection.ids("tags=cottage")) == set(detail.rows[0].ids)
    pick_file(tmp_path / "sheet.svg")
    with user.answering("Export…"):
        trigger(user, "Export a contact sheet…")
    assert "fish: cottage (6 of 12)" in (tmp_path / "sheet.svg").read_text()

    assert not detail.chart.isVisible()
    user.click(detail.tuner)
    user.click(detail.chart, detail.chart.position(3, detail.found.silhouette))
    assert len(detail.rows) == 3
    user.click(detail.rows[0].replay)
    assert user.window.stage.ids.tolist() == detail.rows[0].ids.tolist()


def test_a_curator_labels_from_the_keyboard_audits_and_exports(
    launch, collection, entries, pick_file, tmp_path
):
    collection.edit.label(range(33, 49), None)
    collection.edit.label([1], "mug")
    collection.add([replace(entries[2], name="copy")])
    export(collection, tmp_path / "in.ndjson")
    user, truth = launch(tmp_path / "in.ndjson"), {n: e.label for n, e in enumerate(entries, 1)}
    labelling, audit = user.window.review.labelling, user.window.review.audit
    user.keys("Ctrl+6")
    first = labelling.one_by_one.queue.current
    assert first == min(
        labelling.backlog.guesses, key=lambda i: labelling.backlog.guesses[i][0].probability
    )
    user.keys("Right", "Left")
    assert labelling.one_by_one.queue.current == first
    user.type(truth[first][:2])
    user.keys("Tab", "Return")
    second = labelling.one_by_one.queue.current
    user.keys("1")
    assert [e.label_source for e in user.collection.entries([first, second])] == ["user", "model"]
    user.keys("Ctrl+Z")
    assert user.collection.entry(second).label is None
    assert labelling.one_by_one.queue.current == second

    user.choose(labelling.mode, "Grouped by suggestion")
    while labelling.pages.grid.isVisible():
        user.keys("Return")
    assert user.collection.values("label", range(33, 49)) == [truth[i] for i in range(33, 49)]

    user.click_tab(user.window.review.tabs.tabBar(), user.window.review.tabs.indexOf(audit))
    user.press("Run the audit")
    user.keys("A")
    user.click_tab(audit.kinds, 3)
    user.keys("A")
    pick_file(tmp_path / "clean.csv")
    with user.answering("Choose where…", lambda dialog: dialog.clean.setChecked(True)):
        user.keys("Ctrl+E")
    with (tmp_path / "clean.csv").open() as file:
        assert [row["label"] for row in csv.DictReader(file)] == list(truth.values())


def test_a_curator_who_changes_the_source_sees_only_its_suggestions(launch, collection):
    names = {name: f"my {name}" for name in collection.overview().categories}
    collection.edit.rename_categories(names)
    collection.edit.label(range(33, 49), None)
    user = launch(collection.path)
    labelling = user.window.review.labelling
    user.keys("Ctrl+6")
    assert labelling.one_by_one.bars.guesses[0].label in names.values()
    user.choose(labelling.source, "Use Draw's model")
    assert labelling.one_by_one.bars.guesses[0].label not in names.values()
    user.choose(labelling.mode, "Grouped by suggestion")
    assert labelling.pages.label not in names.values()
    user.choose(labelling.source, "Learn from my labels")
    assert labelling.pages.label in names.values()


def test_a_teacher_trains_on_five_examples_of_three_new_things(launch):
    user, things = (
        launch(),
        {"blip": ("key", "antique"), "zorp": ("tree", "fir"), "quux": ("mug", "round")},
    )
    view = user.window.draw
    with user.answering("OK", lambda dialog: dialog.findChild(QLineEdit).setText("Class 3b")):
        user.keys("Ctrl+N")
    for name, kind in things.items():
        user.click(view.label)
        user.keys("Ctrl+A")
        user.type(name)
        for seed in range(5):
            user.draw(draw(*kind, seed))
            user.press("Add to collection")
    assert user.session.overview.categories == dict.fromkeys(things, 5)
    with user.answering("Train"):
        user.keys("Ctrl+T")
    assert view.guesses.model.currentText().startswith("Class 3b")
    for name, kind in things.items():
        user.draw(draw(*kind, 77))
        assert view.guesses.verdict.text() == f"My guess: {name}"
        user.press("Clear")
