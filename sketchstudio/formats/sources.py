"""Streaming the sketches out of files, folders and zips.

The calling process only cuts files into pieces. Workers parse them, a batch at a time.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.drawing_tables import DrawingParser
from sketchstudio.formats.files import files_in, files_in_memory
from sketchstudio.formats.format import tidy
from sketchstudio.formats.limits import MEGABYTE
from sketchstudio.formats.notices import Note, Noted, Notice, Unreadable
from sketchstudio.formats.options import AUTOMATIC, ReadOptions
from sketchstudio.formats.part_lists import with_names
from sketchstudio.formats.splitting import Cutter, Piece, Quota
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.ink import NO_LINES, has_ink
from sketchstudio.sketch.measures import measure
from sketchstudio.workers import in_workers

_BATCH_COST = MEGABYTE
_NOTICE_COST = 100
_Batch = list[Piece | Notice]
_Packed = dict[str, Any]
_Result = _Packed | tuple[Notice, Piece | Notice]


def read_sources(
    sources: Sequence[Path],
    *,
    options: ReadOptions | Mapping[Path, ReadOptions] = AUTOMATIC,
    per_category: int | None = None,
    notify: Callable[[Notice], None] = lambda notice: None,
    progress: Progress = SILENT,
) -> Iterator[Entry | Unreadable]:
    """Every sketch in these files, folders and zips, or the first `per_category` of each label.

    `options` are for all the sources, or for each. `notify` is given each `Note` and `Skipped`.
    """
    quota = Quota(per_category)
    progress = _never_backwards(progress)
    shares: deque[float] = deque()  # how far the splitting was at each batch now in flight
    cutters: list[Cutter] = []

    def pieces() -> Iterator[Piece | Notice]:
        for index, source in enumerate(sources):
            chosen = options if isinstance(options, ReadOptions) else options[source]
            cutters.append(Cutter(source, chosen, quota, progress.step(index, len(sources))))
            yield from cutters[-1].cut(files_in(source, progress))

    def batches() -> Iterator[_Batch]:
        for batch in _batched(pieces()):
            shares.append((len(cutters) - 1 + cutters[-1].done) / len(sources))
            yield batch

    progress.report(0, "Reading sketches")
    for results in in_workers(_parse_batch, batches(), progress):
        for result in results:
            progress.check()
            if isinstance(result, tuple):
                notice, piece = result
                if isinstance(piece, Piece) and quota.excludes(piece):
                    continue
                if isinstance(notice, Unreadable):
                    yield notice
                else:
                    notify(notice)
            elif quota.take(result["label"]):
                yield _unpacked(result)
        progress.report(shares.popleft())
    progress.report(1)


def read_bytes(data: bytes, name: str) -> Iterator[Entry | Unreadable]:
    """Every sketch in a file's bytes. The suffix of `name` gives the format."""
    cutter = Cutter(Path(name), AUTOMATIC, Quota(None), SILENT)
    for piece in cutter.cut(files_in_memory(data, name)):
        yield from (found for found in _parse(piece) if isinstance(found, Entry | Unreadable))


def read_start(
    source: Path, options: ReadOptions, most_rows: int, progress: Progress
) -> Iterator[Entry | Notice]:
    """Read for a first look: one sketch at a time, from the first rows of each table."""
    cutter = Cutter(source, options, Quota(None), progress, most_rows)
    for piece in cutter.cut(files_in(source, progress)):
        yield from _parse(piece)


def _never_backwards(progress: Progress) -> Progress:
    """A long table reports for itself while earlier batches are still with the workers."""
    furthest = 0.0

    def report(done: float | None, message: str) -> None:
        nonlocal furthest
        furthest = max(furthest, done or 0)
        if progress.on_report:
            progress.on_report(furthest, message)

    return replace(progress, on_report=report)


def _batched(pieces: Iterable[Piece | Notice]) -> Iterator[_Batch]:
    batch: _Batch = []
    cost = 0
    for piece in pieces:
        batch.append(piece)
        cost += piece.parser.cost + len(piece.record) if isinstance(piece, Piece) else _NOTICE_COST
        if cost >= _BATCH_COST:
            yield batch
            batch, cost = [], 0
    if batch:
        yield batch


def _parse_batch(batch: _Batch) -> list[_Result]:
    """Each result. A notice comes with its piece, as it goes unreported if the quota is full."""
    results: list[_Result] = []
    drawn: list[tuple[_Packed, Sketch]] = []
    for parser, pieces in groupby((p for p in batch if isinstance(p, Piece)), lambda p: p.parser):
        if isinstance(parser, DrawingParser):
            parser.prepare([piece.record for piece in pieces])
    for piece in batch:
        for result in _parse(piece):
            if isinstance(result, Notice):
                results.append((result, piece))
            elif isinstance(piece, Piece):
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
    sketch = entry.sketch
    return {**vars(entry), "sketch": sketch.to_bytes(), "medium": sketch.medium}


def _unpacked(fields: _Packed) -> Entry:
    fields["sketch"] = Sketch.from_bytes(fields["sketch"], fields.pop("medium"))
    return Entry(**fields)


def _flipped(sketch: Sketch) -> Sketch:
    page = sketch.medium.page
    medium = replace(sketch.medium, page=page and page._replace(top=-page.top - page.height))
    points = sketch.points.copy()
    points[:, 1] = 0 - points[:, 1]  # which makes no negative zero
    return replace(sketch, points=points, medium=medium)


def _parse(piece: Piece | Notice) -> Sequence[Entry | Notice]:
    if isinstance(piece, Notice):
        return [piece]
    origin = piece.origin
    try:
        found = piece.parser.parse(piece.record, origin, piece.row)
    except BadSketchError as error:
        return [Unreadable(origin.name, tidy(str(error)), advice=error.advice)]
    if found is None:
        return []
    entry, notes = found if isinstance(found, Noted) else (found, ())
    if origin.y_up and entry.sketch.picture is None and entry.sketch.medium.artwork is None:
        entry = replace(entry, sketch=_flipped(entry.sketch))
    if not has_ink(entry.sketch):
        notes = [*notes, f"{NO_LINES}, so models will leave it out"]
    if origin.fields:
        entry = replace(entry, fields={**origin.fields, **entry.fields})
    if origin.part_names:
        entry = replace(entry, parts=with_names(entry.parts, origin.part_names))
    if origin.label:
        entry = replace(entry, label=origin.label, label_source="import")
    return [*(Note(origin.name, tidy(note)) for note in notes), entry] if notes else [entry]
