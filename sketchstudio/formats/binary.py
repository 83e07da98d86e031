"""Quick, Draw!'s `.bin`: little-endian records with no header."""

import struct
from collections.abc import Iterator
from datetime import UTC, datetime
from io import BufferedReader

import numpy as np

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.format import Format, Origin, by_file_name
from sketchstudio.formats.limits import check_points
from sketchstudio.formats.notices import located
from sketchstudio.sketch import Entry, Sketch

_HEADER = struct.Struct("<Q2sbIH")  # key_id, country, recognized, timestamp, strokes
_COUNT = struct.Struct("<H")


def _records(stream: BufferedReader) -> Iterator[bytes]:
    first = True
    while header := stream.read(_HEADER.size):
        _, country, recognized, _, stroke_count = _HEADER.unpack(_whole(header, _HEADER.size))
        # With no magic number to go by, a record that makes no sense is the only sign.
        plausible_country = country.isalpha() or not country.strip(b"\0 -?")
        if not plausible_country or recognized not in (0, 1) or (first and not stroke_count):
            raise BadSketchError(
                "not Quick, Draw!'s binary form" if first else "damaged: the rest cannot be read"
            )
        first = False
        blocks, points = [header], 0
        for _ in range(stroke_count):
            prefix = _whole(stream.read(_COUNT.size), _COUNT.size)
            (count,) = _COUNT.unpack(prefix)
            points += count
            check_points(points)
            blocks += prefix, _whole(stream.read(2 * count), 2 * count)
        yield b"".join(blocks)


def _whole(data: bytes, size: int) -> bytes:
    if len(data) < size:
        raise BadSketchError("the file is cut short, or is not Quick, Draw!'s binary form")
    return data


def _parse(record: bytes, origin: Origin, row: int) -> Entry:
    key_id, country, recognized, seconds, stroke_count = _HEADER.unpack_from(record)
    strokes, position = [], _HEADER.size
    for _ in range(stroke_count):
        (count,) = _COUNT.unpack_from(record, position)
        position += _COUNT.size
        strokes.append(np.frombuffer(record, np.uint8, 2 * count, position).reshape(2, count).T)
        position += 2 * count
    with located(f"row {row}"):
        sketch = Sketch.from_strokes(strokes)
    meta = {
        "countrycode": country.decode().strip("\0"),
        "timestamp": f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M:%S} UTC",
        "recognized": bool(recognized),
    }
    return Entry(
        str(key_id) if key_id else origin.row_name(row), sketch, origin.named_category, fields=meta
    )


FORMAT = Format(_records, _parse, by_file_name, cost=600)
