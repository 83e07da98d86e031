import base64
import gzip
import json
import random
from urllib.parse import quote

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchstudio.advice import advised
from sketchstudio.errors import StudioError
from sketchstudio.formats import ReadOptions, Skipped, Unreadable, png, read_sources, svg
from sketchstudio.formats.drawing_tables import grouping, reader
from sketchstudio.formats.tables import table_bytes, write_table
from sketchstudio.progress import Cancelled, Progress
from sketchstudio.sketch import Entry, Sketch
from tests.formats.support import HOUSE, as_lists, byte_strokes, read

STROKES = [[(int(x), int(y)) for x, y in stroke] for stroke in as_lists(HOUSE)]
SVG = svg.to_svg(Entry("house", HOUSE)).decode()
PNG = png.to_png(HOUSE)
PNG64 = base64.b64encode(PNG).decode()


def path_of(stroke):
    return "M" + "L".join(f"{x},{y}" for x, y in stroke)


PATHS = [path_of(stroke) for stroke in STROKES]


def said(notice):
    return advised(notice, as_flags=True).removeprefix(f"{notice.name}: ")


class Result:
    def __init__(self, source, **options):
        self.notices = []
        found = list(
            read_sources([source], options=ReadOptions(**options), notify=self.notices.append)
        )
        self.entries = [item for item in found if isinstance(item, Entry)]
        self.problems = [said(item) for item in found if isinstance(item, Unreadable)]
        self.notes = "\n".join(map(said, self.notices))
        self.counts = [(entry.name, entry.sketch.stroke_count) for entry in self.entries]


@pytest.fixture
def table(tmp_path):
    def imported(header, rows, file="t.csv", **columns):
        header = header.split(",")
        if file.endswith((".json", ".jsonl")):
            records = [json.dumps(dict(zip(header, row, strict=True))) for row in rows]
            text = f"[{','.join(records)}]" if file.endswith(".json") else "\n".join(records)
            (tmp_path / file).write_text(text)
        else:
            write_table(tmp_path / file, header, rows)
        return Result(tmp_path / file, columns=columns)

    return imported


SKETCHPAD = [
    [{"x": x, "y": y, "action": "move", "t": 500 + 100 * i + j} for j, (x, y) in enumerate(stroke)]
    + [{"action": "end", "t": 550 + 100 * i}]
    for i, stroke in enumerate(STROKES)
]
WHOLE_DRAWINGS = {
    "json paths": json.dumps(PATHS),
    "python 2 paths": repr(PATHS).replace("'M", "u'M"),
    "path elements": json.dumps([f'<path d="{path}"/>' for path in PATHS]),
    "one path": " ".join(PATHS),
    "svg": SVG,
    "svg url": "data:image/svg+xml;utf8," + quote(SVG),
    "svg base64": "data:image/svg+xml;base64," + base64.b64encode(SVG.encode()).decode(),
    "kaggle": json.dumps([list(zip(*stroke, strict=True)) for stroke in STROKES]),
    "pairs": repr(STROKES),
    "sketchpad": json.dumps(SKETCHPAD),
    "wrapped": json.dumps({"lines": [{"points": stroke} for stroke in SKETCHPAD]}),
}


@pytest.mark.parametrize("cell", WHOLE_DRAWINGS.values(), ids=WHOLE_DRAWINGS)
def test_one_drawing_per_row_and_strokes_win_over_its_picture(cell, table):
    (entry,) = table("png,answer,Category,child", [[PNG64, cell, "house", "007"]]).entries
    assert as_lists(entry.sketch) == STROKES
    assert (entry.name, entry.label, entry.fields) == ("t.csv#0", "house", {"child": "007"})


@pytest.mark.parametrize("cell", [PNG64, f"data:image/png;base64,{PNG64}", f"b'{PNG64}'"])
def test_a_picture_per_row(cell, table):
    (entry,) = table("id,stimulus,response", [["a", SVG, cell]]).entries
    assert (entry.name, entry.sketch.picture) == ("a", PNG)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".json", ".jsonl", ".parquet"])
def test_every_kind_of_table_gives_the_same(suffix, table):
    if suffix == ".parquet":
        pytest.importorskip("pyarrow")
    rows = [["007", t, n, PATHS[n], "NA"] for t in (1, 2) for n in range(3)]
    result = table("participant,trial,stroke,d,label", rows, f"t{suffix}")
    assert result.counts == [("007_1", 3), ("007_2", 3)]
    assert (as_lists(result.entries[1].sketch), result.entries[1].label) == (STROKES, None)


