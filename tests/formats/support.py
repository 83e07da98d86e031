"""Small drawings and files for the tests of the formats."""

import io
import json
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from hypothesis import strategies as st
from scipy import ndimage

from sketchstudio.formats import Unreadable, read_bytes
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.ink import ink

HOUSE = Sketch.from_strokes(
    [
        [(10, 50), (10, 100), (90, 100), (90, 50)],
        [(0, 55), (50, 0), (100, 55)],
        [(25, 100), (25, 70), (45, 70), (45, 100)],
    ]
)


def strokes_of(values):
    return st.lists(
        st.lists(st.tuples(values, values), min_size=1, max_size=6), min_size=1, max_size=4
    )


byte_strokes = strokes_of(st.integers(0, 255))


@st.composite
def sketches(draw, values):
    strokes = draw(strokes_of(values))
    times = [[draw(st.integers(0, 10**6)) / 4 for _ in stroke] for stroke in strokes]
    return Sketch.from_strokes(strokes, times if draw(st.booleans()) else None)


def as_lists(sketch):
    return [[tuple(point) for point in stroke.tolist()] for stroke in sketch.strokes]


def line(**fields):
    return json.dumps({**fields, "drawing": fields.get("drawing", [[[0, 9], [0, 5]]])}) + "\n"


def zipped(files):
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def read(data, name):
    return list(read_bytes(data.encode() if isinstance(data, str) else data, name))


def only_entry(data, name):
    (entry,) = read(data, name)
    assert isinstance(entry, Entry), entry
    return entry


def refusal(data, name):
    (result,) = read(data, name)
    assert isinstance(result, Unreadable)
    assert result.name == name
    return result.reason


def agreement(one, other, reach=3):
    """The share of each sketch's ink that lies by the other's, whichever is lower."""
    masks = [ink(sketch) > 127 for sketch in (one, other)]
    near = [ndimage.maximum_filter(mask, 2 * reach + 1) for mask in masks]
    return min(np.mean(near[1][masks[0]]), np.mean(near[0][masks[1]]))
