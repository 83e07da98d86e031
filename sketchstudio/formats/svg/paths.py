"""Strokes from bare path data, as drawing experiments save it in tables."""

from collections.abc import Sequence

import numpy as np

from sketchstudio.arrays import Floats
from sketchstudio.errors import BadSketchError
from sketchstudio.formats.svg.geometry import flatten, xy
from sketchstudio.formats.svg.outlines import path
from sketchstudio.formats.svg.values import Affine

_UNMOVED = Affine()


def strokes_from_paths(paths: Sequence[str]) -> tuple[list[Floats], list[int]]:
    """One drawing's (n, 2) strokes, and for each the index of the path that it came from.

    A path gives one stroke per subpath. A lone move, as a tap of the pen is saved, is a dot.
    """
    chains, owners = [], []
    for index, data in enumerate(paths):
        for chain in path(data) or path(f"{data}z"):
            chains.append((chain.controls, _UNMOVED))
            owners.append(index)
    if not chains:
        raise BadSketchError("nothing is drawn")
    with np.errstate(all="ignore"):  # what overflows is refused as not finite
        return [xy(line) for line in flatten(chains)], owners
