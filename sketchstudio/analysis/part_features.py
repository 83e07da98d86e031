"""Numbers that say what a piece of a drawing is: its shape, its place, and what lies around it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sketchstudio.arrays import Floats

_POINTS = 16
_SECTORS, _DIRECTIONS, _CELLS = 8, 4, 4
_RINGS = np.array([0.12, 0.3, 0.6])
_TINY = 1e-3


class PieceFeatures(NamedTuple):
    """One drawing's pieces, described singly and in pairs."""

    features: Floats
    """(pieces, d)"""
    centres: Floats
    """(pieces, 2) within the drawing's box, from -0.5 to 0.5."""
    lengths: Floats
    """(pieces,) shares of the ink."""
    ties: Floats
    """(kinds, pieces, pieces) how strongly each piece is tied to each other one."""


def resampled(pieces: Sequence[Floats]) -> tuple[Floats, Floats]:
    """(pieces, 16, 2) evenly spaced points, and (pieces,) how much longer the real path is."""
    points, lengths = np.empty((len(pieces), _POINTS, 2)), np.empty(len(pieces))
    stops = np.linspace(0, 1, _POINTS)
    for row, piece in enumerate(pieces):
        path = piece[:, 0] + 1j * piece[:, 1].astype(np.float64)
        travelled = np.append(0, np.abs(np.diff(path)).cumsum())
        even = np.interp(stops * travelled[-1], travelled, path)
        points[row, :, 0], points[row, :, 1], lengths[row] = even.real, even.imag, travelled[-1]
    coarse = np.linalg.norm(np.diff(points, axis=1), axis=2).sum(axis=1)
    return points, (lengths / coarse.clip(1e-9)).clip(1, 10)


def describe(points: Floats, wiggle: Floats) -> PieceFeatures:
    """Describe `resampled` pieces, given in the order drawn."""
    low, high = points.min(axis=(0, 1)), points.max(axis=(0, 1))
    size = (high - low).max() or 1
    points = (points - (low + high) / 2) / size
    page = ((high - low) / size).clip(0.05)
    boxed = points / page
    steps = np.diff(points[..., 0] + 1j * points[..., 1], axis=1)
    lengths = np.abs(steps).sum(axis=1) * wiggle + _TINY
    shares = lengths / lengths.sum()

    shape = _shape(points, steps, lengths, wiggle)
    gaps, end_gaps, inside = _contacts(points)
    own = np.column_stack([_place(boxed, points, shares), shape])
    count = len(points)
    others, order = 1 - np.eye(count), np.arange(count)
    looks = np.column_stack([np.log(lengths + 0.03), 3 * shape[:, 2:6]])
    alike = np.exp(-2 * np.square(looks[:, None] - looks).sum(axis=2))
    touching, joined = np.exp(-gaps / 0.04), np.exp(-end_gaps / 0.04)
    before, after = np.eye(count, k=-1), np.eye(count, k=1)
    ties = np.array([before, after, touching, joined, alike, inside, inside.T]) * others
    brief = np.column_stack([boxed.mean(axis=1), np.ptp(boxed, axis=1), shape[:, 2]])
    features = [
        own,
        order / max(count - 1, 1),
        np.log1p(order),
        np.log(count - order),
        shares.cumsum() - shares,
        np.full(count, np.log(count)),
        np.full(count, np.log(page[0] / page[1])),
        np.log1p((lengths > lengths[:, None]).sum(axis=1)),
        lengths / lengths.max(),
        np.sqrt(ties[2:].sum(axis=2).T),
        (ties[2:] @ shares).T,
        *(ties[:2] @ brief),
        *(np.sqrt((tie * gaps).sum(axis=1)) for tie in ties[:2]),
        np.sqrt((gaps + np.eye(count)).min(axis=1)),
        _beside(boxed, shares.argmax()),
        _surroundings(points, shares),
    ]
    return PieceFeatures(
        np.column_stack(features).astype(np.float32), boxed.mean(axis=1), shares, ties
    )


def context(layout: PieceFeatures, probabilities: Floats) -> Floats:
    """(pieces, d) what the other pieces seem to be, given (pieces, parts) first guesses."""
    ties, others = layout.ties, 1 - np.eye(len(probabilities))
    tied = (ties @ probabilities) / (ties.sum(axis=2, keepdims=True) + 0.3)
    ink = probabilities**2 * np.sqrt(layout.lengths)[:, None]
    mass = others @ ink
    offsets = [
        (axis[:, None] * mass - others @ (ink * axis[:, None])) / (mass + 0.05)
        for axis in layout.centres.T
    ]
    rivals = (others[..., None] * probabilities).max(axis=1)
    columns = [probabilities, *tied, *offsets, np.hypot(*offsets), np.sqrt(mass), rivals]
    return np.column_stack(columns).astype(np.float32)


