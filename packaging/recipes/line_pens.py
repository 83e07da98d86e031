"""Simulated pens and paints. Colours are densities: minus the logarithm of the light let by."""

import colorsys
from functools import cache
from typing import NamedTuple

import numpy as np
from line_shapes import Path, Random
from PIL import Image, ImageDraw
from scipy import ndimage

from sketchstudio.arrays import Floats, Ints, Mask

SIZE = 192
FINE = 2
"""Marks are drawn this many times larger, and reduced."""


class Pen(NamedTuple):
    width: float
    """In pixels."""
    grain: float
    """How much the paper's tooth shows: 0 for a marker, about 1 for a crayon."""
    build_up: float
    """How much darker it is where it passes twice, from 0 to 1."""


class Stencil:
    """A page-sized layer to draw on."""

    def __init__(self) -> None:
        self.image = Image.new("L", (SIZE * FINE,) * 2)
        self.draw = ImageDraw.Draw(self.image)

    def line(self, path: Path, width: float, level: int = 255) -> None:
        """With round ends and corners. A line too thin to draw is fainter instead."""
        points = (path * FINE).view(np.float64).tolist()
        whole = max(round(width * FINE), 1)
        level = round(level * min(width * FINE, 1))
        self.draw.line(points + points[-2:], level, whole)
        if whole > 2:
            reach = (whole - 1) / 2
            for x, y in np.floor(points).reshape(-1, 2).tolist():
                self.draw.ellipse((x - reach, y - reach, x + reach, y + reach), level)

    def area(self, outline: Path) -> None:
        self.draw.polygon((outline * FINE).view(np.float64).tolist(), 255)

    def cover(self) -> Floats:
        return np.asarray(self.image.reduce(FINE), np.float32) / 255


def drawn(paths: list[Path], width: float) -> Floats:
    stencil = Stencil()
    for path in paths:
        stencil.line(path, width)
    return stencil.cover()


def filled(outline: Path) -> Floats:
    stencil = Stencil()
    stencil.area(outline)
    return stencil.cover()


def between(random: Random, low: float, high: float) -> float:
    """As likely to be doubled as halved."""
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def noise(random: Random, scale: float) -> Floats:
    """(size, size) of unit spread, with blotches about `scale` pixels wide."""
    top, left = random.integers(3 * SIZE, size=2)
    return _noise_field(max(round(np.log2(scale)), 0))[top : top + SIZE, left : left + SIZE]


@cache
def _noise_field(octave: int) -> Floats:
    white = np.random.default_rng(octave).normal(size=(4 * SIZE, 4 * SIZE))
    field = ndimage.gaussian_filter(white, 0.35 * 2**octave, mode="wrap")
    return np.asarray(field / field.std(), np.float32)


def colour(random: Random, grey: float = 0.2) -> Floats:
    """(3, 1, 1) the density of a colour, which is a grey with that probability."""
    if random.random() < grey:
        density = between(random, 0.35, 3) * random.normal(1, 0.04, 3)
    else:
        hue = random.normal(0.135, 0.02) if random.random() < 0.2 else random.random()
        value = random.uniform(0.75, 1) if random.random() < 0.6 else random.uniform(0.25, 0.75)
        rgb = colorsys.hsv_to_rgb(hue % 1, random.uniform(0.2, 0.97), value)
        density = -np.log(rgb)
    return np.asarray(density, np.float32)[:, None, None]


def any_pen(random: Random, size: float, widest: float) -> Pen:
    """For a drawing `size` pixels across."""
    (low, high), grain = [
        ((0.003, 0.012), 0.4),  # pencil
        ((0.003, 0.012), 0.1),  # ballpoint
        ((0.012, 0.035), 0.1),  # felt tip
        ((0.012, 0.045), 0.9),  # crayon
        ((0.03, 0.1), 0.1),  # marker
    ][random.choice(5, p=[0.2, 0.13, 0.2, 0.11, 0.36])]
    width = max(min(between(random, low, high) * size, widest, 13), 0.3)
    return Pen(width, grain * random.uniform(0.2, 1.2), random.uniform(0, 0.9))


