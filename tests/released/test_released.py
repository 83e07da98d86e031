"""Files as each release wrote them. They are never regenerated: a new format adds a folder."""

import shutil
from pathlib import Path

from sketchstudio.collection import Collection
from sketchstudio.tasks import evaluating
from sketchstudio.tasks.exploring import mapping
from sketchstudio.tasks.reviewing import auditing
from sketchstudio.tasks.styles import clustering

HERE = Path(__file__).parent


def test_a_format_1_collection_opens_whole(tmp_path):
    path = HERE / "format-1" / "things.sketches"
    with Collection(shutil.copy(path, tmp_path)) as collection:
        assert collection.overview().categories == {
            "cod": 1,
            "empty": 0,
            "fish": 3,
            "house": 4,
            "mug": 5,
        }
        first = collection.entry(1)
        assert (first.tags, first.note, first.parts) == (
            ("red", "synthetic"),
            "a note",
            {"body": (0,)},
        )
        assert collection.ids(["body.count=1", "parts_source=user"]).tolist() == [1]
        assert (first.imported_label, first.label_source) == ("fish", "model")
        assert first.sketch.times is not None
        assert collection.entry(2).excluded
        assert collection.entry(13).sketch.picture.startswith(b"\x89PNG")
        assert evaluating.saved_runs(collection)[0].evaluation.confusion.sum() == 12
        assert clustering.category_styles(collection, "house").names() == ["cottage"]
        assert len(mapping.saved_map(collection).ids) == 12
        assert "copy" in [each.name for each in auditing.Audit.load(collection).findings]
        collection.history.undo()
        assert collection.entry(1).label == "fish"
