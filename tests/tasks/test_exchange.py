import csv
import zipfile
from dataclasses import replace

import pytest

from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.formats.png import to_png
from sketchstudio.progress import Cancelled, Progress
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.tasks.annotating import annotate
from sketchstudio.tasks.exporting import export
from sketchstudio.tasks.importing import import_sources

FIRST = "bicycle/diamond-1"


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


def test_a_note_is_no_formula_and_comes_back_unchanged(annotated, tmp_path):
    export(annotated, tmp_path / "all.csv")
    with (tmp_path / "all.csv").open(encoding="utf-8-sig", newline="") as file:
        assert not any(cell.startswith(("=", "@")) for row in csv.reader(file) for cell in row)
    before = contents(annotated)
    annotated.edit.note([1, 2], "spoiled")
    assert annotate(annotated, tmp_path / "all.csv") == (49, [])
    assert contents(annotated) == before


def test_folders_stay_inside_the_export_and_apart(annotated, tmp_path):
    target = tmp_path / "deep" / "out"
    export(annotated, target)
    assert list(target.parent.iterdir()) == [target]
    folders = [path.name.casefold() for path in target.iterdir() if path.is_dir()]
    assert len(set(folders)) == len(folders) == 7
    with Collection(tmp_path / "back.sketches", create=True) as back:
        assert import_sources(back, [target]).added == 49
        annotate(back, target / "annotations.csv")
        assert back.overview().categories == annotated.overview().categories
        assert {"wheel": (0, 1)} in [entry.parts for entry in back.entries(back.ids())]


def test_a_selection_as_zipped_pngs(annotated, tmp_path):
    export(annotated, tmp_path / "some.zip", [5, 6], as_png=True)
    names = zipfile.ZipFile(tmp_path / "some.zip").namelist()
    assert names == ["house/front-1.png", "house/perspective-1.png", "annotations.csv"]


@pytest.mark.parametrize("name", ["out.csv", "out.ndjson", "out.zip", "out"])
def test_a_cancelled_export_leaves_nothing(name, collection, tmp_path):
    progress = Progress(lambda done, _: done > 0.5 and progress.stop.set())
    with pytest.raises(Cancelled):
        export(collection, tmp_path / "exports" / name, progress=progress)
    assert list(tmp_path.glob("exports/*")) == []


def test_an_export_never_replaces_a_source(collection, tmp_path):
    source = tmp_path / "in" / "a.ndjson"
    export(collection, source, [1])
    import_sources(collection, [source.parent])
    (table := tmp_path / "mine.csv").write_text("name,label,extra\n")
    annotate(collection, table)
    for target in (source, source.parent, collection.path, table):
        with pytest.raises(StudioError, match=r"source|already exists"):
            export(collection, target)
    assert len(source.read_text().splitlines()) == 1


@pytest.mark.parametrize(
    ("table", "encoding"),
    [
        ("name,label\n{},vélo à côté\n", "utf-8-sig"),
        ("Name;LABEL;\r\n{};vélo à côté;\r\n;;\r\n", "cp1252"),
        ("name\tlabel\n\n{}\tvélo à côté", "utf-16"),
        ("sep=;\nMy labels, spring\n\n Label ;Other; Name \nvélo à côté;1;{}\n", "utf-8"),
        ('name, label\r"{}", "vélo à côté"\r', "utf-8"),
    ],
)
def test_tables_as_spreadsheets_save_them(table, encoding, collection, tmp_path):
    (tmp_path / "t.csv").write_bytes(table.format(FIRST).encode(encoding))
    assert annotate(collection, tmp_path / "t.csv") == (1, [])
    assert collection.entry(1).label == "vélo à côté"


@pytest.mark.parametrize(
    ("label", "encoding"),
    [
        ("€5", "utf-8"),
        ("Férü-Toç", "utf-8"),
        ("thé", "cp1252"),
        ("кот", "cp1251"),
        ("ねこ", "cp932"),
    ],
)
def test_one_short_label_is_enough_to_tell_the_encoding(label, encoding, collection, tmp_path):
    (tmp_path / "t.csv").write_bytes(f"name,label\n{FIRST},{label}\n".encode(encoding))
    annotate(collection, tmp_path / "t.csv")
    assert collection.entry(1).label == label


def test_unknown_names_are_reported_and_the_rest_is_one_step(collection, tmp_path):
    table = tmp_path / "t.csv"
    table.write_text(f"name,label,tags\n{FIRST},,a; b\nnobody,x,\n5.7E+15,x,\nfish/simple-1,cod,\n")
    before = contents(collection)
    matched, (unknown, rounded) = annotate(collection, table)
    assert (matched, collection.entry(1).label, collection.entry(1).tags) == (
        2,
        "bicycle",
        ("a", "b"),
    )
    assert "line 3: no sketch is called nobody" in unknown
    assert "rounded" in rounded
    collection.history.undo()
    assert contents(collection) == before
    annotate(collection, table, clear_blank=True)
    assert collection.entry(1).label is None


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("file,class\na,b\n", "no header"),
        ("name,label,label\n{0},a,b\n", "two columns"),
        ("name,label\n{0},a\n{0},b\n", "second, different label"),
        ("name,note\n{0},one, two\n", "more cells"),
        ('name,note\n{0},"open\nother,x\n', "line 2 has a stray or unclosed quote"),
        ('name,note\n{0},"big one\nother,x\nlast,"small" one\n', "line 2 has a stray"),
    ],
)
def test_an_ambiguous_table_changes_nothing(table, cause, collection, tmp_path):
    (tmp_path / "t.csv").write_text(table.format(FIRST))
    with pytest.raises(StudioError, match=cause):
        annotate(collection, tmp_path / "t.csv")
    assert collection.history.titles() == (None, None)
