"""White strokes in a table rub out what lies under them."""

import json

import numpy as np
import pytest

from sketchstudio.formats import svg
from tests.formats.support import as_lists
from tests.formats.table_support import PATHS, STROKES, path_of, sketchpad_stroke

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
