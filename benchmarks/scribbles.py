"""Scribbles made in ways that the networks' training does not use."""

import numpy as np
from numpy.random import Generator

from sketchstudio.arrays import Floats
from sketchstudio.sketch import Entry, Sketch


def _pendulum(rng: Generator) -> list[Floats]:
    time = np.linspace(0, rng.uniform(4, 16), 400)[:, None, None]
    swings = np.sin(time * rng.uniform(0.3, 3, (2, 3)) + rng.uniform(0, 7, (2, 3)))
    return [(swings * rng.uniform(0.3, 1, (2, 3))).sum(axis=2)]


def _flight(rng: Generator) -> list[Floats]:
    """Mostly short steps, and now and then a leap."""
    return [rng.standard_t(2, (rng.integers(20, 120), 2)).cumsum(axis=0)]


def _arcs(rng: Generator) -> list[Floats]:
    strokes = []
    for _ in range(rng.integers(3, 10)):
        angle = rng.uniform(0, 7) + np.linspace(0, rng.uniform(1, 5), 40)
        arc = np.column_stack([np.cos(angle), np.sin(angle)]) * rng.uniform(0.1, 0.5, 2)
        strokes.append(arc + rng.uniform(size=2))
    return strokes


def _shading(rng: Generator) -> list[Floats]:
    """Patches rubbed back and forth."""
    strokes = []
    for _ in range(rng.integers(1, 4)):
        turns = np.arange(rng.integers(8, 30))[:, None]
        rubbed = (-1) ** turns * rng.normal(0, 0.3, 2) + turns * rng.normal(0, 0.02, 2)
        strokes.append(rubbed + rng.normal(0, 0.06, rubbed.shape) + rng.uniform(size=2))
    return strokes


KINDS = {"pendulum": _pendulum, "flight": _flight, "arcs": _arcs, "shading": _shading}


def scribbles(kind: str, count: int) -> list[Entry]:
    rng = np.random.default_rng(0)
    return [Entry(f"{kind}/{i}", Sketch.from_strokes(KINDS[kind](rng))) for i in range(count)]
