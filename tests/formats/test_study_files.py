"""Tables of drawings as PsychoPy, R, REDCap, Qualtrics, MongoDB, tablets and canvases save them."""

import json
from pathlib import Path

import numpy as np
import pytest

import sketchstudio as ss
from sketchstudio.advice import advised
from sketchstudio.cli import run
from sketchstudio.collection.fields import MOST_FIELDS
from sketchstudio.errors import StudioError
from sketchstudio.formats.limits import MAX_FIELDS
from sketchstudio.formats.tables import write_table
from tests.formats.support import as_lists, only_entry
from tests.formats.table_support import PATHS, STROKES, Result

FILES = Path(__file__).parent / "study_files"
THREE = [("house", 4), ("fish", 5), ("umbrella", 3)]
PICTURES = [("house", 0), ("fish", 0), ("umbrella", 0)]
BY_PLACE = {"columns": {"x": 1, "y": 2, "stroke": "4", "time": "6"}}


def entries(name, **options):
    return Result(FILES / name, **options).entries


@pytest.mark.parametrize(
    ("name", "options", "drawings"),
    [
        ("sensor-as-key.csv", {}, [(None, 1)] * 2),
        ("tick-times.csv", {}, [(None, 4)]),
        ("y-up.csv", {"y_up": True}, THREE),
        ("offset-points-cells.csv", {}, THREE),
        ("eraser-flag.csv", {}, THREE[:2]),
        ("flat-events.csv", {}, THREE),
        ("redcap.csv", {}, THREE[:2] * 2),
        ("mongo.json", {}, THREE),
        ("list-columns.csv", {"y_up": True}, THREE),
        ("r-row-names.txt", {}, THREE),
        ("mixed-responses.csv", {}, PICTURES),
        ("bare-lists.json", {}, [(None, 4)]),
        ("nested-trials.json", {}, THREE[:2] * 2),
        ("jatos.txt", {}, THREE[:2] * 2),
        ("fabric.csv", {}, THREE),
        ("flat-points.csv", {}, THREE),
        ("no-header.txt", BY_PLACE, [(None, 4)]),
        ("survey-headers.csv", {}, PICTURES),
        ("half-point.csv", {}, THREE[:2]),
    ],
)
def test_each_gives_its_drawings(name, options, drawings):
    result = Result(FILES / name, **options)
    assert result.problems == []
    assert [(entry.label, entry.sketch.stroke_count) for entry in result.entries] == drawings
    if drawings[0][1] == 4:  # a house: nearly square, with its roof above its door
        _, roof, door, _ = (house := result.entries[0].sketch).strokes
        assert np.divide(*np.ptp(house.points, axis=0)) == pytest.approx(260 / 270, abs=0.05)
        assert roof[:, 1].max() < door[:, 1].min()


@pytest.mark.parametrize(
    ("name", "options", "seconds"),
    [
        ("sensor-as-key.csv", {}, [1.192] * 2),
        ("tick-times.csv", {}, [0.8]),
        ("tick-times.csv", {"time_unit": "us"}, [0.0008]),
        ("mongo.json", {}, [3.6, 4.6, 2.6]),
    ],
)
def test_durations(name, options, seconds):
    found = [np.ptp(entry.sketch.times) / 1000 for entry in entries(name, **options)]
    assert found == pytest.approx(seconds)


@pytest.mark.parametrize(
    ("name", "field"),
    [("redcap.csv", "age"), ("nested-trials.json", "age")],
)
def test_what_is_said_of_a_person_goes_to_their_drawings(name, field):
    assert [int(entry.fields[field]) for entry in entries(name)] == [5, 5, 10, 10]


def test_a_lost_coordinate_is_named():
    assert "1 point (line 11)" in Result(FILES / "half-point.csv").notes


@pytest.fixture
def collection(tmp_path):
    with ss.Collection(tmp_path / "a.sketches", create=True) as collection:
        yield collection


def test_wrapped_dates_are_dates(collection):
    ss.import_sources(collection, FILES / "mongo.json")
    assert collection.fields()["date"].type == "date"


