"""Joining a table to a collection: its columns become annotations and fields, or ratings."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from sketchstudio.collection import Collection, Fields, Filter, Step, cells
from sketchstudio.collection.fields import CHECKSUMS
from sketchstudio.collection.ratings import question_named
from sketchstudio.errors import StudioError
from sketchstudio.formats.tables import cell_text
from sketchstudio.progress import SILENT, Progress
from sketchstudio.tasks.annotating.joining import Joined, join, own_checksums
from sketchstudio.tasks.annotating.ratings import ratings_in
from sketchstudio.tasks.exporting import checksums, is_exported, stroke_table, targets_of
from sketchstudio.tasks.team import ratings_header
from sketchstudio.wording import count, some_of

_Columns = dict[str, dict[int, Any]]


class AnnotateReport(NamedTuple):
    matched: int
    changed: int
    """Sketches, of those that were matched."""
    notes: list[str]
    """Which columns were taken as what, and anything that was guessed."""
    problems: list[str]
    """A line for each row that was not applied."""

    def __str__(self) -> str:
        return f"Matched {count(self.matched, 'sketch')}, and changed {self.changed:,}"


def annotate(
    collection: Collection,
    table: Path | str,
    *,
    key: str | Sequence[str] | None = None,
    rater: str | None = None,
    where: Filter = None,
    encoding: str | None = None,
    clear_blank: bool = False,
    progress: Progress = SILENT,
) -> AnnotateReport:
    """One undo step. A blank cell leaves what is there, unless `clear_blank`.

    A `key` is `COLUMN` or `COLUMN=FIELD`; without one, rows are matched by name. If `rater`
    names the column of raters, the other columns are ratings, with several rows to a sketch.
    A table with one row per stroke names the sketches' parts.
    """
    path = Path(table)
    if rater and clear_blank:
        raise StudioError("a blank cell never erases a rating; leave out --clear-blank")
    try:
        joined = join(collection, path, key, where, encoding, progress)
        if rater:
            return _rate(collection, path, joined, rater, progress)
        header, fields = joined.table.header, collection.fields()
        if strokes := stroke_table.stroke_columns(header, joined.rows):
            return _name_strokes(collection, path, joined, strokes, clear_blank)
        targets = targets_of(header, fields, joined.keys, joined.is_about_groups)
        wanted = _wanted(collection, joined, targets, clear_blank)
        notes = [*joined.notes, *_leave_what_is_the_same(collection, wanted, is_exported(header))]
        _check_types(wanted, fields)
    except StudioError as error:
        raise StudioError(f"{path}: {error}") from error
    progress.check()
    if not is_exported(header):  # the user's own may have columns that an export would drop
        collection.add_sources([path])
    step = collection.edit.annotate(f"Annotate from {path.name}", wanted)
    notes += _roles(joined, targets, fields, collection.fields())
    return _report(collection, path, joined._replace(notes=notes), step)


def _rate(
    collection: Collection, path: Path, joined: Joined, rater: str, progress: Progress
) -> AnnotateReport:
    found = ratings_in(collection, joined, rater)
    progress.check()
    if joined.table.header != ratings_header(collection):
        collection.add_sources([path])
    step = collection.edit.add_ratings(f"Ratings from {path.name}", found.columns)
    joined.notes.extend(found.notes)
    joined.problems.extend(found.problems)
    fields = collection.fields()
    names = {heading: question_named(fields, heading).name for heading in found.columns}
    joined.notes.extend(f"{h} is the field {name}" for h, name in names.items() if h != name)
    return _report(collection, path, joined, step)


def _name_strokes(
    collection: Collection,
    path: Path,
    joined: Joined,
    columns: stroke_table.StrokeColumns,
    clear_blank: bool,
) -> AnnotateReport:
    found = stroke_table.named_strokes(collection, joined.table, joined.rows, columns, clear_blank)
    if joined.table.header != list(stroke_table.COLUMNS):
        collection.add_sources([path])
    title = f"Parts from {path.name}"
    step = collection.edit.name_pieces(title, found.names, sources=found.sources)
    joined.problems.extend(found.problems)
    joined.notes.append(found.note)
    return _report(collection, path, joined, step)


def _report(
    collection: Collection, path: Path, joined: Joined, step: Step | None
) -> AnnotateReport:
    return AnnotateReport(
        len({sketch_id for _, ids in joined.rows for sketch_id in ids}),
        len(collection.history.changed_by(step)) if step else 0,
        joined.notes,
        [f"{path}: {problem}" for problem in joined.problems],
    )


def _wanted(
    collection: Collection, joined: Joined, targets: dict[int, str], clear_blank: bool
) -> _Columns:
    """Each field's new values. In the collection's own export, only the cells edited since."""
    header, has_passed = joined.table.header, cache(collection.has_passed)
    wanted: _Columns = defaultdict(dict)
    by_model = {}
    for row, ids in joined.rows:
        named = dict(zip(header, row.cells, strict=True))
        sums = own_checksums(header, row, has_passed)
        for column, name in targets.items():
            cell = row.cells[column]
            if sums and sums.is_unedited(header[column], cell):
                continue
            value = _value(name, cell)
            is_given = value is not None or clear_blank
            for sketch_id in ids:
                values = wanted[name]
                if is_given and values.setdefault(sketch_id, value) != value:
                    key = cell_text(row.cells[joined.keys[0]])
                    raise StudioError(
                        f"{joined.table.place(row.line)} gives {key}"
                        f" a second, different {header[column]}; nothing was changed."
                        " If several people rated it, name their column with --rater"
                    )
                if name == "label" and not sums and named.get("label_source") == "model":
                    by_model[sketch_id] = "model"
    in_order = {name: wanted[name] for name in targets.values() if name in wanted}
    return in_order | {"label_source": by_model} if by_model else in_order


def _value(name: str, cell: Any) -> Any:
    text = cell_text(cell)
    if not text.strip():
        return None
    if name == "note":
        return text
    return text.strip() if isinstance(cell, str) or name in ("label", "tags", "excluded") else cell


def _leave_what_is_the_same(collection: Collection, wanted: _Columns, exported: bool) -> list[str]:
    """Drops the cells that only spell the stored value another way. Returns notes."""
    notes = []
    for field in collection.fields().users:
        values = wanted.get(field.name, {})
        ids = list(values)
        stored = collection.columns([field.name], ids, as_given=True)[field.name]
        mangled = []
        for sketch_id, old in zip(ids, stored, strict=True):
            new = values[sketch_id]
            if cell_text(old) == cell_text(new) or (
                field.type != "text" and checksums.is_same(old, new)
            ):
                del values[sketch_id]
            elif exported and checksums.is_mangled(cell_text(old), cell_text(new)):
                mangled.append(f"{old} into {values.pop(sketch_id)}")
        if mangled:
            notes.append(
                f"{field.name}: a spreadsheet has turned {some_of(mangled, 1)}; left as they were"
            )
    if by_model := wanted.get("label_source"):
        ids = list(by_model)
        for sketch_id, label in zip(ids, collection.values("label", ids), strict=True):
            if wanted["label"].get(sketch_id) in (label, None):
                del by_model[sketch_id]
    return notes


def _check_types(wanted: _Columns, fields: Fields) -> None:
    """Other fields become text to hold such a value, but a date would lose its meaning."""
    for name, values in wanted.items():
        if name == "excluded" or (name in fields and fields[name].type == "date"):
            kind = fields[name].type
            if misfits := [v for v in values.values() if not cells.fits(cells.to_cell(v), kind)]:
                raise StudioError(
                    f"{name} takes {cells.EXPECTED[kind]}, not “{misfits[0]}”; nothing was changed"
                )


def _roles(joined: Joined, targets: dict[int, str], before: Fields, after: Fields) -> list[str]:
    header, taken = joined.table.header, []
    for column, name in targets.items():
        role = name
        if name in after and after[name].is_users:
            role = f"the {'' if name in before else 'new '}{after[name].type} field {name}"
            if name in before and before[name].type != after[name].type:
                role += f" (it was {before[name].type})"
        if name in after:
            taken.append(f"{header[column]} as {role}")
    unused = [
        heading or "a column with no heading"
        for column, heading in enumerate(header)
        if column not in (*targets, *joined.keys) and heading != CHECKSUMS
    ]
    lines = [f"Took {', '.join(taken)}" if taken else "It has no other column to take"]
    return [*lines, f"Passed over {some_of(unused, 5)}"] if unused else lines
