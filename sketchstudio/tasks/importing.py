"""Copying sketches into a collection, and where collections live until the user says otherwise."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sketchstudio.collection import SUFFIX, Collection
from sketchstudio.errors import StudioError
from sketchstudio.formats import Unreadable, read_sources
from sketchstudio.locations import atomically, data_folder, safe_name
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Entry
from sketchstudio.starter import starter_entries
from sketchstudio.wording import count

MOST_PROBLEMS_KEPT = 10_000
_MOST_AT_ONCE = 2_000
_MOST_SECONDS = 0.25


@dataclass
class ImportReport:
    added: int = 0
    already_there: int = 0
    unreadable: int = 0
    problems: list[Unreadable] = field(default_factory=list)

    def __str__(self) -> str:
        parts = [f"Added {count(self.added, 'sketch')}"]
        parts += [f"{self.already_there:,} already there"] * bool(self.already_there)
        parts += [f"{self.unreadable:,} unreadable"] * bool(self.unreadable)
        return ", ".join(parts)


def import_sources(
    collection: Collection,
    sources: Sequence[Path],
    *,
    label: str | None = None,
    per_category: int | None = None,
    progress: Progress = SILENT,
) -> ImportReport:
    """`label` overrides the sources' categories, and an empty one leaves sketches unlabelled."""
    for source in sources:
        collection.add_source(source)
    found = read_sources(sources, per_category=per_category, progress=progress)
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
    report = ImportReport()
    for batch in _short_batches(found):
        entries = [item for item in batch if isinstance(item, Entry)]
        problems = [item for item in batch if isinstance(item, Unreadable)]
        added = collection.add(entries)
        report.added += added
        report.already_there += len(entries) - added
        report.unreadable += len(problems)
        report.problems += problems[: MOST_PROBLEMS_KEPT - len(report.problems)]
        progress.publish(report)
    return report


def collection_for(sources: Sequence[Path], title: str | None = None) -> Collection:
    """The collection in the user's data folder that these sources always open into."""
    paths = sorted(source.resolve() for source in sources)
    key = hashlib.sha256(b"\0".join(map(bytes, paths))).hexdigest()[:12]
    named_after = paths[0] if len(paths) == 1 else paths[0].parent
    name = safe_name(title or (named_after.name if named_after.is_dir() else named_after.stem))
    return Collection(data_folder(f"collections/{key}") / f"{name}{SUFFIX}", create=True)


def named_collection(title: str) -> Collection:
    return Collection(data_folder("collections") / f"{safe_name(title)}{SUFFIX}", create=True)


def new_collection(title: str) -> Collection:
    if (data_folder("collections") / f"{safe_name(title)}{SUFFIX}").exists():
        raise StudioError(
            f"there is already a collection called {title}, in {data_folder('collections')}"
        )
    return named_collection(title)


def starter_path() -> Path:
    return data_folder("collections").absolute() / f"Starter{SUFFIX}"


def starter_collection() -> Collection:
    """Drawn on first use, and from then on the user's to change."""
    path = starter_path()
    if not path.exists():
        with atomically(path) as staged, Collection(staged, create=True) as collection:
            collection.add(starter_entries())
    return Collection(path)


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
