"""Quick, Draw!'s .bin, .npz and .npy."""

import io
import os
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchstudio.formats import read_sources
from sketchstudio.sketch import Entry
from sketchstudio.sketch.ink import ink
from sketchstudio.sketch.pictures.files import decode
from tests.formats.support import as_lists, byte_strokes, only_entry, read, refusal


def packed(strokes, key_id=42):
    record = struct.pack("<Q2sbIH", key_id, b"FR", 1, 86_400, len(strokes))
    for stroke in strokes:
        xs, ys = zip(*stroke, strict=True)
        record += struct.pack("<H", len(stroke)) + bytes(xs) + bytes(ys)
    return record


def stroke_three(strokes, dtype=np.int16):
    lifted = [point == len(stroke) - 1 for stroke in strokes for point in range(len(stroke))]
    steps = np.diff(np.concatenate(strokes), axis=0, prepend=0)
    return np.column_stack([steps, lifted]).astype(dtype)


def npz(**splits):
    file = io.BytesIO()
    np.savez(file, **{name: np.fromiter(items, object) for name, items in splits.items()})
    return file.getvalue()


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def bitmaps(count):
    pictures = np.zeros((count, 28, 28), np.uint8)
    for index, picture in enumerate(pictures):
        picture[4:24, 5 + index] = picture[6, 5:20] = 255
    return pictures


@given(byte_strokes, st.integers(1, 2**64 - 1))
def test_bin_gives_its_strokes(strokes, key_id):
    entry = only_entry(packed(strokes, key_id), "cat.bin")
    assert (entry.name, entry.label, as_lists(entry.sketch)) == (str(key_id), "cat", strokes)
    assert entry.fields == {
        "countrycode": "FR",
        "timestamp": "1970-01-02 00:00:00 UTC",
        "recognized": True,
    }


def test_bin_gives_what_precedes_a_cut():
    entry, problem = read((packed([[(1, 2), (3, 4)]]) * 2)[:-1], "cat.bin")
    assert entry.name == "42"
    assert "cut short" in problem.reason


@pytest.mark.parametrize("data", [bytes(784), bitmaps(3).tobytes(), b"\xff" * 99])
def test_pixels_named_bin_are_refused(data):
    assert "not Quick, Draw!'s binary form" in refusal(data, "cat.bin")


@given(byte_strokes, st.sampled_from(["<i2", ">i4", "<f4"]), st.sampled_from("CF"))
def test_npz_gives_its_strokes(strokes, dtype, order):
    data = npz(train=[np.asarray(stroke_three(strokes, dtype), order=order)])
    assert as_lists(only_entry(data, "cat.npz").sketch) == strokes


def test_every_split_of_an_npz_is_read():
    test, train, valid = ([stroke_three([[(n, 0)]])] for n in (3, 1, 2))
    entries = read(npz(test=test, train=train, valid=valid), "cat.npz")
    assert [(entry.name, entry.label, entry.sketch.points[0, 0]) for entry in entries] == [
        (f"cat.npz#{row}", "cat", row + 1) for row in range(3)
    ]


def test_an_npz_runs_nothing(tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    assert "other than arrays" in refusal(npz(train=[MakesFolder()]), "cat.npz")
    assert not (tmp_path / "made").exists()


def test_a_bad_npz_row_is_reported_and_the_rest_go_on():
    problem, entry = read(npz(train=[np.full((2, 3), np.nan), np.ones((2, 3))]), "cat.npz")
    assert problem.reason == "row 0: a coordinate is not a finite number"
    assert entry.name == "cat.npz#1"


@given(
    st.integers(1, 4),
    st.sampled_from([(784,), (1, 784), (28, 28), (28, 28, 1)]),
    st.sampled_from("CF"),
    st.booleans(),
)
def test_npy_gives_its_bitmaps(count, shape, order, as_shares):
    pictures = bitmaps(count)
    array = np.asarray((pictures / 255 if as_shares else pictures).reshape(-1, *shape), order=order)
    entries = read(npy(array), "cat.npy")
    assert [entry.name for entry in entries] == [f"cat.npy#{row}" for row in range(count)]
    assert np.array_equal([decode(entry.sketch.picture) for entry in entries], pictures)


@pytest.mark.parametrize("stem", ["full_numpy_bitmap_hot dog", "hot dog (1)", "hot dog.full"])
def test_a_downloads_name_gives_the_plain_category(stem):
    (entry,) = read(npy(bitmaps(1)), f"{stem}.npy")
    assert (entry.name, entry.label) == (f"{stem}.npy#0", "hot dog")


def test_other_arrays_are_refused():
    assert "not bitmaps" in refusal(npy(np.zeros((5, 3))), "cat.npy")
    assert "not bitmaps" in refusal(npy(np.full((1, 784), None)), "cat.npy")
    assert refusal(npy(np.zeros((1, 784), np.uint8)), "cat.npy") == "row 0: the picture is blank"


@pytest.mark.parametrize(
    ("name", "count"), [("cat.bin", 200), ("bicycle.npy", 300), ("omniglot.npz", 300)]
)
def test_real_files(real_data, name, count):
    entries = list(read_sources([real_data / "formats" / name], per_category=300))
    assert len(entries) == count
    assert all(isinstance(entry, Entry) for entry in entries)
    assert all(ink(entry.sketch).any() for entry in entries[::30])
