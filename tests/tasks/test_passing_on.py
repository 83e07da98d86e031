"""Planted secrets are looked for in every export and shared copy."""

import io
import json

import numpy as np
import pytest
from PIL import Image

from sketchstudio import (
    Collection,
    Entry,
    Question,
    StudioError,
    convert,
    crop,
    export,
    import_sources,
    merge,
    share,
)
from sketchstudio.sketch.pictures.files import decode
from sketchstudio.tasks.exporting import save_sketch
from sketchstudio.tasks.team import workload
from tests.tasks.planted import BOX, SECRET, contents, page, save_pictures, saved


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
