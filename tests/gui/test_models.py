import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from sketchstudio.collection import Where
from sketchstudio.models.catalogue import MODELS, PAPER_MODELS
from sketchstudio.session import Scope
from sketchstudio.tasks.evaluating import Protocol, evaluate
from sketchstudio.tasks.training import train


def add_field(collection, name, values):
    collection.edit.add_field(name, "text")
    ids, values = collection.ids(), np.array(values)
    for value in set(values.tolist()):
        collection.edit.set_value(ids[values == value], name, value)


@pytest.fixture
def study(launch, collection):
    """Six children. `guess` is the label, but takes three mugs for fish."""
    ids = collection.ids()
    guesses = np.array(collection.values("label", ids))
    guesses[np.flatnonzero(guesses == "mug")[:3]] = "fish"
    add_field(collection, "guess", guesses)
    add_field(collection, "child", [f"child {i // 8}" for i in range(len(ids))])
    add_field(collection, "split", ["train"] * 32 + ["test"] * 16)
    user = launch(collection.path)
    user.press("Models")
    return user


def run_only_nearest_neighbours(user):
    def untick_the_rest(dialog):
        for row in range(1, len(PAPER_MODELS)):
            if dialog.models.item(row).checkState().value:
                area = dialog.models.visualItemRect(dialog.models.item(row))
                user.click(dialog.models, QPointF(area.left() + 14, area.center().y()))

    with user.answering("Compare", untick_the_rest):
        user.press("Choose models…")


def score_the_guesses(user):
    def choose_column(dialog):
        user.choose(dialog.scored, "The guesses in guess")
        dialog.out_of_fold.click()

    with user.answering("Score", choose_column):
        user.button("Score…").click()


def test_compare_models_runs_the_papers_six_even_after_a_custom_choice(study):
    view = study.window.models
    view.protocol = Protocol(folds=2)
    run_only_nearest_neighbours(study)
    assert [run.model for run in view.runs.values()] == ["knn"]
    study.press("Compare models")
    assert sorted(run.model for run in view.runs.values()) == sorted(PAPER_MODELS)
    scores = view.results.chart.figure.scores
    assert [score.accuracy for score in scores] == [
        r.evaluation.test_accuracy for r in view.runs.values()
    ]
    study.click(view.results.chart, view.results.chart.position(0.5, 2))
    assert view.run.title == scores[2].model


def test_the_papers_study_is_one_click(user, monkeypatch):
    monkeypatch.setattr("sketchstudio.gui.models.view.PAPER_MODELS", ["knn"])
    user.press("Models")
    user.press("Run the paper's study")
    run = user.window.models.run
    assert (run.features, run.evaluation.folds) == ("hog-bof", 10)


def test_folds_are_grouped_or_split_by_a_field_within_the_scope(study):
    view = study.window.models

    def group_by_child(dialog):
        dialog.folds.setValue(3)
        study.choose(dialog.group, "child")

    study.session.set_scope(Scope((Where("label", "!=", "fish"),)))
    with study.answering("OK", group_by_child):
        study.press("How models are tested")
    run_only_nearest_neighbours(study)
    children = study.collection.values("child", view.run.ids)
    assert len(set(zip(children, view.run.evaluation.fold_of, strict=True))) == 6
    assert (len(view.run.ids), view.run.evaluation.folds) == (36, 3)

    def use_the_split(dialog):
        study.choose(dialog.split, "The split in split")
        study.choose(dialog.group, "Nothing")

    with study.answering("OK", use_the_split):
        study.press("How models are tested")
    run_only_nearest_neighbours(study)
    assert view.protocol_button.text() == "Split by split, not grouped"
    assert study.collection.values("split", view.run.ids) == ["test"] * 12


def test_the_participant_is_in_sight_and_groups_the_folds_until_it_is_changed(study):
    view, choice = study.window.models, study.window.models.participant.choice
    assert (choice.isVisible(), choice.currentText()) == (True, "child")
    run_only_nearest_neighbours(study)
    assert view.run.evaluation.folds == 6
    study.choose(choice, "None")
    assert study.collection.participant is None
    run_only_nearest_neighbours(study)
    assert view.run.evaluation.folds == 10
    study.keys("Ctrl+Z")
    assert choice.currentText() == "child"


