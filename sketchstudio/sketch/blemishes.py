"""Taking out of a picture what is not the drawing's lines: ruling, washes and specks."""

import numpy as np
from scipy import ndimage

from sketchstudio.arrays import Pixels
from sketchstudio.sketch.picture import INK_LEVEL

_FEWEST_RULES = 4
_WASH_LEVELS = (8, 215)
_WASH_WIDTH = 0.03  # of the drawing's size; a narrower band of pale colour is a line
_PAGE_EDGE = 0.04


def without_ruling(darkness: Pixels) -> Pixels:
    """Lined and squared paper: many lines, fainter than the pen, that cross the whole page."""
    if not (darkness[:2].any() or darkness[:, :2].any()):
        return darkness
    rules = []
    for axis in (0, 1):
        # Looking a pixel to each side allows for a page that lies not quite straight.
        widened = ndimage.maximum_filter1d(darkness, 3, axis=1 - axis)
        throughout, usual = np.percentile(widened, [12, 50], axis=axis, keepdims=True)
        ruled = (throughout > np.median(throughout) + 6) & (usual < 0.7 * darkness.max())
        many = ndimage.label(ruled)[1] >= _FEWEST_RULES
        rules.append(usual * (ruled & many))
    return np.asarray((darkness - np.maximum(*rules)).clip(0), np.uint8)


def without_washes(cover: Pixels) -> Pixels:
    """Broad areas paler than the pen are colouring-in. Their edges stay, and the lines on them."""
    inked = cover > _WASH_LEVELS[0]
    size = max(np.count_nonzero(inked.any(axis)) for axis in (0, 1))
    width = max(round(_WASH_WIDTH * size), 9) | 1
    coarse = cover[:: width // 4, :: width // 4]
    pale = (coarse > _WASH_LEVELS[0]) & (coarse < _WASH_LEVELS[1])
    for _ in range(3):  # keeps the corners of squares of 4 by 4 that are pale throughout
        pale = pale[1:, 1:] & pale[1:, :-1] & pale[:-1, 1:] & pale[:-1, :-1]
    if np.count_nonzero(pale) <= 0.05 * np.count_nonzero(coarse):
        return cover
    wash = ndimage.grey_opening(cover, width).astype(np.float32)
    wash[wash >= _WASH_LEVELS[1]] = 0  # as dark as the pen: filled in with it
    lines = (cover - wash) * 255 / (255 - wash)
    # Corners too sharp for the opening to reach are still only as dark as their wash.
    lines[cover <= ndimage.maximum_filter(wash, 2 * width + 1) + 12] = 0
    edges = (wash > 0) & (ndimage.morphological_gradient(cover, 3) >= INK_LEVEL / 2)
    return np.asarray(np.where(edges, 255, lines), np.uint8)


def has_lone_pixels(cover: Pixels) -> bool:
    """Whether there is dust. A pen's smallest dot is bigger than a pixel."""
    padded = np.pad(cover, 1).ravel()
    inked = np.flatnonzero(padded >= INK_LEVEL)
    row = cover.shape[1] + 2
    for step in (1, row, row - 1, row + 1):
        inked = inked[(padded[inked - step] == 0) & (padded[inked + step] == 0)]
    return len(inked) > 0


def without_specks(cover: Pixels, *, photographed: bool = False) -> Pixels:
    """Drop grains of dust, and small marks away from the drawing that would set its size."""
    pieces, count = ndimage.label(cover >= INK_LEVEL, np.ones((3, 3)))
    if count < 2:
        return cover
    rows, columns = np.nonzero(pieces)
    owners = pieces[rows, columns] - 1
    areas = np.bincount(owners).astype(np.float64)
    places = np.column_stack([rows, columns])
    centres = np.column_stack([np.bincount(owners, along) / areas for along in places.T])
    if photographed:
        rim = _PAGE_EDGE * max(cover.shape)
        at_rim = ((places < rim) | (places >= np.subtract(cover.shape, rim))).any(axis=1)
        page_edges = np.bincount(owners, at_rim) > 0.8 * areas
        if not page_edges.all():
            areas[page_edges] = 0
    main = areas >= min(0.02 * areas.max(), 60 * max(cover.shape) / 1000)
    drawing = places[main[owners]]
    reach = 0.05 * np.ptp(drawing, axis=0).max()
    low, high = drawing.min(axis=0) - reach, drawing.max(axis=0) + reach
    near = ((centres >= low) & (centres <= high)).all(axis=1)
    kept = main | (near & (areas > 4))
    return np.asarray(cover * np.append(False, kept)[pieces], np.uint8)