def test_parquet_with_real_lists_and_picture_bytes(tmp_path):
    pytest.importorskip("pyarrow")
    rows = [[PATHS, {"bytes": PNG, "path": "a"}], [None, {"bytes": PNG, "path": "b"}]]
    write_table(tmp_path / "t.parquet", ["svg", "image"], rows)
    drawn, scanned = Result(tmp_path / "t.parquet").entries
    assert (as_lists(drawn.sketch), scanned.sketch.picture) == (STROKES, PNG)


def test_other_trials_of_a_jspsych_file_are_counted(table):
    rows = [["instructions", ""], ["sketchpad", SKETCHPAD], ["survey", None], ["sketchpad", []]]
    result = table("trial_type,strokes", rows, "t.json")
    assert result.entries[0].sketch.times[[0, -1]].tolist() == [500, 703]
    assert result.problems == ["record 4: nothing is drawn"]
    assert Skipped("t.json", "2 rows with no drawing (record 1, 3)") in result.notices


def test_a_literal_is_never_run(table, tmp_path):
    code = f"[open({str(tmp_path / 'ran')!r}, 'w')]"
    result = table("svg", [[repr(PATHS)], [code], [repr(PATHS)[:-9]], [repr(PATHS)]])
    assert len(result.entries) == 2
    assert result.problems == [f"line {n}: a list is damaged or cut short" for n in (3, 4)]
    assert not (tmp_path / "ran").exists()


def test_coordinates_as_a_spreadsheet_shows_them(table):
    minus = "\N{MINUS SIGN}"
    [entry] = table("x,y", [[f"{minus}1.5", "2"], [f"{minus}3,25", "4"]]).entries
    assert entry.sketch.points.tolist() == [[-1.5, 2], [-3.25, 4]]
    [entry] = table("x,y", [["1,234", "2"], ["980", "4"]]).entries
    assert entry.sketch.points.tolist() == [[1234, 2], [980, 4]]


def test_two_columns_of_drawings_need_a_choice(table):
    rows = [[repr(PATHS), repr(PATHS[:1])]]
    assert (
        "--column strokes=first or --column strokes=second"
        in table("first,second", rows).problems[0]
    )
    assert table("first,second", rows, strokes="Second").counts == [("t.csv#0_second", 1)]


def test_interleaved_strokes_with_times(table):
    rows = [
        [
            f"row{n}{game}",
            game,
            1,
            n + 1,
            PATHS[n],
            1.6e12 + 2000 * n,
            1.6e12 + 2000 * n + 500,
            n,
            age,
        ]
        for n in (2, 0, 1)
        for game, age in [("a", 6), ("b", 7 if n else "")]
    ]
    result = table(
        "_id,gameID,trialNum,currStrokeNum,svg,startStrokeTime,endStrokeTime,ink,age", rows
    )
    first, second = result.entries
    assert (first.name, as_lists(first.sketch)) == ("a_1", STROKES)
    assert second.fields == {"gameID": "b", "trialNum": "1", "age": "7"}
    times = first.sketch.by_stroke(first.sketch.times)
    assert [(t[0], t[-1]) for t in times] == [(0, 500), (2000, 2500), (4000, 4500)]
    assert "differ within a drawing: _id, ink" in result.notes


@pytest.mark.parametrize(
    ("heading", "step", "last"),
    [("start", 1.5, 3000), ("start", 800, 1600), ("start_ms", 2, 4), ("onset", "10:00:0{}", 2000)],
)
def test_the_unit_of_time(heading, step, last, table):
    times = [
        f"2024-01-01T{step.format(n)}" if isinstance(step, str) else n * step for n in range(3)
    ]
    (entry,) = table(
        f"sketch_id,path,{heading}", [["a", *pair] for pair in zip(PATHS, times, strict=True)]
    ).entries
    assert entry.sketch.times[-1] == last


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


def points(mark):
    return [
        [x, y, mark(i, j, len(stroke))]
        for i, stroke in enumerate(STROKES)
        for j, (x, y) in enumerate(stroke)
    ]