def test_two_columns_of_drawings_keep_their_names(collection):
    for column in ["draw_house", "draw_fish"] * 2:
        ss.import_sources(
            collection, FILES / "two-drawing-columns.csv", columns={"strokes": column}
        )
    names = collection.values("name", collection.ids())
    assert [name.partition("#")[2] for name in names] == ["0", "1", "0_draw_fish", "1_draw_fish"]


def test_advice_is_a_flag_a_keyword_or_nothing(collection, tmp_path, capsys):
    source = FILES / "two-drawing-columns.csv"
    (note,) = ss.import_sources(collection, source).notes
    assert note == "two-drawing-columns.csv: several columns hold drawings"
    assert "columns={'strokes': 'draw_house'} or" in advised(note)
    assert run(["import", str(source), "--into", str(tmp_path / "b.sketches")]) == 1
    assert "Give --column strokes=draw_house or --column" in capsys.readouterr().err


def test_options_on_the_command_line_are_remembered(tmp_path, capsys):
    command = ["import", str(FILES / "y-up.csv"), "--into", str(tmp_path / "a.sketches")]
    assert run([*command, "--y-up", "--time-unit", "ms"]) == run(command) == 0
    assert "Added 0 sketches, 3 already there" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["mixed-responses.csv", "survey-headers.csv"])
def test_rows_of_other_answers_are_no_failure(name, tmp_path):
    assert run(["import", str(FILES / name), "--into", str(tmp_path / "a.sketches")]) == 0


def test_a_unit_that_there_is_not(collection):
    with pytest.raises(StudioError, match="time_unit must be s or ms"):
        ss.import_sources(collection, FILES / "y-up.csv", time_unit="ticks")


POINTS = [[{"x": x, "y": y} for x, y in stroke] for stroke in STROKES]
PEN = [{"points": stroke, "penColor": "red"} for stroke in POINTS]
TRIAL = {"word": "house", "strokes": POINTS}
FLAT = [(x, y, n) for n, stroke in enumerate(STROKES) for x, y in stroke]
COLUMNS = dict(zip(["x", "y", "stroke"], zip(*FLAT, strict=True), strict=True))
ELEMENTS = [
    {"type": "freedraw", "x": 7, "y": 9, "angle": 0, "points": [[x - 7, y - 9] for x, y in stroke]}
    for stroke in STROKES
]


@pytest.mark.parametrize(
    ("document", "drawings"),
    [
        (POINTS, 1),
        (PEN, 1),
        (PATHS, 1),
        ([STROKES, STROKES], 2),
        ({"lines": PEN, "width": 400, "height": 300}, 1),
        ({"elements": [*ELEMENTS, ELEMENTS[0] | {"isDeleted": True}], "appState": {}}, 1),
        ({"elements": [{"type": "text", "x": 1, "y": 2}, *ELEMENTS]}, 1),
        ([{"word": "house", "drawing": COLUMNS}], 1),
        ([{"word": "house"} | COLUMNS] * 2, 2),
        ([{"subject": {"id": "a"}, "data": TRIAL}], 1),
        ([{"subject": "a", "blocks": [{"trials": [TRIAL, {"rt": 4}, TRIAL]}]}], 2),
        ([{"subject": "a", "trials": [{"rt": 1, "strokes": POINTS}] * 2}], 2),
        ({"users": {"-a": {"age": 4, "trials": [TRIAL]}, "-b": {"trials": [TRIAL]}}}, 2),
        ({"-a": TRIAL, "-b": TRIAL}, 2),
        ([[TRIAL, TRIAL], [TRIAL]], 3),
        ([[{"trial": n, "paths": POINTS} for n in range(2)]], 2),
        ([{"word": "a", "points": [p for stroke in POINTS for p in [*stroke, None]]}], 1),
        ([{"word": "a", "strokes": [list(sum(stroke, ())) for stroke in STROKES]}], 1),
        (
            [
                {
                    "word": "a",
                    "stage": {"className": "Layer", "children": [{"attrs": p} for p in PEN]},
                }
            ],
            1,
        ),
        ([{"subject": "a", "data": json.dumps([TRIAL, TRIAL])}], 2),
    ],
)
def test_json_of_any_nesting(document, drawings, tmp_path):
    (tmp_path / "t.json").write_text(json.dumps(document))
    result = Result(tmp_path / "t.json")
    assert result.problems == []
    assert [as_lists(entry.sketch) for entry in result.entries] == [STROKES] * drawings


