"""Telling which cells of an exported table were edited since.

Each row ends with the collection's state at the export, the sketch's id, and a checksum of its
name and of each editable cell.
"""

import re
import zlib
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from sketchstudio import cells
from sketchstudio.cells import cell_text

_WIDTH = 8
_FORM = re.compile(r"r([\w.]+):(\d{1,15}):(\w*)", re.ASCII)


class Checksums(NamedTuple):
    mark: str
    sketch_id: int
    sums: str

    @classmethod
    def of(cls, mark: str, sketch_id: int, row: Iterable[tuple[str, Any]]) -> "Checksums":
        """Make the checksums of a row's headings and cells."""
        return cls(mark, sketch_id, "".join(_checksum(sketch_id, *each) for each in row))

    @classmethod
    def parse(cls, cell: Any) -> "Checksums | None":
        match = _FORM.fullmatch(cell_text(cell).strip())
        return match and cls(match[1], int(match[2]), match[3])

    def __str__(self) -> str:
        return f"r{self.mark}:{self.sketch_id}:{self.sums}"

    def is_unedited(self, heading: str, cell: Any) -> bool:
        stored = {self.sums[start : start + _WIDTH] for start in range(0, len(self.sums), _WIDTH)}
        spellings = [cell, ""] if cells.is_missing_mark(cell) else [cell]
        return any(_checksum(self.sketch_id, heading, each) in stored for each in spellings)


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
