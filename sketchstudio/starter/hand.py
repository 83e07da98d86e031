"""Turn perfect strokes into what a hand would make of them, with the pen's timing."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from sketchstudio.sketch import Sketch
from sketchstudio.starter.dice import Dice
from sketchstudio.starter.shapes import Stroke

CANVAS_SIZE = 800

_STEP = 1.1  # between points, on the page of 100
_FEWEST_POINTS = 14  # so that an eye is still round


def by_hand(
    strokes: Iterable[Stroke], dice: Dice, *, wobble: float = 1, slowness: float = 1
) -> Sketch:
    shakiness = wobble * dice.between(0.8, 1.4)
    traced = [_trace(stroke, shakiness, dice) for stroke in strokes]
    ends = np.cumsum([len(stroke) for stroke in traced], dtype=np.int32)
    page = _warp(np.concatenate(traced), dice)
    placed = _place(page, dice)
    points = np.column_stack([placed.real, placed.imag]).round(1)
    times = (slowness * _clock(page, ends, dice)).round()
    return Sketch(points.astype(np.float32), ends, times.astype(np.float32))


def _trace(stroke: Stroke, shakiness: float, dice: Dice) -> Stroke:
    """Follow one stroke, swaying a little and stopping early or late."""
    travelled = np.zeros(len(stroke))
    np.abs(stroke[1:] - stroke[:-1]).cumsum(out=travelled[1:])
    length = float(travelled[-1])
    care = min(length / 45, 1)  # small details are drawn with the fingers, and miss by less
    closed = abs(stroke[-1] - stroke[0]) < 1e-6
    stop = length + care * (dice.between(-1.8, 4) if closed else dice.between(-0.6, 1.3))
    count = max(int(length / _STEP), _FEWEST_POINTS)
    along = np.arange(count + 1) * (stop / count)
    path = np.interp(along % length if closed else along, travelled, stroke)
    if not closed and stop > length:
        heading = stroke[-1] - stroke[-2]
        path += np.maximum(along - length, 0) * (heading / abs(heading))
    slow = np.sin(along * dice.between(0.04, 0.09) + dice.between(0, 7)) * _nudge(0.65, dice)
    quick = np.sin(along * dice.between(0.16, 0.3) + dice.between(0, 7)) * _nudge(0.24, dice)
    drift = (along / length - 0.5) * _nudge(1.5, dice)  # a loop misses its own start
    return np.asarray(path + shakiness * care * (slow + quick + drift))


def _nudge(size: float, dice: Dice) -> complex:
    return complex(dice.near(0, size), dice.near(0, size))


def _warp(points: Stroke, dice: Dice) -> Stroke:
    """Bend the whole page, so that the drawing is lopsided but its parts still meet."""
    for _ in range(3):
        phase = (points * _nudge(0.07, dice)).real + dice.between(0, 7)
        points = points + np.sin(phase) * _nudge(1.5, dice)
    return points


def _place(points: Stroke, dice: Dice) -> Stroke:
    """Stretch, slant and tilt the drawing, and put it somewhere on the canvas."""
    points = points.real * dice.near(1, 0.1) + points.imag * (dice.near(0, 0.05) + 1j)
    points = points * np.exp(1j * dice.near(0, 0.07))
    points -= complex(points.real.min(), points.imag.min())
    extent = complex(points.real.max(), points.imag.max())
    scale = CANVAS_SIZE * dice.between(0.5, 0.85) / max(extent.real, extent.imag)
    spare = CANVAS_SIZE * (1 + 1j) - extent * scale
    corner = complex(spare.real * dice.near(0.5, 0.3), spare.imag * dice.near(0.5, 0.3))
    return np.asarray(points * scale + corner)


def _clock(points: Stroke, ends: NDArray[np.int32], dice: Dice) -> NDArray[np.float64]:
    """(n,) whole milliseconds from the first point, each later than the last."""
    steps = np.diff(points)
    lifts = ends[:-1] - 1  # the steps made in the air
    bend = np.append(np.abs(np.angle(steps[1:] * steps[:-1].conj())), 0)
    bend[[0, -1]] = bend[lifts] = 3  # starting and stopping slow the pen like the sharpest corner
    effort = 1 + 2.5 * np.convolve(bend, [0.1, 0.2, 0.4, 0.2, 0.1], "same")
    waits = np.abs(steps) * effort * 5
    waits[lifts] = np.abs(steps[lifts]) * 3 + [dice.between(110, 320) for _ in lifts]
    duration = np.clip(waits.sum() * dice.near(1, 0.2), dice.near(4600, 500), dice.near(13000, 900))
    waits = np.maximum(np.round(waits * duration / waits.sum()), 1)
    return np.append(0.0, waits.cumsum())
