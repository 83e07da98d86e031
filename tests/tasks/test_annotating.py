import tempfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchstudio import Collection, Entry, Sketch, StudioError, annotate, export, table
from sketchstudio.collection import Columns
from sketchstudio.formats.tables import cell_text, read_table, write_table

FIRST = "bicycle/diamond-1"
PUPILS = ["class1/001.svg", "class1/002.svg", "class1/003.svg"]


def dots(path, names):
    made = Collection(path, create=True)
    made.add(Entry(name, Sketch.from_strokes([[(n, 0)]])) for n, name in enumerate(names))
    return made


def apply(collection, text, saved_as="utf-8", **options):
    path = collection.path.with_name("table.csv")
    path.write_bytes(text.encode(saved_as))
    return annotate(collection, str(path), **options)


def counts(report):
    return report.matched, report.changed


def rewrite(path, change):
    read = read_table(path)
    rows = [dict(zip(read.header, row.cells, strict=True)) for row in read.rows()]
    change(rows)
    write_table(path, list(rows[0]), [list(row.values()) for row in rows])


@pytest.fixture
def pupils(tmp_path):
    with dots(tmp_path / "pupils.sketches", PUPILS) as made:
        yield made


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
    assert counts(annotate(collection, tmp_path / "t.csv")) == (1, 1)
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


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("name,label", "00{}.svg"),
        ("name,label", "00{}"),
        ("name,label", "{}"),
        ("name,label", r"class1\00{}.svg"),
        ("path,label", r"C:\Study\Class1\00{}.SVG"),
        ("filename,class", "class1/00{}.svg"),
        ("name,Category", "./class1/00{}"),
        ("which one,label", "00{}.svg"),
    ],
)
def test_names_match_however_they_are_spelled(header, name, pupils):
    rows = [f"{name.format(n)},{label}" for n, label in enumerate(["fish", "house", "key"], 1)]
    assert counts(apply(pupils, "\n".join([header, *rows]))) == (3, 3)
    assert pupils.values("label", [1, 2, 3]) == ["fish", "house", "key"]
    assert not pupils.fields().users


def test_a_name_that_could_mean_another_sketch_matches_none(tmp_path):
    with dots(tmp_path / "c", ["a/1.svg", "b/1.svg", "a/2.svg", "3.svg"]) as collection:
        report = apply(
            collection, "name,label\n1.svg,x\nb/2.svg,x\na/3.svg,x\nb/3.svg,y\na/2.png,x"
        )
    assert report.matched == 0
    assert "1.svg could be a/1.svg, b/1.svg" in report.problems[0]


def test_an_id_whose_last_digit_a_spreadsheet_zeroed_finds_the_one_that_fits(tmp_path):
    ids = ["5123456789012341", "6123456789012341", "6123456789012342"]
    with dots(tmp_path / "c", ids) as collection:
        report = apply(collection, "name,label\n5123456789012340,cod\n6123456789012340,eel\n")
        assert collection.values("label", [1, 2, 3]) == ["cod", None, None]
    assert "could be" in report.problems[0]


def test_an_id_that_a_spreadsheet_rounded_up_is_found(tmp_path):
    with dots(tmp_path / "c", ["5123456789012349"]) as collection:
        assert counts(apply(collection, "name,label\n5123456789012350,cod\n")) == (1, 1)


def test_a_guessed_encoding_is_named_and_can_be_overruled(pupils):
    apply(pupils, "name,label,note\n001,café,10°–20°\n002,Käfer,\n", "cp1252")
    assert pupils.values("label", [1, 2]) == ["café", "Käfer"]
    text = "name,label\n001,château\n002,clé\n"
    assert any("another encoding" in note for note in apply(pupils, text, "mac_roman").notes)
    apply(pupils, text, "mac_roman", encoding="mac_roman")
    assert pupils.values("label", [1, 2]) == ["château", "clé"]


def test_other_columns_become_typed_fields_in_one_step(pupils):
    report = apply(
        pupils,
        "name,child,land,age,left,day,width,id16\n"
        "001,007,NA,6,yes,2024-03-01,5,5123456789012341\n"
        "002,012,NO,NA,no,2024-03-02 10:30,6,5123456789012343\n",
    )
    assert "age (new number field)" in " ".join(report.notes)
    assert {field.name: field.type for field in pupils.fields().users} == {
        **dict.fromkeys(["child", "land", "id16"], "text"),
        **dict.fromkeys(["age", "width_2"], "number"),
        "left": "yes/no",
        "day": "date",
    }
    first = table(pupils).iloc[0]
    assert (first.child, first.land, first.id16, first.age) == ("007", "NA", "5123456789012341", 6)
    assert pupils.ids("age=").tolist() == [2, 3]
    assert counts(apply(pupils, "name,age,width\n001,6.0,5\n002,7,6\n")) == (2, 1)
    pupils.history.undo()
    pupils.history.undo()
    assert not pupils.fields().users


