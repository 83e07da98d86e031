"""Copying sketches into a collection."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sketchstudio.collection import Collection
from sketchstudio.formats import Unreadable, read_sources
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Entry
from sketchstudio.tasks.folder_export import as_exported
from sketchstudio.tasks.following import Follower
from sketchstudio.wording import count

MOST_PROBLEMS_KEPT = 10_000
_MOST_AT_ONCE = 2_000
_MOST_SECONDS = 0.25


@dataclass
class ImportReport:
    added: int = 0
    already_there: int = 0
    unreadable: int = 0
    moved: int = 0
    """Of those already there: followed to their files' new names."""
    redrawn: int = 0
    """Files that hold another drawing now. The earlier drawings are kept, under other names."""
    problems: list[Unreadable] = field(default_factory=list)

    def __str__(self) -> str:
        others = {
            "already there": self.already_there - self.moved,
            "followed to a new name": self.moved,
            "changed in the source (the earlier drawing is kept)": self.redrawn,
            "unreadable": self.unreadable,
        }
        parts = [f"{number:,} {what}" for what, number in others.items() if number > 0]
        return ", ".join([f"Added {count(self.added, 'sketch')}", *parts])


def import_sources(
    collection: Collection,
    sources: Sequence[Path | str] | Path | str,
    *,
    label: str | None = None,
    per_category: int | None = None,
    progress: Progress = SILENT,
) -> ImportReport:
    """`label` overrides the sources' categories, and an empty one leaves sketches unlabelled."""
    paths = [Path(sources)] if isinstance(sources, Path | str) else list(map(Path, sources))
    collection.add_sources(paths)
    found = as_exported(read_sources(paths, per_category=per_category, progress=progress))
    if label is not None:
        found = (
            replace(item, label=label, label_source="import") if isinstance(item, Entry) else item
            for item in found
        )
    return import_entries(collection, found, progress)


def import_entries(
    collection: Collection, found: Iterator[Entry | Unreadable], progress: Progress
) -> ImportReport:
    """Publishes the report after each transaction. Cancelling keeps what has arrived."""
    report, follower = ImportReport(), Follower(collection)

    def add(entries: list[Entry]) -> None:
        added = collection.add(entries)
        report.added += added
        report.already_there += len(entries) - added
        report.moved, report.redrawn = len(follower.moved), len(follower.redrawn)
        progress.publish(report)

    for batch in _short_batches(found):
        problems = [item for item in batch if isinstance(item, Unreadable)]
        report.unreadable += len(problems)
        report.problems += problems[: MOST_PROBLEMS_KEPT - len(report.problems)]
        add(follower.follow(item for item in batch if isinstance(item, Entry)))
    if waiting := follower.finish():
        add(waiting)
    return report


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
