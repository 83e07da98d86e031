"""Settling each difference between two collections, and saving the result as one undo step."""

import json
from collections import Counter, defaultdict
from collections.abc import Container, Mapping
from datetime import UTC, datetime
from typing import Any

from sketchstudio.collection.cells import fits, widened_type
from sketchstudio.collection.database import Connection, Database
from sketchstudio.collection.history import History, Recording, has_changes
from sketchstudio.collection.merging.differences import (
    Column,
    Difference,
    Differences,
    Place,
    columns_of,
    read,
)
from sketchstudio.collection.merging.lineage import UNKNOWN, Lineages, Version
from sketchstudio.collection.merging.pairing import copy_drawings, pair_fields, pair_sketches
from sketchstudio.collection.merging.report import Choices, Conflict, MergeReport, Side
from sketchstudio.collection.merging.values import OF_SKETCHES, same
from sketchstudio.collection.part_table import remeasure_parts
from sketchstudio.collection.schema import table_of
from sketchstudio.progress import Progress

_HIDING = ("removed", "deleted")


class _NotSavedError(Exception):
    """Rolls the transaction back."""


def merge(
    history: History,
    source: Database,
    *,
    wanted: Container[int] | None,
    choices: Choices,
    preview: bool,
    progress: Progress,
) -> MergeReport:
    """A preview is the same merge, rolled back, so the two cannot disagree."""
    try:
        with source.reading() as other, history.record(f"Merge {source.path.name}") as edit:
            other.execute("BEGIN")  # one state of their file, even if they are editing it
            try:
                work = _Merge(edit, other, wanted)
                report = work.run(choices, progress.part(0, 0.7))
                if preview or not report.is_news:
                    raise _NotSavedError
                copy_drawings(edit.db, other, work.sketches, progress.part(0.7, 1))
                remeasure_parts(edit.db, list(work.sketches.new))
            finally:
                other.execute("ROLLBACK")
    except _NotSavedError:
        return report
    return report._replace(step=edit.step)


