"""What sets one style apart from the others, in words, and what it looks like on average."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sketchstudio.arrays import Floats, Pixels
from sketchstudio.features.gradients import orientation_planes
from sketchstudio.features.temporal import log_speed
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import DRAWING_SIZE, INK_SIZE, fit, ink

_STROKE_WORDS = ("more strokes", "fewer strokes")
_INK_WORDS = ("busier", "sparser")
_NOTICEABLE = 0.6  # standard deviations
_MOST_WORDS = 3
_Words = tuple[str, str | None]
"""For more of a measure, and for less."""


class Portrait(NamedTuple):
    average_ink: Pixels
    words: str


def portraits(styles: Sequence[Sequence[Sketch]], *, by_process: bool = False) -> list[Portrait]:
    """The words are about how the sketches look, or `by_process` how they were drawn."""
    averages, measures = [], []
    for members in styles:
        inks = [ink(sketch) for sketch in members]
        average = np.mean(inks, axis=0) ** 0.8
        averages.append(
            (255 * (average / np.quantile(average, 0.9995).clip(1)).clip(0, 1)).astype(np.uint8)
        )
        measures.append(list(map(_process, members) if by_process else map(_looks, members, inks)))
    if len(styles) == 1:
        return [Portrait(averages[0], "One style: no split is far enough above chance.")]
    words = list(measures[0][0])
    tables = [np.array([list(each.values()) for each in style]) for style in measures]
    alike = "start, direction and speed" if by_process else "ink, proportions and line direction"
    return [
        Portrait(
            average,
            _contrast(words, tables[i], np.vstack(tables[:i] + tables[i + 1 :]))
            or f"Like the others in {alike}.",
        )
        for i, average in enumerate(averages)
    ]


def _looks(sketch: Sketch, lines: Pixels) -> dict[_Words, float]:
    # Planes are named for the gradient, which lies across the line.
    upright, rising, level, falling = orientation_planes(lines, 4).sum(axis=(1, 2))
    total = upright + rising + level + falling
    height, width = (np.ptp(along) + 1 for along in np.nonzero(lines))
    return {
        _INK_WORDS: np.log(float(lines.sum())),
        ("taller", "wider"): np.log(height / width),
        ("more upright lines", None): upright / total,
        ("more level lines", None): level / total,
        ("more slanting lines", None): (rising + falling) / total,
        ("leaning right", "leaning left"): (rising - falling) / total,
        _STROKE_WORDS: np.log(sketch.stroke_count) if sketch.has_strokes else np.nan,
    }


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


def _contrast(words: list[_Words], own: Floats, others: Floats) -> str:
    gaps = own.mean(axis=0) - others.mean(axis=0)
    effects = np.nan_to_num(gaps / np.sqrt((own.var(axis=0) + others.var(axis=0)) / 2 + 1e-3))
    phrases = []
    for measure in np.argsort(-np.abs(effects)):
        phrase = words[measure][int(effects[measure] < 0)]
        if phrase is None or abs(effects[measure]) < _NOTICEABLE:
            continue
        if words[measure] == _INK_WORDS:
            phrase += f" ({np.expm1(gaps[measure]):+.0%} ink)"
        elif words[measure] == _STROKE_WORDS:
            typical = (np.exp(np.median(group[:, measure])) for group in (own, others))
            phrase += " ({:.0f} against {:.0f})".format(*typical)
        phrases.append(phrase)
    return ", ".join(phrases[:_MOST_WORDS]).capitalize() + "." * bool(phrases)
