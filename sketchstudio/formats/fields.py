"""Values that both of our lossless forms, ndjson and SVG, write and read back."""

import base64
from typing import Any

import numpy as np

from sketchstudio.arrays import Floats
from sketchstudio.errors import BadSketchError
from sketchstudio.formats.png import picture_sketch
from sketchstudio.sketch import Sketch


def compact(values: Floats) -> Any:
    """The array that prints shortest without losing a bit: integers if it can be."""
    exact = np.ascontiguousarray(values)
    with np.errstate(invalid="ignore"):
        whole = exact.astype(f"i{exact.itemsize}")
    return whole if whole.astype(exact.dtype).tobytes() == exact.tobytes() else exact


def checked_parts(parts: Any, sketch: Sketch) -> dict[str, tuple[int, ...]]:
    if parts is None:
        return {}
    if not isinstance(parts, dict) or not all(
        isinstance(indices, list)
        and all(type(index) is int and 0 <= index < sketch.stroke_count for index in indices)
        for indices in parts.values()
    ):
        raise BadSketchError("`parts` does not give each name a list of the drawing's strokes")
    return {name: tuple(indices) for name, indices in parts.items()}


def decoded_picture(encoded: str) -> bytes:
    try:
        picture = base64.b64decode(encoded, validate=True)
    except ValueError as error:
        raise BadSketchError("`picture` is not base64") from error
    picture_sketch(picture)  # refuses what would give no ink
    return picture
