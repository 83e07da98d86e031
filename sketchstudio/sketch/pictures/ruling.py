"""Lined and squared paper: many evenly spaced lines across the page, which may lie askew."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage

from sketchstudio.arrays import Mask, Pixels

_FAINTEST = 6
_FEWEST_RULES = 5
_FEWEST_DARK_RULES = 8  # as dark as the pen, as in a black-and-white scan
_STEEPEST = 0.11  # about 6°
_PROBES = 48  # columns from which the slope is found


def without_ruling(darkness: Pixels) -> Pixels:
    """The same array if the paper is not ruled."""
    lying = _without_rules(darkness) if _may_be_ruled(darkness) else None
    if lying is None:
        upright = _without_rules(darkness.T) if _may_be_ruled(darkness.T) else None
        return darkness if upright is None else np.ascontiguousarray(upright.T)
    upright = _without_rules(lying.T)
    if upright is None:  # a lone line down ruled paper is its margin
        upright = _without_rules(lying.T, as_margin=True)
    return lying if upright is None else np.ascontiguousarray(upright.T)


def _without_rules(darkness: Pixels, *, as_margin: bool = False) -> Pixels | None:
    """Without the rules that run from side to side. None if there are none."""
    height, width = darkness.shape
    # Looking a pixel to each side allows for rounding, and for paper that is not quite flat.
    widened = ndimage.maximum_filter1d(darkness, 3, axis=0)
    slope, fan = _slopes(darkness, may_fan=not as_margin)
    across = np.arange(width, dtype=np.float32) - width / 2
    reach = round(abs(slope) * width / 2 + abs(fan) * width * height / 4) + 1
    lines = np.arange(-reach, height + reach, dtype=np.float32)[:, None] - height / 2
    rows = np.rint(lines + height / 2 + (slope + fan * lines) * across[::2]).astype(np.intp)
    on_page = (rows >= 0) & (rows < height)
    along = np.where(on_page, widened[rows.clip(0, height - 1), np.arange(0, width, 2)], 255)
    along.sort(axis=1, kind="stable")
    places = np.outer([0.1, 0.3, 0.5, 0.85], on_page.sum(axis=1)).astype(np.intp)
    throughout, mostly, usual, darkest = along[np.arange(len(along)), places].astype(np.float32)

    floor = np.median(mostly) + _FAINTEST
    is_line = (mostly > floor) & on_page.any(axis=1)
    is_faint = is_line & (usual < 0.7 * darkness.max())
    if as_margin:
        ruled = is_line & (throughout > floor)
    elif _is_even(is_faint, _FEWEST_RULES) or _is_even(throughout > floor, _FEWEST_DARK_RULES):
        ruled = is_faint | (throughout > floor)
        # Rules that leave by a corner are too short to judge, and cannot be the drawing.
        ruled |= (on_page.mean(axis=1) < 0.9) & (darkest > floor) & (darkest <= usual[ruled].max())
    else:
        return None
    if not ruled.any():
        return None
    # Where the pen runs along a rule, the rule is only as dark as its ends or as the others.
    others = np.median(darkest[ruled & (mostly >= np.median(mostly[ruled]))])
    levels = 1.3 * np.minimum(darkest, np.maximum(1.3 * throughout, others)) + 4
    levels = ndimage.maximum_filter1d(np.where(ruled, levels, 0), 3)
    down = np.arange(height, dtype=np.float32)[:, None] - height / 2
    line_of = (down - slope * across) / (1 + fan * across) + height / 2 + reach
    level = levels[np.rint(line_of).astype(np.intp).clip(0, len(levels) - 1)]
    clean = np.where(darkness > level, darkness, 0)
    # A pen no darker than the rule is put back where it crosses.
    gap = round(np.count_nonzero(levels) / ndimage.label(levels)[1]) + 2
    bridged = ndimage.grey_closing(clean, (gap, 1))
    if 2 * others > clean.max():
        for slant in (np.eye(gap), np.eye(gap)[::-1]):
            bridged = np.maximum(bridged, ndimage.grey_closing(clean, footprint=slant))
    return np.asarray(np.minimum(darkness, bridged))


def _may_be_ruled(darkness: Pixels) -> bool:
    """A quick look, so that plain pictures cost nothing: enough lines near both sides."""
    width = darkness.shape[1]
    marked = darkness[:, [width // 7, width // 2, width - 1 - width // 7]] > _FAINTEST
    return bool((marked[1:] > marked[:-1]).sum(axis=0).min() >= _FEWEST_RULES)


def _slopes(darkness: Pixels, *, may_fan: bool) -> tuple[float, float]:
    """The rules' slope at the middle of the page, and its change per row from perspective."""
    height, width = darkness.shape
    columns = np.linspace(0, width - 1, _PROBES).astype(np.intp)
    probes = darkness[:, columns].T
    marks = probes[probes > _FAINTEST]
    probes = probes.clip(0, np.median(marks) if len(marks) else 0).astype(np.int16)
    steps = int(_STEEPEST * width)
    slopes = np.arange(-steps, steps + 1) / width
    sums = np.zeros((len(slopes), height), np.int16)
    for column, probe in zip(columns - width / 2, probes, strict=True):
        shifted = sliding_window_view(np.pad(probe, steps), height)
        sums += shifted[np.rint(slopes * column).astype(np.intp) + steps]
    sharpness = np.square(sums, dtype=np.float32)
    if not may_fan:
        return float(slopes[sharpness.max(axis=1).argmax()]), 0
    bands = [band.sum(axis=1) for band in np.array_split(sharpness, 6, axis=1)]
    # Each band votes for the slope that it would have, were the first and last bands' these.
    top, bottom = np.ogrid[: len(slopes), : len(slopes)]
    votes = sum(
        band[np.rint(top + (bottom - top) * index / 5).astype(np.intp)]
        for index, band in enumerate(bands)
    )
    first, last = slopes[list(np.unravel_index(np.argmax(votes), np.shape(votes)))]
    return float(first + last) / 2, float(last - first) / (5 / 6 * height)


def _is_even(ruled: Mask, fewest: int) -> bool:
    """Whether these rows make enough lines, mostly at one spacing."""
    runs = np.flatnonzero(np.diff(ruled, prepend=False, append=False)).reshape(-1, 2)
    if len(runs) < fewest:
        return False
    gaps = np.diff(runs.mean(axis=1))
    usual = np.median(gaps)
    return bool(np.mean(np.abs(gaps - usual) <= 1 + 0.12 * usual) >= 0.6)
