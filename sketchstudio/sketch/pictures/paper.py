"""Telling ink from paper.

A picture made on a computer has paper of one exact colour, and comes through unchanged if its
lines are clean. In a scan or a photograph the paper has to be estimated everywhere.
"""

import numpy as np
from PIL import Image
from scipy import ndimage

from sketchstudio.arrays import Floats, Ints, Pixels
from sketchstudio.sketch.pictures import INK_LEVEL
from sketchstudio.sketch.pictures.blemishes import (
    has_lone_pixels,
    is_dotted,
    without_pinholes,
    without_specks,
    without_washes,
)
from sketchstudio.sketch.pictures.colouring import is_mostly_pale, without_colouring
from sketchstudio.sketch.pictures.frame import without_frame
from sketchstudio.sketch.pictures.page import just_the_page
from sketchstudio.sketch.pictures.ruling import without_ruling

_FAINTEST = 8  # grey levels from the paper; anything fainter is not seen as a mark
_SAME = 2  # grey levels within which paper is of one colour
_WIDEST_PEN = 0.1  # of a photograph's size; a wider dark area is shadow, or the table
_BITMAP_SIZE = 64
_ENLARGEMENT = 4
_CREST_SHARE = 0.65


def lift_ink(channels: Pixels) -> Pixels:
    """(height, width) coverage from (channels, height, width). All 0 if nothing is drawn."""
    channels = just_the_page(channels)
    paper = _plain_paper(channels)
    return _from_photograph(channels) if paper is None else _from_plain_paper(channels, paper)


