"""Colouring-in with crayon, pencil or felt tip: one hue or a pale grey, scribbled over an area."""

import numpy as np
from PIL import Image
from scipy import ndimage

from sketchstudio.arrays import Floats, Ints, Mask, Pixels

_GAP = 0.03  # of the drawing's size: the widest that scribbling leaves bare
_BROAD = 0.07  # of the drawing's size: the narrowest area that is not a line
_NEAR = 0.05  # of the drawing's size: how far short of its outline colouring stops
_COARSE_SIZE = 160
_MARKED = 24
_LEAST_CHROMA = 20
_HUES = 12
_PALE = 0.55  # of the pen's darkness: the most for shading in grey
_DARKER = 40  # than the colouring, in some channel, for a line on it


def broad_areas(painted: Mask, size: float, pen_width: float = 0) -> Mask:
    """Where paint covers an area, bar small gaps, in a drawing `size` pixels across."""
    gap, broad = _odd(_GAP * size), _odd(max(_BROAD * size, 2.2 * pen_width))
    closed = ndimage.minimum_filter(ndimage.maximum_filter(painted, gap), gap)
    cores = ndimage.minimum_filter(closed, broad, mode="constant")
    return np.asarray(ndimage.maximum_filter(cores, broad))


def without_colouring(darkness: Pixels, absorbed: Pixels, paper: Ints) -> Pixels:
    """The lines on the colouring stay, and an area that has no outline is given one.

    `absorbed` is how much of the paper's red, green and blue each pixel takes away.
    The same array comes back if nothing is coloured in.
    """
    box = Image.fromarray(darkness > max(_MARKED, darkness.max() // 4)).getbbox()
    if box is None:
        return darkness
    size = max(box[2] - box[0], box[3] - box[1])
    step = size // _COARSE_SIZE + 1
    coarse = np.where(darkness[::step, ::step] > _MARKED, absorbed[:, ::step, ::step], 0)
    tint = coarse * (paper.max() / paper.clip(1)).astype(np.float32)[:, None, None]  # as on white
    is_coloured = np.ptp(tint, axis=0) > np.maximum(_LEAST_CHROMA, 0.3 * tint.max(axis=0))
    strengths = coarse.max(axis=0)
    is_grey = ~is_coloured & (strengths > 0) & (strengths < _PALE * darkness.max())
    hues = _hues(tint) if len(tint) == 3 else np.zeros(strengths.shape)
    paints = [is_grey] if is_grey.sum() > 0.6 * np.count_nonzero(strengths) else []
    counts = np.bincount((hues[is_coloured] * _HUES).round().astype(int) % _HUES)
    for hue in np.argsort(-counts)[: np.count_nonzero(counts)] / _HUES:
        paints.append(is_coloured & (np.abs((hues - hue + 0.5) % 1 - 0.5) < 1 / _HUES))
        is_coloured &= ~paints[-1]
    patches: list[tuple[Mask, Mask, Floats]] = []
    for painted in paints:
        # In a picture that is coloured in, smaller areas count too.
        scale = size / step / (2 if patches else 1)
        if painted.sum() < 0.3 * (_BROAD * scale) ** 2:
            continue
        area = broad_areas(painted, scale)
        # A pen's lines run together here and there, but most of them lie outside such areas.
        if np.count_nonzero(painted & area) > max(0.3 * area.sum(), 0.4 * painted.sum()):
            patches.append((area, painted, np.percentile(coarse[:, area & painted], 75, axis=1)))
    return _lines_among(darkness, absorbed, patches, size, step) if patches else darkness


def is_mostly_pale(darkness: Pixels) -> bool:
    """A quick look at whether a grey picture could be shaded in."""
    sample = darkness[::5, ::5]
    marks = sample[sample > _MARKED]
    return bool(len(marks) and np.mean(marks < _PALE * marks.max()) > 0.6)


def _lines_among(
    darkness: Pixels,
    absorbed: Pixels,
    patches: list[tuple[Mask, Mask, Floats]],
    size: int,
    step: int,
) -> Pixels:
    def enlarged(coarse: Mask) -> Mask:
        return coarse.repeat(step, 0).repeat(step, 1)[: len(darkness), : darkness.shape[1]]

    smooth = ndimage.uniform_filter(absorbed, (1, 2, 2)).astype(np.float32)
    is_darker = [_excess(smooth, colour) > _DARKER for _, _, colour in patches]
    is_other = darkness > max(_MARKED, darkness.max() // 3)
    for (_, painted, _), darker in zip(patches, is_darker, strict=True):
        is_other &= darker | ~enlarged(ndimage.maximum_filter(painted, 3))
    if is_other.sum() < size:  # all of one colour: shading by the pen that drew the lines
        return darkness
    by_a_line = ndimage.maximum_filter(is_other, 2 * round(_NEAR * size) + 1)[::step, ::step]

    clean, outlines = darkness.copy(), np.zeros(darkness.shape, bool)
    for (area, painted, _), darker in zip(patches, is_darker, strict=True):
        edge = area & ~ndimage.minimum_filter(area, 3, mode="constant")
        areas, count = ndimage.label(area)
        is_outlined = ndimage.mean(by_a_line, areas * edge, np.arange(1, count + 1)) > 0.5
        outlined = np.append(False, is_outlined)[areas]
        bare = area & ~outlined
        # Inside an outline, the scribble's loose ends and its narrow corners go with it.
        scribble = ndimage.maximum_filter(painted, _odd(_GAP * size / step))
        gone = ndimage.binary_propagation(outlined, mask=scribble | outlined)
        if np.count_nonzero(painted & gone) > 0.5 * np.count_nonzero(painted):
            gone |= scribble & by_a_line
        gone |= ndimage.maximum_filter(bare, 3)
        clean[enlarged(gone) & ~darker] = 0
        if bare.any():
            round_ = ndimage.uniform_filter(enlarged(bare) * np.uint8(255), 3 * step) > 127
            outlines |= round_ & ~ndimage.minimum_filter(round_, 5)
    clean[outlines] = darkness.max()
    return clean


def _excess(absorbed: Floats, colour: Floats) -> Floats:
    """(height, width) how much darker some channel is than any thickness of this colour."""
    paint = colour.astype(np.float32)
    thickness = (np.tensordot(paint, absorbed, 1) / (paint @ paint)).clip(0, 1)
    return np.asarray((absorbed - thickness * paint[:, None, None]).max(axis=0))


def _hues(absorbed: Floats) -> Floats:
    """(height, width) from 0 to 1 around the colour wheel."""
    red, green, blue = absorbed
    return np.asarray(np.arctan2(3**0.5 * (green - blue), 2 * red - green - blue) / (2 * np.pi) % 1)


def _odd(width: float) -> int:
    return max(round(width) | 1, 3)
