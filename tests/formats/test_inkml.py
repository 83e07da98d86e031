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
