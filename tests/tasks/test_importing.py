import json

import pytest

from sketchstudio import Collection, import_sources
from sketchstudio.cli import run
from sketchstudio.formats.patterns import suggested_pattern
from sketchstudio.formats.tables import write_table
from tests.formats.table_support import PATHS, SVG
from tests.formats.test_sources import write


@pytest.fixture
def log(tmp_path):
    rows = [[kid, day, "house", path] for kid in ("007", "b") for day in (1, 2) for path in PATHS]
    write_table(tmp_path / "log.csv", ["kid", "day", "thing", "d"], rows)
    return tmp_path / "log.csv"


def imported(capsys, source, into, *options):
    status = run(["import", str(source), "--into", str(into), "--json", *options])
    output = capsys.readouterr()
    return status, json.loads(output.out or "{}"), output.err


def test_the_command_says_which_options_it_needs_and_keeps_them(log, tmp_path, capsys):
    into = tmp_path / "a.sketches"
    status, report, said = imported(capsys, log, into)
    assert (status, report["added"], report["unreadable"]) == (1, 0, 1)
    assert "--column name=" in said
    options = ["--column", "name=kid,day", "--column", "label=thing"]
    assert imported(capsys, log, into, *options)[1]["added"] == 4
    assert imported(capsys, log, into)[1]["already_there"] == 4
    assert imported(capsys, log, tmp_path / "other.sketches")[0] == 1
    with Collection(into) as collection:
        entry = collection.entry(1)
    assert (entry.name, entry.label, entry.fields["kid"]) == ("007_1", "house", "007")


@pytest.mark.parametrize(
    "columns", [{"name": ["kid", "day"]}, {"name": "kid,day"}, ["name=kid", "name=day"]]
)
def test_columns_in_python(columns, log, tmp_path):
    with Collection(tmp_path / "a.sketches", create=True) as collection:
        assert import_sources(collection, log, columns=columns).added == 4


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--column", "kid", "not ROLE=NAME"),
        ("--column", "who=kid", "no role called who"),
        ("--pattern", "label", "in braces"),
        ("--encoding", "western", "no encoding called"),
    ],
)
def test_a_mistaken_option_makes_no_collection(option, value, cause, log, tmp_path, capsys):
    status, _, said = imported(capsys, log, tmp_path / "a.sketches", option, value)
    assert (status, cause in said, (tmp_path / "a.sketches").exists()) == (1, True, False)


def test_skipped_files_are_counted_and_named_but_are_no_failure(tmp_path, capsys):
    files = {"cat_4.svg": SVG.encode(), "a.docx": b"x", **{f"{n}.mp4": b"x" for n in range(30)}}
    source = write(tmp_path / "in", files)
    status, report, said = imported(
        capsys, source, source / "a.sketches", "--pattern", "{label}_{age}"
    )
    assert (status, report["added"], report["skipped"]) == (0, 1, 31)
    assert all(name in said for name in ("a.docx", "0.mp4", "29.mp4"))


@pytest.mark.parametrize(
    ("stems", "pattern"),
    [
        (["cat_1", "dog_1", "alarm_clock_2"], "{label}_{part2}"),
        (["p01-cat", "p01-dog", "p02-cat"], "p{p}-{label}"),
        (["a1_sketch_3", "a1_sketch_4", "b2_sketch_3"], "{part1}_sketch_{part3}"),
        (["IMG_20240101_101010", "IMG_20240101_111111", "IMG_20240102_121212"], None),
        (["Screenshot 2024-01-01 at 10.10", "Screenshot 2024-01-02 at 10.11"], None),
        (["cat", "dog", "big_house"], None),
        (["cat_1"], None),
        (["c1_14_farm", "c4_2_kitchen", "c4_10_bus", "17_8_low_tower"], None),
    ],
)
def test_a_pattern_is_suggested_only_for_names_that_say_something(stems, pattern):
    assert suggested_pattern(stems) == pattern


def test_a_file_with_too_many_fields_does_not_end_its_folders_import(tmp_path):
    (folder := tmp_path / "in").mkdir()
    for name, fields in [("a", 1100), ("b", 3)]:
        record = {"drawing": [[[0, fields], [0, 5]]], **{f"k{n}": n for n in range(fields)}}
        (folder / f"{name}.ndjson").write_text(json.dumps(record))
    with Collection(tmp_path / "c.sketches", create=True) as collection:
        report = import_sources(collection, folder)
    assert (report.added, report.unreadable) == (1, 1)
    assert "a.ndjson" in str(report.problems[0])


def test_a_folders_table_is_not_doubled_when_its_rows_gain_names(tmp_path):
    rows = [["p1", trial, json.dumps(PATHS[: trial + 1])] for trial in (1, 2)]
    (folder := tmp_path / "study").mkdir()
    with Collection(tmp_path / "a.sketches", create=True) as collection:
        for heading, added in [("who", 2), ("participant", 0), ("participant", 0)]:
            write_table(folder / "log.csv", [heading, "trial", "strokes"], rows)
            assert import_sources(collection, folder).added == added
        assert collection.values("participant", collection.ids()) == ["p1", "p1"]


def test_importing_again_with_a_decimal_mark_says_that_values_stay(collection, tmp_path):
    (table := tmp_path / "t.csv").write_text('name,svg,score\na,"M0 0 L9 9 M9 0 L0 9","0,5"\n')
    import_sources(collection, table)
    assert "keep their values" in import_sources(collection, table, decimal="comma").details
