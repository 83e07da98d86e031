"""Finding the sketches that each row of a table is about."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from sketchstudio.advice import Advice
from sketchstudio.cells import cell_text, value_of, widened_type
from sketchstudio.collection import Collection, Fields, Filter
from sketchstudio.collection.fields import CHECKSUMS
from sketchstudio.errors import StudioError
from sketchstudio.formats.tables import Row
from sketchstudio.headings import DRAWING, OWN_NAME, PERHAPS_DRAWING, matching
from sketchstudio.locations import safe_name
from sketchstudio.result import Note
from sketchstudio.tasks.annotating.changes import Change
from sketchstudio.tasks.annotating.loading import LoadedTable
from sketchstudio.tasks.annotating.matching import Key, Match, Matcher
from sketchstudio.tasks.annotating.respelling import is_respelled
from sketchstudio.tasks.annotating.spelled_names import spelled_names
from sketchstudio.tasks.exporting import ORIGINAL_NAME, Checksums
from sketchstudio.wording import count, some_of

SORTED_APART = (
    "the column {} has been sorted apart from the names, so its rows describe other sketches;"
    " nothing was changed. Undo that sort, and sort whole rows"
)
_PROBED_ROWS = 200
# In a tie a file's name comes before an id, which may only number the rows.
_NAMES = (*OWN_NAME, "filename|image", *DRAWING, *PERHAPS_DRAWING)
_WITNESSES = ("strokes", "ink_area", "width")


@dataclass
class Joined:
    """A table's rows, each with the sketches that it is about."""

    table: LoadedTable
    keys: list[int]
    """The columns that tell which."""
    notes: list[Note]
    rows: list[tuple[Row, Sequence[int]]] = field(default_factory=list)
    sums: dict[int, Checksums] = field(default_factory=dict)
    """By line: those of the row's sketch, if this collection exported it."""
    displaced: dict[int, Checksums] = field(default_factory=dict)
    """By line: those that stand in a row which now names another sketch."""
    conflicts: list[Change] = field(default_factory=list)
    """The table's edits that were not made, as the collection's value has changed too."""

    @property
    def ids(self) -> list[int]:
        return list(dict.fromkeys(sketch_id for _, ids in self.rows for sketch_id in ids))

    @property
    def is_about_groups(self) -> bool:
        """Whether rows are about several sketches each, as in a table of participants.

        Its `class` is then no drawing's label.
        """
        return 2 * sum(len(ids) > 1 for _, ids in self.rows) > len(self.rows)

    def cell(self, row: Row, heading: str) -> Any:
        header = self.table.header
        return row.cells[header.index(heading)] if heading in header else ""

    def problem(self, row: Row, cause: str) -> None:
        self.notes.append(Note("problem", f"{self.table.place(row.line)}: {cause}"))


def join(
    collection: Collection, table: LoadedTable, key: str | Sequence[str] | None, where: Filter
) -> Joined:
    """Rows about sketches outside `where` are left out in silence."""
    rows, fields = table.body, collection.fields()
    if key:
        columns, names = _given_keys(table, fields, key)
        matcher = Matcher(collection, names)
    else:
        column, name, matcher = _found_key(collection, table)
        columns, names = [column], [name]
    typed = {
        c for c, n in zip(columns, names, strict=True) if n in fields and fields[n].type != "text"
    }
    keys = [
        matcher.key(
            [table.formats[c].read(r.cells[c]) if c in typed else r.cells[c] for c in columns]
        )
        for r in rows
    ]
    by_key, scope = matcher.match(keys), set(collection.ids(where).tolist())
    by = ", ".join(taken_as(table.header[c], name) for c, name in zip(columns, names, strict=True))
    notes = [*table.file_notes, f"Matched by {by}"]
    joined = Joined(table, columns, [Note("assumed", note) for note in notes])
    exported = {}
    if CHECKSUMS in table.header:
        exported = _match_exported(collection, joined, [by_key[key] for key in keys])
    for row, key in zip(rows, keys, strict=True):
        match = exported.get(row.line) or by_key[key]
        if match.ids:
            joined.rows.append((row, [each for each in match.ids if each in scope]))
        else:
            joined.problem(row, match.problem)
    # A row of units or totals must not hide how the columns are written.
    table.formats = LoadedTable(table.header, [row for row, _ in joined.rows], table).formats
    if table.is_exported:
        _check_rows_are_whole(collection, joined)
    return joined


def taken_as(heading: str, name: str) -> str:
    return name if heading.casefold() == name.casefold() else f"{heading} as {name}"


def _match_exported(
    collection: Collection, joined: Joined, by_name: list[Match]
) -> dict[int, Match]:
    """Pair each row that this collection exported with its checksums, and so with its sketch."""
    has_passed, ids = cache(collection.has_passed), collection.ids().tolist()
    names = dict(zip(ids, collection.values("name", ids), strict=True))
    heading = ORIGINAL_NAME if ORIGINAL_NAME in joined.table.header else "name"
    matches, renamed = {}, {}
    for row, (named, _) in zip(joined.table.body, by_name, strict=True):
        sums = Checksums.parse(joined.cell(row, CHECKSUMS))
        if sums is None or not has_passed(sums.mark):
            continue
        name = cell_text(joined.cell(row, heading))
        is_spoiled = not named and is_respelled(names.get(sums.sketch_id, ""), name)
        # The name may mean another drawing by now, so the one that was exported decides.
        if not name or sums.is_unedited("name", name) or is_spoiled or sums.sketch_id in named:
            joined.sums[row.line], matches[row.line] = sums, Match([sums.sketch_id])
        else:
            joined.displaced[row.line], renamed[row.line] = sums, named
    exported = {each.sketch_id: each for each in joined.displaced.values()}
    for line, named in renamed.items():
        if len(named) == 1 and named[0] in exported:
            joined.sums[line] = exported[named[0]]
    return matches