def test_a_table_of_participants_reaches_all_their_sketches(pupils):
    apply(pupils, "name,child,trial\n001,007,1\n002,007,2\n003,008,1\n")
    assert counts(apply(pupils, "pid,age\n007,6\n8,9\n", key="pid=child")) == (3, 3)
    assert pupils.values("age", [1, 2, 3]) == [6, 6, 9]
    apply(pupils, "child,trial,score\n007,2.0,5\n008,1,4\n", key="child,trial", where="age<9")
    assert pupils.values("score", [1, 2, 3]) == [None, 5, None]


def test_unknown_names_are_reported_and_blanks_leave_what_is_there(collection):
    text = f"name,label,tags\n{FIRST},,a; b\nnobody,x,\n5.7E+15,x,\nfish/simple-1,cod,\n"
    unknown, rounded = apply(collection, text).problems
    assert (collection.entry(1).label, collection.entry(1).tags) == ("bicycle", ("a", "b"))
    assert "line 3: no sketch is called nobody" in unknown
    assert "rounded" in rounded
    apply(collection, text, clear_blank=True)
    assert collection.entry(1).label is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("who,what\na,b\n", "no column holds the sketches' names"),
        ("name,label,label\n{0},a,b\n", "two columns"),
        ("name,label\n{0},a\n{0},b\n", "second, different label"),
        ("name,excluded\n{0},maybe\n", "takes yes or no"),
        ("name,note\n{0},one,two\n", "more cells"),
        ('name,note\n{0},"open\nother,x\n', "line 2 has a stray or unclosed quote"),
    ],
)
def test_an_ambiguous_table_changes_nothing(text, cause, collection):
    with pytest.raises(StudioError, match=cause):
        apply(collection, text.format(FIRST))
    assert collection.history.next_undo() is None


def test_the_refusals_lead_to_the_key_of_a_table_of_trials(pupils):
    apply(pupils, "name,game,turn\n001,x,4\n002,x,5\n003,y,4\n")
    trials = ",game,turn,won\n7,x,4,yes\n8,x,5,no\n9,y,4,no\n"
    with pytest.raises(StudioError, match="The sketches also have game, turn"):
        apply(pupils, trials)
    with pytest.raises(StudioError, match="2 sketches: to tell them apart, match another column"):
        apply(pupils, trials, key="game")
    apply(pupils, trials, key="game,turn")
    assert pupils.values("won", pupils.ids()) == [True, False, False]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_an_exported_table_changes_only_the_cells_edited_in_it(suffix, pupils, tmp_path):
    apply(pupils, "name,label,age,child,day\n001,a,1.50,007,2024-03-01\n002,b,NA,x,\n003,c,-3,y,\n")
    guesses = Columns([1], {"prediction": ["a"]})
    pupils.results.save("run", "", {}, {}, pupils.results.provenance(), columns=guesses, name="knn")
    export(pupils, path := tmp_path / f"out{suffix}")
    pupils.results.delete("run", "")
    pupils.edit.label([1, 2, 3], "newer")
    pupils.edit.set_value([1, 2], "age", 9)
    pupils.edit.rename_field("child", "participant")
    assert counts(annotate(pupils, path, clear_blank=True)) == (3, 0)

    if suffix != ".parquet":
        rewrite(path, lambda rows: (rows[1].update(label="edited"), rows[2].update(age="")))
        assert counts(annotate(pupils, path, clear_blank=True)) == (3, 1)
        assert pupils.values("label", [2]) == ["newer"]
        assert counts(annotate(pupils, path, clear_blank=True, newer="replace")) == (3, 1)
        assert pupils.columns(["label", "age"], [1, 2, 3]) == {
            "label": ["newer", "edited", "newer"],
            "age": [9, 9, None],
        }
    assert [field.name for field in pupils.fields().users] == ["age", "participant", "day"]


