"""Stray marks: a dot or a slip of the pen so far from the drawing that it would shrink it."""

from collections.abc import Callable

import numpy as np

from sketchstudio.arrays import Floats, Ints, Mask, Pixels

# All in sizes of the drawing, which is the longer side of its bounds.
_LARGEST = 0.1
_FAR = 0.45
_FAR_OVER_ONE_LINE = 1.5  # the dot of an "i" or a question mark stands well above or below
_ONE_LINE = 2  # the most ink in such a drawing
_MOST = 4  # more marks than this are rain, or stars


def stray_strokes(points: Floats, starts: Ints) -> Mask:
    """(strokes,) which are stray, from (n, 2) points and each stroke's first point."""
    low, high = (end.reduceat(points, starts).astype(float) for end in (np.minimum, np.maximum))

    def lengths() -> Floats:
        steps = np.hypot(*np.diff(points.astype(float), axis=0, prepend=points[:1]).T)
        steps[starts] = 0
        return np.asarray(np.add.reduceat(steps, starts))

    return _strays(low, high, lengths)


def without_stray_pixels(coverage: Pixels, level: int) -> Pixels:
    """The coverage less its stray marks, which reach that level. The same array if it has none."""
    inked = coverage >= level
    places = [np.flatnonzero(inked.any(axis)) for axis in (0, 1)]
    widest_gap = max(np.diff(along).max(initial=0) for along in places)
    if widest_gap <= _FAR * max(map(len, places)) / 2:  # nearly always, and much quicker to tell
        return coverage
    from scipy import ndimage  # slow to load

    marks, _ = ndimage.label(inked, np.ones((3, 3)))
    boxes = ndimage.find_objects(marks)
    low, high = np.array([[(s.start, s.stop - 1) for s in box[::-1]] for box in boxes], float).T
    rims = marks[inked & ~ndimage.binary_erosion(inked)]
    is_stray = _strays(low.T, high.T, lambda: np.bincount(rims)[1:] / 2)
    if not is_stray.any():
        return coverage
    kept = coverage.copy()
    for index in np.flatnonzero(is_stray):
        kept[boxes[index]] = 0
    return kept


def _strays(low: Floats, high: Floats, lengths: Callable[[], Floats]) -> Mask:
    """(marks,) from their bounds' (marks, 2) least and most x and y, and their lines' lengths."""
    extents = (high - low).max(axis=1)
    body = extents >= 0.3 * extents.max()
    while not body.all():
        start, end = low[body].min(axis=0), high[body].max(axis=0)
        size = (end - start).max()
        aside, above = np.maximum(start - high, low - end).T / (size or 1)
        far = np.flatnonzero(np.maximum(aside, above) > _FAR)
        if len(far) and lengths()[body].sum() < _ONE_LINE * size:
            far = far[(above[far] > _FAR_OVER_ONE_LINE) | (aside[far] > _FAR / 2)]
        if 0 < len(far) == np.count_nonzero(~body) <= _MOST:
            apart = np.maximum(low[far, None] - high[far], low[far] - high[far, None]).max(axis=2)
            spans = (high[far, None] - low[far]).max(axis=2)
            is_company = (apart <= _FAR * size) & (np.maximum(spans, spans.T) > _LARGEST * size)
            far = far[~is_company.any(axis=1)]  # a large mark is its own company
        if len(far) == np.count_nonzero(~body):
            break
        body[:] = True
        body[far] = False
    return np.asarray(~body & (np.count_nonzero(~body) <= _MOST))