def _check_rows_are_whole(collection: Collection, joined: Joined) -> None:
    """Columns that nobody edits tell whether part of an exported table was sorted alone."""
    if moved := len(joined.displaced.keys() & joined.sums.keys()):
        text = f"{count(moved, 'row')} were only partly sorted. Each cell stays with its sketch"
        joined.notes.append(Note("caution", text))
    rows = [(r, ids[0]) for r, ids in joined.rows if len(ids) == 1 and not moved]
    measures = [heading for heading in _WITNESSES if heading in joined.table.header]
    stored = collection.columns(["name", *measures], [sketch_id for _, sketch_id in rows])
    for heading in measures:
        given = np.array([value_of(joined.cell(row, heading), "number") for row, _ in rows], float)
        true = np.array(stored[heading], float)
        differ = ~np.isclose(given, true, equal_nan=True)
        if differ.any() and np.allclose(np.sort(given), np.sort(true), equal_nan=True):
            raise StudioError(SORTED_APART.format(heading))
    if ORIGINAL_NAME in joined.table.header:  # a folder's table, whose `name` is the file's
        files = [PurePosixPath(cell_text(joined.cell(row, "name"))).stem for row, _ in rows]
        stems = [safe_name(PurePosixPath(name).stem) for name in stored["name"]]
        wrong = [(a, b) for a, b in zip(files, stems, strict=True) if not a.startswith(b)]
        if {file for file, _ in wrong} & {stem for _, stem in wrong}:
            raise StudioError(SORTED_APART.format(ORIGINAL_NAME))


def _given_keys(
    table: LoadedTable, fields: Fields, key: str | Sequence[str]
) -> tuple[list[int], list[str]]:
    header, given = table.header, [key] if isinstance(key, str) else key
    parts = [part for each in given for part in ([each] if each in header else each.split(","))]
    columns, names = [], []
    for part in parts:
        heading, _, name = (part, "", "") if part in header else part.partition("=")
        columns.append(table.column_called(heading))
        found = fields.named(name.strip()) if name else fields.find(heading.strip())
        names.append(found.name if found else "name")
    if len(set(names)) < len(names):
        advice = Advice({"key": "COLUMN=FIELD"})
        raise StudioError("say which field each key column holds", advice=advice)
    return columns, names


def _found_key(collection: Collection, table: LoadedTable) -> tuple[int, str, Matcher]:
    """The column that names the sketches, what it holds, and the matcher of its cells."""
    matcher, rows = Matcher(collection), table.body
    if (column := _name_column(table, matcher)) is not None:
        if table.header[column] == "id":
            _check_not_our_ids(collection, matcher, [row.cells[column] for row in rows])
        return column, "name", matcher
    if spelled := spelled_names(collection, rows[:: len(rows) // _PROBED_ROWS + 1]):
        return spelled.column, spelled.pattern, Matcher(collection, names=spelled.names)
    if usual := matching(table.header, _NAMES):
        return usual[0], "name", matcher
    fields, problem = collection.fields(), "no column holds the sketches' names"
    if shared := [h for h in table.header if (field := fields.find(h)) and field.is_users]:
        raise StudioError(
            f"{problem}; say which columns to match. The sketches also have {some_of(shared, 10)}",
            advice=Advice({"key": ",".join(shared)}),
        )
    raise StudioError(
        f"{problem}; say which of {some_of([*filter(None, table.header)], 30)} is the key,"
        " and which field it holds",
        advice=Advice({"key": "COLUMN"}, {"key": "COLUMN=FIELD"}),
    )


def _check_not_our_ids(collection: Collection, matcher: Matcher, cells: list[Any]) -> None:
    """A saved DataFrame's id 1 is the first sketch, which need not be the one called 1.png."""
    ids: dict[Key, int] = {(str(each),): each for each in collection.ids().tolist()}
    matches = matcher.match(matcher.key([cell]) for cell in cells)
    if all(key in ids for key in matches) and any(
        each != ids[key] for key, match in matches.items() for each in match.ids
    ):
        raise StudioError(
            "id could hold the sketches' names, or the ids of a saved DataFrame, which needs its"
            " column name too; nothing was changed. If they are names, make id the key",
            advice=Advice({"key": "id"}),
        )


def _name_column(table: LoadedTable, matcher: Matcher) -> int | None:
    """Of the columns headed like names, the one that names most sketches; else any that does."""
    header, rows = table.header, table.body[:_PROBED_ROWS]

    def found(column: int) -> int:
        keys = [matcher.key([row.cells[column]]) for row in rows]
        matches = matcher.match(keys)
        return sum(bool(matches[key].ids) for key in keys)

    if table.is_exported and (own := [h for h in (ORIGINAL_NAME, "name") if h in header]):
        return max(map(header.index, own), key=found)
    usual = matching(header, _NAMES)
    if usual and found(best := max(usual, key=found)):
        return best
    # Small numbers, such as an age or a row's number, would match 1.png by chance.
    worded = [
        column
        for column, heading in enumerate(header)
        if heading and widened_type(None, [cell_text(r.cells[column]) for r in rows]) == "text"
    ]
    if worded and 2 * found(best := max(worded, key=found)) > len(rows):
        return best
    return None
