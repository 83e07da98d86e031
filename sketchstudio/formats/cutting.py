"""Cutting a source's files into pieces, each all that a worker needs to make one sketch."""

import gzip
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from sketchstudio.errors import BadSketchError
from sketchstudio.formats import ndjson
from sketchstudio.formats.catalogue import FORMATS, GZIPPED
from sketchstudio.formats.drawing_tables import DrawingTable, NoDrawingsError, UnclearError
from sketchstudio.formats.failures import FILE_FAILURES, reason_for
from sketchstudio.formats.files import File, Found, Text
from sketchstudio.formats.format import (
    Note,
    Notice,
    Origin,
    Parser,
    Skipped,
    Unreadable,
    by_file_name,
    tidy,
)
from sketchstudio.formats.limits import MAX_FILE_BYTES, check_size
from sketchstudio.formats.options import ReadOptions
from sketchstudio.formats.origins import Origins
from sketchstudio.formats.part_lists import PartLists
from sketchstudio.formats.tables import Table, TableError, open_table
from sketchstudio.progress import Progress

_GZIP_MAGIC = b"\x1f\x8b"
_WEB_PAGE_STARTS = (b"<!doctype html", b"<html")
_NO_DRAWINGS_ADVICE = (
    "To add its columns to sketches that are there already, use annotate. If it does hold"
    " drawings, name their column with --column strokes=NAME"
)


class Piece(NamedTuple):
    record: Any
    parser: Parser
    origin: Origin
    row: int
    source: str


class Quota:
    """How many more sketches each category may have."""

    def __init__(self, limit: int | None) -> None:
        self._limit = limit
        self._taken: Counter[str | None] = Counter()

    def take(self, label: str | None) -> bool:
        if self._limit is None:
            return True
        self._taken[label] += 1
        return self._taken[label] <= self._limit

    def excludes(self, piece: Piece) -> bool:
        """Whether this record is known, unparsed, to be of a category that is full."""
        if self._limit is None:
            return False
        try:
            category = piece.origin.label or piece.parser.category(piece.record, piece.origin)
        except LookupError:
            return False
        return self._taken[category] >= self._limit


class Content:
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
        """As against a file that one of `FORMATS` reads. JSON lines may be either."""
        form = FORMATS.get(self.file.suffix)
        if form is not ndjson.FORMAT:
            return form is None
        if options.columns:
            return True
        with self.open() as stream:
            return not ndjson.has_drawings(stream.peek())

    def table(self, options: ReadOptions) -> Table:
        check_size(self.file.size, MAX_FILE_BYTES)
        return open_table(self.open, self.file.name, encoding=options.encoding)


class Cutter:
    """Cuts one source, and knows what share of it is `done`."""

    def __init__(
        self,
        source: Path,
        options: ReadOptions,
        quota: Quota,
        progress: Progress,
        most_rows: int | None = None,
    ) -> None:
        """`most_rows` stops each table short."""
        self._source, self._options, self._quota = source, options, quota
        self._progress, self._most_rows = progress, most_rows
        self._before = self._weight = self._file_done = 0.0
        self._is_fruitless = True

    @property
    def done(self) -> float:
        return min(self._before + self._weight * self._file_done, 1)

    def cut(self, listing: AbstractContextManager[Found]) -> Iterator[Piece | Notice]:
        try:
            with listing as found:
                yield from self._cut_all(found)
            if self._is_fruitless:
                raise BadSketchError("holds no sketches")
        except FILE_FAILURES as error:
            yield Unreadable(tidy(str(self._source)), reason_for(error))

    def _cut_all(self, found: Found) -> Iterator[Piece | Notice]:
        files = [file for file in found if isinstance(file, File)]
        origins = Origins(self._source, files, self._options.pattern)
        total = sum(file.size for file in files) or 1
        part_lists = PartLists(found)
        for file in found:
            if isinstance(file, Text):  # its opener cannot go to a worker
                if file.name not in part_lists.names:
                    yield Skipped(file.name, file.reason)
                continue
            if isinstance(file, Notice):
                self._is_fruitless &= not isinstance(file, Unreadable)
                yield file
                continue
            self._before, self._file_done = self._before + self._weight, 0
            self._weight = file.size / total
            try:
                yield from self._cut_file(file, part_lists.applied(origins.of(file)))
            except FILE_FAILURES as error:
                self._is_fruitless = False
                yield Unreadable(file.name, tidy(reason_for(error)))

    def _cut_file(self, file: File, origin: Origin) -> Iterator[Piece | Notice]:
        content, form = Content(file), FORMATS.get(file.suffix)
        drawings = None
        try:
            if content.is_table(self._options):
                drawings = DrawingTable(content.table(self._options), self._options.columns)
        except (TableError, BadSketchError) as error:
            if isinstance(error, UnclearError) or (form and self._options.columns):
                raise
            if form is None and not file.is_source:  # a table of something else, among drawings
                yield Skipped(file.name, tidy(str(error)))
                return
            if form is None:
                advice = f". {_NO_DRAWINGS_ADVICE}" if isinstance(error, NoDrawingsError) else ""
                raise TableError(f"{error}{advice}") from error
            # For JSON lines, the Quick, Draw! reader goes on to say what is wrong.
        self._is_fruitless = False
        if not origin.fits_pattern:
            yield Note(file.name, "does not fit the pattern")
        if drawings:
            report = partial(self._report_table, content)
            records = drawings.drawings(origin, report, self._most_rows)
            for piece in self._pieces(records, drawings.parser, origin):
                if drawings.layout.per_row == "drawing":
                    self._file_done = content.share_read()
                yield piece
        elif form:
            check_size(file.size, form.max_bytes)
            with content.open() as stream:
                for piece in self._pieces(form.split(stream), form, origin):
                    self._file_done = content.share_read()
                    yield piece

    def _pieces(
        self, records: Iterable[Any], parser: Parser, origin: Origin
    ) -> Iterator[Piece | Notice]:
        row, source = -1, str(self._source)
        for row, record in enumerate(records):
            self._progress.check()
            if isinstance(record, Notice):
                yield record
            elif not self._quota.excludes(piece := Piece(record, parser, origin, row, source)):
                yield piece
            elif origin.label or parser.category is by_file_name:
                break
        if row < 0:
            raise BadSketchError("holds no sketches")

    def _report_table(self, content: Content, built: float | None) -> None:
        """Going through a table's rows is a third of the work, and building drawings the rest."""
        self._file_done = content.share_read() / 3 if built is None else (1 + 2 * built) / 3
        if built is None:  # no piece comes meanwhile, whose batch would report
            self._progress.report(self.done)
