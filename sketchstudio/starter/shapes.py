"""Perfect strokes on a page about 100 across, x to the right and y down.

A stroke's points are complex numbers, x + iy, so that moving is adding and turning is multiplying.
Angles are degrees, clockwise on the page from three o'clock.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Point = tuple[float, float]
Stroke = NDArray[np.complex128]
Strokes = Iterator[Stroke]
Drawing = Iterator[Stroke | str]
"""Strokes, among which a word names the part that those after it belong to."""

_T = np.linspace(0, 1, 8, endpoint=False)
_CATMULL_ROM = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2
_BLEND = np.vander(_T, 4, increasing=True) @ _CATMULL_ROM
_ALONG = np.linspace(0, 1, 33)


def line(*points: Point) -> Stroke:
    """Straight from point to point."""
    return np.array([complex(x, y) for x, y in points])


def polygon(*points: Point) -> Stroke:
    return line(*points, points[0])


def box(left: float, top: float, right: float, bottom: float) -> Stroke:
    return polygon((left, top), (left, bottom), (right, bottom), (right, top))


def curve(*points: Point) -> Stroke:
    """Smoothly through every point."""
    return _spline(line(points[0], *points, points[-1]))


def loop(*points: Point) -> Stroke:
    """Smoothly through every point and back to the first."""
    return _spline(line(points[-1], *points, *points[:2]))


def arc(x: float, y: float, rx: float, ry: float, start: float, end: float) -> Stroke:
    angles = np.radians(start + (end - start) * _ALONG)
    return np.asarray(x + rx * np.cos(angles) + 1j * (y + ry * np.sin(angles)))


def oval(x: float, y: float, rx: float, ry: float | None = None) -> Stroke:
    """Anticlockwise from near the top, as most right hands go."""
    return arc(x, y, rx, rx if ry is None else ry, -70, -430)


def dot(x: float, y: float, radius: float = 1.2) -> Stroke:
    """A tight spiral, which is how a pen fills a spot."""
    return np.asarray(complex(x, y) + radius * (1 - 0.8 * _ALONG) * np.exp(-4j * np.pi * _ALONG))


def scallops(start: Point, end: Point, count: int, depth: float) -> Stroke:
    """A row of bumps, above a left-to-right line when `depth` is positive."""
    first, span = complex(*start), complex(*end) - complex(*start)
    along = np.linspace(0, 1, 10 * count + 1)
    lift = depth * np.abs(np.sin(np.pi * count * along))
    return np.asarray(first + span * (along - 1j * lift / abs(span)))


def puff(x: float, y: float, rx: float, ry: float, count: int, depth: float) -> Stroke:
    """An oval of bumps, each `depth` of the radius high: a cloud, a treetop, a blossom."""
    angles = np.linspace(0, 2 * np.pi, 10 * count + 1)
    reach = 1 + depth * np.abs(np.sin(count * angles / 2))
    return np.asarray(x - reach * rx * np.sin(angles) + 1j * (y + reach * ry * np.cos(angles)))


def leaf(base: Point, tip: Point, width: float) -> Stroke:
    """Out to a pointed tip and back."""
    return join(scallops(base, tip, 1, width), scallops(tip, base, 1, width))


def polar(x: float, y: float, radius: float, angle: float) -> Point:
    return x + radius * np.cos(np.radians(angle)), y + radius * np.sin(np.radians(angle))


def ray(x: float, y: float, near: float, far: float, angle: float) -> Stroke:
    return line(polar(x, y, near, angle), polar(x, y, far, angle))


def join(*strokes: Stroke) -> Stroke:
    """One after another, without lifting the pen."""
    return np.concatenate(strokes)


def mirror(stroke: Stroke, x: float = 50) -> Stroke:
    return np.asarray(2 * x - stroke.conj())


def pair(stroke: Stroke, x: float = 50) -> Strokes:
    """The stroke, then its mirror image."""
    yield stroke
    yield mirror(stroke, x)


def turn(stroke: Stroke, angle: float, about: Point = (50, 50)) -> Stroke:
    pivot = complex(*about)
    return np.asarray(pivot + (stroke - pivot) * np.exp(1j * np.radians(angle)))


def _spline(knots: Stroke) -> Stroke:
    """Through all the knots but the outer two, which only steer the ends."""
    spans = np.array([knots[:-3], knots[1:-2], knots[2:-1], knots[3:]])
    return join((_BLEND @ spans).T.ravel(), knots[-2:-1])