def _place(boxed: Floats, points: Floats, shares: Floats) -> Floats:
    centres = points.mean(axis=1)
    middle = shares @ centres
    reach = np.linalg.norm(points - middle, axis=2)
    usual = shares @ reach.mean(axis=1) + _TINY
    grid = np.linspace(-0.4, 0.4, _CELLS)
    across, down = (np.exp(-np.square((boxed[..., axis, None] - grid) / 0.2)) for axis in (0, 1))
    ends = np.sort(boxed[:, [0, -1]], axis=1).reshape(-1, 4)
    return np.column_stack(
        [
            *(f(boxed, axis=1) for f in (np.mean, np.min, np.max, np.ptp)),
            np.abs(boxed.mean(axis=1)),
            boxed[:, 0],
            boxed[:, _POINTS // 2],
            ends,
            centres - middle,
            *(f(reach, axis=1) / usual for f in (np.mean, np.min, np.max)),
            np.sqrt(shares),
            np.sqrt(across.transpose(0, 2, 1) @ down / _POINTS).reshape(len(points), -1),
        ]
    )


def _shape(points: Floats, steps: Floats, lengths: Floats, wiggle: Floats) -> Floats:
    """Columns 2 to 5 do not change when the piece is moved, turned or scaled."""
    width, height = np.ptp(points, axis=1).T + _TINY
    diagonal = np.hypot(width, height)
    path = points[..., 0] + 1j * points[..., 1]
    path = path - path.mean(axis=1, keepdims=True)
    radii = np.abs(path)
    stretch = np.square(path).mean(axis=1) / (np.square(radii).mean(axis=1) + 1e-8)
    turns = np.angle(steps[:, 1:] * steps[:, :-1].conj())
    area = np.abs((path.conj() * np.roll(path, -1, axis=1)).imag.sum(axis=1)) / 2
    angles = np.pi * np.arange(_DIRECTIONS) / _DIRECTIONS
    directions = (np.cos(np.angle(steps)[..., None] - angles) ** 6).mean(axis=1)
    bulge = -(path[:, 0] + path[:, -1]) / 2 / diagonal
    return np.column_stack(
        [
            np.log(lengths + 0.02),
            np.log(diagonal + 0.02),
            np.abs(path[:, -1] - path[:, 0]) / lengths,
            np.abs(stretch),
            np.abs(turns).mean(axis=1),
            np.sqrt(area) / diagonal,
            np.sqrt(area),
            np.log(lengths / diagonal),
            np.log(wiggle),
            np.log((width + 0.02) / (height + 0.02)),
            stretch.real,
            stretch.imag,
            np.abs(turns.mean(axis=1)),
            np.abs(turns).max(axis=1),
            radii.std(axis=1) / (radii.mean(axis=1) + _TINY),
            bulge.real,
            bulge.imag,
            directions,
        ]
    )


def _contacts(points: Floats) -> tuple[Floats, Floats, Floats]:
    """(pieces, pieces) the gap to the other, the gap between ends, and the share in its box."""
    path = (points[..., 0] + 1j * points[..., 1]).astype(np.complex64)
    ends = path[:, [0, -1]]
    gaps = np.abs(path[:, None, ::3, None] - path[:, None]).min(axis=(2, 3))
    end_gaps = np.abs(ends[:, None, :, None] - ends[:, None]).min(axis=(2, 3))
    low, high = points.min(axis=1)[:, None], points.max(axis=1)[:, None]
    within = (points[:, None] >= low) & (points[:, None] <= high)
    return np.minimum(gaps, gaps.T), end_gaps, within.all(axis=3).mean(axis=2) ** 2


def _beside(boxed: Floats, longest: np.intp) -> Floats:
    """Each piece's box against that of the longest, which is usually the outline."""
    low, high = boxed.min(axis=1), boxed.max(axis=1)
    middle = (low[longest] + high[longest]) / 2
    half = (high[longest] - low[longest]) / 2 + 0.05
    edges = np.hstack([(edge - middle) / half for edge in (low, high)])
    return np.asarray(np.tanh(edges / 1.5))


def _surroundings(points: Floats, shares: Floats) -> Floats:
    """The other pieces' ink by direction and distance, and on how many sides there is any."""
    path = points[..., 0] + 1j * points[..., 1]
    count = len(path)
    offsets = path[None] - path.mean(axis=1)[:, None, None]
    sectors = np.round(np.angle(offsets) * _SECTORS / (2 * np.pi)).astype(int) % _SECTORS
    rings = np.searchsorted(_RINGS, np.abs(offsets))
    bins = (np.arange(count)[:, None, None] * _SECTORS + sectors) * (len(_RINGS) + 1) + rings
    weights = np.repeat((1 - np.eye(count)) * shares / _POINTS, _POINTS)
    ink = np.bincount(bins.ravel(), weights, count * _SECTORS * (len(_RINGS) + 1))
    around = ink.reshape(count, _SECTORS, -1)
    by_side, by_ring = around.sum(axis=2), around.sum(axis=1)
    amounts: Floats = np.column_stack(
        [by_side, by_ring, around[..., :2].sum(axis=2), (by_side > 0).mean(axis=1)]
    )
    return np.sqrt(amounts)
