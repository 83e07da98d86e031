"""Streaming the sketches out of files, folders and zips.

The calling process only cuts files into records. Workers parse them, a batch at a time.
"""

import gzip
import io
import lzma
import zlib
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple, cast
from zipfile import BadZipFile

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.catalogue import FORMATS, GZIPPED
from sketchstudio.formats.files import File, Found, files_in, files_in_memory
from sketchstudio.formats.format import Note, Noted, Notice, Origin, Unreadable, by_file_name, tidy
from sketchstudio.formats.limits import MEGABYTE, check_size
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.measures import measure
from sketchstudio.workers import in_workers

_BATCH_COST = MEGABYTE
_GZIP_MAGIC = b"\x1f\x8b"
_WEB_PAGE_STARTS = (b"<!doctype html", b"<html")
_DAMAGED = (BadZipFile, gzip.BadGzipFile, zlib.error, lzma.LZMAError, UnicodeError)
_FILE_FAILURES = (BadSketchError, OSError, EOFError, NotImplementedError, ValueError, *_DAMAGED)


class _Piece(NamedTuple):
    """A record, with all that a worker needs to parse it."""

    record: Any
    suffix: str
    origin: Origin
    row: int
    source: str


_Batch = list[_Piece | Unreadable]
_Packed = dict[str, Any]


def read_sources(
    sources: Sequence[Path],
    *,
    per_category: int | None = None,
    notify: Callable[[Notice], None] = lambda notice: None,
    progress: Progress = SILENT,
) -> Iterator[Entry | Unreadable]:
    """Every sketch in these files, folders and zips, or the first `per_category` of each label.

    `notify` is given each `Note` and `Skipped`.
    """
    quota = _Quota(per_category)
    cutter = _Cutter(quota, progress)
    pieces = (
        piece
        for index, source in enumerate(sources)
        for piece in cutter.cut(str(source), files_in(source), index, len(sources))
    )
    progress.report(0, "Reading sketches")
    shares: deque[float] = deque()  # how far the cutter was at each batch now in flight

    def batches() -> Iterator[_Batch]:
        for batch in _batched(pieces):
            shares.append(cutter.done)
            yield batch

    for results in in_workers(_parse_batch, batches(), progress):
        for result in results:
            progress.check()
            if isinstance(result, tuple):
                notice, piece = result
                if not isinstance(notice, Unreadable):
                    notify(notice)
                elif isinstance(piece, Unreadable) or not quota.excludes(piece):
                    yield notice
            elif quota.take(result["label"]):
                yield _unpacked(result)
        progress.report(shares.popleft())
    progress.report(1)


def read_bytes(data: bytes, name: str) -> Iterator[Entry | Unreadable]:
    """Every sketch in a file's bytes. The suffix of `name` gives the format."""
    for piece in _Cutter(_Quota(None), SILENT).cut(name, files_in_memory(data, name)):
        yield from (found for found in _parse(piece) if isinstance(found, Entry | Unreadable))


class _Quota:
    """How many more sketches each category may have."""

    def __init__(self, limit: int | None) -> None:
        self._limit = limit
        self._taken: Counter[str | None] = Counter()

    def take(self, label: str | None) -> bool:
        if self._limit is None:
            return True
        self._taken[label] += 1
        return self._taken[label] <= self._limit

    def excludes(self, piece: _Piece) -> bool:
        """Whether this record is known, unparsed, to be of a category that is full."""
        if self._limit is None:
            return False
        try:
            category = FORMATS[piece.suffix].category(piece.record, piece.origin)
        except LookupError:
            return False
        return self._taken[category] >= self._limit


