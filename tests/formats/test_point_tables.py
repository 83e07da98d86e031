"""Tables with a point in each row, and where their pen is lifted."""

import gzip

import pytest

from tests.formats.support import as_lists
from tests.formats.table_support import STROKES, Result, points, with_gaps


def test_coordinates_as_a_spreadsheet_shows_them(table):
    minus = "\N{MINUS SIGN}"
    [entry] = table("x,y", [[f"{minus}1.5", "2"], [f"{minus}3,25", "4"]]).entries
    assert entry.sketch.points.tolist() == [[-1.5, 2], [-3.25, 4]]
    [entry] = table("x,y", [["1,234", "2"], ["980", "4"]]).entries
    assert entry.sketch.points.tolist() == [[1234, 2], [980, 4]]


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


TAPPED = [[(1, 1)], STROKES[0], [(2, 2)], [(3, 3)], [(4, 4)], [(5, 5)], *STROKES[1:], [(6, 6)]]


@pytest.mark.parametrize(
    ("heading", "mark"),
    [
        ("dragging", lambda j, n: j > 0),
        ("isDragging", lambda j, n: j > 0 or ""),
        ("drag", lambda j, n: int(j > 0)),
        ("clickDrag", lambda j, n: j > 0),
        ("end_of_stroke", lambda j, n: int(j == n - 1)),
        ("pen_up", lambda j, n: int(j == n - 1)),
    ],
)
def test_taps_and_first_points_are_kept(heading, mark, table):
    rows = [[*point, mark(j, len(s))] for s in TAPPED for j, point in enumerate(s)]
    assert as_lists(table(f"x,y,{heading}", rows).entries[0].sketch) == TAPPED
    nested = [dict(zip(("x", "y", heading), row, strict=True)) for row in rows]
    assert as_lists(table("word,ink", [["a", nested]], "t.json").entries[0].sketch) == TAPPED


@pytest.mark.parametrize(("before", "between"), [(0, 1), (9, 9)])
def test_dragging_may_also_be_the_buttons_state(before, between, table):
    rows = [[0, 0, False]] * before
    for stroke in STROKES:
        rows += [[*point, True] for point in stroke] + [[0, 0, False]] * between
    result = table("x,y,dragging", rows)
    assert as_lists(result.entries[0].sketch) == STROKES
    assert "points where dragging is off are left out" in result.notes
