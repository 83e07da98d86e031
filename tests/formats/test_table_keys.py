"""Which rows of a table make one drawing."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchstudio.formats.drawing_tables import grouping, reader
from sketchstudio.formats.tables import table_bytes
from tests.formats.support import as_lists, byte_strokes, read
from tests.formats.table_support import PATHS, STROKES, path_of, points


def test_a_key_with_unusual_headings_is_suggested_and_never_taken(table):
    rows = [[who, what, n, PATHS[n], n % 2] for who in "ab" for what in "xy" for n in range(3)]
    result = table("kind,thing,stroke_no,d,colour", rows)
    assert (result.entries, "--column name=kind,thing " in result.problems[0]) == ([], True)


@pytest.mark.parametrize(
    ("header", "row", "advice"),
    [
        ("kid,d", lambda k, n: [k, PATHS[n]], "name=kid"),
        ("kid,d,stroke_id", lambda k, n: [k, PATHS[n], 3 * k + n], "name=kid"),
        ("kid,d,participant", lambda k, n: [k, PATHS[n], "p"], "name="),
        ("id,d", lambda k, n: [3 * k + n, PATHS[n]], "name=A,B"),
        ("d,stroke", lambda k, n: [path_of([(k, n), (9, 9)]), n], "name=A,B"),
    ],
)
def test_never_a_sketch_per_stroke_nor_one_of_all_in_silence(header, row, advice, table):
    rows = [row(kid, n) for kid in range(3) for n in range(3)]
    result = table(header, rows)
    assert result.entries == []
    assert f"--column {advice}" in result.problems[0]
    if "kid" in header:
        assert table(header, rows, name="kid").counts == [("0", 3), ("1", 3), ("2", 3)]
    assert table(header, rows, name="").counts == [("t.csv", 9)]


@pytest.mark.parametrize("heading", ["id", "filename", "image_id"])
def test_a_column_that_sounds_like_a_key_but_cuts_drawings_up(heading, table):
    rows = [[f"s{n}", game, n, PATHS[n]] for game in "abc" for n in range(3)]
    assert table(f"{heading},game,stroke,d", rows).counts == [("a", 3), ("b", 3), ("c", 3)]


@pytest.mark.parametrize("people", ["a", "ab"])
def test_stroke_numbers_that_run_on_through_a_persons_drawings(people, table):
    rows = [[who, n // 3, n, PATHS[n % 3]] for who in people for n in range(9)]
    assert [n for _, n in table("subject,trial,stroke,d", rows).counts] == [3] * 3 * len(people)
    assert "--column name=" in table("subject,label,stroke,d", rows).problems[0]
    rows = [[*row[:3], x, x] for row in rows for x in range(4)]
    assert [n for _, n in table("subject,trial,stroke,x,y", rows).counts] == [3] * 3 * len(people)


def test_the_first_rows_of_a_shuffled_table_are_enough(table, monkeypatch):
    monkeypatch.setattr(reader, "_SAMPLE_ROWS", 100)
    rows = [[k, n, PATHS[n % 3]] for k in range(60) for n in range(9)]
    random.Random(0).shuffle(rows)
    assert [count for _, count in table("sketch_id,stroke,d", rows).counts] == [9] * 60


def test_a_key_that_changes_only_beyond_the_first_rows(table, monkeypatch):
    monkeypatch.setattr(reader, "_SAMPLE_ROWS", 6)
    rows = [
        ["p", day, trial, n, path_of([(day, n), (9, 9)])]
        for day in (1, 2)
        for trial in (1, 2)
        for n in range(3)
    ]
    assert len(table("subject,repetition,trial,stroke,d", rows).entries) == 4
    assert len(table("subject,day,trial,stroke,d", rows).entries) == 4
    result = table("subject,mood,trial,stroke,d", rows)
    assert result.entries == []
    assert "two first strokes" in result.problems[0]


def test_a_stroke_saved_twice_and_a_row_with_no_key(table):
    rows = [["a", n, PATHS[n]] for n in (0, 1, 1, 2)] + [["", 0, PATHS[0]]]
    result = table("sketch,order,d", rows, name="sketch")
    assert (result.counts, result.problems) == ([("a", 3)], ["line 6: 1 row with no sketch"])
    assert "saved twice" in result.notes


def test_part_labels_are_not_the_drawings_label(table):
    rows = [
        [k, n, PATHS[n], part, "house"]
        for k in "ab"
        for n, part in enumerate(["wall", "roof", "door"])
    ]
    assert [e.label for e in table("sketch_id,stroke,d,label,category", rows).entries] == [
        "house"
    ] * 2
    assert (
        "differs within"
        in table("sketch_id,stroke,d,label,category", rows, label="label").problems[0]
    )


def test_points_that_start_again_with_no_key_are_not_one_drawing(table):
    assert "--column name=" in table("x,y,stroke", points(lambda i, j, n: i) * 2).problems[0]


def test_spellings_of_one_key(table):
    keys = [("Zoé", 1), ("Zoe\u0301", "1.0"), ("ZOÉ", 1)]
    result = table("child,trial,stroke,d", [[*key, n, PATHS[n]] for n, key in enumerate(keys)])
    assert result.counts == [("Zoé_1", 2), ("ZOÉ_1", 1)]
    assert result.entries[0].fields == {"child": "Zoé", "trial": "1"}
    assert "child: Zoé and ZOÉ are kept apart" in result.notes


@given(
    st.lists(byte_strokes, min_size=2, max_size=4), st.randoms(use_true_random=False), st.booleans()
)
def test_rows_in_any_order_give_the_same_drawings(drawings, chance, per_point):
    if per_point:
        header = ["drawing_id", "stroke", "order", "x", "y"]
        rows = [
            [k, n, i, *point]
            for k, d in enumerate(drawings)
            for n, s in enumerate(d)
            for i, point in enumerate(s)
        ]
    else:
        header = ["drawing_id", "stroke", "points"]
        rows = [
            [k, n, json.dumps([{"x": x, "y": y} for x, y in s])]
            for k, d in enumerate(drawings)
            for n, s in enumerate(d)
        ]
    chance.shuffle(rows)
    found = {
        entry.name: as_lists(entry.sketch) for entry in read(table_bytes(header, rows), "t.csv")
    }
    assert found == {str(k): drawing for k, drawing in enumerate(drawings)}


def test_rows_further_apart_than_memory_holds(table, monkeypatch):
    monkeypatch.setattr(grouping, "_ROWS_HELD", 2)
    rows = [[k, n, PATHS[n], n // 2, 7 if n == 2 else ""] for n in range(3) for k in "ab"]
    result = table("sketch_id,stroke,d,colour,age", rows)
    assert [as_lists(entry.sketch) for entry in result.entries] == [STROKES] * 2
    assert result.entries[1].fields == {"sketch_id": "b", "age": "7"}


@pytest.mark.parametrize("heading", ["stimulus", "thing"])
def test_the_suggested_key_merges_no_drawings(heading, table):
    header = f"subject,{heading},path,onset,offset"
    rows = [
        [who, what, PATHS[n], 2 * n, 2 * n + 1]
        for who in "ab"
        for what in ("cat", "dog")
        for n in range(3)
    ]
    assert f"--column name=subject,{heading} " in table(header, rows).problems[0]
    untimed = table(f"subject,{heading},path", [row[:3] for row in rows])
    assert f"--column name=subject,{heading} " in untimed.problems[0]
    assert table(header, rows * 2).entries == []
    entries = table(header, rows, name=f"subject,{heading}").entries
    assert [entry.sketch.times[-1] for entry in entries] == [5000] * 4
