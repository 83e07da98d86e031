"""The quick path: a clean picture of one pen on plain paper is its own lines."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image
from scipy import ndimage

from sketchstudio.arrays import Ints, Mask, Pixels
from sketchstudio.sketch.pictures import BITMAP_SIZE, INK_LEVEL
from sketchstudio.sketch.pictures.frame import without_frame
from sketchstudio.sketch.pictures.pixels import bounds_of
from sketchstudio.sketch.thinning import thin

_FAINTEST = 8  # grey levels from the paper; anything fainter is not seen as a mark
_SAME = 2  # grey levels within which paper is of one colour
_WEAKEST_PEN = 64  # grey levels from the paper
_FULL = 190  # coverage, above which a pixel has the pen's own colour
_BROAD_PEN, _WIDEST_PEN = 0.02, 0.1  # of the drawing's size
_ENLARGEMENT = 4
_CREST_SHARE = 0.65
_MARGIN = 0.08  # of the page's size
_RIM = 0.08  # of the marks' size
_REPEATS = 6


def two_tone_lines(image: Image.Image) -> Pixels | None:
    """(height, width) coverage. None if the picture is not so plain, and needs the network."""
    cover = two_tone_coverage(image)
    if cover is None or not cover.any():
        return cover
    if max(image.size) <= BITMAP_SIZE:
        return _enlarged(cover)
    if min(image.size) < _REPEATS:
        return cover
    cover = without_frame(cover)
    left, top, right, bottom = bounds_of(cover >= INK_LEVEL) or (0, 0, 1, 1)
    marks = cover[top:bottom, left:right]
    margin = min(left, top, image.width - right, image.height - bottom)
    # A drawing that a program centred on a square is no worksheet, whatever it looks like.
    may_be_sheet = image.width != image.height or margin < _MARGIN * image.width
    if may_be_sheet and _looks_printed(marks >= INK_LEVEL):
        return None
    if may_be_sheet:
        cover = _without_dust(cover)
    width = _pen_width(marks >= 2 * INK_LEVEL)
    if _is_shaded(marks) or width > _WIDEST_PEN * max(marks.shape):
        return None
    return _narrowed(cover) if width > max(_BROAD_PEN * max(marks.shape), 6) else cover


def two_tone_coverage(image: Image.Image) -> Pixels | None:
    """(height, width) how much of the pen's colour each pixel has. None if there are others."""
    channels = np.ascontiguousarray(np.atleast_3d(np.asarray(image)).transpose(2, 0, 1))
    if is_grey := (channels[1:] == channels[0]).all():
        channels = channels[:1]
    is_tiny = max(image.size) <= BITMAP_SIZE
    paper = _plain_paper(channels, is_tiny=is_tiny)
    if paper is None:
        return None
    colour = paper.astype(np.uint8)[:, None, None]
    if paper.min() == 255:  # the usual case, in a third of the time
        absorbed = 255 - channels
    else:
        absorbed = np.maximum(channels, colour) - np.minimum(channels, colour)
    darkness: Pixels = absorbed[0] if is_grey else absorbed.max(axis=0)
    is_mark = darkness > _FAINTEST
    count = np.count_nonzero(is_mark)
    if not count:
        return np.zeros_like(darkness)
    if not (is_grey or is_tiny or _is_one_colour(absorbed[:, is_mark])):
        return None
    if np.count_nonzero(darkness == 255) > count // 20:
        return darkness
    strength = int(np.sort(darkness[is_mark], kind="stable")[-1 - count // 20])
    if strength < _WEAKEST_PEN and not is_tiny:
        return None
    return np.asarray((darkness * np.float32(255 / strength)).round().clip(0, 255), np.uint8)


def _plain_paper(channels: Pixels, *, is_tiny: bool) -> Ints | None:
    """(channels,) the paper's colour, if it has just one."""
    edges = [channels[:, 0], channels[:, -1], channels[:, :, 0], channels[:, :, -1]]
    border = np.concatenate(edges, axis=1).astype(np.int16)
    step = max(channels.shape[1:]) // 64 + 1
    spread = channels[:, ::step, ::step].reshape(len(channels), -1).astype(np.int16)

    def share(pixels: Ints, colour: Ints) -> float:
        is_same = (np.abs(pixels - colour[:, None]) <= _SAME).all(axis=0)
        return np.count_nonzero(is_same) / len(is_same)

    def median(pixels: Ints) -> Ints:
        return np.sort(pixels, axis=1)[:, pixels.shape[1] // 2]

    at_border = median(border)
    if share(border, at_border) > 0.7 and share(spread, at_border) > (0.2 if is_tiny else 0.6):
        return at_border
    return median(spread) if is_tiny else None


def _is_one_colour(absorbed: Pixels) -> bool:
    """Whether (3, n) marks are all the same pen, more or less thickly."""
    marks = absorbed[:, :: absorbed.shape[1] // 4000 + 1].astype(np.float32)
    pen = marks.mean(axis=1, keepdims=True)
    others = marks - pen * (pen.T @ marks) / (pen.T @ pen)
    return bool(np.mean(np.abs(others).max(axis=0) > 0.1 * marks.max()) < 0.01)


def _is_shaded(marks: Pixels) -> bool:
    """Whether much is paler than the pen, and not because it is the edge of a line."""
    is_full = marks > _FULL
    is_pale = (marks > 3 * _FAINTEST) & ~is_full
    inside = is_pale[:-2, :-2] & is_pale[2:, :-2] & is_pale[:-2, 2:] & is_pale[2:, 2:]
    return bool(np.count_nonzero(inside & is_pale[1:-1, 1:-1]) > 0.3 * np.count_nonzero(is_full))


def _without_dust(cover: Pixels) -> Pixels:
    """Less its lone pale pixels, of which there can be too many to count as strays."""
    inked = cover >= INK_LEVEL
    alone = inked & (cover <= _FULL)
    for pale, ink in ((alone, inked), (alone.T, inked.T)):
        pale[1:] &= ~ink[:-1]
        pale[:-1] &= ~ink[1:]
    if not alone.any():
        return cover
    rows, columns = alone.nonzero()
    around = sliding_window_view(np.pad(inked, 3), (7, 7))[rows, columns]
    is_lone = around.sum(axis=(1, 2)) == 1
    clean = cover.copy()
    clean[rows[is_lone], columns[is_lone]] = 0
    return clean


def _pen_width(inked: Mask) -> int:
    """Roughly, from the shorter runs of ink along rows and columns."""
    runs = []
    for view in (inked[::4], inked.T[::4]):
        lines = np.zeros((len(view), view.shape[1] + 2), bool)
        lines[:, 1:-1] = view
        turns = np.flatnonzero(lines.ravel()[1:] != lines.ravel()[:-1])
        runs.append(turns[1::2] - turns[::2])
    lengths = np.sort(np.concatenate(runs))
    return int(lengths[len(lengths) // 4]) if len(lengths) else 0


def _narrowed(cover: Pixels) -> Pixels:
    """The path of a broad pen, which ran half its width inside the edge even where lines merge."""
    inked = np.pad(cover >= 2 * INK_LEVEL, 1)
    depth, middle = ndimage.distance_transform_edt(inked), thin(inked)
    radius = np.quantile(depth[middle], 0.25)
    path = (middle | (depth >= radius - 1)) & (depth <= radius + 1)
    return np.asarray(path[1:-1, 1:-1] * np.uint8(255))


def _looks_printed(inked: Mask) -> bool:
    """Whether the outermost marks repeat, as letters, dashes, dust and ruling do."""
    depth = round(_RIM * max(inked.shape)) + 1
    for view in (inked, inked.T):
        probes = view[:, [view.shape[1] * share // 30 for share in (1, 15, 29)]]
        if (probes[1:] > probes[:-1]).sum(axis=0).min() >= 2 * _REPEATS:
            return True
        for rim in (view[:depth], view[::-1][:depth]):
            pieces, count = ndimage.label(rim, np.ones((3, 3)))
            if count - len(set(pieces[-1].tolist()) - {0}) >= _REPEATS:
                return True
    return False


def _enlarged(cover: Pixels) -> Pixels:
    """In a bitmap this small, lines blur into each other. Only their crests are kept."""
    size = cover.shape[1] * _ENLARGEMENT, cover.shape[0] * _ENLARGEMENT
    large = np.asarray(Image.fromarray(cover).resize(size, Image.Resampling.BICUBIC))
    crest = ndimage.maximum_filter(large, 2 * _ENLARGEMENT + 1)
    return np.asarray(large * (large >= _CREST_SHARE * crest), np.uint8)
