"""What is left of a filled drawing's picture when some of its strokes are taken away."""

import numpy as np
from PIL import Image
from scipy.spatial import KDTree
from skimage.morphology import skeletonize

from sketchstudio.sketch.centreline import along_strokes
from sketchstudio.sketch.image_files import encode
from sketchstudio.sketch.picture import INK_LEVEL, coverage
from sketchstudio.sketch.sketch import Sketch

_SLACK = 3  # pixels by which the middle of a line may be nearer to one of its two edges


def picture_without(whole: Sketch, dropped: Sketch, kept: Sketch) -> bytes | None:
    """The picture less the lines that the dropped strokes outline. None if no line is left."""
    assert whole.picture is not None
    inked = coverage(whole.picture) >= INK_LEVEL
    pixels, middles = np.argwhere(inked), np.argwhere(skeletonize(inked))
    # The strokes outline the ink, so the two have the same bounds.
    scale = np.ptp(pixels, axis=0).max() / (np.ptp(whole.points, axis=0).max() or 1)
    corner = pixels.min(axis=0) - scale * whole.points.min(axis=0)[::-1]
    to_dropped, to_kept = (
        KDTree(corner + scale * along_strokes(part)[:, ::-1]).query(middles)[0]
        for part in (dropped, kept)
    )
    gone = (to_dropped < to_kept + _SLACK)[KDTree(middles).query(pixels)[1]]
    if gone.all():
        return None
    inked[*pixels[gone].T] = False
    return encode(Image.fromarray(~inked))
