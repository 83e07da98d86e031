import gzip
from xml.etree import ElementTree

import numpy as np
import pytest
import svgpathtools
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree

from sketchstudio.errors import BadSketchError
from sketchstudio.formats import png, svg
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.centreline import along_strokes
from tests.formats.support import HOUSE, agreement, as_lists, only_entry, refusal, sketches

LINE = '<path d="M10 10H20"/>'
DRAWN = [[(10, 10), (20, 10)]]


def document(body, root='viewBox="0 0 100 100"'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" stroke="black" fill="none" {root}>{body}</svg>'


def sketch_of(body, *root):
    return only_entry(document(body, *root), "a.svg").sketch


def strokes(body, *root):
    return [[tuple(p) for p in s.round(3).tolist()] for s in sketch_of(body, *root).strokes]


@given(sketches(st.integers(-(10**7), 10**7).map(lambda n: n / 997)), st.text())
def test_our_own_svg_comes_back(sketch, text):
    data = svg.to_svg(Entry("a", sketch, text, note=text, parts={text: (0,)}))
    entry = only_entry(data, "a.svg")
    assert entry.sketch.digest() == sketch.digest()
    assert entry.parts == {text: (0,)}


def test_user_text_is_written_as_text():
    root = ElementTree.fromstring(svg.to_svg(Entry("a", HOUSE, "</title><path/>")))
    assert root.findtext("{*}title") == "</title><path/>"
    assert len(root.findall(".//{*}path")) == HOUSE.stroke_count


def test_a_picture_has_no_svg():
    with pytest.raises(BadSketchError, match="no strokes"):
        svg.to_svg(Entry("a", Sketch(picture=png.to_png(HOUSE))))


@st.composite
def path_data(draw):
    data = "M5,5 l7,3"
    for letter in draw(st.text("LHVCSQTAlhvcsqta", min_size=1, max_size=5)):
        count = {"L": 2, "H": 1, "V": 1, "C": 6, "S": 4, "Q": 4, "T": 2, "A": 5}[letter.upper()]
        # The end of each command is its own, as an arc back to its start is undefined.
        values = [draw(st.integers(-50, 50)) + len(data) / 1009 for _ in range(count)]
        if letter in "Aa":
            values[3:3] = draw(st.integers(0, 1)), draw(st.integers(0, 1))
            values[:2] = (abs(radius) + 5 for radius in values[:2])
        data += letter + " ".join(f"{value:g}" for value in values)
    return data


@given(path_data())
def test_curves_agree_with_svgpathtools(data):
    matrix = "rotate(30 5 5) skewX(10) scale(2 -1) translate(3)"
    ours = along_strokes(sketch_of(f'<path transform="{matrix}" d="{data}"/>', ""))
    along = np.linspace(0, 1, 40)
    exact = np.array([part.point(t) for part in svgpathtools.parse_path(data) for t in along])
    placed = svgpathtools.parser.parse_transform(matrix)[:2] @ [
        exact.real,
        exact.imag,
        1 + 0 * exact.real,
    ]
    assert KDTree(ours).query(placed.T)[0].max() < np.ptp(ours, axis=0).max() / 400


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("M1 1L2 2M2 2L3 3", [[(1, 1), (2, 2)], [(2, 2), (3, 3)]]),
        ("m1 1 2 0 0 2zl5 5", [[(1, 1), (3, 1), (3, 3), (1, 1)], [(1, 1), (6, 6)]]),
        ("M.5.5l1e1-.25", [[(0.5, 0.5), (10.5, 0.25)]]),
        ("M1 1a0 0 0 104 4", [[(1, 1), (5, 5)]]),
        ("M1 1L2 2L3#3L4 4", [[(1, 1), (2, 2)]]),
        ("M1 1M5 5z", [[(5, 5)]]),
    ],
)
def test_path_syntax(data, expected):
    assert strokes(f'<path d="{data}"/>') == expected


@pytest.mark.parametrize(
    "plain",
    [
        "M1,2L3 4.5 C5,6 17,8 9,10C-1 20 3. 4 5 6 L7 8 L9 9",
        "M1,2l3 4.5 c5,6 17,8 9,10h-1.1v20c-1 20 3. 4 5 6 h7 l9,-9",
    ],
)
def test_plain_pen_strokes_are_read_like_any_path(plain):
    assert strokes(f'<path d="{plain}"/>') == strokes(f'<path d="{plain.replace(" ", "  ")}"/>')


def test_bare_paths_give_strokes_that_know_their_path():
    found, owners = svg.strokes_from_paths(["M1,2h3", "", "M5 5", "M0 0L1 1M2 2L3 3"])
    assert [s.tolist() for s in found[:2]] == [[[1, 2], [4, 2]], [[5, 5]]]
    assert owners == [0, 2, 3, 3]


def test_packed_arc_flags():
    packed, spaced = (f'<path d="M40 40a9 9 0 {flags}5.5 4"/>' for flags in ("10", "1 0 "))
    assert strokes(packed) == strokes(spaced)


