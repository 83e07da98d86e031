"""A drawing's named parts. A stroke may be cut among several, which leaves the drawing as it is."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from sketchstudio.arrays import Floats
from sketchstudio.sketch.geometry import length_to_nearest, travelled

Member = int | tuple[int, float, float]
"""A stroke's index, or that and the two shares of its length between which a piece of it lies."""
Parts = Mapping[str, tuple[Member, ...]]
"""Each part's name, and what belongs to it."""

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
        along = travelled(stroke)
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
    """Parts from JSON, which has lists for tuples."""
    return {
        name: tuple(each if isinstance(each, int) else tuple(each) for each in members)
        for name, members in record.items()
    }


def pieces_of(parts: Parts, stroke_count: int) -> dict[Piece, str | None]:
    """The whole drawing in the order drawn, each piece with its part's name if it has one."""
    claims = _by_stroke(parts)
    pieces: dict[Piece, str | None] = {}
    for stroke in range(stroke_count):
        edges = {0, 1, *(edge for piece, _ in claims[stroke] for edge in piece[1:])}
        for start, end in pairwise(sorted(edges)):
            over = (name for piece, name in claims[stroke] if piece.start <= start < piece.end)
            pieces[Piece(stroke, start, end)] = next(over, None) or None
    return pieces


def assigned(parts: Parts, names: Names) -> Parts:
    """The parts with these pieces so named.

    Their ends become cuts, and cuts inside them are closed.
    """
    claims = _by_stroke(parts)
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
    whole = np.array([travelled(stroke)[-1] for stroke in strokes])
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
    length = float(travelled(stroke)[-1])
    return round(length_to_nearest(stroke, point) / length, CUT_DECIMALS) if length else 0


def _by_stroke(parts: Parts) -> defaultdict[int, list[tuple[Piece, str]]]:
    claims = defaultdict(list)
    for name, members in parts.items():
        for piece in map(Piece.of, members):
            claims[piece.stroke].append((piece, name))
    return claims


def _outside(old: Piece, new: Piece) -> list[Piece]:
    sides = (old._replace(end=min(old.end, new.start)), old._replace(start=max(old.start, new.end)))
    return [side for side in sides if side.start < side.end]
