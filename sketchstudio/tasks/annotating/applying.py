"""Joining a table to a collection: its columns become annotations and fields, or ratings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sketchstudio.advice import Advice
from sketchstudio.cells import DateOrder, DecimalMark, cell_text, fits, widened_type
from sketchstudio.collection import Collection, Fields, Filter, Step
from sketchstudio.collection.cells import to_cell
from sketchstudio.collection.fields import CHECKSUMS
from sketchstudio.errors import StudioError
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note, Record, Result
from sketchstudio.tasks.annotating.changes import Change, Newer
from sketchstudio.tasks.annotating.columns import targets_of
from sketchstudio.tasks.annotating.edited_cells import edits_in
from sketchstudio.tasks.annotating.joining import Joined, join, taken_as
from sketchstudio.tasks.annotating.loading import load_file, load_frame
from sketchstudio.tasks.annotating.parts import named_strokes, stroke_columns
from sketchstudio.tasks.annotating.ratings import lengthened, ratings_in
from sketchstudio.tasks.exporting import is_stroke_table, ratings_header
from sketchstudio.tasks.participants import proposal_notes
from sketchstudio.tasks.task import task
from sketchstudio.wording import count, some_of

if TYPE_CHECKING:
    import pandas as pd

_Plan = tuple[list[Change], Callable[[], Step | None]]
"""What a table would change, and the edit that does it."""


@dataclass(frozen=True, repr=False)
class AnnotateReport(Result):
    """What applying a table did or, for a preview, would do.

    matched, changed: numbers of sketches.
    changes: each value, with the sketch's `id` and `name`, the `field`, `before` and `after`.
    conflicts: likewise, the table's edits that were not made, as the value has changed here too.
    """

    matched: int
    changed: int
    changes: list[Change]
    notes: Sequence[Note] = ()
    preview: bool = False
    conflicts: Sequence[Change] = ()

    @property
    def problems(self) -> list[Note]:
        """A line for each row or cell that was not applied."""
        return [note for note in self.notes if note.kind == "problem"]

    def records(self) -> Iterator[Record]:
        yield {"matched": self.matched, "changed": self.changed, "unknown": len(self.problems)}

    def _displayed(self) -> Iterator[Record]:
        return (change._asdict() for change in self.changes)

    def __str__(self) -> str:
        verb = "would change" if self.preview else "changed"
        return f"Matched {count(self.matched, 'sketch')}, and {verb} {self.changed:,}"


@task()
def annotate(
    collection: Collection,
    table: "Path | str | pd.DataFrame | pd.Series[Any]",
    *,
    key: str | Sequence[str] | None = None,
    rater: str | None = None,
    raters: str | Sequence[str] | None = None,
    question: str | None = None,
    where: Filter = None,
    encoding: str | None = None,
    dates: DateOrder | None = None,
    decimal: DecimalMark | None = None,
    first_stroke: int | None = None,
    newer: Newer | None = None,
    clear_blank: bool = False,
    preview: bool = False,
    progress: Progress = SILENT,
) -> AnnotateReport:
    """Apply a table as one undo step: its columns become annotations, fields, ratings or parts.

    table: a file, or a DataFrame with a column of names or with the index that `table` gives.
        Of an export, or of a frame from `table`, only the cells that were edited are applied.
    key: `COLUMN` or `COLUMN=FIELD`, or several, to match rows by instead of the name.
    rater: the column of raters, whose other columns are questions. With `question`, they are
        sketches instead.
    raters: columns that each hold one rater's answers to `question`.
    where: which sketches may change.
    encoding, dates, decimal: how to read what the table leaves open.
    first_stroke: whether a table of parts counts strokes from 0 or 1, if it does not show that.
    newer: `keep` or `replace` the values that the table would change back to what they once
        were. By default that is refused, unless checksums show that its author meant it.
        A value that was edited both in an export and here is kept, unless this is `replace`.
    clear_blank: a blank cell erases what is there.
    preview: only tell what would change.
    """
    if (rater or raters) and clear_blank:
        raise StudioError("a blank cell never erases a rating, so blanks cannot be cleared")
    if rater and raters:
        raise StudioError("give either the column that names the rater, or the raters' columns")
    if (raters is not None or question is not None) and not (question and (rater or raters)):
        raise StudioError("ratings in a wide table need both their raters and their question")
    path = Path(table) if isinstance(table, str | Path) else None
    title, prefix = path.name if path else "a DataFrame", f"{path}: " if path else ""
    try:
        if path:
            loaded = load_file(path, encoding, progress)
        else:
            loaded = load_frame(collection, table, sign=not (key or rater or raters))
        loaded.dates, loaded.decimal, header = dates, decimal, loaded.header
        passed: list[Note] = []
        if question:
            loaded, rater = lengthened(collection, loaded, question, rater, raters, passed)
        joined = join(collection, loaded, key, where)
        joined.notes += passed
        if rater:
            changes, edit = _rate(collection, joined, rater, question, title)
        elif columns := stroke_columns(joined):
            pieces, sources, changes = named_strokes(
                collection, joined, columns, first_stroke, clear_blank, newer
            )
            name_pieces = partial(collection.edit.name_pieces, origin=loaded.origin)
            edit = partial(name_pieces, f"Parts from {title}", pieces, sources=sources)
        else:
            changes, edit = _fill(collection, joined, clear_blank, newer, title, progress)
        progress.check()
        proposed = proposal_notes(collection)
        step = None if preview else edit()
    except StudioError as error:
        error.args = (f"{prefix}{error}",)
        raise
    is_ours = loaded.is_exported or is_stroke_table(header) or header == ratings_header(collection)
    if path and not (preview or is_ours):
        collection.add_sources([path])  # the user's own may have columns that an export would drop
    changed = collection.history.changed_by(step) if step else {c.id for c in changes if preview}
    joined.notes += [note for note in proposal_notes(collection) if note not in proposed]
    joined.notes += _conflict_notes(joined.conflicts)
    notes = [Note(n.kind, prefix + n) if n.kind == "problem" else n for n in joined.notes]
    in_order = sorted(dict.fromkeys(notes), key=lambda note: note.kind == "problem")
    return AnnotateReport(
        len(joined.ids), len(changed), changes, in_order, preview, joined.conflicts
    )


def _conflict_notes(conflicts: list[Change]) -> Iterator[Note]:
    for _, name, field, *values in conflicts:
        kept, lost = (f"“{each}”" if each else "blank" for each in values)
        yield Note("left_out", f"{name}: kept {field} {kept}, not the table's {lost}")
    if conflicts:
        text = f"Kept {count(len(conflicts), 'value')} edited both here and in the table"
        advice = Advice({"newer": "replace"}, lead="To take the table's, give")
        yield Note("caution", text, len({each.id for each in conflicts}), advice)


def _fill(
    collection: Collection,
    joined: Joined,
    clear_blank: bool,
    newer: Newer | None,
    title: str,
    progress: Progress,
) -> _Plan:
    table, fields = joined.table, collection.fields()
    targets = targets_of(collection, joined)
    edits = edits_in(collection, joined, targets, clear_blank, newer, progress)
    taken = [
        taken_as(table.header[column], name)
        + _remark(name, fields, edits.values.get(name, {}), joined)
        for column, name in sorted(targets, key=lambda target: target[1] in fields)
        if name in edits.values or (name in fields and not table.is_exported)
    ]
    if taken or not targets:
        took = f"Took {some_of(taken, 12)}" if taken else "It has no other column to take"
        joined.notes.append(Note("assumed", took))
    used = {*dict(targets), *joined.keys}
    unused = [h for column, h in enumerate(table.header) if column not in used and h != CHECKSUMS]
    if any(heading in fields for heading in unused):
        joined.notes.append(Note("left_out", "Measures and results are not applied"))
    if others := [h or "a column with no heading" for h in unused if h not in fields]:
        joined.notes.append(Note("left_out", f"Passed over {some_of(others, 12)}"))
    edit = collection.edit.annotate
    return edits.changes, partial(edit, f"Annotate from {title}", edits.values, origin=edits.origin)


def _remark(name: str, fields: Fields, values: dict[int, Any], joined: Joined) -> str:
    if name in fields and not fields[name].is_users:
        return ""
    before = fields[name].type if name in fields else None
    after = widened_type(before, map(to_cell, values.values())) or "text"
    if after == "text" != before:
        kind = before or "number"
        odd = [cell_text(value) for value in values.values() if not fits(value, kind)]
        if before or (odd and 2 * len(odd) < len(values)):
            cause = f", because of “{odd[0]}”" if odd else ""
            joined.notes.append(Note("caution", f"{name} becomes text, not a {kind} field{cause}"))
    return "" if before else f" (new {after} field)"


def _rate(
    collection: Collection, joined: Joined, rater: str, question: str | None, title: str
) -> _Plan:
    found = ratings_in(collection, joined, rater, question)
    names = dict(zip(joined.ids, collection.values("name", joined.ids), strict=True))
    changes = [
        Change(each.id, names[each.id], f"{heading}, by {each.rater}", "", str(each.answer))
        for heading, (_, ratings) in found.items()
        for each in ratings
    ]
    return changes, partial(collection.edit.add_ratings, f"Ratings from {title}", found)
