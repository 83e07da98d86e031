"""Telling which cells of an exported table were edited since.

Each row ends with the collection's state at the export, and a checksum of each editable cell.
"""

import zlib
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from sketchstudio.collection import cells
from sketchstudio.formats.tables import cell_text

_WIDTH = 8


def checksums(mark: str, sketch_id: int, row: Iterable[tuple[str, Any]]) -> str:
    """Of a row's headings and cells."""
    return f"r{mark}:" + "".join(_checksum(sketch_id, heading, cell) for heading, cell in row)


def mark_in(text: str) -> str:
    return text.partition(":")[0].removeprefix("r")


def is_unedited(text: str, sketch_id: int, heading: str, cell: Any) -> bool:
    sums = text.partition(":")[2]
    stored = (sums[start : start + _WIDTH] for start in range(0, len(sums), _WIDTH))
    return _checksum(sketch_id, heading, cell) in stored


def is_same(one: Any, other: Any) -> bool:
    """Whether two cells differ at most in how a program spelled them."""
    return _canonical(cell_text(one)) == _canonical(cell_text(other))


def _checksum(sketch_id: int, heading: str, cell: Any) -> str:
    content = f"{sketch_id}\0{heading.casefold()}\0{_canonical(cell_text(cell))}"
    return f"{zlib.crc32(content.encode()):0{_WIDTH}x}"


@lru_cache(maxsize=100_000)
def _canonical(text: str) -> str:
    text = text.strip().replace("\r\n", "\n").replace("\r", "\n")
    match cells.widened_type(None, [text]):
        case "number":
            return f"{float(text):.15g}"
        case "date":
            return str(cells.milliseconds(text))
        case "yes/no" if text.lower() in ("true", "false"):
            return str(int(cells.is_yes(text)))
    return text
