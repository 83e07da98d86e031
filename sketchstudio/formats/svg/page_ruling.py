"""What a note-taking program prints on its page: rules, dots and a frame."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from sketchstudio.arrays import Floats
from sketchstudio.formats.svg.geometry import bounds, contains, signed_area
from sketchstudio.formats.svg.marks import Mark, points_of
from sketchstudio.formats.svg.shapes import Pen
from sketchstudio.formats.svg.values import Box

_SPAN = 0.65  # of the page, that ruling reaches across
_THIN = 0.015  # of the page's size: the most that a rule is thick, or a dot wide
_FEWEST_RULES = 4
_FEWEST_FRAMED = 3


def without_ruling(marks: list[Mark], page: Box | None) -> list[Mark]:
    """Stationery is exact and regular, and in pens that the drawing does not use."""
    by_pen: dict[Pen, list[Mark]] = defaultdict(list)
    for mark in marks:
        by_pen[mark.pen].append(mark)
    if len(by_pen) < 2:
        return marks
    page = page or bounds(points_of(marks))
    size = np.array([page.width, page.height])
    rules: dict[Pen, tuple[Floats, Floats]] = {}
    printed = set()
    for pen, group in by_pen.items():
        boxes = np.array([bounds(line) for mark in group for line in mark.lines])
        centres, sides = boxes[:, :2] + boxes[:, 2:] / 2, boxes[:, 2:]
        thin = sides <= (_THIN * size.max() if pen.stroke is None else 1e-4 * size.max())
        is_rule = thin & (sides >= _SPAN * size)[:, ::-1]
        if is_rule.any(axis=1).all():
            rules[pen] = centres[is_rule[:, 0], 0], centres[is_rule[:, 1], 1]
        elif (sides <= _THIN * size.max()).all() and _is_lattice(centres, size):
            printed.add(pen)
    # Heavier lines and margins count once there is ruling.
    if any(_is_even(places, size.max()) for both in rules.values() for places in both):
        printed |= rules.keys()
    drawn = [mark for mark in marks if mark.pen not in printed] or marks
    for index in (0, -1):
        rest = drawn[1:] if index == 0 else drawn[:-1]
        if len(by_pen[drawn[index].pen]) == 1 and _is_frame(drawn[index], rest, page):
            return rest
    return drawn


def _distinct(places: Floats, size: float) -> Floats:
    ordered = np.sort(places)
    return np.asarray(ordered[np.diff(ordered, prepend=-np.inf) > 1e-3 * size])


def _is_even(places: Floats, size: float) -> bool:
    """Mostly: staves and handwriting guides leave a wider gap between groups."""
    gaps = np.diff(_distinct(places, size))
    if len(gaps) < _FEWEST_RULES - 1:
        return False
    usual = np.sort(gaps)[len(gaps) // 2]
    return bool(np.mean(np.abs(gaps - usual) <= 0.05 * usual) >= 0.6)


def _is_lattice(centres: Floats, size: Floats) -> bool:
    crossings = np.prod([len(_distinct(places, size.max())) for places in centres.T])
    return bool(
        all(_is_even(places, size.max()) for places in centres.T)
        and len(centres) >= 0.45 * crossings  # isometric paper has every other one
        and (np.ptp(centres, axis=0) >= _SPAN * size).all()
    )


def _is_frame(mark: Mark, rest: Sequence[Mark], page: Box) -> bool:
    """An exact rectangle over much of the page, around a drawing that is all free-hand."""
    if mark.pen.stroke is None or len(mark.lines) != 1 or len(rest) < _FEWEST_FRAMED:
        return False
    box = bounds(mark.lines[0])
    area = box.width * box.height
    return (
        abs(signed_area(mark.lines[0])) > 0.995 * area > 0.4 * page.width * page.height
        and all(other.element.tag in ("path", "polyline") for other in rest)
        and np.median([len(line) for other in rest for line in other.lines]) > 2
        and contains(tuple(box.corners), points_of(rest))
    )
