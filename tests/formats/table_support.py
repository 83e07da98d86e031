"""A house as the cells of a table, and what importing one gives."""

import base64

from sketchstudio.advice import advised
from sketchstudio.formats import ReadOptions, Unreadable, png, read_sources, svg
from sketchstudio.sketch import Entry
from tests.formats.support import HOUSE, as_lists

STROKES = [[(int(x), int(y)) for x, y in stroke] for stroke in as_lists(HOUSE)]
SVG = svg.to_svg(Entry("house", HOUSE)).decode()
PNG = png.to_png(HOUSE)
PNG64 = base64.b64encode(PNG).decode()


def path_of(stroke):
    return "M" + "L".join(f"{x},{y}" for x, y in stroke)


PATHS = [path_of(stroke) for stroke in STROKES]


def said(notice):
    return advised(notice, as_flags=True).removeprefix(f"{notice.name}: ")


class Result:
    def __init__(self, source, **options):
        self.notices = []
        found = list(
            read_sources([source], options=ReadOptions(**options), notify=self.notices.append)
        )
        self.entries = [item for item in found if isinstance(item, Entry)]
        self.problems = [said(item) for item in found if isinstance(item, Unreadable)]
        self.notes = "\n".join(map(said, self.notices))
        self.counts = [(entry.name, entry.sketch.stroke_count) for entry in self.entries]


def points(mark):
    return [
        [x, y, mark(i, j, len(stroke))]
        for i, stroke in enumerate(STROKES)
        for j, (x, y) in enumerate(stroke)
    ]


def with_gaps(mark, gap):
    return [row for stroke in STROKES for row in [*([x, y, mark] for x, y in stroke), gap]]


def sketchpad_stroke(stroke, start, end, colour="#000000"):
    (x, y), *moves = stroke
    return [
        {"x": x, "y": y, "color": colour, "action": "start", "t": start},
        *({"x": x, "y": y, "action": "move"} for x, y in moves),
        {"action": "end", "t": end},
    ]
