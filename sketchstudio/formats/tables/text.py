"""The tables that are text files, and so have an encoding."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import TextIO

from sketchstudio.formats.encoding import checked_encoding, encoding_of, is_utf8
from sketchstudio.formats.limits import MAX_LINE_BYTES, MEGABYTE
from sketchstudio.formats.tables.table import Opener, Table, TableError

_BLOCK = 1 << 16
_WORD = re.compile(rb"(?:[A-Za-z]|[\x80-\xff][\x40-\xff]?)+")
# A word or two alone may tie between code pages, and a table's own headings may be mere letters.
_CONTEXT = b"name label"


class TextTable(Table):
    encoding: str

    def __init__(self, opener: Opener, encoding: str | None) -> None:
        super().__init__()
        self._opener = opener
        found = checked_encoding(encoding) if encoding else encoding_of(self._sample())
        if found is None:
            raise TableError("not a text table: save it as CSV in UTF-8")
        self.encoding = found
        if not encoding and not found.startswith("utf"):
            self.file_notes.append(
                f"not Unicode, so it was read as {found}. If letters look wrong, name another"
                " encoding, such as mac-roman or cp1250"
            )

    @contextmanager
    def _text(self) -> Iterator[TextIO]:
        codec = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        with self._opener() as stream, io.TextIOWrapper(stream, codec) as text:
            try:
                yield text
            except UnicodeError as error:
                raise TableError(
                    f"not all of it is in {self.encoding}. Name its encoding"
                ) from error

    def _sample(self) -> bytes:
        """The first words that are not UTF-8, which may lie far down among numbers."""
        with self._opener() as stream:
            blocks = iter(lambda: stream.read(_BLOCK) + stream.readline(_BLOCK), b"")
            first = next(blocks, b"")
            header = first.partition(b"\n")[0]
            if b"\0" in first[: len(header) + 2]:  # UTF-16, or no text at all
                return first
            block = next((block for block in chain([first], blocks) if not block.isascii()), b"")
        if is_utf8(block):
            return b""
        return b" ".join([_CONTEXT, *(w for w in _WORD.findall(block) if not w.isascii()), b""])


def lines_of(text: TextIO) -> Iterator[str]:
    while line := text.readline(MAX_LINE_BYTES + 1):
        if len(line) > MAX_LINE_BYTES:
            raise TableError(f"a line is over the limit of {MAX_LINE_BYTES // MEGABYTE} MB")
        yield line
