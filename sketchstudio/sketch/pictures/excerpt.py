"""What is left of a filled drawing's picture when some of its strokes are taken away."""

import numpy as np
from PIL import Image, ImageDraw
from scipy.spatial import KDTree
from skimage.morphology import skeletonize

from sketchstudio.arrays import Floats
from sketchstudio.sketch.pictures import INK_LEVEL
from sketchstudio.sketch.pictures.files import encode
from sketchstudio.sketch.pictures.lines import coverage

_SLACK = 3  # pixels by which the middle of a line may be nearer to one of its two edges


def picture_without(picture: bytes, dropped: list[Floats], kept: list[Floats]) -> bytes | None:
    """The picture less the lines that the dropped strokes outline. None if no line is left."""
    inked = coverage(picture, of_strokes=True) >= INK_LEVEL
    pixels, middles = np.argwhere(inked), np.argwhere(skeletonize(inked))
    # The strokes outline the ink, so the two have the same bounds.
    points = np.concatenate([*dropped, *kept])
    scale = np.ptp(pixels, axis=0).max() / (np.ptp(points, axis=0).max() or 1)
    corner = pixels.min(axis=0)[::-1] - scale * points.min(axis=0)

    def distance_to(strokes: list[Floats]) -> Floats:
        page = Image.new("1", inked.shape[::-1])
        pen = ImageDraw.Draw(page)
        for stroke in strokes:
            line = (corner + scale * stroke).round().ravel().tolist()
            pen.line(line + line[-2:], 1)
        return np.asarray(KDTree(np.argwhere(np.asarray(page))).query(middles)[0])

    to_dropped, to_kept = distance_to(dropped), distance_to(kept)
    gone = (to_dropped < to_kept + _SLACK)[KDTree(middles).query(pixels)[1]]
    if gone.all():
        return None
    inked[*pixels[gone].T] = False
    return encode(Image.fromarray(~inked))
