"""From an image file to where its ink lies, whatever the paper and the pen."""

import io

import numpy as np
from PIL import Image, ImageOps

from sketchstudio.arrays import Pixels
from sketchstudio.errors import BadSketchError


def coverage(picture: bytes) -> Pixels:
    """(height, width) how much ink covers each pixel: 0 is bare paper, 255 full ink."""
    grey = np.asarray(decode(picture).convert("L"))
    if np.ptp(grey) < 64:
        raise BadSketchError("the picture is blank")
    return 255 - grey if np.median(grey[::4, ::4]) > 127 else grey


def decode(picture: bytes) -> Image.Image:
    try:
        return ImageOps.exif_transpose(Image.open(io.BytesIO(picture)))
    except (OSError, ValueError, SyntaxError) as error:
        raise BadSketchError("not a picture, or a damaged one") from error
