"""What the user is told about a file, and the ways in which reading one fails."""

import lzma
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple
from zipfile import BadZipFile

from sketchstudio.advice import Advice
from sketchstudio.errors import BadSketchError, StudioError
from sketchstudio.sketch import Entry

FILE_FAILURES = (
    *(StudioError, OSError, EOFError, NotImplementedError, ValueError),
    *(BadZipFile, zlib.error, lzma.LZMAError),
)


@dataclass(frozen=True)
class Notice:
    """One line for the user about a file."""

    name: str
    reason: str
    advice: Advice | None = field(default=None, compare=False, kw_only=True)

    def __str__(self) -> str:
        return " ".join(f"{self.name}: {self.reason}".splitlines())


class Unreadable(Notice):
    """A file, or one drawing in it, that should have given a sketch and did not."""


class Skipped(Notice):
    """A file that was passed over, as it holds no drawings."""


class Note(Notice):
    """What was mended, guessed or left out in a file that was read."""


class Noted(NamedTuple):
    """An entry, with what the user should know about how it was read."""

    entry: Entry
    notes: Sequence[str]


@contextmanager
def located(place: str) -> Iterator[None]:
    """Say which line or row of a file a failure is in."""
    try:
        yield
    except BadSketchError as error:
        raise BadSketchError(f"{place}: {error}", advice=error.advice) from error


def reason_for(error: Exception) -> str:
    if isinstance(error, StudioError):
        return str(error)
    if isinstance(error, EOFError):
        return "the file is cut short"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return f"damaged or wrongly named: {error}"
