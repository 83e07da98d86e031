"""A sketch is strokes, or a picture."""

import hashlib
import io
import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from sketchstudio.arrays import Floats, Ints
from sketchstudio.errors import BadSketchError, NotFiniteError
from sketchstudio.sketch.medium import UNKNOWN, Medium, Pen
from sketchstudio.sketch.pictures import Crop
from sketchstudio.sketch.pictures.crops import turns_of
from sketchstudio.wording import count

_HEADER = struct.Struct("<IIB")  # strokes, points, flags
_TIMED, _WIDE_TIMES, _CROPPED = 1, 2, 4
_TURNS_AT = 3  # the two bits above those
_CROP = struct.Struct("<4d")
_TIME_TOLERANCE = 0.5  # milliseconds
_DISPLAYED_SIZE = 256  # pixels


@dataclass(frozen=True, eq=False)
class Sketch:
    """A drawing: strokes or a picture. It displays itself in a notebook.

    A sketch with both strokes and a picture is a vector drawing with filled shapes:
    the strokes give the order, the picture gives the ink.
    """

    points: Floats = field(default_factory=lambda: np.empty((0, 2), np.float32))
    """(n, 2) pen positions in the source's units, x to the right and y down."""
    ends: Ints = field(default_factory=lambda: np.empty(0, np.int32))
    """(strokes,) one past each stroke's last point."""
    times: Floats | None = None
    """(n,) milliseconds, where the source recorded them.

    Pass them at full precision. They are kept in 32 bits unless that would blur them, as it
    would times since 1970.
    """
    picture: bytes | None = None
    """An image file's bytes, as the source had them."""
    crop: Crop | None = None
    """The part of the picture that is the drawing, and its turn, if the user has chosen one."""
    medium: Medium = UNKNOWN
    """Its pens and its page. They are shown to people, and are no part of its digest."""

    def __post_init__(self) -> None:
        if self.times is not None and self.times.dtype != np.float32:
            with np.errstate(over="ignore", invalid="ignore"):
                narrow = self.times.astype(np.float32)
                is_blurred = (np.abs(narrow - self.times) > _TIME_TOLERANCE).any()
            times = self.times.astype(np.float64) if is_blurred else narrow
            object.__setattr__(self, "times", times)

    def __repr__(self) -> str:
        lines = f"{count(self.stroke_count, 'stroke')}, {count(len(self.points), 'point')}"
        has = {
            lines: self.has_strokes,
            "timed": self.times is not None,
            "a cropped picture" if self.crop else "a picture": self.picture is not None,
        }
        return f"<Sketch: {', '.join(what for what, it_has in has.items() if it_has) or 'empty'}>"

    def _repr_png_(self) -> bytes:
        # By name, as rendering stands on this module: it lies here because notebooks look here.
        rendering = import_module("sketchstudio.sketch.rendering")
        shown = rendering.on_white(rendering.render(self, _DISPLAYED_SIZE))
        shown.save(file := io.BytesIO(), "PNG")
        return file.getvalue()

    @classmethod
    def from_strokes(
        cls,
        strokes: Iterable[ArrayLike],
        times: Iterable[ArrayLike] | None = None,
        picture: bytes | None = None,
    ) -> "Sketch":
        """Build from (n, 2) arrays in drawing order, leaving out strokes with no points."""
        try:
            with np.errstate(over="ignore"):
                drawn = [np.asarray(stroke, np.float32).reshape(-1, 2) for stroke in strokes]
        except (TypeError, ValueError) as error:
            raise BadSketchError("a stroke is not a list of points, each an x and a y") from error
        clocks = None if times is None else [np.asarray(t, np.float64).ravel() for t in times]
        counts = [len(stroke) for stroke in drawn]
        if not any(counts):
            raise BadSketchError("nothing is drawn")
        if clocks is not None and [len(clock) for clock in clocks] != counts:
            raise BadSketchError("a stroke has a different number of times and points")
        points = np.concatenate(drawn)
        clock = None if clocks is None else np.concatenate(clocks)
        if not np.isfinite(points).all() or (clock is not None and not np.isfinite(clock).all()):
            raise NotFiniteError
        return cls(points, np.cumsum([n for n in counts if n], dtype=np.int32), clock, picture)

    @property
    def stroke_count(self) -> int:
        return len(self.ends)

    @property
    def has_strokes(self) -> bool:
        return len(self.ends) > 0

    @property
    def starts(self) -> Ints:
        """(strokes,) each stroke's first point."""
        return np.append(0, self.ends)[:-1]

    @property
    def strokes(self) -> list[Floats]:
        return self.by_stroke(self.points)

    @property
    def pens(self) -> tuple[Pen, ...]:
        """Each stroke's pen."""
        return self.medium.pens_for(self.stroke_count)

    def by_stroke(self, values: Floats) -> list[Floats]:
        """Split an array with a row a point into one array a stroke."""
        return [values[start:end] for start, end in pairwise([0, *self.ends.tolist()])]

    def keep(self, indices: Sequence[int]) -> "Sketch":
        """The drawing made of these strokes alone, with their share of its picture."""
        strokes = self.strokes
        clocks = None if self.times is None else self.by_stroke(self.times)
        kept = Sketch.from_strokes(
            [strokes[i] for i in indices], clocks and [clocks[i] for i in indices]
        )
        if self.medium:
            pens = self.pens
            medium = replace(self.medium, pens=tuple(pens[i] for i in indices), artwork=None)
            kept = replace(kept, medium=medium)
        if self.picture is None:
            return kept
        from sketchstudio.sketch.pictures.excerpt import picture_without  # scipy is slow to load

        chosen = set(indices)
        dropped = [stroke for index, stroke in enumerate(strokes) if index not in chosen]
        if not dropped:
            return replace(kept, picture=self.picture)
        return replace(kept, picture=picture_without(self.picture, dropped, kept.strokes))

    def to_bytes(self) -> bytes:
        """The form that collections store, without the medium. Changing it needs a migration."""
        flags, times, crop = 0, b"", b""
        if self.times is not None:
            flags = _TIMED if self.times.dtype == np.float32 else _TIMED | _WIDE_TIMES
            times = self.times.astype(f"<f{self.times.itemsize}", copy=False).tobytes()
        if self.crop is not None:
            flags |= _CROPPED | turns_of(self.crop) << _TURNS_AT
            crop = _CROP.pack(*self.crop[:4])
        return b"".join(
            [
                _HEADER.pack(len(self.ends), len(self.points), flags),
                self.ends.astype("<i4", copy=False).tobytes(),
                self.points.astype("<f4", copy=False).tobytes(),
                times,
                crop,
                self.picture or b"",
            ]
        )

    @classmethod
    def from_bytes(cls, data: bytes, medium: Medium = UNKNOWN) -> "Sketch":
        stroke_count, point_count, flags = _HEADER.unpack_from(data)
        time_size = 8 if flags & _WIDE_TIMES else 4
        points_at = _HEADER.size + 4 * stroke_count
        times_at = points_at + 8 * point_count
        crop_at = times_at + time_size * point_count if flags & _TIMED else times_at
        picture_at = crop_at + _CROP.size if flags & _CROPPED else crop_at
        crop = _CROP.unpack_from(data, crop_at) if flags & _CROPPED else None
        if crop and flags >> _TURNS_AT:
            crop += (flags >> _TURNS_AT,)
        return cls(
            np.frombuffer(data[points_at:times_at], "<f4").reshape(-1, 2),
            np.frombuffer(data[_HEADER.size : points_at], "<i4"),
            np.frombuffer(data[times_at:crop_at], f"<f{time_size}") if flags & _TIMED else None,
            data[picture_at:] or None,
            crop,
            medium,
        )

    def digest(self) -> bytes:
        """Sixteen bytes that identify the content, whatever it is called."""
        return digest_of(self.to_bytes())


def digest_of(stored: bytes) -> bytes:
    return hashlib.blake2b(stored, digest_size=16).digest()