def test_a_column_of_predictions_has_its_own_mistakes_and_a_paired_test(study):
    view, browse = study.window.models, study.window.browse
    evaluate(study.collection, ["ova-svm"], folds=3)
    score_the_guesses(study)
    assert view.run.evaluation.test_accuracy == 45 / 48
    study.press("Its mistakes")
    assert [browse.grid.captions[i] for i in browse.grid.ids] == ["mug → fish"] * 3

    study.press("Models")
    assert study.session.scope.conditions == ()
    study.click_tab(view.tabs.tabBar(), 2)
    versus = view.head_to_head
    assert versus.verdict.text() == "The difference is no larger than chance could make it."
    assert sorted(versus.only_second.sketches.ids) == sorted(view.run.mistakes)
    assert set(versus.only_second.sketches.captions.values()) == {"mug → fish"}


def test_a_shipped_model_is_scored_without_training(study):
    view = study.window.models
    with study.answering("Score", lambda dialog: dialog.scored.show_value("ova-svm")):
        study.button("Score…").click()
    assert (view.run.model, view.run.evaluation.train_accuracy) == ("ova-svm", None)
    study.click_tab(view.tabs.tabBar(), 1)
    assert "bicycle" in view.confusions.tree.plot.figure.names
    study.click_tab(view.tabs.tabBar(), 0)
    with study.answering("Score", lambda dialog: dialog.among_labels.click()):
        study.button("Score…").click()
    assert "choosing among 4 categories" in view.run.method


def test_a_file_of_probabilities_leads_to_where_it_fails(study, pick_file, tmp_path):
    view, ids = study.window.models, study.collection.ids()
    classes, truth = np.unique(study.collection.values("label", ids), return_inverse=True)
    weak = np.array(study.collection.values("split", ids)) == "test"
    chances = 0.02 + 0.92 * np.eye(4)[(truth + weak) % 4]
    names = study.collection.values("name", ids)
    np.savez(pick_file(tmp_path / "my.npz"), names=names, classes=classes, probabilities=chances)
    study.session.edit(lambda c: c.edit.rename_field("split", "batch"))
    study.wait()
    study.choose(view.participant.choice, "None")
    with study.answering("Score", lambda d: (d.open_file.click(), d.out_of_fold.click())):
        study.button("Score…").click()
    assert (view.run.title, len(view.run.mistakes)) == ("my.npz", 16)
    study.click_tab(view.tabs.tabBar(), 3)
    found = view.weak_slices
    assert [row.values[:3] for row in found.table.rows] == [("batch = test", 16, 0)]
    assert sorted(found.sketches.sketches.all_ids) == ids[weak].tolist()
    study.session.edit(lambda c: c.edit.rename_field("batch", "side"))
    study.wait()
    assert found.table.rows[0].key == "side = test"
    study.click(found.sketches.all)
    assert sorted(study.window.browse.grid.ids) == ids[weak].tolist()


def test_a_result_can_audit_the_labels(study):
    view, [mug, *_] = study.window.models, study.collection.ids("label=mug")
    study.session.edit(lambda c: c.edit.label([mug], "fish"))
    study.wait()
    evaluate(study.collection, "gda", "fast", folds=3)
    study.session.refresh()
    study.wait()
    study.button("Audit, export or forget").menu().actions()[0].trigger()
    study.wait()
    audit = study.window.review.audit
    assert audit.isVisible()
    assert audit.found.by_kind["label"][mug].suggested == "mug"
    assert not view.isVisible()


def test_it_opens_on_a_current_run_though_a_stale_one_scored_higher(launch, collection):
    evaluate(collection, predictions="imported_label")
    collection.edit.label(collection.ids()[:6], "mug")
    add_field(collection, "guess", ["mug"] * len(collection))
    evaluate(collection, predictions="guess")
    user = launch(collection.path)
    user.press("Models")
    assert user.window.models.run.model == "guess"


def test_an_in_sample_run_is_marked_wherever_it_is_shown(launch, collection, tmp_path):
    train(collection, "ridge", "layout", out=tmp_path / "mine.sketchmodel")
    evaluate(collection, [tmp_path / "mine.sketchmodel", "knn"], "layout", folds=2)
    user = launch(collection.path)
    user.press("Models")
    view = user.window.models
    assert not view.run.in_sample
    user.click(view.results.chart, view.results.chart.position(0.5, 0))
    user.click_tab(view.tabs.tabBar(), 1)
    shown = [
        view.results.table.rows[0].values[0],
        view.results.chart.figure.scores[0].model,
        view.results.stale.text(),
        view.run_choice.currentText(),
        view.confusions.warning.text(),
        view.confusions.matrix.canvas.own_labels.title,
        view.confusions.tree.plot.canvas.own_labels.title,
    ]
    assert [text for text in shown if "in-sample" not in text.lower()] == []


