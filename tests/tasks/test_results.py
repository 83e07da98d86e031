"""What all tasks share: the shape of a result, checked options, and what happens when stale."""

import json
import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline

import sketchstudio as ss
from sketchstudio.features import Layout
from sketchstudio.sketch.ink import ink
from sketchstudio.starter import draw
from sketchstudio.tasks.exploring import SketchMap
from sketchstudio.tasks.reviewing import Audit
from sketchstudio.tasks.styles import CategoryStyles

TASKS = {
    "audit": lambda c: ss.audit(c, "layout"),
    "classify": lambda c: ss.classify(c, "fast"),
    "effect": lambda c: ss.effect(c, "strokes", by="label"),
    "compare": lambda c: ss.compare(c, "strokes", by="label"),
    "describe": lambda c: ss.describe(c, "layout"),
    "evaluate": lambda c: ss.evaluate(c, ["knn", "ridge"], "layout", folds=2),
    "info": ss.info,
    "make_map": lambda c: ss.make_map(c, "layout"),
    "predict": lambda c: ss.predict(c, "ink_area", features="layout"),
    "similarity": lambda c: ss.similarity(c, within="label", features="layout"),
    "similarity_between": lambda c: ss.similarity_between(c, "label", features="layout"),
    "similar": lambda c: ss.similar(c, 1, features="layout"),
    "styles": lambda c: ss.styles(c, "house", "layout"),
    "suggest": ss.suggest,
    "suggest_parts": ss.suggest_parts,
    "train": lambda c: ss.train(c, "ridge", "layout"),
}


@pytest.mark.parametrize("name", TASKS)
def test_every_result_has_one_shape(collection, name):
    result = TASKS[name](collection)
    rows = json.loads(json.dumps(list(result.records())))
    frame = result.to_frame()
    assert type(frame) is pd.DataFrame
    assert [list(frame.columns)] * len(frame) == [list(row) for row in rows]
    assert all(note.kind for note in result.notes)
    assert result.methods.endswith(f"Sketch Studio {ss.__version__}.")
    assert len(repr(result)) < 600
    assert "<" in result._repr_html_()
    assert result.call.task == name


def test_a_kept_result_remembers_its_call_and_can_be_run_again(collection):
    made = ss.make_map(collection, "layout", where="label=house,fish")
    call = SketchMap.load(collection).call
    source = "ss.make_map(c, features='layout', where=[ss.Where('label', '=', 'house', 'fish')])"
    assert call.as_python() == made.call.as_python() == source
    for again in (call.run(collection), eval(source, {"ss": ss, "c": collection})):
        assert np.array_equal(again.ids, made.ids)


def test_every_kept_result_goes_stale_in_the_same_way(collection):
    for name in ("audit", "evaluate", "make_map", "styles"):
        TASKS[name](collection)

    def kept():
        kinds = (Audit, SketchMap, CategoryStyles)
        return [*ss.saved_runs(collection), *(r for k in kinds for r in k.load_all(collection))]

    assert [each.stale for each in kept()] == [False] * 5
    collection.edit.remove(collection.ids("label=house")[:1])
    assert all(each.stale and each.notes[-1].kind == "stale" for each in kept())


