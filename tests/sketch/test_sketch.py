import json
from dataclasses import replace

import numpy as np
import pytest

from sketchstudio.formats import ndjson, svg
from sketchstudio.formats.png import to_png
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.pictures.files import decode
from sketchstudio.sketch.timeline import Timeline
from sketchstudio.tasks.exporting.converting import encoded
from tests.formats.support import HOUSE, agreement, line, only_entry


def test_the_released_bytes_of_a_sketch_stay():
    sketch = Sketch.from_strokes([[(1, 2), (3, 4)]], [[0, 16.7]], b"png")
    stored = "01000000 02000000 01 02000000 0000803f00000040 0000404000008040 000000009a998541"
    assert sketch.to_bytes() == bytes.fromhex(stored) + b"png"


@pytest.mark.parametrize("step", [16, 16.25])
def test_times_since_1970_are_kept_and_exported_exactly(step):
    times = [1_586_477_742_567 + step * tick for tick in range(3)]
    entry = only_entry(line(drawing=[[[0, 5, 9], [0, 5, 0], times]]), "a.ndjson")
    assert Sketch.from_bytes(entry.sketch.to_bytes()).times.tolist() == times
    assert Timeline(entry.sketch).duration == 2 * step
    assert json.loads(ndjson.to_line(entry))["drawing"][0][2] == times
    assert only_entry(svg.to_svg(entry), "a.svg").sketch.times.tolist() == times
    assert Sketch.from_strokes(entry.sketch.strokes, [times]).digest() == entry.sketch.digest()


def test_a_crop_is_part_of_the_content():
    whole = Sketch(picture=to_png(HOUSE))
    cropped = replace(whole, crop=(0, 0, 1, 0.25))
    copy = Sketch.from_bytes(cropped.to_bytes())
    assert (copy.crop, copy.picture) == (cropped.crop, whole.picture)
    assert copy.digest() == cropped.digest() != whole.digest()
    assert decode(encoded(Entry("a", cropped), ".png")).size == (512, 128)
    assert agreement(cropped, Sketch.from_strokes([[(-10, 11), (0, 0), (10, 11)]]), 6) > 0.9


def test_keeping_strokes_of_a_filled_drawing_keeps_their_lines_single():
    ring = '<path fill-rule="evenodd" d="M8 8h84v64H8z M12 12h76v56H12z"/>'
    bars = '<path d="M48 76h4v40h-4z"/><path d="M20 38h60v4H20z"/>'
    sketch = only_entry(f"<svg>{ring}{bars}</svg>", "a.svg").sketch
    frame, bar = [(10, 10), (90, 10), (90, 70), (10, 70), (10, 10)], [(22, 40), (78, 40)]
    assert sketch.keep(range(4)).digest() == sketch.digest()
    assert agreement(sketch.keep([0, 1, 3]), Sketch.from_strokes([frame, bar]), 2) > 0.95
    assert np.array_equal(sketch.keep([3]).points, sketch.strokes[3])