def test_a_split_is_made_and_goes_out_as_a_training_set(user, pick_file, tmp_path):
    with user.answering("Split", lambda dialog: dialog.test.setValue(25)):
        user.session.command_requested.emit("split")
    user.press("Test models on it")
    assert user.window.models.protocol.split == "split"
    (folder := pick_file(tmp_path / "set")).mkdir()
    kind = "A training set of square pictures, in folders"
    with user.answering("Choose where…", lambda dialog: user.choose(dialog.kind, kind)):
        user.keys("Ctrl+E")
    assert len(list(folder.glob("test/*/*.png"))) == 12


def test_rarely_needed_models_are_under_more(study):
    def count_then_choose(dialog):
        def shown():
            return sum(not dialog.models.isRowHidden(row) for row in range(len(MODELS)))

        assert shown() == 7
        dialog.more.click()
        assert shown() == len(MODELS)

    with study.answering("Cancel", count_then_choose):
        study.press("Choose models…")


def test_own_vectors_serve_models_and_styles(study, pick_file, tmp_path):
    ids, view = study.collection.ids(), study.window.models
    labels = np.unique(study.collection.values("label", ids), return_inverse=True)[1]
    vectors = np.eye(4)[labels] + np.random.default_rng(0).normal(0, 0.01, (len(ids), 4))
    path = pick_file(tmp_path / "mine.npz")
    np.savez(path, names=study.collection.values("name", ids), vectors=vectors)
    view.features.setCurrentText("Your own vectors (.npz)…")
    study.wait()
    path.unlink()
    run_only_nearest_neighbours(study)
    assert (view.run.features, view.run.evaluation.test_accuracy) == (str(path), 1)
    study.press("Styles")
    study.window.styles.features.setCurrentText("mine.npz")
    study.wait()
    assert study.window.styles.detail.found.features == str(path)


def test_reopening_takes_up_the_last_protocol_and_features(launch, collection):
    add_field(collection, "child", [f"child {i // 8}" for i in range(48)])
    evaluate(collection, ["knn"], folds=2)
    evaluate(collection, ["knn"], "layout", folds=3, seed=5, group="child", where="label!=fish")
    view = launch(collection.path).window.models
    assert (view.protocol, view.features.value) == (Protocol((), "child", None, 3, 5), "layout")


def test_a_run_on_another_scope_is_told_apart_and_selected(study):
    view = study.window.models
    view.protocol = Protocol(folds=2)
    run_only_nearest_neighbours(study)
    study.session.edit(lambda c: c.edit.exclude(c.ids("label=fish")[:1], True))
    study.session.set_scope(Scope((Where("label", "!=", "fish"),), "name"))
    view.protocol = Protocol(folds=3, group="child")
    run_only_nearest_neighbours(study)
    table, chart = view.results.table, view.results.chart.figure
    assert [row.values[:2] for row in table.rows] == [
        ["Nearest neighbours (A)", "A: all sketches, 2 folds, grouped by child"],
        ["Nearest neighbours (B)", "B: label ≠ fish, 3 folds, grouped by child"],
    ]
    assert [score.model for score in chart.scores] == [row.values[0] for row in table.rows]
    assert ["Stale" in chart.tip(0, row) for row in (0, 1)] == [True, False]
    assert table.selected_keys == [table.rows[1].key]
    study.session.browse(view.run.ids, "Some")
    study.press("Models")
    assert study.session.scope.order == "name"


def test_top_5_is_shown_only_among_more_than_five_categories(user):
    def shows_top_5():
        user.session.refresh()
        user.press("Models")
        table = user.window.models.results.table
        titles = (table.model().headerData(i, Qt.Orientation.Horizontal) for i in range(9))
        return not table.isColumnHidden(list(titles).index("Top-5 %"))

    evaluate(user.collection, "ridge", "layout", folds=2)
    assert not shows_top_5()
    evaluate(user.collection, "fast")
    assert shows_top_5()
