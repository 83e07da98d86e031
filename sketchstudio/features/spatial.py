"""Features that keep where things are, which a bag of features forgets."""

import numpy as np

from sketchstudio.arrays import Floats, Pixels
from sketchstudio.features.base import InkFeatures, unit
from sketchstudio.features.gradients import grid_histogram, orientation_planes

_LEVELS = (3, 6, 12)


class Layout(InkFeatures):
    """How much line lies in each cell of a 10 x 10 grid, whichever way it runs."""

    def describe(self, ink: Pixels) -> Floats:
        strength = orientation_planes(ink, 2).sum(axis=0, keepdims=True)
        return unit(np.sqrt(grid_histogram(strength, 10)))


class OrientationPyramid(InkFeatures):
    """Eight line orientations on grids of 3, 6 and 12 cells a side."""

    def describe(self, ink: Pixels) -> Floats:
        return pyramid(orientation_planes(ink, 8))


def pyramid(planes: Floats) -> Floats:
    levels = [np.sqrt(grid_histogram(planes, cells)) * cells**0.5 for cells in _LEVELS]
    return unit(np.concatenate(levels))