def test_strokes_come_in_document_order():
    body = """<defs><path id="p" d="M4 0v9"/></defs><line x1="1" x2="1" y2="9"/>
        <g><a><polyline points="2,0 2,9"/></a></g><rect x="3" width="9" height="9"/>
        <use href="#p"/><path d="M5 0v9"/>"""
    assert [stroke[0][0] for stroke in strokes(body)] == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    "unseen",
    [
        '<g style="display:none"><path d="M1 1h5" display="inline"/></g>',
        '<g visibility="hidden"><path d="M1 1h5"/></g>',
        '<g opacity="0"><path d="M1 1h5"/></g>',
        '<style>g > .a, #b {stroke: none}</style><g><path class="x a" d="M1 1h5"/></g>',
        '<style>[id] {stroke:none!important}</style><path id="a" style="stroke:red" d="M1 1h5"/>',
        '<style>a|{fill:red} ..b{fill:red} #c{stroke:none}</style><path id="c" d="M1 1h5"/>',
        '<path d="M1 1h5" stroke="#fff"/>',
        '<path d="M1 1h5" stroke="currentColor" color="white"/>',
        '<path d="M1 1h5" stroke-width="0"/>',
        '<path d="M200 1h5"/>',
        '<marker><path d="M1 1h5"/></marker><mask><path d="M1 1h5"/></mask><text>Hi</text>',
        '<rect width="100%" height="100%" fill="ivory" stroke="none"/>',
        '<path d="M-5-5h110v110H-5z" fill="#ddd"/>',
        '<rect x="5" y="5" width="80" height="80" fill="tan" stroke="none"/>',
        '<path d="M1 1h5"/><rect width="100" height="100" fill="white"/>',
        '<g id="loop"><use href="#loop"/></g>',
    ],
)
def test_what_does_not_show_is_not_a_stroke(unseen):
    assert strokes(unseen + LINE) == DRAWN


def test_white_is_ink_on_black():
    white = f'<g stroke="white">{LINE}</g>'
    assert (
        strokes(f'<rect width="100" height="100" fill="black"/>{white}<path d="M1 1h5"/>') == DRAWN
    )
    assert strokes(white, 'style="background: #000 none"') == DRAWN
    assert strokes(f'<circle cx="15" cy="15" r="12" fill="black"/>{white}')[1:] == DRAWN
    assert "colour of the paper" in refusal(document(white, 'style="background:white"'), "a.svg")


def test_a_drawing_all_in_white_on_a_clear_page_is_ink():
    assert strokes(f'<g stroke="#f9f9f9">{LINE}</g>') == DRAWN


def test_viewports_scale_and_clip():
    symbol = '<symbol id="s" viewBox="0 0 10 10"><path d="M0 5h30" stroke-width="1e-6"/></symbol>'
    use = '<use href="#s" x="10%" width="20" height="40"/>'
    assert strokes(symbol + use) == [[(10, 20), (30, 20)]]
    assert strokes('<path d="M90 9h50v9H90" stroke-width="2"/>') == [
        [(90, 9), (101, 9)],
        [(101, 18), (90, 18)],
    ]
    clip = '<clipPath id="c"><rect width="0.25in" height="50"/></clipPath>'
    assert strokes(clip + '<path clip-path="url(#c)" d="M0 9h50"/>') == [[(0, 9), (24.5, 9)]]


def test_a_filled_shape_is_its_outline():
    sketch = sketch_of('<path d="M10 10h50v50" fill="black" stroke="none"/>')
    assert as_lists(sketch) == [[(10, 10), (60, 10), (60, 60), (10, 10)]]
    assert sketch.picture is None


@pytest.mark.parametrize(
    "ring",
    [
        '<path fill-rule="evenodd" d="M8 8h84v64H8z M12 12h76v56H12z"/>',
        '<path d="M8 8h84v64H8z M12 12v56h76V12z"/>',
        '<path d="M8 8h84v64H8z"/><path fill="white" d="M12 12h76v56H12z"/>',
        '<path d="M8 8h84v64H8z"/><path fill="pink" d="M12 12h76v56H12z"/>',
    ],
)
def test_thin_fills_are_the_lines_they_depict(ring):
    roof = '<path d="M50 70v25"/>'
    sketch = sketch_of(f'<g fill="black" stroke="none">{ring}</g>{roof}')
    assert sketch.stroke_count == 3
    assert agreement(sketch, sketch_of('<path d="M10 10h80v60H10z"/>' + roof), reach=2) > 0.95
    assert only_entry(svg.to_svg(Entry("a", sketch)), "a.svg").sketch.digest() == sketch.digest()


def test_entities_and_svgz():
    text = '<!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg"><!ENTITY st "stroke:red">]>'
    text += f'<svg xmlns="&ns;" style="&st;">{LINE}</svg>'
    assert as_lists(only_entry(gzip.compress(text.encode()), "a.svgz").sketch) == DRAWN


def test_nothing_outside_the_file_is_read(tmp_path):
    other = tmp_path / "other.svg"
    other.write_text(document('<path id="p" d="M1 1h5"/>'))
    assert strokes(f'<use href="{other.as_uri()}#p"/>{LINE}') == DRAWN
    entity = f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{other.as_uri()}">]>'
    assert "undefined entity" in refusal(entity + document("&e;"), "a.svg")


DOUBLING = "".join(
    f'<g id="g{n + 1}"><use href="#g{n}"/><use href="#g{n}"/></g>' for n in range(30)
)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        pytest.param(document("<text>Hi</text>"), "text", id="text"),
        pytest.param(document(LINE)[:-9], "not well-formed", id="cut"),
        pytest.param("<note/>", "not SVG", id="xml"),
        pytest.param(document('<path d="M1 1L2 2LNaN 3"/>'), "finite", id="nan"),
        pytest.param(document('<circle r="NaN"/>'), "finite", id="nan radius"),
        pytest.param(document('<path d="M1 1L1e999 3"/>'), "finite", id="overflow"),
        pytest.param(document("<g>" * 5000 + "</g>" * 5000), "nested", id="deep"),
        pytest.param(document(DOUBLING), "limit of 200,000", id="use"),
    ],
)
def test_refusals(text, cause):
    assert cause in refusal(text, "a.svg")
