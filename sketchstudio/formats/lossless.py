"""Values that both of our lossless forms, ndjson and SVG, write and read back."""

import base64
from dataclasses import replace
from typing import Any

import numpy as np

from sketchstudio.arrays import Floats
from sketchstudio.errors import BadSketchError
from sketchstudio.formats.png import picture_sketch
from sketchstudio.sketch import Medium, Parts, Sketch
from sketchstudio.sketch.entry import LABEL_SOURCES, PARTS_SOURCES
from sketchstudio.sketch.parts import parts_from
from sketchstudio.sketch.pictures.files import decode

MEDIUM_KEY = "pens_and_page"


def compact(values: Floats) -> Any:
    """The array that prints shortest without losing a bit: integers if it can be."""
    exact = np.ascontiguousarray(values)
    with np.errstate(invalid="ignore"):
        whole = exact.astype(f"i{exact.itemsize}")
    return whole if whole.astype(exact.dtype).tobytes() == exact.tobytes() else exact


def checked_parts(parts: Any, sketch: Sketch) -> Parts:
    if parts is None:
        return {}
    if not isinstance(parts, dict) or not all(
        isinstance(members, list) and all(_is_piece(each, sketch) for each in members)
        for members in parts.values()
    ):
        raise BadSketchError("`parts` does not give each name a list of the drawing's strokes")
    return parts_from(parts)


def checked_source(key: str, source: str | None) -> str:
    """`key` is `label_source`, or where the parts' source is kept."""
    known = LABEL_SOURCES if key == "label_source" else PARTS_SOURCES
    if source and source not in known:
        raise BadSketchError(f"`{key}` is not one of {', '.join(known)}")
    return source or "import"


def _is_piece(member: Any, sketch: Sketch) -> bool:
    match member:
        case [stroke, float() | int() as start, float() | int() as end]:
            return 0 <= start < end <= 1 and type(stroke) is int and _is_piece(stroke, sketch)
    return type(member) is int and 0 <= member < sketch.stroke_count


def with_medium(sketch: Sketch, text: str) -> Sketch:
    """The sketch with the pens and page that `Medium.to_json` wrote."""
    try:
        medium = Medium.from_json(text).checked(sketch.stroke_count)
    except (ValueError, TypeError, AttributeError) as error:
        raise BadSketchError("its pens or its page are not valid") from error
    if medium.artwork:
        decode(medium.artwork.picture)
    return replace(sketch, medium=medium)


def decoded_picture(encoded: str) -> bytes:
    try:
        picture = base64.b64decode(encoded, validate=True)
    except ValueError as error:
        raise BadSketchError("`picture` is not base64") from error
    picture_sketch(picture)  # refuses what would give no ink
    return picture
