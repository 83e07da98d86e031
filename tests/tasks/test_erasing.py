"""Erased sketches leave no trace, and do not come back."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from sketchstudio import (
    Among,
    Collection,
    Entry,
    Question,
    StudioError,
    Where,
    annotate,
    crop,
    erase,
    evaluate,
    import_sources,
    merge,
    share,
    vectors,
)
from sketchstudio.cli import run
from sketchstudio.collection.facts import DISMISSED
from sketchstudio.sketch import Medium
from sketchstudio.sketch.medium import Box, Pen
from sketchstudio.sketch.pictures.files import decode
from sketchstudio.starter import draw
from sketchstudio.tasks.browsing import thumbnail
from sketchstudio.tasks.comparing import Design, SavedComparison, saved_comparisons
from tests.tasks.planted import BOX, SECRET, contents, page, saved


@pytest.fixture
def own_cache(home):
    (home / "cache").unlink()
    return home / "cache"


def test_erasing_leaves_no_trace_and_nothing_comes_back(own_cache, collection, tmp_path):
    noise = np.random.default_rng(0).integers(0, 30, (720, 600, 3), np.uint8)
    photo = Image.fromarray(np.asarray(page(1).resize((600, 720))).clip(30) - noise)
    photo.save(source := tmp_path / "secret-child.png")
    import_sources(collection, source)
    collection.add([Entry("secret-removed", draw("sun", "rays"))])
    edit, ids = collection.edit, [49, 50]
    edit.annotate("Who", {"child": {49: "secret-id", 50: "secret-id", 1: "other"}})
    edit.note(ids, "secret-earlier")
    edit.label(ids, "secret-label")
    edit.add_question("what", Question("guess"))
    edit.rate("what", "ann", {49: "secret-answer", 1: "bike"})
    edit.decide("Dismiss", DISMISSED, {json.dumps(["label", 49, "secret-label"]): "dismissed"})
    collection.save_copy(tmp_path / "copy.sketches")
    with Collection(tmp_path / "copy.sketches") as copy:
        copy.edit.note(ids, "secret-merged")
    merge(collection, tmp_path / "copy.sketches")
    traces = [source.read_bytes()[200:232], draw("sun", "rays").points.tobytes()[:32]]
    for box in (None, (0, 0.1, 1, 1), BOX):
        edit.crop([49], box)
        thumbnail(*collection.sketches([49]), 64)
        traces += collection.digests(ids)
        traces += [row.astype("<f2").tobytes() for row in vectors(collection, "layout")[-2:]]
    others = vectors(collection, "layout")[:48]
    evaluate(collection, "knn", "layout", folds=2, where="name!=secret-removed,secret-child.png")
    edit.remove([50])

    def found():
        everything = b"".join([*contents(own_cache), collection.path.read_bytes()])
        return [trace for trace in traces if trace in everything] + SECRET.findall(everything)

    assert set(traces) <= set(found())
    assert list(own_cache.rglob("*.png"))
    with pytest.raises(StudioError, match="would erase 2 sketches"):
        erase(collection, "child=secret-id")
    assert erase(collection, "child=secret-id", yes=True).erased == 2
    assert (found(), list(own_cache.rglob("*.png"))) == ([], [])
    assert (vectors(collection, "layout") == others).all()

    report = merge(collection, tmp_path / "copy.sketches")
    assert (report.applied, [(n.kind, n.sketches) for n in report.notes]) == (0, [("left_out", 2)])
    assert found() == []
    report = import_sources(collection, source)
    assert (report.added, report.already_there, report.erased) == (0, 0, 1)
    assert collection.values("what", [1]) == ["bike"]
    for move in (collection.history.undo, collection.history.redo):
        assert list(iter(move, None))
        assert collection.count() == 48
    assert edit.add(Entry("new", draw("cat", "face"))).id == 51

    with Collection(tmp_path / "copy.sketches") as copy:
        report = merge(copy, collection.path)
        assert (report.changes["removal"], report.notes[0].sketches) == (2, 2)


def test_word_of_an_erasure_passes_through_a_copy_that_only_merged_it(collection, tmp_path):
    for name in "bc":
        collection.save_copy(tmp_path / f"{name}.sketches")
    erase(collection, Among([1]), yes=True)
    with Collection(tmp_path / "b.sketches") as b, Collection(tmp_path / "c.sketches") as c:
        assert merge(b, collection.path).to_erase == merge(c, b.path).to_erase == [1]


@pytest.mark.parametrize("options", [{"y_up": True}, {"time_unit": "s"}, {"columns": ["time="]}])
def test_an_erased_drawing_stays_out_however_its_table_is_read(own_cache, tmp_path, options):
    rows = (f"{name},{i * i},{i + ord(name)},{20 * i}" for name in "ab" for i in range(9))
    (table := tmp_path / "log.csv").write_text("\n".join(["sketch_id,x,y,t", *rows]))
    with Collection(tmp_path / "log.sketches", create=True) as study:
        import_sources(study, table)
        erase(study, "name~a", yes=True)
        assert import_sources(study, table, **options).erased == 1


def test_the_commands_share_and_erase(collection, tmp_path, capsys):
    file = str(collection.path)
    assert run(["share", file, str(tmp_path / "a.sketches"), "--where", "label=mug", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["shared"] == 12
    for refused in (["--yes"], ["--where", "label=mug"]):
        assert run(["erase", file, *refused]) != 0
    assert collection.count() == 48
    capsys.readouterr()
    assert run(["erase", file, "--where", "label=mug", "--yes", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"erased": 12}
    assert merge(collection, tmp_path / "a.sketches").applied == 0


def test_pens_and_page_are_shared_and_erased_with_their_sketch(own_cache, collection, tmp_path):
    for seed, colour in enumerate(["#123456", "#abcdef"]):
        medium = Medium(pens=(Pen(colour, 2),), page=Box(0, 0, 800, 600))
        collection.add([Entry(colour[1:3], replace(draw("sun", "rays", seed), medium=medium))])
    with Collection(share(collection, tmp_path / "shared.sketches", "name=12").path) as copy:
        assert copy.sketches([49])[0].medium == collection.sketches([49])[0].medium
        assert b"#abcdef" not in copy.path.read_bytes()
    assert b"#abcdef" in collection.path.read_bytes()
    erase(collection, "name=ab", yes=True)
    assert b"#abcdef" not in collection.path.read_bytes()


def test_erasing_keeps_the_comparisons_that_do_not_name_the_erased(own_cache, collection):
    collection.edit.annotate("Who", {"child": {1: "secret-id", 2: "b", 3: "c"}})
    kept = SavedComparison(Design("strokes", "label"), (Where("child", "!=", "b"),))
    kept.save(collection, "kept")
    kept._replace(scope=(Where("child", "!=", "b", "secret-id"),)).save(collection, "without")
    SavedComparison(Design("strokes", "child", baseline="secret-id")).save(collection, "against")
    report = erase(collection, "child=secret-id", yes=True)
    assert [note.kind for note in report.notes] == ["left_out", "left_out", "caution"]
    assert {name: each.scope for name, each in saved_comparisons(collection).items()} == {
        "kept": kept.scope
    }
    assert SECRET.findall(collection.path.read_bytes()) == []


@pytest.mark.parametrize(("kind", "box"), [("JPEG", None), ("JPEG", BOX), ("PNG", BOX)])
def test_an_erased_picture_does_not_come_back_with_no_stamp(own_cache, tmp_path, kind, box):
    photo = saved(page(1), kind)
    exported = Entry("a.png", saved(decode(photo.picture, box), "PNG"))
    another = Entry("b.png", saved(decode(saved(page(2), kind).picture, box), "PNG"))
    with (
        Collection(tmp_path / "ours.sketches", create=True) as ours,
        Collection(tmp_path / "theirs.sketches", create=True) as theirs,
    ):
        ours.add([Entry("a", photo)])
        crop(ours, box)
        crop(ours, None)
        erase(ours, "name=a", yes=True)
        assert (theirs.add([exported, another]), ours.add([exported])) == (2, 0)
        merge(ours, theirs)
        assert ours.values("name", ours.ids()) == ["b.png"]


def test_erasing_forgets_a_table_that_was_only_about_them(own_cache, collection, tmp_path):
    first, second = collection.values("name", [1, 2])
    for stem, names in (("secret-child", [first]), ("class", [first, second])):
        path = tmp_path / f"{stem}.csv"
        path.write_text(f"name,{stem[-5:]}_age\n" + "".join(f"{name},5\n" for name in names))
        annotate(collection, path)
    erase(collection, Where("name", "=", first), yes=True)
    assert SECRET.findall(collection.path.read_bytes()) == []
    assert [path.name for path in collection.sources()] == ["class.csv"]
    assert collection.history.undo().title == "Annotate from class.csv"