def test_a_table_from_a_copy_that_has_moved_on_is_applied_whole(pupils, tmp_path):
    pupils.save_copy(tmp_path / "theirs.sketches")
    pupils.edit.note([3], "mine")
    with Collection(tmp_path / "theirs.sketches") as theirs:
        theirs.edit.label([1], "cat")
        theirs.edit.accept({2: "dog"})
        export(theirs, tmp_path / "theirs.csv")
    annotate(pupils, tmp_path / "theirs.csv")
    assert pupils.values("label_source", [1, 2]) == ["user", "model"]
    assert pupils.values("note", [3]) == ["mine"]


def test_ids_that_a_spreadsheet_took_for_numbers_are_not_edits(pupils, tmp_path):
    apply(pupils, "name,child\n001,007\n002,5123456789012341\n003,009\n")
    export(pupils, path := tmp_path / "out.csv")
    saved = ["7", "5.12346E+15", "010"]
    rewrite(path, lambda rows: [r.update(child=c) for r, c in zip(rows, saved, strict=True)])
    annotate(pupils, path)
    assert pupils.values("child", [1, 2, 3]) == ["007", "5123456789012341", "010"]


def test_signed_numbers_are_exported_as_numbers(pupils, tmp_path):
    apply(pupils, "name,score\n001,-1.50\n002,2\n")
    export(pupils, tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv").score.tolist()[:2] == [-1.5, 2]


tricky = ["", "007", "null", "1.50", "-3", "1e5", "TRUE", "no", "=1+1", "'=x", "2024-02-30"]
tricky += [
    "2024-03-01",
    "2024-03-01T10:00:00+02:00",
    "5123456789012341",
    "a,b",
    'a"b',
    "a\nb",
    "猫",
]
cell = st.sampled_from(tricky) | st.text("ab1.-' ;é", max_size=5).map(str.strip)
headings = st.sampled_from(
    ["age", "Who", "a b", "=x", "x'; DROP TABLE sketch --", "猫", "f1", "id"]
)


@given(st.dictionaries(headings, st.lists(cell, min_size=3, max_size=3), min_size=1))
def test_any_table_applied_and_exported_again_gives_the_same_cells(columns):
    with tempfile.TemporaryDirectory() as folder, dots(Path(folder, "c"), PUPILS) as collection:
        rows = zip(PUPILS, *columns.values(), strict=True)
        write_table(Path(folder, "in.csv"), ["name", *columns], rows)
        annotate(collection, Path(folder, "in.csv"))
        export(collection, Path(folder, "out.csv"))
        out = read_table(Path(folder, "out.csv"))
        found = dict(
            zip(out.header, zip(*(row.cells for row in out.rows()), strict=True), strict=True)
        )
        assert {name: list(map(cell_text, found[name])) for name in columns} == columns
        for name in ("out.csv", "out.xlsx", "out.parquet"):
            export(collection, Path(folder, name))
            assert annotate(collection, Path(folder, name), clear_blank=True).changed == 0


def test_what_r_and_spreadsheets_make_of_blanks_and_long_numbers_is_no_edit(pupils, tmp_path):
    apply(pupils, "name,moment\n001,1500000001269\n002,0.123456789012\n003,1500000001269\n")
    export(pupils, path := tmp_path / "out.csv")
    pupils.edit.label([1], "newer")
    frame = pd.read_csv(path).assign(moment=["1.50000E+12", "0.123456789", "1500000001270"])
    frame.to_csv(path, na_rep="NA", index=False)
    assert annotate(pupils, path).changed == 1
    assert pupils.values("moment", [1, 3]) == [1500000001269, 1500000001270]


def test_a_participants_class_is_not_their_drawings_label(pupils):
    apply(pupils, "name,label,child\n001,cat,00\n002,dog,00\n003,cow,01\n")
    apply(pupils, "child,class\n0,3b\n", key="child")
    assert pupils.columns(["label", "class"], [1]) == {"label": ["cat"], "class": ["3b"]}
    assert pupils.ids("child<1").tolist() == [1, 2]


def test_python_callers_slips_are_not_taken_literally(pupils):
    pupils.edit.tag([1], "red")
    assert table(pupils, fields="tags").tags[1] == "red"
    with pytest.raises(StudioError, match="row numbers"):
        pupils.edit.annotate("", {"z": pd.Series([10, 20, 30])})
    with pytest.raises(KeyError, match="id 0"):
        pupils.edit.annotate("", {"z": pd.Series([10, 20, 30]).rename_axis("id")})
