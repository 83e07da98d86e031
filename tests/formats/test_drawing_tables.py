"""Tables with a drawing or a stroke in each row: their cells, times and faults."""

import base64
import json
import random
from urllib.parse import quote

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchstudio.errors import StudioError
from sketchstudio.formats import Skipped, read_sources, svg
from sketchstudio.formats.tables import write_table
from sketchstudio.progress import Cancelled, Progress
from sketchstudio.sketch import Entry, Sketch
from tests.formats.support import as_lists, read
from tests.formats.table_support import (
    PATHS,
    PNG,
    PNG64,
    STROKES,
    SVG,
    Result,
    points,
    sketchpad_stroke,
)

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


def test_sketchpad_moves_are_timed_between_start_and_end(table):
    strokes = [
        sketchpad_stroke([(0, 0), (10, 0), (40, 0)], 100, 500),
        sketchpad_stroke([(5, 5)], 700, 750),
        sketchpad_stroke([(0, 9), (9, 9)], 900, 1000),
    ]
    (entry,) = table("strokes", [[strokes]], "t.json").entries
    assert entry.sketch.times.tolist() == [100, 200, 500, 700, 900, 1000]
