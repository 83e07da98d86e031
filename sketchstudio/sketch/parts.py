"""A drawing's named parts. A stroke may be cut among several, which leaves the drawing as it is."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from sketchstudio.arrays import Floats
from sketchstudio.sketch.terms import Member, Parts

UNNAMED = ""
"""The key in `Parts` of the pieces that have been cut and have no name."""
CUT_DECIMALS = 4


class Piece(NamedTuple):
    """A stroke, or the stretch of it between two shares of its length."""

    stroke: int
    start: float = 0
    end: float = 1

    @classmethod
    def of(cls, member: Member) -> "Piece":
        return cls(member) if isinstance(member, int) else cls(*member)

    @property
    def is_whole(self) -> bool:
        return self.start == 0 and self.end == 1

    def overlaps(self, other: "Piece") -> bool:
        return self.stroke == other.stroke and self.start < other.end and other.start < self.end

    def points(self, strokes: Sequence[Floats]) -> Floats:
        stroke = strokes[self.stroke]
        if self.is_whole:
            return stroke
        along = _travelled(stroke)
        start, end = self.start * along[-1], self.end * along[-1]
        stops = np.concatenate([[start], along[(along > start) & (along < end)], [end]])
        return np.column_stack([np.interp(stops, along, axis) for axis in stroke.T])


Names = Mapping[Piece, str | None]


class PartMeasures(NamedTuple):
    pieces: int
    ink_share: float
    order: int | None
    """1 for the part that was begun first. None for what has no name."""


def parts_from(record: Mapping[str, Iterable[Any]]) -> Parts:
    """From JSON, which has lists for tuples."""
    return {
        name: tuple(each if isinstance(each, int) else tuple(each) for each in members)
        for name, members in record.items()
    }


def pieces_of(parts: Parts, stroke_count: int) -> dict[Piece, str | None]:
    """The whole drawing in the order drawn, each piece with its part's name if it has one."""
    claims = defaultdict(list)
    for name, members in parts.items():
        for piece in map(Piece.of, members):
            claims[piece.stroke].append((piece, name or None))
    pieces: dict[Piece, str | None] = {}
    for stroke in range(stroke_count):
        edges = {0, 1, *(edge for piece, _ in claims[stroke] for edge in piece[1:])}
        for start, end in pairwise(sorted(edges)):
            over = (name for piece, name in claims[stroke] if piece.start <= start < piece.end)
            pieces[Piece(stroke, start, end)] = next(over, None)
    return pieces


def assigned(parts: Parts, names: Names) -> Parts:
    """With these pieces so named. Their ends become cuts, and cuts inside them are closed."""
    claims = defaultdict(list)
    for name, members in parts.items():
        for piece in map(Piece.of, members):
            claims[piece.stroke].append((piece, name))
    for new, new_name in names.items():
        kept = [(rest, name) for old, name in claims[new.stroke] for rest in _outside(old, new)]
        claims[new.stroke] = [*kept, (new, new_name or UNNAMED)]
    result: defaultdict[str, list[Member]] = defaultdict(list)
    for piece, name in sorted({claim for some in claims.values() for claim in some}):
        if not piece.is_whole:
            result[name].append((int(piece.stroke), float(piece.start), float(piece.end)))
        elif name != UNNAMED:
            result[name].append(int(piece.stroke))
    return {name: tuple(result[name]) for name in sorted(result)}


def lengths_of(pieces: Iterable[Piece], strokes: Sequence[Floats]) -> Floats:
    """(pieces,) shares of the ink. In a drawing of dots alone, each dot counts the same."""
    whole = np.array([_travelled(stroke)[-1] for stroke in strokes])
    whole = whole / whole.sum() if whole.any() else np.full(len(whole), 1 / len(whole))
    return np.array([whole[stroke] * (end - start) for stroke, start, end in pieces])


def measure_parts(parts: Parts, strokes: Sequence[Floats]) -> dict[str, PartMeasures]:
    """What has no name yet is measured under `UNNAMED`."""
    pieces = pieces_of(parts, len(strokes))
    shares = defaultdict(list)
    for name, share in zip(pieces.values(), lengths_of(pieces, strokes).tolist(), strict=True):
        shares[name or UNNAMED].append(share)
    order = {name: place for place, name in enumerate(filter(None, shares), 1)}
    return {
        name: PartMeasures(len(some), sum(some), order.get(name)) for name, some in shares.items()
    }


def nearest_share(stroke: Floats, point: Floats) -> float:
    """The share of its length at which the stroke passes closest to the point."""
    along = _travelled(stroke)
    if not along[-1]:
        return 0
    steps, offsets = np.diff(stroke, axis=0), point - stroke[:-1]
    into = ((offsets * steps).sum(axis=1) / np.square(steps).sum(axis=1).clip(1e-12)).clip(0, 1)
    step = np.hypot(*(offsets - steps * into[:, None]).T).argmin()
    reached = along[step] + into[step] * (along[step + 1] - along[step])
    return round(float(reached / along[-1]), CUT_DECIMALS)


def _outside(old: Piece, new: Piece) -> list[Piece]:
    sides = (old._replace(end=min(old.end, new.start)), old._replace(start=max(old.start, new.end)))
    return [side for side in sides if side.start < side.end]


def _travelled(stroke: Floats) -> Floats:
    steps = stroke[1:].astype(np.float64) - stroke[:-1]
    return np.concatenate([[0], np.hypot(*steps.T).cumsum()])
