"""Finding lines with a small network: first on the whole page, then on the drawing alone."""

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.special import expit, softmax

from sketchstudio.arrays import Floats, Mask, Pixels
from sketchstudio.networks import run_network
from sketchstudio.sketch.pictures import Crop
from sketchstudio.sketch.pictures.pixels import bounds_of
from sketchstudio.sketch.strays import without_stray_pixels

_BLOCK = 32  # the network takes multiples of this
_PAGE_SIZE = 192
_VIEWS = {96: 0, 160: 0, 256: 256, 416: 800}  # sizes of close-up, and the pixels that each needs
_USUAL_VIEW = 1
_COARSE_HANDICAP = 1.5  # the smallest view is for the broadest pens alone
_FILL = 0.5
_WHOLE_PAGE = 0.95
_TRUST = 15  # how strongly the close-up that the network is surest of is preferred
_FINE_SIZE = 448
_MARGIN = 0.1  # of the drawing's size
_POSSIBLE, _FAINT, _SURE = 0.05, 0.17, 0.45  # probabilities of a line
_CREST_SHARE = 0.6


def network_lines(image: Image.Image, page: Image.Image) -> tuple[Pixels, Crop]:
    """The lines' coverage, and the area that it lies over. `page` is a reduced copy."""
    first = _probability(page, np.array([0.0, 0, 1, 1]), _PAGE_SIZE)
    rough = without_stray_pixels(_joined(first > 0.7 * _FAINT, first > 0.8 * _SURE), 255)
    bounds = bounds_of(rough > 0)
    if bounds is None:
        return rough, (0, 0, 1, 1)
    margin = _MARGIN * max(np.subtract(bounds[2:], bounds[:2])) + 3
    box = np.add(bounds, [-margin, -margin, margin, margin]).clip(0, rough.shape[::-1] * 2)
    area = box / (rough.shape[::-1] * 2)
    fine = _close_up(image, page, area)
    if (area[2:] - area[:2]).min() > _WHOLE_PAGE:  # then the first look was a close-up too
        whole = Image.fromarray(first).resize(fine.shape[::-1], box=tuple(box))
        fine = np.maximum(fine, _FILL * np.asarray(whole))
    is_crest = fine >= np.maximum(_CREST_SHARE * ndimage.maximum_filter(fine, 5), _FAINT)
    # Close up, part of a frame or a letter cannot be told from a line.
    seen = Image.fromarray(ndimage.maximum_filter(first > _POSSIBLE, 3))
    near = np.asarray(seen.resize(fine.shape[::-1], box=tuple(box)))
    return _joined(is_crest & near, fine > _SURE), tuple(area.tolist())


def _close_up(image: Image.Image, page: Image.Image, area: Floats) -> Floats:
    """The probability from views of several sizes: small for a broad pen, large for detail."""
    pixels = max(image.size * (area[2:] - area[:2]))
    source = page if pixels * page.width / image.width > 1.5 * max(_VIEWS) else image
    # In a view much larger than its source, the network would find lines in the blur.
    sides = [min(side, 2 * pixels) for side, least in _VIEWS.items() if pixels >= least]
    views = [_probability(source, area, side) for side in sides]
    trust = [_TRUST * np.square(view).sum() / (view.sum() + 1) for view in views]
    trust[0] -= _COARSE_HANDICAP
    shape = _shape(image, area, _FINE_SIZE)
    enlarged = np.array([Image.fromarray(v).resize(shape, Image.Resampling.BICUBIC) for v in views])
    blend = np.tensordot(softmax(trust).astype(np.float32), enlarged, 1)
    # A large view can take a long straight line for ruling, and be sure of it.
    return np.asarray(np.maximum(blend, _FILL * enlarged[_USUAL_VIEW]))


def _shape(image: Image.Image, area: Floats, side: float, step: int = 1) -> tuple[int, int]:
    """The width and height of an area of the image when its longer side is about `side`."""
    size = image.size * (area[2:] - area[:2])
    width, height = ((size * side / size.max() / step).round().clip(1) * step).astype(int).tolist()
    return width, height


def _probability(image: Image.Image, area: Floats, side: float) -> Floats:
    """(height, width) that the middle of a line is there."""
    box = tuple((area * (image.size * 2)).tolist())
    view = image.resize(_shape(image, area, side, _BLOCK), Image.Resampling.HAMMING, box, 3)
    pixels = np.asarray(view.convert("RGB")).transpose(2, 0, 1)[None]
    paper = np.median(pixels[:, :, ::4, ::4], axis=(2, 3))
    return np.asarray(expit(run_network("lines", pixels=pixels, paper=paper)[0]))


def _joined(faint: Mask, sure: Mask) -> Pixels:
    """The coverage of the faint stretches of line that join a sure one."""
    pieces, count = ndimage.label(faint, np.ones((3, 3)))
    is_kept = np.bincount(pieces[faint & sure], minlength=count + 1) > 0
    return np.asarray((is_kept * np.uint8(255))[pieces])
