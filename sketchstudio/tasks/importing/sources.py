"""Copying sketches into a collection."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from sketchstudio.cells import DateOrder, DecimalMark
from sketchstudio.collection import Collection
from sketchstudio.collection.fields import MOST_FIELDS, TOO_MANY_FIELDS
from sketchstudio.errors import StudioError
from sketchstudio.formats import Notice, ReadOptions, Skipped, Unreadable, read_sources
from sketchstudio.formats.drawing_tables import Columns
from sketchstudio.formats.format import TimeUnit
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note, NoteKind, Record, Result
from sketchstudio.sketch import Entry
from sketchstudio.tasks.exporting import as_exported
from sketchstudio.tasks.importing.moved_files import Follower
from sketchstudio.tasks.importing.remembered import remember_options, remembered_options
from sketchstudio.tasks.importing.rereading import as_first_read
from sketchstudio.tasks.participants import proposal_notes
from sketchstudio.tasks.task import Positive, task
from sketchstudio.wording import count

MOST_PROBLEMS_KEPT = 10_000
_MOST_NOTED_SINGLY = 20
_MOST_AT_ONCE = 2_000
_MOST_SECONDS = 0.25
_VALUES_STAY = (
    "the sketches that were already there keep their values. To read those anew, import into a"
    " new collection"
)


@dataclass
class ImportReport(Result):
    """How an import went."""

    added: int = 0
    already_there: int = 0
    erased: int = 0
    """Left out, as they were erased from the collection."""
    unreadable: int = 0
    moved: int = 0
    """Of those already there: followed to their files' new names."""
    redrawn: int = 0
    """Files that hold another drawing now. The earlier drawings are kept, under other names."""
    skipped: int = 0
    """Files that were passed over, and tables some of whose rows were."""
    noted: int = 0
    problems: list[Unreadable] = field(default_factory=list)
    skipped_files: list[Notice] = field(default_factory=list)
    remarks: list[Notice] = field(default_factory=list)
    """What was mended, guessed or left out. Each list stops at `MOST_PROBLEMS_KEPT`."""
    are_unlabelled: bool = False
    proposed: Sequence[Note] = ()
    """Which field was taken as the participant."""

    @property
    def notes(self) -> list[Note]:  # type: ignore[override]
        unlabelled = Note(
            "caution",
            "They are unlabelled: categories come from the folders inside a source, a pattern such"
            ' as "{label}_{}", or a table\'s label column.',
        )
        return [
            *[unlabelled] * self.are_unlabelled,
            *self.proposed,
            *_as_notes("assumed", "", self.remarks, self.noted),
            *_as_notes("left_out", "Skipped ", self.skipped_files, self.skipped),
            *(Note("problem", str(each), advice=each.advice) for each in self.problems),
        ]

    def records(self) -> list[Record]:
        counts = ("added", "already_there", "unreadable", "skipped", "moved", "redrawn")
        return [{name: getattr(self, name) for name in counts}]

    def take_notice(self, notice: Notice) -> None:
        if isinstance(notice, Skipped):
            self.skipped += 1
        else:
            self.noted += 1
        kept = self.skipped_files if isinstance(notice, Skipped) else self.remarks
        if len(kept) < MOST_PROBLEMS_KEPT:
            kept.append(notice)

    def __str__(self) -> str:
        others = {
            "already there": self.already_there - self.moved,
            "followed to a new name": self.moved,
            "changed in the source (the earlier drawing is kept)": self.redrawn,
            "left out because they were erased": self.erased,
            "unreadable": self.unreadable,
            "skipped": self.skipped,
        }
        parts = [f"{number:,} {what}" for what, number in others.items() if number > 0]
        return ", ".join([f"Added {count(self.added, 'sketch')}", *parts])


def _as_notes(kind: NoteKind, prefix: str, notices: Sequence[Notice], total: int) -> Iterator[Note]:
    """Every file is named, but a reason that very many share is given once."""
    by_reason: dict[str, list[Notice]] = {}
    for notice in notices:
        by_reason.setdefault(notice.reason, []).append(notice)
    for reason, alike in by_reason.items():
        if len(alike) > _MOST_NOTED_SINGLY:
            names = ", ".join(notice.name for notice in alike)
            alike = [Notice(f"{len(alike):,} files", f"{reason}: {names}", advice=alike[0].advice)]
        yield from (Note(kind, f"{prefix}{notice}", advice=notice.advice) for notice in alike)
    if total > len(notices):
        yield Note(kind, f"{prefix}{total - len(notices):,} more")


