"""How a picture that was passed on, cropped and without metadata, still names its original.

It carries a stamp with the original's digest and the box that was kept. A collection stores every
crop in the original's terms, so crops can be compared between copies.
"""

import struct
import zlib
from dataclasses import replace

import numpy as np

from sketchstudio.sketch.pictures import Crop
from sketchstudio.sketch.pictures.crops import WHOLE, box_of, crop_of, turned_box, turns_of
from sketchstudio.sketch.sketch import Sketch

_STAMP = struct.Struct("<8s16s4dB")
_MAGIC = b"SKSTorig"
_WITHIN = 64  # bytes from the file's start
_PNG_HEADER, _JFIF_HEADER = 33, 20


def original_digest(sketch: Sketch) -> bytes | None:
    """The digest of the sketch that this one was made from, if it has a stamp."""
    return _stamp_of(sketch)[0]


def identity(sketch: Sketch) -> bytes:
    """A digest that neither cropping nor passing on changes."""
    return (
        original_digest(sketch) or (replace(sketch, crop=None) if sketch.crop else sketch).digest()
    )


def crop_of_original(sketch: Sketch) -> Crop | None:
    """The part of the original picture that the sketch shows, and how it is turned."""
    kept = _stamp_of(sketch)[1]
    if kept is None or sketch.crop is None:
        return kept or sketch.crop
    near, far = np.reshape(box_of(kept), (2, 2))
    box = np.reshape(turned_box(box_of(sketch.crop), -turns_of(kept)), (2, 2))
    turns = turns_of(kept) + turns_of(sketch.crop)
    return crop_of((near + box * (far - near)).ravel().tolist(), turns) or WHOLE


def with_crop_of_original(sketch: Sketch, crop: Crop | None) -> Sketch:
    """The sketch, cropped to as much of that part of its original as it holds."""
    kept = _stamp_of(sketch)[1]
    if kept:
        near, far = np.reshape(box_of(kept), (2, 2))
        box = ((np.reshape(box_of(crop), (2, 2)) - near) / (far - near)).clip(0, 1)
        held = turned_box(box.ravel().tolist(), turns_of(kept)) if (box[0] < box[1]).all() else None
        crop = crop_of(held, turns_of(crop) - turns_of(kept))
    return replace(sketch, crop=crop)


def stamped(picture: bytes, shown: Sketch) -> bytes:
    """Stamp a PNG or JPEG file that has no metadata as a picture of the sketch `shown`."""
    kept = crop_of_original(shown)
    stamp = _STAMP.pack(_MAGIC, identity(shown), *box_of(kept), turns_of(kept))
    if picture.startswith(b"\x89PNG"):
        # The capital marks a chunk that editors must drop, as an edited picture is another drawing.
        chunk, at = b"skID" + stamp, _PNG_HEADER
        wrapped = len(stamp).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
    else:
        at = _JFIF_HEADER if picture[2:4] == b"\xff\xe0" else 2
        wrapped = b"\xff\xe9" + (len(stamp) + 2).to_bytes(2) + stamp
    return picture[:at] + wrapped + picture[at:]


def _stamp_of(sketch: Sketch) -> tuple[bytes | None, Crop | None]:
    picture = sketch.picture or b""
    at = picture.find(_MAGIC, 0, _WITHIN)
    if 0 <= at <= len(picture) - _STAMP.size:
        _, digest, left, top, right, bottom, turns = _STAMP.unpack_from(picture, at)
        if 0 <= left < right <= 1 and 0 <= top < bottom <= 1:
            return digest, crop_of((left, top, right, bottom), turns)
    return None, None
