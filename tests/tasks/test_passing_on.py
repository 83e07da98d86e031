"""Planted secrets are looked for in every export, shared copy and erased file."""

import base64
import io
import json
import re
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw, PngImagePlugin

from sketchstudio import (
    Among,
    Collection,
    Entry,
    Question,
    Sketch,
    StudioError,
    Where,
    annotate,
    convert,
    crop,
    erase,
    evaluate,
    export,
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
from sketchstudio.tasks.exporting import save_sketch
from sketchstudio.tasks.team import workload

BOX = (0, 0.25, 1, 1)
SECRET = re.compile(rb"secret[\w-]*", re.IGNORECASE)


def page(seed, *, signed=False, mode="RGB"):
    """A drawing, and above it a red block that stands for the child's name."""
    image = Image.new(mode, (200, 240), "white")
    pen, sketch = ImageDraw.Draw(image), draw("house", "front", seed)
    low, size = sketch.points.min(axis=0), np.ptp(sketch.points, axis=0).max()
    for stroke in sketch.strokes:
        pen.line(((stroke - low) * 140 / size + (30, 80)).ravel().tolist(), "black", 3)
    if signed:
        pen.rectangle((20, 10, 120, 40), "red")
    return image


def saved(image, kind):
    image.save(file := io.BytesIO(), kind)
    return Sketch(picture=file.getvalue())


def save_pictures(folder):
    exif, turned, text = Image.Exif(), Image.Exif(), PngImagePlugin.PngInfo()
    for each in (exif, turned):
        each[315] = "secret-artist"
        each.get_ifd(0x8825)[18] = "secret-position"
    turned[274] = 6
    text.add_text("Author", "secret-author")
    text.add_itxt("Comment", "secret-zipped", zip=True)
    folder.mkdir(parents=True)
    page(1, signed=True).save(folder / "cropped.jpg", exif=exif)
    page(2, signed=True).save(folder / "cropped.png", pnginfo=text)
    page(3).save(folder / "a.png", pnginfo=text, exif=exif, icc_profile=b"secret-profile")
    page(4).save(
        folder / "b.jpg", exif=exif, comment="secret-note", xmp=b"secret-xmp", progressive=1
    )
    page(5).rotate(90, expand=True).save(folder / "turned.jpg", exif=turned)
    page(6).save(folder / "c.webp", exif=exif)
    page(7).save(folder / "d.tif", description="secret-description")
    page(8, signed=True).save(folder / "e.png", save_all=True, append_images=[page(8)])
    rubbed_out = page(9, signed=True, mode="RGBA")
    ImageDraw.Draw(rubbed_out).rectangle((0, 0, 200, 50), (255, 255, 255, 0))
    ImageDraw.Draw(rubbed_out).rectangle((20, 10, 120, 40), (255, 0, 0, 0))
    rubbed_out.save(folder / "clear.png")
    for name in ("a.png", "b.jpg"):
        with (folder / name).open("ab") as file:
            file.write(b"secret-trailer")


@pytest.fixture
def study(tmp_path, entries, monkeypatch):
    monkeypatch.setenv("SKETCHSTUDIO_AUTHOR", "secret-editor")
    save_pictures(tmp_path / "secret-folder" / "house")
    with Collection(tmp_path / "study.sketches", create=True) as made:
        made.add(entries[:3])
        made.add([Entry("secret-removed", entries[3].sketch, fields={"secret-heading": 1})])
        assert import_sources(made, tmp_path / "secret-folder").added == 9
        assert crop(made, BOX, where="name~cropped").cropped == 2
        edit = made.edit
        edit.rename_field("secret-heading", "age")
        for note in ("secret-overwritten", "kept"):
            edit.note([1], note)
        edit.label([2], "secret-undone")
        made.history.undo()
        edit.annotate("secret-title", {"secret-field": {1: "secret-value"}, "age": {2: 7}})
        edit.add_question("secret-question", Question("guess", "secret-prompt"))
        edit.rate("secret-question", "secret-rater", {1: "secret-answer"})
        edit.add_question("neat", Question("scale"))
        edit.rate("neat", "ann", {1: 3})
        edit.rate("neat", "secret-visitor", {4: 3})
        edit.add_category("secret-category")
        edit.delete_categories(["secret-category"])
        edit.set_participant("secret-field")
        edit.delete_field("secret-field")
        edit.delete_field("secret-question")
        edit.remove([4])
        yield made


def contents(path):
    """A file's or folder's bytes, and those of all that is packed inside."""
    if path.is_dir():
        return [data for each in path.iterdir() for data in contents(each)]
    found = [path.name.encode(), path.read_bytes()]
    if zipfile.is_zipfile(path) and path.suffix != ".sketches":
        with zipfile.ZipFile(path) as archive:
            found += map(archive.read, archive.namelist())
    elif path.suffix == ".ndjson":
        lines = map(json.loads, found[1].splitlines())
        found += [base64.b64decode(line["picture"]) for line in lines if "picture" in line]
    elif path.suffix == ".sketches":
        with closing(sqlite3.connect(path)) as db:
            rows = db.execute("SELECT data FROM drawing")
            found += filter(None, (Sketch.from_bytes(data).picture for (data,) in rows))
    return found


def pictures_without_secrets(path):
    pictures = 0
    for data in contents(path):
        assert SECRET.findall(data) == []
        if data.startswith((b"\x89PNG", b"\xff\xd8")):
            image = Image.open(io.BytesIO(data))
            red, green, _ = np.asarray(image.convert("RGB"), int).T
            assert not (red - green > 100).any()
            assert (dict(image.getexif()), getattr(image, "n_frames", 1)) == ({}, 1)
            assert not SECRET.search(repr(image.info).encode())
            pictures += 1
    return pictures


@pytest.mark.parametrize(
    ("name", "options", "pictures"),
    [
        ("out.ndjson", {}, 9),
        ("out.zip", {}, 9),
        ("out", {"png": True}, 12),
        ("out.csv", {}, 0),
        ("out.xlsx", {}, 0),
        ("out.csv", {"ratings": True}, 0),
        ("out.csv", {"strokes": True}, 0),
        ("out.npz", {"features": "layout"}, 0),
    ],
)
def test_no_export_holds_a_secret(study, tmp_path, name, options, pictures):
    export(study, tmp_path / name, **options)
    assert pictures_without_secrets(tmp_path / name) == pictures


def test_one_saved_or_converted_picture_holds_no_secret(study, tmp_path):
    save_sketch(study.entry(study.ids("name~cropped.jpg")[0]), tmp_path / "one.png")
    converted = convert(tmp_path / "secret-folder/house/a.png", tmp_path / "two.png")
    for path in (tmp_path / "one.png", converted.written):
        assert pictures_without_secrets(path) == 1


def test_a_shared_copy_holds_all_that_is_seen_and_no_secret(study, tmp_path):
    assert len(set(SECRET.findall(study.path.read_bytes()))) > 20
    path = tmp_path / "shared.sketches"
    assert share(study, path).shared == 12
    assert pictures_without_secrets(path) == 9
    with Collection(path) as copy:
        assert (copy.history.next_undo(), copy.edit.restore_removed()) == (None, None)
        names, ids = list(study.fields()), study.ids()
        assert copy.columns(names, ids) == study.columns(names, ids)
        pictures = study.ids(["strokes=", "name!=house/clear.png"])
        for ours, theirs in zip(study.sketches(pictures), copy.sketches(pictures), strict=True):
            assert theirs.crop is None
            assert decode(theirs.picture).tobytes() == decode(ours.picture, ours.crop).tobytes()
        copy.edit.add_field("more")


def test_a_shared_copy_merges_in_both_directions_with_later_ones(study, tmp_path):
    share(study, path := tmp_path / "shared.sketches")
    [photo] = study.ids("name~cropped.jpg")
    with Collection(path) as copy:
        assert merge(study, path).applied == 0
        copy.edit.note([1], "theirs")
        copy.edit.set_value([2], "age", 8)
        copy.edit.rate("neat", "ann", {1: 4})
        copy.edit.crop([photo], (0.1, 0, 1, 1))
        study.edit.label([3], "ours")
        report = merge(study, path)
        assert (report.applied, report.conflicts) == (4, [])
        assert study.entry(photo).sketch.crop == (0.1, 0.25, 1, 1)
        study.edit.note([1], "ours again")
        share(study, later := tmp_path / "later.sketches")
        report = merge(copy, later)
        assert (report.changes, report.conflicts) == ({"label": 1, "note": 1}, [])
    with pytest.raises(StudioError, match="may hold work"):
        share(study, path)
    share(study, later)


@pytest.mark.parametrize(("name", "png"), [("a.zip", False), ("a", True), ("a.ndjson", False)])
def test_an_export_comes_back_as_the_same_sketches(study, tmp_path, name, png):
    export(study, tmp_path / name, png=png)
    before = study.digests(study.ids())
    with Collection(tmp_path / "theirs.sketches", create=True) as theirs:
        import_sources(theirs, tmp_path / name)
        theirs.edit.tag(theirs.ids(), ["seen"])
        report = merge(study, theirs.path)
        assert (report.changes, report.conflicts) == ({"tag list": 12}, [])
        assert merge(theirs, study.path).applied == 0
        export(theirs, tmp_path / "again.zip")
    for source in (name, "again.zip"):
        assert import_sources(study, tmp_path / source).added == 0
    assert study.digests(study.ids("tags=seen")) == before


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


def test_an_export_is_still_the_number_of_sketches(collection, tmp_path):
    written = export(collection, tmp_path / "a.zip", category="mug", as_png=True)
    assert (written + 1, f"{written}", json.dumps(written)) == (13, "12", "12")
    assert written.to_frame().exported.tolist() == [12]
    assert written.call.options["png"] is True


@pytest.mark.parametrize("renamed_elsewhere", [False, True])
def test_a_shared_copy_has_no_earlier_name_of_the_participant(
    collection, tmp_path, renamed_elsewhere
):
    collection.edit.annotate("Who", {"secret-heading": {1: "a", 2: "b"}})
    collection.save_copy(tmp_path / "other.sketches")
    collection.edit.set_participant("secret-heading")
    with Collection(tmp_path / "other.sketches") as other:
        (other if renamed_elsewhere else collection).edit.rename_field("secret-heading", "code")
        merge(collection, other)
    with Collection(share(collection, tmp_path / "shared.sketches").path) as copy:
        assert SECRET.findall(copy.path.read_bytes()) == []
        assert copy.participant == "code"
        report = merge(collection, copy)
    assert report.conflicts == []
    assert renamed_elsewhere or report.applied == 0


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


@pytest.mark.parametrize("box", [None, BOX])
def test_a_picture_that_was_exported_with_no_stamp_is_not_doubled(tmp_path, box):
    photo = saved(page(1), "JPEG")
    exported = Entry("a.jpg", saved(decode(photo.picture, box), "PNG"))
    with (
        Collection(tmp_path / "ours.sketches", create=True) as ours,
        Collection(tmp_path / "theirs.sketches", create=True) as theirs,
    ):
        ours.add([Entry("a.jpg", photo)])
        crop(ours, box)
        theirs.add([exported])
        theirs.edit.tag([1], ["seen"])
        merge(ours, theirs)
        assert ours.add([exported]) == 0
        assert (len(ours), ours.values("tags", [1])) == (1, [("seen",)])
        assert ours.sketches([1])[0].crop == box
        assert merge(theirs, ours).applied == 0
        assert theirs.sketches([1])[0].crop is None
        crop(ours, (0.1, 0.1, 1, 1))
        merge(ours, theirs)
        assert (len(ours), ours.add([exported])) == (1, 0)
        assert ours.add([Entry("a.jpg", saved(page(2), "PNG"))]) == 1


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


def test_an_assistants_copy_holds_only_what_the_assistant_sees(tmp_path, entries):
    with Collection(tmp_path / "study.sketches", create=True) as study:
        study.add(
            Entry(
                f"secret-name{i}", each.sketch, "secret-label", fields={"secret-key": i, "age": 7}
            )
            for i, each in enumerate(entries[:4])
        )
        edit, ids = study.edit, study.ids()
        edit.label([1], "secret-relabelled")
        edit.tag(ids, ["secret-tag"])
        edit.note(ids, "secret-note")
        edit.name_part(1, [0], "secret-part")
        edit.add_category("Sea Lion")
        edit.set_participant("secret-key")
        edit.add_question("secret-question", Question("scale"))
        edit.rate("secret-question", "Ann", {1: 3})
        edit.add_question("what", Question("guess", "At {age}?", sample="some"), [1, 2, 3])
        edit.rate("what", "secret-rater", {1: "secret-answer"})
        edit.rate("what", "Ann", {1: "cat"})
        path = share(study, tmp_path / "ann.sketches", question="what", rater="ann").path
        assert SECRET.findall(path.read_bytes()) == []

        edit.tag([2], remove=["some"])
        edit.delete_categories(["Sea Lion"])
        others = [name for name in study.fields() if not name.startswith("what")]
        before = study.columns(others, ids)
        with Collection(path) as copy:
            assert (copy.values("age", [1]), [*copy.overview().categories]) == ([7], ["Sea Lion"])
            assert sorted(workload(copy, "what", "Ann").waiting) == [2, 3]
            assert merge(study, copy).applied == 0
            copy.edit.rate("what", "Ann", {1: "dog", 2: "sun"})
            copy.edit.note([1], "smudged")
            report = merge(study, copy)
            assert (report.changes, [c.field for c in report.conflicts]) == (
                {"rating": 2},
                ["note"],
            )
            assert study.columns(others, ids) == before
            assert study.values("what.raters", ids) == [2, 1, 0, 0]

            merge(copy, study, prefer="theirs")
            for name in ("name", "label", "tags", "secret-key"):
                assert copy.values(name, ids) == before[name]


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