@task(per_category="first", column="columns")
def import_sources(
    collection: Collection,
    sources: Sequence[Path | str] | Path | str,
    *,
    columns: Columns | Sequence[str] | str | None = None,
    pattern: str | None = None,
    encoding: str | None = None,
    y_up: bool = False,
    time_unit: TimeUnit | None = None,
    dates: DateOrder | None = None,
    decimal: DecimalMark | None = None,
    label: str | None = None,
    first: Positive | None = None,
    progress: Progress = SILENT,
) -> ImportReport:
    """Copy the sketches of files, folders, zips and tables of drawings into a collection.

    With no option but `label` and `first`, a source is read as it was the last time.

    sources: one path or several. They are only read.
    columns: a table's roles, as {"name": ["game", "trial"]} or ["name=game,trial"].
        A column may be given by its place, as in {"x": 1}.
    pattern: the fields in paths, as in "{label}_age{age}".
    encoding: that of text tables which are not Unicode.
    y_up: y points up in the source, as in PsychoPy.
    time_unit: what a table's clock counts: s, ms, us or ns.
    dates, decimal: how a table writes them, where its columns leave that open.
    label: one label for all, or "" for none.
    first: only so many of each category.
    """
    paths = [Path(sources)] if isinstance(sources, Path | str) else list(map(Path, sources))
    given = read_options(
        columns,
        pattern=pattern,
        encoding=encoding,
        y_up=y_up,
        time_unit=time_unit,
        dates=dates,
        decimal=decimal,
    )
    options = {p: given or remembered_options(p, collection) or ReadOptions() for p in paths}
    collection.add_sources(paths)
    report = ImportReport()
    read = read_sources(
        paths,
        options=options,
        per_category=first,
        notify=report.take_notice,
        progress=progress,
    )
    found = as_exported(read)
    if label is not None:
        found = (
            replace(item, label=label, label_source="import") if isinstance(item, Entry) else item
            for item in found
        )
    try:
        import_entries(collection, found, progress, report)
        if report.already_there and (dates or decimal):
            report.take_notice(Notice(collection.path.name, _VALUES_STAY))
        report.proposed = proposal_notes(collection) if report.added else ()
        if report.added and label is None:
            report.are_unlabelled = not collection.overview().categories
        return report
    finally:  # also when cancelled, so that going on later gives the same sketches
        if given and (report.added or report.already_there):
            for path in paths:
                remember_options(path, given, collection)


def read_options(columns: Columns | Sequence[str] | None, **others: Any) -> ReadOptions | None:
    """The checked options, or None if nothing is given."""
    if columns is None and all(value in (None, False) for value in others.values()):
        return None
    if isinstance(columns, Mapping):
        return ReadOptions(columns, **others)
    roles: dict[str, str] = {}
    for text in [columns] if isinstance(columns, str) else columns or []:
        role, equals, headings = text.partition("=")
        if not equals:
            raise StudioError(f"{text} is not ROLE=NAME, as in label=category")
        role = role.strip().lower()
        roles[role] = f"{roles[role]},{headings}" if role in roles else headings
    return ReadOptions(roles, **others)


def import_entries(
    collection: Collection,
    found: Iterator[Entry | Unreadable],
    progress: Progress,
    report: ImportReport | None = None,
) -> ImportReport:
    """Publishes the report after each transaction. Cancelling keeps what has arrived."""
    report, follower = report or ImportReport(), Follower(collection)
    had_sketches = collection.count() > 0

    def add(entries: list[Entry]) -> None:
        added = collection.add(entries)
        report.added += added
        report.already_there += len(entries) - added
        report.moved, report.redrawn = len(follower.moved), len(follower.redrawn)
        progress.publish(report)

    for batch in _short_batches(_within_field_limit(collection, found)):
        problems = [item for item in batch if isinstance(item, Unreadable)]
        report.unreadable += len(problems)
        report.problems += problems[: MOST_PROBLEMS_KEPT - len(report.problems)]
        entries = collection.without_erased([item for item in batch if isinstance(item, Entry)])
        report.erased += len(batch) - len(problems) - len(entries)
        add(follower.follow(as_first_read(collection, entries) if had_sketches else entries))
    if waiting := follower.finish():
        add(waiting)
    return report


def _within_field_limit(
    collection: Collection, items: Iterator[Entry | Unreadable]
) -> Iterator[Entry | Unreadable]:
    """A sketch whose fields do not fit is refused alone, so that the others still arrive."""
    known = {each.source_key or each.name for each in collection.fields().users}
    for item in items:
        new = item.fields.keys() - known if isinstance(item, Entry) else set()
        if new and len(known) + len(new) > MOST_FIELDS:
            yield Unreadable(item.name, f"{count(len(new), 'more field')}, but {TOO_MANY_FIELDS}")
        else:
            known |= new
            yield item


def _short_batches(items: Iterator[Entry | Unreadable]) -> Iterator[list[Entry | Unreadable]]:
    """Small enough that an edit never waits long for the file, and that sketches show up early."""
    batch, started = [], time.monotonic()
    for item in items:
        batch.append(item)
        if len(batch) >= _MOST_AT_ONCE or time.monotonic() - started > _MOST_SECONDS:
            yield batch
            batch, started = [], time.monotonic()
    if batch:
        yield batch
