"""Finding a sheet of paper on a dark desk, or inside a scanner's black edge."""

import numpy as np
from scipy import ndimage
from skimage.morphology import convex_hull_image

from sketchstudio.arrays import Mask, Pixels

_CONTRAST = 70
_SMALLEST_PAGE = 0.15
_MARGIN = 0.008


def just_the_page(channels: Pixels) -> Pixels:
    """(channels, height, width) cropped to the page, which is extended over what surrounds it.

    Without a light, four-sided, drawn-on area inside a dark border, the picture is unchanged.
    """
    grey = channels[len(channels) // 2]
    border = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
    if border.min() > 255 - _CONTRAST:  # the usual case: nothing can be much lighter
        return channels
    surround = int(np.median(border))
    # Before 2.2.1, numpy crashes on comparing spaced-out bytes with a number that is not one.
    least_light = min(surround + _CONTRAST, 255)
    if min(grey.shape) < 100 or np.mean(grey[::4, ::4] > least_light) < _SMALLEST_PAGE:
        return channels
    light = grey > (surround + np.percentile(grey[::4, ::4], 90)) / 2
    broad = ndimage.minimum_filter(light, 5)
    if not broad.any():
        return channels
    page = convex_hull_image(broad)
    page = ndimage.minimum_filter(page, 2 * round(_MARGIN * max(grey.shape)) + 1, mode="constant")
    if not page.any() or not _is_four_sided(page) or not 0.6 < light[page].mean() < 1:
        return channels
    box = ndimage.find_objects(page.astype(np.uint8))[0]
    rows, columns = ndimage.distance_transform_edt(
        ~page[box], return_distances=False, return_indices=True
    )
    return np.asarray(channels[:, *box][:, rows, columns])


def _is_four_sided(area: Mask) -> bool:
    """By its area against its spread: 1 for any parallelogram, 1.05 for an ellipse."""
    points = np.argwhere(area[::3, ::3])
    spread = 12 * np.sqrt(max(np.linalg.det(np.cov(points.T)), 0)) if len(points) > 2 else 0
    return bool(0.96 * spread < len(points) < 1.015 * spread)
