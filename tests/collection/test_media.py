from dataclasses import replace

from sketchstudio import Collection, import_sources
from sketchstudio.formats.svg import from_svg
from sketchstudio.sketch import Medium, Sketch
from tests.formats.test_pens import TREE


def test_importing_again_fills_in_pens_and_doubles_nothing(tmp_path):
    (tmp_path / "study").mkdir()
    (tmp_path / "study" / "tree.svg").write_bytes(TREE)
    entry = from_svg(TREE, "tree.svg")
    with Collection(tmp_path / "a.sketches", create=True) as collection:
        collection.add([replace(entry, sketch=replace(entry.sketch, medium=Medium()))])
        assert import_sources(collection, [tmp_path / "study"]).added == 0
        assert collection.entry(1).sketch.medium == entry.sketch.medium
        bare = Sketch(entry.sketch.points, entry.sketch.ends)
        assert collection.add([replace(entry, sketch=bare)]) == 0
        assert collection.entry(1).sketch.medium == entry.sketch.medium