def with_gaps(mark, gap):
    return [row for stroke in STROKES for row in [*([x, y, mark] for x, y in stroke), gap]]


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("X,Y,Line Number", points(lambda i, j, n: i)),
        ("x,y,stroke_id", points(lambda i, j, n: "cab"[i])),
        ("x,y,pen_up", points(lambda i, j, n: int(j == n - 1))),
        (
            "x,y,event",
            points(
                lambda i, j, n: "mousemove" if 0 < j < n - 1 else "mouseup" if j else "mousedown"
            ),
        ),
        ("x,y,pen_down", with_gaps(True, [0, 0, False])),
        ("x,y,t", with_gaps(0, ["NA", "NA", 0])),
    ],
)
def test_one_point_per_row(header, rows, table):
    (entry,) = table(header, rows).entries
    assert (entry.name, as_lists(entry.sketch)) == ("t.csv", STROKES)


def test_points_of_several_drawings_with_decimal_commas(tmp_path):
    lines = [
        f"{who};{x},5;{y};{n};0,0{t}"
        for who in "ab"
        for t, (x, y, n) in enumerate(points(lambda i, j, n: i)[:9])
    ]
    (tmp_path / "t.csv.gz").write_bytes(
        gzip.compress("\n".join(["kid;x;y;stroke;t", *lines]).encode())
    )
    result = Result(tmp_path / "t.csv.gz")
    assert result.counts == [("a", 3), ("b", 3)]
    assert result.entries[1].sketch.points[0].tolist() == [10.5, 50]
    assert result.entries[1].sketch.times[-1] == 80


def test_points_that_start_again_with_no_key_are_not_one_drawing(table):
    assert "--column name=" in table("x,y,stroke", points(lambda i, j, n: i) * 2).problems[0]


def test_spellings_of_one_key(table):
    keys = [("Zoé", 1), ("Zoe\u0301", "1.0"), ("ZOÉ", 1)]
    result = table("child,trial,stroke,d", [[*key, n, PATHS[n]] for n, key in enumerate(keys)])
    assert result.counts == [("Zoé_1", 2), ("ZOÉ_1", 1)]
    assert result.entries[0].fields == {"child": "Zoé", "trial": "1"}
    assert "child: Zoé and ZOÉ are kept apart" in result.notes


def test_a_row_of_totals_is_no_point(table):
    result = table("stroke,x,y", [[1, 0, 0], [1, 5, 5], ["Total", 5, 5]])
    assert result.counts == [("t.csv", 1)]
    assert "1 row with no drawing (line 4)" in result.notes


def test_points_in_no_stroke_are_named(table):
    result = table("x,y,stroke", [[0, 0, 1], [1, 1, 1], [2, 2, ""], [3, 3, 2]])
    assert result.counts == [("t.csv", 2)]
    assert "in no stroke are left out" in result.notes


def test_a_bad_point_is_named(table):
    result = table("x,y", [["px", "px"], [1, 2], ["#REF!", 3], [4, 5]])
    assert as_lists(result.entries[0].sketch) == [[(1, 2), (4, 5)]]
    assert "2 points (line 2, 4)" in result.notes
    assert table("x,y", [[1, 2], ["1..2", 3], [4, 5]]).problems == [
        'the drawing from line 2: "1..2" is not a number'
    ]


@pytest.mark.parametrize(
    ("header", "row"),
    [("name,label,x,y", ["a", "cat", 1, 2]), ("code,box", ["M1-2", "[[1, 2], [3, 4]]"])],
)
def test_a_table_of_something_else(header, row, table, tmp_path):
    assert "use annotate" in table(header, [row, row]).problems[0]
    (tmp_path / "a.svg").write_text(SVG)
    result = Result(tmp_path)
    reason = "no column holds drawings."
    reason += " To add its columns to sketches, use annotate or File › Apply a table"
    assert (result.problems, result.notices) == ([], [Skipped("t.csv", reason)])


def test_options_that_make_no_sense(table):
    with pytest.raises(StudioError, match="no role called mood"):
        table("svg", [[SVG]], mood="a")
    assert table("svg,age", [[SVG, 4]], label="kind").problems == [
        "no column is called kind; there are svg, age"
    ]
    assert table("svg,age", [[SVG, 4]], strokes="age").problems == [
        "the column age holds no strokes"
    ]


