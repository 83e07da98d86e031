"""A sketch of format 1 has no source, and was read with every stroke and 32-bit times."""

import json

import numpy as np
import pytest

from sketchstudio import Collection, Entry, Sketch, import_sources

CROSS = [[(10, 10), (90, 90)], [(10, 90), (90, 10)]]
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100"><g fill="none">{}</g></svg>'
ERASED = """<path d="M10 10L90 90" stroke="black"/><path d="M10 90L90 10" stroke="black"/>
<path d="M40 50L60 50" stroke="white" stroke-width="20"/>"""
EPOCH = 1_700_000_000_000


@pytest.fixture
def upgraded(tmp_path):
    (folder := tmp_path / "source").mkdir()
    (folder / "a.svg").write_text(SVG.format(ERASED))
    line = {"key_id": "1", "drawing": [[[0, 9], [0, 9], [EPOCH, EPOCH + 40]]]}
    (folder / "b.ndjson").write_text(json.dumps(line))
    blurred = Sketch.from_strokes([[(0, 0), (9, 9)]], [np.float32([EPOCH, EPOCH + 40])])
    with Collection(tmp_path / "old.sketches", create=True) as collection:
        collection.add(
            [Entry("a.svg", Sketch.from_strokes(CROSS), "x"), Entry("1", blurred, "line")]
        )
        yield collection, folder


def test_an_unchanged_source_adds_nothing_though_it_now_reads_differently(upgraded):
    collection, folder = upgraded
    for _ in range(2):
        report = import_sources(collection, folder)
        assert (report.added, report.already_there, report.redrawn) == (0, 2, 0)
    assert collection.values("name", collection.ids()) == ["a.svg", "1"]


def test_a_file_with_another_drawing_still_comes_in(upgraded):
    collection, folder = upgraded
    (folder / "a.svg").write_text(SVG.format('<path d="M10 10L90 90L10 90" stroke="black"/>'))
    report = import_sources(collection, folder)
    assert (report.added, report.redrawn) == (1, 1)