def _plain_paper(channels: Pixels) -> Ints | None:
    """(channels,) the paper's colour, if it has just one."""
    edges = [channels[:, 0], channels[:, -1], channels[:, :, 0], channels[:, :, -1]]
    border = np.concatenate(edges, axis=1).astype(np.int16)
    step = max(channels.shape[1:]) // 64 + 1
    spread = channels[:, ::step, ::step].reshape(len(channels), -1).astype(np.int16)

    def share(pixels: Ints, colour: Ints) -> float:
        return float((np.abs(pixels - colour[:, None]).max(axis=0) <= _SAME).mean())

    def median(pixels: Ints) -> Ints:
        return np.sort(pixels, axis=1)[:, pixels.shape[1] // 2]

    at_border = median(border)
    if share(border, at_border) > 0.7 and share(spread, at_border) > 0.2:
        return at_border
    overall = median(spread)
    tiny = max(channels.shape[1:]) <= _BITMAP_SIZE
    return overall if tiny or share(spread, overall) > 0.85 else None


def _from_plain_paper(channels: Pixels, paper: Ints) -> Pixels:
    colour = paper.astype(np.uint8)[:, None, None]
    if paper.min() == 255:  # the usual case, in a third of the time
        absorbed = 255 - channels
    else:
        absorbed = np.maximum(channels, colour) - np.minimum(channels, colour)
    darkness: Pixels = absorbed.max(axis=0) if len(absorbed) > 1 else absorbed[0]
    if darkness.max() <= _FAINTEST:
        return np.zeros_like(darkness)
    if max(darkness.shape) <= _BITMAP_SIZE:
        return _enlarged(_stretched(darkness))
    scanned = _has_grain(darkness)
    lines = _lines(darkness, absorbed, np.maximum(paper, 255 - paper), scanned=scanned)
    cover = without_washes(_stretched(lines))
    is_rough = scanned or lines is not darkness
    if is_rough or has_lone_pixels(cover) or is_dotted(cover):
        cover = without_specks(cover)
    if len(channels) > 1:
        cover = _evened(cover)
    return without_pinholes(cover) if is_rough or len(channels) > 1 else cover


def _has_grain(darkness: Pixels) -> bool:
    """Whether bare paper varies, as it does from a scanner and not from a drawing program."""
    rows = darkness[:: len(darkness) // 16 + 1]
    stretches = rows[:, : rows.shape[1] // 16 * 16].reshape(-1, 16).max(axis=1)
    bare = stretches[stretches <= _FAINTEST]
    return bool(np.count_nonzero(bare) > 0.4 * len(bare))


def _lines(darkness: Pixels, absorbed: Pixels, paper: Ints, *, scanned: bool) -> Pixels:
    """Without what was printed on the paper, or coloured in. The same array if nothing was."""
    lines = without_frame(without_ruling(darkness), scanned=scanned)
    if len(absorbed) == 1 and not is_mostly_pale(lines):
        return lines
    return without_colouring(lines, absorbed, paper)


def _stretched(darkness: Pixels) -> Pixels:
    """With the pen's usual full strength, however faint, brought up to 255."""
    is_mark = darkness > _FAINTEST
    count = np.count_nonzero(is_mark)
    if not count or np.count_nonzero(darkness == 255) > count // 20:
        return darkness
    strength = int(np.sort(darkness[is_mark], kind="stable")[-1 - count // 20])
    return _levels(darkness * np.float32(255 / strength))


def _evened(cover: Pixels) -> Pixels:
    """With the lines of a pale pen as strong as those of a dark one."""
    crest = ndimage.maximum_filter(cover, 7)
    gain: Floats = np.where(crest >= INK_LEVEL, 255 / crest.clip(1), 1)
    return _levels(gain * cover)


def _enlarged(cover: Pixels) -> Pixels:
    """In a bitmap this small, lines blur into each other. Only their crests are kept."""
    size = cover.shape[1] * _ENLARGEMENT, cover.shape[0] * _ENLARGEMENT
    large = np.asarray(Image.fromarray(cover).resize(size, Image.Resampling.BICUBIC))
    crest = ndimage.maximum_filter(large, 2 * _ENLARGEMENT + 1)
    return np.asarray(large * (large >= _CREST_SHARE * crest), np.uint8)


def _from_photograph(channels: Pixels) -> Pixels:
    if _is_light_on_dark(channels):
        channels = 255 - channels
    absorbed, grain = _absorbed(channels, blur=0.6)
    if _strength(absorbed.max(axis=0), grain) < 14 * grain:
        absorbed, grain = _absorbed(channels, blur=1.2)
    paper = np.median(channels[:, ::16, ::16], axis=(1, 2)).astype(np.int16)
    darkness = _lines(absorbed.max(axis=0), absorbed, paper, scanned=True)
    strength = _strength(darkness, grain)
    # A faint stretch of line is kept if it joins a clear one.
    faint = darkness >= max(0.3 * strength, 3 * grain)
    clear = darkness >= max(0.5 * strength, 6 * grain, _FAINTEST)
    pieces, count = ndimage.label(faint, np.ones((3, 3)))
    kept = np.bincount(pieces[clear & faint], minlength=count + 1) > 0
    cover = _levels(darkness * np.float32(255 / strength)).clip(INK_LEVEL) * kept[pieces]
    return without_pinholes(without_specks(cover, photographed=True))


def _is_light_on_dark(channels: Pixels) -> bool:
    """Ink is what strays far from its surroundings, in one direction."""
    step = max(channels.shape[1:]) // 160 + 1
    grey = channels[:, ::step, ::step].mean(axis=0)
    return bool(((grey - ndimage.median_filter(grey, 9)) ** 3).sum() > 0)


def _absorbed(channels: Pixels, blur: float) -> tuple[Pixels, float]:
    """How far each channel is below the paper around it, and how much bare paper varies."""
    smooth = ndimage.gaussian_filter(channels, (0, blur, blur), output=np.float32)
    reach = round(_WIDEST_PEN * max(channels.shape[1:]) / 2) + 1
    # Without the padding, light that fades towards an edge would read as a line along it.
    padded = np.pad(smooth, [(0, 0), (reach, reach), (reach, reach)], mode="edge")
    paper = ndimage.grey_closing(padded, (1, 2 * reach + 1, 2 * reach + 1), mode="nearest")
    paper = paper[:, reach:-reach, reach:-reach]
    light = paper.max(axis=0)
    # Shadow dims ink and paper alike. The floor keeps a dark table's texture from being raised.
    dimmed = 255 * (paper - smooth) / light.clip(max(0.45 * light.max(), 1))
    sample = dimmed[:, ::3, ::3].max(axis=0)
    level = np.median(sample)
    grain = 1.5 * float(np.median(np.abs(sample - level)))
    return _levels(dimmed - level), grain


def _strength(darkness: Pixels, grain: float) -> float:
    """The darkness of the middle of a typical line."""
    marks = darkness[darkness > max(5 * grain, _FAINTEST)]
    if not len(marks):
        return float(_FAINTEST)
    return float(np.percentile(marks[marks >= 0.3 * np.percentile(marks, 99)], 75))


def _levels(values: Floats) -> Pixels:
    return np.asarray(values.round().clip(0, 255), np.uint8)
