"""What sets one style apart from the others, in words, and what it looks like on average."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sketchstudio.arrays import Floats, Pixels
from sketchstudio.features.gradients import orientation_planes
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import ink

# The words for more and for less of each measure, in the order of `_measures`.
_WORDS = (
    ("busier", "sparser"),
    ("taller", "wider"),
    ("more upright lines", None),
    ("more level lines", None),
    ("more slanting lines", None),
    ("leaning right", "leaning left"),
    ("more strokes", "fewer strokes"),
)
_INK, _STROKES = 0, 6
_NOTICEABLE = 0.6  # standard deviations
_MOST_WORDS = 3


class Portrait(NamedTuple):
    average_ink: Pixels
    words: str


def portraits(styles: Sequence[Sequence[Sketch]]) -> list[Portrait]:
    averages, measures = [], []
    for members in styles:
        inks = [ink(sketch) for sketch in members]
        average = np.mean(inks, axis=0) ** 0.8
        averages.append(
            (255 * (average / np.quantile(average, 0.9995).clip(1)).clip(0, 1)).astype(np.uint8)
        )
        measures.append(np.array(list(map(_measures, members, inks))))
    if len(styles) == 1:
        return [Portrait(averages[0], "One style: no split is far enough above chance.")]
    others = (np.vstack(measures[:i] + measures[i + 1 :]) for i in range(len(styles)))
    return list(map(Portrait, averages, map(_contrast, measures, others)))


def _measures(sketch: Sketch, lines: Pixels) -> list[float]:
    # Planes are named for the gradient, which lies across the line.
    upright, rising, level, falling = orientation_planes(lines, 4).sum(axis=(1, 2))
    total = upright + rising + level + falling
    height, width = (np.ptp(along) + 1 for along in np.nonzero(lines))
    return [
        np.log(float(lines.sum())),
        np.log(height / width),
        *(share / total for share in (upright, level, rising + falling, rising - falling)),
        np.log(sketch.stroke_count) if sketch.has_strokes else np.nan,
    ]


def _contrast(own: Floats, others: Floats) -> str:
    gaps = own.mean(axis=0) - others.mean(axis=0)
    effects = np.nan_to_num(gaps / np.sqrt((own.var(axis=0) + others.var(axis=0)) / 2 + 1e-3))
    phrases = []
    for measure in np.argsort(-np.abs(effects)):
        phrase = _WORDS[measure][int(effects[measure] < 0)]
        if phrase is None or abs(effects[measure]) < _NOTICEABLE:
            continue
        if measure == _INK:
            phrase += f" ({np.expm1(gaps[measure]):+.0%} ink)"
        elif measure == _STROKES:
            typical = (np.exp(np.median(group[:, measure])) for group in (own, others))
            phrase += " ({:.0f} against {:.0f})".format(*typical)
        phrases.append(phrase)
    if not phrases:
        return "Like the others in amount of ink, proportions and line direction."
    return ", ".join(phrases[:_MOST_WORDS]).capitalize() + "."
