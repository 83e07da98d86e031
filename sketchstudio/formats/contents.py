"""Opening a file that was found, and telling whether it is a table."""

import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any, cast

from sketchstudio.cells import is_value
from sketchstudio.errors import BadSketchError
from sketchstudio.formats import ndjson
from sketchstudio.formats.catalogue import FORMATS, GZIPPED
from sketchstudio.formats.drawing_tables import DrawingTable
from sketchstudio.formats.drawing_tables.nesting import starts_like_a_drawing
from sketchstudio.formats.files import File
from sketchstudio.formats.limits import MAX_FILE_BYTES, check_size
from sketchstudio.formats.options import ReadOptions
from sketchstudio.formats.tables import NoHeaderError, open_table

_GZIP_MAGIC = b"\x1f\x8b"
_WEB_PAGE_STARTS = (b"<!doctype html", b"<html")


class FileContents:
    """A file's bytes, unzipped if its suffix allows and browsers have not done so already."""

    def __init__(self, file: File) -> None:
        self.file = file
        self._raw: IO[bytes] | None = None

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        suffix = self.file.suffix
        if not self.file.size:
            raise BadSketchError("the file is empty")
        with self.file.open() as self._raw:
            stream = io.BufferedReader(cast(Any, self._raw), 1 << 16)
            if suffix.endswith(GZIPPED) and stream.peek().startswith(_GZIP_MAGIC):
                stream = io.BufferedReader(cast(Any, gzip.GzipFile(fileobj=stream)), 1 << 16)
            if stream.peek()[:200].lstrip().lower().startswith(_WEB_PAGE_STARTS):
                raise BadSketchError(f"a web page, not a {suffix} file")
            with stream:
                yield stream

    def share_read(self) -> float:
        if self._raw is None or self._raw.closed:
            return 1
        return min(self._raw.tell() / self.file.size, 1)

    def is_table(self, options: ReadOptions) -> bool:
        """Whether this is a table, not a file for one of `FORMATS`. JSON lines may be either."""
        form = FORMATS.get(self.file.suffix)
        if form is not ndjson.FORMAT:
            return form is None
        if options.columns:
            return True
        with self.open() as stream:
            return not ndjson.has_drawings(stream.peek())

    def table(self, options: ReadOptions) -> DrawingTable:
        check_size(self.file.size, MAX_FILE_BYTES)
        opened = partial(open_table, self.open, self.file.name, encoding=options.encoding)
        places = [int(n) for names in options.headings().values() for n in names if n.isdecimal()]
        try:
            table = opened()
            placed = [h for place, h in enumerate(table.header, 1) if place in places]
            if any(is_value(h, "number") or starts_like_a_drawing(h) for h in placed):
                table = opened(has_header=False)
        except NoHeaderError:
            table = opened(has_header=False)
        table.dates, table.decimal = options.dates, options.decimal
        return DrawingTable(table, options.columns, options.time_unit)
