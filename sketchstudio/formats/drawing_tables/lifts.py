"""Where the pen leaves the paper, in a table or a list of points."""

import re
from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import groupby
from statistics import median_low

import numpy as np

from sketchstudio.arrays import Floats, Mask
from sketchstudio.cells import NO, YES, is_blank
from sketchstudio.formats.drawing_tables import headings
from sketchstudio.formats.drawing_tables.cells import number_or_nan
from sketchstudio.formats.tables import Cell, cell_text

_YES, _NO = {*YES, "t", "y", "on"}, {*NO, "f", "n", "off"}
_EVENTS = {
    "start": "start|down|begin|began|press|pressed|moveto|m",
    "move": "move|moved|drag|dragged|draw|drawing|hover|lineto|l",
    "end": "end|ended|up|stop|lift|release|released|cancel",
}
_DEVICE = r"(?:on)?(?:mouse|touch|pointer|pen|stroke|action|draw)?[_ -]?"
_MOST_EVENTS = 50
_MOST_TAPS = 8  # before a usual stroke: more such points are the pen's way through the air
_NEXT_SAMPLE = 1.5  # times the usual time between points


class PenMarks(Enum):
    """How a column of points tells where strokes break."""

    NUMBER = auto()
    DOWN = auto()
    """Yes, or any pressure, while the pen is on the paper."""
    UP = auto()
    """Yes while it is in the air."""
    FIRST = auto()
    """Yes at each stroke's first point."""
    NOT_FIRST = auto()
    LAST = auto()
    EVENT = auto()


def find_lifts(
    header: Sequence[str], cells_of: Callable[[int], Sequence[Cell]]
) -> tuple[int, PenMarks] | None:
    """The column that tells strokes apart, and how. Events are told by their words alone."""
    switches = headings.PEN_DOWN + headings.PEN_LIFTED + headings.PEN_ENDED + headings.PEN_LANDED
    pressures = headings.matching(header, headings.PRESSURE)
    for columns, may_count in [
        (headings.matching(header, headings.STROKE_NUMBER), True),
        (headings.matching(header, switches), False),
        ([i for i in range(len(header)) if i not in pressures], False),
        (headings.matching(header, headings.SEGMENT), True),
        (pressures, False),
    ]:
        for column in columns:
            kind = pen_marks(header[column], cells_of(column))
            if may_count or kind is not PenMarks.NUMBER:
                return column, kind
    return None


def given_marks(heading: str, cells: Sequence[Cell]) -> PenMarks:
    """Under a heading that tells nothing, numbers that fall back to 0 are a pressure or a state."""
    kind, marks = pen_marks(heading, cells), [mark for mark, _ in groupby(marks_of(cells))]
    is_named = headings.matching([heading], headings.STROKE_NUMBER + headings.SEGMENT)
    numbers = set(map(number_or_nan, marks))
    if kind is PenMarks.NUMBER and not is_named and 0 in numbers and len(marks) > 2:
        if len(numbers) == 2:
            return pen_marks("pen down", cells)
        if numbers != {*range(len(numbers))}:
            return pen_marks("pressure", cells)
    return kind


def pen_marks(heading: str, cells: Sequence[Cell]) -> PenMarks:
    """What a column's cells say about the pen."""
    marks = [mark for mark in marks_of(cells) if mark]
    values = set(marks)
    if 0 < len(values) <= _MOST_EVENTS:
        events = set(map(_event, values))
        if events == {"start", "end"}:
            return PenMarks.DOWN
        if events >= {"start", "move"} and 10 * [*map(_event, marks)].count(None) <= len(marks):
            return PenMarks.EVENT
    for names, most, kind in [
        (headings.PRESSURE, len(values), PenMarks.DOWN),
        (headings.PEN_DRAGGED, 2, PenMarks.NOT_FIRST),
        (headings.PEN_DOWN, 3, PenMarks.DOWN),
        (headings.PEN_LIFTED, 2, PenMarks.UP),
        (headings.PEN_ENDED, 2, PenMarks.LAST),
        (headings.PEN_LANDED, 2, PenMarks.FIRST),
    ]:
        if 0 < len(values) <= most and headings.matching([heading], names):
            on = are_on(marks)
            is_switch = all(v in _YES | _NO | {"down"} or number_or_nan(v) >= 0 for v in values)
            if is_switch and (on.any() or kind is not PenMarks.DOWN):
                return kind if names is headings.PRESSURE else _flag_or_state(kind, on)
    return PenMarks.NUMBER


