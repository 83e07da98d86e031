"""What the simulated pages show: public drawings as strokes, and a few painted shapes."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from network_lines import curved
from numpy.typing import NDArray
from public_data import training_entries
from scipy.sparse import csgraph
from scipy.spatial import KDTree
from skimage.measure import approximate_polygon

from sketchstudio.arrays import Floats, Pixels
from sketchstudio.sketch.centreline import through_coverage
from sketchstudio.sketch.pictures.files import decode

Random = np.random.Generator
Path = NDArray[np.complex128]
"""Points as x + iy, which makes turning and offsetting one multiplication."""

_FAVOURITES = (
    *(
        "apple",
        "bird",
        "bush",
        "butterfly",
        "car (sedan)",
        "castle",
        "cat",
        "cloud",
        "envelope",
        "face",
    ),
    *("fish", "flower with stem", "house", "ice-cream-cone", "moon", "mountain"),
    *("mushroom", "rainbow", "sailboat", "smiley face", "snowman", "star", "sun", "tree", "tv"),
    *("umbrella", "yoga"),
)
"""What children often draw. These come up as often as all other doodles together."""


class Figure(NamedTuple):
    """Centred on 0, with a longer side of 1."""

    strokes: list[Path]
    patches: list[Path]
    """The outlines of areas that are always painted."""


class Shapes:
    """The drawings that the recognisers may learn from, so none that measures them."""

    def __init__(self) -> None:
        pictures, doodles = training_entries()
        self.pictures = [entry.sketch.picture or b"" for entry in pictures]
        self.doodles = [entry.sketch for entry in doodles]
        self.favourites = [entry.sketch for entry in doodles if entry.label in _FAVOURITES]

    def figure(self, random: Random) -> Figure:
        lot = random.random()
        if lot < 0.05:
            return _centred([], _bands(random))
        if lot < 0.09:
            return _centred(_bent(_centred([_spikes(random)], []).strokes, random), [])
        if lot < 0.24:
            picture = self.pictures[random.integers(len(self.pictures))]
            return _centred(_traced(255 - np.asarray(decode(picture))), [])
        among = self.favourites if lot < 0.62 else self.doodles
        doodle = among[random.integers(len(among))]
        if random.random() < 0.2:
            strokes = _centred([_ruled(stroke) for stroke in doodle.strokes], []).strokes
        else:
            strokes = _centred([_path(stroke) for stroke in curved(doodle).strokes], []).strokes
            strokes = _bent(strokes, random)
        if random.random() < 0.15:  # dots, as for eyes
            strokes += list(random.normal(0, 0.15, (random.integers(1, 4), 1, 2)) @ [1, 1j])
        return _centred(strokes, [_bar(strokes, random)] if random.random() < 0.12 else [])


def _path(points: Floats) -> Path:
    return np.asarray(points[:, 0] + 1j * points[:, 1], np.complex128)


def _centred(strokes: list[Path], patches: list[Path]) -> Figure:
    points = np.concatenate(strokes + patches)
    low, high = (complex(end(points.real), end(points.imag)) for end in (np.min, np.max))
    middle, size = (low + high) / 2, max((high - low).real, (high - low).imag) or 1
    return Figure(*([(path - middle) / size for path in paths] for paths in (strokes, patches)))


def _bent(strokes: list[Path], random: Random) -> list[Path]:
    """Stretched, turned a little, and with no line quite straight."""
    waves = random.normal(0, 7, (2, 4))
    phases = random.uniform(0, 7, 4)
    swings = random.normal(0, 0.005, 4) + 1j * random.normal(0, 0.005, 4)
    stretch, turn = np.exp(random.normal(0, 0.15)), np.exp(1j * random.normal(0, 0.1))
    return [
        turn * (s.real * stretch + 1j * s.imag)
        + np.sin(np.outer(s.real, waves[0]) + np.outer(s.imag, waves[1]) + phases) @ swings
        for s in strokes
    ]


def _ruled(stroke: Floats) -> Path:
    """As a ruler or a program would draw it: few corners, and lines exactly level or upright."""
    corners = approximate_polygon(stroke.astype(np.float64), 7)
    for before, corner in pairwise(corners):
        step = np.abs(corner - before)
        if step.min() < 0.25 * step.max():
            corner[step.argmin()] = before[step.argmin()]
    return _path(corners)


def _spikes(random: Random) -> Path:
    """One line with sharp corners, at which a broad pen's two passes run together."""
    count, skip = [(5, 2), (5, 2), (5, 2), (7, 3), (8, 3)][random.integers(5)]
    angles = 2 * np.pi * skip / count * np.arange(count + 1) - np.pi / 2
    tips = random.uniform(0.7, 1.2, count + 1) * np.exp(1j * random.normal(angles, 0.12))
    tips[-1] += 0.7 * (tips[0] - tips[-1])
    sag = 1 - random.uniform(0, 1.6) * np.linspace(0, 1, 7) * np.linspace(1, 0, 7)
    return np.concatenate(
        [(np.linspace(a, b, 7) * sag)[:-1] for a, b in pairwise(tips)] + [tips[-1:]]
    )


def _traced(coverage: Pixels) -> list[Path]:
    """A picture's centre line, walked from pixel to pixel."""
    points = through_coverage(coverage)
    tree = KDTree(points)
    touching = tree.sparse_distance_matrix(tree, 1.5, output_type="coo_matrix").tocsr()
    pieces = csgraph.connected_components(touching)[1]
    strokes = []
    for first in np.unique(pieces, return_index=True)[1]:
        walk = _path(points[csgraph.depth_first_order(touching, first)[0]])
        strokes += np.split(walk, np.flatnonzero(np.abs(np.diff(walk)) > 3) + 1)
    return [np.append(stroke[::4], stroke[-1]) for stroke in strokes if len(stroke) > 2] or strokes


def _bar(strokes: list[Path], random: Random) -> Path:
    """One broad stroke that leaves the drawing, as a trunk or a handle does."""
    way = 1j if random.random() < 0.7 else np.exp(1j * random.uniform(0, 7))
    points = np.concatenate(strokes) / way
    central = points[np.abs(points.imag) <= max(np.abs(points.imag).min(), 0.15)]
    along = np.linspace(0, 1, 8)
    lean, bow, flare = random.normal(0, [0.08, 0.04, 0.25])
    middle = central[central.real.argmax()] - 0.02 + along * random.uniform(0.4, 1.1)
    middle += 1j * (lean * along + bow * np.sin(random.uniform(3, 6) * along))
    half = 1j * random.uniform(0.06, 0.17) * (1 + flare * along + random.normal(0, 0.05, 8))
    return np.asarray(np.concatenate([middle + half, (middle - half)[::-1]]) * way)


def _bands(random: Random) -> list[Path]:
    """Bands of colour side by side, from an arch to nearly straight stripes."""
    count, reach = random.integers(3, 8), random.uniform(0.4, 1.6)
    radii = 1 - np.cumsum(random.uniform(0.7, 1.3, count + 1)) * random.uniform(0.3, 0.65) / count
    height, turn = random.uniform(0.8, 1.7), random.normal(0, 0.1 if random.random() < 0.7 else 2)
    bands = []
    for outer, inner in pairwise(radii):
        arc = np.exp(1j * (np.linspace(*random.normal([-reach, reach], 0.05), 24) - np.pi / 2))
        band = np.concatenate([outer * arc, inner * arc[::-1]])
        bands.append((band.real + 1j * height * band.imag) * np.exp(1j * turn))
    return bands
