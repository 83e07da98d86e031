"""Generated marks that depict nothing, from which the networks learn to say "nothing I know"."""

import string
import unicodedata
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import ConvexHull, KDTree
from skimage.measure import approximate_polygon
from skimage.morphology import skeletonize

from sketchstudio.arrays import Floats
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.centreline import along_strokes

FONT = "DejaVuSans.ttf"
HANDS = 4
_PLAIN_LETTERS = string.ascii_letters + string.digits + "?!&#%"

Strokes = list[Floats]


def unknown_mark(number: int) -> Sketch:
    """A scribble, a letter, a word or an invented character.

    Each run of `HANDS` numbers is one mark in as many handwritings.
    """
    rng, hand = np.random.default_rng(number // HANDS), np.random.default_rng([number, 1])
    kinds, shares = zip(*_KINDS.items(), strict=True)
    kind = kinds[rng.choice(len(kinds), p=shares)]
    while True:
        strokes = kind(rng)
        if strokes and not _is_plain_shape(mark := _handwritten(strokes, hand)):
            return mark


def _scribble(rng: Generator) -> Strokes:
    pen = (_walk, _wander, _corners, _curve, _loops)[rng.integers(5)]
    strokes = [_squashed(pen(rng), rng) for _ in range(rng.choice([1, 1, 1, 2, 2, 3, 4, 5, 7]))]
    spread = rng.uniform(0, 0.4)
    return [_centred(s) * rng.uniform(0.4, 1) + rng.normal(0, spread, 2) for s in strokes]


def _squashed(stroke: Floats, rng: Generator) -> Floats:
    """Perhaps flattened, in any direction."""
    angle, width = rng.uniform(0, np.pi), min(rng.uniform(0.15, 2), 1)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return np.asarray(stroke * [1, width] @ turn)


def _walk(rng: Generator) -> Floats:
    steps = rng.normal(size=(_between(rng, 8, 300), 2))
    return np.asarray(gaussian_filter1d(steps, rng.choice([0.1, 0.1, 1, 3]), axis=0).cumsum(axis=0))


def _wander(rng: Generator) -> Floats:
    turns = rng.normal(0, rng.uniform(0.25, 1.2), _between(rng, 20, 250))
    heading = rng.uniform(0, 7) + gaussian_filter1d(turns, rng.choice([0.1, 1, 2])).cumsum()
    return np.column_stack([np.cos(heading), np.sin(heading)]).cumsum(axis=0)


def _corners(rng: Generator) -> Floats:
    return rng.uniform(size=(_between(rng, 4, 40), 2))


def _curve(rng: Generator) -> Floats:
    return _through(rng.uniform(size=(_between(rng, 4, 30), 2)))


def _loops(rng: Generator) -> Floats:
    count = _between(rng, 12, 90)
    angle = rng.uniform(0.8, 2.4, count).cumsum()
    radius = rng.uniform(0.4, 1.6, (count, 2)) * rng.uniform(0.3, 1, 2)
    drift = rng.normal(0, rng.uniform(0.1, 0.5), (count, 2)).cumsum(axis=0)
    return _through(np.column_stack([np.cos(angle), np.sin(angle)]) * radius + drift)


def _scattered_lines(rng: Generator) -> Strokes:
    length, knots = rng.uniform(0.05, 0.5), rng.integers(2, 4)
    return [
        _through(rng.uniform(size=2) + rng.normal(0, length, (knots, 2)))
        for _ in range(_between(rng, 3, 25))
    ]


def _invented_character(rng: Generator) -> Strokes:
    """A few bars, bows, hooks and dots, which mostly start on one another as in writing."""
    strokes: Strokes = []
    curliness = rng.choice([0, 0.3, 0.6, 0.8])
    for _ in range(rng.choice([1, 2, 2, 2, 3, 3, 4, 5])):
        stroke = _pen_movement(
            rng, curliness, rng.choice([1, 1, 2, 3]) if strokes else rng.integers(1, 6)
        )
        if not strokes:
            strokes.append(_centred(stroke))
            continue
        stroke = _centred(stroke) * rng.choice([0.06, 0.3, 0.5, 0.7, 1, 1])
        earlier = strokes[rng.integers(len(strokes))]
        joint = earlier[rng.choice([0, -1, *rng.integers(len(earlier), size=2)])]
        own = stroke[rng.choice([0, 0, len(stroke) // 2])]
        strokes.append(stroke + (joint - own if rng.random() < 0.7 else rng.normal(0, 0.35, 2)))
    return strokes


def _pen_movement(rng: Generator, curliness: float, pieces: int) -> Floats:
    heading, headings, speeds = rng.integers(4) * np.pi / 2, [], []
    for _ in range(pieces):
        bow = rng.choice([0.5, 1, 1, 1.5, 2]) * rng.choice([-np.pi, np.pi])
        turn = bow if rng.random() < curliness else 0
        headings.append(heading + rng.normal(0, 0.1) + np.linspace(0, turn, 20))
        speeds.append(np.full(20, rng.uniform(0.3, 1.2)))
        corner = rng.choice([0, 0.5, 0.5, 0.5, 0.75, 1]) * rng.choice([-np.pi, np.pi])
        heading += turn + corner
    angle, speed = np.concatenate(headings), np.concatenate(speeds)
    return np.column_stack([np.cos(angle) * speed, np.sin(angle) * speed]).cumsum(axis=0)


def _letter(rng: Generator) -> Strokes:
    letters = _PLAIN_LETTERS if rng.random() < 0.15 else _letters()
    strokes = _printed(letters[rng.integers(len(letters))])
    if letters is not _PLAIN_LETTERS and rng.random() < 0.35:
        order, signs = rng.permutation(2), rng.choice([-1, 1], 2)
        return [stroke[:, order] * signs for stroke in strokes]
    return strokes


def _word(rng: Generator) -> Strokes:
    letters = _PLAIN_LETTERS if rng.random() < 0.5 else _letters()
    strokes: Strokes = []
    pen = 0.0
    for index in rng.integers(len(letters), size=rng.choice([2, 2, 2, 3, 4, 5, 7])):
        strokes += [np.add(stroke, [pen, 0]) for stroke in _printed(letters[index])]
        pen += _font().getlength(letters[index]) * rng.uniform(0.7, 1.1)
    return strokes


_KINDS: dict[Callable[[Generator], Strokes], float] = {
    _scribble: 0.36,
    _scattered_lines: 0.04,
    _invented_character: 0.28,
    _letter: 0.26,
    _word: 0.06,
}


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT, 96, layout_engine=ImageFont.Layout.BASIC)


@cache
def _letters() -> str:
    """The font's letters and digits in every script, without the accented and styled repeats."""
    absent = bytes(_font().getmask("\uffff"))
    return "".join(
        letter
        for letter in map(chr, range(0x2E00))
        if unicodedata.category(letter) in ("Lu", "Ll", "Lo", "Nd")
        and not unicodedata.decomposition(letter)
        and any(mask := bytes(_font().getmask(letter)))
        and mask != absent
    )


@cache
def _printed(letter: str) -> Strokes:
    """Strokes along the middle of the printed letter."""
    page = Image.new("L", (240, 200))
    ImageDraw.Draw(page).text((40, 40), letter, 255, _font())
    left = {complex(x, y) for y, x in np.argwhere(skeletonize(np.asarray(page) > 127))}
    strokes = []
    while left:
        path = [min(left, key=lambda at: (len(_beside(at, left)), at.real, at.imag))]
        left.remove(path[0])
        while onward := _beside(path[-1], left):
            path.append(onward[0])
            left.remove(onward[0])
        points = np.column_stack([np.real(path), np.imag(path)])
        strokes.append(gaussian_filter1d(points, 1.5, axis=0, mode="nearest"))
    return strokes


def _beside(pixel: complex, pixels: set[complex]) -> list[complex]:
    steps = (1, 1j, -1, -1j, 1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j)
    return [pixel + step for step in steps if pixel + step in pixels]


def _handwritten(strokes: Strokes, rng: Generator) -> Sketch:
    points = _centred(np.concatenate(strokes)) * np.exp(rng.normal(0, 0.18, 2))
    for frequency, size in ((4, 0.03), (11, 0.008), (40, 0.0015)):
        waves = np.sin(points @ rng.normal(0, frequency, (2, 4)) + rng.uniform(0, 7, 4))
        points = points + waves @ rng.normal(0, size * rng.uniform(0, 1.3), (4, 2))
    strokes = np.split(points, np.cumsum([len(stroke) for stroke in strokes])[:-1])
    slip = rng.uniform(0, 0.025)
    strokes = [stroke + rng.normal(0, slip, 2) for stroke in strokes]
    if rng.random() < 0.65:
        # Doodles come simplified to straight pieces, so smoothness must not give these away.
        tolerance = rng.uniform(0.005, 0.025)
        strokes = [approximate_polygon(stroke, tolerance) for stroke in strokes]
    return Sketch.from_strokes(strokes)


def _is_plain_shape(mark: Sketch) -> bool:
    """A line or a convex outline: "l" and "O" must not teach that a line or circle is nothing."""
    points = _centred(along_strokes(mark)[::2])
    some = points[:: max(len(points) // 300, 1)]
    if len(some) < 10 or np.linalg.eigvalsh(np.cov(some.T))[0] < 0.04**2:
        return True
    corners = ConvexHull(some).vertices
    outline = along_strokes(Sketch.from_strokes([some[[*corners, corners[0]]]]))[::8]
    gaps = KDTree(some).query(outline)[0].max(), KDTree(outline).query(some)[0].max()
    return bool(max(gaps) < 0.1)


def _through(knots: Floats) -> Floats:
    return np.asarray(
        CubicSpline(range(len(knots)), knots, bc_type="natural")(
            np.linspace(0, len(knots) - 1, 10 * len(knots))
        )
    )


def _centred(points: Floats) -> Floats:
    low, high = points.min(axis=0), points.max(axis=0)
    return np.asarray((points - (low + high) / 2) / ((high - low).max() or 1))


def _between(rng: Generator, low: int, high: int) -> int:
    return round(np.exp(rng.uniform(np.log(low), np.log(high))))
