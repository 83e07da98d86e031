"""Recognising a sketch that a shipped model was trained on, as SVG, PNG or strokes."""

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


def fingerprint(ink: Pixels) -> Ints:
    """(4,) 256 bits that change little when the ink does: signs of random projections."""
    spectrum = dctn(shrink(ink, 64).astype(np.float32), norm="ortho")[:_BAND, :_BAND]
    return np.packbits(_projections() @ spectrum.ravel() > 0).view("<u8")


def fingerprint_file(data_set: str) -> Path:
    return RESOURCES / "models" / f"seen-{data_set}.npy"


def belongs_to(ink: Pixels, data_sets: Iterable[str]) -> bool:
    """Whether the ink is one of the training sketches of any of these data sets."""
    bits = fingerprint(ink)[:, None]
    return any(
        np.bitwise_count(_known(name) ^ bits).sum(axis=0, dtype=np.uint16).min()
        <= _SAME_WITHIN_BITS
        for name in data_sets
    )


@cache
def _known(data_set: str) -> Ints:
    return np.ascontiguousarray(np.load(fingerprint_file(data_set)).T)


@cache
def _projections() -> Floats:
    # Fine detail weighs more, as coarse shapes are common to many sketches.
    # RandomState is the generator whose numbers numpy promises never to change.
    frequency = np.hypot(*np.indices((_BAND, _BAND))).ravel()
    return np.random.RandomState(0).normal(0, frequency, (_BITS, _BAND**2)).astype(np.float32)
