"""Histograms of line orientation: the raw material of every hand-made feature."""

from functools import cache

import numpy as np
from scipy import ndimage

from sketchstudio.arrays import Floats, Pixels
from sketchstudio.features.base import unit
from sketchstudio.sketch.ink import INK_SIZE, shrink

_SIZE = INK_SIZE // 2  # lines are three pixels wide, so half size loses no orientation
CELLS = 4


def orientation_planes(ink: Pixels, orientations: int) -> Floats:
    """(orientations, 128, 128) gradient strength, shared between the two nearest orientations."""
    small = shrink(ink, _SIZE).astype(np.float32) / 255
    blur, slope = _gaussian(order=0), _gaussian(order=1)
    down, across = slope @ small @ blur.T, blur @ small @ slope.T
    position = np.arctan2(down, across) * np.float32(orientations / np.pi)
    gap = position - np.arange(orientations, dtype=np.float32)[:, None, None]
    gap -= orientations * np.rint(gap / orientations)
    return np.asarray(np.maximum(1 - np.abs(gap), 0) * np.sqrt(down**2 + across**2))


def mirrored(planes: Floats) -> Floats:
    """The planes of the same ink flipped left to right."""
    return planes[-np.arange(len(planes)), :, ::-1]


def grid_histogram(planes: Floats, cells: int) -> Floats:
    """(orientations * cells²) the whole ink pooled on a grid."""
    weights = _tents((np.arange(cells) + 0.5) / cells, 1 / cells)
    return np.asarray(weights @ planes @ weights.T).ravel()


def local_patches(planes: Floats, width: int, grid: int) -> tuple[Floats, Floats]:
    """Describe a patch `width` ink pixels wide at each point of a grid, leaving out empty ones.

    Returns (n, orientations * 16) unit descriptors and (n, 2) positions from -0.5 to 0.5.
    """
    weights = _patch_weights(width, grid)
    pooled = (weights @ planes @ weights.T).reshape(-1, grid, CELLS, grid, CELLS)
    patches = pooled.transpose(1, 3, 0, 2, 4).reshape(grid * grid, -1)
    inked = np.flatnonzero(patches.max(axis=1) > 0.5)
    positions = (np.column_stack([inked % grid, inked // grid]) + 0.5) / grid - 0.5
    return unit(np.sqrt(patches[inked])), positions.astype(np.float32)


@cache
def _gaussian(order: int) -> Floats:
    """(128, 128) a filter as a matrix, as a product is several times quicker than filtering."""
    identity = np.eye(_SIZE, dtype=np.float32)
    return np.asarray(ndimage.gaussian_filter1d(identity, 1, axis=0, order=order, truncate=3))


@cache
def _patch_weights(width: int, grid: int) -> Floats:
    cell = width / INK_SIZE / CELLS
    middles = (np.arange(grid) + 0.5) / grid
    return _tents((middles[:, None] + (np.arange(CELLS) - (CELLS - 1) / 2) * cell).ravel(), cell)


def _tents(centres: Floats, reach: float) -> Floats:
    """(centres, 128) weights that fall from 1 at a centre to 0 at `reach`, in shares of the ink."""
    pixels = (np.arange(_SIZE) + 0.5) / _SIZE
    return np.maximum(1 - np.abs(pixels - centres[:, None]) / reach, 0, dtype=np.float32)
