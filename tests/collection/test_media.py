import sqlite3
from contextlib import closing
from dataclasses import replace

from sketchstudio import Collection, import_sources, merge
from sketchstudio.collection.media import recover_timing
from sketchstudio.formats.svg import read_svg
from sketchstudio.progress import SILENT
from sketchstudio.sketch import Entry, Medium, Sketch
from tests.formats.test_pens import TREE


def test_importing_again_fills_in_pens_and_doubles_nothing(tmp_path):
    (tmp_path / "study").mkdir()
    (tmp_path / "study" / "tree.svg").write_bytes(TREE)
    entry = read_svg(TREE, "tree.svg").entry
    with Collection(tmp_path / "a.sketches", create=True) as collection:
        collection.add([replace(entry, sketch=replace(entry.sketch, medium=Medium()))])
        assert import_sources(collection, [tmp_path / "study"]).added == 0
        assert collection.entry(1).sketch.medium == entry.sketch.medium
        bare = Sketch(entry.sketch.points, entry.sketch.ends)
        assert collection.add([replace(entry, sketch=bare)]) == 0
        assert collection.entry(1).sketch.medium == entry.sketch.medium


def test_a_merge_brings_pens_for_new_and_for_known_sketches(tmp_path):
    entry = read_svg(TREE, "tree.svg").entry
    with Collection(tmp_path / "ours.sketches", create=True) as ours:
        ours.add([replace(entry, sketch=replace(entry.sketch, medium=Medium()))])
        ours.save_copy(tmp_path / "theirs.sketches")
        with Collection(tmp_path / "theirs.sketches") as theirs:
            theirs.add([entry])
            assert merge(ours, theirs.path).changes == {"pen record": 1}
            theirs.add([replace(entry, name="another")])
            assert merge(ours, theirs.path).changes == {"new sketch": 1}
        assert [each.sketch.medium for each in ours.entries([1, 2])] == [entry.sketch.medium] * 2


def test_times_that_format_2_spread_over_strokes_are_known_again(tmp_path):
    strokes = [[(0, 0), (1, 0), (3, 0)], [(0, 1), (2, 1), (3, 1)]]
    clocks = {
        "points": [[0, 50.5, 100], [200, 210, 300]],
        "strokes": [[0, 100 / 3, 100], [200, 800 / 3, 300]],
        "stroke ends": [[0, 0, 0], [0, 200, 300]],
    }
    with Collection(tmp_path / "a.sketches", create=True) as collection:
        collection.add(Entry(n, Sketch.from_strokes(strokes, t)) for n, t in clocks.items())
        with closing(sqlite3.connect(collection.path)) as db, db:
            recover_timing(db, SILENT)
        assert [each.medium.timing for each in collection.sketches([1, 2, 3])] == list(clocks)
        assert collection.values("pen_time", [1, 2, 3]) == [0.2, 0.2, None]
