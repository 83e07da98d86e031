import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchstudio.formats import ndjson, png
from sketchstudio.sketch import Entry, Sketch
from tests.formats.support import HOUSE, as_lists, line, only_entry, read, refusal, sketches


def facts(entry):
    return {**vars(entry), "sketch": entry.sketch.digest()}


@given(sketches(st.floats(allow_nan=False, allow_infinity=False, width=32)), st.text(), st.text())
def test_an_entry_comes_back_whole(sketch, tag, note):
    entry = Entry(
        "png/cat/1.png", sketch, "猫", (tag,), note, {"ear": (0,)}, True, "user", "dog", {"a": [1]}
    )
    text = ndjson.to_line(entry)
    assert len(text.splitlines()) == 1
    assert facts(only_entry(text, "out.ndjson")) == facts(entry)


def test_a_plain_entry_has_only_quick_draws_keys_and_short_numbers():
    sketch = Sketch.from_strokes([[(1, 0.1), (3, 2.7)]], [[0, 16]])
    assert ndjson.to_line(Entry("7", sketch, "cat", fields={"recognized": True})) == (
        '{"word":"cat","recognized":true,"key_id":"7","drawing":[[[1,3],[0.1,2.7],[0,16]]]}'
    )


def test_a_field_called_like_a_key_of_the_format_is_not_dropped():
    entry = Entry("a", HOUSE, "house", fields={"word": "Haus", "word_2": "maison"})
    back = ndjson.from_line(ndjson.to_line(entry), "a")
    assert (back.label, back.fields) == ("house", {"word_3": "Haus", "word_2": "maison"})


def test_a_picture_comes_back():
    entry = Entry("scan.png", Sketch(picture=png.to_png(HOUSE)))
    assert facts(ndjson.from_line(ndjson.to_line(entry).encode(), "other")) == facts(entry)


def test_names_and_labels():
    text = line(word="cafe\u0301", key_id=5716269791707136) + "\n" + line() + line(word=3)
    assert [(entry.name, entry.label) for entry in read(text, "dog.ndjson")] == [
        ("5716269791707136", "café"),
        ("dog.ndjson#2", None),
        ("dog.ndjson#3", "3"),
    ]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"word": "cat", "drawing": [[[0, 1', "not valid JSON"),
        ('{"drawing": [[[0, NaN], [0, 1]]]}', "not a finite number"),
        ('{"drawing": [[[0, null], [0, 1]]]}', "not a finite number"),
        ('{"drawing": [[[0, 1e39], [0, 1]]]}', "not a finite number"),
        ('{"drawing": [[[0, 1], [0]]]}', "not a list of strokes"),
        ('{"drawing": 5}', "not a list of strokes"),
        ('{"drawing": [[[], []]]}', "nothing is drawn"),
        ('{"word": "cat"}', "no `drawing`"),
        ('{"drawing": [[[0], [0]]], "a": ' + "[" * 300 + "]" * 300 + "}", "nested"),
        ("[1]", "not a JSON object"),
        ('{"word": "\udcff", "drawing": [[[0], [0]]]}', "not valid JSON"),
        ('{"drawing": [[[0], [0]]], "parts": {"ear": [1]}}', "`parts`"),
        ('{"picture": "aGVsbG8="}', "not a picture"),
    ],
)
def test_a_bad_line_is_reported_and_the_rest_go_on(bad, cause):
    data = (line(key_id="a") + bad + "\n" + line(key_id="b")).encode(errors="surrogateescape")
    first, problem, last = read(data, "cat.ndjson")
    assert (first.name, last.name) == ("a", "b")
    assert str(problem).startswith("cat.ndjson: line 2: ")
    assert cause in problem.reason


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows(encoding):
    text = (line(word="猫") * 2).replace("\n", "\r\n")
    assert [entry.label for entry in read(text.encode(encoding), "a.NDJSON")] == ["猫", "猫"]


def test_gzip_gives_what_precedes_a_cut():
    data = gzip.compress("".join(line(key_id=str(n**5)) for n in range(3000)).encode())
    assert len(read(data, "a.ndjson.gz")) == 3000
    *entries, problem = read(data[:-500], "a.ndjson.gz")
    assert as_lists(entries[-1].sketch) == [[(0, 0), (9, 5)]]
    assert problem.reason == "the file is cut short"


def test_a_file_of_another_kind_gets_one_reason():
    assert "not ndjson" in refusal("a,b\n1,2\n3,4\n", "a.ndjson")


@pytest.mark.parametrize("indent", [None, 2])
def test_one_array_in_place_of_lines(indent):
    text = json.dumps([json.loads(line(word="cat", key_id=n)) for n in "12"], indent=indent)
    assert [(e.name, e.label) for e in read(text, "a.ndjson")] == [("1", "cat"), ("2", "cat")]


def test_a_third_list_that_stands_still_is_parts():
    def strokes(*thirds):
        return line(drawing=[[[0, 1, 2], [0, 5, 0], third] for third in thirds])

    entry = only_entry(strokes([2, 2, 2], [0, 0, 0], [2, 2, 2]), "a.ndjson")
    assert (entry.parts, entry.sketch.times) == ({"2": (0, 2), "0": (1,)}, None)
    for timed in [strokes([0, 1, 2]), strokes([0, 0, 0], [900, 900, 900])]:
        entry = only_entry(timed, "a.ndjson")
        assert (entry.parts, entry.sketch.times is None) == ({}, False)


def test_a_crop_comes_back():
    entry = Entry("scan.png", Sketch(picture=png.to_png(HOUSE), crop=(0, 0.25, 1, 0.75)))
    assert only_entry(ndjson.to_line(entry), "a.ndjson").sketch.crop == (0, 0.25, 1, 0.75)