def _flag_or_state(kind: PenMarks, on: Mask) -> PenMarks:
    """A state lasts, whereas a flag stands alone, except in a row of taps."""
    if kind is PenMarks.DOWN and 2 * (on[1:] & on[:-1]).sum() < on.sum():
        return PenMarks.FIRST
    if kind is PenMarks.UP and _usual_run(on) == 1:
        return PenMarks.LAST
    # A canvas that logs only its clicks and drags starts with a click.
    if kind is PenMarks.NOT_FIRST and on.any() and not on.all():
        return PenMarks.DOWN if on[0] or _usual_run(~on) > _MOST_TAPS else kind
    return kind


def _usual_run(on: Mask) -> int:
    return median_low([len([*run]) for is_on, run in groupby(on.tolist()) if is_on] or [0])


def marks_of(cells: Sequence[Cell]) -> list[str]:
    return ["" if is_blank(cell) else cell_text(cell).strip().lower() for cell in cells]


def pen_states(cells: Sequence[Cell], kind: PenMarks, times: Floats | None) -> tuple[Mask, Mask]:
    """For each point, whether it starts a stroke and whether the pen is on the paper."""
    marks = marks_of(cells)
    starts, is_down = np.zeros(len(marks), bool), np.ones(len(marks), bool)
    if kind is PenMarks.NUMBER:
        numbers = np.array(marks)
        starts[1:] = numbers[1:] != numbers[:-1]
        is_down = numbers != "" if any(marks) else is_down
    elif kind is PenMarks.EVENT:
        touching = False
        for row, event in enumerate(map(_event, marks)):
            starts[row] = event == "start"
            is_down[row] = touching = touching or starts[row]
            touching = touching and event != "end"
    elif kind in (PenMarks.FIRST, PenMarks.NOT_FIRST):
        starts = are_on(marks) == (kind is PenMarks.FIRST)
    elif kind is PenMarks.LAST:
        starts[1:] = are_on(marks)[:-1]
    else:
        is_down = are_on(marks) == (kind is PenMarks.DOWN)
        if times is not None and len(marks) > 2:
            starts, is_down = _with_tips(is_down, times)
    starts[1:] |= ~is_down[:-1]
    return starts, is_down


def _with_tips(is_down: Mask, times: Floats) -> tuple[Mask, Mask]:
    """A lone lifted point that follows on from one stroke only is where it began or ended."""
    steps = np.diff(times)
    is_soon = steps <= _NEXT_SAMPLE * np.median(steps)
    is_lone = ~is_down & np.append(True, is_down[:-1]) & np.append(is_down[1:], True)
    follows, leads = np.append(False, is_soon), np.append(is_soon, False)
    first, last = is_lone & leads & ~follows, is_lone & follows & ~leads
    return first | np.append(False, last[:-1]), is_down | first | last


def are_on(marks: Sequence[str]) -> Mask:
    on = {v: v in _YES or number_or_nan(v) > 0 or _event(v) == "start" for v in set(marks)}
    return np.array([on[mark] for mark in marks], bool)


@lru_cache(maxsize=256)
def _event(mark: str) -> str | None:
    found = (e for e, words in _EVENTS.items() if re.fullmatch(f"{_DEVICE}({words})", mark))
    return next(found, None)
