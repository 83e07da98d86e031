"""Finding the sketches that each row of a table is about."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sketchstudio.collection import Collection, Fields, Filter, cells
from sketchstudio.collection.fields import CHECKSUMS
from sketchstudio.errors import StudioError
from sketchstudio.formats.tables import Row, Table, cell_text, read_table
from sketchstudio.progress import SILENT, Progress
from sketchstudio.tasks.annotating.matching import Match, Matcher
from sketchstudio.tasks.annotating.spelled_names import spelled_names
from sketchstudio.tasks.exporting import NAME_HEADINGS, ORIGINAL_NAME, Checksums, is_exported
from sketchstudio.wording import some_of

MOST_BYTES = 1_000_000_000
_PROBED_ROWS = 200


class Joined(NamedTuple):
    """A table's rows, each with the sketches that it is about."""

    table: Table
    keys: list[int]
    """The columns that tell which."""
    rows: list[tuple[Row, Sequence[int]]]
    notes: list[str]
    problems: list[str]

    @property
    def is_about_groups(self) -> bool:
        """As a table of participants is, whose `class` is no drawing's label."""
        return 2 * sum(len(ids) > 1 for _, ids in self.rows) > len(self.rows)


def join(
    collection: Collection,
    path: Path,
    key: str | Sequence[str] | None = None,
    where: Filter = None,
    encoding: str | None = None,
    progress: Progress = SILENT,
) -> Joined:
    """Rows about sketches outside `where` are left out in silence."""
    table = read_table(path, encoding=encoding)
    if path.stat().st_size > MOST_BYTES:
        raise StudioError(f"larger than the limit of {MOST_BYTES // 10**6:,} MB")
    rows: list[Row] = []
    for row in table.rows():
        if len(rows) % 10_000 == 0:
            progress.report(None, f"Reading {path.name}")
        rows.append(row)
    if key:
        columns, names = _given_keys(table.header, collection.fields(), key)
        matcher = Matcher(collection, names)
    else:
        matcher, names = Matcher(collection), ["name"]
        try:
            columns = [_name_column(table.header, rows[:_PROBED_ROWS], matcher)]
        except StudioError:
            if not (spelled := spelled_names(collection, rows[:: len(rows) // _PROBED_ROWS + 1])):
                raise
            matcher = Matcher(collection, names=spelled.names)
            columns, names = [spelled.column], [spelled.pattern]
    keys = [matcher.key([row.cells[column] for column in columns]) for row in rows]
    matches, scope = matcher.match(keys), set(collection.ids(where).tolist())
    by = ", ".join(f"{table.header[c]} as {name}" for c, name in zip(columns, names, strict=True))
    joined = Joined(table, columns, [], [*table.notes, f"Matched by {by}"], [])
    has_passed = cache(collection.has_passed)
    for row, match in zip(rows, map(matches.__getitem__, keys), strict=True):
        if sums := own_checksums(table.header, row, has_passed):
            match = Match([sums.sketch_id])  # its name may mean another drawing by now
        if match.ids:
            joined.rows.append((row, [each for each in match.ids if each in scope]))
        else:
            joined.problems.append(f"{table.place(row.line)}: {match.problem}")
    return joined


def column_called(header: list[str], heading: str) -> int:
    folded = [each.casefold() for each in header]
    if heading.strip().casefold() not in folded:
        raise StudioError(f"no column is called {heading}; there are {some_of(header, 30)}")
    return folded.index(heading.strip().casefold())


def own_checksums(
    header: list[str], row: Row, has_passed: Callable[[str], bool]
) -> Checksums | None:
    """Of a row that this collection exported, unless it has been given to another sketch."""
    if CHECKSUMS not in header:
        return None
    named = dict(zip(header, row.cells, strict=True))
    sums = Checksums.parse(named[CHECKSUMS])
    if sums is None or not has_passed(sums.mark):
        return None
    names = [named[heading] for heading in ("name", ORIGINAL_NAME) if heading in named]
    is_renamed = names and not any(sums.is_unedited("name", name) for name in names)
    # A spreadsheet spoils long ids, so a number that differs is no sign of an edit.
    return None if is_renamed and not cells.is_value(cell_text(names[0]), "number") else sums


def _given_keys(
    header: list[str], fields: Fields, key: str | Sequence[str]
) -> tuple[list[int], list[str]]:
    given = [key] if isinstance(key, str) else key
    parts = [part for each in given for part in ([each] if each in header else each.split(","))]
    columns, names = [], []
    for part in parts:
        heading, _, name = (part, "", "") if part in header else part.partition("=")
        columns.append(column_called(header, heading))
        field = fields.named(name.strip()) if name else fields.find(heading.strip())
        names.append(field.name if field else "name")
    if len(set(names)) < len(names):
        raise StudioError("say which field each key column holds: --key COLUMN=FIELD")
    return columns, names


def _name_column(header: list[str], rows: list[Row], matcher: Matcher) -> int:
    """Of the columns headed like names, the one that names most sketches; else any that does."""

    def found(column: int) -> int:
        keys = [matcher.key([row.cells[column]]) for row in rows]
        matches = matcher.match(keys)
        return sum(bool(matches[key].ids) for key in keys)

    folded = [heading.casefold() for heading in header]
    headings = (ORIGINAL_NAME, *NAME_HEADINGS) if is_exported(header) else NAME_HEADINGS
    usual = [folded.index(heading) for heading in headings if heading in folded]
    if usual and found(best := max(usual, key=found)):
        return best
    # Small numbers, such as an age or a row's number, would match 1.png by chance.
    worded = [
        column
        for column, heading in enumerate(header)
        if heading
        and cells.widened_type(None, [cell_text(r.cells[column]) for r in rows]) == "text"
    ]
    if worded and 2 * found(best := max(worded, key=found)) > len(rows):
        return best
    if usual:
        return usual[0]
    raise StudioError(
        f"no column holds the sketches' names; say which of {some_of(header, 30)} to match by,"
        " with --key COLUMN or --key COLUMN=FIELD"
    )
