"""The drawing on the canvas, kept from one run to the next."""

import zlib
from pathlib import Path

from sketchstudio.errors import StudioError
from sketchstudio.locations import data_folder, write_file
from sketchstudio.sketch import Sketch


def keep_drawing(sketch: Sketch | None) -> None:
    if sketch is None:
        _path().unlink(missing_ok=True)
    else:
        write_file(_path(), zlib.compress(sketch.to_bytes(), 1))  # for its checksum


def kept_drawing() -> Sketch | None:
    try:
        return Sketch.from_bytes(zlib.decompress(_path().read_bytes()))
    except (OSError, zlib.error, StudioError):
        return None


def _path() -> Path:
    return data_folder() / "drawing"
