"""Recognising a sketch that a model was trained on, as SVG, PNG or strokes."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
from scipy.fft import dctn

from sketchstudio.arrays import Floats, Ints, Pixels
from sketchstudio.locations import RESOURCES
from sketchstudio.sketch.ink import shrink

_BITS = 256
_BAND = 24
_SAME_WITHIN_BITS = 36
_MOST_COPIES = 2
_SHORTLIST_BITS = 20  # of the first 64


def fingerprint(ink: Pixels) -> Ints:
    """(4,) 256 bits that change little when the ink does: signs of random projections."""
    spectrum = dctn(shrink(ink, 64).astype(np.float32), norm="ortho")[:_BAND, :_BAND]
    return np.packbits(_projections() @ spectrum.ravel() > 0).view("<u8")


def fingerprint_file(data_set: str) -> Path:
    return RESOURCES / "models" / f"seen-{data_set}.npy"


def belongs_to(bits: Ints, data_sets: Iterable[str]) -> bool:
    """Whether the fingerprint is of a training sketch of any of these public data sets."""
    return is_among(bits, *map(_known, data_sets))


def is_among(bits: Ints, *sets: Ints) -> bool:
    """Whether the fingerprint is of a sketch in these (4, n) sets of fingerprints."""
    near: list[int] = []
    for known in sets:
        shortlist = np.flatnonzero(np.bitwise_count(known[0] ^ bits[0]) <= _SHORTLIST_BITS)
        distances = np.bitwise_count(known[:, shortlist] ^ bits[:, None]).sum(axis=0)
        near += distances[distances <= _SAME_WITHIN_BITS].tolist()
    # A shape as plain as a line is near to many, and then only an exact match identifies it.
    return 0 in near or 1 <= len(near) <= _MOST_COPIES


@cache
def _known(data_set: str) -> Ints:
    return np.ascontiguousarray(np.load(fingerprint_file(data_set)).T)


@cache
def _projections() -> Floats:
    # Fine detail weighs more, as coarse shapes are common to many sketches.
    # RandomState is the generator whose numbers numpy promises never to change.
    frequency = np.hypot(*np.indices((_BAND, _BAND))).ravel()
    return np.random.RandomState(0).normal(0, frequency, (_BITS, _BAND**2)).astype(np.float32)