@pytest.mark.parametrize("in_window", [False, True])
def test_a_stale_value_does_not_leave(collection, tmp_path, in_window):
    collection.shows_stale = in_window
    ss.evaluate(collection, "knn", "hog-bof", folds=2)
    right = collection.ids(["knn.correct=yes", "label=fish"])[:1]
    collection.edit.label(right, "house")
    frame = ss.table(collection)
    assert frame["knn.correct"].isna().all()
    assert [note.kind for note in frame.attrs["notes"]] == ["stale"]
    exported = ss.export(collection, tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["knn.prediction"].isna().all()
    assert [note.kind for note in exported.notes] == ["stale"]
    collection.history.undo()
    assert ss.table(collection)["knn.correct"].notna().all()


def test_a_stale_value_chooses_no_sketch(collection):
    ss.evaluate(collection, "knn", "hog-bof", folds=2)
    collection.edit.label(collection.ids("label=fish")[:1], "house")
    with pytest.raises(ss.StudioError, match=r"knn\.correct is stale"):
        ss.table(collection, "knn.correct=yes")
    with pytest.raises(ss.StudioError, match=r"knn\.confidence is stale"):
        ss.compare(collection, "knn.confidence")
    [run] = ss.saved_runs(collection)
    assert [note.kind for note in ss.compare_runs(run, run).notes] == ["stale"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda c: ss.evaluate(c, "knn", fold=2), "no option fold; did you mean folds"),
        (lambda c: ss.evaluate(c, "knn", folds=1), "folds must be a whole number of at least 2"),
        (lambda c: ss.evaluate(c, "knn", settings={"K": 1}), "has the parameter K"),
        (lambda c: ss.evaluate(c, "knn", settings={"gda": {"k": 1}}), "gda has no parameter k"),
        (lambda c: ss.table(c.path), "collection must be a Collection"),
        (lambda c: ss.table(c, where=[1, 2]), "where takes conditions"),
        (lambda c: ss.similar(c, 10_000), "no sketch has the id 10000"),
        (lambda c: ss.audit(c, np.ones((3, 2))), "one row for each of 48"),
        (lambda c: ss.classify(3), "sources must be"),
        (lambda c: list(ss.classify(np.ones((9, 2)))), "Sketch.from_strokes"),
        (lambda c: ss.compare(c), "missing a required argument"),
        (lambda c: ss.compare(c, "strokes", by=""), "cannot be empty"),
        (lambda c: ss.effect(c, "strokes", "label", adjust=np.zeros(3)), "adjust must be a list"),
        (lambda c: ss.evaluate(c, "knn", set="k"), "settings must be a dictionary"),
        (lambda c: ss.classify(c, "x" * 300), "xxx"),
        (lambda c: c.add([ss.Entry("one", [[(0, 0), (1, 1)]])]), "add takes entries"),
        (lambda c: c.edit.tag([1], None), "add must be a list"),
        (lambda c: c.edit.rate("neat", "a", [3, 4]), "answers must be a dictionary"),
        (lambda c: c.edit.name_part(1, "0", "fin"), "strokes must be a list"),
        (lambda c: c.ids(order=3), "order must be text"),
        (lambda c: c.count(ss.Where("age", ["="], 3)), "operator must be text"),
        (lambda c: ss.Where(None, "=", 1), "field must be text"),
        (lambda c: ss.load_recogniser(None), "name must be text or a Path"),
        (lambda c: ss.save_model(ss.load_recogniser("fast"), None), "path must be"),
        (lambda c: ss.load_recogniser("fast").guess(c.ids()), "sketches must be a list"),
    ],
)
def test_a_bad_argument_is_named(collection, call, message):
    with pytest.raises(ss.StudioError, match=message):
        call(collection)


def test_a_setting_reaches_the_models_that_have_it(collection):
    runs = ss.evaluate(collection, ["knn", "ridge"], "layout", folds=2, settings={"k": 1})
    assert [run.settings for run in runs] == [{"k": 1}, {}]
    assert pickle.loads(pickle.dumps(runs)).to_frame().equals(runs.to_frame())


def test_options_take_the_command_lines_texts_and_a_notebooks_arrays(collection):
    [run] = ss.evaluate(
        collection, model=np.array(["knn", "knn"]), features="layout", folds=2, set="k=1"
    )
    assert run.settings == {"k": 1}
    among = pd.Series(["fish", "house"]).unique()
    [found] = ss.classify(collection.sketches([1]), "fast", among=among)
    assert {each["label"] for each in found.record()["predictions"]} == set(among)


def test_a_data_frame_fills_fields(collection):
    frame = ss.table(collection, fields=["strokes"]).rename(columns={"strokes": "twice"}) * 2
    collection.edit.annotate("Twice", frame)
    assert collection.values("twice", frame.index) == frame["twice"].tolist()


