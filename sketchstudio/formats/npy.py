"""Quick, Draw!'s bitmaps: a `.npy` array of 28 by 28 pictures."""

import math
from collections.abc import Iterator
from io import BufferedReader
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.lib import format as array_file
from numpy.typing import NDArray
from PIL import Image

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.format import Format, Origin, by_file_name
from sketchstudio.formats.limits import MAX_NPZ_BYTES, read_at_most
from sketchstudio.formats.notices import located
from sketchstudio.formats.png import picture_sketch
from sketchstudio.sketch import Entry
from sketchstudio.sketch.pictures.files import encode

_SIDE = 28
_BITMAP_SHAPES = ([_SIDE * _SIDE], [_SIDE, _SIDE])


def read_header(stream: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    """An array file's shape, whether it is in Fortran order, and its type."""
    try:
        if array_file.read_magic(stream) == (1, 0):
            return array_file.read_array_header_1_0(stream)
        return array_file.read_array_header_2_0(stream)
    except (ValueError, TypeError, SyntaxError, TokenError) as error:
        raise BadSketchError("not a numpy array file") from error


def _bitmaps(stream: BufferedReader) -> Iterator[NDArray[Any]]:
    shape, fortran_order, dtype = read_header(stream)
    sides = [side for side in shape if side != 1]
    if dtype.kind not in "buif" or not (sides in _BITMAP_SHAPES or sides[1:] in _BITMAP_SHAPES):
        raise BadSketchError(f"holds {dtype} of shape {shape}, not bitmaps of 28 by 28")
    if fortran_order:  # a bitmap's pixels are spread over the whole file
        values = np.frombuffer(read_at_most(stream, MAX_NPZ_BYTES), dtype)
        yield from values.reshape(shape, order="F").reshape(-1, _SIDE * _SIDE)
        return
    size = _SIDE * _SIDE * dtype.itemsize
    for _ in range(math.prod(shape) // _SIDE**2):
        data = stream.read(size)
        if len(data) < size:
            raise BadSketchError("the file is cut short")
        yield np.frombuffer(data, dtype)


def _parse(bitmap: NDArray[Any], origin: Origin, row: int) -> Entry:
    with located(f"row {row}"):
        if not np.isfinite(bitmap).all():
            raise BadSketchError("a pixel is not a finite number")
        full = 1 if bitmap.max() <= 1 else 255
        pixels = np.round(np.clip(bitmap.astype(np.float64), 0, full) * (255 / full))
        image = Image.fromarray(pixels.astype(np.uint8).reshape(_SIDE, _SIDE))
        return Entry(origin.row_name(row), picture_sketch(encode(image)), origin.named_category)


FORMAT = Format(_bitmaps, _parse, by_file_name, cost=2000)
