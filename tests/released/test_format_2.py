"""A format 2 study, with a colleague's copy, an exported table and every value that it showed."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from sketchstudio import Collection, annotate, erase, import_sources, merge, saved_runs, table
from sketchstudio.sketch.measures import measure
from sketchstudio.tasks.exploring import saved_map
from sketchstudio.tasks.reviewing import auditing

RELEASED = Path(__file__).parent / "format-2"
OF_LINES = ["ink_area", "width", "height"]


@pytest.fixture
def study(tmp_path):
    with Collection(shutil.copy(RELEASED / "study.sketches", tmp_path)) as collection:
        yield collection


def test_every_value_is_as_the_release_showed_it(study):
    expected = json.loads((RELEASED / "values.json").read_text())
    frame = table(study, fields=list(expected["1"]))
    found = json.loads(frame.to_json(orient="index", date_format="iso", double_precision=6))
    for number, values in expected.items():
        if values["strokes"] is None:  # a picture, which is measured again
            values |= {name: found[number][name] for name in OF_LINES}
    assert found == expected


def test_pictures_are_measured_as_new_ones_would_be(study):
    ids = study.ids("name=photo.jpg,scan.png")
    found = table(study, where="name=photo.jpg,scan.png", fields=OF_LINES)
    assert found.to_numpy().tolist() == measure(list(study.sketches(ids)), OF_LINES).tolist()
    assert table(study, where="name=photo.jpg,scan.png").colours.tolist() == [1, 1]


def test_strokes_exported_as_png_are_neither_doubled_nor_back_once_erased(study, tmp_path):
    pictures, size = RELEASED / "pictures.zip", len(study)
    with Collection(tmp_path / "theirs.sketches", create=True) as theirs:
        assert import_sources(theirs, pictures).added == 2
        theirs.edit.tag(theirs.ids(), ["seen"])
        erase(study, "name=fish/simple-1", yes=True)
        merge(study, theirs)
        report = import_sources(study, pictures)
        assert (len(study), report.erased, report.already_there) == (size - 1, 1, 1)
        assert study.values("name", study.ids("tags=seen")) == ["house/front-1"]
        assert merge(theirs, study).changes["removal"] == 1
        assert theirs.values("name", theirs.ids("tags=seen")) == ["house/front-1"]


def test_pictures_crops_parts_and_ratings_are_kept(study):
    photo, cut = study.entries(study.ids("name=photo.jpg,unknown"))
    assert photo.sketch.picture.startswith(b"\xff\xd8")
    assert photo.sketch.crop == (0, 0.15, 1, 1)
    assert cut.parts == {"back": ((0, 0, 0.5),), "tail": (1,)}
    assert study.entry(1).ratings["neat"].answers == {"a": 3, "b": 5, "c": 4}


def test_saved_results_are_kept(study):
    (run,) = saved_runs(study)
    assert run.evaluation.confusion.sum() == 26
    assert len(saved_map(study).ids) == 28
    assert auditing.Audit.load(study).findings
    for kind in ("evaluation", "styles", "map", "audit", "suggestion", "recognisability"):
        (saved,) = study.results.listed(kind).values()
        assert not study.results.is_stale(saved.provenance), kind


def test_the_history_goes_on_in_both_directions(study):
    assert study.history.redo().title == "Tag 1 sketch"
    assert "redo me" in study.entry(7).tags
    assert len(list(iter(study.history.undo, None))) == 19
    assert study.ids_by_name(["gone", "theirs"]).keys() == {"gone"}
    assert (study.entry(1).note, "neat" in study.fields()) == ("", False)


def test_a_format_2_copy_merges_from_where_it_left_off(study):
    before = (RELEASED / "colleague.sketches").read_bytes()
    report = merge(study, RELEASED / "colleague.sketches")
    assert (report.changes, report.conflicts) == ({"note": 2}, [])
    assert study.values("note", [4, 5, 6]) == ["second thoughts", "not merged yet", "ours alone"]
    assert (RELEASED / "colleague.sketches").read_bytes() == before


def test_a_table_exported_before_the_update_changes_only_its_edited_cell(study, tmp_path):
    study.edit.note([1], "newer than the table")
    edited = tmp_path / "table.csv"
    edited.write_bytes((RELEASED / "table.csv").read_bytes().replace(b",calm,", b",stormy,"))
    annotate(study, edited)
    assert study.columns(["note", "tone"], [1]) == {
        "note": ["newer than the table"],
        "tone": ["stormy"],
    }


def test_an_updated_file_has_the_tables_of_a_new_one(study, tmp_path):
    def layout(path):
        with closing(sqlite3.connect(path)) as db:
            rows = db.execute(
                "SELECT m.name, c.name, c.type, c.[notnull], c.dflt_value, c.pk"
                " FROM sqlite_master AS m LEFT JOIN pragma_table_info(m.name) AS c"
            )
            return {row for row in rows if not re.fullmatch(r"f\d+", row[1] or "")}

    Collection(tmp_path / "new.sketches", create=True).close()
    assert layout(study.path) == layout(tmp_path / "new.sketches")