def test_row_numbers_are_not_taken_for_ids(collection):
    collection.edit.add_question("neat", ss.Question("scale", "How neat?", low=1, high=7))
    frame = pd.DataFrame({"neat": [3, 4, 5]}).query("neat > 3")
    for edit in (
        lambda rows: collection.edit.annotate("Fill", rows.rename(columns={"neat": "size"})),
        lambda rows: collection.edit.annotate("Fill", {"mood": rows["neat"]}),
        lambda rows: collection.edit.rate("neat", "Ann", rows["neat"]),
    ):
        with pytest.raises(ss.StudioError, match="may be row numbers"):
            edit(frame)
        edit(frame.rename_axis("id"))
    assert [collection.values(name, [1, 2]) for name in ("size", "mood", "neat")] == [[4, 5]] * 3


@pytest.mark.parametrize(
    "use",
    [
        lambda c, ids: c.edit.label(ids, "x"),
        lambda c, ids: c.edit.tag(ids, "x"),
        lambda c, ids: c.edit.tag_groups([("x", ids)]),
        lambda c, ids: c.edit.note(ids, "x"),
        lambda c, ids: c.edit.exclude(ids),
        lambda c, ids: c.edit.remove(ids),
        lambda c, ids: c.edit.revert_labels(ids),
        lambda c, ids: c.edit.crop(ids, None),
        lambda c, ids: c.edit.accept(pd.Series("x", ids)),
        lambda c, ids: c.edit.add_question("q", ss.Question("guess", sample="x"), ids),
        lambda c, ids: c.values("label", ids),
        lambda c, ids: c.sketches(ids),
        lambda c, ids: list(c.entries(ids)),
        lambda c, ids: c.erase(ids),
        lambda c, ids: ss.Among(ids),
        lambda c, ids: ss.describe(c, pd.DataFrame(1.0, ids, ["x"]), where=ss.Among([1, 2])),
    ],
)
def test_whatever_takes_ids_takes_a_tables_index_and_no_row_numbers(collection, use):
    frame = ss.table(collection, fields=["label"])
    with pytest.raises(ss.StudioError, match="may be row numbers"):
        use(collection, frame.reset_index().iloc[[1, 2]].index)
    assert (len(collection), collection.history.next_undo()) == (48, None)
    use(collection, frame.iloc[:2].index)


def test_a_column_holds_ids_only_if_it_is_called_id(collection):
    frame = ss.table(collection)
    for use in collection.edit.exclude, ss.Among, partial(collection.values, "label"):
        with pytest.raises(ss.StudioError, match="other values"):
            use(frame.strokes.astype(int))
        use(frame.reset_index()["id"][:2])
    assert collection.ids("excluded=yes").tolist() == [1, 2]


def test_classify_takes_what_a_notebook_has(collection, tmp_path):
    house = draw("house", "front", seed=99)
    ss.export(collection, tmp_path / "out", ss.Among(collection.ids("label=house")[:1]))
    [path] = (tmp_path / "out").rglob("*.svg")
    for source in (house, ss.Entry("mine", house), str(path), path, 255 - ink(house)):
        [found] = ss.classify(source)
        assert found.recognition.guesses[0].label == "house"
    found = ss.classify([house, collection], "fast")
    assert len(found.to_frame()) == len(list(found)) == 1 + len(collection)


def test_own_vectors_can_be_an_array_or_a_frame(collection):
    points, table = ss.vectors(collection, "layout"), ss.table(collection)
    expected = ss.similar(collection, 1, 5, "layout").names
    by_id, by_name = (pd.DataFrame(points, index) for index in (table.index, table["name"]))
    for given in (points, by_id[::-1], by_name.sample(frac=1, random_state=0)):
        assert ss.similar(collection, 1, 5, given).names == expected
    [run] = ss.evaluate(collection, "knn", points, folds=2)
    assert run.evaluation.test_accuracy > 0.8


def test_a_drawing_finds_itself(collection):
    assert ss.similar(collection, collection.sketches([7])[0], features="layout").ids[0] == 7


def test_features_start_a_pipeline(collection):
    ids, labels = collection.labelled()
    pipeline = make_pipeline(Layout(), RidgeClassifier()).fit(collection.sketches(ids), labels)
    assert pipeline.predict([draw("house", "front", seed=99)]).tolist() == ["house"]


def test_every_public_name_says_what_it_does():
    assert [name for name in ss.__all__ if not getattr(ss, name).__doc__] == []