class _Merge:
    def __init__(self, edit: Recording, other: Connection, wanted: Container[int] | None) -> None:
        self._edit, self._db, self._other = edit, edit.db, other
        self._db.execute("UPDATE step SET is_merge = 1 WHERE id = ?", [edit.number])
        self.sketches = pair_sketches(self._db, other, wanted)
        self._fields = pair_fields(self._db, other)
        self._differences = Differences(self._db, other)
        self._changes = Counter(
            {"new sketch": len(self.sketches.new), "new field": len(self._fields.new)}
        )

    def run(self, choices: Choices, progress: Progress) -> MergeReport:
        columns = columns_of(self._db, self._other, self.sketches, self._fields)
        found = [
            each
            for column in progress.part(0, 0.7).track(columns, "Comparing")
            for each in self._differences.within(column)
        ]
        held = _contest_removals(found)
        settled, conflicts = self._settle(found, held, choices)
        for column in progress.part(0.7, 1).track(columns, "Merging"):
            self._write(column, settled[id(column)])
            if column.kind.source:
                self._write_sources(column, column.kind.source)
        self._copy_imported_labels()
        self._fit_types()
        self._db.executemany(
            "INSERT OR IGNORE INTO act (token, way, author, time) VALUES (?, ?, ?, ?)",
            [(a.token, a.way, a.author, a.time) for a in self._differences.theirs.acts.values()],
        )
        shared = len(self.sketches.ours) - len(self.sketches.new)
        is_news = has_changes(self._db, self._edit.number)
        return MergeReport(dict(+self._changes), conflicts, shared, is_news)

    def _settle(
        self, found: list[Difference], held: set[Place], choices: Choices
    ) -> tuple[dict[int, list[tuple[Difference, bool]]], list[Conflict]]:
        """What to write in each column, and whether the user chose it; and what is left open."""
        settled, conflicts = defaultdict(list), []
        # Removals come first: their edits of what we removed wait until that is settled.
        for each in sorted(found, key=lambda each: each.column.name not in _HIDING):
            is_removal, was_chosen = each.column.name in _HIDING, False
            if held and not is_removal and not held.isdisjoint(_owners(each.place)):
                continue
            if each.merged is UNKNOWN:
                conflict = self._conflict(each)
                choice = choices.get(conflict) if isinstance(choices, Mapping) else choices
                if choice is None:
                    conflicts.append(conflict)
                    continue
                each.merged = each.settled(choice)
                was_chosen = True
                if is_removal:
                    held.discard(each.place)
            settled[id(each.column)].append((each, was_chosen))
        return settled, sorted(conflicts, key=lambda conflict: conflict.id or 0)

    def _write(self, column: Column, settled: list[tuple[Difference, bool]]) -> None:
        edited: list[tuple[Any, int]] = []
        arrived: list[tuple[Any, int]] = []
        learned = []
        for each, was_chosen in settled:
            acts, before = set(each.theirs.acts - each.ours.acts), each.ours.value
            if was_chosen:  # so that they get the choice, and are not asked again
                acts.add(self._edit.act)
            is_changed = not same(each.merged, before)
            if each.id in column.rows.new:
                # Undo only has to hide a new row, so its other values need no history.
                (edited if column.name in _HIDING else arrived).append((each.merged, each.id))
                before = each.theirs.marks[0].before if each.theirs.marks else each.merged
                is_changed = False
            elif is_changed:
                edited.append((each.merged, each.id))
                self._changes[column.kind.noun] += 1
            if acts or is_changed:
                learned.append(
                    (each.id, None if before is UNKNOWN else before, json.dumps([*acts]))
                )
        self._edit.set_each(column.name, "?", "id = ?", edited)
        self._set_unrecorded(column.name, arrived)
        self._db.executemany(
            f"INSERT INTO merged VALUES ({self._edit.number:d}, '{column.name}', ?, ?, ?)", learned
        )

    def _write_sources(self, column: Column, source: str) -> None:
        """A value that is now theirs takes their word for who gave it, and so does a model's."""
        values, their_values = read(self._db, column.name), read(self._other, column.name)
        ours, theirs = read(self._db, source), read(self._other, source)
        sql = "SELECT id FROM change WHERE step = ? AND field = ?"
        changed = {number for (number,) in self._db.execute(sql, [self._edit.number, column.name])}
        edited, arrived = [], []
        for their_id, number in self.sketches.ours.items():
            if ours[number] == theirs[their_id]:
                continue
            is_theirs = values[number] == their_values[their_id]
            is_confirmed = (ours[number], theirs[their_id]) == ("model", "user")
            if number in self.sketches.new:
                arrived.append((theirs[their_id], number))
            elif number in changed:  # a mixture is a model's if either half was
                is_models = "model" in (ours[number], theirs[their_id])
                mixed = "model" if is_models else "user"
                edited.append((theirs[their_id] if is_theirs else mixed, number))
            elif is_theirs and is_confirmed and values[number] != column.kind.blank:
                edited.append(("user", number))
                self._changes[f"confirmed {column.kind.noun}"] += 1
        self._edit.set_each(source, "?", "id = ?", edited)
        self._set_unrecorded(source, arrived)

    def _copy_imported_labels(self) -> None:
        ours, theirs = (read(db, "imported_label") for db in (self._db, self._other))
        labels, sources = read(self._db, "label"), read(self._db, "label_source")
        pairs = [(theirs[t], i) for t, i in self.sketches.ours.items() if theirs[t] != ours[i]]
        new = self.sketches.new
        self._set_unrecorded("imported_label", [pair for pair in pairs if pair[1] in new])
        taken = [
            (v, i) for v, i in pairs if i not in new and (labels[i], sources[i]) == (v, "import")
        ]
        self._edit.set_each("imported_label", "?", "id = ?", taken)

    def _fit_types(self) -> None:
        """One side may have made a field a number while the other typed words in it."""
        sql = "SELECT id, type FROM field WHERE kind = 'annotation' AND NOT deleted"
        for number, kind in self._db.execute(sql).fetchall():
            if kind != "text" and number in self._fields.ours.values():
                sql = f"SELECT DISTINCT f{number} FROM sketch WHERE +removed = 0"
                cells = [cell for (cell,) in self._db.execute(sql)]
                if not kind or not all(fits(cell, kind) for cell in cells):
                    self._edit.set("type", "?", "id = ?", widened_type(kind, cells), number)

    def _set_unrecorded(self, column: str, rows: list[tuple[Any, int]]) -> None:
        self._db.executemany(f"UPDATE {table_of(column)} SET {column} = ? WHERE id = ?", rows)

    def _conflict(self, each: Difference) -> Conflict:
        def name(table: str, number: int | None) -> str | None:
            row = self._db.execute(f"SELECT name FROM {table} WHERE id = ?", [number]).fetchone()
            return str(row[0]) if row else None

        def side(version: Version, other: Version, lineages: Lineages) -> Side:
            act = lineages.latest(version.acts - other.acts or version.acts)
            time = datetime.fromtimestamp(act.time, UTC) if act and act.time else None
            value, rival = (ours, theirs) if version is each.ours else (theirs, ours)
            text = kind.shown(kind.disputed(value, rival))
            return Side(text, act.author if act else None, time, value)

        kind, (sketch, field, detail) = each.column.kind, each.place
        ours, theirs = each.settled("ours"), each.settled("theirs")
        if each.column.name in OF_SKETCHES:
            what = each.column.name
        elif sketch:
            what = f"{name('field', field)}{f', rated by {detail}' if detail else ''}"
        else:
            what = f"{name('field', field) or detail} ({kind.noun})"
        return Conflict(
            sketch,
            name("sketch", sketch),
            what,
            side(each.ours, each.theirs, self._differences.ours),
            side(each.theirs, each.ours, self._differences.theirs),
        )


def _contest_removals(found: list[Difference]) -> set[Place]:
    """Removing what the other side has edited is a conflict. Returns those that we removed."""
    removals = [each for each in found if each.column.name in _HIDING and each.differs]
    removals = [each for each in removals if each.id not in each.column.rows.new]
    if not removals:
        return set()
    edited_by_us: set[Place] = set()
    edited_by_them: set[Place] = set()
    for each in found:
        if each.column.name not in _HIDING and each.differs:
            if each.merged != each.theirs.value and each.ours.acts - each.theirs.acts:
                edited_by_us |= _owners(each.place)
            if each.merged != each.ours.value and each.theirs.acts - each.ours.acts:
                edited_by_them |= _owners(each.place)
    for each in removals:
        edited_by_other = edited_by_them if each.ours.value else edited_by_us
        if each.merged and each.place in edited_by_other:
            each.merged = UNKNOWN
    return {each.place for each in removals if each.merged is UNKNOWN and each.ours.value}


def _owners(place: Place) -> set[Place]:
    return {Place(place.sketch, None), Place(None, place.field)}
