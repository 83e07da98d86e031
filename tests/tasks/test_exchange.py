import csv
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

from sketchstudio.collection import Among, Collection
from sketchstudio.errors import StudioError
from sketchstudio.formats.png import to_png
from sketchstudio.progress import Cancelled, Progress
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.tasks.annotating import annotate
from sketchstudio.tasks.browsing import table
from sketchstudio.tasks.exporting import export
from sketchstudio.tasks.importing import import_sources
from sketchstudio.tasks.vectors import transform


@pytest.fixture
def annotated(collection, entries):
    collection.add([Entry("scan.png", Sketch(picture=to_png(entries[0].sketch)), "../x")])
    collection.edit.label([1], "<b>x</b>", source="model")
    collection.edit.label([2], None)
    collection.edit.label([3], "FISH")
    collection.edit.note([1], "=1+1")
    collection.edit.note([2], 'two\nlines, "quoted"; é')
    collection.edit.tag([1], ["@home", "red"])
    collection.edit.name_part(1, [0, 1], "wheel")
    collection.edit.exclude([4])
    return collection


def contents(collection):
    return [replace(e, sketch=e.sketch.digest()) for e in collection.entries(collection.ids())]


def test_ndjson_imports_back_whole(annotated, tmp_path):
    export(annotated, tmp_path / "all.ndjson")
    with Collection(tmp_path / "back.sketches", create=True) as back:
        import_sources(back, [tmp_path / "all.ndjson"])
        assert contents(back) == contents(annotated)


def test_a_note_is_no_formula_and_comes_back_unchanged(annotated, entries, tmp_path):
    export(annotated, tmp_path / "all.csv")
    with (tmp_path / "all.csv").open(encoding="utf-8-sig", newline="") as file:
        assert not any(cell.startswith(("=", "@")) for row in csv.reader(file) for cell in row)
    with Collection(tmp_path / "other.sketches", create=True) as other:
        other.add(entries)
        annotate(other, tmp_path / "all.csv", clear_blank=True)
        columns = ["name", "label", "label_source", "tags", "note", "excluded"]
        assert_frame_equal(table(other)[columns], table(annotated)[columns][:48])


@pytest.mark.parametrize("name", ["out", "out.zip"])
def test_a_folder_export_opens_again_with_everything(name, annotated, tmp_path):
    annotated.edit.annotate("", {"child": {1: "007", 2: "NA"}, "age": {1: "-1.50", 3: "6"}})
    export(annotated, tmp_path / name)
    with Collection(tmp_path / "back.sketches", create=True) as back:
        assert import_sources(back, tmp_path / name).added == 49
        given, found = (table(c).set_index("name").sort_index() for c in (annotated, back))
        assert_frame_equal(found, given)
        assert back.entry(back.ids("parts=wheel")[0]).parts == {"wheel": (0, 1)}


def test_folders_stay_inside_the_export_and_apart(annotated, tmp_path):
    target = tmp_path / "deep" / "out"
    export(annotated, target)
    assert list(target.parent.iterdir()) == [target]
    folders = [path.name.casefold() for path in target.iterdir() if path.is_dir()]
    assert len(set(folders)) == len(folders) == 7
    report = annotate(annotated, target / "annotations.csv")
    assert (report.matched, report.changed) == (49, 0)


def test_vectors_are_exported_in_the_tables_order(collection, tmp_path):
    export(collection, tmp_path / "v.npz", "label=fish", features="layout")
    saved, ids = np.load(tmp_path / "v.npz"), collection.ids("label=fish")
    assert saved["names"].tolist() == table(collection, "label=fish").name.tolist()
    assert (saved["vectors"] == transform("layout", collection.sketches(ids))).all()


def test_a_selection_as_zipped_pngs(annotated, tmp_path):
    export(annotated, tmp_path / "some.zip", Among([5, 6]), as_png=True)
    names = zipfile.ZipFile(tmp_path / "some.zip").namelist()
    assert names == ["house/front-1.png", "house/perspective-1.png", "annotations.csv"]


@pytest.mark.parametrize("name", ["out.csv", "out.ndjson", "out.zip", "out"])
def test_a_cancelled_export_leaves_nothing(name, collection, tmp_path):
    progress = Progress(lambda *_: progress.stop.set())
    with pytest.raises(Cancelled):
        export(collection, tmp_path / "exports" / name, progress=progress)
    assert list(tmp_path.glob("exports/*")) == []


def test_an_export_never_replaces_a_source(collection, tmp_path):
    source = tmp_path / "in" / "a.ndjson"
    export(collection, source, Among([1]))
    import_sources(collection, [source.parent])
    (mine := tmp_path / "mine.csv").write_text("name,label,extra\n")
    annotate(collection, mine)
    for target in (source, source.parent, collection.path, mine):
        with pytest.raises(StudioError, match=r"source|already exists"):
            export(collection, target)
    assert len(source.read_text().splitlines()) == 1
