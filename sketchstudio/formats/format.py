"""What a format provides, and what it is told about the file it reads."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from io import BufferedReader
from typing import Any, Generic, Literal, NamedTuple, TypeVar
from urllib.parse import unquote

from sketchstudio.formats.limits import MAX_FILE_BYTES, MAX_SVG_BYTES, read_at_most
from sketchstudio.formats.notices import Noted
from sketchstudio.sketch import Entry

Record = TypeVar("Record")
# Browsers put a cloud bucket's folders into a download's name, and number a repeated one.
_AROUND_CATEGORY = re.compile(r"^(full[_-](binary|numpy_bitmap)|sketchrnn)[_-]|\.full$| \(\d+\)$")


TimeUnit = Literal["s", "ms", "us", "ns"]
MILLISECONDS: dict[TimeUnit, float] = {"s": 1000.0, "ms": 1.0, "us": 1e-3, "ns": 1e-6}


class Origin(NamedTuple):
    """Where a file lies, which gives its sketches their names and categories."""

    name: str
    """The path below the source, with forward slashes."""
    folder: str | None
    """The category that its folders give."""
    stem: str
    fields: Mapping[str, str] = {}
    """What its path says: the split, and the names of a pattern."""
    label: str | None = None
    """From a pattern. It overrides any other."""
    fits_pattern: bool = True
    part_names: Sequence[str] = ()
    """For the numbers of its parts."""
    y_up: bool = False
    time_unit: TimeUnit | None = None
    """What the user has said of the file."""

    @property
    def named_category(self) -> str | None:
        return _AROUND_CATEGORY.sub("", tidy(unquote(self.stem)).rpartition("/")[2]) or None

    def row_name(self, row: int) -> str:
        return f"{self.name}#{row}"


def whole_xml_file(stream: BufferedReader) -> list[bytes]:
    """The `split` of a format with one drawing to a file."""
    return [read_at_most(stream, MAX_SVG_BYTES)]


def by_folder(record: Any, origin: Origin) -> str | None:
    return origin.folder


def by_file_name(record: Any, origin: Origin) -> str | None:
    return origin.named_category


@dataclass(frozen=True, eq=False)
class Format(Generic[Record]):
    """Reading in two steps, so that the costly one can go to worker processes.

    Both raise `BadSketchError`: `split` ends the file with it, `parse` loses one record.
    """

    split: Callable[[BufferedReader], Iterable[Record]]
    """Cut a file into records, a sketch each, without looking far into them."""
    parse: Callable[[Record, Origin, int], Entry | Noted | None]
    """Make the entry of the record in this row. None for a record that is only padding."""
    category: Callable[[Record, Origin], str | None]
    """A record's category without parsing it. Raises `LookupError` where that cannot be told."""
    cost: int
    """The work of parsing any record, counted in bytes, on top of its length."""
    max_bytes: int = MAX_FILE_BYTES


def tidy(text: str) -> str:
    """The one spelling of a name or label: composed, and storable as UTF-8."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", text.encode(errors="backslashreplace").decode())
