"""A first look at some sources: whether they are tables, and whether their names hold fields."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from sketchstudio.errors import StudioError
from sketchstudio.formats import ndjson
from sketchstudio.formats.catalogue import FORMATS
from sketchstudio.formats.cutting import Content
from sketchstudio.formats.drawing_tables import DrawingTable, UnclearError
from sketchstudio.formats.drawing_tables.reader import first_rows, unique_headings
from sketchstudio.formats.failures import FILE_FAILURES
from sketchstudio.formats.files import File, files_in
from sketchstudio.formats.format import by_file_name
from sketchstudio.formats.options import AUTOMATIC, ReadOptions
from sketchstudio.formats.origins import Origins
from sketchstudio.formats.paths import Pattern
from sketchstudio.formats.tables import Table, cell_text
from sketchstudio.progress import Progress

_MOST_NAMES = 2000
_MOST_TABLES_TRIED = 10
_MOST_PARTS = 12
_LEAST_FITTING = 0.9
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
                if Content(file).is_table(AUTOMATIC):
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
    """Of the first table that holds drawings, or else of the first table."""
    outlines: list[TableOutline] = []
    for source in sources[:_MOST_TABLES_TRIED]:
        with suppress(*FILE_FAILURES), files_in(source, progress) as found:
            contents = (Content(file) for file in found if isinstance(file, File))
            for content in (each for each in contents if each.is_table(options)):
                progress.check()
                outlines.append(_outline(content, options))
                if outlines[-1].per_row:
                    return outlines[-1]
                if len(outlines) >= _MOST_TABLES_TRIED:
                    return outlines[0]
    return outlines[0] if outlines else None


def _outline(content: Content, options: ReadOptions) -> TableOutline:
    name = content.file.name
    try:
        table = content.table(options)
        examples = _examples(table)
    except FILE_FAILURES:
        return TableOutline(name, encoding=options.encoding or "utf-8")
    try:
        layout = DrawingTable(table, options.columns).layout
    except UnclearError as error:
        layout = error.layout
    except FILE_FAILURES:
        return TableOutline(name, examples, options.headings(), None, table.encoding)
    return TableOutline(name, examples, layout.columns(), layout.per_row, table.encoding)


def _examples(table: Table) -> dict[str, str]:
    rows = first_rows(table, 100)
    return {
        heading: next(filter(None, (cell_text(row[i])[:_EXAMPLE_LETTERS] for row in rows)), "")
        for i, heading in enumerate(unique_headings(table.header))
    }


def suggested_pattern(stems: Sequence[str]) -> str | None:
    """For names such as cat_age4_12. A camera's IMG_0412 has no part that says anything."""
    for separator in "_- ":
        names = [stem.split(separator) for stem in stems if not re.search("[{}]", stem)]
        width = min(Counter(map(len, names)).most_common(1), default=(0, 0))[0]
        enough = sum(len(name) >= width for name in names)
        if not 1 < width <= _MOST_PARTS or 5 * enough < 4 * len(stems):
            continue
        parts = [set(part) for part in zip(*(n for n in names if len(n) == width), strict=True)]
        count = sum(len(name) == width for name in names)
        words = [values for values in parts if len(values) > 1 and _are_words(values)]
        repeated = [values for values in parts if 1 < len(values) < count]
        if not words and all(value.isdigit() for values in repeated for value in values):
            continue
        label = max(words, key=lambda values: (len(values) < count, len(values)), default=None)
        pieces: list[str] = []
        for number, values in enumerate(parts, 1):
            piece = "{label}" if values is label else _piece(values, number)
            pieces.append(f"{{part{number}}}" if "{" in piece and piece in pieces else piece)
        if _fits_nearly_all(pattern := separator.join(pieces), stems):
            return pattern
    return None


def _fits_nearly_all(text: str, stems: Sequence[str]) -> bool:
    try:
        pattern = Pattern(text)
    except StudioError:
        return False
    return sum(pattern.match([stem]) is not None for stem in stems) >= _LEAST_FITTING * len(stems)


def _are_words(values: set[str]) -> bool:
    return all(re.fullmatch(r"[^\W\d_]+([ '-][^\W\d_]+)*", value) for value in values)


def _piece(values: set[str], number: int) -> str:
    if len(values) == 1 and not min(values).isdigit():
        return min(values)
    starts = {value.rstrip("0123456789") for value in values}
    if len(starts) == 1 and (start := min(starts)).isalpha() and start not in values:
        return f"{start}{{{start}}}"
    return f"{{part{number}}}"
