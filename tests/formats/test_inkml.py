import random

import pytest
from hypothesis import given

from tests.formats.support import as_lists, byte_strokes, only_entry, read, refusal
from tests.formats.test_fuzz import ODD_NUMBERS, assert_orderly, damaged, swapped

FACE = """<ink xmlns="http://www.w3.org/2003/InkML">
<definitions><trace xml:id="unused">9 9, 8 8</trace></definitions>
<traceFormat><channel name="T" units="s"/><channel name="Y"/><channel name="X"/></traceFormat>
<annotation type="truth"> face </annotation><annotation type="writer">007</annotation>
<trace xml:id="a">10 0 1, 10.5 2 3</trace><trace type="penUp">10.6 5 5</trace>
<trace id="b">11 4 5</trace>
<traceGroup><annotation type="truth">Segmentation</annotation>
  <traceGroup><annotation type="truth">eye</annotation><traceView traceDataRef="#a"/></traceGroup>
  <traceGroup><annotation type="truth">eye</annotation><traceView traceDataRef="b"/></traceGroup>
  <traceGroup><annotation>mouth</annotation><trace>12 6 7, 13 8 9,</trace></traceGroup>
</traceGroup></ink>"""


def test_channels_annotations_and_groups():
    entry = only_entry(FACE, "a.inkml")
    assert as_lists(entry.sketch) == [[(1, 0), (3, 2)], [(5, 4)], [(7, 6), (9, 8)]]
    assert entry.sketch.times.tolist() == [0, 500, 1000, 2000, 3000]
    assert (entry.label, entry.fields) == ("face", {"truth": "face", "writer": "007"})
    assert entry.parts == {"eye": (0, 1), "mouth": (2,)}


def test_values_given_as_differences():
    trace = """100 200,'10'-5,"1"0,2 1,* *,!7!8"""
    assert as_lists(only_entry(f"<ink><trace>{trace}</trace></ink>", "a.inkml").sketch) == [
        [(100, 200), (110, 195), (121, 190), (134, 186), (149, 183), (7, 8)]
    ]


@given(byte_strokes)
def test_any_strokes_come_through(strokes):
    traces = "".join(f"<trace>{', '.join(f'{x} {y}' for x, y in s)}</trace>" for s in strokes)
    assert as_lists(only_entry(f"<ink>{traces}</ink>", "a.inkml").sketch) == strokes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<ink/>", "nothing is drawn"),
        ("<svg/>", "not InkML"),
        ("<ink><trace>1 2", "not well-formed"),
        ("<ink><trace>1 2, a b</trace></ink>", '"a b" is not a point'),
        ("<ink><trace>1 2, 3</trace></ink>", "not a finite number"),
    ],
)
def test_refusals(text, cause):
    assert cause in refusal(text, "a.inkml")


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_damage_gives_sketches_or_reasons():
    chance = random.Random(0)
    for _ in range(100):
        assert_orderly(read(damaged(FACE.encode(), chance), "a.inkml"))
        assert_orderly(read(swapped(FACE, r"[\d.]+", ODD_NUMBERS, chance), "a.inkml"))


def ink(body):
    return only_entry(f'<ink xmlns="http://www.w3.org/2003/InkML">{body}</ink>', "a.inkml")


def channels(*names):
    return "<traceFormat>" + "".join(f'<channel name="{n}"/>' for n in names) + "</traceFormat>"


def test_time_offsets_place_each_traces_own_clock():
    traces = '<trace timeOffset="500">0 0 0, 1 1 40</trace><trace timeOffset="900">2 2 0</trace>'
    assert ink(channels("X", "Y", "T") + traces).sketch.times.tolist() == [0, 40, 400]


def test_offsets_and_durations_alone_time_the_strokes():
    sketch = ink(
        '<trace timeOffset="0" duration="100">0 0, 1 0, 4 0</trace>'
        '<trace timeOffset="300" duration="50">0 1, 1 1</trace>'
    ).sketch
    assert (sketch.times.tolist(), sketch.medium.timing) == ([0, 25, 100, 300, 350], "strokes")


def test_clocks_that_each_start_again_are_no_timeline():
    traces = "<trace>0 0 0, 1 1 40</trace><trace>2 2 0, 3 3 10</trace>"
    assert ink(channels("X", "Y", "T") + traces).sketch.times is None


