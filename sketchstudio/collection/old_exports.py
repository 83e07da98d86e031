"""Knowing a sketch by its pixels, since version 0.2 exported it as a PNG with no stamp."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from sketchstudio.collection.database import Connection
from sketchstudio.collection.rows import sketch_from
from sketchstudio.errors import BadSketchError
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.geometry import fit_to_square

if TYPE_CHECKING:
    from PIL.Image import Image


class Pixels(NamedTuple):
    size: tuple[float, float]
    digest: bytes


def versions(db: Connection, number: int) -> list[Sketch]:
    """A stored sketch whole, and with each crop that it has had. Empty if it is not stored yet."""
    sql = "SELECT data, crop FROM sketch JOIN drawing USING (id) WHERE id = ?"
    if not (row := db.execute(sql, [number]).fetchone()):
        return []
    data, crops = row[0], {None, row[1]}
    if sketch_from(data, None).picture:
        sql = "SELECT before, after FROM change WHERE step IN (SELECT id FROM step)"
        crops.update(*db.execute(f"{sql} AND field = 'crop' AND id = ?", [number]))
    return [sketch_from(data, crop) for crop in crops]


def is_export(sketch: Sketch, db: Connection, number: int) -> bool:
    """Whether `sketch`, before any crop of its own, is a PNG of some version of the stored one."""
    pixels = pixels_of(replace(sketch, crop=None)) if is_png(sketch) else None
    return pixels is not None and pixels in map(pixels_of, versions(db, number))


def is_png(sketch: Sketch) -> bool:
    return not sketch.has_strokes and (sketch.picture or b"").startswith(b"\x89PNG")


def whole_size(sketch: Sketch) -> tuple[float, float] | None:
    """A picture's size before any crop, which needs no decoding."""
    from sketchstudio.sketch.pictures.files import dimensions  # loads Pillow

    with suppress(BadSketchError):
        return dimensions(sketch.picture or b"")[:2]
    return None


def pixels_of(sketch: Sketch) -> Pixels | None:
    from sketchstudio.sketch.pictures.files import decode  # loads Pillow

    with suppress(BadSketchError):
        image = decode(sketch.picture, sketch.crop) if sketch.picture else _drawn(sketch)
        return Pixels(image.size, hashlib.sha256(image.convert("RGBA").tobytes()).digest())
    return None


def _drawn(sketch: Sketch) -> "Image":
    """Strokes as version 0.2 drew them, which must hold to the pixel."""
    from PIL import Image, ImageDraw

    from sketchstudio.sketch.rendering import draw_line

    page = Image.new("L", (2048, 2048), 255)
    for stroke in sketch.by_stroke(4 * fit_to_square(sketch.points.astype(float), 472, 256)):
        draw_line(ImageDraw.Draw(page), stroke, 11, 0)
    return page.reduce(4)
