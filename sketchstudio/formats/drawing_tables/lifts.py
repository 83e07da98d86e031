"""Where the pen leaves the paper, in a table of points."""

import re
from functools import lru_cache

import numpy as np

from sketchstudio.arrays import Floats, Mask
from sketchstudio.formats.drawing_tables import headings
from sketchstudio.formats.drawing_tables.cells import is_missing, number_or_nan
from sketchstudio.formats.drawing_tables.layout import PenMarks, TableLayout
from sketchstudio.formats.tables import Cell, cell_text

_YES, _NO = {"true", "t", "yes", "y", "on"}, {"false", "f", "no", "n", "off"}
_EVENTS = {
    "start": "start|down|begin|began|press|pressed|moveto|m",
    "move": "move|moved|drag|dragged|draw|drawing|hover|lineto|l",
    "end": "end|ended|up|stop|lift|release|released|cancel",
}
_DEVICE = r"(?:on)?(?:mouse|touch|pointer|pen|stroke|action|draw)?[_ -]?"
_NEXT_SAMPLE = 1.5  # times the usual time between points


def pen_marks(heading: str, marks: list[str]) -> PenMarks:
    """What a column's filled cells, in lower case, say about the pen."""
    values = set(marks)
    events = set(map(_event, values))
    if not values:
        return PenMarks.NUMBER
    if events == {"start", "end"}:
        return PenMarks.DOWN
    if events >= {"start", "move"} and 10 * sum(_event(mark) is None for mark in marks) <= len(
        marks
    ):
        return PenMarks.EVENT
    if all(value in _YES | _NO | {"down"} or number_or_nan(value) >= 0 for value in values):
        on = _are_on(np.array(marks))
        # A flag stands alone, and a state lasts.
        lasts = 2 * (on[1:] & on[:-1]).sum() >= on.sum()
        if headings.matching([heading], headings.PRESSURE) and on.any():
            return PenMarks.DOWN
        if headings.matching([heading], headings.PEN_DOWN) and on.any() and len(values) <= 3:
            return PenMarks.DOWN if lasts else PenMarks.FIRST
        if headings.matching([heading], headings.PEN_LIFTED) and len(values) <= 2:
            return PenMarks.UP if lasts else PenMarks.LAST
        if headings.matching([heading], headings.PEN_LANDED) and len(values) <= 2:
            return PenMarks.FIRST
    return PenMarks.NUMBER


def has_lifts(layout: TableLayout, rows: list[list[Cell]]) -> bool:
    """Whether anything in these rows could tell one stroke from the next."""
    roles = layout.roles
    if any(is_missing(row[roles["x"]]) for row in rows):
        return True
    if "stroke" not in roles or layout.pen_marks is not PenMarks.DOWN:
        return "stroke" in roles
    return not _are_on(
        np.array([cell_text(r[roles["stroke"]]).strip().lower() for r in rows])
    ).all()


def pen_states(marks: np.ndarray, kind: PenMarks, times: Floats | None) -> tuple[Mask, Mask]:
    """For each row, whether it starts a stroke and whether the pen is on the paper."""
    starts, is_down = np.zeros(len(marks), bool), np.ones(len(marks), bool)
    if kind is PenMarks.NUMBER:
        starts[1:] = marks[1:] != marks[:-1]
        if (marks != "").any():
            is_down = marks != ""
    elif kind is PenMarks.EVENT:
        touching = False
        for row, event in enumerate(map(_event, marks)):
            starts[row] = event == "start"
            is_down[row] = touching = touching or starts[row]
            touching = touching and event != "end"
    elif kind is PenMarks.FIRST:
        starts = _are_on(marks)
    elif kind is PenMarks.LAST:
        starts[1:] = _are_on(marks)[:-1]
    else:
        is_down = _are_on(marks) == (kind is PenMarks.DOWN)
        if times is not None and len(marks) > 2:
            return _with_tips(is_down, times)
    return starts, is_down


def _with_tips(is_down: Mask, times: Floats) -> tuple[Mask, Mask]:
    """A lone lifted point that follows on from one stroke only is where it began or ended."""
    steps = np.diff(times)
    is_soon = steps <= _NEXT_SAMPLE * np.median(steps)
    is_lone = ~is_down & np.append(True, is_down[:-1]) & np.append(is_down[1:], True)
    follows, leads = np.append(False, is_soon), np.append(is_soon, False)
    first, last = is_lone & leads & ~follows, is_lone & follows & ~leads
    return first | np.append(False, last[:-1]), is_down | first | last


def _are_on(marks: np.ndarray) -> Mask:
    values, where = np.unique(marks, return_inverse=True)
    on = [v in _YES or number_or_nan(v) > 0 or _event(v) == "start" for v in values.tolist()]
    return np.array(on, bool)[where]


@lru_cache(maxsize=256)
def _event(mark: str) -> str | None:
    found = (e for e, words in _EVENTS.items() if re.fullmatch(f"{_DEVICE}({words})", mark))
    return next(found, None)