def drawn(cell, **others):
    return only_entry(json.dumps([{"word": "a", "drawing": cell, **others}]), "t.json").sketch


def test_a_canvas_keeps_its_pens_and_page():
    lines = [{"points": POINTS[0], "brushColor": "red", "brushRadius": 2}, {"points": POINTS[1]}]
    sketch = drawn({"lines": lines, "width": 400, "height": 300})
    assert (sketch.pens, sketch.medium.page) == ((("#ff0000", 4), (None, None)), (0, 0, 400, 300))


def test_a_moved_and_turned_object_lies_where_the_canvas_shows_it():
    path = {"type": "path", "path": [["M", 0, 0], ["L", 10, 0]], "left": 50, "top": 60}
    sketch = drawn({"objects": [path | {"angle": 90, "scaleX": 2}]})
    assert sketch.points == pytest.approx(np.array([[50, 60], [50, 80]]))


def table(tmp_path, header, rows, **options):
    write_table(tmp_path / "t.csv", header.split(","), rows)
    return Result(tmp_path / "t.csv", **options)


def test_columns_give_pens_page_and_eraser(tmp_path):
    lines = [(0, 0, 0, "pen"), (0, 100, 0, "pen"), (1, 50, 0, "eraser"), (1, 50, 9, "eraser")]
    header = "stroke,x_mm,y_mm,tool,colour,pen_width,page_width,page_height"
    (entry,) = table(tmp_path, header, [[*row, "blue", 4, 297, 210] for row in lines]).entries
    medium = entry.sketch.medium
    assert (entry.sketch.stroke_count, medium.pens) == (2, (("#0000ff", 4),))
    assert (medium.page, medium.millimetres) == ((0, 0, 297, 210), 1)


def test_a_stroke_in_each_row_as_a_list_of_x_and_one_of_y(tmp_path):
    rows = [["a", n, *map(str, map(list, zip(*STROKES[n], strict=True)))] for n in (2, 0, 1)]
    assert as_lists(table(tmp_path, "sketch_id,stroke,x,y", rows).entries[0].sketch) == STROKES


def test_a_constant_column_is_not_the_label_when_another_varies(tmp_path):
    rows = [[repr(PATHS), "3B", thing] for thing in ("cat", "dog")]
    assert [e.label for e in table(tmp_path, "svg,class,target", rows).entries] == ["cat", "dog"]


