"""From an image file to where its ink lies, whatever the paper and the pen."""

import io

import numpy as np
from PIL import Image, ImageOps

from sketchstudio.arrays import Pixels
from sketchstudio.errors import BadSketchError


def coverage(picture: bytes) -> Pixels:
    """(height, width) how much ink covers each pixel: 0 is bare paper, 255 full ink."""
    image = ImageOps.exif_transpose(Image.open(io.BytesIO(picture)))
    grey = np.asarray(image.convert("L"))
    if grey.min() == grey.max():
        raise BadSketchError("the picture is blank")
    return 255 - grey if np.median(grey[::4, ::4]) > 127 else grey
