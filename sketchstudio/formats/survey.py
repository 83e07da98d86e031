"""A first look at some sources: whether they are tables, and whether their names hold fields."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from sketchstudio.formats import ndjson
from sketchstudio.formats.catalogue import FORMATS
from sketchstudio.formats.contents import FileContents
from sketchstudio.formats.drawing_tables import UnclearError
from sketchstudio.formats.files import File, files_in
from sketchstudio.formats.format import TimeUnit, by_file_name
from sketchstudio.formats.notices import FILE_FAILURES
from sketchstudio.formats.options import AUTOMATIC, ReadOptions
from sketchstudio.formats.origins import Origins
from sketchstudio.formats.patterns import suggested_pattern
from sketchstudio.formats.tables import cell_text
from sketchstudio.progress import Progress

_MOST_NAMES = 2000
_MOST_TABLES_TRIED = 10
_EXAMPLE_LETTERS = 80


@dataclass(frozen=True)
class Survey:
    is_tables: bool
    """The sources hold tables and no other drawings."""
    stems: list[str]
    """The first files' names, less their suffixes."""
    pattern: str | None
    """One that fits the names, if the files have no categories and their names have structure."""


@dataclass(frozen=True)
class TableOutline:
    name: str
    examples: dict[str, str] = field(default_factory=dict)
    """Each heading, with the start of its first value."""
    columns: dict[str, list[str]] = field(default_factory=dict)
    """The headings by role, as far as they are known."""
    per_row: str | None = None
    encoding: str | None = None
    """None unless it is a text file."""
    time_unit: TimeUnit | None = None
    doubts: set[str] = field(default_factory=set)
    """The options that would settle how its dates or numbers are written."""


def survey(sources: Sequence[Path], progress: Progress) -> Survey:
    """A source that cannot be listed counts for nothing: reading it will say why."""
    table_stems, other_stems = [], []
    for source in sources:
        with suppress(*FILE_FAILURES), files_in(source, progress) as found:
            files = [file for file in found if isinstance(file, File)]
            origins = Origins(source, files, None)
            for file in files:
                progress.check()
                origin, form = origins.of(file), FORMATS.get(file.suffix)
                if FileContents(file).is_table(AUTOMATIC):
                    table_stems.append(origin.stem)
                    continue
                other_stems.append(origin.stem)
                names_itself = form is ndjson.FORMAT or (form and form.category is by_file_name)
                if origin.folder or origin.fields or names_itself:
                    return Survey(False, [], None)
    stems = other_stems or table_stems
    spread = stems[:: len(stems) // _MOST_NAMES + 1]
    pattern = suggested_pattern(spread) if other_stems else None
    return Survey(bool(stems) and not other_stems, stems[:_MOST_NAMES], pattern)


def outline(
    sources: Sequence[Path], options: ReadOptions, progress: Progress
) -> TableOutline | None:
    """Outline the first table that holds drawings, or else the first table."""
    outlines: list[TableOutline] = []
    for source in sources[:_MOST_TABLES_TRIED]:
        with suppress(*FILE_FAILURES), files_in(source, progress) as found:
            contents = (FileContents(file) for file in found if isinstance(file, File))
            for content in (each for each in contents if each.is_table(options)):
                progress.check()
                outlines.append(_outline(content, options))
                if outlines[-1].per_row:
                    return outlines[-1]
                if len(outlines) >= _MOST_TABLES_TRIED:
                    return outlines[0]
    return outlines[0] if outlines else None


def _outline(content: FileContents, options: ReadOptions) -> TableOutline:
    name = content.file.name
    try:
        drawings = content.table(options)
    except FILE_FAILURES:
        return TableOutline(name, encoding=options.encoding or "utf-8")
    table, rows = drawings.table, drawings.sample[:100]
    examples = {
        heading: next(filter(None, (cell_text(row[i])[:_EXAMPLE_LETTERS] for row in rows)), "")
        for i, heading in enumerate(drawings.header)
    }
    doubts = {str(each.doubt) for each in table.formats if each.doubt}
    known = TableOutline(name, examples, options.headings(), None, table.encoding, doubts=doubts)
    try:
        layout = drawings.find_layout()
    except UnclearError as error:
        layout = error.layout
    except FILE_FAILURES:
        return known
    return replace(
        known, columns=layout.columns(), per_row=layout.per_row, time_unit=layout.time_unit
    )