class _Cutter:
    """Cuts sources into pieces, and knows what share of them is `done`."""

    def __init__(self, quota: _Quota, progress: Progress) -> None:
        self._quota = quota
        self._progress = progress
        self.done = 0.0

    def cut(
        self, name: str, listing: AbstractContextManager[Found], index: int = 0, count: int = 1
    ) -> Iterator[_Piece | Unreadable]:
        """The pieces of source number `index` of `count`."""
        try:
            with listing as found:
                if not found:
                    raise BadSketchError("holds no sketches")
                total = sum(file.size for file in found if isinstance(file, File)) or 1
                before = 0
                for file in found:
                    if isinstance(file, Unreadable):
                        yield file
                        continue
                    for piece, position in self._cut_file(file, name):
                        self.done = (index + min((before + position) / total, 1)) / count
                        yield piece
                    before += file.size
        except _FILE_FAILURES as error:
            yield Unreadable(tidy(name), _reason(error))

    def _cut_file(self, file: File, source: str) -> Iterator[tuple[_Piece | Unreadable, int]]:
        """Each piece, with how many of the file's bytes have been read."""
        form = FORMATS[file.suffix]
        try:
            check_size(file.size, form.max_bytes)
            if not file.size:
                raise BadSketchError("the file is empty")
            with file.open() as raw, _unwrapped(raw, file.suffix) as stream:
                row = -1
                for row, record in enumerate(form.split(stream)):
                    self._progress.check()
                    piece = _Piece(record, file.suffix, file.origin, row, source)
                    if not self._quota.excludes(piece):
                        yield piece, raw.tell()
                    elif form.category is by_file_name:
                        break
                if row < 0:
                    raise BadSketchError("holds no sketches")
        except _FILE_FAILURES as error:
            yield Unreadable(file.origin.name, _reason(error)), file.size


def _unwrapped(raw: Any, suffix: str) -> io.BufferedReader:
    """A file's content, unzipped if its suffix allows and browsers have not done so already."""
    stream = io.BufferedReader(raw, 1 << 16)
    if suffix.endswith(GZIPPED) and stream.peek().startswith(_GZIP_MAGIC):
        stream = io.BufferedReader(cast(Any, gzip.GzipFile(fileobj=stream)), 1 << 16)
    if stream.peek()[:200].lstrip().lower().startswith(_WEB_PAGE_STARTS):
        raise BadSketchError(f"a web page, not a {suffix} file")
    return stream


def _reason(error: Exception) -> str:
    if isinstance(error, BadSketchError):
        return str(error)
    if isinstance(error, EOFError):
        return "the file is cut short"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return f"damaged or wrongly named: {error}"


def _batched(pieces: Iterable[_Piece | Unreadable]) -> Iterator[_Batch]:
    batch: _Batch = []
    cost = 0
    for piece in pieces:
        batch.append(piece)
        cost += FORMATS[piece.suffix].cost + len(piece.record) if isinstance(piece, _Piece) else 100
        if cost >= _BATCH_COST:
            yield batch
            batch, cost = [], 0
    if batch:
        yield batch


def _parse_batch(batch: _Batch) -> list[_Packed | tuple[Notice, _Piece | Unreadable]]:
    """Each result. A failure comes with its piece, as it goes unreported if the quota is full."""
    results: list[_Packed | tuple[Notice, _Piece | Notice]] = []
    drawn: list[tuple[_Packed, Sketch]] = []
    for piece in batch:
        for result in _parse(piece):
            if isinstance(result, Notice):
                results.append((result, piece))
            elif isinstance(piece, _Piece):
                results.append(packed := _packed(result) | {"source": piece.source})
                if result.sketch.has_strokes:
                    drawn.append((packed, result.sketch))
                else:  # at once, while its cleaned picture is still cached
                    packed["measures"] = measure([result.sketch])[0].tolist()
    for (packed, _), row in zip(drawn, measure([s for _, s in drawn]).tolist(), strict=True):
        packed["measures"] = row
    return results


def _packed(entry: Entry) -> _Packed:
    """Plain values cross between processes three times as fast as arrays and dataclasses."""
    return {**vars(entry), "sketch": entry.sketch.to_bytes()}


def _unpacked(fields: _Packed) -> Entry:
    fields["sketch"] = Sketch.from_bytes(fields["sketch"])
    return Entry(**fields)


def _parse(piece: _Piece | Unreadable) -> Sequence[Entry | Notice]:
    if isinstance(piece, Unreadable):
        return [piece]
    try:
        found = FORMATS[piece.suffix].parse(piece.record, piece.origin, piece.row)
    except BadSketchError as error:
        return [Unreadable(piece.origin.name, tidy(str(error)))]
    if isinstance(found, Noted):
        return [*(Note(piece.origin.name, tidy(note)) for note in found.notes), found.entry]
    return [found] if found else []