def stroked(strokes: list[Path], pen: Pen, random: Random) -> Floats:
    """(size, size) how much of its colour the pen leaves, about 1 on a line."""
    layers = Stencil(), Stencil()
    nib = pen.width * 0.3 * np.exp(1j * random.uniform(0, 7)) * (random.random() < 0.25)
    is_sketchy = pen.width < 1.5 and random.random() < 0.12
    rests = pen.width > 2 and random.random() < 0.5
    turn = 0
    for stroke in strokes:
        steps = np.diff(stroke)
        corners = np.flatnonzero(np.abs(np.angle(steps[1:] * steps[:-1].conj())) > 1.2) + 1
        width, level = pen.width * random.uniform(0.8, 1.15), int(random.integers(190, 256))
        for start, end in zip([0, *corners], [*corners, len(stroke)], strict=True):
            part, turn = stroke[start : end + 1], 1 - turn
            for offset in (nib, 0, -nib) if nib else (0,):
                layers[turn].line(part + offset, width - abs(nib), level)
            if is_sketchy:
                slip = np.linspace(*random.normal(0, 1.2, (2, 2)) @ [1, 1j], len(part))
                layers[1 - turn].line(part + slip, width, level // 2)
            if rests:  # ink pools where the pen stops
                layers[1 - turn].line(part[:1], width * random.uniform(0.8, 1.35))
    one, other = (layer.cover() for layer in layers)
    laid = np.maximum(one, other) + pen.build_up * np.minimum(one, other)
    if pen.width > 3 and random.random() < 0.4:  # wet ink gathers at the edges
        laid *= 1 - random.uniform(0.1, 0.5) * ndimage.minimum_filter(np.minimum(laid, 1), 3)
    return _textured(laid, pen.grain, random)


def painted(area: Mask, pen: Pen, style: str, random: Random) -> Floats:
    """(size, size) the same for an area: `flat`, or coloured in with `hatching` or `loops`."""
    soft = ndimage.uniform_filter(area.astype(np.float32), 3)
    if style == "flat":
        edge = (3 * soft - 1 + random.uniform(0, 0.3) * noise(random, 4) * (soft > 0)).clip(0, 1)
        streaks = drawn([_hatching(area, 2 * pen.width + 3, random)], pen.width + 1)
        return _textured(edge * (1 + 0.5 * pen.build_up * streaks), pen.grain, random)
    scribble = _hatching if style == "hatching" else _loops
    spacing = max(pen.width, 0.7) * random.uniform(0.8, 2.6)
    one, other = (drawn([scribble(area, spacing, random)], pen.width) for _ in range(2))
    other *= random.random() < 0.6
    laid = np.maximum(one, other) + pen.build_up * np.minimum(one, other)
    laid += soft * random.uniform(0, 0.4) * (random.random() < 0.5)
    allowed = ndimage.maximum_filter(soft, random.choice([1, 3, 5]))
    return _textured(laid * allowed, pen.grain, random)


def enclosed(strokes: list[Path], size: float) -> Ints:
    """(size, size) a number for each area that the strokes nearly enclose, and 0 outside."""
    points = np.concatenate(strokes)
    owners = np.repeat(np.arange(len(strokes)), [len(stroke) for stroke in strokes])
    bridges = []
    for index, stroke in enumerate(strokes[:30]):
        for end, far_end in (stroke[[0, -1]], stroke[[-1, 0]]):
            others = np.append(points[owners != index], far_end)
            nearest = others[np.abs(others - end).argmin()]
            if abs(nearest - end) < 0.12 * size:
                bridges.append(np.array([end, nearest]))
    walls = drawn(strokes + bridges, 1) > 0.2
    areas = ndimage.label(np.pad(~walls, 1, constant_values=True))[0][1:-1, 1:-1]
    for _ in range(2):  # paint reaches the middle of the line
        areas = np.where(areas > 0, areas, ndimage.maximum_filter(areas, 3))
    return np.asarray((areas - 1).clip(0))


def _textured(laid: Floats, grain: float, random: Random) -> Floats:
    pressure = 1 + random.uniform(0, 0.25) * noise(random, between(random, 6, 40))
    tooth = 1 + 0.6 * grain * noise(random, between(random, 1, 2.5))
    return np.asarray(laid * pressure.clip(0.45) * tooth.clip(0), np.float32)


def _hatching(area: Mask, spacing: float, random: Random) -> Path:
    """To and fro, stopping a little short of the edge or a little beyond it."""
    way = np.exp(1j * random.uniform(0, 7))
    rows, columns = np.nonzero(area)
    points = (columns + 1j * rows + 0.5 + 0.5j) / way
    top = points.imag.min()
    row = ((points.imag - top) / spacing * 2).astype(np.intp)
    left, right = np.full(row.max() + 1, np.inf), np.full(row.max() + 1, -np.inf)
    np.minimum.at(left, row, points.real)
    np.maximum.at(right, row, points.real)
    turns = np.arange(len(left))
    across = np.where(turns % 2, left, right) + random.normal(
        0, random.uniform(0.3, 2.5), len(left)
    )
    down = top + (turns + random.normal(0.5, 0.6, len(left))) * spacing / 2
    is_met = np.isfinite(across)
    return np.asarray((across[is_met] + 1j * down[is_met]) * way)


def _loops(area: Mask, spacing: float, random: Random) -> Path:
    """Round and round, wandering over the area."""
    rows, columns = np.nonzero(area)
    radius = np.sqrt(len(rows)) * random.uniform(0.12, 0.4)
    count = int(np.clip(len(rows) / (spacing * 6 * radius), 3, 60))
    centres = (columns + 1j * rows)[random.integers(len(rows), size=count)]
    centres += (centres.mean() - centres) * 0.25
    along = np.linspace(0, count - 1, 12 * count)
    radii = np.interp(along, np.arange(count), radius * random.uniform(0.5, 1.3, count))
    wander = np.interp(
        along, np.arange(count), centres[np.argsort(np.angle(centres - centres.mean()))]
    )
    return np.asarray(wander + radii * np.exp(2j * np.pi * along))