def test_a_sensor_is_never_the_key(tmp_path):
    rows = [[n, n, 8 * n, 800 + n // 4 % 3, run] for run in "ab" for n in range(40)]
    result = table(tmp_path, "x,y,t,grip,spiral", rows)
    assert (result.entries, "--column name=spiral " in result.problems[0]) == ([], True)


def test_no_header_above_rows_with_words(tmp_path):
    rows = [["a", n, x, y] for x, y, n in FLAT]
    columns = {"name": 1, "stroke": 2, "x": 3, "y": 4}
    (entry,) = table(tmp_path, ",".join(map(str, rows[0])), rows[1:], columns=columns).entries
    assert as_lists(entry.sketch) == STROKES


def test_a_table_too_wide_for_a_collection_is_named(tmp_path):
    header = ",".join(["svg", *(f"q{n}" for n in range(MAX_FIELDS + 1))])
    result = table(tmp_path, header, [[repr(PATHS), *range(MAX_FIELDS + 1)]])
    assert f"limit of {MOST_FIELDS:,} columns" in result.problems[0]


@pytest.mark.parametrize("clock", [lambda n: 17_000_000 + 8 * n, lambda n: 1.6e9 + 0.008 * n])
def test_wacom_svc(clock):
    states = [1, 1, 0, 0, 1, 1]
    lines = [
        f"{n} {2 * n} {clock(n)} {down} 900 500 {300 * down} " for n, down in enumerate(states)
    ]
    sketch = only_entry("\r\n".join(["6", *lines, ""]), "a.svc").sketch
    assert as_lists(sketch) == [[(0, 0), (1, 2)], [(4, 8), (5, 10)]]
    assert sketch.times == pytest.approx([0, 8, 32, 40], abs=0.01)


def test_any_field_can_be_made_the_label(collection, tmp_path):
    table(tmp_path, "svg,word,age", [[repr(PATHS[:n]), "cat", age] for n, age in [(1, 5), (2, "")]])
    ss.import_sources(collection, tmp_path / "t.csv")
    collection.edit.use_as_label("age")
    assert collection.values("label", collection.ids()) == ["5", "cat"]


def test_numbers_that_read_in_two_ways_are_asked_about(tmp_path):
    (tmp_path / "t.csv").write_text("x;y\n1,234;2,500\n3,000;4,125\n")
    assert "--decimal point or --decimal comma" in Result(tmp_path / "t.csv").problems[0]
    (entry,) = Result(tmp_path / "t.csv", decimal="comma").entries
    assert entry.sketch.points[1].tolist() == [3, 4.125]


def test_a_table_read_again_under_other_names_doubles_nothing(collection):
    ss.import_sources(collection, FILES / "redcap.csv", columns={"name": ""})
    report = ss.import_sources(collection, FILES / "redcap.csv", columns={})
    assert (report.added, report.moved, collection.values("name", [1])) == (0, 4, ["101_1"])


def written(tmp_path, header, rows):
    write_table(tmp_path / "t.csv", header.split(","), rows)
    return Result(tmp_path / "t.csv")


def twice(heading):
    """Two people draw twice, a minute apart, on a clock that runs on. The pen is up after each."""
    rows = [
        [person, occasion, x, y, 60_000 * turn + 1000 * number + 10 * step, int(step < len(stroke))]
        for person in "ab"
        for turn, occasion in enumerate(["first", "second"])
        for number, stroke in enumerate(STROKES)
        for step, (x, y) in enumerate([*stroke, (0, 0)])
    ]
    return f"participant,{heading},x,y,time,pen_down", rows


@pytest.mark.parametrize("heading", ["block", "Visit", "hand", "condition"])
def test_a_persons_drawings_on_two_occasions_stay_apart(heading, tmp_path):
    names = ["a_first", "a_second", "b_first", "b_second"]
    assert written(tmp_path, *twice(heading)).counts == [(name, len(STROKES)) for name in names]


def test_a_column_that_changes_only_at_long_pauses_is_asked_about(tmp_path):
    result = written(tmp_path, *twice("mood"))
    assert result.entries == []
    assert "name=participant,mood" in result.problems[0]


def test_a_label_typed_again_on_one_point_stays_in_its_drawing(tmp_path):
    rows = [
        ["p1", trial, label, number, x, y]
        for trial, label in enumerate(["house", "fish"])
        for number, stroke in enumerate(STROKES)
        for x, y in stroke
    ]
    rows[1][2] = "HOUSE"
    found = written(tmp_path, "participant,trial,label,stroke,x,y", rows).entries
    assert [(e.label, e.sketch.stroke_count) for e in found] == [
        (label, len(STROKES)) for label in ("house", "fish")
    ]


def test_each_redcap_event_has_its_own_age(tmp_path):
    drawn = json.dumps(PATHS)
    rows = [[1, "base", 5, "f", ""], [1, "base", "", "", drawn]]
    rows += [[1, "year_1", 6, "", ""], [1, "year_1", "", "", drawn]]
    found = written(tmp_path, "record_id,redcap_event_name,age,sex,drawing", rows).entries
    assert [(e.fields["age"], e.fields["sex"]) for e in found] == [("5", "f"), ("6", "f")]


def test_the_answers_to_jspsych_surveys_reach_the_drawings(tmp_path):
    rows = [["p1", '{"age": 7}', ""], ["p1", '{"hand": "left"}', ""], ["p1", "", json.dumps(PATHS)]]
    [entry] = written(tmp_path, "subject,response,strokes", rows).entries
    assert (entry.fields["response.age"], entry.fields["response.hand"]) == ("7", "left")


def test_lists_as_numpy_2_prints_them(tmp_path):
    xs, ys = (str(list(axis)) for axis in np.array([[1.0, 2, 3, 4, 5], [5, 9, 5, 9, 5]]))
    [entry] = written(tmp_path, "mouse.x,mouse.y", [[xs, ys]]).entries
    assert as_lists(entry.sketch) == [[(1, 5), (2, 9), (3, 5), (4, 9), (5, 5)]]


def in_r(value):
    if isinstance(value, dict):
        return f"list({', '.join(f'{key} = {in_r(each)}' for key, each in value.items())})"
    if isinstance(value, list | tuple):
        return (
            f"{'list' if isinstance(value[0], list | dict) else 'c'}({', '.join(map(in_r, value))})"
        )
    return "NA" if value is None else str(value).upper()


CLICKS = {
    "clickX": [x for x, _, _ in FLAT],
    "clickY": [y for _, y, _ in FLAT],
    "clickDrag": [step > 0 or None for stroke in STROKES for step in range(len(stroke))],
}


@pytest.mark.parametrize("spelled", [in_r, repr, json.dumps])
@pytest.mark.parametrize(
    "columns",
    [
        COLUMNS,
        CLICKS,
        CLICKS | {"clickDrag": [bool(each) for each in CLICKS["clickDrag"]]},
        {"drawing": CLICKS},
        {
            "drawing": [
                dict(zip("xy", zip(*stroke, strict=True), strict=True)) for stroke in STROKES
            ]
        },
    ],
)
def test_lists_in_any_language_and_a_canvas_tutorials_clicks(columns, spelled, tmp_path):
    row = ["a", *map(spelled, columns.values())]
    [entry] = written(tmp_path, ",".join(["word", *columns]), [row]).entries
    assert (as_lists(entry.sketch), entry.fields) == (STROKES, {})


def test_clicks_as_javascript_joins_them(tmp_path):
    row = [json.dumps(each, separators=",:")[1:-1].replace("null", "") for each in CLICKS.values()]
    [entry] = written(tmp_path, ",".join(CLICKS), [row]).entries
    assert as_lists(entry.sketch) == STROKES


def test_a_tool_for_each_click_rubs_out(tmp_path):
    lists = [
        [0, 100, 50, 50],
        [0, 0, -9, 9],
        [None, True] * 2,
        ["pen"] * 2 + ["eraser"] * 2,
        [4] * 4,
    ]
    header = "clickX,clickY,clickDrag,clickTool,clickSize"
    [entry] = written(tmp_path, header, [map(json.dumps, lists)]).entries
    assert (entry.sketch.stroke_count, entry.fields) == (2, {})
    assert not entry.sketch.points[:, 1].any()


def test_r_writes_a_dot_as_bare_numbers(tmp_path):
    rows = [["a", 1, "c(1, 2)", "c(3,\n4)"], ["a", 2, 5, 6]]
    [entry] = written(tmp_path, "sketch_id,stroke,x,y", rows).entries
    assert as_lists(entry.sketch) == [[(1, 3), (2, 4)], [(5, 6)]]


def test_points_as_numpy_prints_a_matrix(tmp_path):
    [entry] = written(tmp_path, "drawing", [[str([np.array(s) for s in STROKES])]]).entries
    assert as_lists(entry.sketch) == STROKES
    [entry] = written(
        tmp_path,
        "sketch_id,stroke,points",
        [["a", n, str(np.array(s))] for n, s in enumerate(STROKES)],
    ).entries
    assert as_lists(entry.sketch) == STROKES