def test_each_trace_has_its_own_context():
    entry = ink(
        f"""<definitions>
        <context xml:id="a">{channels("X", "Y", "T")}<timestamp xml:id="t" time="1000"/></context>
        <context xml:id="b">{channels("T", "Y", "X")}<timestamp timestampRef="#t" timeOffset="70"/>
        </context><context xml:id="c" contextRef="#b"/></definitions>
        <trace contextRef="#a">1 2 0</trace><traceGroup contextRef="#c"><trace>5 4 3</trace>
        </traceGroup><context contextRef="#b"/><trace>30 6 5</trace>"""
    )
    assert as_lists(entry.sketch) == [[(1, 2)], [(3, 4)], [(5, 6)]]
    assert entry.sketch.times.tolist() == [0, 75, 100]


def test_resolution_brush_and_page():
    sketch = ink(
        f"""<definitions><context xml:id="c"><inkSource>{channels("X", "Y")}
        <activeArea width="200" height="100" units="mm"/><channelProperties>
        <channelProperty channel="X" name="resolution" value="100" units="1/cm"/>
        <channelProperty channel="Y" name="resolution" value="40" units="1/mm"/>
        </channelProperties></inkSource></context>
        <brush xml:id="thick"><brushProperty name="width" value="0.2" units="cm"/></brush>
        <brush xml:id="red" brushRef="#thick"><brushProperty name="color" value="#FF0000"/></brush>
        </definitions><trace contextRef="#c" brushRef="#red">0 0, 100 400</trace>"""
    ).sketch
    assert as_lists(sketch) == [[(0, 0), (100, 100)]]
    assert (sketch.pens, sketch.medium.page) == ((("#ff0000", 20),), (0, 0, 2000, 1000))
    assert sketch.medium.millimetres == 0.1


def test_the_tip_switch_lifts_the_pen_until_it_is_given_again():
    trace = "<trace>0 0 T, 1 1, 2 2 F, 3 3, 4 4 T, 5 5 *</trace>"
    assert as_lists(ink(channels("X", "Y", "S") + trace).sketch) == [
        [(0, 0), (1, 1)],
        [(4, 4), (5, 5)],
    ]


def test_a_continued_trace_is_one_stroke():
    entry = ink(
        '<trace xml:id="a" continuation="begin">0 0, 1 1</trace><trace>9 9</trace>'
        '<trace xml:id="b" continuation="middle" priorRef="#a">2 2</trace>'
        '<trace continuation="end" priorRef="#b">3 3</trace>'
    )
    assert as_lists(entry.sketch) == [[(0, 0), (1, 1), (2, 2), (3, 3)], [(9, 9)]]


def test_views_draw_their_ranges_of_defined_traces():
    entry = ink(
        '<definitions><traceGroup xml:id="g"><trace>0 0, 1 1, 2 2</trace><trace>3 3, 4 4</trace>'
        "<trace>5 5</trace></traceGroup></definitions>"
        '<traceView traceDataRef="#g" from="1:2" to="2:1"/>'
    )
    assert as_lists(entry.sketch) == [[(1, 1), (2, 2)], [(3, 3)]]


def test_a_view_of_part_of_a_stroke_names_that_piece():
    entry = ink(
        '<trace xml:id="a">0 0, 1 0, 4 0</trace><traceGroup><annotation>tip</annotation>'
        '<traceView traceDataRef="#a" to="2"/></traceGroup>'
    )
    assert (entry.sketch.stroke_count, entry.parts) == (1, {"tip": ((0, 0, 0.25),)})


def test_references_in_a_circle_are_refused():
    assert "too deeply" in refusal('<ink><traceView id="a" traceDataRef="a"/></ink>', "a.inkml")


def test_an_affine_mapping_takes_its_traces_to_the_canvas():
    text = """<ink><definitions><canvasTransform xml:id="turn">
    <mapping type="affine"><affine>0 -1 10, 2 0 0,</affine></mapping></canvasTransform>
    <context xml:id="c" canvasTransformRef="#turn"/></definitions>
    <trace contextRef="#c">1 2, 3 4</trace><trace>1 2</trace></ink>"""
    assert as_lists(only_entry(text, "a.inkml").sketch) == [[(8, 2), (6, 6)], [(1, 2)]]
    assert "no row for X and Y" in refusal(text.replace(", 2 0 0,", ""), "a.inkml")
