"""Sizes far beyond real use, past which a file is refused. docs/formats.md lists them."""

from typing import IO

from sketchstudio.errors import BadSketchError

MEGABYTE = 1 << 20

MAX_COLUMNS = 20_000
MAX_FIELDS = 1000  # as in a collection
MAX_SHEET_CELLS = 50_000_000
MAX_POINTS = 2_000_000
MAX_ZIP_DEPTH = 3
MAX_INNER_ZIPS = 10_000
MAX_SVG_DEPTH = 200
MAX_SVG_ELEMENTS = 200_000  # counted after `use` has been expanded

# Sizes are those after unzipping.
MAX_SVG_BYTES = 32 * MEGABYTE
MAX_PICTURE_BYTES = 128 * MEGABYTE
MAX_LINE_BYTES = 192 * MEGABYTE  # room for the largest picture in base64
MAX_LITERAL_BYTES = 4 * MEGABYTE  # a list written as Python, which takes much memory to read
MAX_INNER_ZIP_BYTES = 8 * 1024 * MEGABYTE  # all the zips inside zips of one source
MAX_NPZ_BYTES = 1024 * MEGABYTE
MAX_WORKBOOK_BYTES = 1024 * MEGABYTE
MAX_FILE_BYTES = 32 * 1024 * MEGABYTE


def read_at_most(stream: IO[bytes], limit: int) -> bytes:
    data = bytearray()
    while block := stream.read(MEGABYTE):
        data += block
        check_size(len(data), limit)
    return bytes(data)


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise BadSketchError(f"larger than the limit of {limit // MEGABYTE:,} MB")


def check_points(count: int) -> None:
    if count > MAX_POINTS:
        raise BadSketchError(f"more than the limit of {MAX_POINTS:,} points")