def test_a_long_table_reports_and_stops_before_its_first_drawing(tmp_path):
    write_table(
        tmp_path / "t.csv",
        ["sketch_id", "stroke", "d"],
        ([n // 3, n % 3, PATHS[n % 3]] for n in range(30_000)),
    )
    progress = Progress(lambda done, message: 0.1 < done < 0.3 and progress.stop.set())
    with pytest.raises(Cancelled):
        next(read_sources([tmp_path / "t.csv"], progress=progress))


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


relative_commands = st.lists(
    st.sampled_from(["c1,2 3.5,-4 5,6", "l-7,0.25", "h9", "v-3.", "c0,0 0,0 40,1"]),
    min_size=1,
    max_size=4,
)
plain_paths = (
    relative_commands
    | st.lists(st.sampled_from(["C1 2 3 4 5 60", "L7,-8"]), min_size=1, max_size=3)
).map(lambda commands: "M0.1,20" + "".join(commands))


@given(
    st.lists(st.lists(plain_paths | st.just("M1,1q2,9 4,4"), min_size=1, max_size=3), max_size=5)
)
def test_paths_traced_together_are_as_traced_alone(drawings):
    for paths, together in zip(drawings, svg.pen_strokes(drawings), strict=True):
        assert (together is None) == any("q" in path for path in paths)
        if together:
            alone = Sketch.from_strokes(svg.strokes_from_paths(paths)[0])
            assert together[1].tolist() == alone.ends.tolist()
            assert np.allclose(together[0], alone.points, atol=1e-5)
            assert together[0].tobytes() == svg.pen_strokes([paths])[0][0].tobytes()


def test_rows_further_apart_than_memory_holds(table, monkeypatch):
    monkeypatch.setattr(grouping, "_ROWS_HELD", 2)
    rows = [[k, n, PATHS[n], n // 2, 7 if n == 2 else ""] for n in range(3) for k in "ab"]
    result = table("sketch_id,stroke,d,colour,age", rows)
    assert [as_lists(entry.sketch) for entry in result.entries] == [STROKES] * 2
    assert result.entries[1].fields == {"sketch_id": "b", "age": "7"}


ODD = [
    "",
    "NA",
    "-1",
    "1e999",
    "1e308",
    "x",
    "[]",
    "[[]]",
    "[1]",
    "{}",
    '[{"x":[]}]',
    '[[{"x":1,"y":"a"}]]',
    "M",
    "M1,2",
    "[null]",
    "<svg",
    "data:image/png,",
    "2024-01-01",
    None,
    True,
    1.5,
    [],
    [[1]],
    {"x": [1]},
    ["M1,2", 3],
]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("header", "rows"),
    [
        *(
            (["name", "svg", "times", "png"], [[n, cell, "[1, 2, 3]", PNG64] for n in range(3)])
            for cell in WHOLE_DRAWINGS.values()
        ),
        (
            ["trial", "stroke", "d", "start", "end"],
            [[k, n, PATHS[n], n, n + 1] for k in "ab" for n in range(3)],
        ),
        (
            ["x", "y", "stroke", "t", "order"],
            [[*row, t, t] for t, row in enumerate(points(lambda i, j, n: i))],
        ),
    ],
    ids=[*WHOLE_DRAWINGS, "strokes", "points"],
)
def test_odd_cells_give_sketches_or_reasons(header, rows):
    chance = random.Random(0)
    for _ in range(30):
        changed = [
            [chance.choice(ODD) if chance.random() < 0.15 else c for c in row] for row in rows
        ]
        text = json.dumps([dict(zip(header, row, strict=True)) for row in changed])
        for result in read(text, "t.json"):
            if isinstance(result, Entry):
                assert np.isfinite(result.sketch.points).all()
                assert result.sketch.times is None or np.isfinite(result.sketch.times).all()
            else:
                assert "damaged or wrongly named" not in result.reason


@pytest.mark.parametrize(
    ("heading", "rows"),
    [
        ("segment", points(lambda i, j, n: i)),
        ("Curve ID", points(lambda i, j, n: i)),
        ("pressure", with_gaps(0.4, [0, 0, 0])),
        ("Pen Force", with_gaps(512, [0, 0, "0.0"])),
        ("state", with_gaps("PEN_DOWN", [0, 0, "PEN_UP"])),
        ("buttons", with_gaps(1, [0, 0, 0])),
        ("pen_up", [row for row in with_gaps(0, [0, 0, 1]) for _ in range(1 + 2 * row[2])]),
        ("pen_down", points(lambda i, j, n: int(j == 0))),
        ("new_stroke", points(lambda i, j, n: j == 0)),
        ("cmd", points(lambda i, j, n: "lineTo" if j else "moveTo")),
        ("what", points(lambda i, j, n: "moved" if 0 < j < n - 1 else "ended" if j else "began")),
    ],
)
def test_the_ways_of_marking_a_lift(heading, rows, table):
    result = table(f"x,y,{heading}", rows)
    assert as_lists(result.entries[0].sketch) == STROKES
    assert "nothing tells" not in result.notes


@pytest.mark.parametrize("is_tip", [lambda j, n: j == 0, lambda j, n: j == n - 1])
def test_a_strokes_tip_may_have_no_pressure(is_tip, table):
    marked = points(lambda i, j, n: (500 * i + 20 * j, 0 if is_tip(j, n) else 0.5))
    (entry,) = table("x,y,t,pressure", [[x, y, *mark] for x, y, mark in marked]).entries
    assert as_lists(entry.sketch) == STROKES


@pytest.mark.parametrize(("heading", "value"), [("age", 7), ("pressure", 0.5), ("pressure", 0)])
def test_points_with_no_lifts_say_so(heading, value, table):
    result = table(f"x,y,t,{heading}", [[n, n, n, value] for n in range(5)])
    assert result.counts == [("t.csv", 1)]
    assert "--column stroke=NAME" in result.notes


def sketchpad_stroke(stroke, start, end, colour="#000000"):
    (x, y), *moves = stroke
    return [
        {"x": x, "y": y, "color": colour, "action": "start", "t": start},
        *({"x": x, "y": y, "action": "move"} for x, y in moves),
        {"action": "end", "t": end},
    ]


def test_sketchpad_moves_are_timed_between_start_and_end(table):
    strokes = [
        sketchpad_stroke([(0, 0), (10, 0), (40, 0)], 100, 500),
        sketchpad_stroke([(5, 5)], 700, 750),
        sketchpad_stroke([(0, 9), (9, 9)], 900, 1000),
    ]
    (entry,) = table("strokes", [[strokes]], "t.json").entries
    assert entry.sketch.times.tolist() == [100, 200, 500, 700, 900, 1000]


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


RUBBED = [
    ([(0, 0), (100, 0)], "black", 2),
    ([(0, 50), (100, 50)], "#000", 2),
    ([(50, -20), (50, 20)], "#FFF", 20),
]
OBJECTS = [
    {"points": [{"x": x, "y": y} for x, y in s], "color": c, "width": w} for s, c, w in RUBBED
]
ELEMENTS = [
    f'<path d="{path_of(s)}" stroke="{c}" style="stroke-width:{w}px"/>' for s, c, w in RUBBED
]


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("svg", [[json.dumps(ELEMENTS)]]),
        ("sketch_id,stroke,svg", [["a", *pair] for pair in enumerate(ELEMENTS)]),
        (
            "sketch_id,stroke,d,color,line_width",
            [["a", n, path_of(s), c, w] for n, (s, c, w) in enumerate(RUBBED)],
        ),
        (
            "stroke,x,y,colour,brush_size",
            [[n, *point, c, w] for n, (s, c, w) in enumerate(RUBBED) for point in s],
        ),
        ("strokes", [[json.dumps(OBJECTS)]]),
    ],
)
def test_a_white_stroke_rubs_out_as_in_an_svg_file(header, rows, table):
    (entry,) = table(header, rows).entries
    whole = svg.read_svg(f'<svg><g fill="none">{"".join(ELEMENTS)}</g></svg>'.encode(), "a").entry
    assert entry.sketch.stroke_count == whole.sketch.stroke_count == 3
    assert np.allclose(entry.sketch.points, whole.sketch.points, atol=0.5)


def test_what_is_left_of_a_stroke_keeps_its_times(table):
    strokes = [
        sketchpad_stroke([(0, 0), (100, 0)], 0, 1000),
        sketchpad_stroke([(40, 0), (60, 0)], 2000, 3000, "#ffffff"),
    ]
    (entry,) = table("strokes", [[strokes]], "t.json").entries
    assert entry.sketch.times.tolist() == pytest.approx([0, 400, 600, 1000], abs=10)


def test_white_alone_is_ink_and_one_colour_is_a_field(table):
    (entry,) = table(
        "sketch_id,stroke,d,color", [["a", n, PATHS[n], "white"] for n in range(3)]
    ).entries
    assert (as_lists(entry.sketch), entry.fields["color"]) == (STROKES, "white")
