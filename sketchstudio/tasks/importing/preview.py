"""The first drawings of a source as they will come in, before anything is imported."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from sketchstudio.arrays import Pixels
from sketchstudio.formats import Notice, ReadOptions, Unreadable
from sketchstudio.formats.sources import read_start
from sketchstudio.formats.survey import TableOutline, outline, survey
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Entry
from sketchstudio.tasks.browsing import thumbnail
from sketchstudio.tasks.importing.remembered import remembered_options

DRAWINGS_SHOWN = 12
_MOST_ROWS = 50_000
_MOST_PROBLEMS = 20


class ImportProposal(NamedTuple):
    """What to show the user before these sources are read."""

    options: ReadOptions
    """To start from."""
    is_answered: bool
    """They are the user's own from an earlier time."""
    example_name: str


@dataclass
class ImportPreview:
    entries: list[Entry] = field(default_factory=list)
    thumbnails: list[Pixels] = field(default_factory=list)
    problems: list[Notice] = field(default_factory=list)
    notes: list[Notice] = field(default_factory=list)
    table: TableOutline | None = None


def propose_import(sources: Sequence[Path], progress: Progress = SILENT) -> ImportProposal | None:
    """What to ask before importing, or None if the sources leave nothing to choose."""
    found = survey(sources, progress)
    example = found.stems[0] if found.stems else ""
    earlier = [remembered_options(source) for source in sources]
    if earlier[0] is not None and all(each == earlier[0] for each in earlier):
        return ImportProposal(earlier[0], True, example)
    if found.is_tables or found.pattern:
        return ImportProposal(ReadOptions(pattern=found.pattern), False, example)
    return None


def preview_import(
    sources: Sequence[Path], options: ReadOptions, size: int, progress: Progress = SILENT
) -> ImportPreview:
    """The first drawings as they will come in, with thumbnails of `size` pixels."""
    shown = ImportPreview(table=outline(sources, options, progress))
    for item in (
        i for source in sources for i in read_start(source, options, _MOST_ROWS, progress)
    ):
        if isinstance(item, Entry):
            shown.entries.append(item)
            shown.thumbnails.append(thumbnail(item.sketch, size, cached=False))
        else:
            (shown.problems if isinstance(item, Unreadable) else shown.notes).append(item)
        if len(shown.entries) == DRAWINGS_SHOWN or len(shown.problems) == _MOST_PROBLEMS:
            break
    is_about_files = shown.entries and shown.table and not (shown.table.per_row or options.columns)
    if is_about_files and not shown.problems:  # such as ratings beside the pictures
        shown.table = None
    return shown


def with_role(
    options: ReadOptions, roles: dict[str, list[str]], heading: str, role: str | None
) -> ReadOptions:
    """The options once a column has this role, or none. `roles` are those that the user sees."""
    columns = dict(options.columns)
    for other, headings in roles.items():
        if heading in headings:
            columns[other] = [each for each in headings if each != heading]
    if role == "name":
        columns[role] = [*(each for each in roles.get(role, []) if each != heading), heading]
    elif role:
        columns[role] = [heading]
    return replace(options, columns=columns)
