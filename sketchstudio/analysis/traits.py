"""What sets one style apart from the others, in words, and what it looks like on average."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sketchstudio.arrays import Floats, Pixels
from sketchstudio.features.base import unit
from sketchstudio.features.gradients import grid_histogram, mirrored, orientation_planes
from sketchstudio.features.temporal import log_speed
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import DRAWING_SIZE, INK_SIZE, fit, ink

_STROKE_WORDS = ("more strokes", "fewer strokes")
_INK_WORDS = ("busier", "sparser")
_NOTICEABLE = 0.8  # standard deviations
_FACING_SHARE = 0.85  # of a style's members, that are lopsided the same way
_OPPOSITE = -0.2  # a cosine
_MOST_WORDS = 3
_Words = tuple[str, str | None]
"""For more of a measure, and for less."""


class Portrait(NamedTuple):
    average_ink: Pixels
    words: str
    """Empty where there is nothing to say."""


def average_ink(inks: Sequence[Pixels]) -> Pixels:
    """Stretched, so that the lines which most sketches share are solid."""
    average = np.mean(inks, axis=0) ** 0.8
    return np.asarray(255 * (average / np.quantile(average, 0.9995).clip(1)).clip(0, 1), np.uint8)


def portraits(styles: Sequence[Sequence[Sketch]], *, by_process: bool = False) -> list[Portrait]:
    """The words are about how the sketches look, or `by_process` how they were drawn."""
    inks = [[ink(sketch) for sketch in members] for members in styles]
    if len(styles) == 1:
        return [Portrait(average_ink(inks[0]), "")]
    facing: list[list[str]] = [[] for _ in styles]
    if by_process:
        measures = [list(map(_process, members)) for members in styles]
    else:
        planes = [[orientation_planes(lines, 4) for lines in each] for each in inks]
        measures = [list(map(_looks, *each)) for each in zip(styles, inks, planes, strict=True)]
        facing = _facing(planes)
    words = list(measures[0][0])
    tables = [np.array([list(each.values()) for each in style]) for style in measures]
    described = []
    for i, own in enumerate(tables):
        phrases = facing[i] + _contrast(words, own, np.vstack(tables[:i] + tables[i + 1 :]))
        sentence = ", ".join(phrases[:_MOST_WORDS]).capitalize() + "." if phrases else ""
        described.append(Portrait(average_ink(inks[i]), sentence))
    return described


def face_apart(styles: Sequence[Sequence[Sketch]]) -> bool:
    """Whether two of the styles face opposite ways."""
    planes = [[orientation_planes(ink(sketch), 4) for sketch in members] for members in styles]
    return any(_facing(planes))


def _lopsidedness(planes: Floats) -> Floats:
    """What a mirror would change, of where the lines of each direction lie."""
    shares = planes / planes.sum()
    own, flipped = (np.sqrt(grid_histogram(each, 4)) for each in (shares, mirrored(shares)))
    return np.asarray(own - flipped)


def _facing(planes: list[list[Floats]]) -> list[list[str]]:
    """For each style, a phrase if another is lopsided in the opposite way."""
    styles = [np.array(list(map(_lopsidedness, each))) for each in planes]
    # Whether each member is lopsided the same way as the rest of its style.
    agreeing = [(style * (style.sum(axis=0) - style)).sum(axis=1) > 0 for style in styles]
    one_way = np.array([each.mean() >= _FACING_SHARE for each in agreeing])
    directions = unit(np.array([style.mean(axis=0) for style in styles]))
    cosines = np.where(np.outer(one_way, one_way), directions @ directions.T, 1)
    opposite = cosines.argmin(axis=1)
    return [
        [f"faces the other way from style {other + 1}"]
        if opposite[other] == own and cosines[own, other] < _OPPOSITE
        else []
        for own, other in enumerate(opposite)
    ]


def _looks(sketch: Sketch, lines: Pixels, planes: Floats) -> dict[_Words, float]:
    # Planes are named for the gradient, which lies across the line.
    upright, rising, level, falling = planes.sum(axis=(1, 2))
    total = upright + rising + level + falling
    ys, xs = np.nonzero(lines)
    height, width = np.ptp(ys) + 1, np.ptp(xs) + 1
    across, down = (xs - xs.min() + 0.5) / width, (ys - ys.min() + 0.5) / height
    return {
        _INK_WORDS: np.log(float(lines.sum())),
        ("taller", "wider"): np.log(height / width),
        ("narrower on the left", "narrower on the right"): _taper(across, down),
        ("narrower at the top", "narrower at the bottom"): _taper(down, across),
        ("more upright lines", None): upright / total,
        ("more level lines", None): level / total,
        ("leaning right", "leaning left"): (rising - falling) / total,
        _STROKE_WORDS: np.log(sketch.stroke_count) if sketch.has_strokes else np.nan,
    }


def _taper(along: Floats, sideways: Floats) -> float:
    """How much broader the last third of the ink is than the first."""
    first = sideways[along <= max(1 / 3, along.min())]
    last = sideways[along >= min(2 / 3, along.max())]
    return float(np.ptp(last) - np.ptp(first))


def _process(sketch: Sketch) -> dict[_Words, float]:
    points = (fit(sketch.points.astype(np.float64)) - INK_SIZE / 2) / DRAWING_SIZE
    strokes = sketch.by_stroke(points)
    steps = [np.diff(stroke, axis=0) for stroke in strokes]
    lengths = np.array([np.hypot(*each.T).sum() for each in steps])
    total = lengths.sum() or 1
    across, down = np.vstack(steps).sum(axis=0) / total
    longest = strokes[lengths.argmax()] - strokes[lengths.argmax()].mean(axis=0)
    (x, y), (next_x, next_y) = longest[:-1].T, longest[1:].T
    return {
        ("starts further right", "starts further left"): points[0, 0],
        ("starts lower", "starts higher"): points[0, 1],
        ("ends further right", "ends further left"): points[-1, 0],
        ("ends lower", "ends higher"): points[-1, 1],
        ("more rightward", "more leftward"): across,
        ("more downward", "more upward"): down,
        ("more often clockwise", "more often anticlockwise"): np.sign(x @ next_y - y @ next_x),
        ("a longer first stroke", "a shorter first stroke"): lengths[0] / total,
        ("a faster pen", "a slower pen"): log_speed(sketch, total) or np.nan,
        _STROKE_WORDS: np.log(sketch.stroke_count),
    }


def _contrast(words: list[_Words], own: Floats, others: Floats) -> list[str]:
    """The clear differences, from the largest down."""
    gaps = own.mean(axis=0) - others.mean(axis=0)
    effects = np.nan_to_num(gaps / np.sqrt((own.var(axis=0) + others.var(axis=0)) / 2 + 1e-3))
    clear = []
    for measure in np.argsort(-np.abs(effects)):
        more, less = words[measure]
        phrase = less if effects[measure] < 0 else more
        if phrase is None or abs(effects[measure]) < _NOTICEABLE:
            continue
        if words[measure] == _INK_WORDS:
            phrase += f" ({np.expm1(gaps[measure]):+.0%} ink)"
        elif words[measure] == _STROKE_WORDS:
            here, there = (round(np.exp(np.median(group[:, measure]))) for group in (own, others))
            if here == there:
                continue
            phrase += f" ({here} against {there})"
        clear.append(phrase)
    return clear
