"""Splitting a source's files into pieces, each all that a worker needs to make one sketch."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from sketchstudio.errors import BadSketchError, StudioError
from sketchstudio.formats.catalogue import FORMATS
from sketchstudio.formats.contents import FileContents
from sketchstudio.formats.drawing_tables import DrawingParser, NoDrawingsError, UnclearError
from sketchstudio.formats.files import File, Found, Text
from sketchstudio.formats.format import Format, Origin, by_file_name, tidy
from sketchstudio.formats.limits import check_size
from sketchstudio.formats.notices import (
    FILE_FAILURES,
    Note,
    Notice,
    Skipped,
    Unreadable,
    reason_for,
)
from sketchstudio.formats.options import ReadOptions
from sketchstudio.formats.origins import Origins
from sketchstudio.formats.part_lists import PartLists
from sketchstudio.formats.tables import TableError
from sketchstudio.progress import Progress

_Parser = Format[Any] | DrawingParser


class Piece(NamedTuple):
    record: Any
    parser: _Parser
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
                origin = origins.of(file)._replace(
                    y_up=self._options.y_up, time_unit=self._options.time_unit
                )
                yield from self._cut_file(file, part_lists.applied(origin))
            except FILE_FAILURES as error:
                self._is_fruitless = False
                advice = error.advice if isinstance(error, StudioError) else None
                yield Unreadable(file.name, tidy(reason_for(error)), advice=advice)

    def _cut_file(self, file: File, origin: Origin) -> Iterator[Piece | Notice]:
        content, form = FileContents(file), FORMATS.get(file.suffix)
        drawings = None
        try:
            if content.is_table(self._options):
                table = content.table(self._options)
                drawings, parser = table, DrawingParser(table.find_layout())
        except (TableError, BadSketchError) as error:
            if isinstance(error, UnclearError) or (form and self._options.columns):
                raise
            reason, lacks_drawings = str(error), isinstance(error, NoDrawingsError)
            if lacks_drawings:
                reason += ". To add its columns to sketches, use annotate or File › Apply a table"
            if form is None and not file.is_source:  # a table of something else, among drawings
                yield Skipped(file.name, tidy(reason))
                return
            if form is None and lacks_drawings:
                raise TableError(reason, advice=error.advice) from error
            if form is None:
                raise
            # For JSON lines, the Quick, Draw! reader goes on to say what is wrong.
        self._is_fruitless = False
        if not origin.fits_pattern:
            yield Note(file.name, "does not fit the pattern")
        if drawings:
            report = partial(self._report_table, content)
            records = drawings.drawings(origin, report, self._most_rows)
            for piece in self._pieces(records, parser, origin):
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
        self, records: Iterable[Any], parser: _Parser, origin: Origin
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

    def _report_table(self, content: FileContents, built: float | None) -> None:
        """Going through a table's rows is a third of the work, and building drawings the rest."""
        self._file_done = content.share_read() / 3 if built is None else (1 + 2 * built) / 3
        if built is None:  # no piece comes meanwhile, whose batch would report
            self._progress.report(self.done)
