"""Taking out of a picture what is not the drawing's lines: washes, specks and pinholes."""

import numpy as np
from PIL import Image
from scipy import ndimage

from sketchstudio.arrays import Pixels
from sketchstudio.sketch.pictures import INK_LEVEL

_WASH_LEVELS = (8, 215)
_WASH_WIDTH = 0.03  # of the drawing's size; a narrower band of pale colour is a line
_PAGE_EDGE = 0.04
_SPECK = 0.012  # of the drawing's size: the widest grain of dust, or hole in a crayon's line
_FEWEST_PINHOLES = 40


def without_washes(cover: Pixels) -> Pixels:
    """Broad areas paler than the pen are colouring-in. Their edges stay, and the lines on them."""
    size = max(np.count_nonzero(cover.max(axis) > _WASH_LEVELS[0]) for axis in (0, 1))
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
    flat, row = cover.ravel(), cover.shape[1]
    inked = np.flatnonzero(flat >= INK_LEVEL)
    for step in (1, row, row - 1, row + 1):
        inked = inked[flat.take(inked - step, mode="wrap") == 0]
        inked = inked[flat.take(inked + step, mode="wrap") == 0]
    return len(inked) > 0


def is_dotted(cover: Pixels) -> bool:
    """Whether rows of marks run along the top and the bottom, as on dotted paper."""
    depth = len(cover) // 10 + 1
    rows = (strip.max(axis=0) > 0 for strip in (cover[:depth], cover[-depth:]))
    return all(np.count_nonzero(row[1:] > row[:-1]) >= 10 for row in rows)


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
    # Dust and the dots of dotted paper are fainter than a dot of the pen.
    peaks = np.zeros(count, np.uint8)
    np.maximum.at(peaks, owners, cover[rows, columns])
    widths = np.array([max(s.stop - s.start for s in b) for b in ndimage.find_objects(pieces)])
    is_small = widths <= _SPECK * np.ptp(places, axis=0).max()
    areas[is_small & (peaks < 0.7 * peaks[areas.argmax()])] = 0
    main = areas >= min(0.02 * areas.max(), 60 * max(cover.shape) / 1000)
    drawing = places[main[owners]]
    reach = 0.05 * np.ptp(drawing, axis=0).max()
    low, high = drawing.min(axis=0) - reach, drawing.max(axis=0) + reach
    near = ((centres >= low) & (centres <= high)).all(axis=1)
    kept = main | (near & (areas > 4))
    return np.asarray(cover * np.append(False, kept)[pieces], np.uint8)


def without_pinholes(cover: Pixels) -> Pixels:
    """Paper shows through a crayon's line, and each hole would be traced as a loop."""
    sample = cover[::4] >= 2 * INK_LEVEL
    starts = sample[:, 4:] > sample[:, 3:-1]
    after_short_gaps = starts & (sample[:, :-4] | sample[:, 1:-3] | sample[:, 2:-2])
    if np.count_nonzero(after_short_gaps) <= 0.12 * np.count_nonzero(starts):
        return cover
    box = Image.fromarray(cover).getbbox() or (0, 0, 1, 1)
    window = np.s_[box[1] : box[3], box[0] : box[2]]
    holes, _ = ndimage.label(cover[window] < 2 * INK_LEVEL)
    is_pinhole = np.bincount(holes.ravel()) <= (_SPECK * max(holes.shape)) ** 2
    if is_pinhole.sum() < _FEWEST_PINHOLES:
        return cover
    filled = cover.copy()
    filled[window][is_pinhole[holes]] = 255
    return np.asarray(ndimage.grey_closing(filled, 3))
