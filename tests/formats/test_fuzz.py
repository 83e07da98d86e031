"""Whatever a file holds, reading it gives sketches that have ink, or reasons. It never raises."""

import gzip
import random
import re

import numpy as np
import pytest

from sketchstudio.formats import Unreadable, ndjson, png
from sketchstudio.sketch import Entry
from sketchstudio.sketch.ink import ink
from tests.formats.support import HOUSE, line, read, zipped
from tests.formats.test_arrays import bitmaps, npy, packed, stroke_three

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SVG = """<svg viewBox="0 0 100 100" width="5cm" height="40mm" preserveAspectRatio="xMinYMax slice">
<style>.a, g > line { stroke: rgb(9, 9, 9); stroke-width: 2 }</style>
<linearGradient id="f"><stop stop-color="red"/></linearGradient>
<clipPath id="c"><circle cx="50" cy="50" r="45"/></clipPath>
<symbol id="s" viewBox="0 0 9 9"><ellipse cx="4" cy="4" rx="3" ry="2" class="a"/></symbol>
<g transform="rotate(5 1 2) scale(1.1) skewX(3)" clip-path="url(#c)" fill="none" opacity="0.9">
<path class="a" d="M10 10c1 2 3 4 5 6s7 8 9 1q2 3 4 5t6 7a8 9 10 0 1 11 12h9v9z"/>
<line x1="1" y1="20%" x2="90" y2="60"/><use href="#s" x="9" width="30" height="20"/>
<rect x="40" y="40" width="20" height="9" rx="2" stroke="url(#f)"/>
<polyline points="1,2 30,40 50,6" style="stroke: blue" data-sketch-times="1 2 3"/></g></svg>"""
ODD_NUMBERS = ["0", "-1", "1e30", "1e-30", "1e-320", "1e308", "1e999", "", ".", "-", "50%", "NaN"]
ODD_JSON = ["null", "true", '"a"', "[]", "[[]]", "{}", '{"a":[0]}', "-1", "1e99", "9" * 30]
DRAWINGS = npy(np.fromiter([stroke_three(HOUSE.strokes)] * 2, object))
LINES = ndjson.to_line(Entry("1", HOUSE, "house", ("a",), "b", {"roof": (1,)})) + "\n" + line()
ROUNDS = 150


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data))
        data[at : at + chance.choice([0, 1, 1, 1, 8])] = chance.randbytes(chance.randint(0, 1))
    return bytes(data)


def swapped(text, pattern, odd_values, chance):
    return re.sub(
        pattern, lambda m: chance.choice(odd_values) if chance.random() < 0.03 else m[0], text
    )


def assert_orderly(results):
    assert results
    for result in results:
        if isinstance(result, Unreadable):
            assert len(str(result).splitlines()) == 1
        else:
            assert ink(result.sketch).any()
            assert ndjson.from_line(ndjson.to_line(result), "").name == result.name


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.svg", SVG.encode()),
        ("a.ndjson", LINES.encode()),
        ("a.ndjson.gz", gzip.compress(LINES.encode(), mtime=0)),
        ("a.bin", packed([[(1, 2), (3, 4)], [(5, 6)]]) * 2),
        ("a.npy", npy(bitmaps(1))[:200]),
        ("a.npz", zipped({"train.npy": DRAWINGS})),
        ("a.png", png.to_png(HOUSE)),
        ("a.zip", zipped({"é/a.ndjson": LINES})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damaged_bytes(name, data):
    chance = random.Random(0)
    for _ in range(ROUNDS):
        assert_orderly(read(damaged(data, chance), name))


def test_damaged_pickles():
    chance = random.Random(0)
    for _ in range(ROUNDS):
        assert_orderly(read(zipped({"train.npy": damaged(DRAWINGS, chance)}), "a.npz"))


def test_odd_numbers_in_svg():
    chance = random.Random(0)
    for _ in range(ROUNDS):
        assert_orderly(read(swapped(SVG, r"(?<![xy])[\d.]+", ODD_NUMBERS, chance), "a.svg"))


def test_odd_values_in_ndjson():
    chance = random.Random(0)
    for _ in range(ROUNDS):
        text = swapped(LINES, r'\[[\d,]+\]|\d+|(?<=:)"\w+"', ODD_JSON, chance)
        assert_orderly(read(text, "a.ndjson"))
